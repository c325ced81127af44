"""A PyTorch XPU tree under Wine. There is no CMake here, so its files are written in the forms that it uses on Windows."""
import os
import re
import shutil
from pathlib import Path

import pytest
from checks import forget_settings, stored, verdict_of
from following import Upstream, block, report
from harness import powershell
from test_windows_toolchain import batch, programs, shell, tools  # noqa: F401
from windows import windows_path

pytestmark = pytest.mark.windows

OF_THE_FOLDER = ("cache-options", "cache-source", "cache-compiler", "cache-generator", "missing-program", "ocloc", "variable-missing")
# As the real one, it lays the x64 environment over the shell's.
SETUP = """import os, subprocess, sys
if not os.getenv("DISTUTILS_USE_SDK"):
    for line in subprocess.check_output(f'cmd /c call "{os.environ["VCVARS"]}" && set', text=True).splitlines():
        name, _, value = line.partition("=")
        os.environ[name] = value
os.environ.setdefault("CC", "cl")
os.environ.setdefault("CXX", "cl")
sys.exit(subprocess.call(["ninja", "install"], cwd="build"))
"""
LISTS = """cmake_minimum_required(VERSION 3.18)
project(Torch CXX C)
option(USE_CUDA "Use CUDA" ON)
option(USE_XPU "Use XPU" ON)
option(USE_KINETO "Use Kineto" ON)
option(BUILD_TEST "Build C++ test binaries" OFF)
"""
SOURCES = {"setup.py": SETUP, "CMakeLists.txt": LISTS, "third_party/xpu.txt": "", "tools/build_pytorch_libs.py": "",
           "tools/setup_helpers/cmake.py": 'additional_options = {\n    "BLAS",\n    "TORCH_XPU_ARCH_LIST",\n}\n',
           "a.cpp": "", ".gitignore": "build\n"}
