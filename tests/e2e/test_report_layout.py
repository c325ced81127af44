"""The report as its maintainer reads it: what changed comes first, nothing is said twice, and no advice is in it."""
import json
import re

import pytest
from following import Upstream, report
from harness import PLAIN_COMPILERS, PYTHON, both, gate, manifest, until
from repositories import init

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
FLAG = "-fno-strict-aliasing"
BROKEN = "int main(void) { return nowhere; }\n"
NINJA = f"""rule cc
  command = gcc {FLAG} -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
build a.o: cc a.c
build b.o: cc b.c || a.o
"""
FILES = {"build.ninja": NINJA, "a.c": '#include "a.h"\nint a = LIMIT;\n', "a.h": "#define LIMIT 1\n", "b.c": "int b;\n",
         ".gitignore": "*.o\n*.d\n.ninja_*\n", "README": ""}


def fails(project, *command, env=None):
    assert project.call("--plain", "--", *command, status=None, env=env).returncode != 0


def commit(project, subject, files):
    for name, content in files.items():
        project.write(name, content)
    project.bare("git", "add", ".")
    project.bare("git", "-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-m", subject)
    return project.bare("git", "rev-parse", "HEAD").stdout.decode().strip()


def top(text):
    return re.split("^#+ Error$", text, flags=re.M)[0]


def failure(text):
    """All that quotes the log."""
    return re.split("^#+ (?:How to reproduce|Versions)$", text[len(top(text)):], flags=re.M)[0]


def command_of(text):
    return re.search(r"(?:Its command.*|Failing command)\n\n``` text\n(.*)", text)[1]


@pytest.mark.parametrize("template", ["generic", "pytorch", "triton"])
def test_what_changed_is_said_once_and_before_the_error(project, template):
    init(project, project.dir, FILES)
    good = commit(project, "Describe it", {"README": "A"})
    project.watch("ninja")
    commit(project, "Reword it", {"README": "B"})
    commit(project, "Rename the limit", {"a.h": "#define MOST 1\n"})
    commit(project, "Reword it again", {"README": "C"})
    fails(project, "ninja", env={"CMAKE_BUILD_PARALLEL_LEVEL": "2"})
    text = report(project, "--template", template)
    shown, folded = top(text).split("<details>")
    assert "**Since this step last passed**" in shown and good[:12] in shown and '"Rename the limit" changed' in shown
    assert "Reword it\n" in folded and "CMAKE_BUILD_PARALLEL_LEVEL" in folded
    assert text.count("Since ") == text.count("Rename the limit") == 1


def test_a_step_can_have_passed_in_a_run_that_failed(project):
    init(project, project.dir, FILES)
    project.watch("ninja")
    passed = commit(project, "Break b", {"b.c": BROKEN, "a.h": "#define LIMIT 2\n"})
    fails(project, "ninja")
    run = project.status()["id"]
    commit(project, "Rename the limit", {"a.h": "#define MOST 1\n"})
    fails(project, "ninja")
    text = report(project)
    assert f"**Since this step last passed** (run `{run}`, at commit `{passed[:12]}`)" in top(text) and "Break b" not in text
    project.call("export", "-o", "../run.zip")
    assert top(report(project, "../run.zip")) == top(text)

    short = report(project, "--short")
    assert passed[:12] in short and "Rename the limit" in short and report(project, "../run.zip", "--short") == short


def test_a_change_that_cannot_be_traced_is_only_listed(project):
    project.write("build.ninja", manifest(("out", "ls | grep -q brok.n && echo 'error: it broke' && exit 1; true")))
    folders = [f"/opt/libraries/number-{n}" for n in range(9)]
    project.watch("ninja", env={"CCACHE_EXTRAFILES": ":".join(folders)})
    project.write("broken")
    fails(project, "ninja", "-j1", env={"CCACHE_EXTRAFILES": ":".join(folders).replace("-4", "-four")})
    text = top(report(project))
    assert "no change was traced to this failure" in text and "command: was `ninja`, now `ninja -j1`" in text
    assert "was `...:/opt/libraries/number-4...`, now `...:/opt/libraries/number-four...`" in text


