/* Which changed files may be inputs of the build. A graph proves that a file is one, but lacks what scripts
 * and undeclared includes read, so only prose, tests and unnamed translation units are ever cleared. */
#include "core/base/path.h"
#include "core/graph/deps_log.h"
#include "core/source/census.h"
#include "core/tools/invocation.h"

#include <string.h>

enum { MOST_GRAPHS = 8 };

static bool ends_in_any(slice name, const char *endings)
{
    for (slice rest = slice_of(endings); rest.size;) {
        if (slice_ends_folded(name, slice_word(&rest))) {
            return true;
        }
    }
    return false;
}

static bool is_prose(slice path)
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

static bool is_unit(slice path)
{
    return ends_in_any(path, ".c .cc .cpp .cxx .cu .hip .m .mm .f .f90");
}

/* A header is not among them, since not every step records what it includes. */
static bool is_test(slice path)
{
    return words_include("test tests benchmarks examples", slice_split(&path, '/')) && path.size &&
           !ends_in_any(path, ".h .hh .hpp .hxx .cuh .inc .inl");
}

static bool is_open_question(const census_event *seen)
{
    return !seen->is_judged && !seen->is_serious;
}

static bool deps_name(const deps_log *log, const manifest *m, const char *root, const char *path)
{
    buf absolute = {0};
    buf relative = {0};
    buf_printf(&absolute, "%s/%s", root, path);
    for (size_t i = 0; os_is_windows() && i < absolute.size; i++) {
        absolute.data[i] = (char)(absolute.data[i] == '\\' ? '/' : absolute.data[i]);
    }
    /* The way from the build's folder to the file. */
    size_t shared = 0;
    size_t i = 0;
    for (; m->dir[i] && (m->dir[i] == absolute.data[i] || (m->dir[i] == '\\' && absolute.data[i] == '/'));
         i++) {
        shared = absolute.data[i] == '/' ? i + 1 : shared;
    }
    if (!m->dir[i] && absolute.data[i] == '/') {
        shared = i + 1;
    } else {
        for (const char *at = m->dir + shared; at; at = strpbrk(at + (*at != '\0'), "/\\")) {
            buf_puts(&relative, "../");
        }
    }
    buf_puts(&relative, absolute.data + shared);
    const bool named = deps_log_first_user(log, buf_slice(&absolute)) != NO_INDEX ||
                       deps_log_first_user(log, buf_slice(&relative)) != NO_INDEX;
    buf_free(&relative);
    buf_free(&absolute);
    return named;
}

/* By the name alone, since a manifest may reach the tree through any link. */
static void mark_named(census *s, const manifest *m)
{
    map names = {0};
    for (size_t i = 0; i < m->nodes.count; i++) {
        map_put(&names, slice_hash(path_base(slice_of(m->nodes.items[i].path))), 0);
    }
    deps_log log = deps_log_load(m);
    for (size_t i = 0; i < s->events.count; i++) {
        census_event *seen = &s->events.items[i];
        if (is_open_question(seen)) {
            seen->is_serious = map_get(&names, slice_hash(path_base(slice_of(seen->path)))) != NO_INDEX ||
                               deps_name(&log, m, s->top->root, seen->path);
        }
    }
    deps_log_free(&log);
    map_free(&names);
}

/* False unless each tool of the build has a graph that could be read. */
static bool consult_graphs(census *s, const run *r)
{
    map tried = {0};
    bool complete = r->model.jobs.count > 0;
    for (size_t i = 0; i < r->model.jobs.count; i++) {
        const run_job *job = &r->model.jobs.items[i];
        const uint64_t key = slice_hash(slice_of(job->dir));
        if (map_get(&tried, key) != NO_INDEX) {
            continue;
        }
        buf error = {0};
        invocation call = invocation_parse(job->arguments);
        const bool is_ninja = slice_has(path_base(slice_of(job->arguments.data)), "ninja");
        manifest *m = is_ninja && job->dir && tried.count < MOST_GRAPHS
                          ? manifest_load(job->dir, call.file, &error)
                          : NULL;
        map_put(&tried, key, 0);
        complete &= m != NULL;
        if (m) {
            mark_named(s, m);
            manifest_free(m);
        }
        invocation_free(&call);
        buf_free(&error);
    }
    map_free(&tried);
    return complete;
}

void inputs_judge(census *s, const run *r)
{
    bool has_question = false;
    for (size_t i = 0; i < s->events.count; i++) {
        census_event *seen = &s->events.items[i];
        /* The last word is the whole build's: its graph may have come later. */
        seen->is_judged &= !(s->is_final && seen->path && seen->kind != SEEN_NOTE);
        if (!seen->is_judged) {
            const slice path = slice_of(seen->path);
            seen->is_serious = !is_prose(path) && !is_unit(path) && !is_test(path);
            has_question |= !seen->is_serious;
        }
    }
    const bool complete = has_question && consult_graphs(s, r);
    for (size_t i = 0; i < s->events.count; i++) {
        census_event *seen = &s->events.items[i];
        if (is_open_question(seen)) {
            seen->is_serious = !complete && !is_prose(slice_of(seen->path));
        }
        seen->is_judged = true;
    }
}
