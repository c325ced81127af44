"""The checks beside a build: --strict, wrappers, profiles, and the Toolchain view."""
import shutil

import pytest
from checks import cmake_project, forget_settings, stored, without_system_headers
from harness import PYTHON, alive, gate, manifest, require, until

X86 = {"CC": "gcc -m32"}
BUILD = "cmake -G Ninja -B build && cmake --build build"
GATED = f'add_custom_target(wait ALL COMMAND sh -c "{gate("go")}" WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}} VERBATIM)'


@pytest.fixture(autouse=True)
def plain_x64(project):
    require(shutil.which("i686-w64-mingw32-gcc"), "needs x86-64 Debian")
    forget_settings(project)


def await_checks(project, condition):
    return until(lambda: (verdict := stored(project)) and condition(verdict) and verdict, lambda: stored(project))


def test_an_error_is_told_and_changes_nothing_else(project):
    project.write("build.ninja", manifest(("out", "touch out")))
    text = project.watch("ninja", env=X86).stderr.decode()
    assert "error: The compiler targets x86 on an x64 machine" in text and "provisional" not in text
    assert (project.dir / "out").exists()


def test_strict_refuses_what_is_certain_at_the_start(project):
    project.write("build.ninja", manifest(("out", "touch out")))
    for command in ["ninja"], ["sh", "-c", "touch out"]:
        assert b"the build was not started" in project.call("--strict", "--", *command, env=X86, status=125).stderr
    project.call("--strict", "--", "ninja")


def test_strict_stops_a_build_once_a_probe_knows(project):
    wrapper = project.write("cc", '#!/bin/sh\nexec gcc -m32 "$@"\n', executable=True)
    project.write("build.ninja", manifest(("out", gate("never"))))
    result = project.call("--strict", "--", "ninja", env={"CC": str(wrapper)}, status=125)
    assert b"--strict stopped the build: The compiler targets x86" in result.stderr
    assert project.status()["state"] == "cancelled"


@pytest.mark.parametrize("options", [(), ("--no-tap",)])
def test_a_wrapper_that_mends_the_environment_is_left_alone(project, options):
    cmake_project(project)
    project.write("build.sh", f"#!/bin/sh\ncmake --version\n{gate('start')}\nexport CC=gcc\n{BUILD}\n", executable=True)
    project.detach("--strict", *options, "--", "./build.sh", env=X86)
    assert await_checks(project, lambda verdict: verdict.problems)["architecture"]["provisional"]
    assert b"x64 machine (provisional)" in project.call("status").stdout
    project.write("start")
    project.finish()
    assert stored(project).problems == {} and stored(project).parties["cached C"] == "x64"


@pytest.mark.parametrize("options", [(), ("--no-tap",)])
def test_a_wrapper_that_spoils_it_is_stopped_after_configure(project, options):
    cmake_project(project, GATED)
    project.write("build.sh", f"#!/bin/sh\nexport CFLAGS=-m32\n{BUILD}\n", executable=True)
    assert b"--strict stopped the build" in project.call("--strict", *options, "--", "./build.sh", status=125).stderr
    assert stored(project).odd == (["cached C"] if options else ["C compiler", "cached C"])


def test_the_environment_that_ninja_receives_is_judged(project):
    project.write("build.ninja", manifest(("out", gate("never"))))
    project.write("build.sh", f"#!/bin/sh\nZE_PATH=/nowhere CXX={without_system_headers(project)} ninja\n", executable=True)
    assert b"ZE_PATH points to" in project.call("--strict", "--profile", "triton", "--", "./build.sh", status=125).stderr
    assert "ninja received" in stored(project).document["basis"]


@pytest.mark.parametrize("declaration", [["-DCMAKE_SYSTEM_NAME=Linux"], ["--toolchain", "x86.cmake"], ["-DCMAKE_C_COMPILER=gcc"],
                                         ["-DCMAKE_SYSTEM_PROCESSOR=i686"]])
def test_strict_heeds_what_the_command_declares(project, declaration):
    cmake_project(project)
    project.write("x86.cmake", "set(CMAKE_SYSTEM_NAME Linux)\n")
    project.call("--strict", "--", "cmake", "-G", "Ninja", "-B", "build", *declaration, env=X86)
    assert stored(project).problems == {}


def test_configuring_again_keeps_the_old_compiler(project):
    cmake_project(project)
    project.watch("cmake", "-G", "Ninja", "-B", "build")
    assert stored(project).problems == {}
    project.watch("cmake", "-B", "build", "-DANOTHER=1", env={"CC": "clang"})
    assert stored(project).problems == {"cache-compiler": "warning"}


def test_configure_turning_xpu_off_is_an_error_at_once(project):
    cmake_project(project, 'message(WARNING "Not compiling with XPU. Could NOT find SYCL.")\n' + GATED)
    project.write("build.sh", f"#!/bin/sh\n{BUILD}\n", executable=True)
    project.detach("--", "./build.sh", env={"USE_XPU": "1"})
    found = await_checks(project, lambda verdict: "xpu-disabled" in verdict.problems)["xpu-disabled"]
    assert "Could NOT find SYCL" in found["evidence"] and not found["provisional"]
    project.write("go")
    project.finish()
    project.watch("./build.sh")
    assert stored(project).problems == {}


