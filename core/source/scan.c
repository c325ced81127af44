/* What a checkout held when the build started. `since_ns` is that time. */
#include "core/source/checkout.h"

static file_state judge_absent(const status *s, const status_file *file, int64_t since_ns)
{
    /* Without the index, any file may be outside a sparse checkout. */
    if (s->index_error || file->is_sparse) {
        return file->is_staged ? FILE_STAGED : FILE_UNCHANGED;
    }
    if (is_recent(status_changed_ns(file), since_ns)) {
        return FILE_JUST_DELETED;
    }
    return file->committed.mode ? FILE_DELETED : FILE_STAGED;
}

static file_state judge_file(const status *s, const status_file *file, int64_t since_ns,
                             file_content *content)
{
    const os_kind kind = file->found.kind;
    const content_verdict verdict = content_compare(s, file, &file->committed, content);
    if (file->is_conflicted) {
        return FILE_CONFLICTED;
    }
    if (kind == OS_ABSENT || kind == OS_FOLDER || file->is_behind_link) {
        return judge_absent(s, file, since_ns);
    }

    if (verdict == CONTENT_DIFFERENT) {
        if (is_recent(status_changed_ns(file), since_ns)) {
            return FILE_JUST_WRITTEN;
        }
        if (!file->committed.mode) {
            return FILE_ADDED;
        }
        return file->is_hidden ? FILE_HIDDEN : FILE_MODIFIED;
    }

    if ((is_recent(file->found.ctime_ns, since_ns) && file->found.mtime_ns >= since_ns) ||
        (file->is_staged && is_recent(s->index_file.ctime_ns, since_ns))) {
        return FILE_JUST_TOUCHED;
    }
    if (file->is_staged) {
        return FILE_STAGED;
    }
    if (verdict == CONTENT_UNSURE) {
        return git_oid_is_zero(&content->id) ? FILE_UNREADABLE : FILE_NOT_COMPARABLE;
    }
    return FILE_UNCHANGED;
}

static file_state add_submodule(checkout *c, const status *s, const status_file *file, int64_t since_ns)
{
    const bool was_committed = file->committed.mode == GIT_FILEMODE_COMMIT;
    const bool is_left_out = (s->index_error || file->is_sparse) && file->found.kind == OS_ABSENT;
    if (file->entry && !is_left_out) {
        checkout *child = checkout_add_child(CHECKOUT_SUBMODULE, c, file->path);
        const git_oid *expected = was_committed ? &file->committed.id : &file->entry->id;
        child->expected = arena_strdup(c->memory, git_oid_tostr_s(expected));
        child->is_optional = !repository_is_root(child->root) && remote_skips_submodule(s->repo, file->path);
    }

    if (file->found.kind != OS_FOLDER) {
        return judge_absent(s, file, since_ns);
    }
    if (!file->is_staged) {
        return FILE_UNCHANGED;
    }
    return was_committed ? FILE_STAGED : FILE_ADDED;
}

static void add_tracked(checkout *c, const status *s, int64_t since_ns)
{
    for (size_t i = 0; i < s->files.count; i++) {
        const status_file *file = &s->files.items[i];
        checkout_file result = {0};
        if (file->is_submodule) {
            result.state = add_submodule(c, s, file, since_ns);
        } else {
            result.state = judge_file(s, file, since_ns, &result.content);
        }

        map_put(&c->stamps, slice_hash(slice_of(file->path)), status_stamp(file));
        if (result.state != FILE_UNCHANGED) {
            result.path = arena_strdup(c->memory, file->path);
            VEC_PUSH(&c->files, result);
        }
    }
}

/* It leaves out what the build may have made. One more than is listed shows that the list is cut short. */
static void add_untracked(checkout *c, const status *s, int64_t since_ns)
{
    for (size_t i = 0; i < git_diff_num_deltas(s->unstaged) && c->files.count <= MOST_LISTED_FILES; i++) {
        const git_diff_delta *delta = git_diff_get_delta(s->unstaged, i);
        const slice path = slice_of(delta->new_file.path);
        const char *name = arena_copy(&s->repo->memory, slice_head(path, path.size - slice_ends(path, "/")));
        if (delta->status == GIT_DELTA_UNTRACKED && !checkout_has_child(c, name) &&
            map_get(&c->stamps, slice_hash(path)) == NO_INDEX &&
            !is_recent(repository_stat(c->root, name).ctime_ns, since_ns)) {
            VEC_PUSH(&c->files, ((checkout_file){arena_copy(c->memory, path), .state = FILE_UNTRACKED}));
        }
    }
}

/* libgit2 1.5 frees a bad pointer once it has read an empty file for a patch, so that is given as a text.
 * `old` must outlive the patch. */
static git_patch *patch_of(const checkout *c, const status *s, git_diff *diff, size_t index, git_blob **old)
{
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    const char *path = delta->new_file.path;
    git_patch *patch = NULL;
    if (!delta->new_file.mode || delta->new_file.size > 0) {
        git_patch_from_diff(&patch, diff, index);
    } else if (!delta->old_file.mode || git_blob_lookup(old, s->repo->git, &delta->old_file.id) == 0) {
        const git_diff_options options = {GIT_DIFF_OPTIONS_VERSION, .max_size = LARGEST_PATCHED_FILE,
                                          .old_prefix = arena_printf(c->memory, "a/%s", c->prefix),
                                          .new_prefix = arena_printf(c->memory, "b/%s", c->prefix)};
        git_patch_from_blob_and_buffer(&patch, *old, path, "", 0, path, &options);
    }
    return patch;
}

