"""The finish time, the Timeline view, `trace` and `diff`."""
import json
import re
import shlex
import shutil

import pytest
from harness import FIXTURES, gate, manifest, until
from repositories import init
from windows import WINE, say


def estimated(project, basis):
    return until(lambda: (status := project.status())["eta_basis"].startswith(basis) and status, project.status)


def write_log(project, seconds, folder="."):
    rows = "".join(f"0\t{took * 1000}\t0\t{name}\t0\n" for name, took in seconds.items())
    project.write(f"{folder}/.ninja_log", "# ninja log v5\n" + rows)


def slices(trace):
    return {event["name"]: event for event in trace["traceEvents"] if event["ph"] == "X"}


def test_with_nothing_to_go_by_there_is_no_estimate(project, terminal):
    project.write("build.ninja", manifest(("a.o", gate("go")), ("app", "true", "a.o")))
    window = terminal("--", "ninja")
    window.shows("a.o", "finish time unknown")
    status = estimated(project, "no basis yet (too few")
    assert [status[key] for key in ("eta_seconds", "eta_least_seconds", "eta_most_seconds", "work_percent")] == [None] * 4
    assert b"unknown: no basis yet" in project.call("status").stdout


@pytest.mark.parametrize("jobs, pool, hours", [("-j2", "", 13), ("-j6", "", 11), ("-j6", "narrow", 12), ("-j6", "console", 16)])
def test_the_log_is_played_out_with_the_jobs_and_pools(project, jobs, pool, hours):
    objects = [f"{i}.o" for i in range(6)]
    project.write("build.ninja", "builddir = logs\npool narrow\n  depth = 3\n" + manifest(
        *((name, gate("go"), "", f"pool = {pool}") for name in objects), ("app", "true", " ".join(objects))))
    write_log(project, {**dict.fromkeys(objects, 3600), "app": 36000}, "logs")
    project.detach("--", "ninja", jobs)
    until(lambda: abs((project.status()["eta_seconds"] or 0) - hours * 3600) < 300, project.status)
    status = estimated(project, ".ninja_log")
    assert status["eta_least_seconds"] < status["eta_seconds"] < status["eta_most_seconds"]


def test_the_bar_shows_work_beside_the_step_count(project, terminal):
    objects = [f"{i}.o" for i in range(9)]
    project.write("build.ninja", manifest(*((name, "true") for name in objects), ("app.so", gate("go"), " ".join(objects))))
    write_log(project, {"app.so": 7200})
    window = terminal("--", "ninja")
    row = until(lambda: next((line for line in window.lines() if re.search(r"9/10 +ends \d\d:\d\d \(\d\d:\d\d-\d\d:\d\d\)", line)), None), window.screen)
    assert "░" in row and "█" not in row
    assert project.status()["work_percent"] < 5


def test_history_outlives_the_build_folder_and_the_runs(project):
    text = manifest(("a.o", f"{gate('../go')}; sleep 0.5"), ("app", "sleep 0.5", "a.o"))
    project.write("out/build.ninja", text)
    project.write("go")
    project.watch("ninja", "-C", "out")
    took = {name: step["end_ms"] - step["start_ms"] for name, step in project.steps().items()}
    for folder in project.dir / "out", project.base / "home/runs":
        shutil.rmtree(folder)
    (project.dir / "go").unlink()
    project.write("out/build.ninja", text)
    run = project.detach("--", "ninja", "-C", "out", "-j3")
    assert estimated(project, "earlier runs")["eta_most_seconds"] > 0
    document = json.loads((project.base / "home/runs" / run / "estimate.json").read_text())
    assert document["usual"] == [0, took["a.o"]] and document["end_ms"] >= sum(took.values())
    project.write("go")
    assert project.finish()["eta_seconds"] is None


def test_builds_that_end_together_both_keep_their_times(project):
    project.write("build.ninja", manifest(("a", gate("go")), ("b", gate("go")), ("all", "true", "a b")))
    runs = [project.detach("--", "ninja", name) for name in "ab"]
    until(lambda: all(project.steps(run) for run in runs))
    project.write("go")
    for run in runs:
        project.call("wait", run)
        project.status(run)
    (project.dir / "go").unlink()
    (project.dir / ".ninja_log").unlink()
    document = project.base / "home/runs" / project.detach("--", "ninja", "-j2", "all") / "estimate.json"
    until(lambda: document.exists() and json.loads(document.read_text())["usual"][::2] == [0, 1])


