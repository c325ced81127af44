"""A report's steps give a fresh clone the settings that the build folder really had."""
import json
import re
from pathlib import Path

import pytest
from following import Upstream, block, follow, report
from harness import PLAIN_COMPILERS, PYTHON, powershell

HEAD = "cmake_minimum_required(VERSION 3.21)\nproject(demo C)\n"
# The error says what the compiler was given, so two builds fail alike only if they were configured alike.
MAIN = """#define TEXT(x) #x
#define SHOW(x) _Static_assert(0, TEXT(x));
SHOW(got ROUND SIDES FLAG NDEBUG __clang__ end)
"""
CMAKE = HEAD + """
option(ROUND "Round shapes" OFF)
option(UNTOUCHED "It keeps (its default)" ON) # option(UNTOUCHED "" OFF)
set(SIDES 4 CACHE STRING "")
set(COLOUR "light blue" CACHE STRING "")
mark_as_advanced(SIDES)
find_library(MATH m)
add_library(app main.c)
target_compile_definitions(app PRIVATE ROUND=$<BOOL:${ROUND}> SIDES=${SIDES})
"""
MESON = {"meson.build": """project('demo', 'c', default_options: ['warning_level=1', 'b_ndebug=false'])
sides = subproject('part').get_variable('sides')
library('app', 'main.c', c_args: ['-DROUND=@0@'.format(get_option('round').to_int()), '-DSIDES=@0@'.format(sides)])
""", "meson_options.txt": "option('round', type: 'boolean', description: 'a (b), value: true', value: false)\n",
         "subprojects/part/meson.build": "project('part')\nsides = get_option('sides')\n",
         "subprojects/part/meson_options.txt": "option('sides', type: 'integer', value: 4)\n"}


def clone(project, files):
    """Also takes this machine's own settings, which would show in the steps, out of the shell."""
    project.env = {name: value for name, value in project.env.items() if re.match("BUILDSITTER_|WINE|XDG_|.*SAN_|(PATH|HOME|LANG|SHELL|DISPLAY|PYTHONDONTWRITEBYTECODE)$", name)}
    return Upstream(project, {"main.c": MAIN, ".gitignore": "build\nout\n*.ini\nCMakeUserPresets.json\n", **files})


def failure_in(output):
    return re.search(r"error: .*?(got .*? end)", output)[1]


def steps_of(project, *command, expected, env=None, status=None, **options):
    """Watches the command fail, follows its report to the same failure, and returns the steps after the checkout."""
    result = project.watch(*command, env=env, status=status, **options)
    assert failure_in((result.stdout + result.stderr).decode()) == f"got {expected} end"
    text = report(project)
    assert failure_in(follow(project, text, "fresh")) == f"got {expected} end", text
    return re.split("git submodule update.*\n", block(text, "sh"))[-1]


def cmake(project, *arguments, **options):
    project.bare("cmake", "-B", "build", "-G", "Ninja", *arguments, **options)


