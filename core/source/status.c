/* libgit2 compares the commit with the index, and the index with the working tree. */
#include "core/source/checkout.h"

#include <git2/sys/filter.h>
#include <git2/sys/repository.h>
#include <string.h>

enum { MOST_TRIES = 8 };

static bool is_hidden(const git_index_entry *entry)
{
    return (entry->flags & GIT_INDEX_ENTRY_VALID) || (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

static status_file *add_file(status *s, const char *path)
{
    const uint64_t key = slice_hash(slice_of(path));
    if (map_get(&s->file_of_path, key) == NO_INDEX) {
        const git_index_entry *entry = git_index_get_bypath(s->index, path, 0);
        const char *full = arena_printf(&s->repo->memory, "%s/%s", s->checkout->root, path);
        status_file file = {full + strlen(s->checkout->root) + 1, full, os_look(full), .entry = entry};
        if (entry) {
            file.committed = (file_content){entry->id, entry->mode, entry->file_size};
            file.is_submodule = entry->mode == GIT_FILEMODE_COMMIT;
            file.is_sparse = entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
            file.is_hidden = is_hidden(entry);
        }
        map_put(&s->file_of_path, key, (uint32_t)s->files.count);
        VEC_PUSH(&s->files, file);
    }
    return &s->files.items[map_get(&s->file_of_path, key)];
}

static bool read_index(status *s)
{
    const char *path = arena_printf(&s->repo->memory, "%sindex", git_repository_path(s->repo->git));
    os_lease *lease = NULL;
    s->index_file = os_look(path);
    os_lease_take(&lease, path);
    if (s->index_file.kind == OS_SPECIAL) {
        s->index_error = "it is not a regular file";
    } else if (git_repository_index(&s->index, s->repo->git) != 0) {
        s->index_error = arena_strdup(&s->repo->memory, repository_error());
    }
    os_lease_release(&lease);
    s->index_file.ctime_ns = os_look(path).ctime_ns;

    return s->index ||
           (git_index_new(&s->index) == 0 && git_repository_set_index(s->repo->git, s->index) == 0 &&
            (!s->tree || git_index_read_tree(s->index, s->tree) == 0));
}

static bool add_staged(status *s)
{
    const git_diff_options options = {GIT_DIFF_OPTIONS_VERSION, GIT_DIFF_INCLUDE_TYPECHANGE,
                                      .ignore_submodules = GIT_SUBMODULE_IGNORE_NONE};
    git_diff *diff = NULL;
    if (git_diff_tree_to_index(&diff, s->repo->git, s->tree, s->index, &options) != 0) {
        return false;
    }

    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        status_file *file = add_file(s, delta->old_file.path);
        file->committed = (file_content){delta->old_file.id, delta->old_file.mode, 0};
        file->is_submodule |= !file->entry && delta->old_file.mode == GIT_FILEMODE_COMMIT;
        file->is_staged = true;
        file->is_conflicted = delta->status == GIT_DELTA_CONFLICTED;
    }
    git_diff_free(diff);
    return true;
}

/* Adds the files that libgit2 would not report, or would read again and again. */
static void add_unreported(status *s, int64_t since_ns)
{
    const checkout *c = s->checkout;
    for (size_t i = 0; i < git_index_entrycount(s->index); i++) {
        const git_index_entry *entry = git_index_get_byindex(s->index, i);
        const int64_t written_ns = entry->mtime.seconds * INT64_C(1000000000) + entry->mtime.nanoseconds;
        if (entry->mode == GIT_FILEMODE_COMMIT || entry->mode == GIT_FILEMODE_LINK ||
            written_ns >= since_ns || is_hidden(entry) ||
            (c->stamps.count && map_get(&c->stamps, slice_hash(slice_of(entry->path))) != NO_INDEX)) {
            add_file(s, entry->path);
        }
    }

    for (size_t i = 0; i < c->files.count; i++) {
        if (c->files.items[i].state != FILE_UNTRACKED) {
            add_file(s, c->files.items[i].path)->at_start = &c->files.items[i];
        }
    }
}

/* We compare the listed files ourselves, so libgit2 is told to skip them. This stays in memory. */
static void skip_listed(status *s)
{
    for (size_t i = 0; i < s->files.count; i++) {
        status_file *file = &s->files.items[i];
        file->matches_index = false;
        if (file->entry && !file->is_hidden) {
            git_index_entry skipped = *file->entry;
            skipped.flags |= GIT_INDEX_ENTRY_VALID;
            git_index_add(s->index, &skipped);
        }
    }
}

/* libgit2 reads a file if its times are not those in the index, and reports nothing if the content is the
 * same. But first it asks each filter about the file. This filter changes nothing, and notes the question. */
typedef struct {
    git_filter filter;
    status *status;
    os_lease *lease; /* for the latest file */
} read_observer;

static int note_read(git_filter *self, void **payload, const git_filter_source *source,
                     const char **attributes)
{
    (void)payload, (void)attributes;
    read_observer *observer = (read_observer *)self;
    status *s = observer->status;
    const git_index_entry *entry = git_index_get_bypath(s->index, git_filter_source_path(source), 0);
    if (entry) {
        status_file *file = add_file(s, entry->path);
        file->matches_index = true;
        os_lease_release(&observer->lease);
        os_lease_take(&observer->lease, file->full_path);
    }
    return GIT_PASSTHROUGH;
}

static bool is_behind_link(const status *s, const status_file *file)
{
    bool found = false;
    for (const char *slash = file->path; !found && (slash = strchr(slash + 1, '/')) != NULL;) {
        const slice folder = {file->full_path, (size_t)(slash - file->full_path)};
        found = os_look(arena_copy(&s->repo->memory, folder)).kind == OS_LINK;
    }
    return found;
}

/* Each difference is noted as it is found, so that it counts even if the diff fails later. */
static int note_delta(const git_diff *diff, const git_diff_delta *delta, const char *pathspec, void *context)
{
    (void)diff, (void)pathspec;
    if (delta->status != GIT_DELTA_UNTRACKED && delta->status != GIT_DELTA_IGNORED) {
        status_file *file = add_file(context, delta->old_file.path);
        file->matches_index = false;
        /* libgit2 also calls a file deleted if it may not list the folder. */
        file->is_behind_link = delta->status == GIT_DELTA_DELETED && is_behind_link(context, file);
    }
    return 0;
}

static bool add_unstaged(status *s)
{
    git_diff_options options = {GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_IGNORE_SUBMODULES |
                                         GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_INCLUDE_IGNORED,
                                .notify_cb = note_delta, .payload = s};
    /* Only the first scan needs to know what an untracked folder holds. */
    if (s->checkout->watched_since_ns) {
        options.flags |= GIT_DIFF_ENABLE_FAST_UNTRACKED_DIRS;
    }

    read_observer observer = {{GIT_FILTER_VERSION, .check = note_read}, s, NULL};
    if (git_filter_register("observer", &observer.filter, 0) != 0) {
        return false;
    }

    /* The diff ends at a file that is unreadable or changes while it is read, and in an untracked folder that
     * is too deep. The next try skips those. */
    skip_listed(s);
    for (int i = 0; i < MOST_TRIES; i++) {
        if (git_diff_index_to_workdir(&s->unstaged, s->repo->git, s->index, &options) == 0) {
            break;
        }
        skip_listed(s);
        options.flags |= GIT_DIFF_ENABLE_FAST_UNTRACKED_DIRS;
    }
    git_filter_unregister("observer");
    os_lease_release(&observer.lease);
    return s->unstaged != NULL;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const status_file *)a)->path, ((const status_file *)b)->path);
}

