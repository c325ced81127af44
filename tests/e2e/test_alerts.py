"""The bell, the title, the progress indicator and --notify."""
import json
import os
import pty
import re
import select
import shlex
import subprocess

import pytest
from checks import without_system_headers
from harness import PYTHON, alive, both, gate, manifest, until
from windows import WINE, say

OUR_SEQUENCES = rb"\x1b\](2|9;4);[^\x1b]*\x1b\\|\x1b\[2[23];2t|\a"


class Wire:
    """The program on a pseudo-terminal, with every byte that it sends there."""

    def __init__(self, project, *arguments, stdout=None, **env):
        self.fd, far = pty.openpty()
        self.bytes = b""
        self.process = subprocess.Popen(["setsid", "--ctty", *project.program, *arguments], cwd=project.dir, stdin=far, stdout=stdout or far,
                                        stderr=far, env={**project.env, "TERM": "xterm", "TERM_PROGRAM": "", **env})
        os.close(far)

    def read(self):
        """False once the terminal has been let go of."""
        try:
            while select.select([self.fd], [], [], 0)[0]:
                self.bytes += os.read(self.fd, 65536)
        except OSError:
            return False
        return True

    def gets(self, expression):
        until(lambda: (self.read(), re.search(expression, self.bytes))[1], lambda: self.bytes)

    def finish(self):
        until(lambda: not self.read(), lambda: self.bytes)
        os.close(self.fd)
        return self.process.wait()


def write_failing(project):
    project.write("build.ninja", manifest(("bad", f"{gate('fail')}; exit 1"), ("worse", f"{gate('again')}; exit 1"), ("slow", gate("go"))))


@pytest.mark.parametrize("mode", ["--plain", "--close"])
def test_the_first_failure_and_the_end_ring_once_each(project, mode):
    write_failing(project)
    wire = Wire(project, mode, "--", "ninja", "-k0", "-j3")
    wire.gets(rb"\x1b\[22;2t\x1b\]2;")
    wire.gets(rb"\]2;\d+% project - buildsitter\x1b\\")
    wire.gets(rb"\]9;4;1;\d+")
    assert b"\a" not in wire.bytes
    project.write("fail")
    wire.gets(rb"(?s)\]2;1 FAILED: .*\]9;4;2;\d+.*\a")
    project.write("again")
    wire.gets(rb"\]2;2 FAILED: ")
    assert wire.bytes.count(b"\a") == 1
    project.write("go")
    assert wire.finish() == 1
    assert wire.bytes.count(b"\a") == 2
    assert re.search(rb"(?s)\]2;FAILED: project.*\a.*\]9;4;0;0.*\x1b\[23;2t", wire.bytes)


def test_a_plain_builds_bytes_are_not_touched(project):
    script = f"echo first; {gate('go')}; printf '\\033[31mred\\033[0m\\n'"
    with open(project.base / "out", "wb") as out:
        wire = Wire(project, "--", "sh", "-c", script, stdout=out)
        wire.gets(rb"\]2;project")
        project.write("go")
        assert wire.finish() == 0
    assert (project.base / "out").read_bytes() == project.log() == b"first\n\x1b[31mred\x1b[0m\n"
    assert wire.bytes.count(b"\a") == 1 and b"]2;succeeded: project" in wire.bytes
    assert not re.search(OUR_SEQUENCES, project.watch("false", status=1).stderr)


def test_nothing_is_sent_into_the_middle_of_a_line(project):
    project.write("build.ninja", manifest(("bad", "exit 1")))
    script = f"{gate('start')}; printf '\\033[3'; {gate('fail')}; ninja >/dev/null; {gate('go')}; echo 1m"
    wire = Wire(project, "--plain", "--notify", "touch told", "--", "sh", "-c", script)
    wire.gets(rb"\]9;4;3")
    project.write("start")
    wire.gets(rb"\x1b\[3")
    project.write("fail")
    until(lambda: project.status()["silent"] and (project.dir / "told").exists())
    project.write("go")
    assert wire.finish() == 0
    assert b"\x1b[31m\r\n" in wire.bytes


