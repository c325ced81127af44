"""The check for a variable that a build's recent runs all had, and that is missing now."""
import json

import pytest

from checks import cmake_project, doctor, forget_settings
from harness import PYTHON, both, gate, manifest, until

ID = "variable-missing"


@pytest.fixture(autouse=True)
def plain_shell(project):
    forget_settings(project)
    project.write("build.ninja", manifest())


def findings(project):
    folder = project.base / "home/runs" / project.status()["id"]
    path = folder / "toolchain.json"
    return [one for one in json.loads(path.read_text())["checks"] if one["id"] == ID] if path.exists() else []


def run(project, *command, times=1, status=0, **env):
    for _ in range(times):
        project.watch(*(command or ["ninja"]), env={name: str(value) for name, value in env.items()}, status=status)
    return findings(project)


def in_doctor(project, *arguments, **env):
    return [one for one in doctor(project, "--no-probes", *arguments, **env).document["checks"] if one["id"] == ID]


@both
def test_it_is_told_with_its_value_until_a_build_succeeds_without_it(project, system):
    assert not run(project, times=3, USE_FAST="a b", DIARY="private", CCACHE_DIR="cache")
    [before] = in_doctor(project, "--shell", "cmd" if system == "windows" else "bash")
    assert before["fix"] == ('set "USE_FAST=a b"' if system == "windows" else "export USE_FAST='a b'")
    assert not in_doctor(project, USE_FAST="another")

    [found] = run(project)
    assert found["level"] == "warning" and found["summary"] == "USE_FAST is not set, but the last 3 runs had it"
    assert "USE_FAST was a b" in found["evidence"] and "private" not in str(found)
    assert not run(project) and not in_doctor(project)


def test_it_comes_while_the_build_runs_and_outlasts_two_failures(project):
    project.write("Makefile", f"all:\n\t@{gate('go')}\n\t@test -n '$(MYLIB_FAST)'\n\t@: $(MYLIB_TOKEN) $(MYLIB_STAMP)\n")
    project.write("go")
    for stamp in range(3):
        run(project, "make", f"-j{stamp + 1}", MYLIB_FAST=1, MYLIB_TOKEN="s3cr3t-Va1ue-77", MYLIB_STAMP=stamp)
    (project.dir / "go").unlink()
    project.detach("--", "make")
    [found] = until(lambda: findings(project))
    project.write("go")
    project.finish(2)
    assert found["fix"] == "export MYLIB_FAST=1" and "it is read by Makefile" in found["evidence"]
    assert "MYLIB_TOKEN was a secret" in found["evidence"] and "s3cr3t" not in str(found) and "STAMP" not in str(found)

    assert in_doctor(project)
    assert [bool(run(project, "make", status=2)) for _ in range(3)] == [True, True, False]


def test_too_few_runs_or_not_all_of_them_give_no_warning(project):
    run(project, USE_ONE=1)
    assert not in_doctor(project)
    run(project, USE_ONE=1)
    assert [one["level"] for one in in_doctor(project)] == ["info"]
    run(project, times=3, USE_TWO=1)
    assert not run(project)


def test_other_work_in_the_project_is_kept_apart(project):
    for name in "fast", "plain":
        project.write(f"{name}/Makefile", "all clean docs:\n\t@:\n")
    run(project, "make", "-C", "fast", "docs")
    run(project, "make", "-C", "fast", times=3, USE_FAST=1)
    for command in ["-C", "plain"], ["-C", "fast", "clean"], ["-C", "fast", "docs"]:
        assert not run(project, "make", *command)
    assert not in_doctor(project)
    assert run(project, "make", "-C", "fast")


