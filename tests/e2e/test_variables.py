"""The variables that a project's own build files read reach its report, its export and `diff`. No others do."""
import json
import zipfile

import pytest

from following import Upstream, block, follow, report
from harness import PLAIN_COMPILERS, PYTHON, both

READ = {"MYLIB_FAST": "1", "MYLIB_MODE": "wide", "Other_Dir": "there"}
UNREAD = {"MYLIB_UNUSED": "unused-value", "DIARY": "dear-diary", "EDITOR": "my-editor", "GITHUB_ACTOR": "some-person",
          "MYLIB_TOKEN": "s3cr3t-Va1ue-77", "MYLIB_HANDLE": "aB3dE5fG7hJ9kL1mN3pQ5rS7"}
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\n"
STOP = 'message(FATAL_ERROR "no")\n'
CONFIGURE = ["cmake", "-S", ".", "-B", "build", "-G", "Ninja"]

# Each reads all of READ, and mentions those of UNREAD in ways that must not count.
PROJECTS = {
    "cmake": (CONFIGURE, {
        "CMakeLists.txt": CMAKE + "list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)\ninclude(Options)\n"
                                  "add_subdirectory(src)\nset(x $ENV{EDITOR} $ENV{GITHUB_ACTOR} $ENV{MYLIB_TOKEN}) # $ENV{DIARY}\n"
                                  "set(ENV{MYLIB_UNUSED} 1)\noption(DIARY \"\" $ENV{MYLIB_HANDLE})\n" + STOP,
        "cmake/Options.cmake": "\ufeffif(DEFINED ENV{MYLIB_FAST})\r\nendif()\r\nfind_path(P p.h HINTS\r\n ENV MYLIB_MODE)\r\n",
        "cmake/Unused.cmake": "set(x $ENV{MYLIB_UNUSED})\n",
        "src/CMakeLists.txt": "find_package(Other QUIET PATHS $ENV{Other_Dir})\n",
        "Makefile": "all:\n\techo $(DIARY)\n"}),
    "cmake lists": (CONFIGURE, {
        "CMakeLists.txt": CMAKE + "include(helpers.cmake)\nfrom_shell(Other_Dir)\nmessage(DIARY)\n" + STOP,
        "helpers.cmake": "function(from_shell name)\n set(x $ENV{${name}})\nendfunction()\n"
                         "foreach(v MYLIB_FAST\n MYLIB_MODE)\n from_shell(${v})\nendforeach()\n"}),
    "presets": (["cmake", "--preset", "dev"], {
        "CMakeLists.txt": CMAKE + STOP,
        "CMakePresets.json": json.dumps({"version": 4, "include": ["more.json"], "configurePresets": [
            {"name": "dev", "binaryDir": "out", "generator": "Ninja", "cacheVariables": {"A": "$env{MYLIB_FAST}$penv{MYLIB_MODE}"}}]}),
        "more.json": json.dumps({"version": 4, "configurePresets": [{"name": "b", "cacheVariables": {"A": "$env{Other_Dir}"}}]})}),
    "setup.py": ([PYTHON, "-B", "setup.py", "build"], {
        "setup.py": '"""Set os.getenv("DIARY")."""\nimport os\nfrom tools.flags import flag\nflag("MYLIB_FAST")\nprint("DIARY")\n'
                    'os.environ["MYLIB_UNUSED"] = os.environ["MYLIB_TOKEN"]\nif "Other_Dir" in os.environ:\n    raise SystemExit(1)\n',
        "tools/__init__.py": "from . import names\n",
        "tools/flags.py": "import os\ndef flag(name):\n    return os.getenv(name)\n",
        "tools/names.py": "import os\nfound = [os.environ.get(n) for n in (\n    'MYLIB_MODE',\n)]\n",
        "tools/release.py": "import os\nos.getenv('DIARY')\n"}),
    "pyproject.toml": ([PYTHON, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "./pkg"], {
        "pkg/pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "own"\nbackend-path = ["backend"]\n'
                              '[tool.scikit-build.cmake.define]\nA = {env = "MYLIB_FAST", default = "DIARY"}\n'
                              '[[tool.scikit-build.overrides]]\nif.env.MYLIB_MODE = true\n',
        "pkg/backend/own.py": "import os\nraise SystemExit([v for k, v in os.environ.items() if k.startswith('Other_')])\n"}),
    "build.rs": ([PYTHON, "setup.py"], {
        "setup.py": "manifest = 'src/rust/Cargo.toml'\nraise SystemExit(1)\n",
        "src/rust/Cargo.toml": '[workspace]\nmembers = ["sys"]\n',
        "src/rust/build.rs": 'fn main() {\n std::env::var("MYLIB_FAST"); // env::var("DIARY")\n option_env!("Other_Dir");\n}\n',
        "src/rust/sys/Cargo.toml": "[package]\n",
        "src/rust/sys/build.rs": 'fn main() { println!("cargo:rerun-if-env-changed=MYLIB_MODE"); }\n'}),
    "make": (["make", "-s"], {
        "Makefile": "include config.mk\nMYLIB_FAST ?= 0\nall:\n\t@: $(DIARY) $(EDITOR) # $(MYLIB_UNUSED)\n\t@false\n\t$(MAKE) -C lib\n"
                    "DIARY := ours\n",
        "config.mk": "ifdef MYLIB_MODE\nMYLIB_MODE = 2\nendif\nMYLIB_UNUSED = ours\nX = $(MYLIB_UNUSED)\n",
        "lib/Makefile": "all:\n\techo $$Other_Dir\n"}),
    "meson": (["meson", "setup", "build"], {
        "meson.build": "project('demo')\nsubdir('sub')\nrun_command('sh', '-c', 'echo $MYLIB_FAST', check: true)\nerror('DIARY')\n",
        "sub/meson.build": "find_program('probe', 'version.py', required: false)\n",
        "sub/probe": "#!/bin/sh\necho ${MYLIB_MODE:-0}\n",
        "sub/version.py": "import os\nos.environ.get('Other_Dir')\n"}),
    "scripts": (["sh", "-c", "MODE=$Other_Dir sh ci/build"], {
        "ci/build": '#!/bin/sh\n. "$(dirname "$0")/env.sh"\nDIARY=ours\n: $DIARY $HOME\nexit 1\n./configure\n',
        "ci/env.sh": 'MYLIB_FAST=${MYLIB_FAST:-0}\n# $MYLIB_UNUSED\n',
        "configure": '#! /bin/sh\nif test "x$MYLIB_MODE" = x; then\n  MYLIB_MODE=narrow\nfi\n'}),
    "ninja": (["ninja"], {
        "build.ninja": "DIARY = 1\nrule r\n command = : $DIARY $$MYLIB_FAST $${MYLIB_MODE} && sh gen.sh\nbuild out: r\n",
        "gen.sh": "test -z \"$Other_Dir\"\n"}),
}


