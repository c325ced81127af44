"""`doctor --env`: another machine's environment, in each form that people save one."""
import shlex
import textwrap

import pytest
from checks import doctor
from saved import PLAIN, SDK, STUDIO, TOOLS, as_set, case, judge, shell


def as_table(env, ellipsis="...", width=89):
    rows = [f"{name:<31}{value if len(value) <= width else value[:width - len(ellipsis)] + ellipsis:<{width}}" for name, value in env.items()]
    return "\n".join(["", f"{'Name':<31}Value", f"{'----':<31}-----", *rows, "", ""])


def chunks(value, size):
    return [value[at:at + size] for at in range(0, len(value), size)]


def as_wrapped_table(env):
    rows = [f"{name:<31}" + ("\n" + " " * 31).join(chunks(value, 48)) for name, value in env.items()]
    return "\n".join([f"\x1b[32;1m{'Name':<31}\x1b[0m\x1b[32;1mValue\x1b[0m", f"\x1b[32;1m{'----':<31}-----\x1b[0m", *rows])


def as_list(env):
    def wrap(value):
        return "\n        ".join(textwrap.wrap(value, 111, break_on_hyphens=False, drop_whitespace=False))

    return "".join(f"\nName  : {name}\nValue : {wrap(value)}\n" for name, value in env.items())


def as_exports(env):
    return "".join('declare -x {}="{}"\n'.format(name, value.replace("\\", "\\\\").replace('"', '\\"')) for name, value in env.items())


def as_bash_set(env):
    return "IFS=$' \\t\\n'\n" + "".join(f"{name}={shlex.quote(value)}\n" for name, value in env.items()) + "f ()\n{\n    CC=no\n}\n"


@pytest.mark.parametrize("name, profile, problems", [
    ("x86-shell", "native", {"architecture": "error"}),
    ("x64-shell", "native", {}),
    ("x86-hosted-x64", "native", {"compiler-host": "warning"}),
    ("x64-no-level-zero", "triton", {"level-zero": "error"}),
    ("x64-no-level-zero", "xpu", {"level-zero": "warning"}),
    ("x64-no-level-zero", "native", {}),
    ("x64-level-zero", "triton", {}),
    ("x64-level-zero", "xpu", {}),
])
@pytest.mark.parametrize("form", [as_set, as_table, as_wrapped_table, as_list, as_exports, as_bash_set])
def test_verdicts(project, name, profile, problems, form):
    verdict = judge(project, form(case(name)), "--profile", profile)
    if form is as_table and "level-zero" in problems:
        problems = {"level-zero": "warning"}  # it may be in the part of INCLUDE that was cut off
    assert verdict.problems == problems, verdict
    assert not {"disk", "memory"} & set(verdict.checks)


@pytest.mark.parametrize("form", [as_wrapped_table, as_list, as_exports, as_bash_set, lambda env: as_set(env).replace("\n", "\0"),
                                  lambda env: "C:\\src>set\n" + textwrap.indent(as_set(env), "    ").replace("\n", "  \n")])
@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16le", "\n"), ("utf-16be", "\r"), ("cp1252", "\r\n")])
def test_every_form_and_encoding_reads_alike(project, form, encoding, newline):
    env = shell("x86", "x86", ZE_PATH='"C:\\Zoë\\level zero"')
    options = ("--profile", "triton", "--shell", "cmd")
    expected = judge(project, env, *options)
    assert expected["level-zero"]["fix"] == 'set "ZE_PATH=C:\\Zoë\\level zero"'
    if encoding.endswith(("le", "be")):
        project.env["BUILDSITTER_CODE_PAGE"] = encoding
    assert judge(project, form(env).replace("\n", newline).encode(encoding), *options).document == expected.document


@pytest.mark.parametrize("ellipsis", ["...", "…"])
def test_what_powershell_cut_off_is_unknown(project, ellipsis):
    verdict = judge(project, as_table(shell("x64", "x64", ZE_PATH="C:\\" + "long\\" * 30 + "include"), ellipsis, 48), "--profile", "triton")
    assert verdict.problems == {}
    assert "PATH" in verdict["saved-environment"]["summary"] and verdict["level-zero"]["level"] == "info"