def test_another_command_for_the_same_build_folder_is_the_same_work(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(app NONE)\nset(x $ENV{MYLIB_FAST})\n")
    project.bare("cmake", "-G", "Ninja", "-B", "out")
    run(project, "ninja", "-C", "out", times=3, MYLIB_FAST=1)
    assert not run(project, "cmake", "-G", "Ninja", "-B", "other")
    assert run(project, "cmake", "-B", "out") and run(project, "cmake", "--build", project.dir / "out")


def test_a_value_that_the_command_or_its_script_gives_is_not_missed(project):
    project.write("Makefile", "all:\n\t@:\n")
    project.write("build.sh", "USE_SLOW=${USE_SLOW:-0}\nexport USE_SLOW\nninja\n")
    run(project, "make", times=3, USE_FAST=1, MAX_JOBS=2)
    assert not run(project, "make", "USE_FAST=0", "-j2")
    run(project, "sh", "build.sh", times=3, USE_FAST=1, USE_SLOW=1)
    project.write("build.sh", "export USE_FAST=1\n" + project.read("build.sh"))
    assert [one["fix"] for one in run(project, "sh", "build.sh")] == ["export USE_SLOW=1"]


@pytest.mark.parametrize("tool", ["cmake", "meson"])
def test_a_value_that_the_build_folder_keeps_is_missed_only_with_that_folder(project, tool):
    cmake_project(project, 'option(USE_FAST "" $ENV{USE_FAST})\n')
    project.write("meson.build", "project('app', 'c')\nexecutable('app', 'main.c')\n")
    configure = ["cmake", "-G", "Ninja", "-B", "out"] if tool == "cmake" else ["meson", "setup", "out"]
    env = {"CC": "gcc", "CFLAGS": "-O1 -DWIDE", **({"USE_FAST": "1"} if tool == "cmake" else {})}
    project.bare(*configure, env=env)
    run(project, "ninja", "-C", "out", times=3, **env)
    assert not in_doctor(project, "--build-dir", "out")

    (project.dir / "out").rename(project.dir / "aside")
    (project.dir / "out").mkdir()
    assert "export CFLAGS='-O1 -DWIDE'" in in_doctor(project, "--build-dir", "out")[0]["fix"]
    (project.dir / "aside").rename(project.dir / "out")
    assert not run(project, "ninja", "-C", "out")


def test_a_virtual_environment_is_one_finding_whose_fix_works(project):
    project.bare(PYTHON, "-m", "venv", "--without-pip", "my env")
    project.write("setup.py")
    venv = project.dir / "my env"
    run(project, "python3", "setup.py", times=3, VIRTUAL_ENV=venv, CMAKE_PREFIX_PATH=venv / "lib")
    [found] = in_doctor(project, "--shell", "bash")
    assert found["level"] == "warning"
    assert project.bare("bash", "-c", found["fix"] + "\necho $VIRTUAL_ENV").stdout.decode().strip() == str(venv)
    assert not in_doctor(project, CONDA_PREFIX="/another")
    assert not run(project, venv / "bin/python3", "setup.py")


def test_condas_base_environment_is_not_the_usual_one(project):
    run(project, times=3, CONDA_PREFIX="/opt/conda/envs/torch", CONDA_DEFAULT_ENV="torch", CC="x86_64-conda-linux-gnu-cc")
    base = {"CONDA_PREFIX": "/opt/conda", "CONDA_DEFAULT_ENV": "base"}
    assert not in_doctor(project, CONDA_PREFIX="/opt/conda/envs/new", CC="cc")
    assert [one["fix"] for one in run(project, **base)] == ["conda activate /opt/conda/envs/torch"]
    assert not run(project, times=3, **base)


def test_oneapi_is_one_finding_with_the_installation_of_the_earlier_runs(project):
    root = project.write("oneapi/setvars.sh").parent
    run(project, times=3, ONEAPI_ROOT=root, CMPLR_ROOT=root / "compiler", MKLROOT=root / "mkl", CPATH=root / "include", USE_FAST=1)
    assert [one["fix"] for one in run(project)] == [f"source {root}/setvars.sh", "export USE_FAST=1"]


@pytest.mark.parametrize("system", [pytest.param("windows", marks=pytest.mark.windows)])
def test_visual_studio_is_one_finding_with_the_target_of_the_earlier_runs(project, system):
    run(project, times=3, VSCMD_ARG_TGT_ARCH="arm64", VSCMD_ARG_HOST_ARCH="x64", VSINSTALLDIR="C:\\VS\\2019\\",
        INCLUDE="C:\\Kits\\include", LIB="C:\\Kits\\lib", VCToolsVersion="14.29")
    [found] = run(project)
    assert found["summary"].startswith("Visual Studio's environment is not active")
    assert "C:\\VS\\2019\\VC\\Auxiliary\\Build\\vcvarsall.bat amd64_arm64" in found["fix"].replace('"', "")


def test_pip_and_setup_py_build_the_same_package(project):
    project.write("setup.py", "import os\nraise SystemExit(os.getenv('MYLIB_FAST', 'no'))\n")
    run(project, PYTHON, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", ".", status=1, MYLIB_FAST=1)
    run(project, PYTHON, "setup.py", "build", times=2, status=1, MYLIB_FAST=1)
    [found] = run(project, PYTHON, "setup.py", "bdist_wheel", status=1)
    assert found["level"] == "warning" and found["fix"] == "export MYLIB_FAST=1"
