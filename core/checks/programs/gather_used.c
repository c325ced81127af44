/* The compilers and build tools that the build really runs, and their versions. */
#include "core/checks/programs/build_programs.h"

#include "core/base/path.h"
#include "core/graph/makefile.h"
#include "core/tools/tool.h"

enum { MOST_COMPILERS = 8 };

/* A tool for which there is evidence, once for each file and kind of source. */
typedef struct {
    seen_program seen;
    tool_facts tool;
} candidate;

typedef VEC(candidate) candidate_list;

/* Behind a link to a launcher, every compiler would seem the same. */
static bool is_same_file(snapshot *s, const char *a, const char *b)
{
    if (!a || !b || os_is_remote(a) || os_is_remote(b)) {
        return false;
    }

    const slice file = slice_of(disk_real_path(&s->memory, a));
    return paths_are_equal(file, slice_of(disk_real_path(&s->memory, b)), s->windows) &&
           (!tool_has(file, TRAIT_LAUNCHER) || slice_equal(path_base(slice_of(a)), path_base(slice_of(b))));
}

/* A name that the table of tools has, perhaps with a version or a target: not "build-clang". */
static bool has_usual_name(const char *path)
{
    slice name = path_program(slice_of(path));
    const slice plain = text_without("", name, "0123456789.-");
    return used_kind_of(path) != USED_COMPILER || !slice_has(plain, "-") || machine_of_triple(name) ||
           words_include(tool_find(name)->names, plain) || slice_starts(name, "arm-");
}

bool may_ask_program(snapshot *s, const char *path, bool is_executed)
{
    if (!path || !used_kind_of(path) || !has_usual_name(path) || needed_is_made(&s->programs->needed, path)) {
        return false;
    }
    if (is_same_file(s, disk_find_program(s, path_base(slice_of(path)).data).path, path)) {
        return true;
    }
    if (!is_executed || !is_in_project(s, path)) {
        return is_executed;
    }

    /* The project's own script may do anything, and a program that the build has just made is no tool. */
    os_file_info info;
    return disk_machine(path) && os_stat(path, &info) && info.mtime_ns / 1000000 < s->started_wall_ms;
}

/* A version that was learnt stays known when its program has gone. */
static void remember(snapshot *s, const char *key, tool_facts *tool)
{
    if (key && tool->version) {
        variables_set(&s->programs->versions, slice_of(key), slice_of(tool->version));
    } else if (key) {
        tool->version = arena_strdup(&s->memory, variables_get(&s->programs->versions, key));
    }
}

/* ---- The evidence ---- */

/* The name is kept if it leads to the file that ran: a link's name may tell the program what to be. */
static tool_facts locate(snapshot *s, const seen_program *seen, const char *base)
{
    tool_facts tool = find_used_program(s, &seen->use, base);
    if (seen->file && used_kind_of(seen->file) && !is_same_file(s, tool.path, seen->file)) {
        tool = disk_find_program(s, seen->file);
        tool.path = seen->file;
    } else if (!tool.path && path_is_absolute(slice_of(seen->use.name))) {
        tool.path = simplified_path(s, seen->use.name);
    }

    if (seen->kind == USED_CARGO || seen->kind == USED_RUSTC) {
        slice flags = slice_of(seen->flags);
        const slice toolchain = slice_take(&flags, "+") ? slice_word(&flags) : slice_of("");
        const char *dir = join_path(&s->memory, base, seen->use.dir[0] ? seen->use.dir : ".");
        return rustup_resolve(s, tool, slice_has(slice_of(dir), "$") ? base : dir, toolchain);
    }
    return tool.found == FACT_YES && seen->kind != USED_COMPILER ? disk_find_tool(s, tool.path) : tool;
}

static void add_candidate(snapshot *s, candidate_list *list, seen_program seen, const char *base)
{
    const candidate added = {seen, locate(s, &seen, base)};
    if (seen.kind != USED_COMPILER && !added.tool.path) {
        return;
    }

    for (size_t i = 0; i < list->count; i++) {
        candidate *known = &list->items[i];
        const bool is_same = added.tool.path ? slice_is(slice_of(known->tool.path), added.tool.path)
                                             : strcmp(known->seen.use.name, seen.use.name) == 0;
        if (is_same && known->seen.compiles == seen.compiles) {
            known->seen.count += seen.count;
            known->seen.is_executed |= seen.is_executed;
            known->seen.file = known->seen.file ? known->seen.file : seen.file;
            return;
        }
    }
    VEC_PUSH(list, added);
}

