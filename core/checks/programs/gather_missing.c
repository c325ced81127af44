/* Looks for each program that a step will run, where that step would look. */
#include "core/checks/programs/build_programs.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/graph/graph.h"
#include "core/secrets/redact.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/tool.h"

enum { MOST_MISSING = 10 };

typedef VEC(const char *) folder_list;

const char *simplified_path(snapshot *s, const char *path)
{
    buf text = {0};
    buf_puts(&text, path);
    const uint64_t backslashes = dialect_canonicalize(s->windows ? MANIFEST_WINDOWS : MANIFEST_POSIX, &text);
    buf spelled = {0};
    dialect_restore(&spelled, buf_slice(&text), backslashes);
    buf_free(&text);
    return arena_take_buf(&s->memory, &spelled);
}

static tool_facts look_in(snapshot *s, const char *dir, const char *name)
{
    const char *path = join_path(&s->memory, dir, name);
    if (!path_is_absolute(slice_of(name)) &&
        (slice_has(slice_of(dir), "$") || !path_is_absolute(slice_of(dir)))) {
        return (tool_facts){0};
    }

    /* Ninja makes some folders only when their step starts. */
    tool_facts tool = disk_find_program(s, simplified_path(s, path));
    if (tool.found == FACT_NO && slice_has(slice_of(path), "..")) {
        tool = disk_find_program(s, path);
    }
    slice endings = slice_of(s->windows ? snapshot_variable(s, "PATHEXT") : NULL);
    for (slice ending = {"", 0}; s->windows && tool.found == FACT_NO; ending = slice_split(&endings, ';')) {
        const char *other = arena_printf(&s->memory, "%s%.*s", path, (int)ending.size, ending.data);
        if ((ending.size || strchr(path_base(slice_of(name)).data, '.')) &&
            disk_has(s, other, "") == FACT_YES) {
            tool = (tool_facts){.found = FACT_YES, .path = other};
        }
        if (!endings.size) {
            break;
        }
    }
    return tool;
}

static void add_folders(snapshot *s, slice list, const char *dir, bool is_of_command, folder_list *folders)
{
    const char separator = s->windows ? ';' : ':';
    for (bool has_more = true; has_more;) {
        has_more = slice_find(list, (slice){&separator, 1}) != SLICE_NOT_FOUND;
        const slice entry = text_without("\"", slice_split(&list, separator), "\"");
        const char *folder = arena_copy(&s->memory, entry);
        if (is_of_command && words_include("$PATH ${PATH} %PATH%", entry)) {
            add_folders(s, slice_of(snapshot_variable(s, "PATH")), dir, false, folders);
        } else if ((is_of_command && use_is_unknown(folder)) || slice_has(entry, SECRET_MARK) ||
                   slice_starts(entry, "~")) {
            VEC_PUSH(folders, USE_UNKNOWN);
        } else {
            VEC_PUSH(folders, join_path(&s->memory, dir, entry.size ? folder : "."));
        }
    }
}

/* The caller frees the list. */
static folder_list searched_folders(snapshot *s, const program_use *use, const char *base)
{
    folder_list folders = {0};
    const char *dir = use->dir[0] ? join_path(&s->memory, base, use->dir) : base;
    if (use_is_unknown(use->dir) && !path_is_absolute(slice_of(use->dir))) {
        dir = USE_UNKNOWN;
    }
    if (path_folder(slice_of(use->name)).size) {
        VEC_PUSH(&folders, dir);
        return folders;
    }

    if (s->windows) {
        VEC_PUSH(&folders, dir);
    }
    const char *path = use->search ? use->search : snapshot_variable(s, "PATH");
    add_folders(s, slice_of(path ? path : USE_UNKNOWN), dir, use->search || !path, &folders);

    /* Windows also looks in its own folders, and beside the program that starts another. */
    const char *root = snapshot_variable(s, "SystemRoot");
    const char *const more[] = {root, join_path(&s->memory, root, "System32"),
                                parent_path(&s->memory, s->used.tools[USED_NINJA].path)};
    for (size_t i = 0; s->windows && i < COUNT_OF(more); i++) {
        if (more[i]) {
            VEC_PUSH(&folders, more[i]);
        }
    }
    return folders;
}

