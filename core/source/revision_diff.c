#include "core/source/revision_diff.h"

#include "core/base/path.h"

enum { MOST_FILES = 100 * 1000, DEEPEST_FOLDER = 64 };

static bool has_stopped(const revision_diff *d)
{
    return d->files.count >= MOST_FILES || work_clock_ms() >= d->deadline_ms;
}

/* NULL if the repository lacks it. */
static git_tree *tree_of(const diff_checkout *c, const git_oid *id)
{
    git_commit *commit = NULL;
    git_tree *tree = NULL;
    if (git_commit_lookup(&commit, c->repo.git, id) == 0) {
        git_commit_tree(&tree, commit);
    }
    git_commit_free(commit);
    return tree;
}

git_oid diff_checkout_find(const diff_checkout *c, const git_oid *commit, const char *path)
{
    git_oid id = {0};
    git_tree *tree = tree_of(c, commit);
    git_tree_entry *entry = NULL;
    if (tree && git_tree_entry_bypath(&entry, tree, path + strlen(c->prefix)) == 0) {
        id = *git_tree_entry_id(entry);
    }
    git_tree_entry_free(entry);
    git_tree_free(tree);
    return id;
}

static void add_file(revision_diff *d, diff_file file)
{
    memcpy(file.built, file.committed, sizeof file.built);
    map_put(&d->file_of_path, slice_hash(slice_of(file.path)), (uint32_t)d->files.count);
    VEC_PUSH(&d->files, file);
}

static void compare_trees(revision_diff *d, git_tree *const trees[SIDE_COUNT], const char *prefix,
                          size_t depth);

/* Either entry may be NULL. */
static void compare_entries(revision_diff *d, const git_tree_entry *const entries[SIDE_COUNT],
                            const char *path, size_t depth)
{
    diff_file file = {path, .checkout = (uint32_t)d->checkouts.count - 1};
    git_tree *trees[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const git_object_t type = entries[side] ? git_tree_entry_type(entries[side]) : GIT_OBJECT_INVALID;
        if (type == GIT_OBJECT_BLOB) {
            file.committed[side] = *git_tree_entry_id(entries[side]);
        } else if (type == GIT_OBJECT_TREE &&
                   git_tree_lookup(&trees[side], d->checkouts.items[file.checkout].repo.git,
                                   git_tree_entry_id(entries[side])) != 0) {
            depth = DEEPEST_FOLDER; /* its files must not seem to be gone */
        }
    }

    if (!git_oid_equal(&file.committed[SIDE_BEFORE], &file.committed[SIDE_AFTER])) {
        add_file(d, file);
    }
    if ((trees[SIDE_BEFORE] || trees[SIDE_AFTER]) && depth < DEEPEST_FOLDER) {
        compare_trees(d, trees, arena_printf(&d->memory, "%s/", path), depth + 1);
    }
    git_tree_free(trees[SIDE_BEFORE]);
    git_tree_free(trees[SIDE_AFTER]);
}

/* libgit2's own diff would also read the folders that are the same on both sides. */
static void compare_trees(revision_diff *d, git_tree *const trees[SIDE_COUNT], const char *prefix,
                          size_t depth)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const git_tree *other_tree = trees[1 - side];
        for (size_t i = 0; trees[side] && i < git_tree_entrycount(trees[side]) && !has_stopped(d); i++) {
            const git_tree_entry *entries[SIDE_COUNT];
            const git_tree_entry *own = entries[side] = git_tree_entry_byindex(trees[side], i);
            const char *name = git_tree_entry_name(own);
            const git_tree_entry *other = entries[1 - side] =
                other_tree ? git_tree_entry_byname(other_tree, name) : NULL;
            if (!other ||
                (side == SIDE_BEFORE && !git_oid_equal(git_tree_entry_id(own), git_tree_entry_id(other)))) {
                compare_entries(d, entries, arena_printf(&d->memory, "%s%s", prefix, name), depth);
            }
        }
    }
}

static void add_checkout(revision_diff *d, const char *prefix, const char *before, const char *after)
{
    diff_checkout c = {.prefix = prefix};
    if (!before || !after || git_oid_fromstr(&c.commits[SIDE_BEFORE], before) != 0 ||
        git_oid_fromstr(&c.commits[SIDE_AFTER], after) != 0 || has_stopped(d)) {
        return;
    }

    /* As for git, a submodule is trusted if its parent is. */
    c.repo = repository_open(arena_printf(&d->memory, "%s/%s", d->root, prefix), !prefix[0]);
    git_tree *trees[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT && c.repo.git; side++) {
        trees[side] = tree_of(&c, &c.commits[side]);
    }

    if (trees[SIDE_BEFORE] && trees[SIDE_AFTER]) {
        VEC_PUSH(&d->checkouts, c);
        compare_trees(d, trees, prefix, 0);
    }
    git_tree_free(trees[SIDE_BEFORE]);
    git_tree_free(trees[SIDE_AFTER]);
    if (!trees[SIDE_BEFORE] || !trees[SIDE_AFTER]) {
        repository_close(&c.repo);
    }
}