static void add_named(snapshot *s, candidate_list *list, const char *name, source_kind compiles,
                      bool is_executed)
{
    const seen_program named = {.use = {.name = name, .dir = ""},
                                .kind = used_kind_of(name),
                                .compiles = compiles,
                                .is_executed = is_executed};
    if (named.kind) {
        add_candidate(s, list, named, s->build_folder.dir && compiles ? s->build_folder.dir : s->cwd);
    }
}

static void add_needed(snapshot *s, candidate_list *list)
{
    const needed_programs *all = &s->programs->needed;
    for (size_t i = 0; i < all->list.count; i++) {
        const needed_program *needed = &all->list.items[i];
        const seen_program one = {.use = needed->use,
                                  .kind = used_kind_of(needed->use.name),
                                  .compiles = needed->compiles,
                                  .flags = needed->flags,
                                  .count = needed->step_count,
                                  .is_executed = s->argv && s->used.is_settled && needed->step};
        if (one.kind && one.count && one.use.need != NEED_MAYBE && !use_is_unknown(one.use.name)) {
            add_candidate(s, list, one, all->dir);
        }
    }
}

/* A makefile's own CC beats the shell's, and the command's beats both. A quiet one shows it nowhere else. */
static void add_makefile_compilers(snapshot *s, candidate_list *list)
{
    static const char *const names[SOURCE_KINDS] = {NULL, "CC", "CXX", "FC"};
    const char *dir = s->argv ? s->build_folder.dir : s->project.dir;
    const char *const no_arguments[] = {NULL};
    makefile m = {0};
    if (dir && !s->is_saved && !s->cache.path && !s->programs->needed.dir &&
        (!s->argv || tool_is(slice_of(s->command.program), TOOL_MAKE))) {
        makefile_read_for_command(&m, dir, s->argv ? s->argv : no_arguments);
    }

    for (source_kind kind = SOURCE_C; kind < SOURCE_KINDS && m.files.count; kind++) {
        const char *value = variables_get(&s->command.settings, names[kind]);
        value = value ? value : makefile_value(&m, names[kind]);
        if (value && value[0]) {
            add_named(s, list, compiler_named(s, NULL, value).program, kind, false);
        }
    }
    makefile_free(&m);
}

static bool builds_rust(snapshot *s)
{
    if (s->is_saved || (s->argv && !s->command.packages)) {
        return false;
    }
    return text_has_any(disk_read(s, s->project.dir, "pyproject.toml"),
                        "maturin|setuptools-rust|setuptools_rust") ||
           (!s->argv && disk_is_here(s->project.dir, "Cargo.toml"));
}

static candidate_list find_candidates(snapshot *s)
{
    candidate_list list = {0};
    const seen_programs *seen = &s->programs->seen;
    for (size_t i = 0; i < seen->list.count; i++) {
        add_candidate(s, &list, seen->list.items[i], s->build_folder.dir ? s->build_folder.dir : s->cwd);
    }

    /* CMake tries its build tool as it configures. */
    const char *make = variables_get(&s->cache.entries, "CMAKE_MAKE_PROGRAM");
    if (make && snapshot_has_own_cache(s) && !tool_has(slice_of(s->command.program), TRAIT_RUNS_STEPS)) {
        add_named(s, &list, make, SOURCE_NONE, s->cache.is_new || s->is_building);
    }
    add_needed(s, &list);
    add_makefile_compilers(s, &list);
    if (builds_rust(s)) {
        add_named(s, &list, "cargo", SOURCE_NONE, false);
    }
    return list;
}

/* ---- Build tools, and Rust ---- */

/* The first, which is the outermost. But a name alone may have been looked up on another PATH. */
static const candidate *best_tool(const candidate_list *list, used_kind kind)
{
    const candidate *best = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const candidate *one = &list->items[i];
        const bool is_surer = best && !best->seen.file && !path_folder(slice_of(best->seen.use.name)).size &&
                              one->seen.file && kind >= USED_NINJA;
        if (one->seen.kind == kind && (!best || is_surer)) {
            best = one;
        }
    }
    return best;
}

