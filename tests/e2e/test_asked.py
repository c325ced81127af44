"""What the shell and the command ask for, against what the build folder uses. Each fix is pasted, and the product
must then show the change."""
import json
import os
import shutil
import subprocess

import pytest
from checks import doctor, forget_settings, stored
from harness import PATIENCE, PYTHON, fetched, gate, powershell
from windows import windows_path

# It prints how it was built.
MAIN = r"""#include <stdio.h>
int main(void) {
    puts("first"
#ifdef FAST
    " fast"
#endif
#ifdef FLAG
    " flag"
#endif
#ifdef __OPTIMIZE__
    " optimized"
#endif
#ifdef __clang__
    " clang"
#endif
    );
}
"""
LISTS = """cmake_minimum_required(VERSION 3.16)
project(app C)
option(USE_FAST "Go fast (or not)" OFF)
add_executable(app main.c)
if(USE_FAST)
  target_compile_definitions(app PRIVATE FAST)
endif()
"""
MESON = "project('app', 'c')\nexecutable('app', 'main.c', c_args: get_option('fast') ? ['-DFAST'] : [])\n"
# As PyTorch's tools/setup_helpers/cmake.py does.
SETUP = """import os, subprocess, sys
if "--cmake" in sys.argv:
    os.remove("build/CMakeCache.txt")
kind = "Debug" if os.environ.get("DEBUG") == "1" else "Release"
os.environ.setdefault("CMAKE_BUILD_TYPE", kind)
if not os.path.exists("build/CMakeCache.txt"):
    passed = [f"-D{name}={value}" for name, value in os.environ.items()
              if name.startswith(("USE_", "BUILD_", "CMAKE_")) or name in ("BLAS", "TORCH_XPU_ARCH_LIST")]
    subprocess.check_call(["cmake", "-GNinja", "-Bbuild", *passed])
sys.exit(subprocess.call(["cmake", "--build", "build"]))
"""
NINJA = ("ninja", "-C", "build")
TORCH = (PYTHON, "setup.py", "develop")


@pytest.fixture(autouse=True)
def sources(project):
    forget_settings(project)
    project.write("main.c", MAIN)
    project.write("CMakeLists.txt", LISTS)


@pytest.fixture(params=["system", "1.12"])
def meson(request, project):
    if request.param != "system":
        project.write(project.base / "bin/meson", f'#!/bin/sh\nexec {fetched("meson-1.12")}/bin/meson "$@"\n', executable=True)
        project.env["PATH"] = f"{project.base}/bin:{project.env['PATH']}"
    (project.dir / "CMakeLists.txt").unlink()
    project.write("meson.build", MESON)
    project.write("meson_options.txt", "option('fast', type: 'boolean', value: false)\n")
    project.env["CC"] = "gcc"
    return request.param


def configure(project, *options, folder="build", **env):
    project.bare("cmake", "-G", "Ninja", "-B", folder, *options, env=env)


def checked(project, *command, status=0, **env):
    project.watch(*command, env=env, status=status)
    return stored(project)


def product(project, folder="build"):
    return project.bare(project.dir / folder / "app").stdout.decode().split()


def pasted(project, check, *command, status=0, also=(), **env):
    """Builds, pastes the fix into a shell without the variables, and builds again. Returns the finding."""
    verdict = checked(project, *command, status=status, **env)
    assert verdict.problems == dict.fromkeys([check, *also], "warning") and not verdict[check]["provisional"], verdict
    project.bare("sh", "-ec", verdict[check]["fix"])
    assert checked(project, *command, **env).problems == {}
    return verdict[check]


def torch_tree(project, more=""):
    project.write("tools/setup_helpers/cmake.py", 'additional_options = ("BLAS", "TORCH_XPU_ARCH_LIST")\n')
    project.write("setup.py", SETUP)
    project.write("CMakeLists.txt", LISTS + 'set(BLAS "MKL" CACHE STRING "")\n' + more)


