"""Killing any one of buildsitter's processes leaves the build running, and its exit status comes through."""
import os
import signal

import pytest
from harness import alive, both, manifest, until

SIZE = 3_000_000
either = pytest.mark.parametrize("which", [0, 1], ids=["older", "younger"])


def ninja_then_7(project):
    """After the gate, the build prints more than any pipe holds."""
    step = project.script("step.py", "with open('step.pid', 'w') as file: print(os.getpid(), file=file)\n"
                                     f"gate('go'); put(b'#' * {SIZE})")
    project.write("build.ninja", manifest(("big", " ".join(step))))
    return project.script("build.py", "sys.exit(subprocess.call(['ninja']) or 7)")


def kill_one(project, which):
    project.await_step("big")
    project.pid_in("step.pid")
    pid = until(lambda: len(found := project.keepers()) == 2 and found)[which]
    os.kill(pid, signal.SIGKILL)
    until(lambda: not alive(pid))


def check_whole(project):
    status = project.finish(7)
    assert (status["state"], status["finished"], status["dropped_bytes"]) == ("failed", 1, 0)
    assert project.log().count(b"#") == project.log("big").count(b"#") == SIZE
    until(lambda: not project.keepers())


@both
@either
def test_a_plain_build_goes_on(project, system, which):
    with open(project.base / "out", "wb") as out:
        front = project.popen("--log", "copy", "--", *ninja_then_7(project), stdout=out, stderr=out)
    kill_one(project, which)
    project.write("go")
    assert front.wait() == 7
    assert (project.base / "out").read_bytes().count(b"#") == project.read("copy").count("#") == SIZE
    check_whole(project)


@both
@either
def test_a_detached_build_goes_on(project, system, which):
    project.detach("--", *ninja_then_7(project))
    kill_one(project, which)
    assert project.status()["state"] == "running"
    project.write("go")
    check_whole(project)


@both
@either
def test_the_build_can_still_be_stopped(project, system, which):
    project.detach("--", *ninja_then_7(project))
    kill_one(project, which)
    assert project.json("stop")["state"] == "cancelled"
    assert project.steps()["big"]["state"] == "cancelled"
    assert not project.is_running(project.pid_in("step.pid"))


@either
def test_the_dashboard_goes_on(project, terminal, which):
    window = terminal("--close", "--", *ninja_then_7(project))
    kill_one(project, which)
    project.write("go")
    window.shows("EXIT=7")


@either
def test_a_signal_to_the_front_still_reaches_the_build(project, which):
    front = project.popen("--", *ninja_then_7(project))
    kill_one(project, which)
    until(lambda: front.send_signal(signal.SIGTERM) or front.poll() is not None)
    assert (front.returncode, project.status()["state"]) == (128 + signal.SIGTERM, "cancelled")


def test_a_plain_build_outlives_the_front(project):
    with open(project.base / "out", "wb") as out:
        front = project.popen("--", *ninja_then_7(project), stdout=out, stderr=out)
    project.await_step("big")
    front.kill()
    front.wait()
    project.write("go")
    check_whole(project)
    assert (project.base / "out").read_bytes().count(b"#") == SIZE


def test_a_replaced_keeper_is_mentioned(project):
    project.detach("--", *ninja_then_7(project))
    project.await_step("big")
    os.kill(project.status()["pids"]["keeper"], signal.SIGKILL)
    project.write("go")
    assert any("keeper was killed and replaced" in notice for notice in project.finish(7)["notices"])
