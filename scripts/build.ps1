<#
.SYNOPSIS
Builds buildsitter.exe with MSVC and vcpkg, into build\buildsitter-windows-x64.
.DESCRIPTION
Needs Visual Studio 2022 with its C++ workload and CMake tools, and VCPKG_ROOT set to a clone of vcpkg.
It runs from any PowerShell, and sets up the x64 compiler itself.
.PARAMETER Test
Also builds and runs the unit tests.
#>
param([switch]$Test)
$ErrorActionPreference = 'Stop'

function Invoke-Tool([string]$Program, [string[]]$Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) {
        throw "$Program $Arguments failed with status $LASTEXITCODE."
    }
}

function Enter-X64Compiler {
    $vswhere = Join-Path ${env:ProgramFiles(x86)} 'Microsoft Visual Studio\Installer\vswhere.exe'
    $studio = $null
    if (Test-Path -LiteralPath $vswhere) {
        $studio = & $vswhere -latest -products * -property installationPath `
            -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64
    }
    if (-not $studio) {
        throw 'Install Visual Studio 2022 or its Build Tools, with "Desktop development with C++".'
    }
    Import-Module (Join-Path $studio 'Common7\Tools\Microsoft.VisualStudio.DevShell.dll')
    Enter-VsDevShell -VsInstallPath $studio -SkipAutomaticLocation -DevCmdArguments '-arch=x64 -host_arch=x64'
}

$vcpkg = $env:VCPKG_ROOT
if (-not $vcpkg -or -not (Test-Path -LiteralPath (Join-Path $vcpkg 'ports'))) {
    throw 'Set VCPKG_ROOT to a clone of vcpkg. The one inside Visual Studio has no ports of its own.'
}
# A Developer PowerShell targets x86 unless it was told otherwise.
if ($env:VSCMD_ARG_TGT_ARCH -ne 'x64') {
    Enter-X64Compiler
    $env:VCPKG_ROOT = $vcpkg
}

$preset = if ($Test) { 'msvc-tests' } else { 'msvc' }
Push-Location -LiteralPath (Split-Path $PSScriptRoot)
try {
    Invoke-Tool cmake @('--preset', $preset)
    Invoke-Tool cmake @('--build', '--preset', $preset)
    if ($Test) {
        Invoke-Tool ctest @('--preset', $preset)
    }
    Invoke-Tool cmake @('--install', "build/$preset")
} finally {
    Pop-Location
}
