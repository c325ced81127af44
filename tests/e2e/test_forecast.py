"""What Windows will refuse, found in a build folder, and the remedy for an overlong batch line."""
import json
import random
import re
import shlex

import pytest
from harness import manifest, until
from samples import configure, write_cmake
from windows import say, windows_path

IDS = {"forecast", "batch-line", "cmd-length", "command-length", "path-length"}
HOME = "D:/builds/pytorch/build"
OBJECTS = [f"{HOME}/caffe2/aten_xpu/src/CMakeFiles/kernels.dir/ATen/native/xpu/sycl/generated_Kernel{n}.cpp.obj" for n in range(140)]
GUARD = " || (set FAIL_LINE={}& goto :ABORT)"


def cmake_script(*commands, folder=HOME):
    """Laid out as CMake writes one."""
    lines = [command + GUARD.format(number) for number, command in enumerate([f"cd /D {folder}", *commands], 2)]
    ending = ["goto :EOF", "", ":ABORT", "set ERROR_CODE=%ERRORLEVEL%",
              "echo Batch file failed at line %FAIL_LINE% with errorcode %ERRORLEVEL%", "exit /b %ERROR_CODE%", ""]
    return "\r\n".join(["@echo off", *lines, *ending])


def windows_folder(project, *edges, version=None, extra=""):
    rules, _, builds = manifest(*edges).partition("build ")
    project.write("build/CMakeFiles/rules.ninja", rules)
    project.write("build/build.ninja", f"include CMakeFiles\\rules.ninja\nbuild {builds}{extra}".replace("\n", "\r\n"))
    project.write("build/CMakeCache.txt", f"CMAKE_CACHEFILE_DIR:INTERNAL={HOME.lower()}\r\n")
    if version:
        project.write("build/CMakeFiles/3.30.1/CMakeSystem.cmake",
                      f'set(CMAKE_HOST_SYSTEM_NAME "Windows")\r\nset(CMAKE_HOST_SYSTEM_VERSION "{version}")\r\n')


def forecast(project, folder="build"):
    checks = json.loads(project.call("doctor", "--no-probes", "--build-dir", folder, "--json", status=None).stdout)["checks"]
    return {check["id"]: check for check in checks if check["id"] in IDS}


def levels(checks):
    return {name: check["level"] for name, check in checks.items()}


def padded(start, length):
    return start + "x" * (length - len(start))


@pytest.mark.parametrize("version, level", [("10.0.14393", "warning"), (None, "warning"), ("10.0.22631", "info")])
def test_a_long_batch_line_is_judged_by_the_windows_that_will_run_it(project, version, level):
    script = cmake_script("icx -fsycl-link " + " ".join(OBJECTS))
    project.write("build/caffe2/CMakeFiles/device.obj-51c02de.bat", script)
    windows_folder(project, ("caffe2\\device.obj", "caffe2\\CMakeFiles\\device.obj-51c02de.bat 3f0b7d1c88a2e946"), version=version)
    checks = forecast(project)
    assert levels(checks) == {"batch-line": level}
    found = checks["batch-line"]
    assert all(text in found["summary"] for text in ("caffe2/device.obj", str(len(script.split("\r\n")[2])), "8191"))
    assert "line 3 of caffe2/CMakeFiles/device.obj-51c02de.bat" in found["evidence"] and "response file" in found["fix"]


@pytest.mark.parametrize("command, expected", [
    (padded('cmd.exe /C "a ', 8191), {"forecast": "ok"}),
    (padded('cmd.exe /C "a ', 8192), {"cmd-length": "error"}),
    (padded('"C:\\Windows\\System32\\CMD.EXE" /C ', 9000), {"cmd-length": "error"}),
    (padded("tool.bat ", 9000), {"cmd-length": "error"}),
    ("cmd /c echo " + "語" * 8000, {"forecast": "ok"}),
    (padded("cl.exe ", 32766), {"forecast": "ok"}),
    (padded("cl.exe ", 32767), {"command-length": "error"}),
], ids=lambda value: len(value) if isinstance(value, str) else "")
def test_commands_are_held_to_their_limits_in_characters(project, command, expected):
    windows_folder(project, ("out.obj", command))
    assert levels(forecast(project)) == expected


