/* The table of versions, of the tools that have a part in the build. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/checks/programs/build_programs.h"

#include <inttypes.h>

static const char *const tool_labels[USED_KINDS] = {
    [USED_CMAKE] = "CMake", [USED_MESON] = "Meson", [USED_NINJA] = "Ninja",
    [USED_MAKE] = "Make",   [USED_CARGO] = "cargo", [USED_RUSTC] = "rustc"};

bool judge_compiles(const judge *j)
{
    const snapshot *s = j->s;
    const build_programs *programs = s->programs;
    if (snapshot_has_own_cache(s) || s->used_compilers[LANGUAGE_C] || s->used_compilers[LANGUAGE_CXX] ||
        s->profile != PROFILE_NATIVE) {
        return true;
    }

    /* A manifest may name a compiler that is not well known. */
    const char *name = snapshot_main_compiler(s)->program;
    for (size_t i = 0; i < programs->needed.list.count && name; i++) {
        if (slice_equal(path_program(slice_of(programs->needed.list.items[i].use.name)),
                        path_program(slice_of(name)))) {
            return true;
        }
    }

    const bool runs_other = s->used.compilers[SOURCE_FORTRAN].program || s->used.other_compilers.count ||
                            used_kind_of(slice_of(s->command.program).data) >= USED_CARGO;
    return !s->argv || (!s->has_manifest && !s->has_steps && !runs_other && snapshot_needs_compiler(s));
}

/* A compiler's row is named for its family, or else for its program. NULL if it has no usual name. */
static const char *label_of(const judge *j, const compiler_facts *c)
{
    static const char *const families[] = {
        [FAMILY_GCC] = "GCC", [FAMILY_CLANG] = "Clang", [FAMILY_MSVC] = "MSVC", [FAMILY_INTEL] = "icx"};
    static const char own_rows[] = "nvcc hipcc ifx ifort flang gfortran nvfortran dpclang icc nvc";
    const slice name = text_without("", path_program(slice_of(c->program)), "0123456789.-+");
    if (words_include(own_rows, name)) {
        return arena_copy(j->memory, name);
    }
    return families[c->family];
}

static void add_tool_line(const judge *j, const char *label, const tool_facts *tool, finding *note)
{
    slice version = slice_of(tool->version);
    version = slice_word(&version);
    if (label && version.size) {
        const char *named = judge_text(j, "%s %.*s", label, (int)version.size, version.data);
        note->summary = judge_join(j, note->summary, ", ", named);
        note->evidence = judge_join(j, note->evidence, "\n", tool->path);
    }
}

/* CMake, ninja and the main compiler have findings of their own. */
void check_other_tools(judge *j, const snapshot *s)
{
    finding note = {0};
    for (used_kind kind = USED_MESON; kind < USED_KINDS; kind++) {
        add_tool_line(j, kind == USED_NINJA ? NULL : tool_labels[kind], &s->used.tools[kind], &note);
    }

    const compiler_facts *main = snapshot_main_compiler(s);
    for (size_t i = SOURCE_C; i < SOURCE_KINDS + s->used.other_compilers.count; i++) {
        const compiler_facts *c =
            i < SOURCE_KINDS ? &s->used.compilers[i] : &s->used.other_compilers.items[i - SOURCE_KINDS];
        if (i == SOURCE_FORTRAN || !slice_is(slice_of(c->tool.version), main->tool.version)) {
            add_tool_line(j, path_base(slice_of(c->program)).data, &c->tool, &note);
        }
    }
    if (note.summary) {
        judge_note(j, LEVEL_OK, note.summary, note.evidence);
    }
}

static void add_version(judge *j, const char *label, const char *value)
{
    cJSON *versions = cJSON_GetObjectItem(j->report->facts, "versions");
    if (label && value && value[0]) {
        cJSON_DeleteItemFromObjectCaseSensitive(versions, label);
        json_add_text(versions, label, value);
    }
}

/* A run that is too short to ask for versions has at least the path. */
static void add_path(judge *j, const char *label, const tool_facts *tool)
{
    slice version = slice_of(tool->version);
    version = slice_word(&version);
    if (tool->path && version.size) {
        add_version(j, label, judge_text(j, "%s (%.*s)", tool->path, (int)version.size, version.data));
    } else {
        add_version(j, label, tool->path);
    }
}

/* Within one family, the main compilers come last, and so replace the others. */
static void add_compilers(judge *j)
{
    static const char *const labels[LANGUAGE_COUNT] = {"C compiler", "C++ compiler"};
    const snapshot *s = j->s;
    for (size_t i = 0; i < s->used.other_compilers.count; i++) {
        const compiler_facts *c = &s->used.other_compilers.items[i];
        add_version(j, label_of(j, c), c->tool.version);
    }
    for (language_id language = 0; language < LANGUAGE_COUNT && judge_compiles(j); language++) {
        const compiler_facts *c = snapshot_compiler(s, language);
        /* A default C++ compiler that nothing has shown in use was not even asked. */
        if (language == LANGUAGE_C || c != &s->compilers[language] || c->origin || c->tool.version) {
            add_version(j, label_of(j, c), c->tool.version);
            add_path(j, labels[language], &c->tool);
        }
    }
    add_path(j, "Fortran compiler", &s->used.compilers[SOURCE_FORTRAN].tool);
    add_path(j, "Rust compiler", &s->used.tools[USED_RUSTC]);
}

static void add_tools(judge *j)
{
    const snapshot *s = j->s;
    /* Before anything is configured, `doctor` tells what the shell offers. */
    if (!s->argv) {
        add_version(j, "CMake", s->has_steps && !s->project.has_cmake ? NULL : s->cmake.version);
        add_version(j, "Ninja", s->ninja.version);
    }
    for (used_kind kind = USED_CMAKE; kind < USED_KINDS; kind++) {
        add_version(j, tool_labels[kind], s->used.tools[kind].version);
    }
}

void judge_versions(judge *j)
{
    const snapshot *s = j->s;
    const char *model = variables_get(&s->about, "CPU");
    cJSON_AddObjectToObject(j->report->facts, "versions");
    add_version(j, "OS", variables_get(&s->about, "OS"));
    add_version(j, "Libc", variables_get(&s->about, "Libc"));
    if (model && model[0]) {
        add_version(j, "CPU", judge_text(j, "%s, %" PRId64 " usable", model, s->processors));
    }

    /* The steps' own compiler replaces these. */
    add_version(j, "icx", s->oneapi.icx.version ? s->oneapi.icx.version : s->oneapi.on_path.version);
    add_version(j, "dpclang", s->dpclang.tool.version);
    add_compilers(j);
    add_tools(j);

    add_version(j, "Shell architecture", snapshot_variable(s, "VSCMD_ARG_TGT_ARCH"));
    add_version(j, "Python", s->python.tool.version);
    add_version(j, "Python platform", s->python.platform);
    add_version(j, "ocloc", s->oneapi.ocloc.version);
    add_version(j, "Level Zero", s->level_zero.version);
    for (size_t i = 0; i < s->python.packages.list.count; i++) {
        const named_value *package = &s->python.packages.list.items[i];
        add_version(j, judge_text(j, "pip:%s", package->name), package->value);
    }
    for (size_t i = 0; i < s->python.details.list.count; i++) {
        add_version(j, s->python.details.list.items[i].name, s->python.details.list.items[i].value);
    }
}