def assert_only_read_ones(text):
    for name, value in READ.items():
        assert f"{name}={value}" in text
    for name, value in UNREAD.items():
        assert name not in text and value not in text


def write_all(project, files):
    for name, content in files.items():
        project.write(name, content)


@pytest.mark.parametrize("kind", PROJECTS)
def test_the_steps_set_what_the_build_files_read(project, kind):
    command, files = PROJECTS[kind]
    write_all(project, files)
    assert project.watch(*command, env=READ | UNREAD, status=None).returncode
    assert_only_read_ones(block(report(project), "sh"))


@both
def test_a_script_of_this_system_is_read_and_an_export_keeps_the_answer(project, system):
    project.write("tools/more.py", "import os\nos.getenv('Other_Dir')\n")
    if system == "windows":
        project.write("build.bat", "@echo off\r\nrem %MYLIB_UNUSED%\r\nset DIARY=ours\r\nset X=%DIARY%%EDITOR%%MYLIB_TOKEN%\r\n"
                                   "if defined mylib_fast call \"%~dp0tools\\env.cmd\"\r\nexit /b 1\r\npython tools\\more.py\r\n")
        project.write("tools/env.cmd", "set X=%MYLIB_MODE%\r\n")
        command = ["cmd", "/c", "build"]
    else:
        project.write("build", "#!/bin/sh\n: $MYLIB_FAST $MYLIB_MODE $EDITOR $MYLIB_TOKEN\nexit 1\npython tools/more.py\n", True)
        command = ["./build"]
    project.watch(*command, env=READ | UNREAD, status=1)
    assert_only_read_ones(report(project))

    project.call("export", "-o", "run.zip")
    (project.dir / "tools/more.py").unlink()
    assert_only_read_ones(report(project, "run.zip"))
    with zipfile.ZipFile(project.dir / "run.zip") as archive:
        stored = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".json")).decode()
    assert not [name for name in UNREAD if name in stored]


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_build_folder_tells_of_files_that_only_cmake_could_find(project, generator):
    write_all(project, {
        "my source/CMakeLists.txt": CMAKE + "file(GLOB parts parts/*)\nforeach(part ${parts})\ninclude(${part})\nendforeach()\n"
                                            "add_custom_target(bad ALL false)\n",
        "my source/parts/a b.cmake": "set(x $ENV{MYLIB_FAST} $ENV{MYLIB_MODE} $ENV{Other_Dir})\n"})
    project.bare("cmake", "-S", "my source", "-B", "build", "-G", generator)
    assert project.watch("cmake", "--build", "build", env=READ | UNREAD, status=None).returncode
    assert_only_read_ones(report(project))


