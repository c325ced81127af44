"""`doctor` on this machine, with real compilers and the real Level Zero."""
import glob
import re
import shutil
from pathlib import Path

import pytest
from checks import cmake_project, doctor, forget_settings
from harness import PYTHON, alive, fetched, require, until

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def plain_x64(project):
    require(shutil.which("i686-w64-mingw32-gcc") and glob.glob("/usr/lib/x86_64-linux-gnu/libze_loader.so"), "needs x86-64 Debian")
    forget_settings(project)


def test_a_healthy_machine_hears_nothing_it_does_not_need(project):
    cmake_project(project)
    scratch = project.base / "tmp"
    scratch.mkdir()
    verdict = doctor(project, TMPDIR=scratch)
    assert verdict.problems == {} and verdict.document["profile"] == "native" and not verdict.odd
    assert not {"level-zero", "oneapi", "sycl", "ocloc", "msvc-environment", "python"} & set(verdict.checks)
    assert "compiled an object for x64" in verdict["compiler"]["evidence"]
    assert verdict.document["versions"]["Ninja"] == project.bare("ninja", "--version").stdout.decode().strip()
    assert verdict.document["versions"]["GCC"] == project.bare("cc", "-dumpfullversion").stdout.decode().strip()
    assert not list(scratch.iterdir()) and sorted(path.name for path in project.dir.iterdir()) == ["CMakeLists.txt", "main.c"]


@pytest.mark.parametrize("env, level, fix", [
    ({"CC": "gcc -m32"}, "error", "export CC=gcc"),
    ({"CC": "ccache clang -m32 -O1"}, "error", "export CC='ccache clang -O1'"),
    ({"CFLAGS": "-m32", "CXXFLAGS": "-g -m32"}, "error", "unset CFLAGS\nexport CXXFLAGS=-g"),
    ({"CXX": "clang++ -target i686-linux-gnu"}, "error", "export CXX=clang++"),
    ({"CC": "clang-cl --target=i686-pc-windows-msvc"}, "error", "export CC=clang-cl"),
    ({"CC": "clang-cl"}, "ok", None),
    ({"CC": "gcc -m32", "CFLAGS": "-m64"}, "ok", None),
    ({"CC": "i686-w64-mingw32-gcc"}, "warning", "unset CC"),
    ({"CC": "x86_64-w64-mingw32-gcc"}, "ok", None),
    ({"CC": "clang --target=aarch64-linux-gnu"}, "info", None),
    ({"CC": "gcc -m32", "CMAKE_TOOLCHAIN_FILE": "i686.cmake"}, "info", None),
])
@pytest.mark.parametrize("options", [(), ("--no-probes",)])
def test_each_compilers_target(project, env, level, fix, options):
    (project.base / "bin").mkdir()
    (project.base / "bin/clang-cl").symlink_to(sorted(glob.glob("/usr/bin/clang-cl*"))[0])
    verdict = doctor(project, "--shell", "bash", *options, PATH=f"{project.base}/bin:/usr/bin", **env)
    assert (verdict["architecture"]["level"], verdict["architecture"]["fix"]) == (level, fix), verdict
    assert set(verdict.problems) <= {"architecture"}


def test_only_a_probe_sees_through_a_wrapper(project):
    wrapper = project.write("my tools/cc", '#!/bin/sh\nexec gcc -m32 "$@"\n', executable=True)
    assert doctor(project, "--no-probes", CC=wrapper).problems == {}
    verdict = doctor(project, CC=wrapper)
    assert verdict.odd == ["CC"] and "proved by compiling" in verdict["architecture"]["evidence"]


def test_a_broken_compiler_shows_all_its_output_and_stops_no_other_check(project):
    broken = project.write("cc", "#!/bin/sh\necho on stdout; seq 300; echo on stderr >&2; exit 3\n", executable=True)
    verdict = doctor(project, CC=broken, CXX="absent++")
    assert verdict.problems == {"compiler": "error", "compiler-cxx": "error"}
    assert verdict["compiler"]["evidence"].splitlines()[1:] == ["on stdout", *map(str, range(1, 301)), "on stderr"]
    assert "not on PATH" in verdict["compiler-cxx"]["summary"] and verdict["ninja"]["level"] == "ok"


