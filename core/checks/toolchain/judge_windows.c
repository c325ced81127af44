/* The Visual Studio environment, and what a Windows PATH can do to it. */
#include "core/checks/toolchain/judge.h"

#include "core/base/chars.h"

static void judge_environment(judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_main_compiler(s);
    const bool has_cl = snapshot_first_on_path(s, ON_PATH_CL) != NULL;
    /* clang and icx find Visual Studio by themselves. */
    if (!snapshot_needs_compiler(s) || (c->program && c->family != FAMILY_MSVC) || judge_cross(j) ||
        (c->tool.found == FACT_NO && c->origin && !judge_pytorch_finds_msvc(j))) {
        return;
    }
    if (snapshot_has_msvc_shell(s) && (has_cl || c->origin || s->cut)) {
        if (s->cut) {
            judge_add(
                j, (finding){"msvc-environment", LEVEL_OK, "Visual Studio environment", NULL, NULL, false});
        }
        return;
    }
    const char *generator = snapshot_generator(s);
    const bool is_pythons = snapshot_needs_python(s) && (s->command.packages || s->project.is_python);
    /* A cl.exe that is always on PATH, as for nvcc, is not the one that setuptools takes. */
    const bool needs_shell = (c->program && (c->origin || !is_pythons)) ||
                             text_mentions(generator, "Ninja") || text_mentions(generator, "NMake") ||
                             s->profile == PROFILE_TRITON || snapshot_variable(s, "DISTUTILS_USE_SDK");
    const bool finds_its_own = judge_pytorch_finds_msvc(j) || (!needs_shell && (is_pythons || s->argv));
    const finding_level level = finds_its_own && s->has_studio != FACT_NO ? LEVEL_INFO
                                : s->cut && !c->program                   ? LEVEL_WARNING
                                : needs_shell || (s->has_studio == FACT_NO && s->profile != PROFILE_NATIVE)
                                    ? LEVEL_ERROR
                                    : LEVEL_WARNING;
    const char *what = snapshot_has_msvc_shell(s)
                           ? "Visual Studio's variables are set, but no cl.exe is on PATH."
                       : c->program ? "cl.exe needs INCLUDE and LIB, which only a Visual Studio shell sets."
                                    : "No cl.exe is on PATH, and VCINSTALLDIR is not set.";
    judge_add(
        j, (finding){"msvc-environment", level,
                     level == LEVEL_INFO ? "No MSVC environment is active; the build should set up its own"
                                         : "No MSVC environment is active",
                     arena_printf(j->memory, "%s%s%s%s", what, s->studio_dir ? "\nVisual Studio is in " : "",
                                  slice_of(s->studio_dir).data, fix_powershell_trap(j, "vcvars64.bat")),
                     fix_msvc_shell(j, s->machine), j->compilers_may_change});
}

static void judge_host(judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_main_compiler(s);
    const char *stated = snapshot_variable(s, "VSCMD_ARG_HOST_ARCH");
    const bool uses_shell = judge_uses_msvc_shell(j);
    const bool is_seen = c->host != MACHINE_UNKNOWN;
    const machine host = is_seen ? c->host : machine_named(slice_of(stated));
    const machine target =
        is_seen ? c->target : machine_named(slice_of(snapshot_variable(s, "VSCMD_ARG_TGT_ARCH")));
    const bool is_cached = c != &s->compilers[LANGUAGE_C] && c != &s->compilers[LANGUAGE_CXX];
    if (c->family != FAMILY_MSVC || host != MACHINE_X86 || target == MACHINE_X86 ||
        s->machine == MACHINE_X86 || !(uses_shell || is_cached)) {
        return;
    }
    const char *fix = uses_shell || j->shell_is_moot ? fix_msvc_shell(j, target)
                                                     : fix_set(j, "PreferredToolArchitecture", "x64");
    judge_add(
        j,
        (finding){"compiler-host", LEVEL_WARNING,
                  arena_printf(
                      j->memory,
                      "cl.exe builds %s but is a 32-bit program, and runs out of heap on large files (C1060)",
                      machine_name(target)),
                  is_seen ? c->tool.path ? c->tool.path : c->program
                          : arena_printf(j->memory, "VSCMD_ARG_HOST_ARCH=%s", stated),
                  is_cached ? arena_printf(j->memory, "%s\n%s", fix, fix_discard_cache(j)) : fix,
                  j->compilers_may_change});
}

