#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"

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

void judge_problem(judge *j, finding_level level, const char *summary, const char *evidence, const char *fix)
{
    findings_add(&j->report->found,
                 (finding){j->id, level, summary, evidence, fix, j->provisional && level >= LEVEL_WARNING});
}

void judge_note(judge *j, finding_level level, const char *summary, const char *evidence)
{
    judge_problem(j, level, summary, evidence, NULL);
}

bool judge_probe(judge *j, const probe_result *probe, const char *what, finding_level level,
                 const char *summary, const char *fix)
{
    if (probe->outcome == PROBE_TIMED_OUT) {
        /* During a build, the likely reason is a busy machine. */
        level = j->s->argv ? LEVEL_INFO : LEVEL_WARNING;
        summary = judge_text(j, "%s timed out: no answer in %d s", what, PROBE_LIMIT_SECONDS);
        fix = "Run the command yourself to see what it waits for.";
    } else if (probe->outcome != PROBE_FAILED) {
        return false;
    }

    const char *evidence = judge_text(j, "%s\n%s", probe->command, slice_of(probe->output).data);
    judge_problem(j, level, summary, evidence, fix);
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
    const bool is_like_cl = c->family == FAMILY_MSVC || c->family == FAMILY_INTEL ||
                            (c->family == FAMILY_CLANG && !text_mentions(c->tool.path, "mingw|msys") &&
                             !text_mentions(c->tool.asked.output, "windows-gnu"));

    const bool may_be_like_cl = c->program ? is_like_cl : !snapshot_has_own_cache(s);
    return s->windows && may_be_like_cl && !j->build_env_unknown && !snapshot_uses_msbuild(s);
}

static bool builds_on_network(const snapshot *s)
{
    return !s->is_saved && s->build_folder.dir && s->build_folder.exists == FACT_UNKNOWN;
}

/* Silence would look like agreement. */
static void note_network_folder(judge *j, const snapshot *s)
{
    judge_note(j, LEVEL_INFO, "The build folder is on a network drive, so it was not checked",
               s->build_folder.dir);
}

bool judge_pytorch_finds_msvc(const judge *j)
{
    const snapshot *s = j->s;
    /* A tree that is not looked at may well be one with setup.py. */
    const bool is_unseen = s->profile == PROFILE_XPU && builds_on_network(s) && !s->project.has_cmake;
    return s->windows && (s->project.is_pytorch || is_unseen) && !s->project.uses_scikit_build &&
           s->profile != PROFILE_TRITON && s->env == s->launched &&
           !snapshot_variable(s, "DISTUTILS_USE_SDK") && s->command.kind != COMMAND_BUILD &&
           s->command.kind != COMMAND_CONFIGURE;
}

const char *judge_cross(const judge *j)
{
    static const char *const names[] = {"CMAKE_SYSTEM_NAME", "CROSS_COMPILE", "_PYTHON_HOST_PLATFORM",
                                        "OECORE_TARGET_ARCH"};
    const snapshot *s = j->s;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (snapshot_cached_or_set(s, names[i])) {
            return judge_text(j, "%s=%s", names[i], snapshot_cached_or_set(s, names[i]));
        }
    }

    /* A package manager's toolchain file says nothing about the target. */
    const char *file = snapshot_cached_or_set(s, "CMAKE_TOOLCHAIN_FILE");
    if (file && !words_include("vcpkg.cmake conan_toolchain.cmake", path_base(slice_of(file)))) {
        return judge_text(j, "CMAKE_TOOLCHAIN_FILE=%s", file);
    }

    static const char *const targets[] = {"CMAKE_GENERATOR_PLATFORM", "CMAKE_SYSTEM_PROCESSOR",
                                          "CMAKE_C_COMPILER_TARGET", "CMAKE_CXX_COMPILER_TARGET",
                                          "VCPKG_TARGET_TRIPLET"};
    const machine host = s->cache.is_foreign && s->cache.host ? s->cache.host : s->machine;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        /* "x64,version=10.0" or "aarch64-linux-gnu" */
        const char *value = slice_of(snapshot_cached_or_set(s, targets[i])).data;
        const machine named = machine_named((slice){value, strcspn(value, ",-")});
        /* vcpkg writes a triplet into the cache for whichever compiler it finds. */
        const bool is_chosen = slice_starts(slice_of(targets[i]), "CMAKE") || snapshot_setting(s, targets[i]);
        if (named && named != host && is_chosen) {
            return judge_text(j, "%s=%s", targets[i], value);
        }
    }

    if (s->command.cross) {
        return s->command.cross;
    }
    const char *conda = "CONDA_BUILD_CROSS_COMPILATION";
    return setting_is_on(snapshot_variable(s, conda)) ? conda : s->cache.cross;
}

