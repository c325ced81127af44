/* CMake, ninja, Python, disk and memory; and the table of versions. */
#include "core/checks/toolchain/judge.h"

#include "core/base/format.h"
#include "core/base/path.h"

#include <inttypes.h>

#define MIB INT64_C(1048576)

static void add_found(judge *j, const char *id, const char *name, const tool_facts *tool)
{
    if (tool->version) {
        judge_add(j, (finding){id, LEVEL_OK, arena_printf(j->memory, "%s %s", name, tool->version),
                               tool->path, NULL, false});
    }
}

/* A wrapper that pip or a version manager left behind is on PATH, and yet starts nothing. */
static bool judge_broken(judge *j, const char *id, const tool_facts *tool, const char *fix, bool provisional)
{
    const finding broken = {id,   LEVEL_ERROR, arena_printf(j->memory, "The %s on PATH does not run", id),
                            NULL, fix,         provisional};
    return judge_probe(j, broken, &tool->asked, id);
}

/* pip fetches a project's build tools by itself. */
static bool may_bring_tools(const snapshot *s)
{
    return s->project.is_python && !s->project.is_pytorch && s->command.kind != COMMAND_CONFIGURE;
}

static void judge_cmake(judge *j)
{
    const snapshot *s = j->s;
    const project_facts *project = &s->project;
    const bool is_wrapped = s->command.kind == COMMAND_PYTHON || s->command.kind == COMMAND_SCRIPT;
    const bool will_configure = project->has_cmake && !s->cache.path && !s->is_building &&
                                !may_bring_tools(s) && s->command.kind != COMMAND_INERT &&
                                s->command.kind != COMMAND_BUILD;
    const slice version = slice_of(s->cmake.version);
    if (will_configure && s->cmake.found == FACT_NO) {
        judge_add(j, (finding){"cmake", LEVEL_ERROR, "This is a CMake project, and cmake is not on PATH",
                               project->dir, fix_install(j, "cmake"), is_wrapped});
    } else if (will_configure && version.size && project->cmake_minimum &&
               versions_compare(version, slice_of(project->cmake_minimum), 3) < 0) {
        judge_add(j, (finding){"cmake", LEVEL_ERROR,
                               arena_printf(j->memory, "CMake is %s, and the project needs %s", version.data,
                                            project->cmake_minimum),
                               s->cmake.path, fix_install(j, "cmake"), is_wrapped});
    } else if (will_configure && versions_compare(version, slice_of("4"), 1) >= 0 &&
               project->cmake_policies &&
               versions_compare(slice_of(project->cmake_policies), slice_of("3.5"), 2) < 0 &&
               !snapshot_setting(s, "CMAKE_POLICY_VERSION_MINIMUM")) {
        judge_add(j, (finding){"cmake", LEVEL_ERROR,
                               arena_printf(j->memory, "CMake %s refuses a project written for %s",
                                            version.data, project->cmake_policies),
                               "CMake 4 dropped compatibility with versions before 3.5.",
                               fix_set(j, "CMAKE_POLICY_VERSION_MINIMUM", "3.5"),
                               is_wrapped || s->command.uses_presets});
    } else if (!will_configure || !judge_broken(j, "cmake", &s->cmake, fix_install(j, "cmake"), is_wrapped)) {
        add_found(j, "cmake", "CMake",
                  s->cache.version ? &(tool_facts){.path = s->cache.path, .version = s->cache.version}
                                   : &s->cmake);
    }
}

static void judge_ninja(judge *j)
{
    const snapshot *s = j->s;
    const bool is_wrapped = s->command.kind == COMMAND_PYTHON || s->command.kind == COMMAND_SCRIPT;
    const bool is_asked = text_mentions(snapshot_generator(s), "Ninja") || (s->has_manifest && !s->argv);
    const bool comes_from_path = !s->cache.path && !s->is_building && !may_bring_tools(s) &&
                                 !snapshot_setting(s, "CMAKE_MAKE_PROGRAM") &&
                                 s->command.kind != COMMAND_BUILD && s->command.kind != COMMAND_INERT;
    const bool is_missing = comes_from_path && s->ninja.found == FACT_NO;
    /* pip's ninja went with its isolated environment, and the next build names a new one. */
    const bool is_renewed = may_bring_tools(s) && s->command.kind != COMMAND_BUILD;
    if (s->cache.has_make_program == FACT_NO && !s->is_building && !is_renewed &&
        !words_include("ninja make", path_program(slice_of(s->command.program)))) {
        judge_add(j, (finding){"ninja", LEVEL_ERROR, "The CMake cache names a build tool that is gone",
                               arena_printf(j->memory, "CMAKE_MAKE_PROGRAM=%s",
                                            variables_get(&s->cache.entries, "CMAKE_MAKE_PROGRAM")),
                               fix_discard_cache(j), !j->cache_is_settled || is_wrapped});
    } else if (is_missing && is_asked) {
        judge_add(j, (finding){"ninja", LEVEL_ERROR, "The build is for Ninja, which is not on PATH", NULL,
                               fix_install(j, "ninja"), is_wrapped});
    } else if (is_missing && s->project.is_pytorch && !snapshot_generator(s)) {
        judge_add(j, (finding){"ninja", LEVEL_WARNING,
                               "ninja is not on PATH, so PyTorch falls back on a slower build tool", NULL,
                               fix_install(j, "ninja"), is_wrapped});
    } else if (!comes_from_path || !is_asked ||
               !judge_broken(j, "ninja", &s->ninja, fix_install(j, "ninja"), is_wrapped)) {
        add_found(j, "ninja", "ninja", &s->ninja);
    }
}