def copy_of(project, name="copy"):
    original = project.dir
    project.dir = project.base / name
    subprocess.run(["cp", "-a", original, project.dir], check=True)
    project.write("main.c", MAIN.replace("first", "second"))
    return original


# ---- PyTorch ----

def test_setup_py_ignores_changed_options(project):
    torch_tree(project)
    assert checked(project, *TORCH, USE_FAST="0").problems == {}
    asked = {"USE_FAST": "1", "DEBUG": "1", "BLAS": "OpenBLAS"}
    assert doctor(project, **asked).problems == {"cache-options": "warning"}
    found = pasted(project, "cache-options", *TORCH, **asked)
    rows = {line.split()[0]: line.split()[1:] for line in found["evidence"].splitlines()}
    assert rows["USE_FAST"] == ["1", "0"] and rows["BLAS"] == ["OpenBLAS", "MKL"]
    assert rows["CMAKE_BUILD_TYPE"] == ["Debug", "(DEBUG=1)", "Release"]
    assert found["fix"].startswith("cmake -D") and product(project) == ["first", "fast"]

    assert checked(project, *TORCH).problems == {}
    assert "DEBUG=0 has no effect" in doctor(project, DEBUG="0")["cache-options"]["summary"]
    assert checked(project, *TORCH, "--cmake", USE_FAST="0").problems == {}
    assert product(project) == ["first", "optimized"]


def test_the_fix_gives_an_option_that_another_uncovers(project):
    torch_tree(project, 'include(CMakeDependentOption)\ncmake_dependent_option(USE_FASTER "" ON USE_FAST OFF)\n')
    project.bare(*TORCH)
    assert doctor(project, USE_FASTER="0").problems == {}
    pasted(project, "cache-options", *TORCH, USE_FAST="1", USE_FASTER="0")


def test_what_pytorch_passes_on_to_no_effect(project):
    torch_tree(project)
    project.bare(*TORCH, env={"USE_FAST": "1", "BUILD_NUMBER": "7", "CMAKE_BUILD_PARALLEL_LEVEL": "2", "CMAKE_PREFIX_PATH": "/a"})
    for spelling in "ON", "yes", "True", "1 ":
        assert doctor(project, USE_FAST=spelling, BUILD_NUMBER="8", CMAKE_BUILD_PARALLEL_LEVEL="1", CMAKE_PREFIX_PATH="/b",
                      USE_UNHEARD_OF="1", DEBUG="0", CMAKE_GENERATOR="Unix Makefiles").problems == {}


def test_an_option_that_configure_turned_off(project):
    torch_tree(project, """option(USE_ABSENT "" ON)\noption(USE_LATER "" OFF)
if(USE_ABSENT)\n find_package(Absent QUIET)\n set(USE_ABSENT OFF CACHE BOOL "" FORCE)\nendif()
if(USE_LATER)\n find_package(Later QUIET)\n set(USE_LATER OFF CACHE BOOL "" FORCE)\nendif()\n""")
    for _ in "configures", "only builds":
        verdict = checked(project, *TORCH, USE_ABSENT="1")
        assert verdict.problems == {} and "USE_ABSENT" in verdict["cache-overruled"]["evidence"]
    assert doctor(project, USE_LATER="1").problems == {"cache-options": "warning"}


def test_a_list_of_targets_that_was_not_given_at_first(project):
    torch_tree(project, 'option(USE_XPU "" ON)\n')
    project.bare(*TORCH)
    found = doctor(project, "--profile", "native", TORCH_XPU_ARCH_LIST="pvc,bmg")["cache-options"]
    assert found["summary"] == "TORCH_XPU_ARCH_LIST=pvc,bmg has no effect: the build folder has none"
    project.bare("sh", "-ec", found["fix"])
    assert doctor(project, "--profile", "native", TORCH_XPU_ARCH_LIST="pvc,bmg").problems == {}


def test_a_tree_that_overwrites_its_options_in_each_build(project):
    torch_tree(project)
    project.write("third_party/xpu.txt")
    project.write("pyproject.toml", '[build-system]\nbuild-backend = "scikit_build_core.build"\n')
    configure(project)
    assert doctor(project, USE_FAST="1", DEBUG="1").problems == {}
    assert doctor(project, BLAS="Eigen").problems == {"cache-options": "warning"}
    assert checked(project, *NINJA, USE_FAST="1").problems == {"cache-options": "warning"}


