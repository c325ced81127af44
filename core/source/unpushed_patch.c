/* The patch from a checkout's upstream base to the tree that was built: what its commits change, and then
 * the uncommitted changes. `git apply` takes two changes of one file, unless the second deletes it. */
#include "core/source/checkout.h"

#include <string.h>

/* Finding files that were both renamed and edited compares each deleted file with each new one. */
enum { MOST_FILES_TO_COMPARE = 400, MOST_NAMED_FILES = 20 };
enum { EDIT_DELETES, EDIT_SKIPPED };

typedef struct {
    checkout *checkout;
    repository *repo;
    git_diff_options options;
    search_clock *clock;
    map uncommitted; /* by path: EDIT_DELETES, or EDIT_SKIPPED if it must not follow the commits' change */
    VEC(char *) deleted;
    buf changes;
} patch_maker;

static void leave_out(patch_maker *m, const char *path)
{
    checkout *c = m->checkout;
    map_put(&m->uncommitted, slice_hash(slice_of(path)), EDIT_SKIPPED);
    if (c->upstream.left_out_count++ < MOST_NAMED_FILES) {
        VEC_PUSH(&c->upstream.left_out, arena_printf(c->memory, "%s%s", c->prefix, path));
    }
}

/* The content of a binary file cannot be searched for secrets. A deletion or a move needs none. */
static void add_delta(patch_maker *m, git_diff *diff, size_t index, buf *out)
{
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    const bool is_same = git_oid_equal(&delta->old_file.id, &delta->new_file.id);
    git_patch *patch = NULL;
    git_buf text = {0};
    const bool has_room = index < MOST_PATCHED_FILES && out->size <= LARGEST_PATCH;
    if (has_room && !search_clock_is_past(m->clock, PATCH_LIMIT_MS) &&
        (is_same || !content_is_filtered(m->repo, delta->new_file.path))) {
        git_patch_from_diff(&patch, diff, index);
    }

    const bool is_binary = patch && (git_patch_get_delta(patch)->flags & GIT_DIFF_FLAG_BINARY);
    if (patch && (!is_binary || is_same || !delta->new_file.mode) && git_patch_to_buf(&text, patch) == 0) {
        /* libgit2 says that binary files differ even if only the name or the mode does. */
        const slice whole = {text.ptr, text.size};
        const size_t end = is_same ? slice_find(whole, slice_of("\nBinary files ")) : SLICE_NOT_FOUND;
        buf_add(out, end == SLICE_NOT_FOUND ? whole : slice_head(whole, end + 1));
    } else {
        leave_out(m, delta->new_file.path);
    }
    git_buf_dispose(&text);
    git_patch_free(patch);
}

static bool is_replaced_by_submodule(const checkout *c, const char *path)
{
    for (const checkout *child = c->first_child; child; child = child->sibling) {
        slice rest = slice_of(path);
        if (child->replaces_files && slice_take(&rest, child->path + strlen(c->prefix)) &&
            (!rest.size || slice_starts(rest, "/"))) {
            return true;
        }
    }
    return false;
}

static void sort_delta(patch_maker *m, git_diff *diff, size_t index)
{
    checkout *c = m->checkout;
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    if (delta->old_file.mode == GIT_FILEMODE_COMMIT && !delta->new_file.mode) {
        VEC_PUSH(&c->upstream.dropped, arena_strdup(c->memory, delta->old_file.path));
    }
    /* Other steps put the submodules in place. */
    if (delta->old_file.mode == GIT_FILEMODE_COMMIT || delta->new_file.mode == GIT_FILEMODE_COMMIT ||
        is_replaced_by_submodule(c, delta->new_file.path)) {
        return;
    }

    const uint64_t key = slice_hash(slice_of(delta->new_file.path));
    const bool is_deleted_since = delta->new_file.mode && map_get(&m->uncommitted, key) == EDIT_DELETES;
    if (is_deleted_since) {
        map_put(&m->uncommitted, key, EDIT_SKIPPED);
    }
    if (delta->new_file.mode && !is_deleted_since) {
        add_delta(m, diff, index, &m->changes);
    } else if (delta->old_file.mode) {
        VEC_PUSH(&m->deleted, (char *)delta->old_file.path);
    }
}