CACHE = r"""//Build C++ test binaries
BUILD_TEST:BOOL=False
CMAKE_AR:FILEPATH={bin}/lib.exe
CMAKE_BUILD_TYPE:STRING=Release
CMAKE_CXX_COMPILER:FILEPATH={bin}/cl.exe
CMAKE_CXX_FLAGS:STRING=/DWIN32 /D_WINDOWS /GR /EHsc
CMAKE_CXX_FLAGS_RELEASE:STRING=/O2 /Ob2 /DNDEBUG
CMAKE_CXX_STANDARD_LIBRARIES:STRING=kernel32.lib user32.lib gdi32.lib winspool.lib shell32.lib ole32.lib oleaut32.lib uuid.lib comdlg32.lib advapi32.lib
CMAKE_C_COMPILER:FILEPATH={bin}/cl.exe
CMAKE_C_FLAGS:STRING=/DWIN32 /D_WINDOWS
CMAKE_EXE_LINKER_FLAGS:STRING=/machine:x64
CMAKE_INSTALL_PREFIX:PATH={top}/torch
CMAKE_LINKER:FILEPATH={bin}/link.exe
//No help, variable specified on the command line.
CMAKE_PREFIX_PATH:UNINITIALIZED={conda}\Lib\site-packages;{conda}\Library
CMAKE_RC_FLAGS:STRING=-DWIN32
CMAKE_SHARED_LINKER_FLAGS:STRING=/FORCE:MULTIPLE
CMAKE_STATIC_LINKER_FLAGS:STRING=/machine:x64
//No help, variable specified on the command line.
Python_EXECUTABLE:UNINITIALIZED={conda}\python.exe
SYCL_COMPILER:FILEPATH={oneapi}/compiler/latest/bin/icx.exe
SYCL_LIBRARY:FILEPATH={oneapi}/compiler/latest/lib/sycl8.lib
//No help, variable specified on the command line.
TORCH_XPU_ARCH_LIST:UNINITIALIZED=bmg,lnl-m
USE_CUDA:BOOL=0
//No help, variable specified on the command line.
USE_INTEL_LLVM:UNINITIALIZED=0
USE_KINETO:BOOL=ON
USE_XPU:BOOL=1
CMAKE_AR-ADVANCED:INTERNAL=1
CMAKE_CACHEFILE_DIR:INTERNAL={lower_top}/build
CMAKE_CACHE_MAJOR_VERSION:INTERNAL=3
CMAKE_CACHE_MINOR_VERSION:INTERNAL=31
CMAKE_CACHE_PATCH_VERSION:INTERNAL=2
CMAKE_GENERATOR:INTERNAL=Ninja
CMAKE_GENERATOR_PLATFORM:INTERNAL=
CMAKE_HOME_DIRECTORY:INTERNAL={top}
CMAKE_LINKER-ADVANCED:INTERNAL=1
"""
COMPILER = """set(CMAKE_{0}_COMPILER "{1}/cl.exe")
set(CMAKE_{0}_COMPILER_ID "MSVC")
set(CMAKE_{0}_COMPILER_VERSION "19.40.33811.0")
set(CMAKE_{0}_COMPILER_ARCHITECTURE_ID x64)
set(CMAKE_{0}_SIZEOF_DATA_PTR "8")
"""
# Tools in rules have their 8.3 names, and those in custom commands have quotes. The first step fails, so no other starts.
MANIFEST = r"""rule CUSTOM_COMMAND
  command = $COMMAND
rule CXX_COMPILER__torch_cpu_Release
  deps = msvc
  command = ${{LAUNCHER}}${{CODE_CHECK}}{short}\cl.exe  /nologo /TP $FLAGS /showIncludes /Fo$out /FS -c $in
rule CXX_SHARED_LIBRARY_LINKER__torch_xpu_Release
  command = C:\WINDOWS\system32\cmd.exe /C "$PRE_LINK && "{cmake}" -E vs_link_dll --msvc-ver=1940 --intdir=$OBJECT_DIR --rc=C:\PROGRA~2\WI3CF2~1\10\bin\100226~1.0\x64\rc.exe --manifests $MANIFESTS -- {short}\link.exe /nologo @$RSP_FILE  /out:$out /dll /machine:x64 && $POST_BUILD"
  rspfile = $RSP_FILE
  rspfile_content = $in_newline $LINK_LIBRARIES
build aten\Ops.h | ${{cmake_ninja_workdir}}aten\Ops.h.stamp: CUSTOM_COMMAND
  COMMAND = C:\WINDOWS\system32\cmd.exe /C "cd /D {top} && echo a.cpp(1): error C2065: 'x': undeclared identifier && exit 2"
build CMakeFiles\torch_cpu.dir\a.cpp.obj: CXX_COMPILER__torch_cpu_Release {escaped}\a.cpp || aten\Ops.h
  FLAGS = /DWIN32 /D_WINDOWS /GR /EHsc -DEXPORT=__declspec(dllexport) -I"{oneapi}\compiler\latest\include"
build xpu\device.obj: CUSTOM_COMMAND CMakeFiles\torch_cpu.dir\a.cpp.obj
  COMMAND = xpu\CMakeFiles\device.obj-5e1b2c3.bat 8d1f0a6b2c3d4e5f
build bin\torch_xpu.dll: CXX_SHARED_LIBRARY_LINKER__torch_xpu_Release xpu\device.obj
  PRE_LINK = C:\WINDOWS\system32\cmd.exe /C "cd /D {top}\build && "{cmake}" -E __create_def exports.def exports.def.objs && cd {top}\build"
  POST_BUILD = C:\WINDOWS\system32\cmd.exe /C "cd /D {top}\build && "{cmake}" -E copy a b && sign-tool bin\torch_xpu.dll"
  RSP_FILE = CMakeFiles\torch_xpu.rsp
build CMakeFiles\install.util: CUSTOM_COMMAND bin\torch_xpu.dll
  COMMAND = C:\WINDOWS\system32\cmd.exe /C "cd /D {top}\build && "{cmake}" -P cmake_install.cmake"
build install: phony CMakeFiles\install.util
default bin\torch_xpu.dll
"""
DEVICE_LINK = r"""@echo off
cd /D {top}\build\xpu || (set FAIL_LINE=2& goto :ABORT)
"{cmake}" -E make_directory {top}/build/xpu || (set FAIL_LINE=3& goto :ABORT)
"{oneapi}\compiler\latest\bin\icx.exe" -fsycl -fsycl-targets=spir64_gen,spir64 -fsycl-link a.obj -Xs "-device bmg,lnl-m -options '-cl-poison-unsupported-fp64-kernels'" -o device.obj || (set FAIL_LINE=4& goto :ABORT)
goto :EOF

:ABORT
set ERROR_CODE=%ERRORLEVEL%
echo Batch file failed at line %FAIL_LINE% with errorcode %ERRORLEVEL%
exit /b %ERROR_CODE%
"""
NO_DRIVE, LOCAL_DRIVE, NETWORK_DRIVE = 1, 3, 4
# As winecfg does it, with IOCTL_MOUNTMGR_DEFINE_UNIX_DRIVE.
DEFINE_DRIVE = r"""import struct
kernel = ctypes.windll.kernel32
request = struct.pack("4LQ4H", 0, int(sys.argv[1]), 0, 0, 0, ord("s"), 32, 0, 0) + sys.argv[2].encode() + b"\0"
manager = kernel.CreateFileW(r"\\.\MountPointManager", 0xC0000000, 3, None, 3, 0, None)
kernel.DeviceIoControl(manager, 0x6DC080, request, len(request), None, 0, ctypes.byref(ctypes.c_ulong()), None)
print(kernel.GetDriveTypeW("S:/"))
"""


