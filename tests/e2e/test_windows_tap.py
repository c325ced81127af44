"""The tap in an unmodified ninja.exe."""
import time

import pytest
from harness import manifest, until
from windows import say

pytestmark = pytest.mark.windows


def test_unfinished_output_of_parallel_steps(project):
    project.write("build.ninja", manifest(("obj/left.obj", say("left")), ("right.obj", say("right"))))
    project.detach("--", "ninja", "-j2")
    project.await_log("obj\\left.obj", b"left")
    project.await_log("right.obj", b"right")
    assert (project.status()["finished"], project.status()["total"]) == (0, 2)
    project.write("go")
    assert not project.finish()["approximate"]
    assert {(step["state"], step["exit_code"]) for step in project.json("steps")} == {("succeeded", 0)}


@pytest.mark.parametrize("command", [
    ["build"],
    ["python", "-c", "import os; os.system('ninja')"],
    ["cmake", "--build", "narrow", "ninja"],
])
def test_ninja_as_a_grandchild(project, command):
    project.probe_as("cmake.exe")
    project.write("build.bat", "@python setup.py\r\n")
    project.write("setup.py", "import subprocess; subprocess.check_call('cmake --build wide ninja')")
    project.write("build.ninja", manifest(("out", "cmd /c echo hello")))
    project.watch(*command)
    assert [(step["output"], step["approximate"]) for step in project.json("steps")] == [("out", False)]
    assert project.log("out") == b"hello\r\n"


def test_incremental_counts_and_no_work_either_way(project):
    project.write("a.c")
    project.write("b.c")
    project.write("build.ninja", manifest(
        ("obj\\a.obj", "cmd /c echo a > obj\\a.obj", "a.c"), ("b.obj", "cmd /c echo b > b.obj", "b.c"),
        ("app", f"cmd /c {say('linking')} > app", "obj\\a.obj b.obj")))
    project.write("go")
    project.watch("ninja")
    assert b"no work to do" in project.wine("ninja").stdout
    time.sleep(0.05)
    project.write("b.c", "changed")
    (project.dir / "go").unlink()
    project.detach("--", "cmd", "/c", "ninja > NUL")
    project.await_step("app")
    assert (project.status()["finished"], project.status()["total"]) == (1, 2)
    project.write("go")
    project.finish()
    project.write("a.c", "changed")
    project.wine("ninja")
    assert b"no work to do" in project.watch("ninja").stdout


def test_nested_ninjas_and_the_console_pool(project):
    project.write("inner/build.ninja", manifest(("in", "cmd /c echo deep")))
    project.write("build.ninja", manifest(
        ("loud", "cmd /c echo on the console", "", "pool = console"), ("outer", "cmd /c cd inner && ninja", "loud")))
    project.watch("ninja")
    assert {name: step["parent"] for name, step in project.steps().items()} == {"loud": None, "outer": None, "in": "outer"}
    assert (project.log("loud"), project.log("in")) == (b"on the console\r\n", b"deep\r\n")


@pytest.mark.parametrize("prefix, encoding", [(None, "ascii"), ("メモ: インクルード ファイル:", "cp932"), ("Hinweis: Einlesen der Datei:", "cp850")])
def test_show_includes_stays_out_of_step_logs(project, prefix, encoding):
    mark = (prefix or "Note: including file:").encode(encoding)
    output = mark + b" a.h\r\nN\r\n" + mark + b"  b.h\r\nwarning C4267: kept\r\n" + mark[:3]
    project.write("cl.py", f"import sys, time\nfor n in range(0, 200, 7):\n"
                           f"    sys.stdout.buffer.write({output!r}[n:n + 7]); sys.stdout.flush(); time.sleep(0.01)")
    head = b"msvc_deps_prefix = " + mark + b"\n" if prefix else b""
    project.write("build.ninja", head + manifest(("a.obj", "python cl.py", "", "deps = msvc"), ("other", "python cl.py")).encode())
    project.watch("ninja")
    assert project.log("a.obj") == b"N\r\nwarning C4267: kept\r\n" + mark[:3]
    assert project.log("other") == output


def test_a_tap_that_cannot_load_gives_way_to_the_fallback(project):
    project.write("build.ninja", manifest(("out", "cmd /c echo hello")))
    result = project.watch("ninja", env={"WINEDLLOVERRIDES": "buildsitter-tap=d"})
    assert b"the tap did not load" in result.stderr and b"steps are approximate" in result.stderr
    assert project.log("out").split() == [b"hello"]


def test_only_drivers_get_the_tap(project):
    project.probe_as("make.exe")
    project.probe_as("cmake.exe")
    project.write("build.ninja", manifest(("out", "tap_probe loaded")))
    tapped, clean = project.watch("make", "loaded").stdout, project.wine("make", "loaded").stdout
    assert tapped != clean
    assert project.watch("cmake", "loaded").stdout == clean
    project.watch("ninja")
    assert project.log("out") == clean


@pytest.mark.parametrize("arguments", [["suspended", "make exit 0"], ["errors", "make exit 0"], ["wide", "make state"]])
def test_a_driver_sees_no_difference(project, arguments):
    project.probe_as("make.exe")
    watched = project.python("subprocess.call([exe, '--', 'make', *sys.argv[1:]])", *arguments).stdout
    assert watched and watched == project.python("subprocess.call(['make', *sys.argv[1:]])", *arguments).stdout


def test_the_tap_goes_inert_when_its_run_ends(project):
    project.probe_as("make.exe")
    project.watch("python", "-c", "import subprocess; subprocess.Popen(['make', 'after', 'go', 'make loaded'], stdout=open('verdict', 'w'))")
    project.write("go")
    clean = project.wine("make", "loaded").stdout
    until(lambda: (project.dir / "verdict").read_bytes().endswith(clean), lambda: project.read("verdict"))
