/* Which changed files may be inputs of the build. A graph proves that a file is one, but lacks what scripts
 * and undeclared includes read, so only documentation, tests and unnamed translation units are ever cleared.
 */
#include "core/base/path.h"
#include "core/graph/deps_log.h"
#include "core/source/baseline.h"
#include "core/text/pattern.h"
#include "core/tools/invocation.h"
#include "core/tools/tool.h"

#include <string.h>

enum { MOST_GRAPHS = 8 };

/* setuptools writes its .egg-info in every build, and a tree from an sdist has that committed. */
static const char documentation_paths[] =
    "(?is)\\.(md|rst|adoc|markdown|gitignore|mailmap|editorconfig|clang-format)\\z"
    "|\\A\\.github/|\\.egg-info/"
    "|\\Adocs?/.*(?<!/CMakeLists)\\.(txt|png|jpg|svg|html)\\z"
    "|(\\A|/)(readme|licen[cs]e|copying|notice|notes|todo|news|changelog|changes|authors|contributing"
    "|codeowners)(\\.txt)?\\z";

/* A test's header does not count, since not every step records what it includes. */
static const char unit_or_test_paths[] =
    "(?is)\\.(c|cc|cpp|cxx|cu|hip|m|mm|f|f90)\\z"
    "|\\A(tests?|benchmarks|examples)/(?!.*\\.(h|hh|hpp|hxx|cuh|inc|inl)\\z)";

typedef VEC(source_change *) change_list;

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
    lazy_pattern documentation = {.source = documentation_paths};
    lazy_pattern unit_or_test = {.source = unit_or_test_paths};
    change_list doubtful = {0};
    for (size_t i = 0; i < s->changes.count; i++) {
        source_change *change = &s->changes.items[i];
        /* All are judged again at the end, since the graph may have come later. */
        if (change->path && change->kind != CHANGE_NONE && (!change->is_judged || s->is_final)) {
            change->is_judged = true;
            change->is_serious = !lazy_find(&documentation, slice_of(change->path), NULL) &&
                                 !lazy_find(&unit_or_test, slice_of(change->path), NULL);
            if (!change->is_serious) {
                VEC_PUSH(&doubtful, change);
            }
        }
    }

    if (doubtful.count && !consult_graphs(&doubtful, s->top->root, r)) {
        for (size_t i = 0; i < doubtful.count; i++) {
            doubtful.items[i]->is_serious |=
                !lazy_find(&documentation, slice_of(doubtful.items[i]->path), NULL);
        }
    }
    VEC_FREE(&doubtful);
    pattern_free(documentation.compiled);
    pattern_free(unit_or_test.compiled);
}
