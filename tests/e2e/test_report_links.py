"""The report's steps work where the reporter reached the tree or the build folder through a link or a drive letter."""
import re
import shutil
from pathlib import Path

import pytest
from following import Upstream, block, follow, report
from harness import PLAIN_COMPILERS
from windows import windows_path

FILES = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(demo C)\nadd_library(a OBJECT src/a.c)\n",
    "src/a.c": '#include "shapes.h"\nint a(void) { return area(1, 2); }\n',
    "make.sh": "ninja -C build\n",
    ".gitignore": "build\n",
}


# Each has links to make, the folder to start in, the commands that configure and build, and a part of the steps.
@pytest.mark.parametrize("links, start, configure, command, expected", [
    pytest.param({"via": "project"}, "via", "-S . -B build", "ninja -C build", "-S . -B build", id="tree"),
    pytest.param({"via": "project"}, "via", None, "cmake -G Ninja -S $PWD -B $PWD/build && ninja -C $PWD/build", "cd project",
                 id="tree in a line"),
    pytest.param({"via": "."}, "project", "-S {base}/via/project -B {base}/via/out", "cmake --build {base}/via/out",
                 "-S . -B ../out", id="parent"),
    pytest.param({"project/build": "disk/big"}, "project", "-S . -B build", "ninja -C build", "-B build", id="build folder"),
    pytest.param({"project/build": "disk/big"}, "project", "-S . -B build", "sh make.sh", "-B build", id="in a script"),
    pytest.param({"project/build": "disk/big", "via": "project"}, "via/build", "{base}/via", "ninja", "cd build", id="started there"),
    pytest.param({"project/build": "disk"}, "project", "-S . -B build/big", "ninja -Cbuild/big", "-B build/big", id="above it"),
    pytest.param({"out": "disk/big"}, "project", "-S . -B ../out", "ninja -C ../out", "-B ../out", id="beside the tree"),
    pytest.param({"project/build": "disk/big"}, "project", "-S . -B ../disk/big", "ninja -C ../disk/big", "-B ../disk/big",
                 id="not used"),
    pytest.param({"disk/source": "project"}, "disk/big", None, "cmake -G Ninja ../source && ninja", "demo source", id="source"),
    pytest.param({"disk/via": "project"}, "disk/via", "-S . -B ../big", "cmake --build ../big", "-B ../big", id="out of a link"),
])
def test_symlinks(project, links, start, configure, command, expected):
    Upstream(project, FILES)
    base = project.base
    (base / "disk/big").mkdir(parents=True)
    (base / "alias").symlink_to(project.dir)
    for name, target in links.items():
        (base / name).symlink_to(base / target)
    env = {**PLAIN_COMPILERS, "PWD": str(base / start), "CFLAGS": f"-I{base}/alias/third_party/shapes"}
    if configure:
        project.bare("cmake", "-G", "Ninja", *configure.format(base=base).split(), cwd=base / start, env=env)
    words = ["sh", "-c", command.replace("$PWD", env["PWD"])] if "&&" in command else command.format(base=base).split()
    project.watch(*words, cwd=base / start, env=env, status=1)

    for name in "alias", *links:
        (base / name).unlink()
    shutil.rmtree(base / "disk")
    text = report(project)
    steps = block(text, "sh")
    assert expected in steps and str(base) not in steps, steps
    assert "a.c:2:22: error: too many arguments" in follow(project, text, "fresh"), steps


CHECK = """import os, sys
paths = sys.argv[1:] + [os.environ["CFLAGS"][2:]]
print("a.c(1): error C1: found", [os.path.exists(path) for path in paths])
sys.exit(1)
"""


@pytest.fixture
def drive(project):
    """Wine's form of `subst`."""
    link = Path(project.env["WINEPREFIX"]) / "dosdevices/s:"
    yield link
    link.unlink(missing_ok=True)


@pytest.mark.windows
@pytest.mark.parametrize("target, tree, names_real_path", [("project", "S:", False), ("project", "S:", True), (".", "S:\\project", True)])
def test_a_subst_drive(project, drive, target, tree, names_real_path):
    """Windows finds the real path behind the drive by itself. Under Wine, only --source gives it."""
    Upstream(project, {**FILES, "check.py": CHECK})
    drive.symlink_to(project.base / target)
    source = ["--source", windows_path(project.dir)] if names_real_path else []
    command = [*source, "--", "python", f"{tree}\\check.py", f"{tree}/src/a.c".replace("\\", "/").replace("S:", "s:"), "..\\make.sh"]
    project.python("os.chdir(sys.argv[1]); sys.exit(subprocess.call([exe, *sys.argv[2:]]))", f"{tree}\\src", *command,
                   env={"CFLAGS": f"-I{tree}\\third_party"}, status=1)
    drive.unlink()
    text = report(project)
    assert not re.search(r"(\b|-I)[SZ]:", block(text, "bat"), re.I), text
    assert "found [True, True, True]" in follow(project, text, "fresh"), text
