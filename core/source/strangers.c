/* What a working tree holds beside its tracked files. A build folder may hold any amount, so each search has
 * a budget. */
#include "core/source/checkout.h"

#include <string.h>

/* CMake's FetchContent clones into build/_deps/NAME-src, three folders down. */
enum { DEEPEST_CLONE = 3, MOST_LISTED_FOLDERS = 500, MOST_NAMES_LISTED = 20000, MOST_CLONES = 64 };
enum { MOST_IGNORE_QUERIES = 500, DEEPEST_UNTRACKED = 32 };

typedef struct {
    char *path;
    int depth;
} candidate;

typedef VEC(candidate) candidate_list;

/* Where case does not count, a tracked name may be listed in another. */
static bool is_respelled(const checkout *c, const char *path)
{
    const ledger *l = &c->ledger;
    const slice name = slice_of(path);
    for (size_t i = 0; l->ignores_case && i < l->files.count; i++) {
        const char *tracked = ledger_path(l, i);
        if ((tracked[0] | 0x20) == (path[0] | 0x20) &&
            slice_equal_folded(slice_head(slice_of(tracked), name.size), name) &&
            (tracked[name.size] == '\0' || tracked[name.size] == '/')) {
            return true;
        }
    }
    return false;
}

static void add_folders_in(const char *full, candidate outer, candidate_list *queue, size_t *names_left)
{
    os_folder *listing = os_folder_open(full);
    if (!listing) {
        return;
    }
    for (const char *name; *names_left && (name = os_folder_next(listing)) != NULL; --*names_left) {
        if (os_folder_at_folder(listing) && strcmp(name, "CMakeFiles") != 0) {
            buf path = {0};
            buf_printf(&path, "%s/%s", outer.path, name);
            VEC_PUSH(queue, ((candidate){buf_release(&path), outer.depth + 1}));
        }
    }
    os_folder_close(listing);
}

/* A clone has a folder of its own. A worktree, which has a file, is another copy of some project. */
static bool is_clone(const char *full)
{
    char *path = head_path(full, ".git/HEAD");
    const bool found = os_look(path).kind == OS_PLAIN_FILE;
    free(path);
    return found;
}

void checkout_find_clones(checkout *c, const ledger_sighting *sighting)
{
    candidate_list queue = {0};
    for (size_t i = 0; i < sighting->strangers.count; i++) {
        if (sighting->strangers.items[i].is_folder) {
            VEC_PUSH(&queue, ((candidate){mem_strdup(sighting->strangers.items[i].path), 1}));
        }
    }
    size_t names_left = MOST_NAMES_LISTED;
    size_t clones = 0;
    for (size_t i = 0; i < c->inner.count; i++) {
        clones += c->inner.items[i]->kind == CHECKOUT_CLONE;
    }
    for (size_t i = 0; i < queue.count; i++) {
        const candidate next = queue.items[i];
        char *full = head_path(c->root, next.path);
        if (!head_is_root(full)) {
            if (next.depth < DEEPEST_CLONE && i < MOST_LISTED_FOLDERS) {
                add_folders_in(full, next, &queue, &names_left);
            }
        } else if (clones < MOST_CLONES && is_clone(full) && !checkout_find(c, next.path) &&
                   !is_respelled(c, next.path)) {
            VEC_PUSH(&c->inner, checkout_new(CHECKOUT_CLONE, c, next.path));
            clones++;
        }
        free(full);
        free(next.path);
    }
    VEC_FREE(&queue);
}

typedef struct {
    checkout *checkout;
    git_repository *repo;
    int64_t since_ns;
    int queries_left;
    buf path;
} search;

/* Whether git would have listed the path, or something in it, when the build started. */
static bool is_listed(search *s, bool is_folder, int depth)
{
    int ignored = 0;
    if (s->queries_left-- <= 0 || depth > DEEPEST_UNTRACKED) {
        s->checkout->has_more_untracked = true;
        return false;
    }
    buf_puts(&s->path, is_folder ? "/" : "");
    if (git_ignore_path_is_ignored(&ignored, s->repo, buf_text(&s->path)) != 0 || ignored) {
        return false;
    }
    char *full = head_path(s->checkout->root, buf_text(&s->path));
    bool listed = is_folder ? head_is_root(full) : !checkout_is_recent(os_look(full).ctime_ns, s->since_ns);
    os_folder *listing = is_folder && !listed ? os_folder_open(full) : NULL;
    const size_t prefix = s->path.size;
    for (const char *name;
         listing && !listed && s->queries_left >= 0 && (name = os_folder_next(listing)) != NULL;) {
        buf_puts(&s->path, name);
        listed = is_listed(s, os_folder_at_folder(listing), depth + 1);
        buf_set_size(&s->path, prefix);
    }
    if (listing) {
        os_folder_close(listing);
    }
    free(full);
    return listed;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const checkout_file *)a)->path, ((const checkout_file *)b)->path);
}

void checkout_find_untracked(checkout *c, git_repository *repo, const ledger_sighting *sighting,
                             int64_t since_ns)
{
    search s = {c, repo, since_ns, MOST_IGNORE_QUERIES, {0}};
    const size_t first = c->files.count;
    /* Files come first, since one folder can use up the budget. */
    for (int folders = 0; folders < 2; folders++) {
        for (size_t i = 0; i < sighting->strangers.count; i++) {
            const ledger_stranger *stranger = &sighting->strangers.items[i];
            buf_clear(&s.path);
            buf_puts(&s.path, stranger->path);
            if (stranger->is_folder == (folders == 1) && !(folders && checkout_find(c, stranger->path)) &&
                is_listed(&s, stranger->is_folder, 0) && !is_respelled(c, stranger->path)) {
                checkout_add_file(c, buf_text(&s.path), "untracked", FILE_UNTRACKED);
            }
        }
    }
    if (c->files.count > first) {
        qsort(c->files.items + first, c->files.count - first, sizeof *c->files.items, by_path);
    }
    buf_free(&s.path);
}