static void judge_python(judge *j)
{
    const snapshot *s = j->s;
    const python_facts *python = &s->python;
    const bool builds_modules = s->profile != PROFILE_NATIVE || s->project.has_modules;
    if (!snapshot_needs_python(s)) {
        return;
    }
    if (python->tool.found == FACT_NO && s->command.kind != COMMAND_PYTHON && !s->is_building) {
        judge_add(j, (finding){"python", s->argv ? LEVEL_WARNING : LEVEL_ERROR, "No Python is on PATH", NULL,
                               "Activate the project's virtual or conda environment.", j->sdks_may_change});
    } else if (python->has_headers == FACT_NO && (builds_modules || s->project.is_native)) {
        judge_add(
            j,
            (finding){
                "python", builds_modules ? LEVEL_ERROR : LEVEL_WARNING,
                arena_printf(j->memory, "Python %s has no headers", slice_of(python->tool.version).data),
                arena_printf(j->memory, "%s has no Python.h in %s", python->tool.path, python->include_dir),
                s->windows ? "Use a full installation of Python, not the embeddable one."
                           : "Install Python's development package: python3-dev on Debian and Ubuntu, "
                             "python3-devel elsewhere.",
                s->argv && !s->command.packages &&
                    (s->command.kind == COMMAND_SCRIPT || s->profile == PROFILE_NATIVE)});
    } else if (python->is_unasked) {
        judge_add(j,
                  (finding){"python", LEVEL_INFO, "Python is behind a script, which --no-probes does not run",
                            python->tool.path, NULL, false});
    } else if (!judge_broken(j, "python", &python->tool,
                             "Activate or make anew the project's virtual or conda environment.",
                             s->argv != NULL)) {
        add_found(j, "python", "Python", &python->tool);
    }
}

static bool is_large(const snapshot *s)
{
    return s->project.is_pytorch || s->profile == PROFILE_XPU;
}

static void judge_disks(judge *j)
{
    const snapshot *s = j->s;
    const folder_facts *build = &s->build_folder;
    const folder_facts *temp = &s->temp_folder;
    /* A folder that has been built in holds most of what it needs. */
    const int64_t wanted = (s->project.is_pytorch && (!s->cache.path || s->cache.is_new) ? 20480
                            : is_large(s)                                                ? 2048
                                                                                         : 512) *
                           MIB;
    const int64_t wanted_for_temp = (is_large(s) ? 2048 : 128) * MIB;
    const char *variable = s->windows ? "TMP" : "TMPDIR";
    if (build->free_bytes >= 0) {
        const bool is_short = build->free_bytes < wanted;
        judge_add(
            j,
            (finding){"disk",
                      !is_short                         ? LEVEL_OK
                      : build->free_bytes < wanted / 16 ? LEVEL_ERROR
                                                        : LEVEL_WARNING,
                      arena_printf(j->memory,
                                   is_short ? "Only %s of disk is free for the build" : "%s of disk free",
                                   format_bytes(build->free_bytes).text),
                      build->dir,
                      is_short ? arena_printf(j->memory, "Free at least %s there, or build on another disk.",
                                              format_bytes(wanted).text)
                               : NULL,
                      false});
    }
    if (temp->exists == FACT_NO || s->temp_error) {
        judge_add(j, (finding){"temp", LEVEL_WARNING,
                               temp->exists == FACT_NO ? "The temporary folder does not exist"
                                                       : "The temporary folder cannot be written",
                               temp->exists == FACT_NO ? arena_printf(j->memory, "%s=%s", variable, temp->dir)
                                                       : s->temp_error,
                               s->windows ? "Point TMP and TEMP at a folder of your own that exists."
                                          : fix_set(j, variable, NULL),
                               j->sdks_may_change});
    } else if (temp->free_bytes >= 0 && temp->free_bytes < wanted_for_temp) {
        judge_add(j, (finding){"temp", LEVEL_WARNING,
                               arena_printf(j->memory, "Only %s is free for temporary files",
                                            format_bytes(temp->free_bytes).text),
                               temp->dir,
                               arena_printf(j->memory, "Free at least %s there, or point %s at another disk.",
                                            format_bytes(wanted_for_temp).text, variable),
                               j->sdks_may_change});
    }
}

