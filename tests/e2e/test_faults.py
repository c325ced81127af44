"""Whatever befalls buildsitter, the build ends with its own status, and the run still opens."""
import contextlib
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, FIXTURES, alive, gate, manifest, require, require_namespaces, until

SIZE = 3_000_000
BUILD_THEN_7 = ["sh", "-c", "ninja && exit 7"]

# Moves the wall clock by the seconds in the file "jump", and leaves the steady clocks alone.
JUMPING_CLOCK = r"""#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
    char text[32] = "";
    int result = syscall(SYS_clock_gettime, clock, now);
    int file = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ? syscall(SYS_openat, AT_FDCWD, JUMP, O_RDONLY) : -1;
    if (file >= 0) {
        syscall(SYS_read, file, text, sizeof text - 1);
        syscall(SYS_close, file);
        now->tv_sec += atol(text);
    }
    return result;
}
int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}
"""


def write_gated(project, fault=gate("go")):
    """After the fault, the build prints more than any pipe holds."""
    project.write("build.ninja", manifest(
        ("first", "echo one; touch first"),
        ("second", f"touch waiting; {fault}; head -c {SIZE} /dev/zero; touch second", "first"),
        ("third", "echo three; touch third", "second")))


def await_gate(project):
    project.await_step("second")
    until((project.dir / "waiting").exists)


def await_end(project):
    until(lambda: project.json("runs")[0]["state"] != "running")


def check_opens(project, *run):
    status = project.status(*run)
    assert (status["state"], status["exit_code"]) == ("failed", 7)
    for command in "steps", "log":
        project.call(command, *run)
    return status


def check_is_whole(project):
    status = check_opens(project)
    assert (status["finished"], status["total"], status["dropped_bytes"]) == (3, 3, 0)
    assert project.log("second") == bytes(SIZE)
    return status


def helper_pid(project, command):
    wanted = f"{command}\0{project.status()['run_dir']}\0".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cmdline").read_bytes().endswith(wanted) and (process / "comm").read_text().startswith("bs-"):
                return int(process.name)
    return None


@contextlib.contextmanager
def struck(pid, number):
    os.kill(pid, number)
    try:
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def on_own_disk(project, options, script):
    """Runs the script with the runs on a disk of their own, and then brings them back."""
    require_namespaces()
    disk = project.base / "disk"
    disk.mkdir()
    wrapper = f'mount -t tmpfs -o {options} none "$BUILDSITTER_HOME" || exit; {script}; status=$?;' \
              f'cp -r "$BUILDSITTER_HOME" {project.base}/home; exit $status'
    return project.bare("unshare", "-rm", "sh", "-c", wrapper, "sh", *project.program, "--", *BUILD_THEN_7, status=7,
                        env={"BUILDSITTER_HOME": str(disk), "BUILDSITTER_MIN_FREE_MB": "0"})


@pytest.mark.parametrize("fault", ["true", "cat /dev/zero > $BUILDSITTER_HOME/ballast 2>/dev/null"], ids=["by-us", "by-another"])
def test_the_runs_disk_fills(project, fault):
    write_gated(project, fault)
    result = on_own_disk(project, "size=2m", '"$@"')
    assert result.stdout.count(0) == SIZE and (project.dir / "third").exists()
    status = check_opens(project)
    assert status["dropped_bytes"] > 0 and status["output_bytes"] + status["dropped_bytes"] == len(result.stdout)
    assert b"gap: " in result.stderr


@pytest.mark.parametrize("options, before", [("ro", "true"), ("size=64k", 'cat /dev/zero > "$BUILDSITTER_HOME/ballast"')],
                         ids=["read-only", "full"])
def test_the_runs_disk_is_unusable_from_the_start(project, options, before):
    write_gated(project, "true")
    result = on_own_disk(project, options, f'{before}; "$@"')
    assert result.stdout.count(0) == SIZE and b"it runs unwatched" in result.stderr
    assert project.json("runs") == []