def test_the_table_marks_the_odd_ones_and_the_fix_suits_the_shell(project):
    env = case("x86-shell")
    verdict = judge(project, env)
    assert verdict.odd == ["shell", "LIB", "cl.exe #1", "wheel tag"] and verdict.parties["machine"] == "x64"
    assert verdict["architecture"]["fix"] == f'call "{STUDIO}\\VC\\Auxiliary\\Build\\vcvars64.bat"'
    assert "from PowerShell" not in verdict["architecture"]["evidence"]
    found = judge(project, as_list(env))["architecture"]
    assert found["fix"] == f"& '{STUDIO}\\Common7\\Tools\\Launch-VsDevShell.ps1' -Arch amd64 -HostArch amd64 -SkipAutomaticLocation"
    assert "vcvars64.bat from PowerShell changes nothing" in found["evidence"]
    text = project.call("doctor", "--env", "-", input=as_set(env).encode(), status=1).stdout.decode()
    assert "odd shell" in text and "fix: call" in text and "1 error, 0 warnings." in text


GIT_BASH = {"MSYSTEM": "MINGW64", "PATH": "/mingw64/bin:/usr/bin:/c/VS/VC/Tools/MSVC/14.40/bin/HostX64/x64"}


@pytest.mark.parametrize("env, problems", [
    (shell("x64", "x86"), {"architecture": "error"}),
    (shell("x86", "x86", before=TOOLS + r"\bin\Hostx64\x64;"), {"architecture": "error"}),
    (shell("x64", "x64", before=TOOLS + r"\bin\Hostx86\x86;"), {"architecture": "error"}),
    (shell("x64", "x64", LIB=TOOLS + r"\lib\x86"), {"architecture": "error"}),
    (shell("x64", "x64", CC=TOOLS + r"\bin\Hostx64\x86\cl.exe"), {"architecture": "error"}),
    (shell("x64", "x64", CC="sccache clang-cl -m32"), {"architecture": "error"}),
    (shell("x86", "x86", PROCESSOR_ARCHITECTURE="x86", PROCESSOR_ARCHITEW6432="AMD64"), {"architecture": "error"}),
    (shell("x64", "x64", PROCESSOR_ARCHITECTURE="ARM64"), {"architecture": "warning"}),
    (shell("arm64", "arm64", PROCESSOR_ARCHITECTURE="ARM64"), {}),
    (shell("x64", "arm64"), {}),
    (shell("x64", "x86", CMAKE_TOOLCHAIN_FILE="C:/win32.cmake"), {}),
    (shell("x64", "x86", CMAKE_TOOLCHAIN_FILE="C:/vcpkg/scripts/buildsystems/vcpkg.cmake"), {"architecture": "error"}),
    (shell("x86", "x86", CMAKE_GENERATOR="Visual Studio 17 2022"), {"wheel-platform": "warning"}),
    ({name: value.replace("Program Files\\Microsoft", "Program Files (x86)\\Microsoft") for name, value in shell("x64", "x64").items()}, {}),
    (shell("x64", "x64", Path=shell("x64", "x64")["Path"] + f";{TOOLS}\\bin\\Hostx86\\x86;C:\\Git\\usr\\bin;C:\\Strawberry\\c\\bin"), {}),
    (shell("x64", "x64", before=r"C:\Program Files\Git\cmd;C:\Program Files\Git\mingw64\bin;C:\conda\Library\usr\bin;"), {}),
    (shell("x64", "x64", before=r"C:\Program Files\Git\usr\bin;"), {"link-shadowed": "warning"}),
    ({**{name: value for name, value in shell("x64", "x64").items() if name != "Path"}, **GIT_BASH}, {"link-shadowed": "warning"}),
    (shell("x64", "x64", before=r"C:\msys64\mingw64\bin;"), {"mingw-shadows-msvc": "warning"}),
    (shell("x64", "x64", before=r"C:\msys64\mingw64\bin;", CC="cl", CXX="cl"), {}),
    (shell("x64", "x64", INCLUDE=TOOLS + r"\include"), {"windows-sdk": "error"}),
    (shell("x64", "x64", before="C:\\tools\\x;" * 700), {"path-variable": "warning"}),
    (shell("x64", "x64", before="C:\\tools\\x;" * 800), {"path-variable": "error"}),
    (PLAIN, {"msvc-environment": "warning"}),
    ({**PLAIN, "Path": TOOLS + r"\bin\Hostx64\x64"}, {"msvc-environment": "error"}),
    ({**PLAIN, "Path": r"C:\msys64\ucrt64\bin;C:\msys64\usr\bin"}, {}),
    ({"PATH": "/usr/bin:/mnt/c/Program Files (x86)/Tools", "HOME": "/home/a", "CC": "/opt/gcc/bin/gcc"}, {}),
    ({"PATH": "/usr/bin", "CFLAGS": "-O2 -m32"}, {"architecture": "error"}),
])
def test_shells(project, env, problems):
    verdict = judge(project, env)
    assert verdict.problems == problems, verdict


