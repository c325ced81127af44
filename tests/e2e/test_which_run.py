"""A command that acts on a build finds its own project's, and signals no process that is not the run's."""
import subprocess

import pytest
from harness import both, manifest, require, until


def start_in(project, folder, build_dir="."):
    project.write(f"{folder}/.git/HEAD")
    wait = project.script(f"{folder}/{build_dir}/wait.py", "gate('go')")
    project.write(f"{folder}/{build_dir}/build.ninja", manifest(("x", f"{wait[0]} wait.py")))
    run = project.detach("--", "ninja", "-C", build_dir, cwd=project.dir / folder)
    until(lambda: project.steps(run))
    return run


def states(project, *runs):
    return [project.status(run)["state"] for run in runs]


@both
@pytest.mark.parametrize("place", ["a/src/deep", "a/build", "elsewhere"])
def test_stop_finds_its_project_from_any_folder_of_it(project, system, place):
    (project.dir / "a/src/deep").mkdir(parents=True)
    ours = start_in(project, "a", "../elsewhere" if place == "elsewhere" else "build")
    other = start_in(project, "b")
    project.call("stop", cwd=project.dir / place)
    assert states(project, ours, other) == ["cancelled", "running"]


@both
@pytest.mark.parametrize("command", ["stop", "wait"])
def test_it_never_guesses_between_projects(project, system, command):
    runs = [start_in(project, name) for name in "ab"]
    assert b"no run belongs to this folder" in project.call(command, status=2).stderr
    runs += [project.detach("--", *project.script(f"{name}/wait.py", "gate('go')")) for name in "cd"]
    refusal = project.call(command, cwd=project.dir / "c", status=2).stderr.decode()
    assert "more than one build matches" in refusal and all(run in refusal for run in runs[2:])
    assert states(project, *runs) == ["running"] * 4


@pytest.mark.parametrize("built, here", [("a", "b"), ("a", "a/tree"), ("a/tree", "a"), ("a", "plain")])
def test_a_folder_without_a_run_stops_nothing(project, built, here):
    for folder in "a", "b", "a/tree":
        project.write(f"{folder}/.git/HEAD")
    project.write("plain/file")
    run = start_in(project, built)
    assert run in project.call("stop", cwd=project.dir / here, status=2).stderr.decode()
    assert states(project, run) == ["running"]


def test_a_later_run_that_has_ended_does_not_stand_for_one_that_runs(project):
    run = project.detach("--", "sleep", "300")
    project.watch("true")
    assert run in project.call("wait", status=2).stderr.decode()


def test_a_run_in_the_home_folder_is_no_project_of_the_folders_in_it(project):
    project.write("other/file")
    run = project.detach("--", "sleep", "300")
    project.call("stop", cwd=project.dir / "other", env={"HOME": str(project.dir)}, status=2)
    project.call("stop", env={"HOME": str(project.dir)})
    assert states(project, run) == ["cancelled"]


def test_a_submodule_belongs_to_its_parent_and_a_work_tree_does_not(project):
    def git(*arguments):
        project.bare("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "protocol.file.allow=always", *arguments)

    for name in "inner", "outer":
        git("init", "-q", name)
        git("-C", name, "commit", "-q", "--allow-empty", "-m", name)
    git("-C", "outer", "submodule", "add", "-q", "../inner", "third/inner")
    git("-C", "outer", "worktree", "add", "-q", "feature")
    run = project.detach("--", "sleep", "300", cwd=project.dir / "outer")
    project.call("stop", cwd=project.dir / "outer/feature", status=2)
    project.call("stop", cwd=project.dir / "outer/third/inner")
    assert states(project, run) == ["cancelled"]


CONTAINER = ["unshare", "-rpf", "--mount-proc", "--kill-child"]
# Fills the low pids, which the run's own container gave to the run, with processes that must survive.
STOP_AMONG_OTHERS = 'for i in $(seq 60); do sleep 300 & done; "$@" stop; echo "alive $(pgrep -cx sleep)"'


@pytest.fixture
def container(project):
    require(subprocess.run([*CONTAINER, "true"]).returncode == 0, "pid namespaces are not allowed")
    script = '"$@" --detach -- sh -c "touch started; exec tail -f /dev/null"; read _'
    made = subprocess.Popen([*CONTAINER, "sh", "-c", script, "sh", *project.program], cwd=project.dir, env=project.env,
                            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    until((project.dir / "started").exists)
    yield made
    made.communicate()


def test_a_build_in_another_container_is_asked_to_stop(project, container):
    assert project.bare(*CONTAINER, "sh", "-c", STOP_AMONG_OTHERS, "sh", *project.program).stdout == b"alive 60\n"
    assert project.status()["state"] == "cancelled"


def test_a_run_whose_container_has_gone_signals_nothing(project, container):
    # Held open, its namespace's number cannot be given to the next container.
    with open(f"/proc/{container.pid}/ns/pid_for_children"):
        container.stdin.write(b"\n")
        container.stdin.flush()
        container.wait()
        result = project.bare(*CONTAINER, "sh", "-c", STOP_AMONG_OTHERS, "sh", *project.program)
    assert result.stdout == b"alive 60\n" and b"nothing was signalled" in result.stderr
