"""The checks under Wine. There is no MSVC here: cl.exe is a stand-in that hands over objects made by clang-cl."""
import glob
import shutil
import subprocess

import pytest
from checks import doctor, forget_settings, stored, verdict_of
from harness import FIXTURES, manifest
from windows import windows_path

pytestmark = pytest.mark.windows

# It prints the file "says" beside itself, and "compiles" by copying the object there.
STAND_IN = r"""
#include <stdio.h>
#include <string.h>
#include <windows.h>
int main(int count, char **words) {
    char path[999], text[999] = "";
    GetModuleFileNameA(NULL, path, 900);
    char *name = strrchr(path, '\\') + 1;
    strcpy(name, "says");
    FILE *says = fopen(path, "r");
    fread(text, 1, 998, says);
    fputs(text, stdout);
    strcpy(name, "made.obj");
    return count > 1 && !strcmp(words[1], "-c") && !CopyFileA(path, "probe.obj", FALSE);
}
"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A "Program Files (x86)" with Visual Studio, the Windows SDK and Level Zero."""
    base = tmp_path_factory.mktemp("windows")
    root = base / "Program Files (x86)"
    (base / "tool.c").write_text(STAND_IN)
    (base / "empty.c").write_text("int start(void) { return 0; }\n")

    def run(*command):
        subprocess.run(command, cwd=base, check=True)

    def place(path, source=None, says=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(base / source, path) if source else path.touch()
        if says:
            (path.parent / "says").write_text(says)

    run("x86_64-w64-mingw32-gcc", "-s", "tool.c", "-o", "tool.exe")
    for target, triple in ("x86", "i686"), ("x64", "x86_64"):
        run(sorted(glob.glob("/usr/bin/clang-cl*"))[0], f"--target={triple}-pc-windows-msvc", "-c", "empty.c", f"-Fo{target}.obj")
        folder = root / f"VS/VC/Tools/MSVC/14.40/bin/Hostx64/{target}"
        place(folder / "cl.exe", "tool.exe", f"Microsoft (R) C/C++ Optimizing Compiler Version 19.40.33811 for {target}\n")
        place(folder / "link.exe", "tool.exe")
        place(folder / "made.obj", f"{target}.obj")
    run("lld-link", "-entry:start", "-nodefaultlib", "-subsystem:console", "x86.obj", "-out:x86.exe")
    place(root / "Python/python.exe", "x86.exe")
    place(root / "Git/usr/bin/link.exe", "tool.exe")
    place(root / "Microsoft Visual Studio/Installer/vswhere.exe", "tool.exe", windows_path(root / "VS") + "\n")
    place(root / "Windows Kits/10/include/ucrt/corecrt.h")
    place(root / "LevelZeroSDK/1.9.0/include/level_zero/ze_api.h")
    for name in "include/level_zero/ze_api.h", "lib/ze_loader.lib":
        place(root / "LevelZeroSDK/1.20.2" / name)
    oneapi = root / "Intel/oneAPI"
    place(oneapi / "compiler/latest/bin/icx.exe", "tool.exe", "Intel(R) oneAPI DPC++/C++ Compiler 2025.0.4 (2025.0.4.20241205)\n")
    place(oneapi / "ocloc/latest/bin/ocloc.exe", "tool.exe", "32.0.101.6449\n")
    for name in "include/sycl/sycl.hpp", "lib/sycl8.lib", "lib/OpenCL.lib":
        place(oneapi / "compiler/latest" / name)
    (oneapi / "setvars.bat").write_text('@set "CMPLR_ROOT=%~dp0compiler\\latest"\n@set "PATH=%~dp0compiler\\latest\\bin;%PATH%"\n', newline="\r\n")
    place(root / "MinGW/mingw32/bin/gcc.exe", "tool.exe", "gcc (MinGW) 6.3.0\n")
    script = "".join(f'set "{name}={value}"\n' for name, value in variables(root, "x64").items())
    place(root / "VS/VC/Auxiliary/Build/vcvars64.bat")
    (root / "VS/VC/Auxiliary/Build/vcvars64.bat").write_text(f'@echo off\n{script}set "PATH={tools(root, "x64")};%PATH%"\n', newline="\r\n")
    return root


def tools(programs, target):
    return windows_path(programs / f"VS/VC/Tools/MSVC/14.40/bin/Hostx64/{target}")


def variables(programs, target):
    return {"VSCMD_ARG_TGT_ARCH": target, "VSCMD_ARG_HOST_ARCH": "x64", "VCINSTALLDIR": windows_path(programs / "VS/VC") + "\\",
            "INCLUDE": windows_path(programs / "Windows Kits/10/include/ucrt"),
            "LIB": windows_path(programs / f"VS/VC/Tools/MSVC/14.40/lib/{target}")}


@pytest.fixture
def shell(project, programs):
    forget_settings(project)

    def make(target, before="", **more):
        path = ";".join(filter(None, [before and windows_path(programs / before), tools(programs, target), project.env["WINEPATH"]]))
        return {**variables(programs, target), "WINEPATH": path, **more}

    return make


def batch(project, *lines, **options):
    project.write("driver.bat", "\r\n".join(["@echo off", *lines, ""]))
    return project.wine("cmd", "/c", "driver.bat", status=None, **options)


def test_a_healthy_shell(project, shell):
    project.write("setup.py")
    verdict = doctor(project, **shell("x64"))
    assert verdict.problems == {}, verdict
    assert verdict["compiler"]["summary"] == "cl.exe 19.40.33811" and "an object for x64" in verdict["compiler"]["evidence"]
    assert verdict.parties["Python"] == "x64" and verdict.document["versions"]["Python platform"] == "win-amd64"


def test_an_x64_program_that_targets_x86_and_its_fix(project, shell):
    verdict = doctor(project, "--shell", "cmd", **shell("x86"))
    assert verdict.problems == {"architecture": "error"} and verdict.odd == ["shell", "LIB", "cl.exe #1", "wheel tag"]
    mended = batch(project, verdict["architecture"]["fix"], '"%EXE%" doctor', env=shell("x86", EXE=project.exe)).stdout.decode()
    assert "builds x64" in mended and "cl.exe #2     x86" in mended and "odd " not in mended


def test_what_else_is_on_path(project, shell, programs):
    assert doctor(project, **shell("x64", "Git/usr/bin")).problems == {"link-shadowed": "warning"}
    assert doctor(project, **shell("x64", INCLUDE="Z:\\nowhere\\ucrt")).problems == {"windows-sdk": "error"}
    assert doctor(project, "--no-probes", **shell("x64", "Python")).problems == {}
    project.write("setup.py")
    assert doctor(project, "--no-probes", **shell("x64", "Python")).odd == ["Python"]


def test_vswhere_and_the_disk_point_the_way(project, shell, programs):
    script = f"os.environ['ProgramFiles(x86)'] = {windows_path(programs)!r}\nsubprocess.run([exe, *sys.argv[1:]])"
    text = project.python(script, "doctor", "--profile", "triton", "--shell", "powershell").stdout.decode()
    assert "error    No MSVC environment is active" in text and "vcvars64.bat from PowerShell changes nothing" in text
    assert f"fix: & '{windows_path(programs / 'VS')}\\Common7\\Tools\\Launch-VsDevShell.ps1' -Arch amd64" in text
    assert f"fix: $env:LEVEL_ZERO_V1_SDK_PATH = '{windows_path(programs / 'LevelZeroSDK/1.20.2')}'" in text


def test_level_zero(project, shell, programs):
    def check(version):
        return doctor(project, "--profile", "triton", **shell("x64", ZE_PATH=windows_path(programs / "LevelZeroSDK" / version)))["level-zero"]

    assert check("1.20.2")["level"] == "ok" and "ze_loader.lib" in check("1.9.0")["summary"]
    assert "too deep" in check("1.20.2/lib")["summary"]


def test_saved_environments(project, shell):
    assert doctor(project, "--env", windows_path(FIXTURES / "environments/x86-shell.txt")).problems == {"architecture": "error"}
    batch(project, "set > env.txt", env=shell("x86"))
    verdict = doctor(project, "--env", "env.txt")
    assert verdict.problems == {"architecture": "error"} and verdict.parties["cl.exe #1"] == "x86"


def test_strict_spares_a_batch_file_that_calls_vcvars(project, shell, programs):
    project.write("build.ninja", manifest(("out", "cmd /c echo made")))
    assert b"the build was not started" in project.call("--strict", "--", "ninja", env=shell("x86"), status=125).stderr
    project.write("build.bat", f'@call "{windows_path(programs)}\\VS\\VC\\Auxiliary\\Build\\vcvars64.bat"\r\n@ninja\r\n')
    project.call("--strict", "--", "build.bat", env=shell("x86"))
    assert stored(project).problems == {} and stored(project).parties["shell"] == "x64"


def test_a_build_that_needs_no_msvc_hears_nothing_of_it(project, shell):
    project.write("build.ninja", manifest(("out", "cmd /c echo made")))
    project.watch("ninja")
    assert stored(project).problems == {} and "msvc-environment" not in stored(project).checks


def test_oneapi_is_mended_one_fix_at_a_time(project, shell, programs):
    project.write("third_party/xpu.txt")
    env = shell("x64", USE_XPU="1", ONEAPI_ROOT=windows_path(programs / "Intel/oneAPI"), EXE=project.exe,
                ZE_PATH=windows_path(programs / "LevelZeroSDK/1.20.2"), CMAKE_GENERATOR="Ninja")
    fixes = []
    for expected in {"oneapi": "error"}, {"ocloc": "error"}, {}:
        verdict = verdict_of(batch(project, *fixes, '"%EXE%" doctor --json', env=env))
        verdict.problems.pop("python", None)  # this one comes without its headers
        assert verdict.problems == expected, verdict
        fixes += [verdict[name]["fix"] for name in expected]
    assert (verdict["oneapi"]["summary"], verdict["ocloc"]["summary"]) == ("icx 2025.0.4", "ocloc 32.0.101.6449")
    assert "-fsycl compiles" in verdict["sycl"]["evidence"]


def test_pytorch_sets_up_msvc_but_its_ninja_does_not(project, shell, programs):
    project.write("third_party/xpu.txt")
    env = {"CC": "cl", "CXX": "cl", "VSINSTALLDIR": windows_path(programs / "VS")}
    verdict = doctor(project, **env)
    assert verdict.problems == {} and verdict["msvc-environment"]["level"] == "info", verdict
    project.write("build/build.ninja", manifest(("out", "cmd /c echo made")))
    project.write("build/CMakeCache.txt", f"CMAKE_GENERATOR:INTERNAL=Ninja\nCMAKE_C_COMPILER:FILEPATH={tools(programs, 'x64')}\\cl.exe\n")
    assert b"No MSVC environment" in project.call("--strict", "--", "ninja", "-C", "build", env=env, status=125).stderr


def test_a_stray_gcc_is_not_tritons_compiler(project, shell, programs):
    path = f"{windows_path(programs / 'MinGW/mingw32/bin')};{project.env['WINEPATH']}"
    verdict = doctor(project, "--profile", "triton", WINEPATH=path)
    assert verdict.problems["msvc-environment"] == "error" and "architecture" not in verdict.problems


def test_strict_refuses_a_wheel_that_must_get_the_wrong_tag(project, shell):
    project.write("setup.py", "ext_modules = []")
    refused = project.call("--strict", "--", "python", "setup.py", "bdist_wheel", env=shell("x86"), status=125)
    assert b"will be tagged win32, but Python is x64" in refused.stderr
    project.call("--strict", "--", "python", "setup.py", "bdist_wheel", env=shell("x64"))
    project.write("third_party/xpu.txt")
    project.call("--strict", "--", "python", "setup.py", "bdist_wheel", env=shell("x86"))


def test_a_cause_gives_the_fix_that_the_checks_found_and_gives_it_once(project, shell, programs):
    project.write("build.py", "print(\"a.h(1): fatal error C1083: Cannot open include file: 'level_zero/ze_api.h': No such file or directory\"); exit(2)")
    sdk = windows_path(programs / "LevelZeroSDK/1.20.2")
    said = project.call("--profile", "triton", "--", "python", "build.py", env=shell("x64", ZE_PATH=sdk + "\\lib"), status=2).stderr.decode()
    advice = project.json("explain")["causes"][0]["advice"]
    assert f'set "ZE_PATH={sdk}"' in advice and "C:\\level-zero-sdk" not in advice
    assert said.count(f'set "ZE_PATH={sdk}"') == 1 and "(the fix is above)" in said


def test_level_zero_on_include_and_lib_needs_no_variable(project, shell, programs):
    sdk = windows_path(programs / "LevelZeroSDK/1.20.2")
    env = shell("x64")
    assert doctor(project, "--profile", "triton", **env)["level-zero"]["level"] == "error"
    env["INCLUDE"] += f";{sdk}\\include"
    assert "will not find ze_loader.lib" in doctor(project, "--profile", "triton", **env)["level-zero"]["summary"]
    env["LIB"] += f";{sdk}\\lib"
    assert doctor(project, "--profile", "triton", **env)["level-zero"]["level"] == "ok"
    assert doctor(project, "--profile", "triton", **env, ZE_PATH="C:\\typo")["level-zero"]["level"] == "info"


def test_pytorch_with_scikit_build_core_needs_the_msvc_shell(project, shell, programs):
    project.write("third_party/xpu.txt")
    project.write("pyproject.toml", '[build-system]\nbuild-backend = "scikit_build_core.build"\n')
    env = {"VSINSTALLDIR": windows_path(programs / "VS"), "EXE": project.exe}
    found = doctor(project, "--shell", "cmd", **env)["msvc-environment"]
    assert found["level"] == "error" and not found["provisional"]
    assert "msvc-environment" not in verdict_of(batch(project, found["fix"], '"%EXE%" doctor --json', env=env)).problems


def test_a_long_path_stops_only_what_runs_in_cmd(project, shell):
    project.write("build.ninja", "")
    env = shell("x64")
    env["WINEPATH"] += ";C:\\tools\\x" * 800
    project.call("--strict", "--", "ninja", env=env)
    assert stored(project).problems == {"path-variable": "warning"}
