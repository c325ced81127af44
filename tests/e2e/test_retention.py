"""The picker of past runs, `runs --prune`, and automatic retention."""
import fcntl
import os
import shutil

import pytest
from harness import both, gate, until


def record(project, system, word, status=0, **options):
    command = ["sh", "-c", f"echo {word}; exit {status}"] if system == "linux" else ["cmd", "/c", f"echo {word}& exit {status}"]
    project.watch(*command, status=status, **options)
    return project.status()["id"]


def ids(project):
    return [run["id"] for run in project.json("runs")]


def prune_to(project, keep, left):
    """An inspector lingers for a moment after its run."""
    until(lambda: project.call("runs", "--prune", "--keep", keep) and ids(project) == left, lambda: ids(project))


@both
def test_the_picker_opens_one_run_after_another(project, terminal, system):
    older = record(project, system, "older-output", 3)
    newer = record(project, system, "newer-output")
    window = terminal("open", "--pick")
    window.shows("Runs (2)", "succeeded", "failed", newer)
    window.press("Down")
    window.shows(older)
    window.press("Enter")
    window.shows("failed (exit 3)", "older-output", without=["Runs (2)"])
    window.press("p")
    window.shows("Runs (2)", older)
    window.press("q")
    window.shows("failed (exit 3)", without=["Runs (2)"])
    window.press("p")
    window.shows("Runs (2)")
    window.press("Up", "Enter")
    window.shows("newer-output", without=["older-output"])
    window.press("q")
    window.shows("succeeded after", "EXIT=0")


def test_the_picker_without_runs_or_a_terminal(project, terminal):
    assert b"needs a terminal" in project.call("open", "--pick", status=2).stderr
    assert b"cannot be given too" in project.call("open", "--pick", "x", status=2).stderr
    window = terminal("open", "--pick")
    window.shows("There are no runs yet")
    window.press("Enter", "Down")
    record(project, "linux", "late-output")
    window.shows("Runs (1)")
    window.mouse(0, 10, 3)
    window.shows("Build log", "late-output")
    window.press("q")
    window.shows("EXIT=0")
    assert window.property("alternate_on") == "0"


@both
def test_prune_spares_live_runs_and_those_that_are_open(project, terminal, system):
    live = project.detach("--", *(["sh", "-c", gate("go")] if system == "linux" else ["tap_probe", "say", "x", "go"]))
    viewed, _, newest = (record(project, system, word) for word in ("viewed", "plain", "newest"))
    window = terminal("open", viewed)
    window.shows("succeeded")
    prune_to(project, 1, [newest, viewed, live])
    window.press("q")
    window.shows("EXIT=0")
    prune_to(project, 0, [live])
    assert project.json("runs", "--prune", "--keep", "0") | {"kept_bytes": 0} == {"removed": [], "freed_bytes": 0, "kept": 1, "kept_bytes": 0}
    project.write("go")
    assert project.finish()["state"] == "succeeded"


def test_prune_spares_a_run_under_inspection_and_a_build_without_its_keeper(project):
    lost = project.detach("--", "sh", "-c", gate("go"))
    project.kill_keepers()
    inspected = record(project, "linux", "inspected")
    with open(project.base / "home/runs" / inspected / "inspector") as inspector, open(project.base / "home/runs" / lost / "commands") as shared:
        fcntl.flock(inspector, fcntl.LOCK_EX)
        fcntl.flock(shared, fcntl.LOCK_EX)
        fcntl.flock(shared, fcntl.LOCK_UN)
        assert project.json("runs", "--prune", "--keep", "0")["removed"] == []
    project.write("go")
    prune_to(project, 0, [])


@both
def test_old_runs_go_by_themselves(project, system):
    made = [record(project, system, word, env={"BUILDSITTER_KEEP_RUNS": "2"}) for word in "ab"]
    runs = project.base / "home/runs"
    # Each run's end gives retention another chance, should the oldest have been in use.
    until(lambda: made.append(record(project, system, "c", env={"BUILDSITTER_KEEP_RUNS": "2"})) or not (runs / made[0]).exists())
    assert ids(project)[:2] == made[:-3:-1]


def record_in(project, system, folder, word, status=0):
    (project.dir / folder).mkdir(exist_ok=True)
    record(project, system, word, status, cwd=project.dir / folder)
    return ids(project)[0]


def prune_until(project, left):
    until(lambda: project.call("runs", "--prune", env={"BUILDSITTER_KEEP_RUNS": "1"}) and ids(project) == left, lambda: ids(project))


