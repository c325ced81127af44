"""Verdicts on silent steps, the Load view, and warnings about memory and disk."""
import re

import pytest
from harness import PYTHON, both, gate, manifest, require_namespaces, until
from windows import WindowsProject

OURS = ("memory-low", "out-of-memory", "step-killed", "disk-low", "stalled", "same-folder", "notify-failed")

STEP = """import os, sys, time
deed, name = sys.argv[1:]
open(name + ".pid", "w").write(str(os.getpid()))
held = b"x" * (64 << 20) if deed == "hold" else None
while not os.path.exists("go"):
    if deed == "spin":
        sum(range(200000))
    elif deed == "block":
        time.sleep(3600)
    elif deed == "talk":
        print("still here", flush=True)
    time.sleep(0 if deed == "spin" else 0.1)
    if os.path.exists(name + ".refuse"):
        print("a.cpp(1): fatal error C1060: compiler is out of heap space")
        sys.exit(2)
"""


def write_steps(project, **deeds):
    python = "python" if isinstance(project, WindowsProject) else PYTHON
    project.write("step.py", STEP)
    project.write("build.ninja", manifest(*((name, f"{python} step.py {deed} {name}") for name, deed in deeds.items())))


def checks(project):
    return {check["id"]: check for check in project.status()["checks"] if check["id"] in OURS}


def verdicts(project):
    return {entry["output"]: entry["verdict"] for entry in project.status()["silent"]}


def in_namespace(project, script):
    require_namespaces()
    return project.bare("unshare", "-rm", "sh", "-ec", script, *project.program)


@both
def test_a_silent_step_is_working_then_waiting_then_stalled(project, terminal, system):
    write_steps(project, busy="spin", idle="block", loud="talk")
    project.detach("--", "ninja", "-j3", env={"BUILDSITTER_STALL_SECONDS": "1"})
    until(lambda: verdicts(project) == {"busy": "working", "idle": "stalled"}, lambda: verdicts(project))
    assert until(lambda: checks(project).get("stalled"))["summary"].startswith("idle has stalled: python")
    window = terminal("open", size=(120, 40))
    window.shows("working", "stalled", "still here")
    window.press("0")
    window.shows("step.py spin busy", "step.py block idle", "step.py talk loud", "uses no CPU", "uses the CPU",
                 "Memory: peak", "Parallelism", "idle has stalled")
    assert window.property("pane_title").startswith("stalled: ")
    assert "stalled)" in project.call("status").stdout.decode()
    project.call("stop")
    assert not checks(project) and project.status()["silent"] == []


def test_a_stall_of_several_steps_counts_them(project):
    write_steps(project, a="block", b="block", c="block")
    project.detach("--", "ninja", "-j3", env={"BUILDSITTER_STALL_SECONDS": "1"})
    until(lambda: checks(project).get("stalled", {}).get("summary", "").endswith("; 2 more steps have stalled too"), lambda: checks(project))


def write_after_a_nested_build(project, command, *names):
    project.write("inner.ninja", manifest(("probe", "true")))
    project.write("build.ninja", manifest(*((name, f"mkdir {name}.dir; ninja -C {name}.dir -f ../inner.ninja; exec {command} {name}")
                                            for name in names)))


def test_steps_whose_nested_builds_are_over_count_as_stalled(project):
    project.write("step.py", STEP)
    write_after_a_nested_build(project, f"{PYTHON} step.py block", "a", "b")
    project.detach("--", "ninja", "-j2", env={"BUILDSITTER_STALL_SECONDS": "1"})
    until(lambda: checks(project).get("stalled", {}).get("summary", "").endswith("; 1 more step has stalled too"), lambda: checks(project))


def test_steps_whose_nested_builds_are_over_count_as_jobs(project):
    project.write("step.py", STEP)
    write_after_a_nested_build(project, f"{PYTHON} step.py hold", "a", "b")
    project.detach("--", "ninja", "-j2", env={"BUILDSITTER_MEMORY_MB": "150"})
    until(lambda: "memory-low" in checks(project) and len(verdicts(project)) == 2)
    project.bare("kill", "-9", project.pid_in("a.pid"))
    assert until(lambda: checks(project).get("out-of-memory"))["summary"].endswith("with 2 steps running; MAX_JOBS=1 would have fitted")


@pytest.mark.parametrize("deed, verdict", [("block", "stalled"), ("spin", "working")])
def test_a_step_that_waits_for_a_process_that_it_left_behind(project, deed, verdict):
    project.write("step.py", STEP)
    project.write("build.ninja", manifest(("out", f"setsid -f {PYTHON} step.py {deed} daemon")))
    project.detach("--", "ninja", env={"BUILDSITTER_STALL_SECONDS": "1"})
    until(lambda: verdicts(project) == {"out": verdict}, lambda: verdicts(project))
    if verdict == "stalled":
        found = until(lambda: checks(project).get("stalled"))
        assert "holds its output open" in found["summary"] and found["evidence"].split() == [project.read("daemon.pid"), "python3"]