def test_a_probe_that_hangs_is_killed(project):
    stuck = project.write("cc", f"#!/bin/sh\nsleep 600 & echo $! > {project.dir}/pid; wait\n", executable=True)
    verdict = doctor(project, CC=stuck, CXX=stuck)
    assert verdict.problems == {"compiler": "warning"} and "timed out" in verdict["compiler"]["summary"]
    until(lambda: not alive(project.pid_in("pid")))


def test_the_cache_outranks_todays_variables(project):
    cmake_project(project)
    project.bare("cmake", "-G", "Ninja", "-B", "build")
    assert doctor(project).problems == {} and doctor(project, CC="gcc").problems == {}
    for compiler in "clang", "gcc -m32":
        assert doctor(project, CC=compiler).problems == {"cache-compiler": "warning"}
    project.bare("cmake", "-G", "Ninja", "-B", "out dir", env={"CC": "gcc -m32"})
    verdict = doctor(project, "--build-dir", "out dir", "--shell", "bash")
    assert verdict.problems == {"architecture": "error"} and verdict.odd == ["cached C"]
    project.bare("sh", "-c", verdict["architecture"]["fix"] + " && cmake -G Ninja -B 'out dir'")
    assert doctor(project, "--build-dir", "out dir").problems == {}


def test_a_declared_cross_build_is_no_error(project):
    cmake_project(project)
    project.bare("cmake", "-G", "Ninja", "-B", "build", "-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=i686-w64-mingw32-gcc")
    verdict = doctor(project)
    assert verdict.problems == {} and verdict["architecture"]["summary"] == "A cross-build for x86"


def test_a_cached_compiler_is_never_run_and_may_be_gone(project):
    trap = project.write("cc", f"#!/bin/sh\ntouch {project.dir}/ran\n", executable=True)
    project.write("build/CMakeCache.txt", f"CMAKE_C_COMPILER:FILEPATH={trap}\n")
    assert doctor(project).problems == {} and not (project.dir / "ran").exists()
    trap.unlink()
    assert doctor(project).problems == {"cache-compiler": "error"}


@pytest.mark.parametrize("folder, problems", [("Hostx64/x64", {}), ("Hostx86/x86", {"architecture": "error"})])
def test_a_windows_build_folder_from_linux(project, folder, problems):
    project.write("b/CMakeCache.txt", f"CMAKE_C_COMPILER:FILEPATH=C:/Program Files (x86)/VS/VC/Tools/MSVC/14.40/bin/{folder}/cl.exe\r\n"
                  "CMAKE_MAKE_PROGRAM:FILEPATH=C:/tools/ninja.exe\r\n")
    assert doctor(project, "--build-dir", "b", CC="clang").problems == problems


def test_build_tools_and_python(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 99.1 FATAL_ERROR)\nproject(a C)\n")
    assert "needs 99.1" in doctor(project, "--no-probes")["cmake"]["summary"]
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 2.8.12)\nproject(a C)\n")
    project.write("bin/cmake", "#!/bin/sh\necho cmake version 4.1.0\n", executable=True)
    verdict = doctor(project, "--shell", "powershell", PATH=project.dir / "bin", CMAKE_GENERATOR="Ninja")
    assert verdict.problems == {"cmake": "error", "ninja": "error", "compiler": "error"}
    assert verdict["cmake"]["fix"] == "$env:CMAKE_POLICY_VERSION_MINIMUM = '3.5'"
    project.write("setup.py", "setup(ext_modules=[])")
    project.write("sysconfig.py", "raise SystemExit('the project was imported')")
    assert doctor(project, "--no-probes")["python"]["level"] == "ok"
    project.write("bin/python", "#!/bin/sh\necho version 3.12.1; echo include /nowhere/include\n", executable=True)
    assert doctor(project, PATH=f"{project.dir}/bin:/usr/bin").problems == {"python": "error"}
    assert "started by a script" in doctor(project, "--no-probes", PATH=f"{project.dir}/bin:/usr/bin")["python"]["summary"]
    project.write("bin/python", f"#!/bin/sh\necho version 3.12.1; echo include {project.dir}; echo include /install/include\n")
    project.write("Python.h")
    assert doctor(project, PATH=f"{project.dir}/bin:/usr/bin")["python"]["level"] == "ok"


