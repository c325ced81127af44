"""Builds through real ccache, sccache and distcc."""
import json
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, gate, manifest, require, until
from windows import BUILD, windows_path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    return any(line.split()[1].endswith(f":{port:04X}") and line.split()[3] == "0A" for line in Path("/proc/net/tcp").read_text().splitlines())


def write_sources(project, compiler):
    for name in "abc":
        project.write(f"{name}.c", f"int {name}(void) {{ return 1; }}\n")
    project.write("build.ninja", manifest(*((f"{name}.o", f"{compiler} -c {name}.c -o {name}.o", f"{name}.c") for name in "abc")))


def clean(project):
    objects = {path.name: path.read_bytes() for path in project.dir.glob("*.o")}
    for name in objects:
        (project.dir / name).unlink()
    return objects


def rates(project):
    return [(cache["name"], cache["hits"], cache["misses"]) for cache in project.status()["caches"]]


@pytest.fixture
def ccache(project):
    require(shutil.which("ccache"), "ccache is not installed")
    project.env = {name: value for name, value in project.env.items() if not name.startswith("CCACHE_")}
    project.env["CCACHE_DIR"] = str(project.base / "ccache")
    write_sources(project, "ccache cc")


def twice(command):
    """On a busy machine, the server of sccache 0.4 now and then dies as it starts."""
    return f"{command} || {command}"


@pytest.fixture
def sccache(project):
    require(shutil.which("sccache"), "sccache is not installed")
    port = free_port()
    project.env = {name: value for name, value in project.env.items() if not name.startswith("SCCACHE_")}
    project.env.update(SCCACHE_DIR=str(project.base / "sccache"), SCCACHE_SERVER_PORT=str(port), SCCACHE_IDLE_TIMEOUT="300")
    # A busy machine can need more than the usual ten seconds.
    project.env["SCCACHE_CONF"] = str(project.write("../sccache.toml", f"server_startup_timeout_ms = {PATIENCE * 1000}\n"))
    write_sources(project, "sccache cc")
    yield port
    if listens(port):
        project.bare("sccache", "--stop-server")


def test_ccache_hits_of_this_run_alone(project, terminal, ccache):
    project.bare("ninja")
    objects = clean(project)
    assert b"ccache: 100% hits (3 of 3)\n" in project.watch("ninja").stderr
    assert clean(project) == objects
    project.write("c.c", "int changed;\n")
    project.watch("ninja")
    assert project.status()["caches"] == [{"name": "ccache", "hits": 2, "misses": 1, "hit_percent": 67}]
    counters = dict(line.split() for line in project.bare("ccache", "--print-stats").stdout.decode().splitlines())
    assert int(counters["direct_cache_hit"]) + int(counters["preprocessed_cache_hit"]) == 5 and counters["cache_miss"] == "4"
    window = terminal("open")
    window.shows("succeeded")
    window.press("0")
    window.shows("ccache: 67% hits (2 of 3)")
    assert b"% hits" not in project.watch("ninja").stderr and rates(project) == []


def test_ccache_under_make_in_disguise_and_zeroed_by_the_build(project, ccache):
    project.write("Makefile", "all: a.o b.o\n%.o: %.c\n\t@ccache/gcc -c $< -o $@\n")
    (project.dir / "ccache").mkdir()
    (project.dir / "ccache/gcc").symlink_to(shutil.which("ccache"))
    for counts in (0, 2), (2, 0):
        project.watch("make")
        assert rates(project) == [("ccache", *counts)]
        clean(project)
    project.watch("sh", "-c", "ccache -z && ninja")
    assert sum(rates(project)[0][1:]) == 3


def test_the_rate_shows_while_the_build_runs_and_only_for_one_that_uses_the_cache(project, ccache):
    project.write("other.ninja", "builddir = other\n" + manifest(("idle", gate("go"))))
    bystander = project.detach("--", "ninja", "-f", "other.ninja")
    project.await_step("idle")
    project.write("Makefile", f"waits:\n\t{gate('go')}\n".replace("$", "$$"))
    under_make = project.detach("--", "make")
    project.detach("--", "sh", "-c", f"ninja; {gate('go')}")
    until(lambda: rates(project) == [("ccache", 0, 3)])
    project.write("go")
    assert project.json("wait", bystander)["caches"] == project.json("wait", under_make)["caches"] == []


