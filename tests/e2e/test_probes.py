"""Probes and questions leave nothing behind that a build meets."""
import json
import socket
import subprocess

import pytest
from checks import cmake_project, doctor, forget_settings, stored
from harness import PYTHON, alive, gate, manifest, until
from test_caches import ccache, free_port, listens, sccache, twice  # noqa: F401
from windows import windows_path


@pytest.fixture(autouse=True)
def own_temporary_folder(project, tmp_path_factory):
    """It is short, since sccache makes a socket there, whose path may have only 107 bytes."""
    forget_settings(project)
    project.env["TMPDIR"] = str(tmp_path_factory.mktemp("t"))
    (project.base / "tmp").symlink_to(project.env["TMPDIR"])


def wrapper(project, text):
    # A fixture's manifest would name another compiler.
    (project.dir / "build.ninja").unlink(missing_ok=True)
    project.env["CC"] = project.env["CXX"] = str(project.write("bin/cc", f"#!/bin/sh\n{text}\n", executable=True))


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def processes_with(project, text):
    found = project.bare("sh", "-c", 'grep -lsF -e "$0" /proc/[0-9]*/environ', text, status=None, env={"TMPDIR": "/"}).stdout
    return [path for path in found.decode().split() if alive(path.split("/")[2])]


SCCACHE_WRAPPERS = pytest.mark.parametrize("text, is_probed", [
    ('exec sccache gcc "$@"', True),
    ('exec /usr/bin/sccache gcc "$@"', True),
    ('. "${0%/*}/settings"; sccache --start-server 2>/dev/null; exec sccache gcc "$@"', True),
    ('SCCACHE_SERVER_PORT=@PORT@ exec /usr/bin/sccache gcc "$@"', False),
], ids=["on-path", "full-path", "own-settings", "own-port"])


def sccache_wrapper(project, text, port):
    project.write("bin/settings", f"export SCCACHE_SERVER_PORT={port} SCCACHE_DIR={project.env['SCCACHE_DIR']}\n")
    wrapper(project, text.replace("@PORT@", str(port)))


