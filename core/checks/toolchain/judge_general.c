/* CMake, ninja, Python, disk and memory. */
#include "core/checks/toolchain/judge.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/tools/tool.h"

#include <inttypes.h>

#define MIB INT64_C(1048576)

static void report_version(judge *j, const char *name, const tool_facts *tool)
{
    if (tool->version) {
        judge_note(j, LEVEL_OK, judge_text(j, "%s %s", name, tool->version), tool->path);
    }
}

/* A wrapper that pip or a version manager left behind is on PATH, but starts nothing. The check's id is the
 * tool's name. */
static bool report_broken(judge *j, const tool_facts *tool, const char *fix)
{
    return judge_probe(j, &tool->asked, j->id, LEVEL_ERROR,
                       judge_text(j, "The %s on PATH does not run", j->id), fix);
}

/* pip fetches a project's build tools by itself, and scikit-build-core takes them from Python's packages. */
static bool may_bring_tools(const snapshot *s)
{
    return s->project.is_python && s->command.kind != COMMAND_CONFIGURE &&
           (!s->project.is_pytorch || s->project.uses_scikit_build || s->command.isolates);
}

/* Whether a configure is still to come, and will take its tools from PATH. */
static bool will_search_path(const snapshot *s)
{
    return !s->cache.path && !s->is_building && !may_bring_tools(s) && s->command.kind != COMMAND_INERT &&
           s->command.kind != COMMAND_BUILD;
}

void check_cmake(judge *j, const snapshot *s)
{
    /* `meson setup` needs no CMake, and `cmake3` is not the one that was asked for its version. */
    const bool runs_other = s->command.kind == COMMAND_CONFIGURE &&
                            !words_include("cmake", path_program(slice_of(s->command.program)));
    const bool is_used = s->project.has_cmake && will_search_path(s) && !runs_other;
    const bool may_go_without = s->project.has_other_build && s->command.kind != COMMAND_CONFIGURE;
    const finding_level level = may_go_without ? LEVEL_INFO : LEVEL_ERROR;
    const char *version = s->cmake.version;
    const char *minimum = s->project.cmake_minimum;
    const char *policies = s->project.cmake_policies;
    const char *install = fix_install(j, "cmake");

    if (is_used && s->cmake.found == FACT_NO) {
        judge_problem(j, level, "This is a CMake project, and cmake is not on PATH", s->project.dir, install);
    } else if (is_used && version && minimum && versions_compare(version, minimum, 3) < 0) {
        judge_problem(j, level, judge_text(j, "CMake is %s, and the project needs %s", version, minimum),
                      s->cmake.path, install);
    } else if (is_used && policies && versions_compare(version, "4", 1) >= 0 &&
               versions_compare(policies, "3.5", 2) < 0 &&
               !snapshot_setting(s, "CMAKE_POLICY_VERSION_MINIMUM")) {
        j->provisional |= s->command.uses_presets;
        judge_problem(j, level, judge_text(j, "CMake %s refuses a project written for %s", version, policies),
                      "CMake 4 dropped compatibility with versions before 3.5.",
                      fix_set(j, "CMAKE_POLICY_VERSION_MINIMUM", "3.5"));
    } else if (!is_used || !report_broken(j, &s->cmake, install)) {
        const tool_facts cached = {.path = s->cache.path, .version = s->cache.version};
        report_version(j, "CMake", cached.version ? &cached : &s->cmake);
    }
}

void check_meson(judge *j, const snapshot *s)
{
    /* A warning only: some run Meson from its checkout, or use muon. */
    if (!s->argv && will_search_path(s)) {
        judge_problem(j, LEVEL_WARNING, "This is a Meson project, and meson is not on PATH", s->project.dir,
                      fix_install(j, "meson"));
    }
}

