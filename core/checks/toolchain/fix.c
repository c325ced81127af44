/* Fixes, written for the shell that the user is in. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"

#define VSWHERE "Microsoft Visual Studio\\Installer\\vswhere.exe"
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

const char *fix_word(const judge *j, const char *word)
{
    return quoted(j, j->s->shell, word);
}

/* To del and rmdir, a slash starts an option. */
const char *fix_path(const judge *j, const char *path)
{
    char *copy = (char *)arena_strdup(j->memory, path);
    for (char *slash = strchr(copy, '/'); slash && j->s->shell == SHELL_CMD; slash = strchr(slash, '/')) {
        *slash = '\\';
    }
    return fix_word(j, copy);
}

const char *fix_set(const judge *j, const char *name, const char *value)
{
    buf text = {0};
    shell_add_set(&text, j->s->shell, name, value);
    return arena_take_buf(j->memory, &text);
}

const char *fix_compilers(const judge *j, const char *cc, const char *cxx)
{
    return judge_join(j, fix_set(j, "CC", cc), "\n", fix_set(j, "CXX", cxx));
}

const char *fix_prepend(const judge *j, const char *name, const char *dir)
{
    const snapshot *s = j->s;
    if (s->shell == SHELL_POSIX) {
        const char *word = fix_word(j, dir);
        if (path_starts_with_drive(slice_of(dir))) {
            word = judge_text(j, "\"$(cygpath %s)\"", word);
        }
        return judge_text(j, "export %s=%s\"${%s:+:$%s}\"", name, word, name, name);
    }

    const char *first = fix_set(j, name, judge_text(j, "%s%c", dir, s->windows ? ';' : ':'));
    if (s->shell == SHELL_POWERSHELL) {
        return judge_text(j, "%s + $env:%s", first, name);
    }
    const slice line = slice_of(first);
    if (slice_starts(line, "set \"")) {
        return judge_text(j, "%.*s%%%s%%\"", (int)line.size - 1, first, name);
    }
    return judge_text(j, "%s%%%s%%", first, name);
}

/* For PowerShell: takes over the variables that another shell's line prints. */
static const char *import_variables(const judge *j, const char *shell, const char *line)
{
    return judge_text(j,
                      "%s %s | ForEach-Object { if ($_ -match '^([^=]+)=(.*)$') "
                      "{ Set-Item -LiteralPath \"env:$($Matches[1])\" $Matches[2] } }",
                      shell, fix_word(j, line));
}

/* A batch file changes only the cmd.exe that runs it, so another shell must copy the result or start inside
 * it. */
static const char *run_batch(const judge *j, const char *script, const char *arguments)
{
    const char *call = judge_text(j, "call %s%s", quoted(j, SHELL_CMD, script), arguments);
    if (j->s->shell == SHELL_POWERSHELL) {
        return import_variables(j, "cmd /c", judge_text(j, "%s >nul && set", call));
    }
    if (j->s->shell == SHELL_CMD) {
        return call;
    }
    return judge_text(j, "cmd //c call %s%s '&&' \"$(cygpath -w \"$BASH\")\"", fix_word(j, script),
                      arguments);
}

static const char *powershell_studio(const judge *j, machine target)
{
    const char *script = "\"$(& \"${env:ProgramFiles(x86)}\\" VSWHERE "\" " VSWHERE_OPTIONS
                         ")\\Common7\\Tools\\Launch-VsDevShell.ps1\"";
    if (j->s->studio_dir) {
        script = fix_word(j, join_path(j->memory, j->s->studio_dir, "Common7/Tools/Launch-VsDevShell.ps1"));
    }

    const bool is_named = target == MACHINE_X86 || target == MACHINE_ARM || target == MACHINE_ARM64;
    return judge_text(j, "& %s -Arch %s -HostArch amd64 -SkipAutomaticLocation", script,
                      is_named ? machine_name(target) : "amd64");
}

