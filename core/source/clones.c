/* The repositories inside a checkout that are not submodules. */
#include "core/source/checkout.h"
#include "core/text/text_file.h"

#include <string.h>

/* CMake's FetchContent clones into build/_deps/NAME-src, three folders down. A build folder may hold any
 * amount, so the search has limits. */
enum { DEEPEST_CLONE = 3, MOST_LISTED_FOLDERS = 500, MOST_NAMES = 20000, MOST_CLONES = 64 };
enum { LARGEST_PIN_FILE = 4096 };

/* Clones that a project's configure makes, and the file that names the commit of each. */
static const struct {
    const char *file;
    const char *clone;
} pinned_clones[] = {{"third_party/xpu.txt", "third_party/torch-xpu-ops"}};

typedef struct {
    const char *path;
    int depth;
} folder;

typedef struct {
    arena memory;
    VEC(folder) queue;
    size_t names_seen;
} clone_search;

static void add_subfolders(clone_search *search, const char *full, folder outer)
{
    os_name_list names = os_list_dir(full);
    for (size_t i = 0; i < names.count && search->names_seen++ < MOST_NAMES; i++) {
        const char *name = names.items[i];
        if (strcmp(name, "CMakeFiles") != 0 && repository_stat(full, name).kind == OS_FOLDER) {
            const folder inner = {arena_printf(&search->memory, "%s/%s", outer.path, name), outer.depth + 1};
            VEC_PUSH(&search->queue, inner);
        }
    }
    os_name_list_free(&names);
}

void checkout_find_clones(checkout *c, const git_diff *unstaged)
{
    clone_search search = {0};
    for (size_t i = 0; i < git_diff_num_deltas(unstaged); i++) {
        const slice path = slice_of(git_diff_get_delta(unstaged, i)->new_file.path);
        if (slice_ends(path, "/")) {
            VEC_PUSH(&search.queue,
                     ((folder){arena_copy(&search.memory, slice_head(path, path.size - 1)), 1}));
        }
    }

    for (size_t i = 0, clones = 0; i < search.queue.count && clones < MOST_CLONES; i++) {
        const folder next = search.queue.items[i];
        char *full = repository_path(c->root, next.path);
        /* A worktree, whose .git is a file, is only another copy of some project. */
        if (repository_stat(full, ".git/HEAD").kind == OS_PLAIN_FILE) {
            clones++;
            if (!checkout_find_child(c, next.path)) {
                checkout_new(CHECKOUT_CLONE, c, next.path);
            }
        } else if (next.depth < DEEPEST_CLONE && i < MOST_LISTED_FOLDERS && !repository_is_root(full)) {
            add_subfolders(&search, full, next);
        }
        free(full);
    }
    VEC_FREE(&search.queue);
    arena_free(&search.memory);
}

/* The first word of the file. The caller frees it. */
static char *read_revision(const checkout *c, const char *file)
{
    buf bytes = {0};
    buf text = {0};
    if (os_read_file_in(c->root, file, LARGEST_PIN_FILE, &bytes)) {
        text_file_add(&text, buf_slice(&bytes));
    }
    slice rest = buf_slice(&text);
    char *revision = slice_copy(slice_word(&rest));
    buf_free(&text);
    buf_free(&bytes);
    return revision;
}

/* The revision may be a tag, a branch or the start of a hash. */
static void set_expected(checkout *clone, const char *revision)
{
    const bool is_hash = strspn(revision, "0123456789abcdef") == GIT_OID_HEXSZ;
    repository repo = is_hash ? (repository){0} : repository_open(clone->root, true);
    git_oid id;
    const char *expected = repository_find_commit(repo.git, revision, &id) ? git_oid_tostr_s(&id) : revision;
    if (!slice_is(slice_of(clone->expected), expected)) {
        clone->expected = arena_strdup(&clone->memory, expected);
    }
    repository_close(&repo);
}

void checkout_read_pin_files(checkout *c)
{
    for (size_t i = 0; i < COUNT_OF(pinned_clones); i++) {
        char *revision = read_revision(c, pinned_clones[i].file);
        checkout *clone = checkout_find_child(c, pinned_clones[i].clone);
        if (revision[0] && !clone) {
            clone = checkout_new(CHECKOUT_CLONE, c, pinned_clones[i].clone);
        }
        if (revision[0] && clone->kind == CHECKOUT_CLONE) {
            if (!clone->pin_file) {
                clone->pin_file = arena_printf(&clone->memory, "%s%s", c->prefix, pinned_clones[i].file);
            }
            set_expected(clone, revision);
        }
        free(revision);
    }
}