static void add_to_patch(checkout *c, const status *s, git_diff *diff, size_t delta, checkout_file *file,
                         int64_t since_ns)
{
    const char *full = arena_printf(&s->repo->memory, "%s/%s", c->root, file->path);
    git_blob *old = NULL;
    git_buf text = {0};
    os_lease *lease = NULL;
    os_lease_take(&lease, full);

    /* A partial clone may lack the old content. A binary file would make `git apply` refuse the patch. */
    const bool is_left_out = c->patch.size > LARGEST_PATCH || content_is_filtered(s->repo, file->path);
    git_patch *patch = is_left_out ? NULL : patch_of(c, s, diff, delta, &old);
    if (!patch || (git_patch_get_delta(patch)->flags & GIT_DIFF_FLAG_BINARY) ||
        git_patch_to_buf(&text, patch) != 0) {
        c->has_more_patch = true;
    } else if (file->content.mode && is_recent(os_look(full).ctime_ns, since_ns)) {
        file->state = FILE_JUST_WRITTEN;
    } else {
        file->patch_offset = c->patch.size - file->patch_size;
        file->patch_size += text.size;
        buf_add(&c->patch, (slice){text.ptr, text.size});
    }

    os_lease_release(&lease);
    git_buf_dispose(&text);
    git_patch_free(patch);
    git_blob_free(old);
}

/* It is made without the index, which would hide some changes. Added files are then like untracked ones. */
static void make_patch(checkout *c, const status *s, int64_t since_ns)
{
    VEC(char *) paths = {0};
    map file_of_path = {0};
    for (uint32_t i = 0; i < c->files.count; i++) {
        const checkout_file *file = &c->files.items[i];
        if (file->state > FILE_CONFLICTED || file->state == FILE_STAGED ||
            checkout_has_child(c, file->path)) {
            continue;
        }
        if (paths.count == MOST_PATCHED_FILES || repository_stat(c->root, file->path).kind == OS_SPECIAL) {
            c->has_more_patch = true;
        } else {
            VEC_PUSH(&paths, (char *)file->path);
            map_put(&file_of_path, slice_hash(slice_of(file->path)), i);
        }
    }

    const git_diff_options options = {GIT_DIFF_OPTIONS_VERSION,
                                      GIT_DIFF_DISABLE_PATHSPEC_MATCH | GIT_DIFF_IGNORE_SUBMODULES |
                                          GIT_DIFF_SHOW_UNTRACKED_CONTENT | GIT_DIFF_RECURSE_UNTRACKED_DIRS,
                                      .pathspec = {paths.items, paths.count},
                                      .context_lines = 3,
                                      .max_size = LARGEST_PATCHED_FILE,
                                      .old_prefix = arena_printf(c->memory, "a/%s", c->prefix),
                                      .new_prefix = arena_printf(c->memory, "b/%s", c->prefix)};
    git_diff *diff = NULL;
    if (paths.count && (git_ignore_add_rule(s->repo->git, "!*") != 0 ||
                        git_diff_tree_to_workdir(&diff, s->repo->git, s->tree, &options) != 0)) {
        c->has_more_patch = true;
    }

    for (size_t i = 0; diff && i < git_diff_num_deltas(diff); i++) {
        const uint32_t file =
            map_get(&file_of_path, slice_hash(slice_of(git_diff_get_delta(diff, i)->new_file.path)));
        if (file != NO_INDEX) {
            add_to_patch(c, s, diff, i, &c->files.items[file], since_ns);
        }
    }
    git_diff_free(diff);
    map_free(&file_of_path);
    VEC_FREE(&paths);
}

static void scan_files(checkout *c, repository *repo, int64_t since_ns, bool with_patch)
{
    const int64_t now_ns = (os_wall_ms() + 1) * 1000000;
    status s;
    status_read(&s, c, repo, since_ns);
    add_tracked(c, &s, since_ns);
    if (with_patch) {
        make_patch(c, &s, since_ns);
    }

    if (s.error) {
        c->problem = arena_strdup(c->memory, s.error);
    } else {
        c->watched_since_ns = MIN_OF(since_ns, now_ns);
        checkout_find_clones(c, &s);
        if (s.index_error) {
            c->problem = arena_printf(
                c->memory, "libgit2 cannot read its index (%s), so added and deleted files are not known",
                s.index_error);
        } else {
            add_untracked(c, &s, since_ns);
        }
    }
    status_free(&s);
}

void checkout_scan(checkout *c, int64_t since_ns, bool with_patch)
{
    /* As for git, a submodule is trusted if its parent is. */
    repository repo = repository_open(c->root, c->kind != CHECKOUT_SUBMODULE);
    c->is_present = true;
    c->is_open = repo.git && c->head.is_known;
    c->latest = c->head;

    git_oid id;
    git_commit *commit = NULL;
    if (c->is_open && c->head.commit && git_oid_fromstr(&id, c->head.commit) == 0 &&
        git_commit_lookup(&commit, repo.git, &id) == 0) {
        c->subject = arena_strdup(c->memory, git_commit_summary(commit));
        c->tree = *git_commit_tree_id(commit);
        git_commit_free(commit);
    }

    if (c->is_open) {
        c->remote = remote_url(c->memory, &repo, remote_name(&repo, c->head.branch));
        c->is_shallow = git_repository_is_shallow(repo.git) == 1;
        scan_files(c, &repo, since_ns, with_patch);
    } else {
        c->problem = arena_strdup(c->memory, repo.git ? "its HEAD is damaged" : repo.error);
    }
    c->is_missed = !c->watched_since_ns;
    repository_close(&repo);
}