class Tree:
    def __init__(self, project, programs, shell):
        self.project, self.programs, self.shell = project, programs, shell
        self.oneapi = windows_path(programs / "Intel/oneAPI")
        self.conda = windows_path(project.base / "conda")
        for name, text in SOURCES.items():
            project.write(name, text)
        project.write("../Program Files (x86)/CMake/cmake.exe")
        project.write("../conda/Scripts/sign-tool.cmd")
        project.write("../conda/Scripts/cmake.bat", "@echo %VSCMD_ARG_TGT_ARCH% %*> told.txt\r\n")

    def configure(self, top=None, compilers=None, more=""):
        project = self.project
        top = top or windows_path(project.dir)
        compilers = compilers or tools(self.programs, "x64")
        script = "room = ctypes.create_unicode_buffer(999)\nctypes.windll.kernel32.GetShortPathNameW(sys.argv[1], room, 999)\nprint(room.value)"
        short = project.python(script, compilers).stdout.decode().strip()
        assert "~" in short
        native = {"top": top, "short": short, "oneapi": self.oneapi, "escaped": top.replace(":", "$:"),
                  "cmake": windows_path(project.base / "Program Files (x86)/CMake/cmake.exe")}
        top, compilers, oneapi = (path.replace("\\", "/") for path in (top, compilers, self.oneapi))
        files = {"CMakeCache.txt": CACHE.format(top=top, lower_top=top[0].lower() + top[1:], bin=compilers, oneapi=oneapi, conda=self.conda) + more,
                 "build.ninja": MANIFEST.format(**native), "xpu/CMakeFiles/device.obj-5e1b2c3.bat": DEVICE_LINK.format(**native),
                 "CMakeFiles/3.31.2/CMakeSystem.cmake": 'set(CMAKE_HOST_SYSTEM_PROCESSOR "AMD64")\n', "CMakeFiles/cmake.check_cache": "",
                 **{f"CMakeFiles/3.31.2/CMake{language}Compiler.cmake": COMPILER.format(language, compilers) for language in ("C", "CXX")}}
        for name, text in files.items():
            os.utime(project.write(f"build/{name}", text.replace("\n", "\r\n")), (1e9, 1e9))

    def env(self, target="x64", ocloc=True, **more):
        """After conda, oneAPI's scripts and, with a target, Visual Studio's."""
        env = self.shell(target) if target else {"WINEPATH": self.project.env["WINEPATH"]}
        folders = [f"{self.oneapi}\\compiler\\latest\\bin", f"{self.conda}\\Scripts", *[f"{self.oneapi}\\ocloc\\latest\\bin"] * ocloc]
        env = {**env, "WINEPATH": ";".join([*folders, env["WINEPATH"]]), "EXE": self.project.exe,
               "VSINSTALLDIR": windows_path(self.programs / "VS") + "\\", "VCVARS": windows_path(self.programs / "VS/VC/Auxiliary/Build/vcvars64.bat"),
               "ONEAPI_ROOT": self.oneapi + "\\", "CMPLR_ROOT": f"{self.oneapi}\\compiler\\latest", "USE_INTEL_LLVM": "0",
               "CONDA_PREFIX": self.conda, "CMAKE_PREFIX_PATH": f"{self.conda}\\Library", "CMAKE_GENERATOR": "Ninja",
               "CMAKE_SHARED_LINKER_FLAGS": "/FORCE:MULTIPLE", "USE_XPU": "1", "USE_CUDA": "0", "BUILD_TEST": "0",
               "TORCH_XPU_ARCH_LIST": "bmg,lnl-m", **more}
        return {name: value for name, value in env.items() if value is not None}

    def build(self, env, *first):
        batch(self.project, *first, '"%EXE%" -- python setup.py develop', env=env)
        return stored(self.project)

    def doctor(self, env, *first, options=""):
        return verdict_of(batch(self.project, *first, f'"%EXE%" doctor --json --no-probes {options}', env=env))