def test_a_damaged_or_unwritable_history_harms_nothing(project):
    project.write("build.ninja", manifest(("a", gate("go"))))
    project.write("go")
    project.watch("ninja")
    project.status()
    history = project.base / "home/history"
    for table in history.iterdir():
        table.write_bytes(table.read_bytes()[:-1])
    (project.dir / "go").unlink()
    (project.dir / ".ninja_log").unlink()
    project.detach("--", "ninja")
    estimated(project, "no basis yet (too few")
    shutil.rmtree(history)
    history.write_text("not a folder")
    project.write("go")
    assert project.finish()["notices"] == []


def test_a_command_with_no_graph_goes_by_its_last_run(project):
    project.write("job.sh", "sleep 3")
    project.watch("sh", "job.sh")
    took = project.status()["elapsed_ms"]
    project.write("job.sh", gate("go"))
    document = project.base / "home/runs" / project.detach("--", "sh", "job.sh") / "estimate.json"
    # On a slow machine the first look may come after that time has passed.
    seen = until(lambda: document.exists() and json.loads(document.read_text()))
    assert "taken longer" in seen["basis"] or (seen["basis"] == "earlier runs" and seen["earliest_ms"] < took <= seen["end_ms"])
    assert estimated(project, "no basis (it has taken longer than")["eta_seconds"] is None


@pytest.fixture
def diamond(project):
    """The slow step outlasts the quick one whatever the load: it waits for it."""
    project.write("build.ninja", manifest(
        ("gen.h", "true"), ('slow"é.o', f"touch begun; {gate('quick.done')}; sleep 1; echo slow-says-this", "gen.h"),
        ("quick.o", gate("begun"), "gen.h"), ("quick.a", "touch quick.done", "quick.o"), ("app", "exit 3", 'slow"é.o quick.a'),
    ))
    project.watch("ninja", "-j2", status=None)
    return project


def test_the_trace_has_each_step_on_a_free_lane(diamond):
    text = diamond.call("trace").stdout
    found, steps = slices(json.loads(text)), diamond.steps()
    assert {name: (event["ts"], event["dur"]) for name, event in found.items()} == {
        name: (step["start_ms"] * 1000, (step["end_ms"] - step["start_ms"]) * 1000) for name, step in steps.items()}
    assert found['slow"é.o']["tid"] != found["quick.o"]["tid"] and {event["tid"] for event in found.values()} == {1, 2}
    assert [name for name, event in found.items() if event["args"]["critical"]] == ["gen.h", 'slow"é.o', "app"]
    assert (found["app"]["args"]["state"], found["app"]["args"]["exit_code"]) == ("failed", 3)
    assert diamond.call("trace", "-o", "a trace.json").stdout == b"" and (diamond.dir / "a trace.json").read_bytes() == text
    assert b"missing/t.json" in diamond.call("trace", "-o", "missing/t.json", status=2).stderr
    assert b"cannot write" in diamond.call("trace", "-o", "/dev/full", status=2).stderr


def test_the_timeline_ranks_steps_and_lists_the_critical_path(diamond, terminal):
    window = terminal("open")
    window.shows("failed")
    window.press("9")
    screen = window.shows("on 2 lanes", "5 steps by share of wall time", "critical ", "quick.o")
    shares = [float(share) for share in re.findall(r"^[> ] *([\d.]+)% ", screen, re.M)]
    assert len(shares) == 5 and shares == sorted(shares, reverse=True) and sum(shares) <= 100.3
    window.press("s")
    screen = window.shows("Critical path: 3 steps", without=["quick.o\n", "quick.a\n"])
    assert re.findall(r"yes +. (\S+)", screen) == ["gen.h", 'slow"é.o', "app"]
    window.press("Down", "+")
    window.shows("zoomed 2x")
    window.press("Enter")
    window.shows("slow-says-this", without=["Critical path"])


def test_256_lanes_fit_a_small_window(project, terminal):
    project.bare("mkfifo", "hold")
    project.write("build.ninja", manifest(*((f"{i}.o", "exec cat hold") for i in range(256))))
    window = terminal("--ascii", "--", "ninja", "-j256")
    window.shows("0/256")
    window.press("9")
    screen = window.shows("on 256 lanes", "256 steps by share", "-256 ")
    assert screen.isascii() and len(re.findall(r"\d\.o$", screen, re.M)) >= 5
    window.resize(40, 10)
    window.shows("256 steps by")


def test_a_log_file_has_no_timeline(project, terminal):
    project.write("build.log", "[1/1] Building a.o\n")
    window = terminal("open", "build.log")
    window.shows("Building a.o")
    window.press("9")
    window.shows("A log file has no times")


