/* Fixes, written for the shell that the user is in. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

/* Without -requires, the latest may be SQL Server Management Studio, or a Visual Studio without C++. */
#define VSWHERE_OPTIONS                                                                                      \
    "-latest -prerelease -products * -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 -property " \
    "installationPath"

static const char *quoted(const judge *j, shell_kind shell, const char *word)
{
    buf text = {0};
    shell_add_word(&text, shell, slice_of(word));
    return arena_take_buf(j->memory, &text);
}

static const char *in_shell(const judge *j, const char *word)
{
    return quoted(j, j->s->shell, word);
}

const char *fix_set(const judge *j, const char *name, const char *value)
{
    buf text = {0};
    shell_add_set(&text, j->s->shell, name, value);
    return arena_take_buf(j->memory, &text);
}

const char *fix_prepend(const judge *j, const char *name, const char *dir)
{
    const snapshot *s = j->s;
    if (s->shell == SHELL_POSIX) {
        const char *word = in_shell(j, dir);
        return arena_printf(
            j->memory, "export %s=%s\"${%s:+:$%s}\"", name,
            path_starts_with_drive(slice_of(dir)) ? arena_printf(j->memory, "\"$(cygpath %s)\"", word) : word,
            name, name);
    }
    const char *first = fix_set(j, name, arena_printf(j->memory, "%s%c", dir, s->windows ? ';' : ':'));
    if (s->shell == SHELL_POWERSHELL) {
        return arena_printf(j->memory, "%s + $env:%s", first, name);
    }
    const slice line = slice_of(first);
    const bool is_quoted = slice_starts(line, "set \"");
    return arena_printf(j->memory, "%.*s%%%s%%%s", (int)(line.size - is_quoted), line.data, name,
                        is_quoted ? "\"" : "");
}

/* For PowerShell: takes over the variables that another shell's line prints. */
static const char *import_variables(const judge *j, const char *shell, const char *line)
{
    return arena_printf(j->memory,
                        "%s %s | ForEach-Object { if ($_ -match '^([^=]+)=(.*)$') "
                        "{ Set-Item -LiteralPath \"env:$($Matches[1])\" $Matches[2] } }",
                        shell, in_shell(j, line));
}

/* A batch file changes only the cmd.exe that runs it, so another shell must copy the result or start inside
 * it. */
static const char *run_batch(const judge *j, const char *script, const char *arguments)
{
    const char *call = arena_printf(j->memory, "call %s%s", quoted(j, SHELL_CMD, script), arguments);
    if (j->s->shell == SHELL_POWERSHELL) {
        return import_variables(j, "cmd /c", arena_printf(j->memory, "%s >nul && set", call));
    }
    return j->s->shell == SHELL_CMD
               ? call
               : arena_printf(j->memory, "cmd //c call %s%s '&&' \"$(cygpath -w \"$BASH\")\"",
                              in_shell(j, script), arguments);
}

static const char *powershell_studio(const judge *j, const char *host, const char *target)
{
    const char *dir = j->s->studio_dir;
    /* Before Visual Studio 2022, the script has no options for the architecture. */
    if (dir && (path_passes(slice_of(dir), "2019", NULL) || path_passes(slice_of(dir), "2017", NULL))) {
        return NULL;
    }
    const char *script =
        dir ? in_shell(j, snapshot_join(j->memory, dir, "Common7/Tools/Launch-VsDevShell.ps1"))
            : "\"$(& \"${env:ProgramFiles(x86)}\\Microsoft Visual "
              "Studio\\Installer\\vswhere.exe\" " VSWHERE_OPTIONS
              ")\\Common7\\Tools\\Launch-VsDevShell.ps1\"";
    return arena_printf(j->memory, "& %s -Arch %s -HostArch %s -SkipAutomaticLocation", script, target, host);
}