/* cargo takes RUSTC, else the one on PATH, which under rustup is that of its own toolchain. */
static void add_rustc_of_cargo(snapshot *s, candidate_list *list)
{
    const candidate *cargo = best_tool(list, USED_CARGO);
    if (!cargo) {
        return;
    }

    const char *name = snapshot_variable(s, "RUSTC") ? snapshot_variable(s, "RUSTC") : "rustc";
    const char *path = disk_find_program(s, name).path;
    const bool is_of_toolchain = path_passes(slice_of(cargo->tool.path), "toolchains", NULL);
    if (is_of_toolchain && (!path || rustup_is_proxy(s, path))) {
        path = join_path(&s->memory, parent_path(&s->memory, cargo->tool.path), "rustc");
    }
    if (path) {
        add_named(s, list, path, SOURCE_NONE, cargo->seen.is_executed);
    }
}

static tool_facts ask_tool(snapshot *s, prober *p, const candidate *one)
{
    tool_facts tool = one->tool;
    const bool is_rust = one->seen.kind >= USED_CARGO;
    /* rustup's toolchains are the user's own choice, as PATH is. */
    if (may_ask_program(s, tool.path, one->seen.is_executed) ||
        (is_rust && rustup_has_installed(s, tool.path))) {
        gather_version(s, p, &tool, NULL);
    }

    /* Nightly builds differ only in the commit and the date. */
    slice answer = probe_answer(tool.asked);
    slice line = slice_split(&answer, '\n');
    if (is_rust && tool.version && words_include("rustc cargo", slice_word(&line))) {
        tool.version = arena_copy(&s->memory, slice_trim(line));
    }
    remember(s, tool.path, &tool);
    return tool;
}

/* CMake and Meson write their versions into the build folder, which a packager may delete at the end. */
static const char *version_in_folder(snapshot *s, used_kind kind)
{
    tool_facts written = {.version = kind == USED_CMAKE ? s->cache.version : s->cache.meson.version};
    remember(s, kind == USED_CMAKE ? "CMake" : "Meson", &written);
    return written.version;
}

static void choose_tools(snapshot *s, prober *p, const candidate_list *list)
{
    for (used_kind kind = USED_CMAKE; kind < USED_KINDS; kind++) {
        const candidate *best = best_tool(list, kind);
        tool_facts *tool = &s->used.tools[kind];
        *tool = (tool_facts){.version = kind <= USED_MESON ? version_in_folder(s, kind) : NULL};
        if (best && !tool->version) {
            *tool = ask_tool(s, p, best);
        }
    }
}

/* ---- Compilers ---- */

static compiler_facts ask_compiler(snapshot *s, prober *p, const candidate *one)
{
    const char *name = one->tool.path ? one->tool.path : one->seen.use.name;
    compiler_facts c = compiler_named(s, NULL, arena_printf(&s->memory, "\"%s\"", name));
    c.tool = one->tool;
    const source_kind compiles = one->seen.compiles;
    const bool may_ask = c.tool.found == FACT_YES && may_ask_program(s, c.tool.path, one->seen.is_executed);
    /* A running build tries its compiler by itself, and so has a configure. */
    const bool is_untried = !s->argv && !s->cache.path && (compiles == SOURCE_C || compiles == SOURCE_CXX);
    if (may_ask && is_untried && !one->seen.flags) {
        compiler_examine(s, p, &c, compiles == SOURCE_C ? LANGUAGE_C : LANGUAGE_CXX);
    } else if (may_ask) {
        compiler_ask(s, p, &c);
    }
    remember(s, c.tool.path, &c.tool);
    compiler_add_flags(s, &c, "its steps", one->seen.flags);
    return c;
}

/* A script with a compiler's name. What it starts is seen only when a sample happens to catch it. */
static bool is_wrapper(const candidate *one)
{
    return one->seen.count && one->tool.found == FACT_YES && !disk_machine(one->tool.path);
}

static bool outranks(const candidate *one, const candidate *other)
{
    return is_wrapper(one) == is_wrapper(other) ? one->seen.count > other->seen.count : is_wrapper(one);
}

/* The one with the most steps. nvcc also takes C++ sources, but is not the C++ compiler. */
static const candidate *best_compiler(const candidate_list *list, source_kind compiles)
{
    const candidate *best = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const candidate *one = &list->items[i];
        if (one->seen.compiles == compiles && !tool_is(slice_of(one->seen.use.name), TOOL_NVCC) &&
            (!best || outranks(one, best))) {
            best = one;
        }
    }
    return best;
}

