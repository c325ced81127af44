"""A watched build on Windows does what it does bare."""
import json
import shlex
import shutil

import pytest
from harness import manifest, until
from windows import BUILD, WINE, say, windows_path

pytestmark = pytest.mark.windows


def in_console(project, terminal, *command):
    """Runs a command with a console as its stdout, and returns its status."""
    return int(terminal(shell=shlex.join([*command])).shows("EXIT=").split("EXIT=")[1].split()[0])


@pytest.mark.parametrize("command", [["python"], ["python", "-E", "-B", "-X", "dev"], ["cmd", "/c", "python"]], ids=" ".join)
@pytest.mark.parametrize("code", [["say.py"], ["-c", "import say"], ["-m", "say"]], ids=["file", "command", "module"])
def test_python_prints_any_character_where_the_console_would_have_been(project, terminal, command, code):
    project.write("say.py", r"print('done \u2713', [name for name in dir() if name[0] != '_'])")
    assert in_console(project, terminal, *project.program, "--close", "--", *command, *code) == 0
    assert project.log() == b"done \\u2713 []\r\n"


PYTHON_WRITES = r"""@echo off
python -c "print('10 k\u03a9')" > redirected.txt 2> NUL
echo %errorlevel% > status.txt
python -c "import sys; print('\xe9\u03a9', file=sys.stderr)" 2> errors.txt
python -c "import sys; open('read.txt', 'w').write(ascii(sys.stdin.read()))" < input.bin
python -c "import os; open('variables.txt', 'w').write(str([name for name in os.environ if 'PYTHON' in name]))"
python -c "import subprocess as s; open('piped.txt', 'w').write(str(s.run(['python', '-c', 'print(chr(937))'], capture_output=True).returncode))"
""".replace("\n", "\r\n")


def test_python_writes_the_same_files_as_bare(project, terminal):
    project.write("input.bin", b"\x81\xe9")
    project.write("build.bat", PYTHON_WRITES)

    def files_of(*command):
        assert in_console(project, terminal, *command) == 0
        files = {path.name: path.read_bytes() for path in project.dir.glob("*.txt")}
        for name in files:
            (project.dir / name).unlink()
        return files

    bare = files_of(WINE, "cmd", "/c", "build.bat")
    assert (len(bare), bare["redirected.txt"], bare["piped.txt"]) == (6, b"", b"1")
    assert files_of(*project.program, "--plain", "--", "build.bat") == bare


def test_python_fails_as_bare_where_no_console_would_have_been(project):
    command = "python", "-c", "print(chr(937))"
    assert b"UnicodeEncodeError" in project.wine(*command, status=1).stderr
    assert b"UnicodeEncodeError" in project.watch(*command, status=1).stderr


@pytest.mark.parametrize("ignored", [0, 1])
def test_the_build_ignores_ctrl_c_if_it_would_bare(project, ignored):
    project.write("flags.py", "import ctypes as c\nblock = c.windll.ntdll.RtlGetCurrentPeb\nblock.restype = c.c_void_p\n"
                              "print(c.c_uint32.from_address(c.c_void_p.from_address(block() + 0x20).value + 0x18).value)")
    result = project.python(f"ctypes.windll.kernel32.SetConsoleCtrlHandler(None, {ignored})\n"
                            "for watcher in [], [exe, '--']: subprocess.call([*watcher, 'python', 'flags.py'])")
    assert result.stdout.split() == [b"%d" % ignored] * 2


SURROUNDINGS = """import ctypes, json, os, sys
kernel = ctypes.windll.kernel32
seen = [kernel.GetConsoleCP(), kernel.GetConsoleOutputCP(), os.getcwd(), sys.executable, sys.orig_argv[:2], dict(os.environ)]
open(sys.argv[1], "w").write(json.dumps(seen))
"""


@pytest.mark.parametrize("mode", ["--plain", "--close"])
def test_a_build_meets_the_same_code_pages_paths_and_variables(project, terminal, mode):
    odd = "a&b %OS% (é);^!語"
    project.env["BUILDSITTER_HOME"] = windows_path(project.base / odd)
    folder = project.write(f"{odd}/look.py", SURROUNDINGS).parent
    project.write("start.py", f"""import ctypes, subprocess
ctypes.windll.kernel32.SetConsoleCP(850)
ctypes.windll.kernel32.SetConsoleOutputCP(65001)
for watcher, name in ([], 'bare'), ([{project.exe!r}, {mode!r}, '--'], 'watched'):
    subprocess.check_call([*watcher, 'python', 'look.py', name], cwd={odd!r})
""")
    assert in_console(project, terminal, WINE, "python", "start.py") == 0
    bare, watched = (json.loads((folder / name).read_text()) for name in ("bare", "watched"))
    assert bare[:2] == [850, 65001] and watched == bare


