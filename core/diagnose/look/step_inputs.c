/* The files that the failed step reads. */
#include "core/diagnose/look/changes.h"

#include "core/base/path.h"
#include "core/diagnose/look/build_files.h"
#include "core/diagnose/look/failed_step.h"
#include "core/diagnose/look/include_lines.h"
#include "core/formats/configure_inputs.h"
#include "core/graph/deps_log.h"
#include "core/parse/diagnostic.h"
#include "core/source/repository.h"
#include "core/text/pattern.h"
#include "core/tools/tool.h"

enum { LARGEST_FILE = 4 * 1024 * 1024, MOST_SCANNED = 2000 };

bool is_source_file(slice path)
{
    return has_extension(path, "c cc cpp cxx c++ cu hip m mm s asm f f90 cppm ixx");
}

bool is_header_file(slice path)
{
    return has_extension(path, "h hh hpp hxx cuh inc inl ipp tcc def");
}

bool is_object_file(slice path)
{
    return has_extension(path, "o obj");
}

bool is_script_file(slice path)
{
    return has_extension(path, "sh bash py bat cmd");
}

bool is_configure_file(slice path)
{
    return has_extension(path, "cmake") ||
           words_include(
               "CMakeLists.txt CMakePresets.json meson.build meson_options.txt meson.options configure.ac",
               path_base(path));
}

/* Resolving links is slow, and a step's thousands of inputs lie in few folders. */
const char *step_path(change_search *s, const char *dir, slice name)
{
    arena *memory = s->look->memory;
    char *relative = slice_copy(name);
    char *joined = path_join(dir, relative);
    const slice folder = path_folder(slice_of(joined));
    if (map_get(&s->folders, slice_hash(folder)) == NO_INDEX) {
        const char *spelled = arena_copy(memory, folder);
        char *full = os_is_remote(spelled) ? NULL : os_full_path(spelled);
        slice resolved = slice_of(full);
        resolved.size -= resolved.size && path_is_slash(resolved.data[resolved.size - 1]);
        map_put(&s->folders, slice_hash(folder), (uint32_t)s->full_folders.count);
        VEC_PUSH(&s->full_folders, full ? repository_git_path(memory, resolved) : NULL);
        free(full);
    }

    const char *full_folder = s->full_folders.items[map_get(&s->folders, slice_hash(folder))];
    const char *path = full_folder ? arena_printf(memory, "%s/%s", full_folder, joined + folder.size) : NULL;
    free(joined);
    free(relative);
    return path;
}

const char *step_find_named(change_search *s, slice name)
{
    const run *r = s->look->run;
    const char *const dirs[] = {s->work == WORK_CONFIGURE ? run_source_dir(r) : s->dir, s->dir, r->meta.cwd,
                                run_source_dir(r)};
    for (size_t i = 0; i < COUNT_OF(dirs) && name.size; i++) {
        const char *path = step_path(s, dirs[i], name);
        if (os_is_file(path)) {
            return path;
        }
    }
    return NULL;
}

static uint64_t key_of(const char *path)
{
    if (!os_is_windows()) {
        return slice_hash(slice_of(path));
    }

    char *folded = mem_strdup(path);
    for (char *c = folded; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c | ' ' : *c);
    }
    const uint64_t key = slice_hash(slice_of(folded));
    free(folded);
    return key;
}

input_role step_input_role(const change_search *s, const char *path)
{
    const uint32_t at = map_get(&s->input_of_path, key_of(path));
    return at == NO_INDEX ? ROLE_NONE : s->inputs.items[at].role;
}

/* A file keeps the role that it gets first. A link reads no source, so one counts only by its symbols. */
static void add_input(change_search *s, const char *path, input_role role, bool is_generated)
{
    if (!path || step_input_role(s, path) != ROLE_NONE) {
        return;
    }
    if (s->work == WORK_LINK && (is_source_file(slice_of(path)) || is_header_file(slice_of(path)))) {
        role = ROLE_IF_USED;
    }
    map_put(&s->input_of_path, key_of(path), (uint32_t)s->inputs.count);
    VEC_PUSH(&s->inputs, ((step_input){path, role, is_generated}));
}

static void add_named_in_error(change_search *s)
{
    static lazy_pattern place = {.source =
                                     "(?<name>(?:[A-Za-z]:)?[^\\s:(\"',]+\\.\\w+)(?:[:(]\\d|\", line )"};
    const cause *c = s->look->cause;
    add_input(s, step_find_named(s, slice_of(c->file)), ROLE_ERROR, false);
    add_input(s, step_find_named(s, slice_of(c->own_file)), ROLE_ERROR, false);

    const char *const texts[] = {c->notes, c->chain};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (slice rest = slice_of(texts[i]); rest.size;) {
            const slice line = slice_split(&rest, '\n');
            const char *path = step_find_named(s, diagnostic_parse(line).file);
            add_input(s, path ? path : step_find_named(s, lazy_group(&place, line, "name")), ROLE_NAMED,
                      false);
        }
    }
}

