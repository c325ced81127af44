"""What Triton needs at run time is judged by compiling as it does, with the real Level Zero."""
import glob
import shutil

import pytest
from checks import doctor, forget_settings, stored, verdict_of, without_system_headers
from harness import PYTHON, fetched, require
from saved import SDK, TOOLS, judge, shell

TRITON = ("--profile", "triton", "--shell", "bash")


@pytest.fixture(autouse=True)
def plain(project):
    require(glob.glob("/usr/lib/x86_64-linux-gnu/libze_loader.so"), "needs x86-64 Debian")
    forget_settings(project)


def after(project, fix, env):
    command = f"{fix}\n{project.program[0]} doctor --json --profile triton"
    return verdict_of(project.bare("sh", "-c", command, env={name: str(value) for name, value in env.items()}, status=None))


@pytest.fixture
def sdk(project):
    root = project.base / "ze sdk"
    shutil.copytree("/usr/include/level_zero", root / "include/level_zero")
    return root


def test_level_zero_is_proved_by_linking(project, sdk):
    for env in {}, {"ZE_PATH": sdk}, {"LEVEL_ZERO_V1_SDK_PATH": sdk, "ZE_PATH": "/nowhere"}:
        found = doctor(project, "--profile", "triton", **env)["level-zero"]
        assert found["level"] == "ok" and "compiled and linked" in found["evidence"]
    (sdk / "include/level_zero/ze_api.h").write_text("#error a damaged header\n")
    found = doctor(project, "--profile", "triton", ZE_PATH=sdk)["level-zero"]
    assert found["level"] == "error" and "a damaged header" in found["evidence"]


@pytest.mark.parametrize("env, words", [
    ({"ZE_PATH": "/nowhere"}, "does not exist"),
    ({"ZE_PATH": "{}/include"}, "too deep"),
    ({"ZE_PATH": "{}/include/level_zero/"}, "too deep"),
    ({"ZE_PATH": "{}/.."}, "without include/level_zero/ze_api.h"),
    ({"ZE_PATH": '"{}"'}, "stray quotes"),
    ({"ZE_PATH": "/nowhere:{}:"}, "as a list"),
    ({"LEVEL_ZERO_V1_SDK_PATH": "/nowhere", "ZE_PATH": "{}"}, "hides a good ZE_PATH"),
    ({"LEVEL_ZERO_V1_SDK_PATH": "", "ZE_PATH": "{}"}, "empty, and hides"),
])
def test_each_fault_of_a_level_zero_path_has_a_fix_that_works(project, sdk, env, words):
    env = {name: value.format(sdk) for name, value in env.items()}
    for options in (), ("--no-probes",):
        found = doctor(project, *TRITON, *options, **env)["level-zero"]
        assert found["level"] == "info" and words in found["summary"]
    assert after(project, found["fix"], env)["level-zero"]["level"] == "ok"

    env["CXX"] = without_system_headers(project)
    found = doctor(project, *TRITON, **env)["level-zero"]
    assert found["level"] == "error" and words in found["summary"] and "ze_api.h: No such file" in found["evidence"]
    assert after(project, found["fix"], env).problems.keys() <= {"sycl"}


@pytest.mark.parametrize("stale, there", [("LevelZeroSDK/1.9.0", "LevelZeroSDK/1.20.2"), ("gone/sdk", "me/level-zero-sdk-1.20.2")])
def test_an_sdk_nearby_is_suggested(project, stale, there):
    project.write(project.base / there / "include/level_zero/ze_api.h")
    found = doctor(project, "--profile", "triton", "--no-probes", "--shell", "bash", ZE_PATH=project.base / stale, HOME=project.base / "me")
    assert found["level-zero"]["fix"] == f"export ZE_PATH={project.base / there}"


def test_every_folder_that_triton_or_its_compiler_searches_counts(project, sdk):
    apart = without_system_headers(project)
    for root in "oneapi/compiler/latest", "venv":
        shutil.copytree(sdk, project.base / root)
        (project.base / root / "include/sycl").mkdir()
    project.write(project.base / "oneapi/compiler/latest/bin/icpx", f'#!/bin/sh\nexec {apart} "$@"\n', executable=True)
    project.bare(PYTHON, "-m", "venv", "--without-pip", project.base / "venv")
    (next(project.base.glob("venv/lib/*/site-packages")) / "intel_sycl_rt-2025.1.1.dist-info").mkdir()
    for env in [{"CPATH": sdk / "include"}, {"CPLUS_INCLUDE_PATH": sdk / "include"}, {"ZE_PATH": "../ze sdk"}, {"CPATH": "../ze sdk/include"},
                {"ONEAPI_ROOT": project.base / "oneapi"}, {"PATH": f"{project.base}/venv/bin:/usr/bin"},
                {"PATH": f"{project.base}/oneapi/compiler/latest/bin:/usr/bin", "CXX": ""}]:
        assert doctor(project, *TRITON, **{"CXX": apart, **env})["level-zero"]["level"] == "ok", env