# On Windows a child that leaves libuv's job leaves ours too. Wine needs this limit on our jobs to do the same.
LEAVE_AS_ON_WINDOWS = """
kernel = ctypes.windll.kernel32
limits = (ctypes.c_uint32 * 36)()
limits[4] = 0x800 | 0x1000
# The standby's pid is not stored. Wine's pids are small, and this Wine is the tests' own.
jobs = [kernel.OpenJobObjectW(2, False, f"Global\\\\buildsitter-job-{pid}") for pid in range(0, 8192, 4)]
assert sum(kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits)) for job in jobs if job) >= 2
"""

COMPILER = """import os, signal, subprocess, sys, time
for number in signal.SIGBREAK, signal.SIGINT:
    signal.signal(number, signal.SIG_IGN)
subprocess.run("tap_probe exit 0", creationflags=subprocess.CREATE_BREAKAWAY_FROM_JOB, check=True)
open("pids", "w").write(f"{os.getpid()} {os.getppid()}")
while not os.path.exists("end"):
    time.sleep(0.05)
"""


@pytest.fixture
def under_cmake(project):
    """Call it once the run has started. It returns the pids of a compiler and of that one's parent."""
    shutil.copy(BUILD / "tests/libuv_runner.exe", project.dir / "cmake.exe")
    project.write("compiler.py", COMPILER)
    project.write("build.ninja", manifest(("first", say("first")), ("a.obj", "python compiler.py", "first")))

    def start_compiler():
        project.await_step("first")
        project.python(LEAVE_AS_ON_WINDOWS)
        project.write("go")
        return until(lambda: (project.dir / "pids").exists() and project.read("pids").split())

    yield start_compiler
    project.write("end")


@pytest.mark.parametrize("options", [[], ["--no-tap"]], ids=["tap", "no-tap"])
def test_ctrl_c_ends_compilers_under_cmake(project, terminal, under_cmake, options):
    window = terminal(shell="trap : INT; " + shlex.join([*project.program, "--plain", *options, "--", "cmake", "--build", "ninja"]))
    compiler, _ = under_cmake()
    window.press("C-c")
    window.shows("buildsitter: cancelled after", "EXIT=")
    assert not project.is_running(compiler)


@pytest.mark.parametrize("options", [[], ["--no-tap"]], ids=["tap", "no-tap"])
def test_a_compiler_that_outlives_ninja_is_listed_and_stopped(project, terminal, under_cmake, options):
    project.detach(*options, "--", "cmd", "/c", f"cmake --build ninja & {say('later', 'end')}")
    compiler, ninja = under_cmake()
    project.kill(ninja)
    window = terminal("open", size=(120, 40))
    window.shows("q quit")
    window.press("0")
    window.shows("say later", "compiler.py")
    assert project.json("stop")["state"] == "cancelled"
    assert not project.is_running(compiler)


def test_stop_ends_a_compiler_whose_launcher_has_gone(project, under_cmake):
    project.write("launcher.py", "import subprocess; subprocess.Popen('python compiler.py')")
    project.write("build.ninja", project.read("build.ninja").replace("compiler.py", "launcher.py"))
    project.detach("--", "cmake", "--build", "ninja")
    compiler, launcher = under_cmake()
    until(lambda: not project.is_running(launcher))
    assert project.json("stop")["state"] == "cancelled"
    assert not project.is_running(compiler)


@pytest.mark.parametrize("options", [[], ["--no-tap"]], ids=["tap", "no-tap"])
def test_the_standby_stops_a_compiler_that_started_under_the_keeper(project, under_cmake, options):
    project.detach(*options, "--", "cmd", "/c", f"cmake --build ninja & {say('later', 'end')}")
    compiler, ninja = under_cmake()
    keeper = project.status()["pids"]["keeper"]
    project.kill(keeper)
    until(lambda: project.status()["pids"]["keeper"] not in (keeper, None))
    project.kill(ninja)
    assert project.is_running(compiler)
    assert project.json("stop")["state"] == "cancelled"
    assert not project.is_running(compiler)