def test_the_runs_folder_becomes_read_only(project):
    # As another user, since permissions do not bind root.
    unprivileged = ["unshare", "--map-user=1000"] if os.getuid() == 0 else []
    require(subprocess.run([*unprivileged, "true"]).returncode == 0, "user namespaces are not allowed")
    write_gated(project, "chmod -R a-w $BUILDSITTER_HOME; ! touch $BUILDSITTER_HOME/x || exit")
    try:
        result = project.bare(*unprivileged, *project.program, "--", *BUILD_THEN_7, status=7)
        assert result.stdout.count(0) == SIZE
        assert json.loads(project.bare(*unprivileged, *project.program, "status", "--json").stdout)["exit_code"] == 7
        assert project.log() == result.stdout
    finally:
        project.bare("chmod", "-R", "u+w", project.base / "home")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "suspended"])
def test_the_dashboard_is_struck(project, terminal, number):
    write_gated(project)
    window = terminal("--close", "--", *BUILD_THEN_7)
    window.shows("second")
    await_gate(project)
    with struck(window.program_pid(), number):
        project.write("go")
        await_end(project)
        check_is_whole(project)
    window.shows("EXIT=137" if number == signal.SIGKILL else "EXIT=7")


@pytest.mark.parametrize("helper", ["__recorder", "__inspector"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "suspended"])
def test_a_helper_is_struck(project, helper, number):
    write_gated(project)
    front = project.popen("--", *BUILD_THEN_7)
    await_gate(project)
    pid = until(lambda: helper_pid(project, helper))
    with struck(pid, number):
        project.write("go")
        output = front.communicate()[0]
        assert (front.returncode, output.count(0)) == (7, SIZE)
    until(lambda: not alive(pid))
    notices = check_is_whole(project)["notices"]
    assert any("the inspector ended early" in notice for notice in notices) == ((helper, number) == ("__inspector", signal.SIGKILL))


def test_a_recorder_that_keeps_dying_is_given_up(project):
    write_gated(project)
    project.detach("--", *BUILD_THEN_7)
    await_gate(project)
    while pid := project.status()["pids"]["recorder"]:
        os.kill(pid, signal.SIGKILL)
        until(lambda: project.status()["pids"]["recorder"] != pid)
    project.write("go")
    project.finish(7)
    assert any("stops early" in notice for notice in check_opens(project)["notices"])
    assert project.log().count(0) == SIZE


def test_the_recorder_rests_when_the_output_is_emptied_to_free_the_disk(project):
    def naps():
        return int(Path(f"/proc/{recorder}/status").read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0])

    project.detach("--", "sh", "-c", f"echo 'a.c:1:1: warning: old'; {gate('go')}; echo 'a.c:2:1: warning: new'; exit 7")
    until(lambda: project.status()["warnings"])
    status = project.status()
    recorder = status["pids"]["recorder"]
    os.truncate(Path(status["run_dir"], "output"), 0)
    before = naps()
    until(lambda: naps() > before + 8)
    project.write("go")
    assert project.finish(7)["warnings"] == 2


def test_viewers_stop_reading(project, terminal):
    write_gated(project)
    window = terminal("--close", "--", *BUILD_THEN_7)
    window.shows("second")
    await_gate(project)
    follower = project.popen("log", "--step", "second", "--follow")
    with struck(int(window.property("pid")), signal.SIGSTOP):
        project.write("go")
        await_end(project)
        check_is_whole(project)
    assert follower.communicate()[0] == bytes(SIZE)
    window.shows("EXIT=7")


def test_two_builds_at_once_stay_apart(project):
    runs = {}
    for name, status in ("left", 3), ("right", 0):
        project.write(f"{name}/build.ninja", manifest((name, f"printf {name}; {gate('../go')}")))
        runs[name] = project.detach("--", "sh", "-c", f"ninja -C {name} && exit {status}")
    for name, run in runs.items():
        until(lambda: project.call("log", run, "--step", name, status=None).stdout == name.encode())
    project.write("go")
    project.call("wait", runs["left"], status=3)
    project.call("wait", runs["right"], status=0)
    assert {name: list(project.steps(run)) for name, run in runs.items()} == {"left": ["left"], "right": ["right"]}