def test_a_response_file_does_not_count(project):
    windows_folder(project, ("out.dll", "link.exe @out.rsp", "", "rspfile = out.rsp", "rspfile_content = " + "a.obj " * 9000))
    assert levels(forecast(project)) == {"forecast": "ok"}


def test_paths_count_from_where_the_folder_was_made(project):
    room = 259 - len(HOME) - 1
    windows_folder(project, (padded("fits/", room), "cl.exe"), (padded("../", room + 3), "cl.exe"))
    assert levels(forecast(project)) == {"forecast": "ok"}
    windows_folder(project, (padded("deep/", room + 10), "cl.exe"), ("short.obj", "cl.exe", padded("C$:/src/", 266)))
    found = forecast(project)["path-length"]
    assert found["level"] == "warning" and re.search("269 .* 260, in step deep/x+ and 1 more", found["summary"])
    assert "short.obj: 265 characters" in found["evidence"] and "10 characters shorter" in found["fix"]


@pytest.mark.parametrize("command, is_run", [
    ('cmd.exe /C "cd /D D:\\builds\\pytorch\\build\\sub && long.bat"', True),
    ('cmd /c "sub\\with space.CMD" argument', True),
    ('cmd /c "call "sub\\with space.CMD" && echo done"', True),
    ('cmd.exe /C "echo start && sub\\outer.bat"', True),
    ("D:\\builds\\pytorch\\build\\sub\\long.bat", True),
    ("SUB\\Long.BAT", True),
    ('cmd /c"sub\\long.bat x"', True),
    ('cmd /c "(sub\\long.bat)"', True),
    ('cmd /c "if not exist out call sub\\long.bat"', True),
    ("cmd /c if 1 EQU 2 (echo a) else (sub\\long.bat)", True),
    ("cmd /c for %f in (a b) do @sub\\long.bat %f", True),
    ('cmd /c start "title" /wait sub\\long.bat', True),
    ("cmake.exe -E env A=1 sub\\long.bat", True),
    ("sub\\joined.bat", True),
    ("cmd /c if exist sub\\long.bat del sub\\long.bat", False),
    ("cmd /c for %f in (sub\\long.bat) do type %f", False),
    ("E:\\elsewhere\\sub\\long.bat", False),
    ("cmake.exe -E copy sub/long.bat elsewhere.bat", False),
    ("sub\\commented.bat", False),
    ("sub\\missing.bat", False),
])
def test_the_scripts_that_a_step_runs_are_followed(project, command, is_run):
    for name in "long.bat", "with space.CMD":
        project.write(f"build/sub/{name}", padded("link ", 8192))
    project.write("build/sub/outer.bat", 'call "%~dp0outer.bat"\n@call "%~dp0long.bat"\n')
    project.write("build/sub/commented.bat", padded("rem ", 9000) + "\r\n" + padded("link ", 8191) + "\r\n")
    project.write("build/sub/joined.bat", padded("link ", 4096) + "^\r\n" + padded(" ", 4096))
    windows_folder(project, ("out", command))
    assert levels(forecast(project)) == ({"batch-line": "warning"} if is_run else {"forecast": "ok"})


def test_a_folder_that_was_copied_without_its_cache_is_judged_too(project):
    project.write("build/build.ninja", manifest(("out", 'cmd.exe /C "cd /D D:\\b\\sub && CMakeFiles\\long.bat 12"')))
    assert "1 batch file could not be read" in forecast(project)["forecast"]["summary"]
    project.write("build/sub/CMakeFiles/long.bat", padded("link ", 8192))
    assert levels(forecast(project)) == {"batch-line": "warning"}
    project.write("build/build.ninja", manifest(("out", padded("icx D:/b/", 40000))))
    assert levels(forecast(project)) == {"command-length": "error"}