def test_a_tool_that_is_there_but_does_not_run(project):
    for name in "cmake", "ninja", "python", "icx":
        project.write(f"bin/{name}", f"#!/bin/sh\necho no module named {name} >&2; exit 1\n", executable=True)
    env = {"PATH": f"{project.dir}/bin:/usr/bin", "CMPLR_ROOT": project.dir}
    assert doctor(project, **env).problems == {}
    cmake_project(project)
    verdict = doctor(project, "--profile", "xpu", **env, CMAKE_GENERATOR="Ninja")
    assert verdict.problems == dict.fromkeys(["cmake", "ninja", "python", "oneapi"], "error")
    assert all("no module named" in verdict[name]["evidence"] for name in verdict.problems)


def test_pyenvs_choice_is_read_from_its_files(project):
    root = project.base / "pyenv"
    project.write(root / "shims/python", f"#!/bin/sh\ntouch {project.dir}/ran\n", executable=True)
    project.write(root / "version", "global\n")
    project.write("setup.py")
    for name in "global", "local", "shell":
        (root / f"versions/{name}/bin").mkdir(parents=True)
        (root / f"versions/{name}/bin/python").symlink_to(PYTHON)

    def chosen(**env):
        return Path(doctor(project, "--no-probes", PATH=f"{root}/shims:/usr/bin", **env)["python"]["evidence"]).parents[1].name

    project.env.pop("PYENV_VERSION", None)
    assert chosen() == "global"
    project.write(project.base / ".python-version", "local\r\nglobal\r\n")
    assert chosen() == "local" and chosen(PYENV_VERSION="shell:global") == "shell"
    assert chosen(PYENV_VERSION="system") == "pyenv" and not (project.dir / "ran").exists()


@pytest.mark.parametrize("start", ["if(WIN32)\n  cmake_minimum_required(VERSION 99.1)\nelse()\n  cmake_minimum_required(VERSION 3.9)\nendif()",
                                   "cmake_minimum_required(VERSION 3.1...${CMAKE_VERSION})"])
def test_a_minimum_that_only_cmake_can_work_out_is_not_judged(project, start):
    project.write("CMakeLists.txt", start + "\nproject(a C)\n")
    project.write("bin/cmake", "#!/bin/sh\necho cmake version 4.1.0\n", executable=True)
    assert doctor(project, "--no-probes", PATH=f"{project.dir}/bin:/usr/bin").problems == {}


def test_a_minimum_on_several_lines_and_one_in_a_comment(project):
    project.write("CMakeLists.txt", '#[[\ncmake_minimum_required(VERSION 2.6)\n]]\ncmake_minimum_required(\n  VERSION "99.1")\nproject(a C)\n')
    assert "needs 99.1" in doctor(project, "--no-probes")["cmake"]["summary"]


def test_what_is_left_over_raises_no_alarm(project):
    cmake_project(project)
    assert doctor(project, "--no-probes", TORCH_XPU_ARCH_LIST="bmg").document["profile"] == "native"
    cmake_project(project, "find_package(Torch)")
    assert doctor(project, "--no-probes", TORCH_XPU_ARCH_LIST="bmg").document["profile"] == "xpu"
    project.write("build/CMakeCache.txt", "CMAKE_MAKE_PROGRAM:FILEPATH=/gone/pip-build-env/bin/ninja\n")
    assert doctor(project, "--no-probes").problems == {"ninja": "error"}
    project.write("pyproject.toml", "[build-system]\n")
    assert doctor(project, "--no-probes").problems == {}


def test_memory_and_the_temporary_folder(project):
    verdict = doctor(project, "--shell", "bash", MAX_JOBS=1_000_000, TMPDIR="/nowhere")
    assert re.fullmatch(r"export MAX_JOBS=\d+", verdict["memory"]["fix"]) and verdict["temp"]["level"] == "warning"
    assert verdict["ninja"]["level"] == "ok"
    assert doctor(project, "--no-probes", MAX_JOBS=2)["memory"]["level"] == "ok"


def fake_oneapi(project, version):
    root = project.base / "oneapi/compiler" / version
    project.write(root / "bin/icx", f"#!/bin/sh\necho 'Intel(R) oneAPI DPC++/C++ Compiler {version}.1 ({version}.1.2)'\n", executable=True)
    for name in "include/sycl/sycl.hpp", "lib/libsycl.so", "lib/libOpenCL.so":
        project.write(root / name)
    return root