def test_what_was_seen_is_in_the_report_and_advice_is_beside_it(project, terminal):
    init(project, project.dir, {**FILES, "inc/deep.h": ""})
    project.write("a.c", '#include "deep.h"\n')
    fails(project, "ninja")
    result = project.call("report")
    text, said = result.stdout.decode(), result.stderr.decode()
    assert "which is not on this command's include path" in top(text)
    for advice in "-Iinc", "CPATH", "--include-patch", "uncommitted edit":
        assert advice in said and advice not in text
    assert said.index("the fault may be on this machine") < said.index("gh issue create")

    window = terminal("open")
    window.tmux("set-option", "-g", "set-clipboard", "on")
    window.shows("Overview")
    window.press("r")
    window.shows("For you, not in the report:", "- the fault may be on this machine")
    short = report(project, "--short")
    until(lambda: window.press("c") or window.tmux("show-buffer", status=None) == short, window.screen)


def test_a_checks_evidence_is_in_the_report_and_its_fix_is_beside_it(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p C)\n")
    run = project.detach("--", "sh", "-c", f"{gate('go')}; exit 1", env={"CC": "/opt/absent/gcc"})
    document = project.base / "home/runs" / run / "toolchain.json"
    found = until(lambda: document.exists() and [check for check in json.loads(document.read_text())["checks"]
                                                 if check["level"] in ("error", "warning")])[0]
    project.write("go")
    project.finish(1)
    result = project.call("report")
    fix = found["fix"].splitlines()[0]
    assert "/opt/absent/gcc" in result.stdout.decode().partition("Toolchain findings")[2] and fix not in result.stdout.decode()
    assert fix in result.stderr.decode()


def test_a_guess_is_called_one(project):
    project.write("build.log", "ninja: fatal: CreateProcess: The parameter is incorrect.\n")
    for options in [], ["--short"]:
        text = report(project, "build.log", *options)
        assert re.search(r"\(inferred\):\W+A command line is too long", text) and "RESPONSE_FILE" not in text


