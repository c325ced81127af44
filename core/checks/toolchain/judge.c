#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/toolchain/probe.h"

#include <string.h>

const char *judge_text(const judge *j, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    return arena_take_buf(j->memory, &text);
}

const char *judge_join(const judge *j, const char *first, const char *separator, const char *second)
{
    if (first && second) {
        return judge_text(j, "%s%s%s", first, separator, second);
    }
    return first ? first : second;
}

void judge_problem(judge *j, finding_level level, const char *summary, const char *evidence, const char *fix,
                   bool provisional)
{
    findings_add(&j->report->found,
                 (finding){j->id, level, summary, evidence, fix, provisional && level >= LEVEL_WARNING});
}

void judge_note(judge *j, finding_level level, const char *summary, const char *evidence)
{
    judge_problem(j, level, summary, evidence, NULL, false);
}

bool judge_probe(judge *j, const probe_result *probe, const char *what, finding failure)
{
    if (probe->outcome == PROBE_TIMED_OUT) {
        /* During a build, the likely reason is a busy machine. */
        failure.level = j->s->argv ? LEVEL_INFO : LEVEL_WARNING;
        failure.summary = judge_text(j, "%s timed out: no answer in %d s", what, PROBE_LIMIT_SECONDS);
        failure.fix = "Run the command yourself to see what it waits for.";
    } else if (probe->outcome != PROBE_FAILED) {
        return false;
    }

    const char *evidence = judge_text(j, "%s\n%s", probe->command, slice_of(probe->output).data);
    judge_problem(j, failure.level, failure.summary, evidence, failure.fix, failure.provisional);
    return true;
}

const char *judge_compiler_name(const judge *j, const compiler_facts *c)
{
    return judge_join(j, path_base(slice_of(compiler_location(c))).data, " ", c->tool.version);
}

bool judge_uses_msvc_shell(const judge *j)
{
    const snapshot *s = j->s;
    const compiler_facts *c = snapshot_main_compiler(s);
    const bool is_like_cl =
        c->family == FAMILY_MSVC || c->family == FAMILY_INTEL ||
        (c->family == FAMILY_CLANG && !text_mentions(c->tool.path, "mingw") &&
         !text_mentions(c->tool.path, "msys") && !text_mentions(c->tool.asked.output, "windows-gnu"));

    const bool may_be_like_cl = c->program ? is_like_cl : !snapshot_has_own_cache(s);
    return s->windows && may_be_like_cl && !j->build_env_unknown && !snapshot_uses_msbuild(s);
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

static const char *other_processor(const judge *j)
{
    static const char *const names[] = {"CMAKE_GENERATOR_PLATFORM", "CMAKE_SYSTEM_PROCESSOR",
                                        "CMAKE_C_COMPILER_TARGET", "CMAKE_CXX_COMPILER_TARGET",
                                        "VCPKG_TARGET_TRIPLET"};
    const snapshot *s = j->s;
    const machine host = s->cache.is_foreign && s->cache.host ? s->cache.host : s->machine;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        /* "x64,version=10.0" or "aarch64-linux-gnu" */
        const char *value = cached_or_set(s, names[i]);
        const machine named = machine_named(slice_head(slice_of(value), value ? strcspn(value, ",-") : 0));
        /* vcpkg writes a triplet into the cache for whichever compiler it finds. */
        const bool is_chosen = slice_starts(slice_of(names[i]), "CMAKE") || snapshot_setting(s, names[i]);
        if (named && named != host && is_chosen) {
            return judge_text(j, "%s=%s", names[i], value);
        }
    }
    return NULL;
}

const char *judge_cross(const judge *j)
{
    static const char *const names[] = {"CMAKE_SYSTEM_NAME", "CROSS_COMPILE", "_PYTHON_HOST_PLATFORM",
                                        "OECORE_TARGET_ARCH"};
    const snapshot *s = j->s;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (cached_or_set(s, names[i])) {
            return judge_text(j, "%s=%s", names[i], cached_or_set(s, names[i]));
        }
    }

    /* A package manager's toolchain file says nothing about the target. */
    const char *file = cached_or_set(s, "CMAKE_TOOLCHAIN_FILE");
    if (file && !words_include("vcpkg.cmake conan_toolchain.cmake", path_base(slice_of(file)))) {
        return judge_text(j, "CMAKE_TOOLCHAIN_FILE=%s", file);
    }

    const char *setting = other_processor(j);
    if (setting || s->command.cross) {
        return setting ? setting : s->command.cross;
    }
    const char *conda = "CONDA_BUILD_CROSS_COMPILATION";
    return setting_is_on(snapshot_variable(s, conda)) ? conda : s->cache.cross;
}