def test_oneapi(project):
    require(not Path("/opt/intel/oneapi").exists() and not shutil.which("ocloc", path="/usr/bin"), "needs a machine without oneAPI")
    project.write("third_party/xpu.txt")
    new, old = fake_oneapi(project, "2025.0"), fake_oneapi(project, "2024.2")
    setvars = project.write(project.base / "oneapi/setvars.sh")

    def check(**env):
        return doctor(project, "--no-probes", "--shell", "bash", **env)

    assert check().document["profile"] == "native" and check(USE_XPU=0, CMPLR_ROOT=new).document["profile"] == "native"
    assert check(USE_XPU=1, ONEAPI_ROOT=setvars.parent)["oneapi"]["fix"] == f"source {setvars}"
    assert "does not exist" in check(CMPLR_ROOT="/nowhere")["oneapi"]["summary"]
    assert check(CMPLR_ROOT=new).problems == {"ocloc": "error"}
    for answer, summary in ("echo 24.39.31294", "ocloc 24.39.31294"), ("echo 'Invalid option (arg 1): --version'; exit 226", "ocloc"):
        project.write("bin/ocloc", f"#!/bin/sh\n{answer}\n", executable=True)
        verdict = check(CMPLR_ROOT=new, PATH=f"{project.dir}/bin:/usr/bin")
        assert verdict.problems == {} and verdict["ocloc"]["summary"] == summary
    active = {"CMPLR_ROOT": new, "TORCH_XPU_ARCH_LIST": "none"}
    assert check(**active).problems == {} and check(**active)["oneapi"]["summary"] == "icx 2025.0.1"
    assert check(**active, PATH=f"{old}/bin:/usr/bin").problems == {"oneapi-versions": "warning"}
    assert check(**active, CXX="clang++").problems == {"xpu-host-compiler": "warning"}
    cache = project.write("build/CMakeCache.txt", "USE_XPU:BOOL=OFF\n")
    assert check(**active).problems == {"xpu-disabled": "warning"} and check(**active, USE_XPU=1).problems == {"xpu-disabled": "error"}
    cache.unlink()
    (new / "lib/libsycl.so").unlink()
    assert check(**active).problems == {"sycl": "error"}
    assert "ONEAPI_ROOT has no compiler" in doctor(project, "--profile", "triton", ONEAPI_ROOT=setvars.parent)["sycl"]["summary"]


@pytest.mark.intel
def test_the_real_intel_compiler(project):
    root = fetched("dpcpp_linux-64")
    env = {"PATH": f"{root}/bin:/usr/bin", "CMPLR_ROOT": root}
    verdict = doctor(project, "--profile", "xpu", **env, TORCH_XPU_ARCH_LIST="pvc")
    assert verdict.problems == {"ocloc": "error"} and re.fullmatch(r"icx 20\d\d\.\d+\.\d+", verdict["oneapi"]["summary"])
    assert "-fsycl compiles" in verdict["sycl"]["evidence"]
    project.write("kernel.cpp", "int main() {}\n")
    real = project.bare("icpx", "-fsycl", "-fsycl-targets=spir64_gen", "-Xs", "-device pvc", "kernel.cpp", env={"PATH": env["PATH"]}, status=None)
    assert b"ocloc" in real.stderr
    verdict = doctor(project, "--profile", "triton", **env, CC="icx", CXX="icpx")
    assert verdict.problems == {} and verdict.parties["CXX"] == "x64" and "icpx 20" in verdict["sycl"]["summary"]
    assert doctor(project, **env, CC="icx -m32").odd == ["CC"]


def test_the_manual_lists_every_check():
    sources = "".join(path.read_text() for path in (ROOT / "core/checks").glob("*/judge*.c"))
    ids = set(re.findall(r'(?:\{|j->id = )"([a-z-]+)"(?:, check_|;)', sources))
    first_cells = "".join(re.findall(r"(?m)^\| (`[^|]+)", (ROOT / "docs/reference/checks.md").read_text()))
    assert len(ids) > 15 and not [name for name in ids if f"`{name}`" not in first_cells]