@pytest.fixture
def tree(project, programs, shell):
    forget_settings(project)
    return Tree(project, programs, shell)


@pytest.fixture
def drive(project):
    """Maps S: to a folder, as `subst` does or as a share."""
    def define(kind, folder=project.base):
        assert project.python(DEFINE_DRIVE, kind, folder).stdout.strip() == str(kind).encode()

    yield define
    define(NO_DRIVE)


def found(verdict):
    return {name: verdict[name]["summary"] for name in OF_THE_FOLDER if name in verdict.problems}


def test_a_healthy_tree(tree):
    tree.configure()
    own = tree.env(DISTUTILS_USE_SDK="1", CC="CL.EXE", CMAKE_CXX_COMPILER="cl")
    for verdict in tree.doctor(own), tree.doctor(tree.env(None)), tree.doctor(tree.env("x86", CC="cl")), tree.build(tree.env("x86")):
        assert found(verdict) == {} and verdict["ocloc"]["level"] == verdict["build-folder"]["level"] == "ok", verdict
        assert not re.search(r"\w~\w", str(verdict.document["versions"]))
    assert list(found(tree.doctor(tree.env("x86", DISTUTILS_USE_SDK="1")))) == ["cache-compiler"]


@pytest.mark.parametrize("kind", [LOCAL_DRIVE, NETWORK_DRIVE])
def test_a_healthy_tree_on_a_mapped_drive(tree, drive, kind):
    drive(kind)
    tree.configure("S:\\project")
    assert found(tree.doctor(tree.env(), f"cd /d {windows_path(tree.project.dir)}")) == {}
    for verdict in tree.doctor(tree.env(None), "cd /d S:\\project"), tree.build(tree.env(None), "cd /d S:\\project"):
        assert found(verdict) == {} and "msvc-environment" not in verdict.problems, verdict
        assert verdict["build-folder"]["level"] == ("ok" if kind == LOCAL_DRIVE else "info")


def test_changed_options_are_applied_with_msvc_set_up(tree, project):
    tree.configure()
    env = tree.env(None, use_kineto="0", debug="1", TORCH_XPU_ARCH_LIST="bmg,dg2")
    options = {"-DUSE_KINETO=0", "-DCMAKE_BUILD_TYPE=Debug", "-DTORCH_XPU_ARCH_LIST=bmg,dg2", f"Z:{project.dir}/build"}
    verdict = tree.build(env)
    assert list(found(verdict)) == ["cache-options"]
    batch(project, *verdict["cache-options"]["fix"].splitlines(), env=env)
    assert set(project.read("told.txt").replace('"', "").split()) == {"x64", *options}
    assert tree.doctor(tree.env(debug="1"))["cache-options"]["fix"].startswith("cmake ")

    stand_ins = """function cmake { $args }
        $ExecutionContext.InvokeCommand.CommandNotFoundAction = { param($name, $lookup)
            if ($name -like '*Launch-VsDevShell.ps1') { $lookup.CommandScriptBlock = { 'set-up' } } }
    """
    fix = tree.doctor(env, options="--shell powershell")["cache-options"]["fix"]
    first, *given = powershell(project, stand_ins + fix).decode().split()
    assert first == "set-up" and set(given) == options