/* Whether the build may still choose other compilers by itself. */
static bool compilers_may_change(const judge *j)
{
    const snapshot *s = j->s;
    if (s->command.uses_presets && !s->is_building) {
        return true;
    }
    if (snapshot_is_wrapped(s)) {
        /* The options that a script gives to CMake show only in the cache. */
        return s->env == s->launched || !(j->cache_is_final || s->is_building);
    }
    if (s->command.kind == COMMAND_CONFIGURE) {
        return !j->cache_is_final &&
               (s->cache.path || s->command.uses_presets || (s->windows && !snapshot_generator(s)));
    }
    return s->command.kind == COMMAND_NONE && judge_pytorch_finds_msvc(j);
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

static void run_checks(judge *j)
{
    const snapshot *s = j->s;
    const bool msvc = judge_uses_msvc_shell(j);
    const bool xpu = s->profile == PROFILE_XPU;
    const bool has_icx =
        xpu && s->oneapi.icx.found == FACT_YES && s->oneapi.icx.asked.outcome <= PROBE_PASSED;
    const bool steps_tell = s->programs->needed.has_sycl || s->used.ocloc_use;
    const bool intel_gpu = s->profile != PROFILE_NATIVE;
    const bool is_configured = snapshot_has_own_cache(s);
    const bool writes = s->command.kind != COMMAND_INERT || intel_gpu;

    /* What the build may still set up by itself. */
    const bool compilers = compilers_may_change(j);
    const bool folder = snapshot_is_wrapped(s) && !s->is_building && !s->asked.runs_torch_setup;
    const bool kept_compilers =
        compilers && !s->is_building && (s->command.kind != COMMAND_CONFIGURE || s->command.uses_presets);
    const bool tools = snapshot_is_wrapped(s);
    const bool steps = !s->used.is_settled;
    const bool sdks =
        (s->command.uses_presets && !s->is_building) ||
        (s->env == s->launched && (s->command.kind == COMMAND_SCRIPT || s->command.sets_up_sdks));

    const struct {
        const char *id;
        toolchain_check *run;
        bool applies;
        bool provisional;
    } checks[] = {
        {"architecture", check_architecture, true, compilers}, /* also wheel-platform */
        {"compiler", check_c_compiler, true, compilers},
        {"compiler-cxx", check_cxx_compiler, true, compilers},
        {"compiler", check_any_compiler, !s->windows, compilers},
        {"cache-source", check_cached_source, is_configured, folder},
        {"cache-compiler", check_cached_compilers, is_configured, kept_compilers},
        {"cache-generator", check_cached_generator, is_configured, folder},
        {"cache-options", check_cached_options, is_configured, folder},
        {"build-folder", check_build_folder, is_configured && s->cache.source_dir, false},
        {"build-folder", note_network_folder, writes && builds_on_network(s), false},
        {"msvc-environment", check_msvc_environment, msvc, compilers},
        {"windows-sdk", check_windows_sdk, msvc, compilers},
        {"link-shadowed", check_link_order, msvc && snapshot_first_on_path(s, ON_PATH_GNU_LINK), compilers},
        {"mingw-shadows-msvc", check_mingw_order, msvc, compilers},
        {"compiler-host", check_compiler_host, s->windows, compilers},
        {"path-variable", check_path_length, s->windows, sdks},
        {"compiler-cxx", check_triton_compiler, s->profile == PROFILE_TRITON, sdks},
        {"sycl", check_triton_sycl, s->profile == PROFILE_TRITON, sdks},
        {"xpu-disabled", check_xpu_enabled, xpu, !s->xpu_off && !j->cache_is_final},
        {"xpu-host-compiler", check_xpu_host_compiler, xpu, compilers},
        {"oneapi", check_oneapi, xpu && !s->dpclang.is_chosen, sdks},
        {"sycl", check_sycl, has_icx || s->dpclang.is_chosen, sdks},
        {"ocloc", check_ocloc, steps_tell ? s->used.ocloc_use != NULL : has_icx, steps_tell ? steps : sdks},
        {"oneapi-versions", check_oneapi_versions, intel_gpu && !s->dpclang.is_chosen, sdks},
        {"level-zero", check_level_zero, intel_gpu, sdks},
        {"variable-missing", check_lost_variables, s->lost != NULL, sdks},
        {"cmake", check_cmake, true, tools},
        {"missing-program", check_meson, s->project.lacks_meson, false},
        {"ninja", check_ninja, true, tools},
        {"tools", check_other_tools, true, false},
        {"missing-program", check_missing_programs, s->used.missing.count > 0, steps},
        {"missing-program", check_cargo, s->used.lacks_cargo, sdks},
        {"python", check_python, snapshot_needs_python(s), sdks},
        {"disk", check_disk, writes, false},
        {"temp", check_temp, writes, sdks},
        {"memory", check_memory, s->memory_bytes > 0 && snapshot_needs_compiler(s), sdks},
        {"saved-environment", check_truncation, s->is_saved, false},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (checks[i].applies) {
            j->id = checks[i].id;
            j->provisional = checks[i].provisional;
            checks[i].run(j, s);
        }
    }
}

void judge_all(const snapshot *s, toolchain_report *report)
{
    arena memory = {0};
    judge j = {.s = s, .report = report, .memory = &memory};
    j.cache_is_final = s->cache.path &&
                       (!s->argv || s->cache.is_fresh || s->is_building || s->command.kind == COMMAND_BUILD);
    j.build_env_unknown = snapshot_is_wrapped(s) && s->env == s->launched && s->cache.is_fresh;

    report->facts = cJSON_CreateObject();
    json_add_text(report->facts, "profile", profile_names[s->profile]);
    json_add_text(report->facts, "basis", basis_of(s));
    run_checks(&j);
    judge_versions(&j);
    arena_free(&memory);
}