def test_the_probe_takes_the_compiler_that_triton_takes(project):
    apart = without_system_headers(project)
    for name in "icpx", "dpclang++", "chosen++":
        project.write(f"{name}/bin/{name}", f'#!/bin/sh\nexec {apart} "$@"\n', executable=True)
        env = {"PATH": f"{project.dir}/{name}/bin:/usr/bin", "TRITON_INTEL_SYCL_COMPILER": "chosen++"}
        found = doctor(project, *TRITON, **env)["level-zero"]
        assert found["level"] == "error" and f"{name} does not look there" in found["summary"]
        assert after(project, found["fix"], env)["level-zero"]["level"] == "ok"
    assert doctor(project, "--profile", "xpu", **env)["level-zero"]["level"] == "info"
    assert doctor(project, *TRITON, CC=apart)["level-zero"]["level"] == "ok"
    assert doctor(project, *TRITON, CXX="absent++")["compiler-cxx"]["level"] == "warning"


def test_a_compiler_that_builds_nothing_says_nothing_about_level_zero(project):
    project.write("bin/icpx", "#!/bin/sh\necho no licence >&2; exit 1\n", executable=True)
    verdict = doctor(project, *TRITON, PATH=f"{project.dir}/bin:/usr/bin")
    assert verdict.problems == {"compiler-cxx": "error"} and "no licence" in verdict["compiler-cxx"]["evidence"]


def test_an_empty_oneapi_root_is_an_error_only_if_sycl_is_nowhere_else(project):
    env = {"ONEAPI_ROOT": project.dir, "CXX": "g++"}
    assert doctor(project, *TRITON, **env).problems == {"sycl": "error"}
    assert doctor(project, *TRITON, "--no-probes", **env).problems == {"sycl": "warning"}
    project.write("include/sycl/sycl.hpp")
    project.bare("gcc", "-shared", "-xc", "/dev/null", "-o", "libsycl.so")
    assert doctor(project, *TRITON, **env, CPATH=project.dir / "include", LIBRARY_PATH=project.dir).problems == {}


def test_strict_spares_what_works_and_a_build_of_triton_itself(project):
    project.write("train.py", "open('out', 'w')")
    project.call("--strict", "--", PYTHON, "train.py", "--inductor", env={"ZE_PATH": "/nowhere"})
    assert (project.dir / "out").exists() and "level-zero" not in stored(project).problems
    project.write("third_party/intel/backend/driver.py")
    project.write("setup.py", "raise SystemExit(3)")
    project.call("--strict", "--", PYTHON, "setup.py", "build", env={"CXX": without_system_headers(project), "ONEAPI_ROOT": "/nowhere"}, status=3)
    assert "error" not in stored(project).problems.values()


INCLUDE, LIB = (shell("x64", "x64")[name] for name in ("INCLUDE", "LIB"))


@pytest.mark.parametrize("more, level", [
    ({"INCLUDE": f"{INCLUDE};{SDK}\\include", "LIB": f"{SDK}\\lib;{LIB}"}, "info"),
    ({"CPATH": f"{SDK}\\include", "LIB": f"{SDK}\\lib;{LIB}", "ZE_PATH": '"C:\\old"'}, "info"),
    ({"INCLUDE": f"{INCLUDE};D:\\deps\\include", "LIB": f"{LIB};D:\\deps\\lib"}, "warning"),
    ({"CL": "/ID:\\deps\\include", "LINK": "/LIBPATH:D:\\deps\\lib"}, "warning"),
    ({"INCLUDE": f"{INCLUDE};{SDK}\\include"}, "error"),
    ({"INCLUDE": f"{INCLUDE};{TOOLS}\\ATLMFC\\include;C:\\Intel\\oneAPI\\tbb\\latest\\include"}, "error"),
], ids=range(6))
def test_a_saved_environment_is_an_error_only_if_no_folder_can_hold_the_sdk(project, more, level):
    assert judge(project, shell("x64", "x64", **more), "--profile", "triton")["level-zero"]["level"] == level


@pytest.mark.intel
def test_condas_icpx_does_not_see_the_systems_sdk(project, sdk):
    root = fetched("dpcpp_linux-64")
    env = {"PATH": f"{root}/bin:/usr/bin", "ICPXCFG": f"{root}/bin/x86_64-conda-linux-gnu-icpx.cfg"}
    assert doctor(project, *TRITON, "--no-probes", **env).problems == {"level-zero": "warning"}
    (sdk / "lib").mkdir()
    shutil.copy("/usr/lib/x86_64-linux-gnu/libze_loader.so", sdk / "lib")
    for more in {}, {"ZE_PATH": sdk}, {"ZE_PATH": sdk / "include"}:
        found = doctor(project, *TRITON, **env, **more)["level-zero"]
        assert found["level"] == "error" and after(project, found["fix"], {**env, **more}).problems == {}