static void find_what_may_change(judge *j)
{
    const snapshot *s = j->s;
    const command_facts *command = &s->command;
    const bool is_tapped = s->env != s->launched;
    const bool is_wrapped = snapshot_is_wrapped(s);
    j->cache_is_final =
        s->cache.path && (!s->argv || s->cache.is_fresh || s->is_building || command->kind == COMMAND_BUILD);

    if (is_wrapped) {
        /* The options that a script gives to CMake show only in the cache. */
        j->compilers_may_change = !is_tapped || !(j->cache_is_final || s->is_building);
    } else if (command->kind == COMMAND_CONFIGURE) {
        j->compilers_may_change = !j->cache_is_final && (s->cache.path || command->uses_presets ||
                                                         (s->windows && !snapshot_generator(s)));
    } else if (command->kind == COMMAND_NONE) {
        j->compilers_may_change = judge_pytorch_finds_msvc(j);
    }
    j->compilers_may_change |= command->uses_presets && !s->is_building;

    j->sdks_may_change = (command->uses_presets && !s->is_building) ||
                         (!is_tapped && (command->kind == COMMAND_SCRIPT || command->sets_up_sdks));
    j->build_env_unknown = is_wrapped && !is_tapped && s->cache.is_fresh;
}

static const char *basis_of(const snapshot *s)
{
    if (s->is_saved) {
        return "a saved environment";
    }
    if (!s->argv) {
        return "this shell";
    }
    if (s->env != s->launched) {
        return "the environment that CMake or ninja received";
    }
    return snapshot_is_wrapped(s) ? "the launching shell, which the build may replace"
                                  : "the launching shell";
}

static bool on_windows(const judge *j)
{
    return j->s->windows;
}

static bool for_xpu(const judge *j)
{
    return j->s->profile == PROFILE_XPU;
}

static bool for_triton(const judge *j)
{
    return j->s->profile == PROFILE_TRITON;
}

static bool for_intel_gpu(const judge *j)
{
    return j->s->profile != PROFILE_NATIVE;
}

static bool may_write_files(const judge *j)
{
    return j->s->command.kind != COMMAND_INERT || for_intel_gpu(j);
}

static const struct {
    const char *id;
    toolchain_check *run;
    bool (*applies)(const judge *j); /* NULL for always */
} checks[] = {
    {"architecture", check_architecture, NULL}, /* also wheel-platform */
    {"compiler", check_c_compiler, NULL},
    {"compiler-cxx", check_cxx_compiler, NULL},
    {"compiler", check_any_compiler, NULL},
    {"cache-compiler", check_cached_compilers, NULL},
    {"msvc-environment", check_msvc_environment, judge_uses_msvc_shell},
    {"windows-sdk", check_windows_sdk, judge_uses_msvc_shell},
    {"link-shadowed", check_link_order, judge_uses_msvc_shell},
    {"mingw-shadows-msvc", check_mingw_order, judge_uses_msvc_shell},
    {"compiler-host", check_compiler_host, on_windows},
    {"path-variable", check_path_length, on_windows},
    {"sycl", check_triton_sycl, for_triton},
    {"xpu-disabled", check_xpu_enabled, for_xpu},
    {"xpu-host-compiler", check_xpu_host_compiler, for_xpu},
    {"oneapi", check_oneapi, for_xpu},
    {"sycl", check_sycl, for_xpu},
    {"ocloc", check_ocloc, for_xpu},
    {"oneapi-versions", check_oneapi_versions, for_intel_gpu},
    {"level-zero", check_level_zero, for_intel_gpu},
    {"cmake", check_cmake, NULL},
    {"ninja", check_ninja, NULL},
    {"python", check_python, NULL},
    {"disk", check_disk, may_write_files},
    {"temp", check_temp, may_write_files},
    {"memory", check_memory, NULL},
    {"saved-environment", check_truncation, NULL},
};

void judge_all(const snapshot *s, toolchain_report *report)
{
    arena memory = {0};
    judge j = {.s = s, .report = report, .memory = &memory};
    report->facts = cJSON_CreateObject();
    json_add_text(report->facts, "profile", profile_name(s->profile));
    json_add_text(report->facts, "basis", basis_of(s));
    find_what_may_change(&j);

    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (!checks[i].applies || checks[i].applies(&j)) {
            j.id = checks[i].id;
            checks[i].run(&j);
        }
    }
    judge_versions(&j);
    arena_free(&memory);
}