def test_a_linux_folder_is_silent_and_a_windows_one_is_told_by_its_commands(project):
    write_cmake(project, f"target_compile_definitions(app PRIVATE {padded('LONG=', 40000)})")
    configure(project)
    assert forecast(project) == {}
    project.write("plain/build.ninja", manifest((padded("a/", 200) + padded("/", 200), padded("/usr/bin/cc ", 40000))))
    assert forecast(project, "plain") == {}
    project.write("plain/build.ninja", manifest(("out", padded("cl.exe ", 40000))))
    assert levels(forecast(project, "plain")) == {"command-length": "error"}


def test_a_step_outside_the_default_targets_is_no_error(project):
    windows_folder(project, ("app", "cl.exe"), ("extra", padded("cl.exe ", 40000)), extra="default app\n")
    assert levels(forecast(project)) == {"command-length": "warning"}


def test_a_damaged_manifest_and_a_network_include_are_refused_by_name(project):
    for text, reason in ("build out: nosuch\n", b"build.ninja:1: unknown rule"), ("include \\\\nowhere.invalid\\a.ninja\n", b"network path"):
        project.write("build/build.ninja", text)
        result = project.call("doctor", "--no-probes", "--build-dir", "build", status=None)
        assert result.returncode and reason in result.stdout + result.stderr


def stored(project):
    files = list(project.base.glob("home/runs/*/forecast.json"))
    return {check["id"]: check["level"] for check in json.loads(files[0].read_text())["checks"]} if files else {}


@pytest.mark.windows
def test_the_warning_comes_while_the_build_runs_and_goes_once_the_step_has_succeeded(project):
    script = "@exit /b 0\r\n" + padded("link ", 9000)
    project.write("long.bat", script)
    project.write("CMakeFiles/3.30.1/CMakeSystem.cmake", 'set(CMAKE_HOST_SYSTEM_NAME "Windows")\nset(CMAKE_HOST_SYSTEM_VERSION "10.0.14393")\n')
    project.write("build.ninja", manifest(("first", say("waiting")), ("second", "cmd /c long.bat 1", "first")))
    project.detach("--", "ninja")
    until(lambda: stored(project) == {"batch-line": "warning"}, lambda: stored(project))
    project.write("go")
    project.finish()
    assert stored(project) == {"forecast": "ok"}
    assert levels(forecast(project, ".")) == {"forecast": "ok"}
    project.write("build.ninja", manifest(("first", say("waiting")), ("second", "cmd /c long.bat 2", "first")))
    assert levels(forecast(project, ".")) == {"batch-line": "warning"}


@pytest.mark.windows
def test_strict_stops_only_a_build_that_needs_the_overlong_command(project):
    project.write("build.ninja", manifest(("quick", "cmd /c exit"), ("first", say("waiting")), ("second", padded("tap_probe ", 40000), "first")))
    assert b"32767" not in project.call("--strict", "--", "ninja", "quick").stderr
    said = project.call("--strict", "--", "ninja", "second", status=125).stderr
    assert b"--strict stopped the build: A command of 40000 characters" in said


def remedy(project, tool, script, line=0, shell="bash", status=0):
    batch = project.write("build/step.bat", script)
    lines = project.bare(tool("batch_remedy"), batch, line, project.base / "out", shell, status=status).stdout.decode().splitlines()
    assert batch.read_bytes() == script.encode() and [path.name for path in batch.parent.iterdir()] == ["step.bat"]
    return int(lines[0]), "\n".join(lines[1:])


def quote_for_windows(word):
    return '"' + re.sub(r'(\\*)("|$)', lambda match: 2 * match[1] + (match[2] and '\\"'), word, flags=re.S) + '"'


@pytest.mark.parametrize("program, driver", [("x86_64-w64-mingw32-g++.exe", "g++"), ('"C:\\Program Files\\icx.exe"', "cl")])
def test_a_real_compiler_reads_back_the_arguments_that_were_moved(project, tool, program, driver):
    chance = random.Random(1)
    values = ["V" + "".join(chance.choices("ab \\\\'%/", k=chance.randrange(12))) + chance.choice(["", '"q"']) for _ in range(700)]
    words = [quote_for_windows(f"-DN{n}={value}").replace("%", "%%") for n, value in enumerate(values)]
    remedy(project, tool, cmake_script(f"{program} " + " ".join(words)))
    project.write("a.c")
    said = project.bare("clang", f"--driver-mode={driver}", "-###", "-c", f"@{project.base}/out/step.rsp", "a.c").stderr.decode()
    passed = [word for word in shlex.split(said.splitlines()[-1]) if re.match(r"N\d+=", word)]
    assert passed == [f"N{n}={value}" for n, value in enumerate(values)]


