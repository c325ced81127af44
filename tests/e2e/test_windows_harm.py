"""A watched build on Windows does what it does bare."""
import shlex

import pytest
from harness import manifest, until
from windows import WINE, say, windows_path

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
