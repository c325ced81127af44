"""Set-ups that look like a fault and work, each beside its twin that does not."""
import shutil
from pathlib import Path

import pytest
from checks import cmake_project, doctor, forget_settings, stored, verdict_of
from harness import require
from saved import PLAIN, SDK, TOOLS, judge, shell
from test_doctor import fake_oneapi

SCIKIT_BUILD = '[build-system]\r\nrequires = ["scikit-build-core"]\r\nbuild-backend = "scikit_build_core.build"\r\n'
FINDER = "cmake/Modules/FindSYCLToolkit.cmake"
XPU = {"USE_XPU": "1", "TORCH_XPU_ARCH_LIST": "none"}


@pytest.fixture(autouse=True)
def plain(project):
    require(not Path("/opt/intel/oneapi").exists(), "needs a machine without oneAPI")
    forget_settings(project)


def only_these(project, *programs):
    """A PATH without the others."""
    folder = project.base / "few"
    folder.mkdir()
    for name in programs:
        (folder / name).symlink_to(shutil.which(name, path="/usr/bin"))
    return str(folder)


@pytest.fixture
def dpclang(project):
    root = project.base / "dpclang"
    project.write(root / "bin/dpclang++", '#!/bin/sh\n[ "$1" = --version ] || exec g++ "$@"\n'
                  "echo 'DPC++ compiler 7.0.0 build based on:'; echo clang version 22.1.0\n", executable=True)
    project.write(root / "lib/pkgconfig/sycl-dpcpp-7.pc", "Name: sycl\nDescription: SYCL\nVersion: 7.0.0\n")
    return {"PATH": f"{root}/bin:/usr/bin", "PKG_CONFIG_PATH": f"{root}/lib/pkgconfig"}


def test_dpclang_needs_no_oneapi(project, dpclang):
    project.write("third_party/xpu.txt")
    env = {**XPU, **dpclang}
    assert doctor(project, "--shell", "bash", **env)["oneapi"]["fix"] == "export XPU_SYCL_COMPILER=dpclang"
    env["XPU_SYCL_COMPILER"] = "dpclang"
    verdict = doctor(project, **env, CMPLR_ROOT="/nowhere")
    assert verdict.problems == {} and verdict["sycl"]["summary"] == "SYCL from dpclang 7.0.0"
    assert doctor(project, **{**env, "PATH": "/usr/bin"}).problems == {"sycl": "error"}
    assert doctor(project, **{**env, "PATH": "/usr/bin", "PKG_CONFIG_PATH": ""}, CMAKE_PREFIX_PATH=project.base / "dpclang").problems == {}
    assert judge(project, env, "--source", ".").problems == {}

    env["PKG_CONFIG_PATH"] = ""
    found = doctor(project, "--shell", "bash", **env)["sycl"]
    assert found["level"] == "warning" and "sycl-dpcpp-7" in found["summary"]
    assert verdict_of(project.bare("sh", "-c", f"{found['fix']}; {project.program[0]} doctor --json", env=env)).problems == {}
    project.write(FINDER, "find_program(SYCL_COMPILER NAMES icx)\n")
    assert doctor(project, **env).problems == {"oneapi": "error"}


def test_triton_takes_sycl_from_dpclang(project, dpclang):
    for more in {}, {"TRITON_INTEL_SYCL_COMPILER": "dpclang++", "ONEAPI_ROOT": "/nowhere"}:
        verdict = doctor(project, "--profile", "triton", **dpclang, **more)
        assert verdict.problems == {} and "dpclang 7" in verdict["sycl"]["summary"]


def test_the_tree_says_what_it_needs(project):
    project.write("third_party/xpu.txt")
    root = fake_oneapi(project, "2025.0")
    (root / "lib/libOpenCL.so").unlink()
    env = {**XPU, "CMPLR_ROOT": root, "CXX": "clang++"}
    project.write(FINDER, 'find_library(SYCL_LIBRARY NAMES "sycl")\n')
    flags = project.write("third_party/torch-xpu-ops/cmake/BuildFlags.cmake", 'set(SUPPORTED "GNU" "MSVC" "Clang")\n')
    assert doctor(project, **env).problems == {}
    project.write(FINDER, "find_library(\n  OCL_LIBRARY\n  NAMES OpenCL\n)\n")
    flags.write_text('# On Windows icx uses the clang-cl driver\nset(SUPPORTED "GNU" "MSVC")\n')
    in_system = Path("/usr/lib/x86_64-linux-gnu/libOpenCL.so").exists()
    assert doctor(project, **env).problems == {"xpu-host-compiler": "error", **({} if in_system else {"sycl": "warning"})}


