"""Real PowerShell: the forms in which it saves an environment, and the fixes written for it."""
import json

import pytest
from checks import doctor, forget_settings
from harness import powershell
from saved import PLAIN, SDK, STUDIO, judge, shell


@pytest.fixture(autouse=True)
def plain(project):
    forget_settings(project)


def test_what_it_saves_reads_as_the_output_of_set(project):
    env = shell("x86", "x86", ZE_PATH=f'"{SDK}"')
    project.write("env.json", json.dumps(env))
    forms = {"list": "Format-List", "wrapped": "Format-Table -Wrap", "table": "Format-Table"}
    powershell(project, "$all = (Get-Content -Raw env.json | ConvertFrom-Json -AsHashtable)\n"
               "Get-ChildItem env: | Remove-Item; foreach ($name in $all.Keys) { Set-Item env:$name $all[$name] }\n" +
               "".join(f"Get-ChildItem env: | {form} | Out-File -Width 120 -Encoding unicode {name}.txt\n" for name, form in forms.items()))
    expected = judge(project, env, "--profile", "triton", "--shell", "powershell")
    for name in "list", "wrapped":
        assert doctor(project, "--env", f"{name}.txt", "--profile", "triton").document == expected.document
    cut = doctor(project, "--env", "table.txt", "--profile", "triton")
    assert cut.problems == {**expected.problems, "level-zero": "warning"} and "PATH" in cut["saved-environment"]["summary"]


def test_fixes_for_this_machine(project):
    sdk = project.base / "it's $level zero"
    project.write(sdk / "include/level_zero/ze_api.h")
    project.write(sdk.parent / "one api/compiler/latest/bin/icx")
    project.write(sdk.parent / "one api/setvars.sh", "echo a=banner; export CMPLR_ROOT='/a b=c'\n")
    project.write("out [1]/CMakeCache.txt", "CMAKE_C_COMPILER:FILEPATH=/gone/cc\n")
    project.write("out [1]/CMakeFiles/file")
    env = {"ZE_PATH": f"{sdk}/include", "CFLAGS": "-m32", "ONEAPI_ROOT": str(sdk.parent / "one api"), "CMPLR_ROOT": "/gone"}
    options = ("--no-probes", "--shell", "powershell", "--profile", "xpu")
    verdict = doctor(project, *options, **env)
    fixes = [verdict[name]["fix"] for name in ("level-zero", "architecture", "oneapi")]
    fixes.append(doctor(project, *options, "--build-dir", "out [1]")["cache-compiler"]["fix"])
    shown = powershell(project, "\n".join([*fixes, '"$env:ZE_PATH|$env:CFLAGS|$env:CMPLR_ROOT|$env:a"']), env)
    assert shown.decode().strip() == f"{sdk}||/a b=c|" and not list((project.dir / "out [1]").iterdir())


def test_fixes_for_windows(project):
    """Functions, named as the Windows programs are, stand in for them."""
    finder = r"C:\PF\Microsoft Visual Studio\Installer\vswhere.exe"
    stand_ins = f"""
        $ErrorActionPreference = 'Stop'
        ${{env:ProgramFiles(x86)}} = 'C:\\PF'
        function cmd {{ Write-Host $args[1]; 'CommonProgramFiles(x86)=C:\\a=b'; '=C:=C:\\' }}
        function Found {{ if ($args -contains '-requires') {{ '{STUDIO}' }} }}
        function Launch {{ param($Arch, $HostArch, [switch]$SkipAutomaticLocation) "$Arch on $HostArch $SkipAutomaticLocation" }}
        $ExecutionContext.InvokeCommand.CommandNotFoundAction = {{ param($name, $lookup)
            if ($name -eq '{finder}') {{ $lookup.Command = Get-Command Found }}
            if ($name -eq '{STUDIO}\\Common7\\Tools\\Launch-VsDevShell.ps1') {{ $lookup.Command = Get-Command Launch }} }}
    """
    older = {name: value.replace("2022", "2019") for name, value in shell("x86", "x86").items()}
    cases = [(shell("x86", "x86"), "architecture"), (PLAIN, "msvc-environment"), (older, "architecture")]
    fixes = [judge(project, env, "--shell", "powershell")[name]["fix"] for env, name in cases]
    lengthy = judge(project, shell("x64", "x64", before="C:\\tools\\x;" * 700), "--shell", "powershell")["path-variable"]["fix"]
    shadowed = judge(project, shell("x64", "x64", before=r"C:\Git\usr\bin;"), "--shell", "powershell")["link-shadowed"]["fix"]
    script = [stand_ins, *fixes, "${env:CommonProgramFiles(x86)}", "$env:PATH = 'b;a;b'", lengthy, shadowed, "$env:PATH"]
    *lines, path = powershell(project, "\n".join(script)).decode().splitlines()
    assert lines == ["amd64 on amd64 True"] * 2 + [
        f'call "{STUDIO.replace("2022", "2019")}\\VC\\Auxiliary\\Build\\vcvars64.bat" >nul && set', "C:\\a=b"]
    assert path.lower().endswith("\\hostx64\\x64;b;a")
