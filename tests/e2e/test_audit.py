"""A wheel's tag against the modules inside it, which real compilers make."""
import json
import os
import shutil
import struct
import subprocess
import zipfile

import pytest
from harness import PYTHON, require, until
from windows import windows_path

COMPILERS = {"pe64": ["x86_64-w64-mingw32-gcc"], "pe32": ["i686-w64-mingw32-gcc"], "elf64": ["clang", "--target=x86_64-linux-gnu", "-fuse-ld=lld"],
             "elf32": ["clang", "--target=i686-linux-gnu", "-fuse-ld=lld"], "arm64": ["clang", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]}


@pytest.fixture(scope="session")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    made = {"text": b"INPUT(libother.so)\n"}
    for name, compiler in COMPILERS.items():
        require(shutil.which(compiler[0]), f"{compiler[0]} is missing")
        subprocess.run([*compiler, "-shared", "-nostdlib", "-xc", "-", "-o", folder / f"{name}.dll"],
                       input=b"int f(void) { return 0; }", check=True, capture_output=True)
        made[name] = (folder / f"{name}.dll").read_bytes()
    runtime_entry = struct.unpack_from("<I", made["pe32"], 0x3C)[0] + 24 + 96 + 14 * 8
    made["dotnet"] = made["pe32"][:runtime_entry] + b"\x08\x20" + made["pe32"][runtime_entry + 2:]
    made["gpu"] = made["elf64"][:18] + bytes([224, 0]) + made["elf64"][20:]
    return made


def write_wheel(project, modules, tag, files, folder=".", declared=None):
    path = project.write(f"{folder}/demo-1.0-cp311-cp311-{tag}.whl")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("demo-1.0.dist-info/WHEEL", f"Wheel-Version: 1.0\r\nTag: cp311-cp311-{declared or tag}\r\n")
        for name, kind in files.items():
            wheel.writestr(f"demo/{name}", modules[kind])
    return path


def audit(project, path, *options, **settings):
    result = project.call("doctor", "--no-probes", "--wheel", path.name, "--json", *options, status=None, **settings)
    (found,) = [check for check in json.loads(result.stdout)["checks"] if check["id"] == "wheel-tag"]
    assert found["level"] != "error" or result.returncode == 1
    return found


@pytest.mark.parametrize("tag, files, level", [
    ("win32", {"m.pyd": "pe64"}, "error"),
    ("win_amd64", {"m.pyd": "pe32"}, "error"),
    ("win_arm64", {"m.pyd": "pe64"}, "error"),
    ("win_amd64", {"m.pyd": "pe64", "lib/dependency.DLL": "pe32"}, "error"),
    ("win_amd64", {"m.pyd": "pe64", "n.cp311-win32.pyd": "pe32"}, "error"),
    ("win_amd64", {"m.so": "elf64"}, "error"),
    ("win32", {"tool.exe": "pe64"}, "error"),
    ("linux_x86_64", {"libm.so.1.2": "elf32"}, "error"),
    ("manylinux_2_28_x86_64", {"m.abi3.so": "arm64"}, "error"),
    ("linux_ppc64le", {"m.so": "elf64"}, "error"),
    ("any", {"m.pyd": "pe64"}, "error"),
    ("any", {"helper.dll": "pe64"}, "warning"),
    ("macosx_11_0_arm64", {"m.so": "text"}, "info"),
    ("win32", {"m.pyd": "pe32"}, "ok"),
    ("win_amd64", {"m.pyd": "pe64", "attach_x86.dll": "pe32", "cli.exe": "pe32", "Managed.dll": "dotnet"}, "ok"),
    ("manylinux_2_17_x86_64.manylinux2014_x86_64", {"m.so": "elf64", "script.so": "text", "kernels.so": "gpu"}, "ok"),
    ("musllinux_1_2_i686", {"m.so": "elf32"}, "ok"),
    ("manylinux2014_aarch64", {"m.so": "arm64"}, "ok"),
    ("any", {"cli-32.exe": "pe32", "cli-64.exe": "pe64"}, "ok"),
])
def test_the_tag_is_held_against_the_modules(project, modules, tag, files, level):
    assert audit(project, write_wheel(project, modules, tag, files))["level"] == level


