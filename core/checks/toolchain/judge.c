#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/toolchain/probe.h"

void judge_add(judge *j, finding found)
{
    found.provisional &= found.level >= LEVEL_WARNING;
    findings_add(&j->report->found, found);
}

bool judge_probe(judge *j, finding found, const probe_result *probe, const char *what)
{
    if (probe->outcome == PROBE_TIMED_OUT) {
        /* Beside a build, a busy machine is the likelier reason. */
        found.level = j->s->argv ? LEVEL_INFO : LEVEL_WARNING;
        found.summary = arena_printf(j->memory, "%s timed out: no answer in %d s", what, PROBE_LIMIT_SECONDS);
        found.fix = "Run the command yourself to see what it waits for.";
    } else if (probe->outcome != PROBE_FAILED) {
        return false;
    }
    found.evidence = arena_printf(j->memory, "%s\n%s", probe->command, slice_of(probe->output).data);
    judge_add(j, found);
    return true;
}

const char *judge_compiler_name(const judge *j, const compiler_facts *c)
{
    const slice name = path_base(slice_of(c->tool.path ? c->tool.path : c->program));
    return arena_printf(j->memory, "%s%s%s", name.data, c->tool.version ? " " : "",
                        slice_of(c->tool.version).data);
}

bool judge_uses_msvc_shell(const judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_main_compiler(s);
    const bool is_like_cl =
        c->family == FAMILY_MSVC || c->family == FAMILY_INTEL ||
        (c->family == FAMILY_CLANG && !text_mentions(c->tool.path, "mingw") &&
         !text_mentions(c->tool.path, "msys") && !text_mentions(c->tool.asked.output, "windows-gnu"));

    return s->windows && !j->shell_is_moot &&
           (c->program ? is_like_cl : !s->cache.path || s->cache.is_foreign) && !snapshot_uses_msbuild(s);
}

bool judge_pytorch_finds_msvc(const judge *j)
{
    const snapshot *s = j->s;
    return s->windows && s->project.is_pytorch && s->profile != PROFILE_TRITON && s->env == s->launched &&
           !snapshot_variable(s, "DISTUTILS_USE_SDK") && s->command.kind != COMMAND_BUILD &&
           s->command.kind != COMMAND_CONFIGURE;
}

static const char *cached_or_set(const snapshot *s, const char *name)
{
    const char *cached = variables_get(&s->cache.entries, name);
    return cached ? cached : snapshot_setting(s, name);
}

const char *judge_cross(const judge *j)
{
    static const char *const names[] = {"CMAKE_SYSTEM_NAME", "CROSS_COMPILE", "_PYTHON_HOST_PLATFORM",
                                        "OECORE_TARGET_ARCH"};
    const snapshot *s = j->s;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (cached_or_set(s, names[i])) {
            return arena_printf(j->memory, "%s=%s", names[i], cached_or_set(s, names[i]));
        }
    }
    /* A package manager's toolchain file says nothing of the target. */
    const char *file = cached_or_set(s, "CMAKE_TOOLCHAIN_FILE");
    if (file && !words_include("vcpkg.cmake conan_toolchain.cmake", path_base(slice_of(file)))) {
        return arena_printf(j->memory, "CMAKE_TOOLCHAIN_FILE=%s", file);
    }
    static const char *const targets[] = {"CMAKE_GENERATOR_PLATFORM", "CMAKE_SYSTEM_PROCESSOR",
                                          "CMAKE_C_COMPILER_TARGET", "CMAKE_CXX_COMPILER_TARGET",
                                          "VCPKG_TARGET_TRIPLET"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        slice value = slice_of(cached_or_set(s, targets[i]));
        const machine named = machine_named(slice_split(&value, i ? '-' : ','));
        /* vcpkg writes a triplet into the cache for whichever compiler it finds. */
        if (named && named != (s->cache.is_foreign && s->cache.host ? s->cache.host : s->machine) &&
            (slice_starts(slice_of(targets[i]), "CMAKE") || snapshot_setting(s, targets[i]))) {
            return arena_printf(j->memory, "%s=%s", targets[i], cached_or_set(s, targets[i]));
        }
    }
    return s->command.cross ? s->command.cross
           : setting_is_on(snapshot_variable(s, "CONDA_BUILD_CROSS_COMPILATION"))
               ? "CONDA_BUILD_CROSS_COMPILATION"
               : s->cache.cross;
}

static void settle(judge *j)
{
    const snapshot *s = j->s;
    const command_facts *command = &s->command;
    const bool is_tapped = s->env != s->launched;
    const bool is_wrapped = command->kind == COMMAND_PYTHON || command->kind == COMMAND_SCRIPT;
    j->cache_is_settled =
        s->cache.path && (!s->argv || s->cache.is_fresh || s->is_building || command->kind == COMMAND_BUILD);
    if (is_wrapped) {
        /* The options that a script gives to CMake show only in the cache. */
        j->compilers_may_change = !is_tapped || !(j->cache_is_settled || s->is_building);
    } else if (command->kind == COMMAND_CONFIGURE) {
        j->compilers_may_change = !j->cache_is_settled && (s->cache.path || command->uses_presets ||
                                                           (s->windows && !snapshot_generator(s)));
    } else if (command->kind == COMMAND_NONE) {
        j->compilers_may_change = judge_pytorch_finds_msvc(j);
    }
    j->compilers_may_change |= command->uses_presets && !s->is_building;
    j->sdks_may_change = (command->uses_presets && !s->is_building) ||
                         (!is_tapped && (command->kind == COMMAND_SCRIPT || command->sets_up_sdks));
    j->shell_is_moot = is_wrapped && !is_tapped && s->cache.is_fresh;
    j->report->basis = s->cut       ? "a saved environment"
                       : !s->argv   ? "this shell"
                       : is_tapped  ? "the environment that CMake or ninja received"
                       : is_wrapped ? "the launching shell, which the build may replace"
                                    : "the launching shell";
}

static void judge_saved(judge *j)
{
    buf names = {0};
    for (slice rest = slice_of("PATH INCLUDE LIB CC CXX LEVEL_ZERO_V1_SDK_PATH ZE_PATH CMPLR_ROOT");
         rest.size;) {
        const char *name = arena_copy(j->memory, slice_word(&rest));
        if (variables_get(j->s->cut, name)) {
            buf_printf(&names, "%s%s", names.size ? ", " : "", name);
        }
    }
    if (names.size) {
        judge_add(j, (finding){"saved-environment", LEVEL_INFO,
                               arena_printf(j->memory, "PowerShell truncated %s, so the rest was not judged",
                                            buf_text(&names)),
                               NULL,
                               "Get-ChildItem env: | ForEach-Object { $_.Name + '=' + $_.Value } > env.txt",
                               false});
    }
    buf_free(&names);
}

void judge_all(const snapshot *s, toolchain_report *report)
{
    judge j = {.s = s, .report = report, .memory = &report->memory};
    report->profile = profile_name(s->profile);
    settle(&j);
    judge_architecture(&j);
    judge_compilers(&j);
    if (s->windows) {
        judge_windows(&j);
    }
    if (s->profile != PROFILE_NATIVE) {
        judge_oneapi(&j);
        judge_level_zero(&j);
    }
    judge_general(&j);
    if (s->cut) {
        judge_saved(&j);
    }
    judge_versions(&j);
}