def test_strict_stops_at_that_line(project):
    project.write("build.sh", f"#!/bin/sh\nprintf 'Not compiling '; echo with XPU\n{gate('never')}\n", executable=True)
    result = project.call("--strict", "--profile", "xpu", "--", "./build.sh", status=125)
    assert b"--strict stopped the build: XPU was asked for" in result.stderr


@pytest.mark.parametrize("arguments, profile", [
    (["run.py"], "native"),
    (["run.py", "--backend=inductor", "-d", "xpu"], "triton"),
    (["run.py", "--inductor", "--device", "cuda"], "native"),
    (["run.py", "Command ['g++', '-o', 'spirv_utils.so', '-lze_loader'] returned 1"], "triton"),
    (["run.py", "Building spirv_utils.cpp.o"], "native"),
])
def test_profiles(project, arguments, profile):
    project.write("run.py", "import sys; print(*sys.argv[1:])")
    project.watch(PYTHON, *arguments)
    assert stored(project).document["profile"] == profile


@pytest.mark.parametrize("backend, profile", [("nvidia", "native"), ("intel", "triton")])
def test_inductor_needs_level_zero_only_with_intels_triton(project, backend, profile):
    project.write(f"venv/lib/python3.12/site-packages/triton/backends/{backend}/driver.py")
    project.write("venv/bin/pytest", "#!/bin/sh\n", executable=True)
    (project.dir / "venv/bin/python").symlink_to(PYTHON)
    project.watch("venv/bin/pytest", "test/inductor/test_it.py")
    assert stored(project).document["profile"] == profile


@pytest.mark.parametrize("source", ["main.cpp", "spirv_utils.cpp"])
def test_a_triton_compile_is_seen_among_the_processes(project, source):
    project.write("compile", f"#!/bin/sh\n{gate('go')}\n", executable=True)
    words = ["./compile", source, "-I/" + "long/" * 400, "-lze_loader", "-o", "spirv_utils.so"]
    project.write("run.py", f"import subprocess; subprocess.run({words})")
    project.detach("--no-tap", "--", PYTHON, "run.py", env={"ZE_PATH": "/nowhere", "CXX": without_system_headers(project)})
    await_checks(project, lambda verdict: "level-zero" in verdict.problems)
    project.write("go")
    project.finish()


def test_a_triton_compile_is_seen_in_discarded_output(project):
    project.write("main.cpp", "#include <absent.h>\n")
    project.write("run.py", "from subprocess import *\n"
                  "run(['g++', 'main.cpp', '-lze_loader', '-o', 'spirv_utils.so'], stdout=DEVNULL, stderr=DEVNULL)")
    project.watch(PYTHON, "run.py", env={"ZE_PATH": "/nowhere"})
    assert stored(project).document["profile"] == "triton" and "does not exist" in stored(project)["level-zero"]["summary"]


def test_a_probe_is_abandoned_when_the_build_ends(project):
    stuck = project.write("cc", f"#!/bin/sh\necho $$ > {project.dir}/pid\nexec sleep 600\n", executable=True)
    project.write("build.ninja", manifest(("out", gate("pid"))))
    (project.base / "tmp").mkdir()
    project.watch("ninja", env={"CC": str(stuck), "TMPDIR": str(project.base / "tmp")})
    assert "timed out" not in repr(stored(project)) and not alive(project.pid_in("pid"))
    assert not list((project.base / "tmp").iterdir())


def test_a_command_that_builds_nothing_gets_no_probe(project):
    counted = project.write("cc", f"#!/bin/sh\ntouch {project.dir}/ran\n", executable=True)
    project.call("--strict", "--", "sh", "-c", "sleep 0.6; exit 3", env={"CC": str(counted)}, status=3)
    assert stored(project) and not (project.dir / "ran").exists()


def test_a_short_failure_still_has_its_versions(project):
    project.write("build.ninja", manifest(("out", "cc -c absent.c")))
    project.watch("ninja", status=1)
    assert {"OS", "Libc", "CPU", "C compiler"} <= set(stored(project).document["versions"])


def test_the_view(project, terminal):
    project.write("build.ninja", manifest(("out", gate("go"))))
    window = terminal("--profile", "triton", "--", "ninja", env={**X86, "ZE_PATH": "/usr/include"})
    window.tmux("set", "-g", "set-clipboard", "on")
    window.shows("The compiler targets x86", "(5: fix)")
    window.press("5")
    window.shows("Profile triton", "CC is x86: /usr/bin/gcc -m32", "Fix:", "export CC=gcc", "copy fix")
    window.press("Down", "y")
    until(lambda: window.tmux("show-buffer", status=None) == "export ZE_PATH=/usr", window.screen)
    window.resize(100, 50)
    window.shows("Architectures", "✗ CC            x86")


def test_the_view_of_a_log(project, terminal):
    project.write("build.log", "hello\n")
    window = terminal("open", "build.log")
    window.shows("Overview")
    window.press("5", "y")
    window.shows("buildsitter doctor", "no fix to copy")