@pytest.mark.parametrize("more, level, words", [
    ({"ZE_PATH": SDK}, "info", "ZE_PATH is set"),
    ({"ZE_PATH": f'"{SDK}"'}, "error", "stray quotes"),
    ({"ZE_PATH": SDK + " "}, "error", "stray spaces"),
    ({"ZE_PATH": SDK + "\\include\\"}, "warning", "too deep"),
    ({"LEVEL_ZERO_V1_SDK_PATH": f'"{SDK}"', "ZE_PATH": SDK}, "error", "hides ZE_PATH"),
])
def test_level_zero_by_its_text_alone(project, more, level, words):
    found = judge(project, shell("x64", "x64", **more), "--profile", "triton")["level-zero"]
    assert found["level"] == level and words in found["summary"]
    assert level == "info" or found["fix"].endswith(f'PATH={SDK}"')


def test_a_saved_environment_never_meets_this_machine(project):
    trap = project.write("bin/cc", "#!/bin/sh\ntouch " + str(project.dir / "ran"), executable=True)
    verdict = judge(project, {"PATH": str(trap.parent), "CC": str(trap), "ZE_PATH": "/nowhere"}, "--profile", "triton")
    assert verdict.problems == {} and not (project.dir / "ran").exists()
    assert judge(project, {"PATH": "/usr/bin"}, "--profile", "triton")["level-zero"]["level"] == "info"


def test_oneapi(project):
    root = r"C:\Program Files (x86)\Intel\oneAPI"
    env = shell("x64", "x64", USE_XPU="1", ZE_PATH=SDK)
    verdict = judge(project, as_list(env))
    assert verdict.document["profile"] == "xpu" and verdict.problems == {"oneapi": "error"}
    assert verdict["oneapi"]["fix"].startswith(f"cmd /c 'call \"{root}\\setvars.bat\" >nul && set' | ForEach-Object")
    env.update(CMPLR_ROOT=root + r"\compiler\2025.0", Path=f"{root}\\compiler\\2025.0\\bin;{root}\\tbb\\2022.0\\bin;{root}\\compiler\\latest\\bin;{env['Path']}")
    assert judge(project, env).problems == {}
    env["Path"] += f";{root}\\compiler\\2024.2\\bin"
    assert judge(project, env)["oneapi-versions"]["summary"].endswith("2025.0 and 2024.2")


@pytest.mark.parametrize("content, arguments, words", [
    ("", (), "no variables"),
    ("\x7fELF\1\2\3 x=1\nhello\n", (), "expected the output of `set`"),
    ("".join(f"V{number}=1\n" for number in range(6000)), (), "limit of 5000 variables"),
    ("PATH=" + "x" * 5_000_000, (), "limit"),
    ("PATH=/bin", ("--env", "absent.txt"), "absent.txt: no such file"),
    ("PATH=/bin", ("--profile", "cuda"), "native, xpu and triton"),
    ("PATH=/bin", ("--shell", "fish"), "bash, cmd and powershell"),
    ("PATH=/bin", ("--build-dir", "absent"), "no such folder"),
    ("PATH=/bin", ("--wheel", "env.txt"), "env.txt"),
], ids=range(9))
def test_bad_input(project, content, arguments, words):
    project.write("env.txt", content)
    result = project.call("doctor", "--env", "env.txt", *arguments, status=2)
    assert words in result.stderr.decode() and not result.stdout


def test_text_from_the_file_cannot_drive_the_terminal(project):
    project.write("env.txt", as_set(shell("x64", "x64", ZE_PATH='"C:\\a\x1b]0;title\x07\x08b"')))
    text = project.call("doctor", "--env", "env.txt", "--profile", "triton", status=1).stdout
    assert b"stray quotes" in text and not set(text) & set(b"\x1b\x07\x08")