/* Each comes after those that hold it. */
static uint32_t checkout_holding(const revision_diff *d, const char *path)
{
    uint32_t at = (uint32_t)d->checkouts.count - 1;
    while (at > 0 && !slice_starts(slice_of(path), d->checkouts.items[at].prefix)) {
        at--;
    }
    return at;
}

static void add_uncommitted(revision_diff *d, const source_pin *pin, size_t side)
{
    for (size_t i = 0; i < pin->files.count && !has_stopped(d); i++) {
        const pin_file *listed = &pin->files.items[i];
        const uint64_t key = slice_hash(slice_of(listed->path));
        if (map_get(&d->file_of_path, key) == NO_INDEX) {
            if (slice_is(slice_of(listed->change), PIN_UNTRACKED)) {
                continue;
            }
            const uint32_t at = checkout_holding(d, listed->path);
            const diff_checkout *c = &d->checkouts.items[at];
            const git_oid id = diff_checkout_find(c, &c->commits[side], listed->path);
            add_file(d, (diff_file){arena_strdup(&d->memory, listed->path), at, .committed = {id, id}});
        }

        diff_file *file = &d->files.items[map_get(&d->file_of_path, key)];
        file->is_unknown |= !listed->id || git_oid_fromstr(&file->built[side], listed->id) != 0;
    }
}

/* The untracked come last, so a list that was cut among them has all the others. */
static bool lists_all_edits(const source_pin *pin)
{
    return !pin->has_more_files ||
           (pin->files.count &&
            slice_is(slice_of(pin->files.items[pin->files.count - 1].change), PIN_UNTRACKED));
}

static const char *module_commit(const source_pin *pin, const char *path)
{
    for (size_t i = 0; i < pin->modules.count; i++) {
        if (strcmp(pin->modules.items[i].path, path) == 0) {
            return pin->modules.items[i].commit;
        }
    }
    return NULL;
}

void revision_diff_read(revision_diff *d, const source_pin *before, const source_pin *after,
                        int64_t deadline_ms)
{
    *d = (revision_diff){.root = after->root, .deadline_ms = deadline_ms};
    if (!after->root || !slice_is(slice_of(before->root), after->root) || os_is_remote(after->root) ||
        !lists_all_edits(before) || !lists_all_edits(after)) {
        return;
    }

    add_checkout(d, "", before->commit, after->commit);
    for (size_t i = 0; i < after->modules.count && d->checkouts.count; i++) {
        const pin_module *module = &after->modules.items[i];
        if (!module->is_clone || module->expected) {
            add_checkout(d, arena_printf(&d->memory, "%s/", module->path),
                         module_commit(before, module->path), module->commit);
        }
    }
    if (d->checkouts.count) {
        add_uncommitted(d, before, SIDE_BEFORE);
        add_uncommitted(d, after, SIDE_AFTER);
    }

    /* Half a comparison would blame the wrong change. */
    if (has_stopped(d)) {
        d->files.count = 0;
        map_free(&d->file_of_path);
    }
}

void revision_diff_free(revision_diff *d)
{
    for (size_t i = 0; i < d->checkouts.count; i++) {
        repository_close(&d->checkouts.items[i].repo);
        commit_walk_free(&d->checkouts.items[i].history);
    }
    VEC_FREE(&d->checkouts);
    VEC_FREE(&d->files);
    map_free(&d->file_of_path);
    arena_free(&d->memory);
}

bool diff_file_differs(const diff_file *file)
{
    return !file->is_unknown && !git_oid_equal(&file->built[SIDE_BEFORE], &file->built[SIDE_AFTER]);
}

bool revision_diff_covers(const revision_diff *d, const char *path)
{
    const uint32_t listed = map_get(&d->file_of_path, slice_hash(slice_of(path)));
    if (listed != NO_INDEX) {
        return !d->files.items[listed].is_unknown;
    }
    if (!d->checkouts.count) {
        return false;
    }

    const diff_checkout *c = &d->checkouts.items[checkout_holding(d, path)];
    const git_oid id = diff_checkout_find(c, &c->commits[SIDE_AFTER], path);
    return !git_oid_is_zero(&id);
}

const char *revision_diff_new_name(const revision_diff *d, const diff_file *file)
{
    const char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < d->files.count; i++) {
        const diff_file *other = &d->files.items[i];
        if (diff_file_differs(other) && git_oid_is_zero(&other->built[SIDE_BEFORE]) &&
            (git_oid_equal(&other->built[SIDE_AFTER], &file->built[SIDE_BEFORE]) ||
             slice_equal(path_base(slice_of(other->path)), path_base(slice_of(file->path))))) {
            found = other->path;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}
