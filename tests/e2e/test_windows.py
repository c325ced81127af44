"""buildsitter.exe: commands, bytes, paths, jobs and stored runs."""
import json
import re
import shutil

import pytest
from harness import BUILD, FIXTURES, manifest, until
from windows import BUILD as WINDOWS_BUILD, say, windows_path

pytestmark = pytest.mark.windows

SHOW_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"
AWKWARD = ["a b", "", 'say "hi"', "C:\\dir\\", "C:\\my dir\\", "%PATH%", "100%", "a&b", "a^b", "(x|y)<z>", "-DA=1;2,3", "!OS!", "é日本"]


def test_the_unit_tests_pass_here_too(project):
    sources = [*FIXTURES.parent.glob("unit/test_*.c"), *FIXTURES.parent.glob("unit/windows/test_*.c")]
    assert sources
    for source in sources:
        assert b"PASSED" in project.wine(WINDOWS_BUILD / f"tests/{source.stem}.exe").stderr


def test_the_zip_holds_all_that_it_needs(project, wine):
    names = {path.name for path in wine.unpacked.rglob("*")}
    assert {"README.md", "commands.md", "libuv.txt", "pcre2.txt", "libyaml.txt", "cjson.txt", "utf8proc.txt", "pdcurses.txt"} <= names
    system = {"kernel32", "ntdll", "msvcrt", "user32", "advapi32", "psapi", "iphlpapi", "userenv", "ws2_32", "dbghelp", "ole32", "shell32",
              "bcrypt", "secur32"}
    for binary in "buildsitter.exe", "pdcurses.dll":
        imports = re.findall(r"DLL Name: (\w+)", project.bare("x86_64-w64-mingw32-objdump", "-p", wine.unpacked / binary).stdout.decode())
        assert imports and {name.lower() for name in imports} <= system | {"pdcurses"}
    assert project.call("--version").stdout.startswith(b"buildsitter ")


def test_plain_mode_translates_nothing(project):
    data = bytes(range(256)) * 2000 + b"\r\n\n\x1a"
    copy = project.script("echo.py", "put(sys.stdin.buffer.read()); sys.stderr.buffer.write(b'err\\n'); sys.exit(42)")
    result = project.call("--log", "copy.log", "--", *copy, input=data, status=42)
    assert result.stdout == data
    assert b"\nerr\n" in result.stderr
    assert project.log().replace(b"err\n", b"") == data
    assert (project.dir / "copy.log").read_bytes() == project.log()


def run_exactly(project, *words):
    project.write("words.json", json.dumps(words))
    return project.python("import json; sys.exit(subprocess.call([exe, '--', *json.load(open('words.json'))]))", status=None)


@pytest.mark.parametrize("command", ["exe", "forward", "tools\\forward.bat", "other"])
def test_arguments_arrive_exactly(project, command):
    project.write("show.py", SHOW_ARGUMENTS)
    for name in "tools/forward.bat", "other.cmd":
        project.write(name, "@python show.py %*\r\n")
    project.env["WINEPATH"] += ";" + windows_path(project.dir / "tools")
    # Wine's own batch files mangle a percent sign, however it reached them.
    words = [word for word in AWKWARD if command == "exe" or "%" not in word]
    result = run_exactly(project, *(["python", "show.py"] if command == "exe" else [command]), *words)
    assert json.loads(result.stdout) == words
    assert project.status()["command"][-len(words):] == words


def test_commands_are_found_in_the_order_of_pathext(project):
    project.write("tool.cmd", "@echo cmd\r\n")
    project.write("tool.bat", "@echo bat\r\n@exit /b 7\r\n")
    project.write("tool", "a script for another OS")
    project.write("broken.exe", "not a program")
    assert project.watch("tool", status=7).stdout == b"bat\r\n"
    assert project.python("os.environ['PATHEXT'] = '.EXE;.CMD;.BAT'; subprocess.call([exe, '--', 'tool'])").stdout == b"cmd\r\n"
    assert b"absent: command not found" in project.watch("absent", status=127).stderr
    assert b"broken: " in project.watch("broken", status=126).stderr
    assert b"powershell -File" in project.watch(project.write("build.ps1").name, status=126).stderr
    assert b"line break" in run_exactly(project, "tool", "two\nlines").stderr
    assert b"limit of 8191" in run_exactly(project, "tool", "x" * 9000).stderr


def test_32_bit_exit_codes_come_through_and_crashes_are_named(project):
    result = project.python("print(subprocess.call([exe, '--', 'tap_probe', 'exit', '3221225477']))")
    assert int(result.stdout) == project.status()["exit_code"] == 0xC0000005
    assert b"failed (access violation, 0xC0000005)" in result.stderr
    project.write("build.ninja", manifest(("a.obj", "tap_probe exit 3221225781")))
    assert b"a.obj (DLL not found, 0xC0000135)" in project.watch("ninja", status=1).stderr
    assert project.steps()["a.obj"]["exit_code"] == 0xC0000135


def test_long_and_non_ascii_paths(project):
    deep = project.base.joinpath(*["längerer Ordner 日本語 " + "x" * 50] * 4)
    project.env["BUILDSITTER_HOME"] = windows_path(deep / "home")
    folder = project.write("mein Prøjekt 語/build.ninja", manifest(("out", "cmd /c echo hello"))).parent
    deep.mkdir(parents=True)
    project.call("--log", windows_path(deep / "copy.log"), "--", "ninja", cwd=folder)
    status = project.status()
    assert len(status["run_dir"]) > 260
    assert (status["build_dir"], status["total"], status["approximate"], status["notices"]) == (windows_path(folder), 1, False, [])
    assert project.log("out") == b"hello\r\n"
    assert (deep / "copy.log").read_bytes() == project.log()


