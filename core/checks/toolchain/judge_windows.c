/* The Visual Studio environment, and what a Windows PATH can do to it. */
#include "core/checks/toolchain/judge.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"

static finding_level level_without_msvc(const judge *j, const compiler_facts *c)
{
    const snapshot *s = j->s;
    const bool is_python_build = snapshot_needs_python(s) && (s->command.packages || s->project.is_python);
    /* A cl.exe that is always on PATH, as for nvcc, is not the one that setuptools takes. */
    const bool triton_takes_cl =
        s->profile == PROFILE_TRITON && !(s->oneapi.on_path.path && snapshot_first_on_path(s, ON_PATH_GCC));
    const bool needs_shell = (c->program && (c->origin || !is_python_build)) ||
                             text_mentions(snapshot_generator(s), "Ninja|NMake") || s->project.wants_ninja ||
                             triton_takes_cl || snapshot_variable(s, "DISTUTILS_USE_SDK");
    /* CMake's default generator is Visual Studio's. */
    const bool has_default = s->project.has_cmake && s->has_studio == FACT_YES;
    const bool finds_its_own =
        judge_pytorch_finds_msvc(j) || (!needs_shell && (is_python_build || has_default || s->argv));

    if (finds_its_own && s->has_studio != FACT_NO) {
        return LEVEL_INFO;
    }
    if (s->is_saved && !c->program) {
        return LEVEL_WARNING;
    }
    return needs_shell || (s->has_studio == FACT_NO && s->profile != PROFILE_NATIVE) ? LEVEL_ERROR
                                                                                     : LEVEL_WARNING;
}

void check_msvc_environment(judge *j, const snapshot *s)
{
    const compiler_facts *c = snapshot_main_compiler(s);
    /* clang and icx find Visual Studio by themselves. */
    if (!snapshot_needs_compiler(s) || (c->program && c->family != FAMILY_MSVC) || judge_cross(j) ||
        (c->tool.found == FACT_NO && c->origin && !judge_pytorch_finds_msvc(j))) {
        return;
    }

    const char *evidence = "No cl.exe is on PATH, and VCINSTALLDIR is not set.";
    if (snapshot_has_msvc_shell(s)) {
        if (s->is_saved) {
            judge_note(j, LEVEL_OK, "Visual Studio environment", NULL);
        }
        if (s->is_saved || c->origin || snapshot_first_on_path(s, ON_PATH_CL)) {
            return;
        }
        evidence = "Visual Studio's variables are set, but no cl.exe is on PATH.";
    } else if (c->program) {
        evidence = "cl.exe needs INCLUDE and LIB, which only a Visual Studio shell sets.";
    }
    evidence = judge_join(j, evidence, "\nVisual Studio is in ", s->studio_dir);

    const finding_level level = level_without_msvc(j, c);
    const char *remark = level == LEVEL_INFO ? "the build should set up its own" : NULL;
    if (s->project.uses_scikit_build) {
        remark = level == LEVEL_INFO ? "only CMake's Visual Studio generator works without one"
                                     : "scikit-build-core does not set one up";
    }
    const char *summary = judge_join(j, "No MSVC environment is active", "; ", remark);
    judge_problem(j, level, summary, with_powershell_note(j, evidence, "vcvars64.bat"),
                  fix_msvc_shell(j, s->machine));
}

void check_compiler_host(judge *j, const snapshot *s)
{
    const compiler_facts *c = snapshot_main_compiler(s);
    machine host = c->host;
    machine target = c->target;
    const char *evidence = compiler_location(c);
    if (!host) {
        const char *stated = snapshot_variable(s, "VSCMD_ARG_HOST_ARCH");
        host = machine_named(slice_of(stated));
        target = machine_named(slice_of(snapshot_variable(s, "VSCMD_ARG_TGT_ARCH")));
        evidence = judge_join(j, "VSCMD_ARG_HOST_ARCH", "=", stated);
    }

    const bool uses_shell = judge_uses_msvc_shell(j);
    if (c->family != FAMILY_MSVC || host != MACHINE_X86 || target == MACHINE_X86 ||
        s->machine == MACHINE_X86 || !(uses_shell || snapshot_has_own_cache(s))) {
        return;
    }

    const char *summary =
        judge_text(j, "cl.exe builds %s but is a 32-bit program, and runs out of heap on large files (C1060)",
                   machine_name(target));
    const char *fix = uses_shell || j->build_env_unknown ? fix_msvc_shell(j, target)
                                                         : fix_set(j, "PreferredToolArchitecture", "x64");
    judge_problem(j, LEVEL_WARNING, summary, evidence,
                  snapshot_has_own_cache(s) ? fix_discard_cache(j, fix) : fix);
}