static void judge_memory(judge *j)
{
    enum { HARMLESS_JOBS = 4 };
    const snapshot *s = j->s;
    const char *origin = s->command.jobs ? "-j" : NULL;
    int64_t jobs = s->command.jobs;
    for (slice names = slice_of("MAX_JOBS CMAKE_BUILD_PARALLEL_LEVEL"); names.size && !origin;) {
        const char *name = arena_copy(j->memory, slice_word(&names));
        slice value = slice_trim(slice_of(snapshot_variable(s, name)));
        origin = slice_take_number(&value, &jobs) && jobs ? name : NULL;
    }
    /* ninja's own choice is too many only for a project that is known to be heavy. */
    jobs = origin ? jobs : is_large(s) ? s->processors + 2 : 0;
    const int64_t each = (is_large(s) ? 1536 : 512) * MIB;
    const int64_t fitting = MAX_OF(s->memory_bytes / each, HARMLESS_JOBS);
    const bool is_remote = snapshot_variable(s, "DISTCC_HOSTS") ||
                           text_mentions(snapshot_variable(s, "CC"), "distcc") ||
                           text_mentions(snapshot_variable(s, "CC"), "icecc");
    if (s->memory_bytes <= 0 || !snapshot_needs_compiler(s)) {
        return;
    }
    const char *total = arena_printf(j->memory, "%s", format_bytes(s->memory_bytes).text);
    if (jobs <= fitting || is_remote) {
        judge_add(j, (finding){"memory", LEVEL_OK, arena_printf(j->memory, "%s of memory", total), NULL, NULL,
                               false});
        return;
    }
    const char *count = arena_printf(j->memory, "%" PRId64, fitting);
    judge_add(
        j, (finding){"memory", LEVEL_WARNING,
                     arena_printf(j->memory, "%" PRId64 " jobs may not fit in %s of memory", jobs, total),
                     arena_printf(j->memory, "The count comes from %s, and each compiler is reckoned at %s.",
                                  origin ? origin : "the number of processors", format_bytes(each).text),
                     s->command.jobs ? arena_printf(j->memory, "Build with -j %s.", count)
                                     : fix_set(j, origin ? origin : "MAX_JOBS", count),
                     j->sdks_may_change});
}

void judge_general(judge *j)
{
    const snapshot *s = j->s;
    judge_cmake(j);
    judge_ninja(j);
    judge_python(j);
    if (s->command.kind != COMMAND_INERT || s->profile != PROFILE_NATIVE) {
        judge_disks(j);
    }
    judge_memory(j);
}

static void note(judge *j, const char *label, const char *value)
{
    if (value && value[0]) {
        variables_set(&j->report->versions, slice_of(label), slice_of(value));
    }
}

static void note_compiler(judge *j, const compiler_facts *c)
{
    static const char *const labels[] = {
        [FAMILY_GCC] = "GCC", [FAMILY_CLANG] = "Clang", [FAMILY_MSVC] = "MSVC", [FAMILY_INTEL] = "icx"};
    if (c->family) {
        note(j, labels[c->family], c->tool.version);
    }
}

void judge_versions(judge *j)
{
    static const char *const labels[LANGUAGE_COUNT] = {"C compiler", "C++ compiler"};
    const snapshot *s = j->s;
    const char *model = variables_get(&s->about, "CPU");
    note(j, "OS", variables_get(&s->about, "OS"));
    note(j, "Libc", variables_get(&s->about, "Libc"));
    note(j, "CPU",
         model && model[0] ? arena_printf(j->memory, "%s, %" PRId64 " usable", model, s->processors) : NULL);
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        note_compiler(j, &s->compilers[language]);
    }
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const compiler_facts *c = snapshot_compiler(s, language);
        note_compiler(j, c);
        note(j, labels[language],
             c->tool.path && c->tool.version
                 ? arena_printf(j->memory, "%s (%s)", c->tool.path, c->tool.version)
                 : c->tool.path);
    }
    note(j, "Shell architecture", snapshot_variable(s, "VSCMD_ARG_TGT_ARCH"));
    note(j, "CMake", s->cache.version ? s->cache.version : s->cmake.version);
    note(j, "Ninja", s->ninja.version);
    note(j, "Python", s->python.tool.version);
    note(j, "Python platform", s->python.platform);
    note(j, "icx", s->oneapi.icx.version ? s->oneapi.icx.version : s->oneapi.icx_on_path_version);
    note(j, "ocloc", s->oneapi.ocloc.version);
    note(j, "Level Zero", s->level_zero.version);
    for (size_t i = 0; i < s->python.packages.list.count; i++) {
        const named_value *package = &s->python.packages.list.items[i];
        note(j, arena_printf(j->memory, "pip:%s", package->name), package->value);
    }
}