@pytest.mark.parametrize("env, kinds", [
    ({"BUILDSITTER_ALERTS": "none"}, set()),
    ({"BUILDSITTER_ALERTS": "title"}, {"title"}),
    ({"TERM": "dumb"}, set()),
    ({"TERM": "linux"}, {"bell"}),
    ({"TERM_PROGRAM": "iTerm.app"}, {"bell", "title"}),
    ({"TERM_PROGRAM": "iTerm.app", "BUILDSITTER_ALERTS": "progress,bell"}, {"bell", "progress"}),
])
def test_each_terminal_gets_what_it_understands(project, env, kinds):
    wire = Wire(project, "--plain", "--", "true", **env)
    wire.finish()
    assert {kind for kind, mark in (("bell", b"\a"), ("title", b"\x1b]2;"), ("progress", b"\x1b]9;")) if mark in wire.bytes} == kinds


def test_an_old_run_rings_no_bell_and_its_folder_stays_text(project):
    source = project.dir / "a\a\x1b]0;b"
    source.mkdir()
    project.call("--source", source, "--", "false", status=1)
    wire = Wire(project, "open", "--close")
    wire.finish()
    assert b"]2;FAILED: a" in wire.bytes and b"\a" not in wire.bytes and b"\x1b]0;" not in wire.bytes and b"]9;" not in wire.bytes


@pytest.mark.windows
@pytest.mark.parametrize("mode", ["--plain", "--close"])
def test_the_consoles_title_follows_the_build_and_comes_back(project, terminal, mode):
    project.write("build.ninja", manifest(("bad", "tap_probe exit 1"), ("slow", say("x"))))
    project.write("host.py", """import ctypes, subprocess, sys, time
kernel, text = ctypes.windll.kernel32, ctypes.create_unicode_buffer(500)
kernel.SetConsoleTitleW("before")
child = subprocess.Popen(sys.argv[1:])
while child.poll() is None:
    kernel.GetConsoleTitleW(text, 500)
    if text.value.startswith("1 FAILED: ") and text.value.endswith("project - buildsitter"):
        open("seen", "w").close()
    time.sleep(0.05)
kernel.GetConsoleTitleW(text, 500)
print("title:", text.value)
""")
    window = terminal(shell=shlex.join([WINE, "python", "host.py", project.exe, mode, "--", "ninja", "-k0", "-j2"]))
    until((project.dir / "seen").exists)
    window.shows("make bad" if mode == "--plain" else "1 failed")
    assert "9;4" not in window.screen()
    project.write("go")
    window.shows("title: before")


NOTE = """import json, os
facts = {name[12:]: value for name, value in os.environ.items() if name.startswith("BUILDSITTER_")}
with open("notes", "a") as notes:
    notes.write(json.dumps(facts) + "\\n")
"""


def notes(project):
    text = project.read("notes") if (project.dir / "notes").exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


@both
def test_notify_runs_at_the_first_failure_and_at_the_end_of_a_detached_run(project, system):
    on_linux = system == "linux"
    name = "a&touch.owned;`id`"
    project.write("note.py", NOTE)
    project.write("build.ninja", manifest((name, "exit 3" if on_linux else "tap_probe exit 3"), ("slow", gate("go") if on_linux else say("x"))))
    command = f'echo "$BUILDSITTER_STEP" >echoed; {PYTHON} note.py' if on_linux else 'echo %BUILDSITTER_STEP%>echoed & python "note.py"'
    run = project.detach("--notify", command, "--", "ninja", "-k0", "-j2")
    first, = until(lambda: notes(project))
    safe = name if on_linux else name.replace("&", "_")
    assert [first[key] for key in ("EVENT", "STATE", "STEP", "RUN", "FAILED", "TOTAL")] == ["failure", "running", safe, run, "1", "2"]
    assert not first.get("EXIT_CODE") and first["SUMMARY"].startswith(f"project: {safe} failed after ")
    assert project.read("echoed").strip() == safe
    project.write("go")
    last = until(lambda: notes(project)[1:])[0]
    assert [last[key] for key in ("EVENT", "STATE", "EXIT_CODE", "FINISHED")] == ["end", "failed", "1", "2"]
    assert last["REPORT"].startswith(last["RUN_DIR"]) and last["COMMAND"] == "ninja -k0 -j2"
    assert len(notes(project)) == 2