def test_asking_the_cache_leaves_the_builds_signals_as_they_were(project, ccache):
    def prepare():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    ignored = project.watch("grep", "SigIgn", "/proc/self/status", preexec_fn=prepare).stdout.split()[1]
    assert int(ignored, 16) >> (signal.SIGCHLD - 1) & 1


def test_sccache_with_a_server_that_the_build_starts_and_one_that_runs_already(project, sccache):
    project.watch("echo", "sccache")
    assert not listens(sccache) and rates(project) == []
    project.watch("sh", "-c", twice("ninja -j1"))
    assert rates(project) == [("sccache", 0, 3)]
    objects = clean(project)
    assert b"sccache: 100% hits (3 of 3)\n" in project.watch("ninja").stderr
    assert clean(project) == objects
    stats = json.loads(project.bare("sccache", "--show-stats", "--stats-format=json").stdout)["stats"]
    assert (stats["compile_requests"], sum(stats["cache_hits"]["counts"].values())) == (6, 3)


def test_distcc_compiles_on_its_server(project):
    require(shutil.which("distccd"), "distcc is not installed")
    port = free_port()
    write_sources(project, "distcc gcc")
    project.env.update(DISTCC_HOSTS=f"127.0.0.1:{port}", DISTCC_FALLBACK="0", DISTCC_DIR=str(project.base))
    with open(project.base / "served", "wb") as log:
        server = subprocess.Popen(["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level=info", "--listen=127.0.0.1", f"--port={port}",
                                   "--allow=127.0.0.1", "--jobs=2"], env={**project.env, "TMPDIR": "/tmp"}, stderr=log, cwd="/", start_new_session=True)
    try:
        until(lambda: listens(port), (project.base / "served").read_text)
        bare = project.bare("ninja", "-j1").stdout
        objects = clean(project)
        assert project.watch("ninja", "-j1").stdout == bare
        assert b"no work to do" in project.bare("ninja").stdout
        assert clean(project) == objects and len(objects) == 3
        assert [step["state"] for step in project.steps().values()] == ["succeeded"] * 3
        until(lambda: (project.base / "served").read_text().count("COMPILE_OK") == 6, (project.base / "served").read_text)
    finally:
        server.terminate()
        server.wait()


def install_stand_in(project, name, before, after):
    (project.base / "bin").mkdir()
    shutil.copy(BUILD / "tests/cache_stand_in.exe", project.base / f"bin/{name}.exe")
    project.env["WINEPATH"] += ";" + windows_path(project.base / "bin")
    project.write("counters", before)
    project.write("after", after)
    project.write("build.ninja", manifest(("a.obj", f"{name} after")))


@pytest.mark.windows
def test_ccaches_counters_on_windows(project):
    install_stand_in(project, "ccache", "cache_miss\t5\ndirect_cache_hit\t1\n", "cache_miss\t6\ndirect_cache_hit\t4\n")
    assert b"ccache: 75% hits (3 of 4)" in project.watch("ninja").stderr


@pytest.mark.windows
def test_sccache_is_asked_on_windows_only_if_its_server_listens(project):
    before, after = (json.dumps({"stats": {"cache_hits": {"counts": {"C/C++": hits}}, "cache_misses": {"counts": {}}}}) for hits in (1, 3))
    install_stand_in(project, "sccache", before, after)
    port = free_port()
    project.env["SCCACHE_SERVER_PORT"] = str(port)
    project.watch("ninja")
    assert not (project.dir / "asked").exists()
    project.write("counters", before)
    with socket.create_server(("127.0.0.1", port)):
        project.watch("ninja")
    assert rates(project) == [("sccache", 2, 0)]