@SCCACHE_WRAPPERS
def test_doctor_starts_no_sccache_and_counts_in_none(project, sccache, text, is_probed):  # noqa: F811
    sccache_wrapper(project, text, sccache)
    verdict = doctor(project)
    assert verdict.problems == {} and ("compiled an object" in repr(verdict)) == is_probed
    assert not processes_with(project, project.env["TMPDIR"]) and not files_in(project.base / "tmp")
    assert not listens(sccache) and not (project.base / "sccache").exists()
    project.bare("sh", "-c", twice("sccache --start-server"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    doctor(project)
    assert json.loads(project.bare("sccache", "--show-stats", "--stats-format=json").stdout)["stats"]["compile_requests"] == 0


@SCCACHE_WRAPPERS
def test_a_build_gets_an_sccache_of_its_own_after_the_probes(project, sccache, text, is_probed):  # noqa: F811
    sccache_wrapper(project, text, sccache)
    project.write("build.ninja", manifest(("a.o", f"{gate('go')}; {twice('bin/cc -c a.c')}")))
    project.detach("--strict", "--", "ninja")
    until(lambda: stored(project) and "Ninja" in stored(project).document["versions"])
    assert not listens(sccache)
    project.write("go")
    project.finish()
    project.bare("bin/cc", "-c", "b.c")
    stats = json.loads(project.bare("sccache", "--show-stats", "--stats-format=json").stdout)["stats"]
    assert stats["compile_requests"] == 2 and sum(stats["cache_misses"]["counts"].values()) == 2


def test_asking_for_sccaches_counters_starts_no_server(project, sccache):  # noqa: F811
    """Something listens on the port, but not where sccache calls."""
    with socket.create_server(("127.0.0.2", sccache)):
        project.watch("true")
    assert not listens(sccache)


@pytest.mark.parametrize("launcher", ["ccache", "distcc"])
def test_no_cache_log_or_side_file_is_written(project, ccache, launcher):  # noqa: F811
    project.bare("ninja")
    wrapper(project, f'exec {launcher} clang "$@"')
    (project.base / "own").mkdir()
    for name in "CCACHE_LOGFILE", "CCACHE_STATSLOG", "DISTCC_LOG", "DEPENDENCIES_OUTPUT", "CC_PRINT_OPTIONS_FILE":
        project.env[name] = str(project.base / "own" / name)
    project.env.update(HOME=str(project.base / "own"), CC_PRINT_OPTIONS="1")
    before = files_in(project.base)
    assert "compiled an object" in repr(doctor(project))
    assert files_in(project.base) == before
    project.watch("true")
    assert not files_in(project.base / "own")


def test_python_writes_no_bytecode_even_if_it_ignores_variables(project):
    project.write("modules/extra.py")
    project.bare(PYTHON, "-m", "venv", "--without-pip", "venv")
    packages = next(project.dir.glob("venv/lib/*/site-packages"))
    (packages / "extra.pth").write_text(f"{project.dir}/modules\nimport extra\n")
    project.write("bin/python", f'#!/bin/sh\nexec {project.dir}/venv/bin/python -E "$@"\n', executable=True)
    assert "Python" in doctor(project, PATH=f"{project.dir}/bin:/usr/bin").document["versions"]
    assert not list(project.dir.rglob("__pycache__"))


def write_server_wrapper(project, start="setsid"):
    """The first compile starts a server. Each one needs that server, and the folder that it was started with."""
    project.write("server", f"trap 'rm {project.dir}/pid; exit' TERM; echo $$ > {project.dir}/pid; while :; do sleep 0.02; done")
    wrapper(project, f"""if [ ! -e {project.dir}/pid ]; then
    echo "$TMPDIR" > {project.dir}/folder
    {start} /bin/sh {project.dir}/server >/dev/null 2>&1 &
    until [ -s {project.dir}/pid ]; do sleep 0.02; done
    cp {project.dir}/pid {project.dir}/first
fi
kill -0 "$(cat {project.dir}/pid)" && [ -d "$(cat {project.dir}/folder)" ] && exec gcc "$@\"""")


@pytest.mark.parametrize("start", ["setsid", "env -i setsid", "env -C / setsid"])
def test_doctor_ends_a_server_that_a_probe_started(project, start):
    write_server_wrapper(project, start)
    cmake_project(project)
    assert doctor(project).problems == {}
    assert not alive(project.pid_in("first")) and not (project.dir / "pid").exists()
    assert not files_in(project.base / "tmp")


def test_doctor_spares_a_process_that_only_looks_like_a_probes(project):
    wrapper(project, f'echo "$TMPDIR" > {project.dir}/new; mv {project.dir}/new {project.dir}/folder; {gate(project.dir / "go")}; exec gcc "$@"')
    with project.popen("doctor") as checking:
        until((project.dir / "folder").exists)
        folder = project.read("folder").strip()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=folder, env={"TMPDIR": folder}) as other:
            project.write("go")
            checking.communicate()
        assert other.returncode == 0


def test_a_server_that_the_build_shares_with_a_probe_lasts_as_long_as_the_build(project):
    write_server_wrapper(project)
    project.write("a.c", "int a;\n")
    project.write("build.ninja", manifest(("a.o", f"{gate('go')}; {twice('bin/cc -c a.c')}")))
    project.detach("--strict", "--", "ninja")
    until(lambda: stored(project) and "compiled an object" in repr(stored(project)))
    assert alive(project.pid_in("first"))
    project.write("go")
    project.finish()
    assert not alive(project.pid_in("first")) and not files_in(project.base / "tmp")


LEAVES_A_SERVER = r"""#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
int main(int count, char **words) {
    if (count > 1 && words[1][0] == 's') Sleep(600 * 1000);
    char self[999], line[] = "gcc serve";
    STARTUPINFOA start = {sizeof start};
    PROCESS_INFORMATION server;
    GetModuleFileNameA(NULL, self, sizeof self);
    /* It is put in the probes' job just after its start. The job before that lets its children go. */
    for (JOBOBJECT_EXTENDED_LIMIT_INFORMATION job;
         QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL) && job.BasicLimitInformation.LimitFlags;) Sleep(5);
    if (!CreateProcessA(self, line, 0, 0, FALSE, DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP, 0, 0, &start, &server)) return 1;
    fprintf(fopen(getenv("SERVERS"), "a"), "%lu %s\n", server.dwProcessId, getenv("SCCACHE_SERVER_PORT"));
    return 0;
}
"""


@pytest.mark.windows
def test_doctor_ends_a_server_that_a_probe_started_on_windows(project):
    project.write("gcc.c", LEAVES_A_SERVER)
    subprocess.run(["x86_64-w64-mingw32-gcc", "gcc.c", "-o", "gcc.exe"], cwd=project.dir, check=True)
    port = str(free_port())
    doctor(project, CC=windows_path(project.dir / "gcc.exe"), SERVERS=windows_path(project.dir / "servers"), SCCACHE_SERVER_PORT=port)
    servers = [line.split() for line in project.read("servers").splitlines()]
    assert servers and all(not project.is_running(pid) and given != port for pid, given in servers)


def test_a_long_temporary_folder_does_not_fail_a_probe_through_sccache(project, sccache):  # noqa: F811
    sccache_wrapper(project, 'exec /usr/bin/sccache gcc "$@"', sccache)
    folder = project.base / ("long" * 20)
    folder.mkdir()
    verdict = doctor(project, TMPDIR=folder)
    assert verdict.problems == {} and "compiled an object" in repr(verdict) and not files_in(folder)


def test_a_probe_is_tried_again_when_sccache_hangs_once(project):
    wrapper(project, f'# As sccache does.\nmkdir {project.base}/hung 2>/dev/null && exec sleep 600\nexec gcc "$@"')
    verdict = doctor(project)
    assert verdict.problems == {} and "compiled an object" in repr(verdict) and (project.base / "hung").exists()