def test_notify_tells_of_a_success_once_and_its_output_is_not_the_builds(project):
    project.write("note.py", NOTE)
    result = project.call("--notify", f"echo noise; {PYTHON} note.py", "--", "echo", "built")
    assert result.stdout == b"built\n" and b"noise" not in result.stderr
    assert [(note["EVENT"], note["STATE"], note["EXIT_CODE"]) for note in until(lambda: notes(project))] == [("end", "succeeded", "0")]


def notify_fault(project):
    return until(lambda: [check["summary"] for check in project.status()["checks"] if check["id"] == "notify-failed"])[0]


def test_a_failing_notify_is_reported_and_changes_no_status(project):
    project.call("--strict", "--notify", "echo no such channel; exit 4", "--", "true")
    assert notify_fault(project) == "the --notify command failed (exit 4): no such channel"


def test_run_does_not_wait_for_a_slow_notify(project):
    project.call("--notify", f"{gate('go')}; touch told", "--", "false", status=1, env={"BUILDSITTER_NOTIFY_SECONDS": "600"})
    project.write("go")
    until((project.dir / "told").exists)


@both
def test_a_hanging_notify_is_ended(project, system):
    on_linux = system == "linux"
    project.call("--notify", "sleep 3600 & echo $! >pid; wait" if on_linux else say("x"), "--", *(["true"] if on_linux else ["tap_probe", "exit", "0"]),
                 env={"BUILDSITTER_NOTIFY_SECONDS": "2"})
    assert notify_fault(project) == "the --notify command was ended after 2 s"
    if on_linux:
        until(lambda: not alive(project.pid_in("pid")))


@both
def test_a_stall_is_told_once_if_warnings_are_asked_for(project, system):
    python = PYTHON if system == "linux" else "python"
    project.write("note.py", NOTE)
    project.write("build.ninja", manifest(("hung", f'{python} -c "import time; time.sleep(3600)"')))
    run = project.detach("--notify", f"{python} note.py", "--notify-warnings", "--", "ninja", env={"BUILDSITTER_STALL_SECONDS": "1"})
    first, = until(lambda: notes(project))
    assert [first[key] for key in ("EVENT", "CHECK", "STATE")] == ["warning", "stalled", "running"]
    assert "hung has stalled" in first["SUMMARY"]
    project.call("stop", run)
    assert [note["EVENT"] for note in until(lambda: notes(project)[1:])] == ["end"]


def test_a_checks_error_is_a_warning_too(project):
    project.write("note.py", NOTE)
    project.write("build.ninja", manifest(("out", gate("go"))))
    project.detach("--profile", "triton", "--notify", f"{PYTHON} note.py", "--notify-warnings", "--", "ninja",
                   env={"ZE_PATH": "/nowhere", "CXX": without_system_headers(project)})
    assert until(lambda: notes(project))[0]["CHECK"] == "level-zero"
    assert b"needs --notify" in project.call("--notify-warnings", "--", "true", status=125).stderr


def test_a_stopped_step_rings_and_has_no_finish_time_until_it_is_resumed(project):
    project.write("note.py", NOTE)
    project.write("build.ninja", manifest(("out", "kill -STOP $$")))
    project.write(".ninja_log", "# ninja log v5\n0\t3600000\t0\tout\t0\n")
    wire = Wire(project, "--plain", "--notify", f"{PYTHON} note.py", "--", "ninja", BUILDSITTER_STALL_SECONDS="1")
    wire.gets(rb"(?s)\]2;stalled: .*\a")
    status = project.status()
    assert (status["eta_seconds"], status["eta_basis"]) == (None, "no basis (a step has stalled)")
    project.bare("sh", "-c", next(check["fix"] for check in status["checks"] if check["id"] == "stalled"))
    assert wire.finish() == 0 and wire.bytes.count(b"\a") == 2
    assert [note["EVENT"] for note in until(lambda: notes(project))] == ["end"]