/* The cache's or the shell's facts are richer, and are kept if they are of the same compiler. */
static compiler_facts *known_compiler(snapshot *s, const candidate_list *list, const candidate **best,
                                      language_id language)
{
    const bool is_cached = snapshot_has_own_cache(s);
    compiler_facts *c = is_cached ? &s->cache.compilers[language] : &s->compilers[language];
    for (size_t i = 0; i < list->count && c->program; i++) {
        const candidate *one = &list->items[i];
        if (one->seen.compiles != (*best)->seen.compiles || (one != *best && !is_cached)) {
            continue;
        }

        const bool has_name =
            paths_are_equal(slice_of(compiler_location(c)),
                            slice_of(one->tool.path ? one->tool.path : one->seen.use.name), s->windows);
        if (has_name || ((c->origin || c->flag) && is_same_file(s, c->tool.path, one->tool.path))) {
            *best = one;
            return c;
        }
    }
    return NULL;
}

static void choose_compiler(snapshot *s, prober *p, const candidate_list *list, source_kind compiles)
{
    const candidate *best = best_compiler(list, compiles);
    compiler_facts *own = &s->used.compilers[compiles];
    if (!best) {
        return;
    }

    const language_id language = compiles == SOURCE_C ? LANGUAGE_C : LANGUAGE_CXX;
    compiler_facts *known = compiles == SOURCE_FORTRAN ? NULL : known_compiler(s, list, &best, language);
    *own = ask_compiler(s, p, best);
    if (compiles != SOURCE_FORTRAN) {
        s->used_compilers[language] = known ? known : own;
    }

    /* A compiler may have been upgraded since the build folder noted its version. */
    if (known && own->tool.version &&
        (!known->tool.version || versions_compare(known->tool.version, own->tool.version, 3) != 0)) {
        known->tool.version = own->tool.version;
        known->family = known->family ? known->family : own->family;
    }

    /* Who writes a target into the build's own files means it. */
    const bool is_cross = own->target && (own->target != s->machine || own->is_for_other_os);
    if (!known && is_cross && own->family != FAMILY_MSVC && !s->command.cross) {
        s->command.cross =
            arena_printf(&s->memory, "%s in the build's steps", own->flag ? own->flag : own->program);
    }
}

/* Such as nvcc, or icpx beside gcc. One that only links counts too. */
static void add_other_compilers(snapshot *s, prober *p, const candidate_list *list)
{
    for (size_t i = 0; i < list->count && s->used.other_compilers.count < MOST_COMPILERS; i++) {
        const candidate *one = &list->items[i];
        bool is_known = one->seen.kind != USED_COMPILER || one->seen.count == 0;
        for (source_kind kind = SOURCE_C; kind < SOURCE_KINDS; kind++) {
            is_known |= slice_is(slice_of(s->used.compilers[kind].tool.path), one->tool.path);
        }
        if (!is_known) {
            VEC_PUSH(&s->used.other_compilers, ask_compiler(s, p, one));
        }
    }
}

static void find_missing_cargo(snapshot *s)
{
    s->used.lacks_cargo = s->project.needs_cargo && builds_rust(s) && !snapshot_variable(s, "CARGO") &&
                          !s->used.tools[USED_CARGO].path && disk_find_program(s, "cargo").found == FACT_NO;
    const char *home = snapshot_variable(s, "CARGO_HOME");
    if (!home) {
        home = join_path(&s->memory, snapshot_variable(s, s->windows ? "USERPROFILE" : "HOME"), ".cargo");
    }
    const char *bin = s->used.lacks_cargo ? join_path(&s->memory, home, "bin") : NULL;
    s->used.cargo_off_path = bin && disk_has(s, bin, "cargo|cargo.exe") == FACT_YES ? bin : NULL;
}

void gather_used(snapshot *s, prober *p)
{
    candidate_list list = find_candidates(s);
    add_rustc_of_cargo(s, &list);
    for (source_kind kind = SOURCE_C; kind < SOURCE_KINDS; kind++) {
        choose_compiler(s, p, &list, kind);
    }
    choose_tools(s, p, &list);
    add_other_compilers(s, p, &list);
    find_missing_cargo(s);
    s->programs->had_steps |= s->programs->needed.dir != NULL;
    s->has_steps = s->programs->had_steps;
    VEC_FREE(&list);
}