def test_oneapi_is_no_need_unless_xpu_is_asked_for(project):
    project.write("third_party/xpu.txt")
    assert doctor(project, CMPLR_ROOT="/nowhere").problems == {"oneapi": "warning"}
    assert doctor(project, CMPLR_ROOT="/nowhere", USE_XPU=1).problems == {"oneapi": "error"}
    assert judge(project, {"PATH": "/usr/bin", "USE_XPU": "1"}).problems == {"oneapi": "warning"}


def test_torch_xpu_ops_finds_icx_as_pytorch_does(project):
    project.write("src/ATen/native/xpu/Add.cpp")
    root = fake_oneapi(project, "2025.0")
    assert doctor(project, "--shell", "bash", **XPU, PATH=f"{root}/bin:/usr/bin")["oneapi"]["fix"] == f"export CMPLR_ROOT={root}"


def test_a_link_to_icx_is_not_a_broken_installation(project):
    (project.dir / "bin").mkdir()
    (project.dir / "bin/icx").symlink_to(fake_oneapi(project, "2025.0") / "bin/icx")
    assert doctor(project, **XPU, PATH=f"{project.dir}/bin:/usr/bin").problems == {}


@pytest.mark.parametrize("files, more, level", [
    ({"third_party/xpu.txt": "", "setup.py": "# forwards to pip"}, {}, "warning"),
    ({"pyproject.toml": SCIKIT_BUILD + '[tool.scikit-build]\ncmake.args = ["-G", "Ninja"]\n'}, {}, "warning"),
    ({}, {"CMAKE_ARGS": "-GNinja"}, "warning"),
    ({}, {"CMAKE_GENERATOR": "Ninja"}, "warning"),
    ({"third_party/xpu.txt": ""}, {"Path": TOOLS + r"\bin\Hostx64\x64"}, "error"),
    ({"pyproject.toml": SCIKIT_BUILD + '# cmake.args = ["-GNinja"]\n'}, {}, "info"),
], ids=range(6))
def test_scikit_build_core_does_not_set_up_msvc(project, files, more, level):
    cmake_project(project)
    for name, text in {"pyproject.toml": SCIKIT_BUILD, **files}.items():
        project.write(name, text)
    found = judge(project, {**PLAIN, **more}, "--source", ".")["msvc-environment"]
    assert found["level"] == level and "set up its own" not in found["summary"] and "vcvars64.bat" in found["fix"]
    assert judge(project, shell("x64", "x64", ZE_PATH=SDK), "--source", ".").problems == {}


@pytest.mark.parametrize("more", [{"EXTERNAL_INCLUDE": r"C:\Windows Kits\10\include\ucrt"}, {"CL": r"/ID:\sdk"}, {"INCLUDE": r"D:\winsdk\include"}])
def test_the_windows_sdk_may_come_another_way(project, more):
    assert judge(project, shell("x64", "x64", **{"INCLUDE": TOOLS + r"\include", **more})).problems == {}


def test_cmake_does_not_take_gits_link(project):
    cmake_project(project)
    assert judge(project, shell("x64", "x64", before=r"C:\Git\usr\bin;"), "--source", ".")["link-shadowed"]["level"] == "info"


def test_meson_needs_no_cmake(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 99.1)\nproject(a C)\n")
    project.write("meson.build", "project('a')\n")
    verdict = doctor(project)
    assert verdict.problems == {} and verdict["cmake"]["level"] == "info"
    project.call("--strict", "--", "meson", "setup", "out")
    assert stored(project).problems == {}


def test_what_the_project_does_not_use_may_be_missing(project):
    path = only_these(project, "cc", "c++", "as", "cmake")
    project.write("pyproject.toml", "[build-system]\n")
    assert doctor(project, PATH=path).problems == {"python": "error"}
    project.write("uv.lock")
    assert doctor(project, PATH=path).problems == {}
    (project.dir / "pyproject.toml").unlink()
    assert doctor(project, PATH=path, CMAKE_GENERATOR="Ninja").problems == {}


def test_a_compiler_may_depend_on_the_current_folder(project):
    cmake_project(project)
    project.write("flags.rsp", "-O1\n")
    project.write("config.h")
    project.write("tools/own-cc", '#!/bin/sh\nexec gcc "$@"\n', executable=True)
    for compiler in "gcc @flags.rsp", "gcc -include config.h", "own-cc":
        assert doctor(project, CC=compiler, PATH="tools:/usr/bin").problems == {}, compiler
    found = doctor(project, CC="gcc -include absent.h")["compiler"]
    assert found["level"] == "error" and "the options in CC" in found["fix"]