tool_facts find_used_program(snapshot *s, const program_use *use, const char *base)
{
    if (use_is_unknown(use->name)) {
        return (tool_facts){0};
    }

    folder_list folders = searched_folders(s, use, base);
    tool_facts tool = {.found = FACT_NO};
    for (size_t i = 0; i < folders.count && !tool.path; i++) {
        const tool_facts here = look_in(s, folders.items[i], use->name);
        tool = (tool_facts){.found = fact_either(tool.found, here.found), .path = here.path};
    }
    VEC_FREE(&folders);
    return tool;
}

bool is_in_project(const snapshot *s, const char *path)
{
    const char *const dirs[] = {s->programs->needed.dir, s->build_folder.dir, s->project.dir, s->cwd,
                                s->cache.source_dir};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        if (path_below(dirs[i], path, s->windows)) {
            return true;
        }
    }
    return false;
}

static const char *setting_that_names(snapshot *s, const char *path)
{
    buf content = {0};
    const char *name = NULL;
    build_folder_read(s->programs->needed.dir, CMAKE_CACHE_FILE, &content);
    slice text = buf_slice(&content);
    for (cache_entry one; !name && cmake_cache_next(&text, &one);) {
        if (paths_are_equal(one.value, slice_of(path), s->windows)) {
            name = arena_copy(&s->memory, one.name);
        }
    }
    buf_free(&content);
    return name;
}

/* Whether an earlier command, of which only `effects` are known, may put the program at this path. */
static bool may_appear_at(snapshot *s, const char *path, const program_use *use, uint32_t effects)
{
    const bool is_bare = !path_folder(slice_of(use->name)).size;
    const char *folder = parent_path(&s->memory, path);
    if (!is_in_project(s, path)) {
        return (effects & EFFECT_INSTALLS) && (!is_bare || use->search);
    }
    /* Only a package manager adds to a Python environment. */
    if (is_bare && !use->search && disk_has(s, folder, "") == FACT_YES) {
        return (effects & EFFECT_INSTALLS) && disk_has(s, folder, "activate") != FACT_YES;
    }
    /* What CMake has found among the sources was there before any step. */
    return (effects & EFFECT_INSTALLS) || path_below(s->programs->needed.dir, path, s->windows) ||
           !setting_that_names(s, path);
}

/* Builds make their own generators, download tools and set up Python environments, often without saying so
 * in the manifest. */
static bool may_be_made(snapshot *s, const needed_program *needed, const program_use *use)
{
    const uint32_t effects = needed->effects_before;
    if (needed_is_made(&s->programs->needed, use->name) || (effects & EFFECT_PACKAGES)) {
        return true;
    }

    /* The first folder on Windows is the step's own, which a bare name is seldom meant for. */
    const size_t first = s->windows && !path_folder(slice_of(use->name)).size;
    folder_list folders = searched_folders(s, use, s->programs->needed.dir);
    bool may_be = false;
    for (size_t i = first; i < folders.count && effects && !may_be; i++) {
        may_be = may_appear_at(s, simplified_path(s, join_path(&s->memory, folders.items[i], use->name)), use,
                               effects);
    }
    VEC_FREE(&folders);
    return may_be;
}

/* A preset gives ninja its own PATH, and so does Meson for Visual Studio. */
static bool is_path_known(snapshot *s)
{
    const slice program = slice_of(s->command.program);
    if (tool_has(program, TRAIT_RUNS_STEPS) && s->env == s->launched) {
        const bool runs_ninja = s->used.tools[USED_NINJA].found == FACT_YES;
        return tool_is(program, TOOL_NINJA) || !runs_ninja;
    }

    const char *source = variables_get(&s->cache.entries, "CMAKE_HOME_DIRECTORY");
    if (!tool_is(program, TOOL_NINJA) &&
        (text_mentions(disk_read(s, source, CMAKE_PRESETS_FILE).data, "\"PATH\"") ||
         text_mentions(disk_read(s, source, CMAKE_USER_PRESETS_FILE).data, "\"PATH\""))) {
        return false;
    }
    return !s->argv || s->env != s->launched || tool_is(program, TOOL_CMAKE) ||
           (tool_is(program, TOOL_MESON) && !s->windows);
}

bool is_program_of_msvc(const snapshot *s, const char *path)
{
    return s->windows && words_include("cl link lib rc mt ml ml64", path_program(slice_of(path)));
}