void check_windows_sdk(judge *j, const snapshot *s)
{
    const char *include = variables_get(s->env, "INCLUDE");
    /* A saved file without INCLUDE and LIB is more likely an excerpt than a broken shell. */
    const bool is_excerpt = s->is_saved && !include && !variables_get(s->env, "WindowsSDKVersion");
    if (snapshot_has_msvc_shell(s) && snapshot_needs_compiler(s) && s->has_windows_sdk == FACT_NO &&
        !is_excerpt) {
        const char *evidence =
            judge_text(j, "No folder of INCLUDE holds the SDK's headers, such as corecrt.h.\nINCLUDE=%s",
                       slice_of(include).data);
        judge_problem(j, LEVEL_ERROR, "The Windows SDK is missing from this shell", evidence,
                      "Add \"Windows 11 SDK\" under Individual components in the Visual Studio Installer, "
                      "then open a new shell.");
    }
}

void check_link_order(judge *j, const snapshot *s)
{
    const path_tool *gnu = snapshot_first_on_path(s, ON_PATH_GNU_LINK);
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    const path_tool *link = snapshot_first_on_path(s, ON_PATH_LINK);
    const char *cached = variables_get(&s->cache.entries, "CMAKE_LINKER");
    const char *fix =
        cl ? fix_prepend(j, "PATH", parent_path(j->memory, cl->path)) : fix_msvc_shell(j, s->machine);
    if (cached && paths_are_equal(slice_of(cached), slice_of(gnu->path), true)) {
        j->provisional = !j->cache_is_final;
        judge_problem(j, LEVEL_ERROR, "CMake chose Git's or MSYS's link.exe as the linker",
                      judge_text(j, "CMAKE_LINKER=%s", cached), fix_discard_cache(j, fix));
    } else if (!cached && snapshot_has_msvc_shell(s) && (!link || gnu < link)) {
        const char *evidence = judge_text(
            j, "%s comes first. It makes hard links, and fails with \"extra operand\".", gnu->path);
        /* CMake takes the one beside cl.exe. */
        const bool is_harmless = s->project.has_cmake && !s->project.has_other_build && link;
        judge_problem(j, is_harmless ? LEVEL_INFO : LEVEL_WARNING,
                      "Git's or MSYS's link.exe shadows MSVC's on PATH",
                      judge_join(j, evidence, "\nMSVC's is ", link ? link->path : NULL), fix);
    }
}

void check_mingw_order(judge *j, const snapshot *s)
{
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    const path_tool *gcc = snapshot_first_on_path(s, ON_PATH_GCC);
    const bool is_chosen = snapshot_main_compiler(s)->origin || s->cache.path || s->project.is_pytorch ||
                           s->profile == PROFILE_TRITON;
    if (cl && gcc && gcc < cl && !is_chosen) {
        judge_problem(j, LEVEL_WARNING, "MinGW's gcc shadows MSVC on PATH, so CMake may choose it",
                      judge_text(j, "%s comes before\n%s", gcc->path, cl->path),
                      fix_compilers(j, "cl", "cl"));
    }
}

void check_path_length(judge *j, const snapshot *s)
{
    /* vcvars and setvars each add a thousand characters or more. */
    enum { CMD_LIMIT = 8191, NEAR_LIMIT = 7000 };
    const size_t length = utf8_count(slice_of(variables_get(s->env, "PATH")));
    if (length < NEAR_LIMIT) {
        return;
    }

    const char *fix = "Remove folders that this build does not need from PATH, then open a new shell.";
    if (s->path_repeats && s->shell == SHELL_POWERSHELL) {
        fix = "$env:PATH = ($env:PATH -split ';' | Select-Object -Unique) -join ';'";
    } else if (s->path_repeats) {
        fix = "Open a new shell, and call vcvars and setvars only once in it.";
    }

    const bool is_over = length > CMD_LIMIT;
    const char *summary = judge_text(j, "PATH has %zu characters, %s cmd.exe's limit of %d", length,
                                     is_over ? "over" : "near", CMD_LIMIT);
    const char *evidence = judge_text(j,
                                      "%zu of its %zu folders are repeats.\nOver the limit, cmd.exe ignores "
                                      "PATH, and vcvars fails with \"The input line is too long\".",
                                      s->path_repeats, s->path_folders);
    /* A build that names its programs in full never misses PATH. */
    const slice program = slice_of(s->command.program);
    const bool uses_cmd = !s->argv || cmd_is_script(program) || words_include("cmd", path_program(program));
    judge_problem(j, is_over && uses_cmd ? LEVEL_ERROR : LEVEL_WARNING, summary, evidence, fix);
}