def test_the_command_has_what_was_chosen_and_no_default(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    cmake(project, "-DROUND:BOOL=ON", "-DSIDES=6", "-DUNTOUCHED=1")
    steps = steps_of(project, "ninja", "-C", "build", expected="1 6 FLAG NDEBUG __clang__")
    assert steps == "cmake -S . -B build -G Ninja -DROUND=ON -DSIDES=6\nninja -C build\n"


@pytest.mark.parametrize("command", [
    ["cmake", "--build", "build"],
    ["sh", "-c", "cmake -B build && cmake --build build"],
    ["sh", "-c", "CC=gcc cmake -B build -DSIDES=6 && cmake --build build"],
    ["sh", "build.sh"],
    ["make"],
])
def test_an_older_cache_beats_the_shell(project, command):
    clone(project, {"CMakeLists.txt": CMAKE, "build.sh": "cmake -B build && ninja -C build\n",
                    "Makefile": "all:\n\tcmake --build build\n"})
    cmake(project, "-DROUND=ON", "-DSIDES=6", env={"CC": "clang", "CFLAGS": "-DFLAG=old"})
    steps = steps_of(project, *command, env={"CC": "gcc", "CFLAGS": "-DFLAG=new", "CMAKE_BUILD_TYPE": "Release"},
                     expected="1 6 old NDEBUG 1")
    assert not re.search("gcc|FLAG=new|Release", steps)


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_command_that_says_it_all_stands_alone(project, is_kept):
    clone(project, {"CMakeLists.txt": CMAKE})
    line, env = "cmake -B build -G Ninja -D ROUND=ON && ninja -C build", {"CFLAGS": "-DFLAG=1"}
    if is_kept:
        cmake(project, "-DROUND=ON", env=env)
    steps = steps_of(project, "sh", "-c", line, env=env, expected="1 4 1 NDEBUG __clang__")
    assert steps == f"export CFLAGS=-DFLAG=1\nsh -c '{line}'\n"


@pytest.mark.parametrize("command", [["cmake", "-B", "build", "-DSIDES=5"], ["sh", "again.sh"]])
def test_a_configure_that_fails_over_an_older_cache(project, command):
    fails = 'if(ROUND AND SIDES EQUAL 5)\nmessage(FATAL_ERROR "error: got both end")\nendif()\n'
    clone(project, {"CMakeLists.txt": CMAKE + fails, "again.sh": "cmake -B build -DSIDES=5\n"})
    cmake(project, "-DROUND=ON")
    steps_of(project, *command, expected="both")


@pytest.mark.parametrize("line, expected", [
    ("[ -d build ] || cmake -B build -G Ninja -D ROUND=ON '-DSIDES=6'; ninja -C build", "__clang__"),
    ("cmake -B build -G Ninja -DCMAKE_C_COMPILER=clang -DROUND=ON && ninja -C build", "1"),
])
def test_options_that_cmake_did_not_take_are_left_out(project, line, expected):
    clone(project, {"CMakeLists.txt": CMAKE})
    cmake(project)
    assert "ROUND" not in steps_of(project, "sh", "-c", line, expected=f"0 4 FLAG NDEBUG {expected}")


def test_paths_stay_only_if_they_were_chosen(project):
    clone(project, {"sdk/flag.h": "#define FLAG sdk\n", "CMakeLists.txt": CMAKE + """find_path(SDK flag.h)
find_program(LISTER ls)
find_program(PRINTER cat)
find_package(Git)
find_package(OpenMP)
macro(hidden name)
set(${name} low CACHE STRING "")
mark_as_advanced(${name})
endmacro()
hidden(LEVEL)
set(DATA share CACHE PATH "")
target_compile_options(app PRIVATE -include ${SDK}/flag.h)
"""})
    cmake(project, f"-DSDK={project.dir}/sdk", "-DPRINTER=/usr/bin/tac", "-DDATA:PATH=other", "-DCMAKE_INSTALL_PREFIX=/opt/x",
          "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-O1", "-DCMAKE_C_FLAGS_DEBUG=-g3", "-DCOLOUR=", "-DLEVEL=high")
    steps = steps_of(project, "ninja", "-C", "build", expected="0 4 sdk NDEBUG __clang__")
    assert re.findall(r"-D([\w:]+)=", steps) == ["CMAKE_BUILD_TYPE", "CMAKE_C_FLAGS_RELEASE", "CMAKE_INSTALL_PREFIX", "COLOUR",
                                                 "DATA:PATH", "LEVEL", "PRINTER", "SDK"]


def test_what_ctest_says_of_the_machine_is_no_choice(project):
    clone(project, {"CMakeLists.txt": CMAKE + "include(CTest)\n"})
    project.bare("cmake", "-B", "build", "-G", "Ninja")
    steps = steps_of(project, "ninja", "-C", "build", expected="0 4 FLAG NDEBUG __clang__")
    assert steps.startswith("cmake -S . -B build -G Ninja\n")


def test_a_default_that_has_changed_since_is_given(project):
    upstream = clone(project, {"CMakeLists.txt": CMAKE})
    cmake(project, env={"CC": "clang -DFLAG=1"})
    upstream.commit("demo", {"CMakeLists.txt": "\ufeff" + CMAKE.replace('shapes" OFF', 'shapes" ON').replace("\n", "\r\n")})
    project.bare("git", "pull")
    assert "UNTOUCHED" not in steps_of(project, "ninja", "-C", "build", expected="0 4 1 NDEBUG 1")


@pytest.mark.parametrize("configure, command, cwd", [
    (["-B", "build", "-G", "Ninja Multi-Config", "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG=7"], ["cmake", "--build", "build", "--config", "Release"], "."),
    ([".", "-DCMAKE_C_FLAGS=-DNDEBUG=7"], ["make"], "."),
    (["-B", "../outside", "-DCMAKE_C_FLAGS=-DNDEBUG=7"], ["sh", "-c", "cmake . && make"], "../outside"),
])
def test_other_kinds_of_folder(project, configure, command, cwd):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.bare("cmake", "-DROUND=ON", *configure)
    steps = steps_of(project, *command, cwd=project.dir / cwd, expected="1 4 FLAG 7 __clang__")
    assert "UNTOUCHED" not in steps


@pytest.mark.parametrize("name, command", [
    ("CMakePresets.json", ["cmake", "--build", "--preset", "quick"]),
    ("CMakeUserPresets.json", ["sh", "-c", "cmake --preset=dev && cmake --build --preset quick"]),
])
def test_presets(project, name, command):
    presets = json.dumps({"version": 3, "buildPresets": [{"name": "quick", "configurePreset": "dev"}], "configurePresets": [
        {"name": "base", "hidden": True, "generator": "Ninja", "binaryDir": "out/dev", "cacheVariables": {"ROUND": True}},
        {"name": "dev", "inherits": "base", "environment": {"SHADE": "dark"}}]}, indent=1)
    clone(project, {"CMakeLists.txt": CMAKE + "target_compile_definitions(app PRIVATE FLAG=$ENV{SHADE})\n", name: presets})
    project.write(name, presets)
    project.bare("cmake", "--preset", "dev", "-DSIDES=6")
    assert "-DROUND" not in steps_of(project, *command, expected="1 6 dark NDEBUG __clang__")


def test_a_toolchain_file_from_outside_is_written_again(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    own = project.base / "mine/clang.cmake"
    project.write(own, "# mine\nset(CMAKE_C_COMPILER clang)\nadd_compile_definitions(\"FLAG=it$<1:s>\")\n")
    cmake(project, "--toolchain", own)
    project.watch("ninja", "-C", "build", env={"CC": "gcc"}, status=1)
    text = report(project)
    own.unlink()
    assert failure_in(follow(project, text)) == "got 0 4 its NDEBUG 1 end" and "CC=gcc" not in block(text, "sh")


@pytest.mark.parametrize("generator, command", [("Unix Makefiles", ["make", "-C", "build"]), ("Ninja", ["sh", "-c", "ninja -C build"])])
def test_a_configure_command_that_was_stored_alone_is_used(project, generator, command):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.bare("cmake", "-B", "build", "-G", generator, "-DROUND=ON")
    project.watch(*command, status=None)
    path = next(Path(project.env["BUILDSITTER_HOME"]).glob("runs/*/report.json"))
    stored = json.loads(path.read_text())
    path.write_text(json.dumps({key: stored[key] for key in ("build_dir", "configure")}))
    assert failure_in(follow(project, report(project))) == "got 1 4 FLAG NDEBUG __clang__ end"


def test_secrets_of_the_folder_stay_out(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.write("own.cmake", 'set(SIGNING_PASSWORD "plum jam")\n')
    cmake(project, "--toolchain", "own.cmake", "-DAPI_TOKEN=quince-paste", env={"CC": "cc -DDB_PASSWORD=damson-cheese"})
    project.watch("ninja", "-C", "build", status=1)
    text, stored = report(project), next(project.base.glob("home/runs/*/report.json")).read_text()
    assert "own.cmake`, which is not in the repository" in text
    assert not re.search("plum|quince|damson", text + stored)


@pytest.mark.parametrize("command", [["meson", "compile", "-C", "out"], ["sh", "-c", "meson setup --reconfigure out && ninja -C out"]])
def test_meson_keeps_its_first_shell_and_later_changes(project, command):
    clone(project, MESON)
    project.bare("meson", "setup", "out", "-Dpart:sides=6", env={"CC": "clang", "CFLAGS": "'-DFLAG=a b'", "LDFLAGS": "-lm", "CC_LD": "gold"})
    project.bare("meson", "configure", "out", "-Dround=true")
    steps = steps_of(project, *command, env={"CC": "gcc", "CFLAGS": "-DFLAG=new"}, expected="1 6 a b NDEBUG 1")
    assert "-lm" in steps and "CC_LD=gold" in steps and not re.search("gcc|FLAG=new|warning_level", steps)


def test_a_second_meson_setup_gives_what_it_gave_the_reporter(project):
    """Only a newer Meson takes its options."""
    clone(project, MESON)
    project.env.update(PLAIN_COMPILERS)
    project.bare("meson", "setup", "out")
    said = project.watch("sh", "-c", "meson setup out -Dround=true --warnlevel=2; ninja -C out", status=1).stdout.decode()
    text = report(project)
    assert ("-Dround=true" in block(text, "sh")) == ("got 1 " in said)
    assert failure_in(follow(project, text)) == failure_in(said)


def test_meson_keeps_older_defaults(project):
    upstream = clone(project, MESON)
    project.env.update(PLAIN_COMPILERS)
    project.bare("meson", "setup", "out")
    upstream.commit("demo", {"meson.build": MESON["meson.build"].replace("ndebug=false", "ndebug=true"),
                             "meson_options.txt": MESON["meson_options.txt"].replace("false", "true")})
    project.bare("git", "pull")
    steps_of(project, "ninja", "-C", "out", expected="0 4 FLAG NDEBUG __clang__")


@pytest.mark.parametrize("option", ["--native-file", "--cross-file"])
def test_mesons_machine_files(project, option):
    clone(project, MESON)
    project.env.update(PLAIN_COMPILERS, CC_FOR_BUILD="cc")
    project.write("mine.ini", "[binaries]\nc = 'clang'\n[built-in options]\nc_args = ['-DFLAG=1']\n[host_machine]\n"
                              "system = 'linux'\ncpu_family = 'x86_64'\ncpu = 'x86_64'\nendian = 'little'\n")
    project.bare("meson", "setup", "out", option, "mine.ini")
    steps_of(project, "ninja", "-C", "out", expected="0 4 1 NDEBUG 1")


@pytest.mark.parametrize("folder", [".", "build"])
def test_autoconf(project, folder):
    clone(project, {"configure.ac": "AC_INIT([demo], [1])\nAC_PROG_CC\nAC_ARG_WITH([sides])\nAC_SUBST([with_sides])\n"
                                    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
                    "Makefile.in": "CFLAGS = @CFLAGS@\nall:\n\t@CC@ $(CFLAGS) -DSIDES=@with_sides@ -c @srcdir@/main.c\n"})
    project.bare("autoreconf", "-i")
    (project.dir / folder).mkdir(exist_ok=True)
    project.bare("./configure" if folder == "." else "../configure", "--with-sides=6", env={"CFLAGS": "-O1 -DFLAG='old'"}, cwd=project.dir / folder)
    steps = steps_of(project, "make", "-C", folder, env={"CFLAGS": "-DFLAG=new"}, expected="ROUND 6 old NDEBUG __clang__")
    assert "FLAG=new" not in steps


# As PyTorch's does, it passes variables on only to a new folder.
SETUP = """import os, subprocess, sys
if not os.path.exists("build/build.ninja"):
    options = [f"-D{name}={value}" for name, value in os.environ.items() if name.startswith(("USE_", "CMAKE_"))]
    options.append("-DUSE_EXTRA=" + os.getenv("USE_EXTRA", "1"))
    kind = "Debug" if os.getenv("DEBUG") == "1" else "Release"
    subprocess.check_call(["cmake", "-GNinja", "-Bbuild", f"-DCMAKE_BUILD_TYPE={kind}", f"-DPYTHON_EXECUTABLE={sys.executable}", *options])
if "--cmake-only" not in sys.argv:
    sys.exit(subprocess.call(["cmake", "--build", "build"]))
"""
TORCH = {"CMakeLists.txt": CMAKE.replace("(ROUND", "(USE_ROUND").replace("{ROUND", "{USE_ROUND") + 'option(USE_EXTRA "" OFF)\n',
         "setup.py": SETUP, "tools/build_pytorch_libs.py": ""}


@pytest.mark.parametrize("first, now, prefix, expected, exported", [
    ({"USE_ROUND": "1", "DEBUG": "1", "CC": "clang"}, {}, [], "1 4 FLAG NDEBUG 1", ["CC=/usr/bin/clang", "DEBUG=1", "USE_EXTRA=1", "USE_ROUND=1"]),
    ({"USE_EXTRA": "0"}, {"USE_ROUND": "1", "USE_NEW": "1", "DEBUG": "1", "CFLAGS": "-DFLAG"}, [], "0 4 FLAG 1 __clang__", ["USE_EXTRA=0"]),
    ({"USE_ROUND": "1"}, {}, ["env", "USE_ROUND=0"], "1 4 FLAG 1 __clang__", ["USE_EXTRA=1", "USE_ROUND=1"]),
])
def test_pytorch_gets_its_options_as_variables(project, first, now, prefix, expected, exported):
    clone(project, TORCH)
    project.bare(PYTHON, "setup.py", "--cmake-only", env=first)
    steps = steps_of(project, *prefix, PYTHON, "setup.py", "develop", env=now, expected=expected)
    assert re.findall("^export (.*)", steps, re.M) == exported and "cmake" not in steps


def test_pytorch_gets_what_was_changed_with_cmake(project):
    clone(project, TORCH)
    project.bare(PYTHON, "setup.py", "--cmake-only")
    project.bare("cmake", "build", "-DSIDES=6")
    steps_of(project, PYTHON, "setup.py", "develop", expected="0 6 FLAG 1 __clang__")


# As scikit-build-core does with its build-dir setting.
BACKEND = """import subprocess
def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    defines = [f"-D{key[13:]}={value}" for key, value in config_settings.items() if key.startswith("cmake.define.")]
    subprocess.check_call(["cmake", "-GNinja", "-B", config_settings["build-dir"], "-DSKBUILD=2", *defines])
    subprocess.check_call(["cmake", "--build", config_settings["build-dir"]])
def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    build_wheel(metadata_directory, config_settings)
"""
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
PIP = [PYTHON, "-m", "pip", "wheel", "-v", "--use-pep517", "--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir", "."]


def test_pip_with_a_kept_folder(project):
    clone(project, {"CMakeLists.txt": CMAKE, "backend.py": BACKEND, "pyproject.toml": PYPROJECT})
    command = [*PIP, "--config-settings=build-dir=build"]
    project.bare(*command, "--config-settings=cmake.define.ROUND=ON", env={"CFLAGS": "-DFLAG=old"}, status=1)
    steps = steps_of(project, *command, "--config-settings=cmake.define.SIDES=6", env={"CFLAGS": "-DFLAG=new"},
                     expected="1 6 old NDEBUG __clang__")
    assert steps.count("SIDES") == 1 and "SKBUILD" not in steps


# As meson-python does.
MESON_BACKEND = BACKEND[:BACKEND.index("    defines")].replace("import", "import os,") + """\
    open("meson-python-native-file.ini", "w").close()
    again = ["--reconfigure"] if os.path.exists("out/build.ninja") else []
    subprocess.check_call(["meson", "setup", "out", *again, "--werror", "--native-file=meson-python-native-file.ini",
                           *(config_settings or {}).get("setup-args", "").split()])
    subprocess.check_call(["ninja", "-C", "out"])
""" + BACKEND[BACKEND.index("def prepare"):]


def test_pip_with_a_kept_meson_folder(project):
    clone(project, {**MESON, "backend.py": MESON_BACKEND, "pyproject.toml": PYPROJECT + "[tool.meson-python.args]\nsetup = ['--werror']\n"})
    project.bare(*PIP, "--config-settings=setup-args=-Dround=true", env={"CC": "clang"}, status=1)
    steps = steps_of(project, *PIP, env={"CC": "gcc"}, expected="1 4 FLAG NDEBUG 1")
    assert "meson" not in steps and "werror" not in steps


def test_pip_with_a_setup_of_the_projects_own(project):
    clone(project, {"CMakeLists.txt": CMAKE, "setup.py": """import os, setuptools, subprocess
from setuptools.command.build_ext import build_ext
class with_cmake(build_ext):
    def run(self):
        subprocess.check_call(["cmake", "-GNinja", "-B", self.build_temp, *os.getenv("CMAKE_ARGS", "").split()])
        subprocess.check_call(["cmake", "--build", self.build_temp])
setuptools.setup(name="demo", packages=[], ext_modules=[setuptools.Extension("demo", [])], cmdclass={"build_ext": with_cmake})
"""})
    project.bare(*PIP, env={"CMAKE_ARGS": "-DROUND=ON"}, status=1)
    steps_of(project, *PIP, env={"CC": "clang"}, expected="1 4 FLAG NDEBUG __clang__")


def test_the_variables_are_those_of_the_run_that_configured(project):
    clone(project, {"CMakeLists.txt": CMAKE + "target_compile_definitions(app PRIVATE FLAG=$ENV{SHADE}$ENV{TINT})\n"})
    project.watch("cmake", "-B", "build", "-G", "Ninja", env={"SHADE": "dark"})
    steps = steps_of(project, "ninja", "-C", "build", env={"TINT": "blue"}, expected="0 4 dark NDEBUG __clang__")
    assert "TINT" not in steps


def test_a_machine_file_is_written_again_in_powershell(project):
    clone(project, MESON)
    project.write("my files/it's.ini", "[binaries]\nc = 'clang'\n[built-in options]\nc_args = ['-DFLAG=$x']\n")
    project.bare("meson", "setup", "out", "--native-file", "my files/it's.ini")
    powershell(project, f"& '{project.program[0]}' '--' ninja -C out; exit 0")
    steps = block(report(project), "powershell")
    (project.base / "fresh").mkdir()
    said = powershell(project, f"Set-Location ../fresh\n{steps}exit 0").decode()
    assert failure_in(said) == "got 0 4 $x NDEBUG 1 end", steps


# Wine has no CMake. This one keeps a cache as the real one does, and its build fails with what it was given.
WINDOWS_CMAKE = r"""import os, re, sys
os.makedirs("build/CMakeFiles/3.31.0", exist_ok=True)
here = os.getcwd().replace("\\", "/")
flags = (os.getenv("CFLAGS", "") + " /DWIN32 /D_WINDOWS").strip()
cache = {"CMAKE_HOME_DIRECTORY": ["INTERNAL", here], "CMAKE_GENERATOR": ["INTERNAL", "Ninja"], "USE_ROUND": ["BOOL", "OFF"],
         "CMAKE_BUILD_TYPE": ["STRING", "Release"], "CMAKE_C_FLAGS": ["STRING", flags], "UNTOUCHED": ["BOOL", "ON"],
         "CMAKE_C_FLAGS_RELEASE": ["STRING", "/O2 /Ob2 /DNDEBUG"], "CMAKE_EXE_LINKER_FLAGS": ["STRING", "/machine:x64"],
         "CMAKE_INSTALL_PREFIX": ["PATH", "C:/Program Files (x86)/demo"], "CMAKE_TOOLCHAIN_FILE": ["FILEPATH", ""],
         "CMAKE_C_COMPILER": ["FILEPATH", "C:/Program Files/Microsoft Visual Studio/2022/VC/bin/Hostx64/x64/cl.exe"]}
for name, value in re.findall("^-D(\\w+)=(.*)", "\n".join(sys.argv), re.M):
    cache.setdefault(name, ["UNINITIALIZED", ""])[1] = value
open("build/CMakeCache.txt", "w").writelines(f"{name}:{kind}={value}\n" for name, (kind, value) in cache.items())
open("build/CMakeFiles/3.31.0/CMakeSystem.cmake", "w").close()
toolchain = open(cache["CMAKE_TOOLCHAIN_FILE"][1]).read().strip() if cache["CMAKE_TOOLCHAIN_FILE"][1] else "none"
open("build/said", "w").write(f"a.c(1): error: got {cache['USE_ROUND'][1]} {cache['CMAKE_C_FLAGS'][1]} {toolchain} end\n")
open("build/build.ninja", "w").write('rule cc\n  command = cmd /c "type said && exit 2"\nbuild a.obj: cc\n')
"""
WINDOWS_FILES = {"CMakeLists.txt": TORCH["CMakeLists.txt"], "cmake.py": WINDOWS_CMAKE, "cmake.bat": "@python cmake.py %*\r\n"}


@pytest.mark.windows
def test_a_kept_folder_on_windows(project):
    clone(project, WINDOWS_FILES)
    toolchain = 'set(A "x & y" (1>2) ^)'
    own = project.write("my files/own.cmake", toolchain + "\r\n")
    project.wine("python", "cmake.py", "-DUSE_ROUND=ON", f"-DCMAKE_TOOLCHAIN_FILE=Z:{own}", env={"CFLAGS": "/DOLD"})
    project.watch("ninja", "-C", "build", env={"CFLAGS": "/DNEW"}, status=None)
    text = report(project)
    assert re.findall(r"-D(\w+)=", block(text, "bat")) == ["USE_ROUND", "CMAKE_BUILD_TYPE", "CMAKE_C_FLAGS", "CMAKE_TOOLCHAIN_FILE", "CMAKE_C_COMPILER"]
    assert "NEW" not in block(text, "bat") and '"-DCMAKE_C_COMPILER=C:' not in text
    # A batch file that starts another without `call` never goes on.
    assert failure_in(follow(project, text.replace("\ncmake ", "\ncall cmake "))) == f"got ON /DOLD /DWIN32 /D_WINDOWS {toolchain} end"


@pytest.mark.windows
def test_pytorch_gets_its_options_as_variables_on_windows(project):
    setup = SETUP.replace('["cmake", "-G', '[sys.executable, "cmake.py", "-G').replace('"cmake", "--build"', '"ninja", "-C"')
    clone(project, {**TORCH, **WINDOWS_FILES, "setup.py": setup})
    project.wine("python", "setup.py", "--cmake-only", env={"USE_ROUND": "1", "CFLAGS": "/DOLD"})
    line = 'set "USE_ROUND=0" && python setup.py develop'
    project.python("""subprocess.call(f'"{exe}" -- cmd /c "{sys.argv[1]}"')""", line, env={"DEBUG": "1"})
    text = report(project)
    assert not re.search("USE_ROUND=0|DEBUG", block(text, "bat"))
    assert failure_in(follow(project, text)) == "got 1 /DOLD /DWIN32 /D_WINDOWS none end"