def test_diff_tells_what_changed(project):
    def build(env, *edges):
        project.write("build.ninja", manifest(*edges))
        project.watch("ninja", "-k0", env=env, status=None)
        return project.status()["id"]

    folders = ":".join(f"/nonexistent/folder/number/{i}" for i in range(4))
    same = {"USE_SAME": "1"}
    before = build({**same, "USE_XPU": "0", "GONE": "\x1b[31mx", "CPATH": folders, "MY_TOKEN": "hunter2", "OLDPWD": "/a"},
                   ("a.o", "true"), ("b.o", "true"), ("old.o", "true"))
    after = build({**same, "USE_XPU": "1", "CPATH": f"{folders}:/new", "MY_TOKEN": "hunter3", "OLDPWD": "/b"},
                  ("a.o", "sleep 0.3"), ("b.o", "false"), ("new.o", "true"))
    found = project.json("diff", before, after)
    assert (found["before"]["id"], found["after"]["state"], found["command"]) == (before, "failed", [])
    assert {item["name"]: (item["before"], item["after"]) for item in found["variables"]} == {
        "USE_XPU": ("0", "1"), "GONE": ("\x1b[31mx", None), "CPATH": (folders, f"{folders}:/new")}
    times = [{name: step["end_ms"] - step["start_ms"] for name, step in project.steps(run).items()} for run in (before, after)]
    assert {step["output"]: (step["before_ms"], step["after_ms"]) for step in found["steps"]} == {
        name: (times[0].get(name), times[1].get(name)) for name in ("a.o", "b.o", "old.o", "new.o")}
    sizes = [abs((step["after_ms"] or 0) - (step["before_ms"] or 0)) for step in found["steps"]]
    assert sizes == sorted(sizes, reverse=True)
    text = project.call("diff", before, after).stdout.decode()
    assert "-0.0s" not in text and "+0.0s" not in text
    for part in "USE_XPU: 0 -> 1", "GONE: x -> (not set)", "  CPATH:\n    + /new\n", "b.o (after: failed)", "steps only after: 1", "command: the same":
        assert part in text
    assert "hunter" not in text and "\x1b" not in text
    assert b"two runs" in project.call("diff", before, status=2).stderr
    assert b"no run is named 'nothing'" in project.call("diff", before, "nothing", status=2).stderr


def test_diff_tells_revisions_apart(project):
    git = init(project, project.dir).git

    def build(text, subject=None):
        project.write("a.c", text)
        if subject:
            git("add", "a.c")
            git("commit", "-m", subject)
        project.watch("true")
        return project.status()["id"], git("rev-parse", "HEAD")

    (first, old), (second, new), (third, _), (fourth, _) = build("1", "Begin"), build("2", "Go on"), build("3"), build("4")
    found = project.json("diff", first, second)
    assert found["revision"] == [{"name": "commit", "before": old, "after": new}]
    assert found["commit_count"] == 1 and found["commits"][0].endswith(" Go on")
    assert b"1 new commit:" in project.call("diff", first, second).stdout
    for before, was in (second, None), (third, "a.c (patch "):
        [edit] = project.json("diff", before, fourth)["revision"]
        assert edit["name"] == "changed files" and edit["after"].startswith("a.c (patch ")
        assert edit["before"] == was or edit["before"].startswith(was)


def test_a_run_that_was_too_short_to_ask_its_tools_differs_in_none(project):
    project.write("build.ninja", manifest(("a", gate("go"))))
    slow = project.detach("--", "ninja")
    document = project.base / "home/runs" / slow / "toolchain.json"
    until(lambda: document.exists() and "Ninja" in json.loads(document.read_text())["versions"])
    project.write("go")
    project.finish()
    project.watch("true")
    short = project.status()["id"]
    assert project.json("diff", slow, short)["toolchain"] == project.json("diff", short, slow)["toolchain"] == []


def test_the_last_good_run_is_the_latest_that_built_this_project(project):
    def run(*command, **options):
        project.watch(*command, status=None, **options)
        return project.json("runs")[0]["id"]

    project.write("build.ninja", manifest(("a", "test -z $BREAK")))
    elsewhere = project.write("../other/build.ninja", manifest(("a", "true"))).parent
    run("ninja")
    good = run("ninja", "-j2")
    run("ninja", cwd=elsewhere)
    run("true")
    run("ninja", env={"BREAK": "1"})
    failed = run("ninja", env={"BREAK": "1"})
    run("ninja")
    assert json.loads(project.read(f"../home/runs/{failed}/report.json"))["last_good"]["run"] == good
    assert good in project.call("report", failed).stdout.decode().partition("## Error")[0]