static void judge_sdk(judge *j)
{
    const snapshot *s = j->s;
    const char *include = variables_get(s->env, "INCLUDE");
    /* A saved file without INCLUDE and LIB is more likely an excerpt than a broken shell. */
    const bool is_excerpt = s->cut && !include && !variables_get(s->env, "WindowsSDKVersion");
    if (snapshot_has_msvc_shell(s) && snapshot_needs_compiler(s) && s->has_windows_sdk == FACT_NO &&
        !is_excerpt) {
        judge_add(
            j,
            (finding){
                "windows-sdk", LEVEL_ERROR, "The Windows SDK is missing from this shell",
                arena_printf(j->memory,
                             "No folder of INCLUDE holds the SDK's headers, such as corecrt.h.\nINCLUDE=%s",
                             slice_of(include).data),
                "Add \"Windows 11 SDK\" under Individual components in the Visual Studio Installer, then "
                "open a new shell.",
                j->compilers_may_change});
    }
}

static void judge_shadows(judge *j)
{
    const snapshot *s = j->s;
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    const path_tool *link = snapshot_first_on_path(s, ON_PATH_LINK);
    const path_tool *gnu = snapshot_first_on_path(s, ON_PATH_GNU_LINK);
    const path_tool *gcc = snapshot_first_on_path(s, ON_PATH_GCC);
    const char *cached = variables_get(&s->cache.entries, "CMAKE_LINKER");
    const char *first = cl ? fix_prepend(j, "PATH", arena_copy(j->memory, folder_above(slice_of(cl->path))))
                           : fix_msvc_shell(j, s->machine);
    if (gnu && cached && paths_are_equal(slice_of(cached), slice_of(gnu->path), true)) {
        judge_add(j, (finding){"link-shadowed", LEVEL_ERROR,
                               "CMake took Git's or MSYS's link.exe for the linker",
                               arena_printf(j->memory, "CMAKE_LINKER=%s", cached),
                               arena_printf(j->memory, "%s\n%s", first, fix_discard_cache(j)),
                               !j->cache_is_settled});
    } else if (gnu && !cached && snapshot_has_msvc_shell(s) && (!link || gnu->position < link->position)) {
        judge_add(
            j, (finding){
                   "link-shadowed", LEVEL_WARNING, "Git's or MSYS's link.exe shadows MSVC's on PATH",
                   arena_printf(j->memory,
                                "%s comes first. It makes hard links, and fails with \"extra operand\".%s%s",
                                gnu->path, link ? "\nMSVC's is " : "", link ? link->path : ""),
                   first, j->compilers_may_change});
    }
    const compiler_facts *c = snapshot_main_compiler(s);
    if (cl && gcc && gcc->position < cl->position && !c->origin && !s->cache.path && !s->project.is_pytorch) {
        judge_add(
            j, (finding){"mingw-shadows-msvc", LEVEL_WARNING,
                         "MinGW's gcc shadows MSVC on PATH, so CMake may choose it",
                         arena_printf(j->memory, "%s comes before\n%s", gcc->path, cl->path),
                         arena_printf(j->memory, "%s\n%s", fix_set(j, "CC", "cl"), fix_set(j, "CXX", "cl")),
                         j->compilers_may_change});
    }
}

static void judge_path_length(judge *j)
{
    /* vcvars and setvars each add a thousand characters or more. */
    enum { CMD_LIMIT = 8191, NEAR_LIMIT = 7000, MOST_COMPARED = 2000 };
    const snapshot *s = j->s;
    const char *path = slice_of(variables_get(s->env, "PATH")).data;
    const char *const *folders = snapshot_folders(s, "PATH", j->memory);
    const size_t length = utf8_count(slice_of(path));
    size_t repeated = 0;
    if (length < NEAR_LIMIT) {
        return;
    }
    for (size_t i = 0; folders[i] && i < MOST_COMPARED; i++) {
        size_t first = 0;
        while (!paths_are_equal(slice_of(folders[first]), slice_of(folders[i]), true)) {
            first++;
        }
        repeated += first < i;
    }
    const char *fix = !repeated
                          ? "Remove folders that this build does not need from PATH, then open a new shell."
                      : s->shell == SHELL_POWERSHELL
                          ? "$env:PATH = ($env:PATH -split ';' | Select-Object -Unique) -join ';'"
                          : "Open a new shell, and call vcvars and setvars only once in it.";
    judge_add(
        j,
        (finding){"path-variable", length > CMD_LIMIT ? LEVEL_ERROR : LEVEL_WARNING,
                  arena_printf(j->memory, "PATH has %zu characters, %s cmd.exe's limit of %d", length,
                               length > CMD_LIMIT ? "over" : "near", CMD_LIMIT),
                  arena_printf(
                      j->memory,
                      "%zu of its %zu folders are repeats.\nPast the limit cmd.exe ignores PATH, and vcvars "
                      "fails with \"The input line is too long\".",
                      repeated, list_length(folders)),
                  fix, j->sdks_may_change});
}

void judge_windows(judge *j)
{
    if (judge_uses_msvc_shell(j)) {
        judge_environment(j);
        judge_sdk(j);
        judge_shadows(j);
    }
    judge_host(j);
    judge_path_length(j);
}