def test_waiting_is_no_stall_and_a_stopped_process_is(project):
    project.write("build.ninja", manifest(("nap", "sleep 3600"), ("frozen", "kill -STOP $$"), ("nest", "ninja -f inner.ninja")))
    project.write("inner.ninja", "builddir = inner\n" + manifest(("spin", "nice sh -c 'until [ -e go ]; do :; done'")))
    project.detach("--", "ninja", "-j3", env={"BUILDSITTER_STALL_SECONDS": "3000"})
    until(lambda: verdicts(project) == {"nap": "waiting", "frozen": "stalled", "nest": "working", "spin": "working"},
          lambda: verdicts(project))
    assert not checks(project)


def test_a_build_without_steps_gets_a_verdict_too(project, terminal):
    window = terminal("--", "sleep", "3600", env={"BUILDSITTER_STALL_SECONDS": "3000"})
    window.shows("running")
    window.press("0")
    window.shows("No step is running", "waiting: sleep is idle", "sleep 3600")
    assert verdicts(project) == {None: "waiting"}


def test_a_step_shows_its_usual_time_and_processes(project, terminal):
    project.write("build.ninja", manifest(("slow", f"sleep 0.3; {gate('go')}")))
    project.write("go")
    project.watch("ninja")
    (project.dir / "go").unlink()
    window = terminal("--", "ninja", size=(100, 40))
    window.shows("Running (1)")
    window.press("3")
    window.shows("usually ", "/bin/sh -c sleep")
    window.press("0")
    window.shows("[0 Load]", "usually ", "/bin/sh -c sleep")
    project.write("go")
    window.shows("Steps that needed most memory")
    window.press("Enter")
    window.shows("Step output")


@both
def test_low_memory_is_told_first_and_then_the_jobs_that_fit(project, terminal, system):
    limit = {"BUILDSITTER_MEMORY_MB": "300"}
    write_steps(project, a="hold", b="hold", c="hold", d="hold")
    project.detach("--", "ninja", "-j4", env=limit)
    assert "of 300M (BUILDSITTER_MEMORY_MB)" in until(lambda: checks(project).get("memory-low"))["summary"]
    until(lambda: [step["peak_rss_bytes"] for step in project.steps().values() if (step["peak_rss_bytes"] or 0) > 64 << 20][3:]
          and project.status()["memory"]["available_bytes"] < 30 << 20)
    if system == "linux":
        project.bare("kill", "-9", project.pid_in("c.pid"))
    else:
        project.write("c.refuse")
    until(lambda: checks(project).get("out-of-memory"), lambda: checks(project))
    project.write("go")
    project.finish(status=None)
    summary = checks(project)["out-of-memory"]["summary"]
    jobs = int(re.fullmatch(r"c .* memory with 4 steps running; MAX_JOBS=(\d) would have fitted", summary)[1])
    assert summary in project.call("status").stdout.decode() and f"-j{jobs}" in checks(project)["out-of-memory"]["fix"]
    advice = project.call("explain").stdout.decode()
    assert set(re.findall(r"MAX_JOBS\W+(\d+)", advice)) == {str(jobs)}, advice
    memory = project.status()["memory"]
    assert memory["fitting_jobs"] == jobs and memory["peak_bytes"] > 256 << 20
    largest = max(step["peak_rss_bytes"] for step in project.steps().values())
    assert jobs >= 2 and jobs * largest < 300 << 20
    window = terminal("open")
    window.shows("failed")
    window.press("0")
    window.shows(f"MAX_JOBS={jobs}", "of 300M", "█")


def test_the_job_count_is_revised_once_the_survivors_have_grown(project):
    project.write("vmstat", "oom_kill 3\n")
    project.write("step.py", STEP)
    survivor = f"{gate('grow')}; {PYTHON} step.py hold"
    project.write("build.ninja", manifest(("victim", f"{gate('die')}; printf 'oom_kill 4' 1<>vmstat; kill -9 $$"),
                                          *((name, f"{survivor} {name}") for name in "abc")))
    in_namespace(project, 'mount --bind vmstat /proc/vmstat; BUILDSITTER_MEMORY_MB=150 "$0" --detach -- ninja -j4')
    until(lambda: project.status()["memory"]["total_bytes"] and len(project.steps()) == 4)
    project.write("die")
    assert until(lambda: project.status()["memory"]["fitting_jobs"]) == 3
    project.write("grow")
    until(lambda: (project.steps()["a"]["peak_rss_bytes"] or 0) > 64 << 20)
    project.write("go")
    assert project.finish(status=None)["memory"]["fitting_jobs"] == 1


