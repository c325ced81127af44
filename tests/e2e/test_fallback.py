"""Without the tap, steps come from the text and the process tree."""
import re

import pytest
from harness import FIXTURES, gate, manifest, until
from samples import CMAKE_STEPS, configure, write_cmake


def test_ninja_without_the_tap(project, any_ninja):
    project.write("build.ninja", manifest(
        ("quick", "echo said quickly; touch quick"),
        ("slow", f"{gate('go')}; echo said slowly; touch slow", "quick"),
        ("bad", "echo it broke; exit 5", "slow"),
        ("never", "true", "bad"),
    ))
    project.detach("--no-tap", "--", any_ninja)
    project.await_step("slow")
    status = project.status()
    assert (status["finished"], status["total"], status["approximate"]) == (1, 4, True)
    project.write("go")
    project.call("wait", status=None)
    steps = project.json("steps")
    assert [(step["output"], step["state"]) for step in steps] == [("quick", "succeeded"), ("slow", "succeeded"), ("bad", "failed")]
    assert [project.log(name) for name in ("quick", "slow", "bad")] == [b"said quickly\n", b"said slowly\n", b"it broke\n"]
    assert steps[2]["command"] == "echo it broke; exit 5"
    assert steps[2]["exit_code"] == (5 if "1.13" in any_ninja else None)


@pytest.mark.parametrize("status_format", ["", "%p %es (%f of %t) "])
def test_cmake_and_ninja_without_the_tap(project, status_format):
    write_cmake(project, "include(CheckIncludeFile)\ncheck_include_file(stdio.h HAS_STDIO)\n")
    script = "cmake -S src -B build -G Ninja && cmake --build build"
    project.call("--no-tap", "--", "sh", "-c", script, env={"NINJA_STATUS": status_format} if status_format else {})
    assert sorted(step["output"] for step in project.json("steps")) == sorted(CMAKE_STEPS)
    status = project.status()
    assert (status["finished"], status["total"], status["source"]["dir"]) == (6, 6, str(project.dir / "src"))


def test_a_nested_ninjas_lines_are_its_steps_output(project):
    project.write("build.ninja", manifest(("a", "true"), ("outer", "ninja -C inner", "a"), ("z", "true", "outer")))
    project.write("inner/build.ninja", manifest(*((f"in{n}", "true") for n in range(5))))
    project.call("--no-tap", "--", "ninja")
    assert [step["output"] for step in project.json("steps")] == ["a", "outer", "z"]
    assert project.log("outer").count(b"make in") == 5


def test_cmake_makefiles(project):
    write_cmake(project)
    project.write("src/table.sh", f"{gate('../go')}\necho 'int table;' > table.c\n")
    project.write("src/main.c", "int main(void) { return missing; }\n")
    configure(project, generator="Unix Makefiles")
    project.detach("--", "cmake", "--build", "build", "-j2")
    project.await_step("table.c")
    until(lambda: "table.sh" in (project.steps()["table.c"]["command"] or ""))
    project.write("go")
    status = project.finish(2)
    percent = int(re.findall(rb"\[ *(\d+)%\]", project.log())[-1])
    assert (status["percent"], status["total"], status["build_dir"]) == (percent, None, str(project.dir / "build"))
    states = {name: step["state"] for name, step in project.steps().items()}
    assert states == {name: "failed" if "main" in name else "succeeded" for name in CMAKE_STEPS - {"app"}}
    assert b"missing" in project.log("main.c.o")


def test_plain_make(project):
    project.write("a.c", "#warning about a\nint a;\n")
    project.write("Makefile", f"check: a.o\n\t@{gate('go')}; echo the check failed; exit 4\n")
    project.detach("--", "make")
    until(lambda: any(step["state"] == "running" and "until" in step["output"] for step in project.json("steps")))
    project.write("go")
    project.finish(2)
    assert [(step["output"], step["state"], step["exit_code"]) for step in project.json("steps")] == [
        ("a.o", "succeeded", 0), ("check", "failed", 4)]
    assert b"about a" in project.log("a.o")
    assert b"the check failed" in project.log("check")


def test_msbuild_output(project):
    project.watch("sh", "-c", f"cat '{FIXTURES}/logs/msbuild.txt'; exit 1", status=1)
    assert [(step["output"], step["state"]) for step in project.json("steps")] == [
        ("codec.cpp", "succeeded"), (r"C:\work\relay\build\Release\codec.lib", "succeeded"),
        ("socket.cpp", "failed"), ("main.cpp", "succeeded"), ("tool.vcxproj", "failed")]
    assert b"C2065" in project.log("socket.cpp")


def test_a_command_of_no_known_kind(project, terminal):
    window = terminal("--", "sh", "-c", "echo working on it; sleep 271")
    window.shows("working on it", "Processes (2)", "running")
    assert any(re.match(r" +sleep 271 +[\d.]+[KM] +\d+%", line) for line in window.lines())
    status = project.status()
    assert (status["finished"], status["total"], status["phase"], project.json("steps")) == (None, None, None, [])