@pytest.mark.parametrize("seconds", [-400 * 86400, 400 * 86400], ids=["back", "forward"])
def test_the_clock_jumps(project, seconds):
    jump = project.dir / "jump"
    project.env["LD_PRELOAD"] = str(project.compile("clock.so", JUMPING_CLOCK, "-shared", "-fPIC", f'-DJUMP="{jump}"'))
    write_gated(project)
    front = project.popen("--", *BUILD_THEN_7)
    await_gate(project)
    before = int(project.bare("date", "+%s").stdout)
    jump.write_text(str(seconds))
    assert abs(int(project.bare("date", "+%s").stdout) - before - seconds) < 3600
    assert 0 <= project.status()["elapsed_ms"] < 3600_000
    project.write("go")
    front.communicate()
    assert front.returncode == 7
    status = check_is_whole(project)
    times = [step[edge] for step in project.json("steps") for edge in ("start_ms", "end_ms")]
    assert times == sorted(times) and times[0] >= 0 and times[-1] < 3600_000
    assert status["notices"] == []


def test_runs_keep_their_order_when_the_clock_is_set_back(project):
    jump = project.dir / "jump"
    project.env["LD_PRELOAD"] = str(project.compile("clock.so", JUMPING_CLOCK, "-shared", "-fPIC", f'-DJUMP="{jump}"'))
    runs = []
    for days in 0, 400, 0, 0, 1:
        jump.write_text(str(days * 86400))
        runs.insert(0, project.detach("--", "true"))
        assert project.finish()["id"] == runs[0]
    assert [run["id"] for run in project.json("runs")] == runs
    until(lambda: project.json("runs", "--prune", "--keep", "3")["kept"] == 3)
    runs.insert(0, project.detach("--", "true"))
    assert [run["id"] for run in project.json("runs")] == runs[:4]


def test_256_steps_at_once(project, terminal):
    names = [f"step{n:03}" for n in range(256)]
    os.mkfifo(project.dir / "held")
    # Each step waits to read the end of a pipe, which costs nothing.
    holder = os.open(project.dir / "held", os.O_RDWR)
    try:
        project.write("build.ninja", manifest(*((name, f"exec <held; printf {name}; read x; printf ' done'") for name in names)))
        project.detach("--", "ninja", "-j256")
        until(lambda: [(step["state"], step["output_bytes"]) for step in project.json("steps")] == [("running", 7)] * 256)
        terminal("open").shows("Running (256)")
    finally:
        os.close(holder)
    assert project.finish()["finished"] == 256
    assert {(step["state"], step["output_bytes"]) for step in project.json("steps")} == {("succeeded", 12)}
    for name in names[::51]:
        assert project.log(name) == f"{name} done".encode()


@pytest.mark.parametrize("stored", ["v1", "v1-windows"])
@pytest.mark.parametrize("name", ["journal", "spool", "keeper"])
def test_a_run_opens_with_a_file_cut_at_any_byte(project, stored, name):
    run = shutil.copytree(FIXTURES / "runs" / stored, project.dir / "stored")
    size, steps = (run / name).stat().st_size, len(project.json("steps", run))
    counts = [int(count) for count in project.bare(BUILD / "tests/cut_run", run, name).stdout.split()]
    assert len(counts) == size + 1 and counts == sorted(counts, reverse=True)
    assert (counts[0], counts[-1]) == (steps, 0 if name == "journal" else steps)


def test_the_report_is_written_when_the_inspector_is_killed(project):
    front = project.popen("--report", "bug.md", "--notify", "true", "--", "sh", "-c", f"{gate('go')}; echo 'a.c:1:1: error: x'; exit 4")
    until(lambda: project.json("runs"))
    os.kill(until(lambda: helper_pid(project, "__inspector")), signal.SIGKILL)
    project.write("go")
    assert b"--notify may be missing" in front.communicate()[1]
    assert "a.c:1:1: error: x" in project.read("bug.md")