# ---- CMake ----

@pytest.mark.parametrize("command", [NINJA, ("cmake", "--build", "build"), ("sh", "-c", "cmake . -B build >/dev/null && cd build && ninja"),
                                     ("./build.sh",)])
def test_variables_that_count_only_at_first(project, command):
    project.write("build.sh", "#!/bin/sh\ncmake -B build && cmake --build build\n", executable=True)
    configure(project, "-DUSE_FAST=ON")
    found = pasted(project, "cache-options", *command, CFLAGS="-DFLAG", CMAKE_BUILD_TYPE="Release", LDFLAGS="-s",
                   CMAKE_C_COMPILER_LAUNCHER="env")
    assert found["summary"].endswith(" more)") and "rm " not in found["fix"]
    assert b"env /usr/bin/cc" in project.bare(*NINJA, "-t", "commands").stdout
    assert product(project) == ["first", "fast", "flag", "optimized"]


@pytest.mark.parametrize("line", ["cd build # it's configured\nninja", "ninja \\\n  -C build", "cd build&&ninja 2>&1|cat"])
def test_a_line_for_the_shell_is_read_as_the_shell_reads_it(project, line):
    configure(project)
    assert checked(project, "bash", "-eo", "pipefail", "-c", line, CFLAGS="-DFLAG").problems == {"cache-options": "warning"}


def test_an_option_without_a_name(project):
    configure(project)
    project.write("CMakePresets.json", json.dumps(
        {"version": 3, "configurePresets": [{"name": "usual", "binaryDir": "build", "generator": "Ninja"}]}))
    project.write("CMakeLists.txt", LISTS + 'option("" "" $ENV{FAST})\n')
    assert doctor(project, "--no-probes", FAST="1").problems == {}


def test_a_secret_option_is_compared_but_not_shown(project):
    for secret in "h8Kq2vXw9ZpL4mNb", "Zr5Tn7Qw1Lk3Jh9G":
        verdict = checked(project, "cmake", "-G", "Ninja", "-B", "build", f"-DAPI_TOKEN={secret}", f"-DLOGIN={secret}",
                          SERVICE_TOKEN=secret)
        assert verdict.problems == {} and "cache-overruled" not in verdict.checks and secret not in repr(verdict)


def test_a_fresh_configure_keeps_the_options(project):
    configure(project, "-DUSE_FAST=ON", "-DCMAKE_BUILD_TYPE=Release", "-DAPI_TOKEN=h8Kq2vXw9ZpL4mNb")
    found = pasted(project, "cache-compiler", *NINJA, also=["cache-options"], CC="clang", CFLAGS="-DFLAG")
    assert "h8Kq2v" not in json.dumps(found)
    assert product(project) == ["first", "fast", "flag", "optimized", "clang"]


@pytest.mark.parametrize("command, env, status", [(("cmake", "-G", "Ninja", "-B", "build"), {}, 1),
                                                  (("cmake", "--build", "build"), {"CMAKE_GENERATOR": "Ninja"}, 0)])
def test_another_generator(project, command, env, status):
    project.bare("cmake", "-B", "build", "-DUSE_FAST=ON", env={"CC": "clang"})
    assert checked(project, "make", "-C", "build", CMAKE_GENERATOR="Ninja").problems == {}
    assert checked(project, *NINJA, status=1)["cache-generator"]["fix"] == f"cmake --build {project.dir}/build"
    pasted(project, "cache-generator", *command, status=status, **env)
    project.bare(*NINJA)
    assert product(project) == ["first", "fast", "clang"]


def test_a_toolchain_file_that_came_too_late(project):
    project.write("clang.cmake", "set(CMAKE_C_COMPILER clang)\n")
    configure(project)
    pasted(project, "cache-options", "sh", "-c", "cmake -B build --toolchain clang.cmake && ninja -C build")
    assert product(project) == ["first", "clang"]


