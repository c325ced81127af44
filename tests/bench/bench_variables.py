"""How the CPU time of a run, its report and its export grows with the number of variables."""
from __future__ import annotations

import contextlib
import ctypes
import os
import random
import resource

from harness import PROGRAM, Folder, main, medians, report

FEW = 1000
PR_SET_CHILD_SUBREAPER = 36


def children_cpu() -> float:
    """Waits for the helpers too, which outlive the command and then become our children."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def cpu_with(where: Folder, variables: dict[str, str]) -> float:
    usual, before = where.env, children_cpu()
    where.env = {**usual, **variables}
    where.seconds(PROGRAM, "--plain", "--", "ninja", status=1)
    where.seconds(PROGRAM, "report")
    where.seconds(PROGRAM, "export", "-o", "run.zip")
    where.env = usual
    return children_cpu() - before


def measure(where: Folder, what: str, name: str) -> None:
    chance = random.Random(1)
    many = {name.format(n): chance.randbytes(12).hex() for n in range(10 * FEW)}
    few = dict(list(many.items())[:FEW])
    large, small = medians(lambda: cpu_with(where, many), lambda: cpu_with(where, few))
    report(f"ten times the {what}: CPU", large, "s", small, f"{FEW:,} of them", most_ratio=12)


def many_variables(where: Folder) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    where.write("build.ninja", "rule fail\n  command = env; echo 'a.c:1:1: error: it broke'; false\nbuild out: fail\n")
    measure(where, "variables", "SERVICE_{}_PORT")
    measure(where, "build's settings", "USE_PART_{}")
    measure(where, "secret variables", "SERVICE_{}_TOKEN")


main(many_variables)