def test_a_kill_with_memory_to_spare_is_not_blamed_on_memory(project):
    project.write("meminfo", "MemTotal: 67108864 kB\nMemAvailable: 60000000 kB\n")
    project.write("vmstat", "oom_kill 3\n")
    project.write("build.ninja", manifest(("victim", "kill -9 $$")))
    in_namespace(project, """mount --bind meminfo /proc/meminfo; mount --bind vmstat /proc/vmstat; mount -t tmpfs none /sys/fs/cgroup
        ! "$0" -- ninja""")
    assert {name: check["level"] for name, check in checks(project).items()} == {"step-killed": "info"}
    assert project.status()["memory"]["fitting_jobs"] is None


def test_a_cgroups_limit_and_the_kernels_count_of_kills_are_read(project):
    project.write("vmstat", "oom_kill 3\n")
    for folder, files in (("cgroup", ("memory.max", "memory.current")), ("cgroup/memory", ("memory.limit_in_bytes", "memory.usage_in_bytes"))):
        project.write(f"{folder}/{files[0]}", f"{64 << 20}\n")
        project.write(f"{folder}/{files[1]}", f"{32 << 20}\n")
    killer = "printf 'oom_kill 4' 1<>vmstat; echo 'g++: fatal error: Killed signal terminated program cc1plus'; exit 1"
    project.write("build.ninja", manifest(("big.o", f"{gate('go')}; {killer}")))
    in_namespace(project, 'mount --bind vmstat /proc/vmstat; mount --bind cgroup /sys/fs/cgroup; "$0" --detach -- ninja')
    until(lambda: project.status()["memory"]["total_bytes"])
    project.write("go")
    memory = project.finish(status=None)["memory"]
    assert (memory["total_bytes"], memory["available_bytes"], memory["limit"]) == (64 << 20, 32 << 20, "the cgroup's limit")
    assert re.match("big.o was killed for lack of memory; it does not fit even alone", checks(project)["out-of-memory"]["summary"])


def test_a_filling_disk_is_told_of_until_there_is_room_again(project):
    project.write("build.ninja", manifest(("out", f"{gate('../fill')}; fallocate -l 60M big; {gate('../free')}; rm big; {gate('../go')}")))
    in_namespace(project, 'mkdir small; mount -t tmpfs -o size=100M none small; "$0" --detach -- ninja -C small -f ../build.ninja')
    until(lambda: 99 << 20 < (project.status()["disk_free_bytes"] or 0) <= 100 << 20)
    assert not checks(project)
    project.write("fill")
    assert re.fullmatch(r"disk space is running out: 4\dM is free in .*small", until(lambda: checks(project).get("disk-low"))["summary"])
    project.write("free")
    until(lambda: not checks(project))
    project.write("go")
    project.finish()


@both
def test_a_healthy_build_gets_figures_and_no_warning(project, system):
    write_steps(project, only="talk")
    project.detach("--", "ninja")
    status = until(lambda: (found := project.status())["memory"]["peak_bytes"] and found)
    assert 0 < status["memory"]["available_bytes"] <= status["memory"]["total_bytes"] and status["disk_free_bytes"] > 0
    assert status["keeps_awake"] == (system == "windows")
    project.write("go")
    status = project.finish()
    assert not checks(project) and status["caches"] == [] and not status["keeps_awake"]


@pytest.mark.windows
def test_windows_may_be_left_to_sleep(project):
    write_steps(project, only="talk")
    project.detach("--", "ninja", env={"BUILDSITTER_ALLOW_SLEEP": "1"})
    assert not until(lambda: (found := project.status())["memory"]["total_bytes"] and found)["keeps_awake"]


def test_a_mistyped_setting_is_named_and_the_build_goes_on(project):
    said = project.watch("true", env={"BUILDSITTER_MEMORY_MB": "16G"}).stderr
    assert b"BUILDSITTER_MEMORY_MB is '16G', and not a whole number" in said


@both
def test_a_second_build_in_one_folder_is_told_of_the_first(project, system):
    write_steps(project, idle="block")
    project.write("other/build.ninja", manifest(("idle", project.read("build.ninja").partition("step.py")[0].rpartition("= ")[2] + "../step.py block idle")))
    first = project.detach("--", "ninja")
    until(lambda: project.steps(first))
    other = project.detach("--", "ninja", "-C", "other")
    until(lambda: verdicts(project))
    assert not checks(project)
    project.call("stop", other)
    project.detach("--", "ninja")
    assert until(lambda: checks(project).get("same-folder"))["fix"] == f"buildsitter stop {first}"
    for command in "stop", "status":
        assert f"run {first}, from the same folder, is still running".encode() in project.call(command).stderr