def test_options_that_a_new_compiler_wiped(project):
    configure(project)
    pasted(project, "cache-options", "cmake", "-B", "build", "-DCMAKE_C_COMPILER=clang", "-DUSE_FAST=ON")
    project.bare(*NINJA)
    assert product(project) == ["first", "fast", "clang"]


def test_config_on_a_folder_with_one_build_type(project):
    configure(project, "-DCMAKE_BUILD_TYPE=Debug")
    found = pasted(project, "cache-options", "cmake", "--build", "build", "--config", "Release")
    assert found["summary"] == "--config Release has no effect: the build folder has Debug"
    assert product(project) == ["first", "optimized"]


def test_a_build_type_on_a_folder_with_several(project):
    project.bare("cmake", "-G", "Ninja Multi-Config", "-B", "build", "-DCMAKE_BUILD_TYPE=Release")
    project.bare("sh", "-ec", checked(project, "cmake", "--build", "build")["cache-options"]["fix"])
    assert product(project, "build/Release") == ["first", "optimized"]
    assert checked(project, "cmake", "--build", "build", "--config", "Debug").problems == {}


def test_presets_that_share_a_folder(project):
    project.write("base.json", json.dumps({"version": 4, "configurePresets": [
        {"name": "base", "generator": "Ninja", "binaryDir": "${sourceDir}/build", "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug"}}]}))
    project.write("CMakePresets.json", "\ufeff" + json.dumps({
        "version": 4, "include": ["base.json"], "buildPresets": [{"name": "b", "configurePreset": "fast"}],
        "configurePresets": [{"name": "fast", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release", "USE_FAST": True}}]}))
    assert checked(project, "cmake", "--preset", "base").problems == {}
    assert doctor(project, CMAKE_BUILD_TYPE="MinSizeRel", CMAKE_GENERATOR="Unix Makefiles").problems == {}
    configure(project, folder="plain")
    assert doctor(project, "--build-dir", "plain", CMAKE_BUILD_TYPE="MinSizeRel").problems == {"cache-options": "warning"}
    assert pasted(project, "cache-options", "cmake", "--build", "--preset", "b")["fix"] == "cmake --preset fast"
    assert product(project) == ["first", "fast", "optimized"]
    assert checked(project, "cmake", "--preset", "base").problems == {}


def test_a_variable_that_the_project_takes_as_a_default(project):
    project.write("CMakeLists.txt", LISTS.replace('not)" OFF', 'not)" $ENV{FAST}'))
    configure(project)
    pasted(project, "cache-options", *NINJA, FAST="ON")
    assert product(project) == ["first", "fast"]


def test_what_is_fine_in_cmake(project):
    project.write("CMakeLists.txt", LISTS + 'set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -Wall" CACHE STRING "" FORCE)\n'
                  "if(NOT CMAKE_BUILD_TYPE)\n set(CMAKE_BUILD_TYPE Release)\nendif()\n")
    configure(project, CFLAGS="-g  -DFLAG", CC="ccache gcc", CCACHE_DISABLE="1")
    for compiler in "cc", "gcc", "ccache cc":
        assert doctor(project, CC=compiler, CFLAGS="-DFLAG -g", CXXFLAGS="-O1", USE_FAST="1", DEBUG="1").problems == {}
    assert checked(project, "cmake", "--build", "build", "--config", "release", CCACHE_DISABLE="1").problems == {}

    shell = {"CC": "gcc", "CMAKE_BUILD_TYPE": "Release", "CMAKE_GENERATOR": "Unix Makefiles"}
    line = "cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=clang -DUSE_FAST=$FAST && ninja -C out"
    project.write("build.sh", f"#!/bin/sh\n{line}\n", executable=True)
    project.write("Makefile", f"all:\n\t{line.replace('$', '$$')}\n")
    for command in ("sh", "-c", line), ("sh", "-c", line), ("./build.sh",), ("make",):
        assert checked(project, *command, FAST="ON", **shell).problems == {}
    configure(project, "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_COMPILER=clang", folder="debug")
    assert checked(project, "ninja", "-C", "debug", **shell).problems == {}
    assert checked(project, "cmake", "-DUSE_FAST=OFF", "debug").problems == {}


@pytest.mark.parametrize("command", [(*NINJA, "-j", "2", "clean"), (*NINJA, "-t", "targets"),
                                     ("cmake", "--build", "build", "--target", "help")])
def test_a_command_that_builds_nothing(project, command):
    configure(project)
    shell = {"CC": "clang", "CFLAGS": "-DFLAG"}
    assert checked(project, *command, **shell).problems == {}
    assert "cache-options" in checked(project, "sh", "-c", "ninja -C build clean; ninja -C build", **shell).problems
    assert "cache-options" in checked(project, *NINJA, "-v", "app", "help", **shell).problems


def test_folders_that_differ_from_the_profile_on_purpose(project):
    profile = {"CC": "gcc", "CFLAGS": "-pipe", "CMAKE_BUILD_TYPE": "Release", "CMAKE_GENERATOR": "Ninja"}
    configure(project, "-DCMAKE_C_FLAGS=-fsanitize=address", "-DCMAKE_BUILD_TYPE=Debug", folder="clang-asan-dbg",
              **{**profile, "CC": "clang"})
    assert doctor(project, "--build-dir", "clang-asan-dbg", **profile).problems == {}
    other = doctor(project, "--build-dir", "clang-asan-dbg", **profile, LDFLAGS="-s")
    assert other.problems == {"cache-options": "warning"} and other["cache-options"]["fix"].startswith("cmake -D")

    # No name tells here, but the run that configured it does.
    checked(project, "cmake", "-B", "build", "-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS=-g3", **profile)
    assert checked(project, "cmake", "--build", "build", **profile).problems == {}
    assert doctor(project, **{**profile, "CFLAGS": "-DFLAG"}).problems == {"cache-options": "warning"}


def test_flags_that_the_toolchain_file_sets(project):
    project.write("board.cmake", 'set(CMAKE_C_FLAGS "-Os" CACHE STRING "")\n')
    configure(project, "--toolchain", "board.cmake", CFLAGS="-O2")
    assert doctor(project, CFLAGS="-O2").problems == {}
    assert doctor(project, LDFLAGS="-s").problems == {"cache-options": "warning"}


def test_a_script_with_nothing_to_build(project):
    project.write("build.sh", "#!/bin/sh\ncmake -B build && ninja -C build\n", executable=True)
    configure(project)
    project.bare(*NINJA)
    pasted(project, "cache-options", "./build.sh", CFLAGS="-DFLAG")


def test_doctor_gives_a_shared_fix_once(project):
    configure(project)
    told = project.bare(*project.program, "doctor", env={"CC": "clang", "CFLAGS": "-DFLAG"}).stdout.decode()
    assert told.count("cmake -S") == 1 and "The fix above applies this too." in told


def test_going_back_to_the_first_value(project):
    checked(project, "cmake", "-GNinja", "-B", "build", CFLAGS="-DFLAG")
    pasted(project, "cache-options", *NINJA, CFLAGS="-O1")
    pasted(project, "cache-options", *NINJA, CFLAGS="-DFLAG")


def test_flags_in_place_of_those_of_conda(project):
    prefix = project.base / "conda"
    project.write(prefix / "bin/cc", '#!/bin/sh\nexec gcc "$@"\n', executable=True)
    shell = {"CONDA_PREFIX": str(prefix), "CC": f"{prefix}/bin/cc", "CFLAGS": f"-O2 -isystem {prefix}/include"}
    configure(project, "-DCMAKE_C_FLAGS=-Wall", **shell)
    assert doctor(project, **shell).problems == {}
    configure(project, folder="other", **shell)
    shell["CFLAGS"] += " -DFLAG"
    assert doctor(project, "--build-dir", "other", **shell).problems == {"cache-options": "warning"}


def test_variables_for_the_configure_alone(project):
    configure(project)
    pasted(project, "cache-options", "sh", "-c", "CFLAGS=-DFLAG cmake -B build && ninja -C build")
    pasted(project, "cache-compiler", "sh", "-c", "CC=clang cmake -B build && ninja -C build")
    assert product(project) == ["first", "flag", "clang"]


def test_the_compiler_behind_a_launcher_is_named(project):
    configure(project, CC="ccache gcc", CCACHE_DISABLE="1")
    assert "the build folder uses gcc " in doctor(project, CC="clang")["cache-compiler"]["summary"]


def test_what_scikit_build_does_in_each_build(project):
    configure(project, "-DSKBUILD=2", "-DCMAKE_BUILD_TYPE=Release")
    project.write("build/.skbuild-info.json", "{}")
    assert doctor(project, CMAKE_BUILD_TYPE="Debug").problems == {}
    project.write("setup.py", "import backend\n")
    project.write("backend.py", 'import os\nos.environ.setdefault("CC", "clang")\nos.system("cmake -B build && ninja -C build")\n')
    assert checked(project, *TORCH).problems == {}
    assert checked(project, *TORCH, CC="clang").problems == {"cache-compiler": "warning"}
    copy_of(project)
    assert doctor(project).problems == {}
    assert checked(project, *NINJA).problems == {"cache-source": "warning"}


# ---- The source tree ----

@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_copied_checkout(project, generator):
    project.write("part/CMakeLists.txt")
    project.write("CMakeLists.txt", LISTS + "include(FetchContent)\nFetchContent_Declare(part URL ${CMAKE_SOURCE_DIR}/part)\n"
                  "FetchContent_MakeAvailable(part)\n")
    project.bare("sh", "-ec", f"cmake -G '{generator}' -B build -DUSE_FAST=ON; cmake --build build")
    original = copy_of(project, "a copy")
    before = (original / "build/CMakeCache.txt").read_text()
    assert str(original) in doctor(project)["cache-source"]["summary"]
    pasted(project, "cache-source", "cmake", "--build", "build", status=None)
    assert product(project) == ["second", "fast"] and (original / "build/CMakeCache.txt").read_text() == before


def test_a_superbuild(project):
    project.write("inner/CMakeLists.txt", LISTS.replace("main.c", "../main.c"))
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(app NONE)\ninclude(ExternalProject)\n"
                  "ExternalProject_Add(inner SOURCE_DIR ${CMAKE_SOURCE_DIR}/inner CMAKE_ARGS -DCMAKE_BUILD_TYPE=Debug\n"
                  '  -DCMAKE_C_FLAGS=-g INSTALL_COMMAND "" BUILD_ALWAYS 1)\n')
    shell = {"CFLAGS": "-O1", "CMAKE_BUILD_TYPE": "Release"}
    configure(project, **shell)
    for _ in "configures the inner project", "only builds":
        assert checked(project, *NINJA, **shell).problems == {}
    copy_of(project)
    pasted(project, "cache-source", *NINJA, status=None)
    assert product(project, "build/inner-prefix/src/inner-build") == ["second"]


def test_a_moved_checkout_whose_source_is_a_subfolder(project):
    project.write("sub/CMakeLists.txt", LISTS.replace("main.c", "../main.c"))
    configure(project, "-S", "sub")
    assert doctor(project).problems == {} and checked(project, *NINJA).problems == {}
    shutil.rmtree(copy_of(project))
    assert "no longer exists" in pasted(project, "cache-source", *NINJA, status=1)["summary"]
    assert product(project) == ["second"]


def test_a_folder_of_another_worktree(project):
    project.bare("sh", "-ec", "git init -q; git add .; git -c user.name=a -c user.email=a@example.org commit -qm a; "
                 "git worktree add -q trees/other")
    configure(project, "-DUSE_FAST=ON")
    configure(project, folder="../outside")
    first, project.dir = project.dir, project.dir / "trees/other"
    project.write("main.c", MAIN.replace("first", "second"))
    pasted(project, "cache-source", "ninja", "-C", project.base / "outside")
    assert product(project, project.base / "outside") == ["second"]

    project.bare("sh", "-ec", checked(project, "ninja", "-C", first / "build")["cache-source"]["fix"])
    assert product(project) == ["second", "fast"] and product(project, first / "build") == ["first", "fast"]


def test_the_same_tree_by_another_way(project):
    configure(project, folder="../outside")
    configure(project)
    (project.base / "link").symlink_to(project.dir)
    project.write(project.base / "user/CMakeLists.txt", "project(user C)\n")
    for place in "link", "user", ".", "outside":
        project.dir = project.base / place
        for folder in "outside", "link/build":
            assert checked(project, "ninja", "-C", project.base / folder).problems == {}


# ---- Meson ----

def test_meson_keeps_its_compiler(project, meson):
    assert checked(project, "meson", "setup", "builddir", "-Dfast=true").problems == {}
    verdict = doctor(project, CC="clang")
    assert verdict.problems == {"cache-compiler": "warning"} and verdict["compiler"]["summary"].startswith("gcc ")
    assert verdict.document["versions"]["C compiler"].startswith("/usr/bin/gcc (") and verdict.parties["cached C"]
    assert doctor(project, CC="cc").problems == {}
    project.bare("meson", "setup", "--reconfigure", "builddir")
    assert checked(project, "meson", "setup", "--reconfigure", "builddir", CC="clang").problems == {"cache-compiler": "warning"}
    pasted(project, "cache-compiler", "meson", "compile", "-C", "builddir", CC="clang")
    assert product(project, "builddir") == ["first", "fast", "clang"]


def test_meson_setup_on_a_configured_folder(project, meson):
    project.bare("meson", "setup", "build")
    command = ("sh", "-c", "meson setup build --buildtype release -Dfast=true && ninja -C build")
    if meson == "system" and project.bare("meson", "--version").stdout.startswith((b"0.", b"1.0.", b"1.1.", b"1.2.")):
        assert pasted(project, "cache-options", *command)["fix"].startswith("meson configure ")
    else:
        assert checked(project, *command).problems == {}
    assert product(project) == ["first", "fast", "optimized"]

    assert checked(project, "meson", "setup", "--reconfigure", "build", "-Dfast=false").problems == {}
    assert "--wipe" not in pasted(project, "cache-options", *NINJA, CFLAGS="-DFLAG --coverage")["fix"]
    assert product(project) == ["first", "flag", "optimized"]
    verdict = doctor(project, CFLAGS="-DOTHER")
    assert verdict.problems == {} and "-DOTHER" in verdict["cache-overruled"]["evidence"]


def test_a_machine_file_inside_the_build_folder(project, meson):
    """Conan writes it there, and so does meson-python."""
    project.write("build/native.ini", "[built-in options]\nc_args = ['-DFLAG']\n")
    project.bare("meson", "setup", "build", "--native-file", "build/native.ini", "-Dfast=true")
    pasted(project, "cache-compiler", *NINJA, CC="clang")
    assert product(project) == ["first", "fast", "flag", "clang"]

    project.write("build/meson-python-native-file.ini")
    assert doctor(project)["cache-compiler"]["fix"] == f"rm {project.dir}/build/meson-private/coredata.dat"


def test_a_copied_meson_checkout(project, meson):
    project.write("clang.ini", "[binaries]\nc = 'clang'\n")
    project.bare("meson", "setup", "build", "--native-file", "clang.ini")
    assert doctor(project).problems == {}
    copy_of(project)
    pasted(project, "cache-source", *NINJA)
    assert product(project) == ["second", "clang"]


# ---- Where it shows ----

def test_doctor_among_several_folders(project):
    configure(project, "-DCMAKE_BUILD_TYPE=Debug", folder="_build")
    assert doctor(project, CFLAGS="-DFLAG").problems == {"cache-options": "warning"}
    configure(project, folder="out/build/x64")
    verdict = doctor(project, CFLAGS="-DFLAG")
    assert verdict.problems == {} and verdict["build-folder"]["summary"] == "x64: no build type"


def test_doctor_finds_a_folder_outside_the_tree(project):
    project.write(project.base / "user/CMakeLists.txt", "project(user NONE)\n")
    configure(project, "-S", "../user", folder="../user-build")
    assert "build-folder" not in doctor(project).checks
    configure(project, folder="../build")
    assert doctor(project, CFLAGS="-DFLAG").problems == {"cache-options": "warning"}

    shutil.rmtree(project.base / "build")
    checked(project, "cmake", "-GNinja", "-B", "../far/away")
    assert doctor(project, CFLAGS="-DFLAG")["cache-options"]["fix"].endswith("/far/away")


def waiting_build(project):
    project.write("CMakeLists.txt", LISTS + f'add_custom_target(wait ALL COMMAND sh -c "{gate("go")}" '
                  "WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} VERBATIM)\n")
    configure(project, "-DCMAKE_BUILD_TYPE=Debug")
    return "cmake", "--build", "build", "--config", "Release"


def test_a_plain_build_says_it_while_it_runs(project):
    command = waiting_build(project)
    with subprocess.Popen(["timeout", str(PATIENCE), *project.program, "--", *command], cwd=project.dir, env=project.env,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as build:
        told = ""
        while "fix:" not in told and (line := build.stderr.readline()):
            told += line
        assert project.status()["state"] == "running"
        project.write("go")
        build.stderr.read()
    assert "warning: --config Release has no effect" in told and "CMAKE_BUILD_TYPE  Release (--config)  Debug" in told


def test_the_view(project, terminal):
    window = terminal("--", *waiting_build(project))
    window.shows("--config Release has no effect: the build folder has Debug")
    window.press("5")
    window.shows("asked for           configured", "CMAKE_BUILD_TYPE  Release (--config)  Debug", "cmake -DCMAKE_BUILD_TYPE=Release")


def test_the_fix_in_powershell(project):
    configure(project, "-DCMAKE_C_FLAGS=-DFLAG -DX=1.0", folder="it's [1]")
    fix = doctor(project, "--build-dir", "it's [1]", "--shell", "powershell", CC="clang")["cache-compiler"]["fix"]
    powershell(project, fix)
    project.bare("ninja", "-C", "it's [1]")
    assert product(project, "it's [1]") == ["first", "flag", "clang"]


@pytest.mark.windows
def test_on_windows(project):
    """Wine has no CMake, so the cache is written here."""
    def write_cache(top):
        place = windows_path(top).replace("\\", "/")
        project.write("build/CMakeCache.txt", f"USE_FAST:BOOL=OFF\r\nCMAKE_BUILD_TYPE:STRING=Release\r\nCMAKE_GENERATOR:INTERNAL=Ninja\r\n"
                      f"CMAKE_HOME_DIRECTORY:INTERNAL={place}\r\nCMAKE_CACHEFILE_DIR:INTERNAL={place}/build\r\n")
        os.utime(project.dir / "build/CMakeCache.txt", (1e9, 1e9))

    torch_tree(project)
    project.write("build/build.ninja", "build all: phony\n")
    write_cache(str(project.dir).upper())
    verdict = checked(project, "cmd", "/c", "cd build && ninja", USE_FAST="1 ")
    assert verdict["cache-options"]["summary"] == "USE_FAST=1 has no effect: the build folder has OFF"
    assert "cache-source" not in verdict.checks

    project.write(project.base / "old/CMakeLists.txt", LISTS)
    write_cache(project.base / "old")
    project.write("build/CMakeFiles/file")
    project.write("cmake.bat", "@echo %* > told.txt\r\n")
    (project.dir / "setup.py").unlink()
    project.write("fix.bat", doctor(project, "--shell", "cmd")["cache-source"]["fix"].replace("\n", "\r\n") + "\r\n")
    project.wine("cmd", "/c", "fix.bat")
    assert [path.name for path in (project.dir / "build").iterdir() if "CMake" in path.name] == []
    assert f"-S {windows_path(project.dir)} -B" in (project.dir / "told.txt").read_text()
