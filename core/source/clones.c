/* The repositories inside a checkout that are not submodules. */
#include "core/source/checkout.h"
#include "core/text/text_file.h"

#include <string.h>

/* CMake's FetchContent clones into build/_deps/NAME-src, three folders down. A build folder may hold any
 * amount, so the search has limits. */
enum { DEEPEST_CLONE = 3, MOST_LISTED_FOLDERS = 500, MOST_NAMES = 20000, MOST_CLONES = 64 };
enum { LARGEST_PIN_FILE = 4096 };

/* PyTorch's configure makes this clone, at the commit that this file names. */
#define PINNED_CLONE "third_party/torch-xpu-ops"
#define PIN_FILE "third_party/xpu.txt"

typedef struct {
    arena *memory;
    VEC(const char *) folders; /* from the checkout's top, the least deep first */
    size_t names_seen;
} clone_search;

static void add_subfolders(clone_search *search, const char *full, const char *folder)
{
    os_name_list names = os_list_dir(full);
    for (size_t i = 0; i < names.count && search->names_seen++ < MOST_NAMES; i++) {
        const char *name = names.items[i];
        if (strcmp(name, "CMakeFiles") != 0 && repository_stat(full, name).kind == OS_FOLDER) {
            VEC_PUSH(&search->folders, arena_printf(search->memory, "%s/%s", folder, name));
        }
    }
    os_name_list_free(&names);
}

void checkout_find_clones(checkout *c, const status *s)
{
    clone_search search = {.memory = &s->repo->memory};
    for (size_t i = 0; i < git_diff_num_deltas(s->unstaged); i++) {
        const slice path = slice_of(git_diff_get_delta(s->unstaged, i)->new_file.path);
        if (slice_ends(path, "/")) {
            VEC_PUSH(&search.folders, arena_copy(search.memory, slice_head(path, path.size - 1)));
        }
    }

    for (size_t depth = 1, i = 0, clones = 0; depth <= DEEPEST_CLONE; depth++) {
        for (const size_t end = search.folders.count; i < end && clones < MOST_CLONES; i++) {
            const char *folder = search.folders.items[i];
            const char *full = arena_printf(search.memory, "%s/%s", c->root, folder);
            /* A worktree, whose .git is a file, is only another copy of some project. */
            if (repository_stat(full, ".git/HEAD").kind == OS_PLAIN_FILE) {
                clones++;
                checkout_add_child(CHECKOUT_CLONE, c, folder);
            } else if (depth < DEEPEST_CLONE && i < MOST_LISTED_FOLDERS && !repository_is_root(full)) {
                add_subfolders(&search, full, folder);
            }
        }
    }
    VEC_FREE(&search.folders);
}

/* The revision may be a tag, a branch or the start of a hash. */
static void set_expected(checkout *clone, const char *revision)
{
    const bool is_hash = strspn(revision, "0123456789abcdef") == GIT_OID_HEXSZ;
    repository repo = is_hash ? (repository){0} : repository_open(clone->root, true);
    const char *commit = repository_find_commit(&repo, revision);
    const char *expected = commit ? commit : revision;
    if (!slice_is(slice_of(clone->expected), expected)) {
        clone->expected = arena_strdup(clone->memory, expected);
        clone->pin_file = arena_printf(clone->memory, "%s" PIN_FILE, clone->parent->prefix);
    }
    repository_close(&repo);
}

void checkout_read_pin_file(checkout *c)
{
    buf bytes = {0};
    buf text = {0};
    if (os_read_file_in(c->root, PIN_FILE, LARGEST_PIN_FILE, &bytes)) {
        text_file_add(&text, buf_slice(&bytes));
    }
    slice rest = buf_slice(&text);
    char *revision = slice_copy(slice_word(&rest));

    checkout *clone = revision[0] ? checkout_add_child(CHECKOUT_CLONE, c, PINNED_CLONE) : NULL;
    if (clone && clone->kind == CHECKOUT_CLONE) {
        set_expected(clone, revision);
    }
    free(revision);
    buf_free(&text);
    buf_free(&bytes);
}