/* ---- From ninja's graph ---- */

typedef struct {
    index_list pending;
    map seen;
} edge_walk;

/* What a generated input is made from counts too. */
static void add_from_graph(change_search *s, edge_walk *walk, slice name)
{
    const uint32_t maker = manifest_find_output(s->manifest, name);
    const bool is_generated = maker != NO_INDEX && !manifest_is_phony(s->manifest, maker);
    add_input(s, step_path(s, s->dir, name), ROLE_INPUT, is_generated);
    if (maker != NO_INDEX && map_get(&walk->seen, maker) == NO_INDEX &&
        !manifest_is_regeneration(s->manifest, maker)) {
        map_put(&walk->seen, maker, 0);
        VEC_PUSH(&walk->pending, maker);
    }
}

/* Returns whether ninja has recorded the step's includes. It keeps those of the last pass after a failure. */
static bool add_graph_inputs(change_search *s)
{
    const manifest *m = s->manifest;
    edge_walk walk = {0};
    buf listed = {0};
    VEC_PUSH(&walk.pending, s->edge);
    if (m->edges.items[s->edge].uses_deps_log) {
        deps_log_add_listed(m, s->edge, &listed);
    }
    for (slice rest = buf_slice(&listed); rest.size && !look_is_late(s->look);) {
        add_from_graph(s, &walk, slice_split(&rest, '\n'));
    }

    for (size_t i = 0; i < walk.pending.count && !look_is_late(s->look); i++) {
        const node_span inputs = graph_span(m, walk.pending.items[i], PART_INPUTS, PART_IMPLICIT_INPUTS);
        for (size_t n = 0; n < inputs.count; n++) {
            add_from_graph(s, &walk, slice_of(m->nodes.items[inputs.items[n]].path));
        }
    }

    const bool is_recorded = listed.size > 0;
    buf_free(&listed);
    VEC_FREE(&walk.pending);
    map_free(&walk.seen);
    return is_recorded;
}

/* ---- From makefiles and depfiles ---- */

static const char *option_value(const char *const *argv, const char *option)
{
    for (size_t i = 0; argv[i]; i++) {
        if (strcmp(argv[i], option) == 0) {
            return argv[i + 1];
        }
    }
    return NULL;
}

/* Returns whether there is one. */
static bool read_depfiles(change_search *s, const char *output, makefile *m)
{
    arena *memory = s->look->memory;
    const slice name = slice_of(output);
    const slice stem = slice_head(name, slice_find_last(name, '.'));
    const char *const candidates[] = {
        s->edge != NO_INDEX ? s->manifest->edges.items[s->edge].depfile : NULL,
        option_value(s->argv, "-MF"),
        arena_printf(memory, "%s.d", output),
        arena_printf(memory, "%.*s.d", (int)stem.size, stem.data),
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] && makefile_read(m, s->dir, candidates[i])) {
            return true;
        }
    }
    return false;
}

/* CMake keeps a target's rules, and the includes of its last pass, in a folder of their own. */
static void read_cmake_makefiles(change_search *s, makefile *m)
{
    const slice name = slice_of(s->name);
    const size_t end = slice_find(name, slice_of(".dir/"));
    if (end != SLICE_NOT_FOUND) {
        makefile_read(m, s->dir, arena_printf(s->look->memory, "%.*s.dir/build.make", (int)end, name.data));
        makefile_read(m, s->dir,
                      arena_printf(s->look->memory, "%.*s.dir/compiler_depend.make", (int)end, name.data));
    }
}

static bool has_recipe_inputs(const makefile *m, slice target)
{
    for (size_t i = 0; i < m->rules.count; i++) {
        if (slice_is(target, m->rules.items[i].target) && m->rules.items[i].prerequisites[0]) {
            return true;
        }
    }
    return false;
}

/* Returns whether a compiler has recorded the step's includes. */
static bool add_makefile_inputs(change_search *s)
{
    const char *output = s->name ? s->name : option_value(s->argv, "-o");
    makefile m = {0};
    const bool is_recorded =
        output && read_depfiles(s, output, &m) && has_recipe_inputs(&m, slice_of(output));
    if (s->name && s->edge == NO_INDEX) {
        read_cmake_makefiles(s, &m);
        if (!slice_has(slice_of(s->name), ".dir/")) {
            build_files_read_makefile(s->look, &m);
        }
    }

    for (size_t i = 0; output && i < m.rules.count; i++) {
        slice rest =
            slice_of(strcmp(m.rules.items[i].target, output) == 0 ? m.rules.items[i].prerequisites : NULL);
        while (rest.size && !look_is_late(s->look)) {
            add_input(s, step_path(s, s->dir, slice_split(&rest, '\n')), ROLE_INPUT, false);
        }
    }
    makefile_free(&m);
    return is_recorded;
}