def test_programs_of_late_steps(tree, project):
    tree.configure()
    env = tree.env(None, ocloc=False)
    verdict = tree.build(env)
    assert found(verdict) == {"ocloc": "ocloc is not on PATH, and step xpu/device.obj (after 2 of the 5 steps to run) needs it"}
    for gone in "conda/Scripts/sign-tool.cmd", "Program Files (x86)/CMake/cmake.exe":
        (project.base / gone).unlink()
        (name, summary), = found(tree.doctor(env, verdict["ocloc"]["fix"])).items()
        assert name == "missing-program" and Path(gone).stem in summary


def test_an_update_of_visual_studio_is_one_finding(tree, project):
    old = project.base / "Visual Studio/VC/Tools/MSVC/14.38.33130/bin/Hostx64/x64"
    shutil.copytree(tree.programs / "VS/VC/Tools/MSVC/14.40/bin/Hostx64/x64", old)
    tree.configure(compilers=windows_path(old))
    assert list(found(tree.doctor(tree.env()))) == ["cache-compiler"]
    shutil.rmtree(project.base / "Visual Studio")
    verdict = tree.doctor(tree.env(), options=f"--build-dir Z:{project.dir}/build")
    assert found(verdict) == {"cache-compiler": "The CMake cache names a compiler that no longer exists"}
    assert "Z:/" not in verdict["cache-compiler"]["fix"], "del takes a slash for an option"
    batch(project, verdict["cache-compiler"]["fix"])
    assert not list(project.dir.glob("build/CMake*"))


def test_a_new_terminal_lacks_only_what_setup_py_does_not_set(tree, project):
    project.write("setup.py", "raise SystemExit(1)")
    for _ in range(3):
        tree.build(tree.env(max_jobs="8", LIBRARY_PATH=f"{tree.oneapi}\\tbb\\latest\\lib"))
    told = tree.doctor(tree.env(None, CMPLR_ROOT=None, USE_INTEL_LLVM=None)).document["checks"]
    assert [one["summary"] for one in told if one["id"] == "variable-missing"] == [
        "oneAPI is not active, but was in the last 3 runs", "max_jobs is not set, but the last 3 runs had it"]


def test_the_steps_have_the_folders_settings_and_read_no_share(tree, project, drive):
    shutil.rmtree(project.dir)
    project.dir.mkdir()
    Upstream(project, SOURCES)
    drive(NETWORK_DRIVE, project.write("../share/shared.cmake", "set(ON_THE_SHARE 1)\n").parent)
    tree.configure(more="CMAKE_TOOLCHAIN_FILE:FILEPATH=S:/shared.cmake\n")
    tree.build(tree.env(None, USE_CUDA=None, use_kineto="0", use_later="1", sycl_cache_persistent="1"))
    text = report(project)
    steps = block(text.replace("\r\n", "\n"), "bat")
    given = dict(re.findall(r'^set "(\w+)=(.*)"$', steps, re.M))
    assert {"CC": "cl", "USE_CUDA": "0", "TORCH_XPU_ARCH_LIST": "bmg,lnl-m", "CMAKE_SHARED_LINKER_FLAGS": "/FORCE:MULTIPLE",
            "sycl_cache_persistent": "1"}.items() <= given.items(), steps
    assert not re.search("kineto|use_later|DWIN32|machine:|icx|cmake-only", steps, re.I), steps
    assert "ON_THE_SHARE" not in text and "`S:/shared.cmake`, which is not in the repository" in text