/* Another check speaks of these, or the next build brings them anew. */
static bool is_left_to_others(snapshot *s, const char *name)
{
    const slice path = slice_of(name);
    const bool is_of_msvc = s->windows && words_include("cl link lib rc mt ml ml64", path_program(path));
    /* A compiler takes its linker with it. Rules give both their 8.3 names, which then lead nowhere. */
    const bool may_be_of_compiler = is_of_msvc || (s->windows && slice_has(path, "~"));
    for (language_id language = 0; language < LANGUAGE_COUNT && path_is_absolute(path); language++) {
        const compiler_facts *cached = &s->cache.compilers[language];
        if (paths_are_equal(path, slice_of(cached->program), s->windows) ||
            (may_be_of_compiler && compiler_is_gone(cached))) {
            return true;
        }
    }

    const bool is_of_pip = text_has_any(path, "build-env-|builds-v0");
    return !s->argv && (is_of_pip || (is_program_of_msvc(s, name) && !snapshot_has_msvc_shell(s)));
}

static void add_missing(snapshot *s, missing_program one)
{
    for (size_t i = 0; i < s->used.missing.count; i++) {
        missing_program *known = &s->used.missing.items[i];
        if (slice_is(slice_of(known->name), one.name)) {
            if (known->needed->use.need >= one.needed->use.need) {
                return;
            }
            *known = s->used.missing.items[--s->used.missing.count];
        }
    }

    const slice name = slice_of(one.name);
    one.steps_before = needed_steps_before(&s->programs->needed, one.needed);
    if (path_is_absolute(name)) {
        one.setting = setting_that_names(s, one.name);
        one.elsewhere.path = disk_find_program(s, path_base(name).data).path;
    }
    if (!one.elsewhere.path && one.fault == FAULT_ABSENT && (one.setting || !path_folder(name).size)) {
        one.elsewhere = usual_places_find(s, &(place_request){.name = path_base(name).data, .cwd = s->cwd});
    }
    VEC_PUSH(&s->used.missing, one);
}

static bool is_absent(snapshot *s, const needed_program *needed, const program_use *use, bool knows_path)
{
    const bool needs_path =
        !path_folder(slice_of(use->name)).size && (!use->search || strpbrk(use->search, "$%"));
    /* Where sh is bash, a function that the shell has exported is a command too. */
    return (knows_path || !needs_path) &&
           find_used_program(s, use, s->programs->needed.dir).found == FACT_NO &&
           !variables_get(s->env, arena_printf(&s->memory, "BASH_FUNC_%s%%%%", use->name)) &&
           !is_left_to_others(s, use->name) && !may_be_made(s, needed, use);
}

static void examine_file(snapshot *s, const needed_program *needed, const char *path, bool knows_path)
{
    if (s->windows || needed_is_made(&s->programs->needed, path)) {
        return;
    }
    if (!program_is_runnable(path)) {
        /* The shell passes over such a file on PATH. */
        if (path_folder(slice_of(needed->use.name)).size && !may_be_made(s, needed, &needed->use)) {
            add_missing(s, (missing_program){needed, path, .fault = FAULT_NOT_EXECUTABLE});
        }
        return;
    }

    program_use interpreter = needed->use;
    interpreter.name = disk_interpreter(&s->memory, path);
    if (interpreter.name && is_absent(s, needed, &interpreter, knows_path)) {
        add_missing(s, (missing_program){needed, interpreter.name, .script = path});
    }
}

static tool_facts find_compiler(snapshot *s, const needed_program *needed)
{
    program_use use = needed->use;
    use.name = use.compiler;
    return find_used_program(s, &use, s->programs->needed.dir);
}

/* The name of a linker on Windows: "lld-link" for "ld.lld". */
static const char *like_link(snapshot *s, const char *linker)
{
    slice name = slice_of(linker);
    slice_take(&name, "ld.");
    return arena_printf(&s->memory, "%s-link", name.data);
}

static bool is_beside_compiler(snapshot *s, const char *compiler, const char *name)
{
    const char *names = arena_printf(&s->memory, "%s|%s.exe|compiler/%s|compiler/%s.exe|%s.exe", name, name,
                                     name, name, like_link(s, name));
    const char *real = disk_real_path(&s->memory, compiler);
    return disk_has(s, parent_path(&s->memory, compiler), names) != FACT_NO ||
           disk_has(s, parent_path(&s->memory, real), names) != FACT_NO;
}