def test_a_mismatch_names_the_module_the_reason_and_the_fix_for_the_shell(project, modules):
    wheel = write_wheel(project, modules, "win32", {"genai.cp311-win_amd64.pyd": "pe64"})
    found = audit(project, wheel, "--shell", "powershell", env={"VSCMD_ARG_TGT_ARCH": "x86"})
    assert all(text in found["summary"] for text in ("win32 holds x64", wheel.name, "the shell targets x86"))
    assert "demo/genai.cp311-win_amd64.pyd: x64 PE" in found["evidence"]
    assert 'Launch-VsDevShell.ps1" -Arch amd64 -HostArch amd64' in found["fix"]


def test_the_fix_for_a_wheel_names_the_visual_studio_of_the_shell(project, modules):
    wheel = write_wheel(project, modules, "win32", {"m.pyd": "pe64"})
    found = audit(project, wheel, "--shell", "cmd", env={"VSINSTALLDIR": "C:\\My VS\\"})
    assert found["fix"] == r'call "C:\My VS\VC\Auxiliary\Build\vcvars64.bat"'
    assert "Build it again in a shell that targets x64." in found["evidence"]


def test_a_renamed_wheel_is_judged_by_its_metadata(project, modules):
    wheel = write_wheel(project, modules, "win_amd64", {"m.pyd": "pe64"}, declared="win32")
    assert "WHEEL file says win32" in audit(project, wheel)["summary"]
    assert audit(project, wheel.rename(project.dir / "download.zip"))["level"] == "error"


def test_what_is_no_wheel_is_refused_with_the_reason(project, modules):
    good = write_wheel(project, modules, "win32", {"m.pyd": "pe32"}).read_bytes()
    with zipfile.ZipFile(project.dir / "other.zip", "w") as other:
        other.writestr("readme", "")
    project.write("empty.whl")
    project.write("text.whl", "<html>")
    project.write("cut.whl", good[:-40])
    os.mkfifo(project.dir / "pipe.whl")
    for name, reason in {"other.zip": "not a wheel", "empty.whl": "empty", "text.whl": "not a zip", "cut.whl": "cut short",
                         "pipe.whl": "pipe", "absent.whl": "no such file", ".": "folder"}.items():
        assert reason in project.call("doctor", "--no-probes", "--wheel", name, status=2).stderr.decode().lower()


def test_a_real_wheel_with_the_wrong_tag_is_an_error_that_only_strict_fails(project):
    project.write("m.c", "int f(void) { return 0; }\n")
    project.write("setup.py", "from setuptools import *\nsetup(name='demo', version='1', py_modules=[], ext_modules=[Extension('m', ['m.c'])])\n")
    build = [PYTHON, "setup.py", "-q", "bdist_wheel"]
    assert b"Wheel tagged" not in project.call("--strict", "--", *build).stderr
    assert b"error: Wheel tagged linux_i686 holds" in project.watch(*build, "--plat-name", "linux_i686").stderr
    assert b"--strict fails the build: Wheel tagged" in project.call("--strict", "--", *build, "--plat-name", "linux_i686", status=125).stderr
    assert project.status()["exit_code"] == 0