void status_read(status *s, const checkout *c, repository *repo, int64_t since_ns)
{
    *s = (status){.checkout = c, .repo = repo};
    if (!repo->git || (c->head.commit && git_tree_lookup(&s->tree, repo->git, &c->tree) != 0) ||
        !read_index(s) || !add_staged(s)) {
        s->error =
            arena_printf(&repo->memory, "the files of its commit cannot be listed (%s)", repository_error());
        return;
    }

    add_unreported(s, since_ns);
    if (!add_unstaged(s)) {
        s->error = arena_printf(&repo->memory, "not all of its files can be read (%s)", repository_error());
    }
    map_free(&s->file_of_path);
    if (s->files.count) {
        qsort(s->files.items, s->files.count, sizeof *s->files.items, by_path);
    }
}

void status_free(status *s)
{
    git_diff_free(s->unstaged);
    git_index_free(s->index);
    git_tree_free(s->tree);
    VEC_FREE(&s->files);
}

int64_t status_changed_ns(const status_file *file)
{
    char *path = mem_strdup(file->full_path);
    os_entry entry = os_look(path);
    for (char *slash; entry.kind == OS_ABSENT && (slash = strrchr(path, '/')) != NULL;) {
        *slash = '\0';
        entry = os_look(path);
    }
    free(path);
    return entry.ctime_ns;
}

uint32_t status_stamp(const status_file *file)
{
    const os_entry *found = &file->found;
    const int64_t facts[] = {found->kind, (int64_t)found->size, found->mtime_ns, found->ctime_ns};
    const size_t size = found->kind == OS_FOLDER ? sizeof facts[0] : sizeof facts;
    return 1 + (uint32_t)(slice_hash((slice){(const char *)facts, size}) % (NO_INDEX - 1));
}