void check_ninja(judge *j, const snapshot *s)
{
    const char *install = fix_install(j, "ninja");
    const bool is_asked = (s->project.has_cmake && text_mentions(snapshot_generator(s), "Ninja")) ||
                          (s->has_manifest && !s->argv);
    const bool comes_from_path = (will_search_path(s) || (s->cache.is_meson && !s->argv)) &&
                                 !snapshot_setting(s, "CMAKE_MAKE_PROGRAM");
    const bool is_missing = comes_from_path && s->ninja.found == FACT_NO;
    /* pip deletes its ninja with its isolated environment, and the next build names a new one. */
    const bool is_renewed = may_bring_tools(s) && s->command.kind != COMMAND_BUILD;
    const bool runs_directly = tool_has(slice_of(s->command.program), TRAIT_RUNS_STEPS);

    if (s->cache.has_make_program == FACT_NO && !s->is_building && !is_renewed && !runs_directly) {
        const char *cached = variables_get(&s->cache.entries, "CMAKE_MAKE_PROGRAM");
        j->provisional |= !j->cache_is_final;
        judge_problem(j, LEVEL_ERROR, "The CMake cache names a build tool that no longer exists",
                      judge_text(j, "CMAKE_MAKE_PROGRAM=%s", cached), fix_discard_cache(j, NULL));
    } else if (is_missing && is_asked) {
        /* Either may name the program. */
        j->provisional |= s->command.uses_presets || (s->argv && snapshot_setting(s, "CMAKE_TOOLCHAIN_FILE"));
        judge_problem(j, LEVEL_ERROR, "The build needs ninja, which is not on PATH", NULL, install);
    } else if (is_missing && s->project.is_pytorch && !snapshot_generator(s)) {
        judge_problem(j, LEVEL_WARNING, "ninja is not on PATH, so PyTorch uses a slower build tool", NULL,
                      install);
    } else if (!comes_from_path || !is_asked || !report_broken(j, &s->ninja, install)) {
        report_version(j, "ninja", &s->ninja);
    }
}

void check_python(judge *j, const snapshot *s)
{
    const python_facts *python = &s->python;
    const bool builds_modules = s->profile != PROFILE_NATIVE || s->project.has_modules;

    if (python->tool.found == FACT_NO && s->command.kind != COMMAND_PYTHON && !s->is_building) {
        const finding_level level = s->argv ? LEVEL_WARNING : LEVEL_ERROR;
        judge_problem(j, s->project.has_own_python ? LEVEL_INFO : level, "No Python is on PATH", NULL,
                      "Activate the project's virtual or conda environment.");
    } else if (python->has_headers == FACT_NO && (builds_modules || s->project.is_native)) {
        const char *fix = s->windows ? "Use a full installation of Python, not the embeddable one."
                                     : "Install Python's development package: python3-dev on Debian and "
                                       "Ubuntu, python3-devel elsewhere.";
        j->provisional = s->argv && !s->command.packages &&
                         (s->command.kind == COMMAND_SCRIPT || s->profile == PROFILE_NATIVE);
        judge_problem(j, builds_modules ? LEVEL_ERROR : LEVEL_WARNING,
                      judge_text(j, "Python %s has no headers", slice_of(python->tool.version).data),
                      judge_text(j, "%s has no Python.h in %s", python->tool.path, python->include_dir), fix);
    } else if (python->is_skipped) {
        judge_note(j, LEVEL_INFO, "Python is started by a script, which --no-probes does not run",
                   python->tool.path);
    } else {
        j->provisional = s->argv != NULL;
        if (!report_broken(j, &python->tool,
                           "Activate or recreate the project's virtual or conda environment.")) {
            report_version(j, "Python", &python->tool);
        }
    }
}

static bool is_large(const snapshot *s)
{
    return s->project.is_pytorch || s->profile == PROFILE_XPU;
}

void check_disk(judge *j, const snapshot *s)
{
    const folder_facts *build = &s->build_folder;
    int64_t wanted = (is_large(s) ? 2048 : 512) * MIB;
    /* The sizes are guesses, so only a disk that is all but full is sure to fail. */
    int64_t hopeless = MIB;
    /* A folder that was built in before already holds most of this. */
    if (s->project.is_pytorch && (!s->cache.path || s->cache.is_new)) {
        wanted = 20480 * MIB;
        hopeless = wanted / 16;
    }

    if (build->free_bytes >= wanted) {
        judge_note(j, LEVEL_OK, judge_text(j, "%s of disk free", format_bytes(build->free_bytes).text),
                   build->dir);
    } else if (build->free_bytes >= 0) {
        const char *summary =
            judge_text(j, "Only %s of disk is free for the build", format_bytes(build->free_bytes).text);
        const char *fix =
            judge_text(j, "Free at least %s there, or build on another disk.", format_bytes(wanted).text);
        judge_problem(j, build->free_bytes < hopeless ? LEVEL_ERROR : LEVEL_WARNING, summary, build->dir,
                      fix);
    }
}