const char *fix_msvc_shell(const judge *j, machine target)
{
    const snapshot *s = j->s;
    const char *arch = target == MACHINE_X86 || target == MACHINE_ARM || target == MACHINE_ARM64
                           ? machine_name(target)
                           : "amd64";
    const char *arguments = target == MACHINE_X86         ? " x86"
                            : target == MACHINE_ARM       ? " amd64_arm"
                            : target != MACHINE_ARM64     ? ""
                            : s->machine == MACHINE_ARM64 ? " arm64"
                                                          : " amd64_arm64";
    const char *script = arguments[0] ? "vcvarsall.bat" : "vcvars64.bat";
    if (s->has_studio == FACT_NO) {
        return "Install Visual Studio 2022 or its Build Tools with \"Desktop development with C++\", and "
               "build from "
               "its x64 Native Tools Command Prompt.";
    }
    const char *launch = s->shell == SHELL_POWERSHELL ? powershell_studio(j, "amd64", arch) : NULL;
    if (launch) {
        return launch;
    }
    if (s->studio_dir) {
        return run_batch(
            j,
            snapshot_join(j->memory, s->studio_dir, arena_printf(j->memory, "VC/Auxiliary/Build/%s", script)),
            arguments);
    }
    return s->shell == SHELL_CMD
               ? arena_printf(
                     j->memory,
                     "for /f \"usebackq delims=\" %%i in (`\"%%ProgramFiles(x86)%%\\Microsoft Visual "
                     "Studio\\Installer\\vswhere.exe\" " VSWHERE_OPTIONS "`) do call "
                     "\"%%i\\VC\\Auxiliary\\Build\\%s\"%s",
                     script, arguments)
               : arena_printf(j->memory, "Start this shell from the %s Native Tools Command Prompt (%s%s).",
                              machine_name(target ? target : MACHINE_X64), script, arguments);
}

const char *fix_oneapi(const judge *j)
{
    const char *script = j->s->oneapi.setvars;
    if (!script) {
        return arena_printf(j->memory,
                            "Install Intel Deep Learning Essentials or the oneAPI Base Toolkit, and %s.",
                            j->s->windows ? "call its setvars.bat" : "source its setvars.sh");
    }
    /* Without --force it does nothing in a shell where it has run before. */
    const char *force = snapshot_variable(j->s, "SETVARS_COMPLETED") ? " --force" : "";
    if (j->s->windows) {
        return run_batch(j, script, force);
    }
    const char *source = arena_printf(j->memory, "source %s%s", quoted(j, SHELL_POSIX, script), force);
    return j->s->shell == SHELL_POWERSHELL
               ? import_variables(j, "bash -c", arena_printf(j->memory, "%s >/dev/null; env", source))
               : source;
}

/* Only CMake's own files go: the build folder may be the source folder too. */
const char *fix_discard_cache(const judge *j)
{
    const char *path = j->s->cache.path;
    const char *dir = arena_copy(j->memory, folder_above(slice_of(path)));
    const char *cache = in_shell(j, path);
    const char *files = in_shell(j, snapshot_join(j->memory, dir, "CMakeFiles"));
    return j->s->shell == SHELL_POSIX ? arena_printf(j->memory, "rm -r %s %s", cache, files)
           : j->s->shell == SHELL_CMD
               ? arena_printf(j->memory, "del %s && rmdir /s /q %s", cache, files)
               : arena_printf(j->memory, "Remove-Item -Recurse -LiteralPath %s, %s", cache, files);
}

const char *fix_install(const judge *j, const char *package)
{
    return arena_printf(j->memory, "%s -m pip install --upgrade %s", j->s->windows ? "python" : "python3",
                        in_shell(j, package));
}

const char *fix_powershell_trap(const judge *j, const char *script)
{
    return j->s->windows && j->s->shell == SHELL_POWERSHELL
               ? arena_printf(
                     j->memory,
                     "\nRunning %s from PowerShell changes nothing: it runs in a child cmd.exe, and its "
                     "variables end with that.",
                     script)
               : "";
}