static void add_configure_inputs(change_search *s)
{
    buf names = {0};
    configure_inputs_read(s->dir, &names);
    for (slice rest = buf_slice(&names); rest.size;) {
        add_input(s, step_path(s, s->dir, slice_split(&rest, '\n')), ROLE_INPUT, false);
        s->knows_inputs = true;
    }
    buf_free(&names);
}

/* ---- From the command, and the sources themselves ---- */

static bool has_source(const change_search *s)
{
    for (size_t i = 0; i < s->inputs.count; i++) {
        if (is_source_file(slice_of(s->inputs.items[i].path))) {
            return true;
        }
    }
    return false;
}

static void add_command_inputs(change_search *s, const char *const *argv, input_role role)
{
    /* Of several sources in one command, each is compiled on its own. */
    const bool knows_source = s->work == WORK_COMPILE && has_source(s);
    for (size_t i = 0; argv[i] && !look_is_late(s->look); i++) {
        const slice word = slice_of(argv[i]);
        const bool is_output = i > 0 && words_include_exact("-o -MF -MT -MQ > >>", slice_of(argv[i - 1]));
        const bool is_other =
            (knows_source && is_source_file(word)) || tool_has(word, TRAIT_COMPILER | TRAIT_LINKER);
        if (!is_output && !is_other && !slice_starts(word, "-") && !slice_is(word, s->name) &&
            !is_object_file(word)) {
            const char *path = step_path(s, s->dir, word);
            add_input(s, os_is_file(path) ? path : NULL, role, false);
        }
    }
}

static const char *find_include(change_search *s, const char *includer, slice line)
{
    const slice name = slice_from(line, 1);
    if (line.data[0] == '"') {
        const char *beside = step_path(s, arena_copy(s->look->memory, path_folder(slice_of(includer))), name);
        if (os_is_file(beside)) {
            return beside;
        }
    }

    for (size_t i = 0; s->argv[i]; i++) {
        slice word = slice_of(s->argv[i]);
        if (slice_take(&word, "-I") || slice_take(&word, "/I") || slice_take(&word, "-iquote")) {
            const char *dir = step_path(s, s->dir, word.size ? word : slice_of(s->argv[i + 1]));
            const char *path = dir ? step_path(s, dir, name) : NULL;
            if (os_is_file(path)) {
                return path;
            }
        }
    }
    return NULL;
}

/* Where no tool has recorded them. The list grows while it is read. */
static void add_included(change_search *s)
{
    buf text = {0};
    buf lines = {0};
    for (size_t i = 0; i < MIN_OF(s->inputs.count, MOST_SCANNED) && !look_is_late(s->look); i++) {
        const char *path = s->inputs.items[i].path;
        buf_clear(&text);
        buf_clear(&lines);
        if (is_source_file(slice_of(path)) || is_header_file(slice_of(path))) {
            os_read_file(path, LARGEST_FILE, &text, NULL);
            include_lines_add(buf_slice(&text), &lines);
        }

        for (slice rest = buf_slice(&lines); rest.size && !look_is_late(s->look);) {
            const slice line = slice_split(&rest, '\n');
            const char *included = line.size ? find_include(s, path, line) : NULL;
            add_input(s, included, ROLE_INPUT, false);
            if (!included && line.size && !s->argv[0]) {
                buf_printf(&s->unplaced_includes, "%.*s\n", (int)line.size - 1, line.data + 1);
            }
        }
    }
    buf_free(&text);
    buf_free(&lines);
}

void step_inputs_find(change_search *s)
{
    add_named_in_error(s);
    s->knows_inputs = s->edge != NO_INDEX;
    bool has_includes = s->edge != NO_INDEX && add_graph_inputs(s);
    if (s->work == WORK_CONFIGURE) {
        add_configure_inputs(s);
        return;
    }

    has_includes = has_includes || add_makefile_inputs(s);
    add_command_inputs(s, s->argv, ROLE_INPUT);
    if (!has_includes && s->work == WORK_COMPILE) {
        add_included(s);
    }
    if (!s->argv[0]) {
        add_command_inputs(s, s->look->run->meta.argv, ROLE_LAST_RESORT);
    }
}