void check_temp(judge *j, const snapshot *s)
{
    const folder_facts *temp = &s->temp_folder;
    const int64_t wanted = (is_large(s) ? 2048 : 128) * MIB;
    const char *variable = s->windows ? "TMP" : "TMPDIR";
    const char *fix =
        s->windows ? "Set TMP and TEMP to an existing folder of your own." : fix_set(j, variable, NULL);

    if (temp->exists == FACT_NO) {
        judge_problem(j, LEVEL_WARNING, "The temporary folder does not exist",
                      judge_text(j, "%s=%s", variable, temp->dir), fix);
    } else if (s->temp_error) {
        judge_problem(j, LEVEL_WARNING, "The temporary folder cannot be written", s->temp_error, fix);
    } else if (temp->free_bytes >= 0 && temp->free_bytes < wanted) {
        const char *summary =
            judge_text(j, "Only %s is free for temporary files", format_bytes(temp->free_bytes).text);
        fix = judge_text(j, "Free at least %s there, or set %s to a folder on another disk.",
                         format_bytes(wanted).text, variable);
        judge_problem(j, LEVEL_WARNING, summary, temp->dir, fix);
    }
}

void check_memory(judge *j, const snapshot *s)
{
    enum { HARMLESS_JOBS = 4 };
    static const char *const names[] = {"MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"};
    int64_t jobs = s->command.jobs;
    const char *origin = "-j";
    for (size_t i = 0; i < COUNT_OF(names) && !jobs; i++) {
        slice value = slice_trim(slice_of(snapshot_variable(s, names[i])));
        origin = slice_take_number(&value, &jobs) && jobs ? names[i] : NULL;
    }
    /* ninja's default is too many only for a project that is known to be large. */
    if (!jobs && is_large(s)) {
        jobs = s->processors + 2;
    }

    const int64_t each = (is_large(s) ? 1536 : 512) * MIB;
    const int64_t fitting = MAX_OF(s->memory_bytes / each, HARMLESS_JOBS);
    const char *total = judge_text(j, "%s of memory", format_bytes(s->memory_bytes).text);
    if (jobs <= fitting || snapshot_variable(s, "DISTCC_HOSTS") ||
        text_mentions(snapshot_variable(s, "CC"), "distcc|icecc")) {
        judge_note(j, LEVEL_OK, total, NULL);
        return;
    }

    const char *count = judge_text(j, "%" PRId64, fitting);
    const char *variable = origin ? origin : "MAX_JOBS";
    const char *fix =
        s->command.jobs ? judge_text(j, "Build with -j %s.", count) : fix_set(j, variable, count);
    const char *evidence = judge_text(j, "The count comes from %s. The estimate for each compiler is %s.",
                                      origin ? origin : "the number of processors", format_bytes(each).text);
    judge_problem(j, LEVEL_WARNING, judge_text(j, "%" PRId64 " jobs may not fit in %s", jobs, total),
                  evidence, fix);
}

void check_truncation(judge *j, const snapshot *s)
{
    static const char *const names[] = {"PATH",    "INCLUDE",   "LIB", "CC", "CXX", "LEVEL_ZERO_V1_SDK_PATH",
                                        "ZE_PATH", "CMPLR_ROOT"};
    const char *list = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (variables_get(s->cut, names[i])) {
            list = judge_join(j, list, ", ", names[i]);
        }
    }

    if (list && s->shell != SHELL_POWERSHELL) {
        judge_problem(
            j, LEVEL_INFO,
            judge_text(j, "The file has %s wrapped or cut short, so the rest was not checked", list), NULL,
            s->shell == SHELL_CMD ? "set > env.txt" : "env > env.txt");
    } else if (list) {
        judge_problem(j, LEVEL_INFO,
                      judge_text(j, "PowerShell truncated %s, so the rest was not checked", list), NULL,
                      "Get-ChildItem env: | ForEach-Object { $_.Name + '=' + $_.Value } > env.txt");
    }
}