/* git deletes a binary file only if the patch has its whole hash. */
static bool add_deletions(patch_maker *m, git_tree *base, buf *out)
{
    git_diff_options options = m->options;
    options.flags |= GIT_DIFF_DISABLE_PATHSPEC_MATCH;
    options.pathspec = (git_strarray){m->deleted.items, m->deleted.count};
    options.id_abbrev = GIT_OID_HEXSZ;

    git_diff *diff = NULL;
    const bool is_read =
        !m->deleted.count || git_diff_tree_to_tree(&diff, m->repo->git, base, NULL, &options) == 0;
    for (size_t i = 0; diff && i < git_diff_num_deltas(diff); i++) {
        add_delta(m, diff, i, out);
    }
    git_diff_free(diff);
    return is_read;
}

/* libgit2 writes the names of a renamed file without the prefix, which a submodule needs. And files that
 * a submodule replaces are gone before the patch is applied. */
static void find_renames(const checkout *c, git_diff *diff)
{
    git_diff_find_options options = {GIT_DIFF_FIND_OPTIONS_VERSION, .flags = GIT_DIFF_FIND_RENAMES};
    if (git_diff_num_deltas(diff) > MOST_FILES_TO_COMPARE) {
        options.flags |= GIT_DIFF_FIND_EXACT_MATCH_ONLY;
    }
    bool may_rename = !c->parent;
    for (const checkout *child = c->first_child; child; child = child->sibling) {
        may_rename &= !child->replaces_files;
    }
    if (may_rename && git_diff_num_deltas(diff) <= MOST_PATCHED_FILES) {
        git_diff_find_similar(diff, &options);
    }
}

static bool add_commits(patch_maker *m, git_tree *base, buf *out)
{
    git_tree *tree = NULL;
    git_diff *diff = NULL;
    bool is_read = base && git_tree_lookup(&tree, m->repo->git, &m->checkout->tree) == 0 &&
                   git_diff_tree_to_tree(&diff, m->repo->git, base, tree, &m->options) == 0;
    if (is_read) {
        find_renames(m->checkout, diff);
        for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
            sort_delta(m, diff, i);
        }
        is_read = add_deletions(m, base, out);
        buf_add(out, buf_slice(&m->changes));
    }
    git_diff_free(diff);
    git_tree_free(tree);
    return is_read;
}

void checkout_make_unpushed_patch(checkout *c, repository *repo, git_tree *base, search_clock *clock)
{
    patch_maker m = {c, repo, .clock = clock};
    m.options = (git_diff_options){GIT_DIFF_OPTIONS_VERSION,
                                   .ignore_submodules = GIT_SUBMODULE_IGNORE_NONE,
                                   .context_lines = 3,
                                   .id_abbrev = 7,
                                   .max_size = LARGEST_PATCHED_FILE,
                                   .old_prefix = arena_printf(&repo->memory, "a/%s", c->prefix),
                                   .new_prefix = arena_printf(&repo->memory, "b/%s", c->prefix)};
    for (size_t i = 0; i < c->files.count; i++) {
        if (c->files.items[i].patch_size && !c->files.items[i].content.mode) {
            map_put(&m.uncommitted, slice_hash(slice_of(c->files.items[i].path)), EDIT_DELETES);
        }
    }

    buf *out = &c->upstream.patch;
    if (!add_commits(&m, base, out)) {
        leave_out(&m, "*");
    }

    for (size_t i = 0; i < c->files.count; i++) {
        const checkout_file *file = &c->files.items[i];
        if (map_get(&m.uncommitted, slice_hash(slice_of(file->path))) != EDIT_SKIPPED) {
            buf_add(out, slice_head(slice_from(buf_slice(&c->patch), file->patch_offset), file->patch_size));
        }
    }
    map_free(&m.uncommitted);
    VEC_FREE(&m.deleted);
    buf_free(&m.changes);
}
