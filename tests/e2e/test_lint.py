"""The project's own linters."""
import subprocess
from pathlib import Path

import pytest

from harness import PYTHON

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path, line, complaint", [
    ("core/run/a.c", '#include "core/base/buf.h"', None),
    ("core/checks/audit/a.c", '#include "core/checks/forecast/cmd.h"', None),
    ("core/base/a.h", '#include "core/run/run.h"', "core/base/a.h:1: base may not include core/run/run.h"),
    ("core/base/a.h", "#  include <core/run/run.h>", "base may not include"),
    ("core/base/a.h", '#include "../run/run.h"', "is not a header of core"),
    ("core/report/a.c", '#include "tui/view.h"', "is not a header of core"),
    ("core/misc/a.c", "int a;", "core/misc is not a layer"),
])
def test_an_include_that_goes_the_wrong_way_is_refused(project, path, line, complaint):
    project.write(path, line + "\n")
    result = subprocess.run([ROOT / "scripts/check-layers", project.dir], capture_output=True, text=True)
    if complaint:
        assert result.returncode != 0 and complaint in result.stderr
    else:
        assert (result.returncode, result.stderr) == (0, "")


def test_clang_tidy_runs_again_only_when_something_that_it_reads_has_changed(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_library(a a.c)\n")
    project.write(".clang-tidy", "Checks: '-*,clang-analyzer-core.*'\nWarningsAsErrors: '*'\n")
    project.write("a.c", '#include "a.h"\nint f(int n) { return n / DIVISOR; }\n')
    project.write("bin/clang-tidy", '#!/bin/sh\n[ "$1" = --version ] || echo run >>runs\nexec /usr/bin/clang-tidy "$@"\n', executable=True)
    project.bare("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")

    for divisor, status, runs in (2, 0, 1), (2, 0, 1), (0, 1, 2), (0, 1, 3), (2, 0, 3):
        project.write("a.h", f"#define DIVISOR {divisor}\n")
        project.bare("ninja", "-C", "build")
        project.bare(PYTHON, "-B", ROOT / "scripts/tidy.py", "build", "cache", input=b"a.c\0", status=status,
                     env={"PATH": f"{project.dir}/bin:/usr/bin:/bin"})
        assert project.read("runs").count("run") == runs
