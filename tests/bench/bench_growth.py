"""How our CPU time grows with a build's targets and folders."""
from __future__ import annotations

import ctypes
import os
import re
import resource
import shutil
import statistics
import subprocess
from typing import Callable

from harness import PROGRAM, Folder, Terminal, folder, main, report

ROUNDS = 3
PR_SET_CHILD_SUBREAPER = 36
# Each writes a project of that size and returns the shell command that builds it.
Shape = Callable[[Folder, int], str]


def cpu_of(work: Callable[[], object]) -> float:
    """Of every process that `work` starts. Our helpers leave their parents, so they are adopted and waited for."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    try:
        while os.wait():
            pass
    except ChildProcessError:
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def watch(where: Folder, command: str, status: int) -> float:
    """The CPU time of the dashboard and the helpers, without the build's own."""
    def work() -> None:
        script = f"{command}; times > ../used; echo 'a.c:1:1: error: the end'; exit {status}"
        with Terminal(where, PROGRAM, "--close", "--", "bash", "-c", script) as terminal:
            while terminal.process.poll() is None and terminal.idle(0.1):
                pass
            if terminal.process.wait() != status:
                raise RuntimeError(f"{command} was not watched to its end")

    total = cpu_of(work)
    used = re.findall(r"(\d+)m([\d.]+)s", (where.dir.parent / "used").read_text())
    return total - sum(60 * int(minutes) + float(seconds) for minutes, seconds in used)


def visit_views(where: Folder) -> None:
    with Terminal(where, PROGRAM, "open") as terminal:
        terminal.wait_for("Overview")
        terminal.press("2345678901q")
        while terminal.process.poll() is None and terminal.idle(0.1):
            pass


def measure(shape: Shape, count: int) -> dict[str, float]:
    """The second build has the history of the first, and fails, so that there is something to report."""
    with folder() as where:
        command = shape(where, count)
        costs = {"watching": watch(where, command, 0) + watch(where, command, 1)}
        readers: dict[str, Callable[[], object]] = {
            "status": lambda: where.seconds(PROGRAM, "status"),
            "report": lambda: where.seconds(PROGRAM, "report"),
            "every view": lambda: visit_views(where),
        }
        for name, reader in readers.items():
            costs[name] = statistics.median(cpu_of(reader) for _ in range(ROUNDS))
        return costs


def grow(shape: Shape, count: int, what: str) -> None:
    small, large = measure(shape, count), measure(shape, 10 * count)
    for name, cost in large.items():
        report(f"{10 * count:,} {what}: {name}", cost, "s", small[name], f"{count:,}", most_ratio=12)


def makefile_targets(where: Folder, count: int) -> str:
    """What CMake's Makefiles print. A real tree of this size would take far too long to build."""
    where.write("log", "".join(f"[{100 * n // count:3}%] Building C object d{n}/CMakeFiles/t{n}.dir/a{n}.c.o\n"
                               f"[{100 * n // count:3}%] Built target t{n}\n" for n in range(count)))
    return "cat log"


def ninja_targets(where: Folder, count: int) -> str:
    """As CMake writes them, each in a folder of its own and needed by a later one."""
    edges = (f"build d{n}/CMakeFiles/t{n}.dir/a.c.o: run || {f't{n // 2}' if n else ''}\n"
             f"build t{n}: phony d{n}/CMakeFiles/t{n}.dir/a.c.o\n" for n in range(count))
    where.write("build.ninja", "rule run\n  command = : $out\n" + "".join(edges))
    return "ninja"


def ninja_folders(where: Folder, count: int) -> str:
    for n in range(count):
        edges = "".join(f"build d{n}/{k}.o: phony\n" for k in range(20))
        where.write(f"d{n}/build.ninja", f"rule run\n  command = : $out\nbuild t{n}: run\n{edges}")
    return "for folder in d*; do ninja -C $folder; done"


def nested_folders(where: Folder, count: int) -> str:
    ninja_folders(where, count)
    where.write("build.ninja", "rule run\n  command = ninja -C $in\n" + "".join(f"build t{n}: run d{n}\n" for n in range(count)))
    return "ninja"


def make_folders(where: Folder, count: int) -> str:
    for n in range(count):
        where.write(f"d{n}/Makefile", f"all:\n\t@echo cc -c a{n}.c -o a{n}.o\n")
    where.write("Makefile", "all: $(patsubst %,%.made,$(wildcard d*))\n%.made:\n\t$(MAKE) -C $*\n")
    return "make -j2"


def source_folders(where: Folder, count: int) -> str:
    """In a repository that has as many folders again that are not tracked."""
    for n in range(count):
        where.write(f"tracked/d{n}/a.c", "")
    where.output("git", "init", "-q")
    where.output("git", "add", ".")
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.invalid", "commit", "-qm", "all"], cwd=where.dir, check=True)
    shutil.copytree(where.dir / "tracked", where.dir / "untracked")
    # The run's record says when the repository has been scanned.
    return 'for run in "$BUILDSITTER_HOME"/runs/*/; do until grep -qsE "watching|final" "$run/source.json"; do sleep 0.1; done; done'


def targets(_: Folder) -> None:
    grow(makefile_targets, 10_000, "Makefile targets")
    grow(ninja_targets, 2_000, "ninja targets")


def folders(_: Folder) -> None:
    grow(ninja_folders, 300, "ninjas in turn")
    grow(nested_folders, 300, "nested ninjas")
    grow(make_folders, 300, "sub-makes")
    grow(source_folders, 2_000, "source folders")


main(targets, folders)