@pytest.mark.parametrize("place", [["--target", "../a target"], ["--prefix=../prefix"], ["--user"]], ids=lambda p: p[0])
def test_the_temporary_wheel_of_pip_install_is_audited_as_installed(project, modules, place):
    wheel = write_wheel(project, modules, "linux_i686", {"m, too.so": "elf64"}, "stock")
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("demo-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n")
        archive.writestr("demo-1.0.dist-info/RECORD", '"demo/m, too.so",,\ndemo-1.0.dist-info/RECORD,,\n')
    os.utime(wheel, (1e9, 1e9))
    project.write("backend.py", f"import shutil\ndef build_wheel(folder, *a, **k):\n    shutil.copy({str(wheel)!r}, folder)\n    return {wheel.name!r}\n")
    project.write("pyproject.toml", '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n')
    project.env.update(HOME=str(project.base), PIP_CONFIG_FILE=os.devnull, PIP_BREAK_SYSTEM_PACKAGES="1")
    pip = [PYTHON, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    said = project.watch(*pip, *place, ".").stderr
    assert said.count(b"error: Wheel tagged linux_i686 holds x64 code: demo-1.0.dist-info") == 1
    assert b"Wheel tagged" not in project.watch("true", "pip", *place).stderr
    (installed,) = project.base.rglob("*.dist-info")
    assert b"Wheel tagged linux_i686" in project.call("doctor", "--no-probes", "--wheel", f"{installed}/", status=1).stdout


@pytest.mark.windows
@pytest.mark.parametrize("url, count", [("file:///C:/demo", 1), ("file:///C:/demo-1.0-cp311-cp311-win32.whl", 0)])
def test_only_what_was_built_from_source_is_audited_as_installed_on_windows(project, modules, url, count):
    project.write("stock/demo/m.pyd", modules["pe64"])
    for name, text in {"WHEEL": "Tag: cp311-cp311-win32\r\n", "RECORD": "demo/m.pyd,,\r\n", "direct_url.json": json.dumps({"url": url})}.items():
        project.write(f"stock/demo-1.0.dist-info/{name}", text)
    project.write("make.py", "import shutil; shutil.copytree('stock', '../an env/Lib/site-packages', copy_function=shutil.copy)\n"
                             "print('Successfully installed demo-1.0')")
    said = project.watch("python", "make.py", env={"VSCMD_ARG_TGT_ARCH": "x86", "CONDA_PREFIX": windows_path(project.base / "an env")}).stderr
    assert said.count(b"error: Wheel tagged win32 holds x64 code: demo-1.0.dist-info, likely because the shell targets x86") == count


@pytest.mark.parametrize("folder, mention", [("build/Windows/Release/wheel", ""), ("../far away", "Stored in directory: {}"),
                                             ("../far away", "creating '{}/demo.whl' and adding"), ("../out", None)])
def test_only_the_wheels_that_the_run_wrote_are_found(project, modules, folder, mention):
    old = write_wheel(project, modules, "win32", {"m.pyd": "pe64"}, "dist")
    os.utime(old, (1e9, 1e9))
    assert b"Wheel" not in project.watch("true").stderr
    target = (project.dir / folder).resolve()
    project.write("make.sh", f"mkdir -p '{target}'; cp dist/*.whl '{target}'; echo \"{(mention or '').format(target)}\"")
    said = project.watch("sh", "make.sh", *(["--outdir=../out"] if mention is None else [])).stderr
    assert said.count(b"error: Wheel tagged win32 holds x64") == 1


@pytest.mark.windows
def test_the_x86_shell_is_named_on_windows(project, modules):
    wheel = write_wheel(project, modules, "win32", {"m.pyd": "pe64"}, "stock")
    os.utime(wheel, (1e9, 1e9))
    project.write("make.py", f"import os, shutil; os.mkdir('dïst'); shutil.copy('stock/{wheel.name}', 'dïst')")
    said = project.watch("python", "make.py", env={"VSCMD_ARG_TGT_ARCH": "x86"}).stderr.decode()
    assert f"error: Wheel tagged win32 holds x64 code: {wheel.name}, likely because the shell targets x86" in said
    assert "; the fix is above" in said


def test_notify_does_not_call_a_build_with_a_wrong_wheel_a_plain_success(project, modules):
    wheel = write_wheel(project, modules, "win32", {"m.pyd": "pe64"}, "spare")
    project.call("--notify", 'echo "$BUILDSITTER_SUMMARY" >draft; mv draft told', "--", "sh", "-c", f"mkdir dist; cp spare/{wheel.name} dist")
    until((project.dir / "told").exists)
    assert "build succeeded after " in project.read("told") and "win32" in project.read("told").partition(", but ")[2]


def test_a_run_with_a_wrong_wheel_is_marked_wherever_runs_show(project, modules, terminal):
    wheel = write_wheel(project, modules, "win32", {"m.pyd": "pe64"}, "spare")
    project.watch("sh", "-c", f"mkdir dist; cp spare/{wheel.name} dist")
    window = terminal("open")
    window.shows("succeeded, bad wheel")
    until(lambda: window.property("pane_title").startswith("BAD WHEEL: "))
    project.watch("true")
    assert [(run["state"], run["bad_wheel"]) for run in project.json("runs")] == [("succeeded", False), ("succeeded", True)]
    assert [line.endswith(b"BAD WHEEL") for line in project.call("runs").stdout.splitlines()] == [False, True]
    window.press("p")
    window.shows("bad wheel", "succeeded ", without=["succeeded, bad"])