def test_the_remedy_keeps_what_cmd_exe_must_see_and_the_order(project, tool):
    objects = " ".join(OBJECTS)
    script = cmake_script("mkdir out", f"sccache cl.exe {objects} %MORE% a^&b /Fe app /link x.lib y.lib >log 2>&1 && echo ok")
    length, advice = remedy(project, tool, script, 4, "powershell")
    assert length == len(script.split("\r\n")[3])
    lines = (project.base / "out/step.bat").read_bytes().decode().split("\r\n")
    assert lines[1:4] + lines[5:] == script.split("\r\n")[:3] + script.split("\r\n")[4:]
    assert lines[4] == 'sccache cl.exe @"%BUILDSITTER_RSP%step.rsp" %MORE% @"%BUILDSITTER_RSP%step-2.rsp" >log 2>&1 && echo ok' + GUARD.format(4)
    assert (project.base / "out/step.rsp").read_text().split() == OBJECTS
    assert (project.base / "out/step-2.rsp").read_text() == "a&b\n/Fe app\n/link x.lib y.lib\n"
    assert advice.count("Copy-Item -LiteralPath") == 3 and "\n  ninja\n" in advice and "undoes it" in advice


@pytest.mark.parametrize("command, line", [("link short.obj", 0), (padded("set LIST=", 9000), 0), (padded("link ", 9000), 2),
                                           (padded("cmake -E echo ", 9000), 3)], ids=range(4))
def test_no_remedy_is_offered_that_would_not_work(project, tool, command, line):
    assert remedy(project, tool, cmake_script(command), line, status=1)[1] == ""
    assert not (project.base / "out").exists()


LINKER = """import os, sys
words = [word for given in sys.argv[1:] for word in (open(given[1:]).read().split() if given[0] == "@" else [given])]
for word in words[1:]:
    if not os.path.exists(word):
        sys.exit(f"bundler: error: '{word}': no such file or directory")
open(words[0], "w").write(str(len(words) - 1))
"""


def write_overlong_link(project):
    """Wine's cmd.exe cuts the line short, where Server 2016's drops one character."""
    # At 204 characters each, the cut falls inside a file's name wherever the project is.
    room = 200 - len(windows_path(project.dir / "build/objects/x")) + 1
    objects = [windows_path(project.write(f"build/objects/{padded(f'kernel{n}', room)}.obj")) for n in range(120)]
    project.write("build/sub/link.py", LINKER)
    script = cmake_script(f"python link.py ..\\device.obj {' '.join(objects)}", folder=windows_path(project.dir / "build/sub"))
    # Wine 8 runs what follows "||" even after a success, so CMake's guards go.
    script = script.replace("goto :EOF", "exit %ERRORLEVEL%")
    project.write("build/CMakeFiles/device-51c02de.bat", re.sub(r" \|\| [^\r]*", "", script))
    project.write("build/build.ninja", manifest(("device.obj", "CMakeFiles\\device-51c02de.bat 3f0b7d1c88a2e946")))


@pytest.mark.windows
def test_the_printed_commands_make_the_failing_step_succeed(project):
    write_overlong_link(project)
    project.watch("ninja", "-C", "build", status=1)
    assert not (project.dir / "build/device.obj").exists()
    advice = project.json("explain")["causes"][0]["advice"]
    commands = [line for line in advice.partition("and resume:")[2].splitlines() if line.startswith("  ")]
    assert len(commands) == 3, advice
    project.write("paste.bat", "\r\n".join(commands) + "\r\n")
    project.wine("cmd", "/c", "paste.bat")
    assert project.read("build/device.obj") == "120"
