"""Plain mode can go in front of any command."""
import os
import signal
import subprocess

import pytest
from harness import PYTHON, alive, command_line, gate, manifest, require, require_namespaces, until
from samples import HOSTILE_SCRIPT


def theirs(stderr):
    return b"".join(line for line in stderr.splitlines(True) if not line.startswith(b"buildsitter: "))


def test_streams_stdin_and_status_pass_through(project):
    data = bytes(range(256)) * 4000
    result = project.watch("sh", "-c", "cat; printf 'to stderr\\r\\n' >&2; exit 42", input=data, status=42)
    assert result.stdout == data
    assert theirs(result.stderr) == b"to stderr\r\n"
    lines = result.stderr.splitlines()
    assert f"buildsitter open {project.status()['id']}".encode() in lines[0]
    assert any(b"failed (exit 42)" in line for line in lines[-2:])


def test_hostile_bytes_are_passed_stored_and_copied_exactly(project):
    project.write("hostile.py", HOSTILE_SCRIPT)
    expected = project.bare(PYTHON, "hostile.py").stdout
    assert project.call("--log", "copy.log", "--", PYTHON, "hostile.py").stdout == expected
    assert project.log() == expected
    assert (project.dir / "copy.log").read_bytes() == expected


def test_joined_streams_keep_their_order(project):
    script = "for i in $(seq 500); do echo out $i; echo err $i >&2; done"
    merged = project.watch("sh", "-c", script, stderr=subprocess.STDOUT).stdout
    assert theirs(merged) == project.bare("sh", "-c", script, stderr=subprocess.STDOUT).stdout


def test_arguments_and_environment_arrive_exactly(project):
    words = ["", "a b", "'\"", "$HOME", "--plain", "--", "é\n", os.fsdecode(b"\xff")]
    assert project.watch("printf", "[%s]", *words).stdout == project.bare("printf", "[%s]", *words).stdout
    assert project.watch("env").stdout == project.bare("env").stdout
    assert project.json("runs")[1]["command"][-1] == "\ufffd"


@pytest.mark.parametrize("command, status, reason", [
    (["no-such-program"], 127, b"no-such-program: command not found"),
    (["./data"], 126, b"./data: Permission denied"),
    (["sh", "-c", "kill -SEGV $$"], 139, b"failed (exit 139)"),
])
def test_statuses_are_the_shells(project, command, status, reason):
    project.write("data")
    assert reason in project.watch(*command, status=status).stderr
    assert (project.status()["state"], project.status()["exit_code"]) == ("failed", status)


COUNTS_SIGNALS = """
import os, signal, sys, time
seen = []
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1:
    signal.signal(number, lambda number, frame: os.write(1, b"%d\\n" % number))
signal.signal(signal.SIGUSR2, lambda number, frame: sys.exit(9))
os.write(1, b"ready\\n")
while True:
    time.sleep(0.01)
"""


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_each_signal_arrives_once(project, send):
    front = project.popen("--", PYTHON, "-c", COUNTS_SIGNALS, start_new_session=True)
    assert front.stdout.readline() == b"ready\n"
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1:
        send(front.pid, number)
        assert front.stdout.readline() == b"%d\n" % number
    front.send_signal(signal.SIGUSR2)
    assert front.communicate()[0] == b""
    assert front.returncode == 9


def test_terminating_a_wrapper_leaves_no_compiler(project):
    project.write("build.ninja", manifest(("slow", "echo $$ > pid; exec sleep 300")))
    front = project.popen("--", "sh", "-c", "ninja; echo never")
    step = project.pid_in("pid")
    front.terminate()
    front.communicate()
    assert front.returncode == 128 + signal.SIGTERM
    assert not alive(step)
    assert project.status()["state"] == "cancelled"


def test_ignored_signals_and_extra_files_are_inherited(project):
    # The last seven digits leave out the signals that glibc keeps for itself.
    probe = "import os; print([line[-8:] for line in open('/proc/self/status') if line[:6] in ('SigIgn', 'SigBlk')])\n" \
            "os.write(7, b'jobserver\\n'); print(os.listdir('/proc/self/fd'))"
    wrapper = ["bash", "-c", "trap '' HUP CHLD; exec 7>>extra; exec \"$@\"", "sh"]
    bare = project.bare(*wrapper, PYTHON, "-c", probe).stdout
    assert project.bare(*wrapper, *project.program, "--", PYTHON, "-c", probe).stdout == bare
    assert project.read("extra") == "jobserver\n" * 2


def test_a_reader_that_leaves_ends_the_command_as_usual(project):
    front = project.popen("--", "yes")
    front.stdout.read(10)
    front.stdout.close()
    assert front.wait() == 128 + signal.SIGPIPE