const char *fix_msvc_shell(const judge *j, machine target)
{
    const snapshot *s = j->s;
    if (s->has_studio == FACT_NO) {
        return "Install Visual Studio 2022 or its Build Tools with \"Desktop development with C++\", and "
               "build from its x64 Native Tools Command Prompt.";
    }

    /* Before Visual Studio 2022, the PowerShell script has no options for the architecture. */
    if (s->shell == SHELL_POWERSHELL && !path_passes(slice_of(s->studio_dir), "2019|2017", NULL)) {
        return powershell_studio(j, target);
    }

    static const char *const by_target[MACHINE_OTHER + 1] = {
        [MACHINE_X86] = " x86", [MACHINE_ARM] = " amd64_arm", [MACHINE_ARM64] = " amd64_arm64"};
    const bool is_native_arm64 = s->machine == MACHINE_ARM64 && target == MACHINE_ARM64;
    const char *arguments = is_native_arm64 ? " arm64" : slice_of(by_target[target]).data;
    const char *script = arguments[0] ? "vcvarsall.bat" : "vcvars64.bat";
    if (s->studio_dir) {
        const char *inside = judge_text(j, "VC/Auxiliary/Build/%s", script);
        return run_batch(j, join_path(j->memory, s->studio_dir, inside), arguments);
    }
    if (s->shell == SHELL_CMD) {
        return judge_text(j,
                          "for /f \"usebackq delims=\" %%i in (`\"%%ProgramFiles(x86)%%\\" VSWHERE
                          "\" " VSWHERE_OPTIONS "`) do call \"%%i\\VC\\Auxiliary\\Build\\%s\"%s",
                          script, arguments);
    }
    return judge_text(j, "Start this shell from the %s Native Tools Command Prompt (%s%s).",
                      machine_name(target ? target : MACHINE_X64), script, arguments);
}

/* setup.py or a script may set up MSVC only for itself. Without it, CMake's new tests of the compiler would
 * fail, and the cache would keep those results. */
const char *fix_with_msvc(const judge *j, const char *commands)
{
    const snapshot *s = j->s;
    const machine target = snapshot_main_compiler(s)->target;
    const machine of_shell = machine_named(slice_of(variables_get(s->launched, "VSCMD_ARG_TGT_ARCH")));
    const bool is_set_up = of_shell ? !target || of_shell == target || judge_compiler_differs(j, LANGUAGE_C)
                                    : s->env == s->launched && snapshot_has_msvc_shell(s);
    if (is_set_up || !s->studio_dir || !judge_uses_msvc_shell(j)) {
        return commands;
    }
    return judge_join(j, fix_msvc_shell(j, target ? target : s->machine), "\n", commands);
}

const char *fix_oneapi(const judge *j)
{
    const char *script = j->s->oneapi.setvars;
    if (!script) {
        return judge_text(j, "Install Intel Deep Learning Essentials or the oneAPI Base Toolkit, and %s.",
                          j->s->windows ? "call its setvars.bat" : "source its setvars.sh");
    }

    /* Without --force it does nothing in a shell where it has run before. */
    const char *force = snapshot_variable(j->s, "SETVARS_COMPLETED") ? " --force" : "";
    if (j->s->windows) {
        return run_batch(j, script, force);
    }
    const char *source = judge_text(j, "source %s%s", quoted(j, SHELL_POSIX, script), force);
    if (j->s->shell == SHELL_POWERSHELL) {
        return import_variables(j, "bash -c", judge_text(j, "%s >/dev/null; env", source));
    }
    return source;
}

/* Only CMake's own files go: the build folder may be the source folder too. */
const char *fix_discard_cache(const judge *j, const char *first)
{
    static const char *const forms[] = {[SHELL_POSIX] = "rm -r %s %s",
                                        [SHELL_CMD] = "del %s && rmdir /s /q %s",
                                        [SHELL_POWERSHELL] = "Remove-Item -Recurse -LiteralPath %s, %s"};
    const char *cache = j->s->cache.path;
    if (!cache) {
        return first;
    }

    const char *dir = j->s->tree.build_dir ? j->s->tree.build_dir : j->s->cache.dir;
    if (j->s->cache.is_meson) {
        const char *source = j->s->tree.other_source ? j->s->tree.other_source : j->s->cache.source_dir;
        const char *wipe = judge_text(j, "meson setup --wipe %s", fix_word(j, dir));
        return judge_join(j, first, "\n", judge_join(j, wipe, " ", source ? fix_word(j, source) : NULL));
    }

    const char *files = join_path(j->memory, parent_path(j->memory, cache), "CMakeFiles");
    return judge_join(j, first, "\n",
                      judge_text(j, forms[j->s->shell], fix_path(j, cache), fix_path(j, files)));
}

const char *fix_install(const judge *j, const char *package)
{
    return judge_text(j, "%s -m pip install --upgrade %s", j->s->windows ? "python" : "python3",
                      fix_word(j, package));
}

const char *with_powershell_note(const judge *j, const char *evidence, const char *script)
{
    if (!j->s->windows || j->s->shell != SHELL_POWERSHELL) {
        return evidence;
    }
    return judge_text(j,
                      "%s\nRunning %s from PowerShell changes nothing: it runs in a child cmd.exe, and its "
                      "variables are lost when that ends.",
                      evidence, script);
}