def test_a_step_of_make_has_a_usual_time(project):
    project.write("Makefile", f"app:\n\t@{gate('go')}\n")
    project.detach("--", "make")
    until(lambda: [step for step in project.steps().values() if step["state"] == "running"])
    estimated(project, "no basis yet (there is no build graph")
    project.write("go")
    project.finish()
    [step] = project.steps().values()
    (project.dir / "go").unlink()
    document = project.base / "home/runs" / project.detach("--", "make") / "estimate.json"
    until(lambda: document.exists() and json.loads(document.read_text())["usual"] == [0, step["end_ms"] - step["start_ms"]])


def test_stored_runs_have_a_trace_and_a_diff(project):
    runs = sorted(path.parent for path in (FIXTURES / "runs").rglob("run.json"))
    assert runs
    for run in runs:
        assert slices(json.loads(project.call("trace", run).stdout)).keys() == project.steps(run).keys()
        assert all(step["before_ms"] == step["after_ms"] for step in project.json("diff", run, run)["steps"])


@pytest.mark.windows
def test_history_trace_and_diff_on_windows(project):
    project.write("build.ninja", manifest(("a.obj", say("first")), ("app.exe", say("second"), "a.obj")))
    project.write("go")
    project.watch("ninja")
    before = project.status()["id"]
    for name in "go", ".ninja_log":
        (project.dir / name).unlink()
    after = project.detach("--", "ninja", env={"USE_XPU": "1"})
    assert estimated(project, "earlier runs")["eta_seconds"] is not None
    project.write("go")
    project.finish()
    project.call("trace", "-o", "träce.json")
    assert [(name, event["args"]["critical"]) for name, event in slices(json.loads(project.read("träce.json"))).items()] == [
        ("a.obj", True), ("app.exe", True)]
    found = project.json("diff", before, after)
    assert {"name": "USE_XPU", "before": None, "after": "1"} in found["variables"] and len(found["steps"]) == 2


@pytest.mark.windows
def test_the_timeline_on_windows(project, terminal):
    project.write("build.ninja", manifest(("gen.h", "cmd /c exit"), ("a.obj", say("a-says-this"), "gen.h"), ("app.exe", "cmd /c exit", "a.obj")))
    window = terminal(shell=shlex.join([WINE, project.exe, "--", "ninja"]))
    window.shows("a-says-this")
    window.press("9")
    window.shows("on 1 lane", "2 steps by share of wall time", "critical ")
    project.write("go")
    window.shows("succeeded", "3 steps by share")
    window.press("s")
    until(lambda: re.findall(r"yes +. (\S+)", window.screen()) == ["gen.h", "a.obj", "app.exe"], window.screen)
    window.press("Down", "Enter")
    window.shows("a-says-this", without=["Critical path"])


def test_an_overdue_step_is_called_so(project, terminal):
    project.write("build.ninja", manifest(("app", gate("go"))))
    write_log(project, {"app": 1})
    terminal("--", "ninja").shows("overdue, ends in")
    assert b"a step is overdue" in project.call("status").stdout


@pytest.mark.parametrize("again, basis", [(["-j8"], "earlier runs"), (["--jobs", "3"], "earlier runs"), (["-j2", "V=1"], "no basis yet (there")])
def test_make_keeps_its_history_under_another_job_count(project, again, basis):
    project.write("Makefile", f"all:\n\t{gate('go')}; sleep 3\n")
    project.write("go")
    project.watch("make", "-j2")
    (project.dir / "go").unlink()
    project.detach("--", "make", *again)
    found = until(lambda: (said := project.status()["eta_basis"]) != "no basis yet" and said)
    # On a slow machine the first look may come after that time has passed.
    assert found.replace("no basis (it has taken longer than every estimate)", "earlier runs").startswith(basis)


def test_diff_shows_a_changed_cmake_option_in_the_commands(project):
    project.write("a.c", "int a;\n")
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(a a.c)\n")
    runs = []
    for kind, token in ("Release", "hunter2hunter2"), ("Debug", "hunter3hunter3"):
        project.bare("cmake", "-GNinja", "-Bout", f"-DCMAKE_BUILD_TYPE={kind}", f"-DCMAKE_C_FLAGS=-DAPI_TOKEN={token}")
        project.watch("ninja", "-C", "out")
        runs.append(project.status()["id"])
    text = project.call("diff", *runs).stdout.decode()
    assert "steps' commands: 1 of 2 changed, for example CMakeFiles/a.dir/a.c.o\n  - -O3 -DNDEBUG\n  + -g\n" in text
    assert "hunter" not in text
    assert {step["output"]: step["command_changed"] for step in project.json("diff", *runs)["steps"]} == {"CMakeFiles/a.dir/a.c.o": True, "liba.a": False}
    assert f"buildsitter diff {runs[0]} {runs[1]}".encode() in project.call("diff", status=2).stderr