BUILDS = {
    "ninja": [["ninja"]],
    "ninja -v": [["ninja", "-v"]],
    "make": [["make", "-j2"]],
    "make with a recipe of several lines": [["make", "long.o"]],
    "cmake and make": [["cmake", "-B", "b"], ["cmake", "--build", "b", "-v"]],
    "setuptools": [[PYTHON, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--no-index", "."]],
    "a script": [[PYTHON, "build.py"]],
}


@pytest.mark.parametrize("name", BUILDS)
def test_the_command_and_the_error_appear_once(project, name):
    project.env.update(PLAIN_COMPILERS)
    for path, content in {
        **FILES, "b.c": BROKEN,
        "Makefile": f"all: a.o b.o\nb.o: CFLAGS = {FLAG}\nlong.o:\n\tgcc {FLAG} \\\n\t  -Wall -Wextra -Wshadow \\\n\t  -c b.c -o long.o\n",
        "CMakeLists.txt": f"cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_compile_options({FLAG})\nadd_library(b b.c)\n",
        "setup.py": f"from setuptools import *\nsetup(name='b', ext_modules=[Extension('b', ['b.c'], extra_compile_args=['{FLAG}'])])\n",
        "build.py": f"import pathlib, subprocess\nwords = ['gcc', '{FLAG}', '-c', pathlib.Path('b.c')]\nsubprocess.check_call(words)\n",
    }.items():
        project.write(path, content)
    *setup, build = BUILDS[name]
    for command in setup:
        project.bare(*command)
    fails(project, *build)
    project.write("../build.log", project.call("log").stdout)
    for text in report(project), report(project, "../build.log"):
        assert text.count(FLAG) == 1 and len(re.findall("error: .nowhere. undeclared", failure(text))) == 1, text


INCLUDES = [f"third_party/component_{n}/include" for n in range(60)]
DEFINES = [f"HAVE_FEATURE_{n}=1" for n in range(60)]


def test_a_long_command_keeps_the_flags_that_matter(project):
    flags = ["-std=gnu11", "-O2", "-fPIC", "-march=x86-64", "-Werror", "-Wno-unused", "-D_GLIBCXX_USE_CXX11_ABI=0", "-DSIZE=oops"]
    words = [word for n in range(60) for word in (f"-D{DEFINES[n]}", f"-isystem {INCLUDES[n]}")]
    project.write("a.c", "int a[SIZE];\n")
    command = " ".join(["gcc", *words[:50], *flags, *words[50:], "-c a.c -o a.o"])
    project.write("build.ninja", manifest(("a.o", command)))
    fails(project, "ninja")
    text = report(project)
    assert command_of(text) == f"gcc [25 include paths, 25 defines] {' '.join(flags)} [35 include paths, 35 defines] -c a.c -o a.o"
    assert f"shortened from {len(command)} characters" in text and "HAVE_FEATURE" not in text

    project.write("a.c", '#include "absent.h"\n')
    fails(project, "ninja")
    assert all(folder in command_of(report(project)) for folder in INCLUDES)


@both
def test_a_long_command_of_msbuild_is_found_and_shortened(project, system):
    cl = r"C:\Program Files\Microsoft Visual Studio\2022\VC\bin\HostX64\x64\CL.exe /c "
    flags = "/W4 /WX /O2 /EHsc /MT /std:c++20 /permissive- /arch:AVX2 /Zc:__cplusplus"
    bulk = " ".join([*(f'/I"C:\\my work\\{folder}"' for folder in INCLUDES), *(f"/D {define}" for define in DEFINES)])
    sources = " ".join(f"..\\src\\part_{n}.cpp" for n in range(40))
    error = "C:\\w\\src\\part_7.cpp(3,1): error C2065: 'x': undeclared identifier [C:\\w\\b\\core.vcxproj]"
    project.write("build.log", f'ClCompile:\r\n  {cl}{bulk} {flags} /Fo"core.dir\\\\" {sources}\r\n'
                               f"  {cl}/Od /Foother.obj ..\\src\\other.cpp\r\n  part_7.cpp\r\n{error}\r\n\r\nBuild FAILED.\r\n\r\n"
                               f"(ClCompile target) ->\r\n  {error}\r\n\r\n    0 Warning(s)\r\n    1 Error(s)\r\n")
    text = report(project, "build.log")
    assert command_of(text) == (f'{cl}[60 include paths, 60 defines] {flags} /Fo"core.dir\\\\" '
                                "[7 source files] ..\\src\\part_7.cpp [32 source files]")
    assert text.count("/WX") == failure(text).count("C2065") == 1


def test_a_device_link_keeps_its_targets_and_the_object_in_the_error(project):
    objects = " ".join(f"D:/b/src/CMakeFiles/kernels.dir/sycl/gen_Kernel{n}.cpp.obj" for n in range(250))
    flags = '-fsycl -fsycl-targets=spir64_gen,spir64 -fsycl-link -Xs "-device pvc,bmg -options -cl-poison-unsupported-fp64-kernels"'
    command = f'cmd.exe /C "cd /D D:\\b && "C:\\Program Files\\Intel\\icx.exe" {objects} {flags} -o device.obj"'
    project.write("build.log", f"[9/9] Building SYCL device link file device.obj\nFAILED: device.obj \n{command}\n"
                               "llvm-link: error: gen_Kernel40.cpp.obj is not valid\nninja: build stopped: subcommand failed.\n")
    text = report(project, "build.log")
    assert command_of(text).endswith(f'icx.exe" [40 objects] {objects.split()[40]} [209 objects] {flags} -o device.obj"')
    assert text.count("-fsycl-targets") == 1


def test_a_link_of_any_length_appears_once(project):
    objects = " ".join(f"CMakeFiles/big.dir/src/part_{n}.cpp.o" for n in range(2000))
    command = f": && /usr/bin/c++ -shared -Wl,--no-undefined -o libbig.so {objects} -Llib -lsleef && :"
    project.write("build.log", f"[9/9] Linking libbig.so\nFAILED: libbig.so \n{command}\n"
                               "/usr/bin/ld: cannot find -lsleef: No such file or directory\ncollect2: error: ld returned 1 exit status\n")
    text = report(project, "build.log")
    assert command_of(text) == command.replace(objects, "[2000 objects]") and text.count("&& /") == 1 and "[the failing" not in text


def test_a_line_that_is_no_command_is_not_called_one(project):
    project.write("build.log", "[1/3] Building add.o\nFAILED: add.o \nIn file included from add.c:2:\nadd.h:1:1: error: it broke\n")
    text = report(project, "build.log")
    assert "Its command" not in text and "In file included from add.c:2:\nadd.h:1:1" in text


@both
def test_the_short_report_is_a_few_safe_lines(project, system):
    project.write("cc.py", f"print('noise\\n' * 99 + 'a.c:1:1: error: @octocat {TOKEN} ' + 'word ' * 3000); raise SystemExit(1)")
    project.write("build.ninja", manifest(("a.o", f"{project.interpreter} cc.py")))
    fails(project, "ninja")
    result = project.call("report", "--short")
    text = result.stdout.decode()
    assert re.match(r"Build fails( on Windows)? at `a.o` \(1/1\): `ninja`, exit 1\n", text) and "OS: " in text
    assert "``` text\na.c:1:1: error: @octocat [redacted] word" in text and len(text) <= 1500 and len(text.splitlines()) <= 12
    assert b"gh issue" not in result.stderr
    assert not project.call("report", "--short", "-o", "short.md").stdout and project.read("short.md") == text
    assert "<pre><code" in report(project, "--short", "--format", "html") and TOKEN in report(project, "--short", "--no-redact")
    assert b"no room for a patch" in project.call("report", "--short", "--include-patch", status=2).stderr


def test_the_reporter_and_the_short_report_tell_of_unpushed_commits(project):
    Upstream(project, FILES)
    commit(project, "Break b", {"b.c": BROKEN})
    fails(project, "ninja")
    assert b"--include-patch` adds them" in project.call("report").stderr
    assert b"adds them" not in project.call("report", "--include-patch").stderr
    assert "1 commit was never pushed" in report(project, "--short")


def test_a_good_build_has_not_failed(project):
    project.watch("true")
    text = report(project)
    assert "## What happened" in text and "failed" not in text and report(project, "--short").startswith("Build succeeds")


@pytest.mark.parametrize("source, expected", [(BROKEN, r"-DSIDES=4 .*-Wall .* -c \S*main\.c$"),
                                              ("int x(void);\nint main(void) { return x(); }\n", r"main\.c\.o -o app +-lm$")])
def test_the_command_of_cmakes_makefile_is_known_though_no_process_was_seen(project, source, expected):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(demo C)\nadd_subdirectory(src)\n")
    project.write("src/CMakeLists.txt", "add_executable(app main.c)\ntarget_compile_definitions(app PRIVATE SIDES=4)\n"
                                        "target_compile_options(app PRIVATE -Wall)\ntarget_link_libraries(app m)\n")
    project.write("src/main.c", source)
    project.bare("cmake", "-B", "build", "-G", "Unix Makefiles")
    project.bare("sh", "-c", "make -C build >make.log 2>&1", status=2)
    project.watch("sh", "-c", "cat ../make.log; exit 2", cwd=project.dir / "build", status=2)
    assert re.search(expected, command_of(report(project)))


def test_packages_are_no_change_if_the_good_run_had_no_python(project):
    project.write("setup.py", "raise SystemExit('error: no')\n")
    project.watch("true")
    fails(project, PYTHON, "setup.py", "build")
    text = report(project)
    assert "command: was `true`" in top(text) and "pip:" not in top(text) and "[pip3] setuptools" in text