ONEAPI = r"C:\Program Files (x86)\Intel\oneAPI"
STRAWBERRY = {**PLAIN, "Path": PLAIN["Path"] + r";C:\Strawberry\c\bin", "LEVEL_ZERO_V1_SDK_PATH": SDK + "\\"}
MSYS2 = {"MSYSTEM": "UCRT64", "MINGW_CHOST": "x86_64-w64-mingw32", "PROCESSOR_ARCHITECTURE": "AMD64", "PATH": "/ucrt64/bin:/usr/bin:/c/Windows"}
AFTER_SETVARS = shell("x64", "x64", before="".join(f"{ONEAPI}\\{folder};" for folder in (
    r"tbb\latest\env\..\bin", r"ocloc\latest\bin", r"mpi\2021.14\bin", r"compiler\2025.0\lib\ocloc", r"compiler\2025.0\bin", r"2025.0\bin")),
    CMPLR_ROOT=ONEAPI + r"\compiler\2025.0", ONEAPI_ROOT=ONEAPI, SETVARS_COMPLETED="1", LEVEL_ZERO_V1_SDK_PATH=SDK + "\\")
LINUX = {"PATH": "/opt/intel/oneapi/mpi/2021.14/bin:/opt/intel/oneapi/compiler/2025.0/bin:/home/a/miniforge3/bin:/usr/bin",
         "LD_LIBRARY_PATH": "/opt/intel/oneapi/pti/0.10/lib:/opt/intel/oneapi/mkl/2025.0/lib:/opt/intel/oneapi/compiler/2025.0/opt/compiler/lib",
         "CMPLR_ROOT": "/opt/intel/oneapi/compiler/2025.0", "CC": "/home/a/miniforge3/bin/x86_64-conda-linux-gnu-cc",
         "BASH_FUNC_module%%": "() {  CC=-m32;\n CFLAGS=-m32\n}", "CONDA_BUILD_CROSS_COMPILATION": ""}


@pytest.mark.parametrize("env, profile, problems", [
    (AFTER_SETVARS, "xpu", {}),
    (AFTER_SETVARS, "triton", {}),
    (LINUX, "xpu", {}),
    (LINUX, "triton", {}),
    ({**LINUX, "ZE_PATH": "/opt/level-zero:"}, "triton", {"level-zero": "warning"}),
    (shell("x64", "x64", ZE_PATH=SDK + ";"), "triton", {"level-zero": "error"}),
    (shell("x64", "x64", before=ONEAPI + r"\compiler\latest\windows\redist\intel64_win\compiler;", ONEAPI_ROOT=ONEAPI, ZE_PATH=SDK),
     "xpu", {"oneapi": "warning"}),
    (STRAWBERRY, "native", {}),
    (STRAWBERRY, "triton", {"msvc-environment": "warning"}),
    (MSYS2, "native", {}),
    ({**MSYS2, "MINGW_CHOST": "i686-w64-mingw32"}, "native", {"architecture": "error"}),
    ({**MSYS2, "EXEPATH": r"C:\Program Files\Git"}, "native", {"msvc-environment": "warning"}),
    ({**PLAIN, "Path": r"C:\msys64\mingw32\bin", "CMAKE_GENERATOR": "Visual Studio 17 2022", "CC": "gcc -m32"}, "native", {}),
    (shell("x64", "x64", PROCESSOR_IDENTIFIER="ARMv8 (64-bit) Family 8 Model 1, Qualcomm"), "native", {"architecture": "warning"}),
], ids=range(14))
def test_machines_as_people_have_them(project, env, profile, problems):
    verdict = judge(project, env, "--profile", profile)
    assert verdict.problems == problems, verdict


def test_a_first_variable_that_may_be_stale_is_said_to_hide_the_second(project):
    verdict = judge(project, shell("x64", "x64", LEVEL_ZERO_V1_SDK_PATH="C:\\old", ZE_PATH=SDK), "--profile", "triton")
    assert verdict.problems == {} and f"hides ZE_PATH={SDK}" in verdict["level-zero"]["evidence"]


def test_the_fix_for_a_cross_prompt_runs_on_this_machine(project):
    assert judge(project, shell("x86", "arm64"))["compiler-host"]["fix"].endswith('vcvarsall.bat" amd64_arm64')


@pytest.mark.parametrize("marker", ["setup.py", "third_party/xpu.txt"])
def test_a_python_build_finds_msvc_by_itself(project, marker):
    project.write(marker, "setup(ext_modules=[])")
    for folder in TOOLS + r"\bin\Hostx64\x64", r"C:\msys64\mingw32\bin":
        verdict = judge(project, {**PLAIN, "Path": folder}, "--source", ".")
        assert verdict.problems == {} and verdict["msvc-environment"]["level"] == "info", verdict