@both
def test_each_project_keeps_its_latest_run_and_its_last_good_one(project, system):
    _, good, _, latest = (record_in(project, system, "a", "x", status) for status in (0, 0, 1, 1))
    other = [record_in(project, system, "b", "x") for _ in range(2)]
    prune_until(project, [other[-1], latest, good])
    until(lambda: shutil.rmtree(project.dir / "a", ignore_errors=True) or not (project.dir / "a").exists())
    prune_until(project, [other[-1]])


def test_a_good_configure_does_not_replace_the_last_good_build(project):
    project.write("CMakeLists.txt", "project(p NONE)\nadd_custom_target(t ALL true)\n")
    configure = ["cmake", "-G", "Ninja", "-S", ".", "-B", "build"]
    for command in configure, ["cmake", "--build", "build"], configure, configure:
        project.watch(*command)
    made = ids(project)
    prune_until(project, [made[0], made[2]])


@both
def test_a_long_run_counts_from_its_end(project, system):
    long = project.detach("--", *project.script("long.py", "gate('go'); sys.exit(1)"))
    short = [record(project, system, "short", 1) for _ in range(3)]
    project.write("go")
    project.call("wait", long, status=1)
    prune_to(project, 2, [short[-1], long])


def test_the_size_of_all_runs_is_bounded_but_the_newest_stays(project):
    project.env["BUILDSITTER_KEEP_MB"] = "1000"
    for _ in range(3):
        project.watch("head", "-c", "2000000", "/dev/zero")
    made = ids(project)
    for limit, left in ("5", made[:2]), ("1", made[:1]):
        project.env["BUILDSITTER_KEEP_MB"] = limit
        until(lambda: project.call("runs", "--prune") and ids(project) == left)


def test_prune_removes_old_debris_and_nothing_that_is_not_ours(project):
    runs = project.base / "home/runs"
    linked = record(project, "linux", "linked")
    until(lambda: project.call("runs", "--prune", "--keep", "1") and (runs / linked).rename(project.base / "elsewhere"))
    (runs / linked).symlink_to(project.base / "elsewhere")
    spared = {"20200101-000001-abcdef": (None, "keeper"), "20200101-000002-abcdef": (0, "weights"), "20200101-000003-resnet": (0, "keeper"),
              "my notes": (0, "keeper")}
    for name, (age, file) in {"20200101-000000-abcdef": (0, "keeper"), **spared}.items():
        (runs / name).mkdir()
        (runs / name / "output").write_text("x")
        (runs / name / file).touch()
        for path in runs / name / file, runs / name:
            os.utime(path, None if age is None else (age, age))
    prune_to(project, 0, [])
    assert sorted(os.listdir(runs)) == sorted(spared)
    assert (project.base / "elsewhere/output").read_text() == "linked\n"


@both
def test_a_copy_under_another_name_is_kept_and_not_counted(project, system):
    older, newer = (record(project, system, word) for word in ("older", "newer"))
    runs, = (path.parent for path in project.base.glob(f"*/runs/{newer}"))
    (runs / "the-bug").mkdir()
    for name in "run.json", "keeper", "output", "journal":
        shutil.copy(runs / newer / name, runs / "the-bug")
    prune_to(project, 2, [newer, newer, older])
    until(lambda: project.call("runs", "--prune", "--keep", "0") and os.listdir(runs) == ["the-bug"], lambda: os.listdir(runs))
    assert project.call("log", "the-bug").stdout.strip() == b"newer"


@pytest.mark.parametrize("arguments, env, reason", [
    (["--keep", "1"], {}, "--keep needs --prune"),
    (["--prune", "--keep", "-1"], {}, "not '-1'"),
    (["--prune", "--keep", "0x"], {}, "not '0x'"),
    (["--prune", "--keep", "0"], {"BUILDSITTER_KEEP_MB": "5G"}, "BUILDSITTER_KEEP_MB is '5G'"),
])
def test_bad_limits_remove_nothing(project, arguments, env, reason):
    run = record(project, "linux", "kept")
    assert reason in project.call("runs", *arguments, env=env, status=2).stderr.decode()
    assert ids(project) == [run]


def test_a_mistyped_limit_says_that_no_run_is_removed(project):
    older = record(project, "linux", "older")
    said = project.watch("true", env={"BUILDSITTER_KEEP_RUNS": "1x", "BUILDSITTER_KEEP_MB": "0"}).stderr.decode()
    assert "BUILDSITTER_KEEP_RUNS is '1x'" in said and "no old run is removed" in said and "ignored" not in said
    assert ids(project)[1:] == [older]