/* A compiler has folders of its own for linkers, so only its word is proof. */
static void examine_helper(snapshot *s, prober *p, const needed_program *needed, bool knows_path)
{
    const program_use *use = &needed->use;
    const tool_facts compiler = find_compiler(s, needed);
    if (!compiler.path || !is_absent(s, needed, use, knows_path)) {
        return;
    }
    if (path_folder(slice_of(use->name)).size) {
        /* nvcc takes a folder too. */
        if (disk_has(s, use->name, "") == FACT_NO && path_is_absolute(slice_of(use->name))) {
            add_missing(s, (missing_program){needed, .name = use->name});
        }
        return;
    }

    const bool is_like_cl = s->windows && tool_has(slice_of(compiler.path), TRAIT_RSP_WINDOWS);
    if (is_like_cl || use->search || is_beside_compiler(s, compiler.path, use->name) ||
        disk_find_program(s, like_link(s, use->name)).path) {
        return;
    }
    if (!may_ask_program(s, compiler.path, s->argv && s->used.is_settled)) {
        add_missing(s, (missing_program){needed, use->name, .is_guess = true});
        return;
    }

    const char *const argv[] = {compiler.path, use->option, "-Wl,--version", NULL};
    const probe_result probe = probe_run(p, s->env, (probe_request){.argv = argv});
    if (probe.outcome == PROBE_FAILED &&
        text_mentions(probe.output, "cannot find|invalid linker|unable to")) {
        add_missing(s, (missing_program){needed, use->name, .probe = probe});
    }
}

static void examine_ocloc(snapshot *s, prober *p, const needed_program *needed, bool knows_path)
{
    if (s->used.ocloc_use) {
        return;
    }
    s->used.ocloc_use = needed;
    /* A manifest may name a compiler in any folder, or a link there to the user's own. */
    const char *compiler = find_compiler(s, needed).path;
    const char *own = disk_find_program(s, path_base(slice_of(compiler)).data).path;
    const bool is_executed = s->argv && s->used.is_settled && !is_in_project(s, compiler);
    gather_ocloc(s, p, compiler,
                 is_executed || paths_are_equal(slice_of(own), slice_of(compiler), s->windows));

    if (s->oneapi.ocloc.found == FACT_NO) {
        const needed_programs *all = &s->programs->needed;
        const bool is_missing = knows_path && !needed_is_made(all, "ocloc") &&
                                find_used_program(s, &needed->use, all->dir).found == FACT_NO;
        s->oneapi.ocloc.found = is_missing ? FACT_NO : FACT_UNKNOWN;
    }
}

void gather_missing(snapshot *s, prober *p)
{
    const needed_programs *all = &s->programs->needed;
    /* A build that has succeeded has missed nothing, and a new manifest may need other programs. */
    const run *r = s->programs->run;
    if (!all->dir || all->is_out_of_date ||
        (r && r->state == RUN_SUCCEEDED && (r->model.jobs.count || s->command.kind == COMMAND_BUILD))) {
        return;
    }

    const bool knows_path = is_path_known(s);
    map found = {0}; /* the names that PATH gives in any folder */
    for (size_t i = 0; i < all->order.count && s->used.missing.count < MOST_MISSING; i++) {
        const needed_program *needed = &all->list.items[all->order.items[i]];
        const program_use *use = &needed->use;
        const bool is_plain = !use->search && !path_folder(slice_of(use->name)).size;
        const uint64_t key = slice_hash(slice_of(use->name));
        if (use->need == NEED_MAYBE || (is_plain && map_get(&found, key) != NO_INDEX)) {
            continue;
        }

        const char *path = use->compiler ? NULL : find_used_program(s, use, all->dir).path;
        if (path) {
            map_put(&found, key, 0);
            examine_file(s, needed, path, knows_path);
        } else if (use->compiler && strcmp(use->name, "ocloc") == 0) {
            examine_ocloc(s, p, needed, knows_path);
        } else if (use->compiler) {
            examine_helper(s, p, needed, knows_path);
        } else if (is_absent(s, needed, use, knows_path)) {
            add_missing(s, (missing_program){needed, .name = use->name});
        }
    }
    map_free(&found);
}