STEP = """import os, signal, subprocess, sys, time
for number in signal.SIGBREAK, signal.SIGINT:
    signal.signal(number, lambda *_: time.sleep(0.3) or open("break-seen", "w").close())
orphan = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], creationflags=subprocess.DETACHED_PROCESS)
escaped = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"],
                           creationflags=subprocess.DETACHED_PROCESS | subprocess.CREATE_BREAKAWAY_FROM_JOB)
open("pids", "w").write(f"{os.getpid()} {orphan.pid} {escaped.pid}")
while True:
    time.sleep(0.05)
"""


def test_stop_interrupts_first_and_then_ends_the_whole_job(project):
    """Wine has no Ctrl-Break, so there the first request is a Ctrl-C, and ninja cannot pass it on."""
    project.write("step.py", STEP)
    project.write("build.ninja", manifest(("out", "python step.py", "", "pool = console"), ("other", say("hello"))))
    project.detach("--", "python", "-c", "import subprocess; subprocess.call('ninja')")
    pids = until(lambda: (project.dir / "pids").exists() and project.read("pids").split())
    assert all(map(project.is_running, pids))
    assert project.json("stop")["state"] == "cancelled"
    assert (project.dir / "break-seen").exists()
    assert not any(map(project.is_running, pids))
    assert {step["state"] for step in project.json("steps")} == {"cancelled"}


def test_a_daemon_neither_holds_the_run_nor_is_killed(project):
    project.script("daemon.py", "gate('go'); put(bytes(300000)); os.write(2, b'late'); open('survived', 'w')")
    script = "import subprocess, sys; subprocess.Popen([sys.executable, 'daemon.py'], stdout=sys.stdout, stderr=sys.stderr)"
    project.python(f"sys.exit(subprocess.run([exe, '--', 'python', '-c', {script!r}], capture_output=True).returncode)")
    assert project.status()["state"] == "succeeded"
    project.write("go")
    until((project.dir / "survived").exists)


IN_A_JOB = """
kernel = ctypes.windll.kernel32
job = kernel.CreateJobObjectW(None, None)
limits = (ctypes.c_uint32 * 36)()
limits[4] = int(sys.argv[1], 16)
assert kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
assert kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
subprocess.check_call([exe, "--detach", "--", "tap_probe", "say", "hello", "go"])
kernel.TerminateJobObject(job, 0)
"""


def test_a_detached_run_leaves_its_parents_job_where_that_is_allowed(project):
    kill_on_close, breakaway = 0x2000, 0x800
    project.python(IN_A_JOB, f"{kill_on_close:x}")
    until(lambda: project.status()["state"] == "lost")
    assert project.python(IN_A_JOB, f"{kill_on_close | breakaway:x}").stderr == b""
    project.write("go")
    assert project.finish()["state"] == "succeeded"


def test_a_killed_recorder_is_replaced(project):
    project.write("build.ninja", manifest(("a", say("before")), ("b", "cmd /c echo b", "a")))
    project.detach("--", "ninja")
    project.await_log("a", b"before")
    project.kill(project.status()["pids"]["recorder"])
    project.write("go")
    assert project.finish()["finished"] == 2
    assert project.log("a").startswith(b"beforedone")


def test_without_the_tap_running_steps_come_from_the_job(project):
    project.write("out/build.ninja", manifest(("slow.obj", say("hello", "..\\go")), ("bad.obj", "tap_probe exit 3", "slow.obj")))
    project.detach("--no-tap", "--", "ninja", "-C", "out")
    project.await_step("slow.obj")
    assert project.status()["build_dir"] == windows_path(project.dir / "out")
    project.write("go")
    project.finish(1)
    assert [(step["output"], step["state"]) for step in project.json("steps")] == [("slow.obj", "succeeded"), ("bad.obj", "failed")]
    assert project.steps()["bad.obj"]["command"] == "tap_probe exit 3"


def test_the_build_runs_when_it_cannot_be_recorded(project):
    blocked = {"BUILDSITTER_HOME": windows_path(project.write("file") / "home")}
    assert b"cannot record this build" in project.watch("tap_probe", "exit", "3", env=blocked, status=3).stderr


def test_recording_stops_at_the_floor(project):
    project.write("build.ninja", manifest(("out", "cmd /c echo hello")))
    result = project.watch("ninja", env={"BUILDSITTER_MIN_FREE_MB": "999999999999"})
    assert (project.status()["finished"], project.status()["dropped_bytes"]) == (1, len(result.stdout))


def test_runs_open_on_the_other_os(project):
    project.write("build.ninja", manifest(("dir/a.obj", "cmd /c echo from windows& exit 3")))
    project.watch("ninja", status=1)
    run = next((project.base / "home/runs").iterdir())
    linux = [BUILD / "buildsitter"]
    assert json.loads(project.bare(*linux, "steps", run, "--json").stdout) == project.json("steps")
    assert project.bare(*linux, "log", run, "--step", "a.obj").stdout == b"from windows\r\n"
    stored = shutil.copytree(FIXTURES / "runs/v1", project.dir / "stored")
    assert json.loads(project.bare(*linux, "steps", stored, "--json").stdout) == project.json("steps", "stored")
    assert project.call("log", "stored", "--step", "b.o").stdout == b"b.c:2:1: error: broken\n"