def test_a_daemon_neither_holds_the_run_nor_is_harmed(project):
    daemon = f"({gate('go')}; echo late; echo late >&2; head -c 300000 /dev/zero; echo survived > mark) &"
    assert project.watch("sh", "-c", f"{daemon} echo done").stdout == b"done\n"
    assert project.status()["state"] == "succeeded"
    project.call("stop")
    project.write("go")
    until((project.dir / "mark").exists)


def test_the_build_gets_real_pipes(project):
    script = "echo one >/dev/stdout; echo two >/dev/stderr; echo three >/dev/stdout; test -p /dev/stdout"
    assert project.watch("sh", "-c", script).stdout == b"one\nthree\n"
    project.detach("--", "sh", "-c", script)
    project.finish()
    assert project.log() == b"one\ntwo\nthree\n"


def test_prompts_and_ctrl_c_work_on_a_terminal(project, terminal):
    script = "printf 'password? ' >/dev/tty; read a </dev/tty; read b; echo got $a $b; sleep 300"
    window = terminal(shell="trap : INT; " + command_line(project, ["--plain", "--", "sh", "-c", script]))
    window.shows("password?", "closing this terminal")
    window.press("one", "Enter", "two", "Enter")
    window.shows("got one two")
    window.press("C-c")
    window.shows("cancelled", "EXIT=130")


def test_the_build_runs_when_it_cannot_be_recorded(project):
    blocked = {"BUILDSITTER_HOME": str(project.write("file") / "home")}
    result = project.watch("sh", "-c", "echo built; exit 3", env=blocked, status=3)
    assert result.stdout == b"built\n"
    assert b"cannot record this build" in result.stderr and b"not a directory" in result.stderr
    project.call("--detach", "--", "touch", "started", env=blocked, status=125)
    assert not (project.dir / "started").exists()


def test_a_refused_detach_says_what_the_report_file_holds(project):
    """The disk grows until the run's folder can be made, though the keeper cannot use it yet."""
    require_namespaces()
    (project.base / "disk").mkdir()
    project.write("bug.md", "last week")
    for kib in range(4, 64, 4):
        mount = f'mount -t tmpfs -o size={kib}k none "$BUILDSITTER_HOME" && exec "$@"'
        result = project.bare("unshare", "-rm", "sh", "-c", mount, "sh", *project.program, "--detach", "--report", "bug.md", "--", "true",
                              status=125, env={"BUILDSITTER_HOME": str(project.base / "disk")})
        if project.read("bug.md") != "last week":
            break
        assert b"bug.md is from an earlier build" in result.stderr
    assert project.read("bug.md") == "# No report\n\nThe latest build was not started.\n"
    assert b"bug.md now says that there is no report" in result.stderr and b"earlier build" not in result.stderr


def test_a_build_that_deletes_its_run_is_not_run_twice(project):
    project.watch("sh", "-c", 'echo once >> count; rm -rf "$BUILDSITTER_HOME"; exit 6', status=6)
    assert project.read("count") == "once\n"


def test_a_log_copy_that_fails_does_not_stop_the_build(project):
    require(os.path.exists("/dev/full"), "there is no /dev/full")
    result = project.call("--log", "/dev/full", "--", "echo", "built")
    assert result.stdout == b"built\n"
    assert b"--log file could not be written" in result.stderr


def test_output_that_cannot_be_written_is_a_failure(project):
    with open("/dev/full", "wb") as full:
        assert b"could not be written" in project.watch("echo", "lost", stdout=full, status=125).stderr
        project.watch("sh", "-c", "echo lost; exit 3", stdout=full, status=3)


def test_the_log_copy_does_not_empty_the_file_that_output_goes_to(project):
    with project.write("out", "kept\n").open("ab") as out:
        project.call("--log", "/dev/stdout", "--", "true", stdout=out, status=125)
    assert project.read("out") == "kept\n"


def test_ctrl_c_stops_the_calling_script_and_spares_daemons(project):
    build = "setsid sh -c 'echo $$ > daemon; exec sleep 300' >/dev/null 2>&1 & echo $$ > build; exec sleep 300"
    script = subprocess.Popen(["bash", "-c", '"$@"; touch deployed', "bash", *project.program, "--", "sh", "-c", build],
                              cwd=project.dir, env=project.env, start_new_session=True)
    daemon = project.pid_in("daemon")
    project.pid_in("build")
    os.killpg(script.pid, signal.SIGINT)
    assert script.wait() == -signal.SIGINT
    assert not (project.dir / "deployed").exists()
    assert alive(daemon)
    os.kill(daemon, signal.SIGKILL)
