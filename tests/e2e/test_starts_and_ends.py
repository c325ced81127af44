"""What a refused or unwatched start does to the user's files, and how a build's own clean-up is judged."""
import os
import signal

import pytest
from harness import both, gate, manifest


@both
@pytest.mark.parametrize("refusal", [["--pin", "nosuch"], ["--source", "nowhere"], ["--theme", "nosuch"]])
def test_a_refused_start_leaves_the_files_alone(project, system, refusal):
    project.write("old.log", "the last build")
    project.write("bug.md", "last week")
    result = project.call("--log", "old.log", "--report", "bug.md", *refusal, "--", "ninja", status=125)
    assert (project.read("old.log"), project.read("bug.md")) == ("the last build", "last week")
    assert b"bug.md is from an earlier build" in result.stderr
    project.call("--log", "new.log", *refusal, "--", "ninja", status=125)
    assert not (project.dir / "new.log").exists()


@both
def test_a_command_that_is_not_found_leaves_the_log_alone(project, system):
    project.write("old.log", "the last build")
    assert b"old.log is from an earlier build" in project.call("--log", "old.log", "--", "no-such-program", status=127).stderr
    assert project.read("old.log") == "the last build"


@both
def test_an_unwatched_build_leaves_no_older_file_to_pass_for_its_own(project, system):
    project.write("old.log", "the last build")
    project.write("bug.md", "last week")
    project.write("file")
    result = project.call("--log", "old.log", "--report", "bug.md", "--", *project.script("b.py", "sys.exit(3)"), status=3,
                          env={"BUILDSITTER_HOME": project.env["BUILDSITTER_HOME"].replace("home", "project/file/home")})
    assert b"--log" in result.stderr and b"--report" in result.stderr
    assert project.read("old.log") == "" and "last week" not in project.read("bug.md")


@pytest.mark.parametrize("mode", ["--plain", "--detach"])
@pytest.mark.parametrize("trap, status", [('trap "" TERM; kill 0', 1), ("kill 0", 143), ('trap "" INT; kill -INT 0', 1),
                                          ('trap "" TERM; /bin/kill 0', 1), ("(kill 0) & wait", 143)])
def test_a_script_that_cleans_up_with_kill_0_has_failed(project, mode, trap, status):
    project.write("b.sh", f"trap '{trap}' EXIT\nsleep 1 &\necho 'a.c:1:1: error: x'; exit 1\n")
    project.call(mode, "--report", "bug.md", "--", "bash", "b.sh", status=None, start_new_session=True)
    assert project.finish(status)["state"] == "failed"
    assert "a.c:1:1: error: x" in project.read("bug.md")


def test_a_signal_that_only_the_keeper_got_is_no_cancel(project):
    project.detach("--", "sh", "-c", f"{gate('go')}; exit 7")
    os.kill(project.status()["pids"]["keeper"], signal.SIGTERM)
    project.write("go")
    assert project.finish(7)["state"] == "failed"


def test_a_step_that_cleans_up_with_kill_0_has_failed(project):
    project.write("build.ninja", manifest(("x", "trap 'kill 0' EXIT; echo 'a.c:1:1: error: x'; exit 1")))
    project.watch("ninja", status=None)
    assert (project.status()["state"], project.steps()["x"]["state"]) == ("failed", "failed")


@pytest.mark.parametrize("limit", [5, 8, 22, 23, 24, 26])
def test_a_build_runs_with_few_descriptors(project, limit):
    result = project.bare("prlimit", f"--nofile={limit}", *project.program, "--", "/bin/echo", "ran")
    assert result.stdout == b"ran\n"


def test_ninja_keeps_all_its_descriptors(project):
    steps = 26
    project.write("build.ninja", manifest(*((f"o{n}", f"touch o{n}; until [ -e o{steps - 1} ]; do sleep 0.1; done") for n in range(steps))))
    limited = ["prlimit", f"--nofile={steps + 6}", "ninja", f"-j{steps}"]
    project.bare(*limited)
    project.bare("ninja", "-t", "clean")
    project.watch(*limited)
    assert len(project.steps()) == steps


@pytest.mark.parametrize("mode", ["--plain", "--detach"])
def test_the_build_inherits_the_signals_that_were_blocked(project, mode):
    blocking, show = ["env", "--block-signal=USR1,TERM"], ["grep", "SigBlk", "/proc/self/status"]
    project.bare(*blocking, *project.program, mode, "--", *show)
    project.finish()
    assert project.log() == project.bare(*blocking, *show).stdout
