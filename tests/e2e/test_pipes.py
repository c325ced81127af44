"""A pipe that belongs to the build is never opened, and one that the user names is."""
import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from harness import alive, gate, manifest, until


@contextlib.contextmanager
def untouched_pipes(project, *names):
    """Each has a writer that waits for a reader. Any open, however short, would end that wait."""
    writers = []
    try:
        for name in names:
            (project.dir / name).parent.mkdir(parents=True, exist_ok=True)
            os.mkfifo(project.dir / name, 0o755)
            writers.append(subprocess.Popen(["sh", "-c", 'echo; : > "$0"', name], cwd=project.dir, stdout=subprocess.PIPE))
            writers[-1].stdout.readline()
        yield
        assert [name for name, writer in zip(names, writers) if not alive(writer.pid)] == []
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()


def our_helpers(project):
    found = []
    for arguments in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [arguments] if str(project.base / "home").encode() in arguments.read_bytes() else []
    return found


@pytest.mark.parametrize("tap", [[], ["--no-tap"]])
def test_a_manifest_that_is_a_pipe_is_left_to_ninja(project, tap):
    os.mkfifo(project.dir / "pipe")
    project.write("text", manifest(("out", gate("go") + "; touch out")))
    project.detach(*tap, "--", "sh", "-c", "cat text > pipe & ninja -f pipe")
    until(lambda: project.json("steps"))
    project.write("go")
    assert project.finish()["state"] == "succeeded" and (project.dir / "out").exists()
    until(lambda: not our_helpers(project))


def test_no_file_that_we_look_for_is_opened_if_it_is_a_pipe(project):
    project.write("main.ninja", manifest(("out", "echo 'a.c:1:1: error: wrong'; ./tool; false")))
    names = ["CMakeCache.txt", "build/CMakeCache.txt", "meson-info/meson-info.json", "meson-private/cmd_line.txt", "CMakeLists.txt",
             "setup.py", "pyproject.toml", "Makefile", "build.ninja", "a.c", "tool", "dist/a-1-py3-none-any.whl", ".python-version"]
    with untouched_pipes(project, *names):
        project.watch("ninja", "-f", "main.ninja", status=1)
        for command in "explain", "report", "doctor":
            project.call(command, status=None)
        until(lambda: not our_helpers(project))


def test_the_forecast_opens_no_pipe_that_a_manifest_names(project):
    project.write("one/build.ninja", "include part\n")
    project.write("two/build.ninja", manifest(("out", "true", "", "depfile = out.d", "rspfile = out.rsp", "rspfile_content = x")))
    project.write("two/out")
    with untouched_pipes(project, "one/part", "two/out.d", "two/out.rsp", "two/.ninja_log", "two/.ninja_deps"):
        for folder in "one", "two":
            project.call("doctor", "--no-probes", "--build-dir", folder, status=None)


def test_a_pipe_that_the_user_names_is_used(project):
    def shell(script):
        return project.bare("bash", "-c", script, *project.program, status=None).stdout

    assert b"undeclared" in shell(""""$0" explain <(echo "a.c:1:1: error: 'x' undeclared")""")
    assert b'"checks"' in shell('"$0" doctor --json --env <(env)')
    assert shell('mkfifo log; "$0" --log log -- echo copied >/dev/null 2>&1 & cat log; wait') == b"copied\n"