def test_the_steps_lead_to_a_failure_that_needs_the_variable_and_it_is_what_changed(project):
    Upstream(project, {
        ".gitignore": "build\n",
        "CMakeLists.txt": CMAKE.replace("NONE", "C") + "add_library(a a.c)\nif($ENV{MYLIB_FAST})\n"
                                                       "target_compile_definitions(a PRIVATE FAST)\nendif()\n",
        "build.sh": "cmake -S . -B build -G Ninja && cmake --build build\n",
        "a.c": "#ifdef FAST\n#error the fast path is broken\n#endif\nint a;\n"})
    project.env.update(PLAIN_COMPILERS)
    project.watch("sh", "build.sh")
    good = project.status()["id"]
    project.watch("sh", "build.sh", env={"DIARY": "dear-diary", "MYLIB_FAST": "1", "BUILD_REQUESTEDFOR": "A Person"}, status=1)

    assert project.json("diff", good, project.status()["id"])["variables"][0]["name"] == "MYLIB_FAST"
    assert "MYLIB_FAST is now set" in project.call("explain", status=None).stdout.decode()
    text = report(project)
    assert "DIARY" not in text and "A Person" not in text
    assert "the fast path is broken" in follow(project, text)


def test_a_setting_whose_name_resembles_an_everyday_one_stays(project):
    project.write("Makefile", "all:\n\t@false $(HOST) $(OS) $(MYLIB_PROXY) $(https_proxy) $(LANG)\n")
    settings = {"HOST": "aarch64-linux-gnu", "OS": "bare", "MYLIB_PROXY": "1", "USE_EMAIL": "0"}
    project.watch("make", env=settings | {"https_proxy": "http://proxy.invalid"}, status=2)
    steps = block(report(project), "sh")
    assert all(f"export {name}={value}" in steps for name, value in settings.items())
    assert "https_proxy" not in steps and "LANG" not in steps


def test_files_that_name_each_other_or_are_pipes_do_no_harm(project):
    write_all(project, {"Makefile": "all:\n\t@false $(MYLIB_FAST)\n\t$(MAKE) -C loop/loop; sh pipe.sh a.sh\n", "a.sh": ". ./a.sh loop/a.sh\n"})
    project.bare("mkfifo", "pipe.sh")
    (project.dir / "loop").symlink_to(".")
    project.watch("make", env=READ, status=2)
    assert "MYLIB_FAST=1" in report(project)
