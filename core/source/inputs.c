/* Which changed files may be inputs of the build. A graph proves that a file is one, but lacks what scripts
 * and undeclared includes read, so only documentation, tests and unnamed translation units are ever cleared.
 */
#include "core/base/path.h"
#include "core/graph/deps_log.h"
#include "core/source/baseline.h"
#include "core/tools/invocation.h"
#include "core/tools/tool.h"

#include <string.h>

enum { MOST_GRAPHS = 8 };

typedef VEC(source_change *) change_list;

static bool ends_in_any(slice name, const char *endings)
{
    for (slice rest = slice_of(endings); rest.size;) {
        if (slice_ends_folded(name, slice_word(&rest))) {
            return true;
        }
    }
    return false;
}

static bool is_documentation(slice path)
{
    const slice name = path_base(path);
    slice rest = name;
    const slice stem = slice_split(&rest, '.');
    slice folders = path;
    const bool in_docs = words_include("doc docs", slice_split(&folders, '/')) && folders.size;
    const bool is_text = rest.size == 0 || slice_is(rest, "txt");
    return ends_in_any(name, ".md .rst .adoc .markdown .gitignore .mailmap .editorconfig .clang-format") ||
           slice_starts(path, ".github/") ||
           (is_text &&
            words_include("readme license licence copying notice notes todo news changelog changes "
                          "authors contributing codeowners",
                          stem)) ||
           (in_docs && !slice_is(name, "CMakeLists.txt") && ends_in_any(name, ".txt .png .jpg .svg .html"));
}

/* A test's header does not count, since not every step records what it includes. */
static bool is_unit_or_test(slice path)
{
    if (ends_in_any(path, ".c .cc .cpp .cxx .cu .hip .m .mm .f .f90")) {
        return true;
    }
    return words_include("test tests benchmarks examples", slice_split(&path, '/')) && path.size &&
           !ends_in_any(path, ".h .hh .hpp .hxx .cuh .inc .inl");
}

static bool is_in_deps_log(const deps_log *log, const manifest *m, const char *root, const char *path)
{
    arena memory = {0};
    const char *absolute = arena_printf(&memory, "%s/%s", repository_git_path(&memory, slice_of(root)), path);

    /* The log may also name it by the way from the build's folder. */
    slice dir = slice_of(arena_printf(&memory, "%s/", repository_git_path(&memory, slice_of(m->dir))));
    const char *up = "";
    while (dir.size && strncmp(absolute, dir.data, dir.size) != 0) {
        dir = path_folder(slice_head(dir, dir.size - 1));
        up = arena_printf(&memory, "%s../", up);
    }
    const char *relative = arena_printf(&memory, "%s%s", up, absolute + dir.size);

    const bool found = deps_log_first_user(log, slice_of(absolute)) != NO_INDEX ||
                       deps_log_first_user(log, slice_of(relative)) != NO_INDEX;
    arena_free(&memory);
    return found;
}

/* By the name alone, since a manifest may reach the tree through any link. */
static void mark_named(const change_list *changes, const char *root, const manifest *m)
{
    map names = {0};
    for (size_t i = 0; i < m->nodes.count; i++) {
        map_put(&names, slice_hash(path_base(slice_of(m->nodes.items[i].path))), 0);
    }

    deps_log log = deps_log_load(m);
    for (size_t i = 0; i < changes->count; i++) {
        source_change *change = changes->items[i];
        change->is_serious |= map_get(&names, slice_hash(path_base(slice_of(change->path)))) != NO_INDEX ||
                              is_in_deps_log(&log, m, root, change->path);
    }
    deps_log_free(&log);
    map_free(&names);
}

/* False unless each tool of the build has a graph that could be read. */
static bool consult_graphs(const change_list *changes, const char *root, const run *r)
{
    map tried = {0};
    bool complete = r->model.jobs.count > 0;
    for (size_t i = 0; i < r->model.jobs.count; i++) {
        const run_job *job = &r->model.jobs.items[i];
        const uint64_t key = slice_hash(slice_of(job->dir));
        if (map_get(&tried, key) != NO_INDEX) {
            continue;
        }
        map_put(&tried, key, 0);

        buf error = {0};
        invocation call = invocation_parse(job->arguments);
        const bool is_ninja = tool_is(slice_of(job->arguments.data), TOOL_NINJA);
        manifest *m = is_ninja && job->dir && tried.count <= MOST_GRAPHS
                          ? manifest_load(job->dir, call.file, &error)
                          : NULL;
        if (m) {
            mark_named(changes, root, m);
            manifest_free(m);
        } else {
            complete = false;
        }
        invocation_free(&call);
        buf_free(&error);
    }
    map_free(&tried);
    return complete;
}

void inputs_judge(baseline *s, const run *r)
{
    change_list doubtful = {0};
    for (size_t i = 0; i < s->changes.count; i++) {
        source_change *change = &s->changes.items[i];
        /* All are judged again at the end, since the graph may have come later. */
        if (change->path && change->kind != CHANGE_NONE && (!change->is_judged || s->is_final)) {
            change->is_judged = true;
            change->is_serious =
                !is_documentation(slice_of(change->path)) && !is_unit_or_test(slice_of(change->path));
            if (!change->is_serious) {
                VEC_PUSH(&doubtful, change);
            }
        }
    }

    if (doubtful.count && !consult_graphs(&doubtful, s->top->root, r)) {
        for (size_t i = 0; i < doubtful.count; i++) {
            doubtful.items[i]->is_serious |= !is_documentation(slice_of(doubtful.items[i]->path));
        }
    }
    VEC_FREE(&doubtful);
}
