/* Whether a file in the working tree holds what a blob does. libgit2's own answer would be wrong for a
 * filter that it lacks, and for line ends that git converts by a setting that libgit2 does not find. */
#include "core/source/checkout.h"

#include <string.h>

enum { LARGEST_TEXT_FILE = 8 * 1024 * 1024 };

/* The mode that git would give the file. Zero for what it cannot track. */
static uint32_t mode_of(const status *s, const os_entry *found, uint32_t known_mode)
{
    if (found->kind != OS_PLAIN_FILE) {
        return found->kind == OS_LINK ? GIT_FILEMODE_LINK : 0;
    }
    if (known_mode == GIT_FILEMODE_LINK && !repository_flag(s->repo, "core.symlinks", !os_is_windows())) {
        return known_mode;
    }
    bool is_executable = known_mode == GIT_FILEMODE_BLOB_EXECUTABLE;
    if (found->is_executable != is_executable && !os_is_windows() &&
        repository_flag(s->repo, "core.filemode", true)) {
        is_executable = found->is_executable;
    }
    return is_executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

/* Not every git records fractions of a second, and Windows has them in hundreds of nanoseconds. */
static bool is_same_time(git_index_time recorded, int64_t ns)
{
    return (uint32_t)recorded.seconds == (uint32_t)(ns / 1000000000) &&
           (recorded.nanoseconds == 0 || recorded.nanoseconds / 100 == (uint32_t)(ns % 1000000000 / 100));
}

/* A file that is as new as the index may have changed again within one tick of the clock. */
static bool is_unchanged_since_indexed(const status *s, const git_index_entry *entry, const os_entry *found)
{
    return entry && found->size && entry->file_size == (uint32_t)found->size &&
           is_same_time(entry->mtime, found->mtime_ns) && found->mtime_ns < s->index_file.mtime_ns &&
           (os_is_windows() || is_same_time(entry->ctime, found->ctime_ns) ||
            !repository_flag(s->repo, "core.trustctime", true));
}

bool content_is_filtered(const repository *repo, const char *path)
{
    static const char *names[] = {"filter", "working-tree-encoding"};
    const char *values[COUNT_OF(names)] = {0};
    return git_attr_get_many(values, repo->git, 0, path, COUNT_OF(names), names) != 0 ||
           GIT_ATTR_HAS_VALUE(values[0]) || GIT_ATTR_HAS_VALUE(values[1]);
}

/* git_repository_hashfile would fail under core.safecrlf. */
static bool hash_file(const status *s, const status_file *file, const git_oid *wanted, git_oid *id)
{
    if (file->found.kind == OS_LINK) {
        buf target = {0};
        const bool is_read = os_read_link(file->full_path, &target);
        const char *text = repository_git_path(&s->repo->memory, buf_slice(&target));
        buf_free(&target);
        return is_read && git_odb_hash(id, text, strlen(text), GIT_OBJECT_BLOB) == 0;
    }

    git_filter_list *filters = NULL;
    git_buf text = {0};
    os_lease *lease = NULL;
    os_lease_take(&lease, file->full_path);
    bool is_hashed = git_odb_hashfile(id, file->full_path, GIT_OBJECT_BLOB) == 0;
    if (is_hashed && !git_oid_equal(id, wanted) &&
        git_filter_list_load(&filters, s->repo->git, NULL, file->path, GIT_FILTER_TO_ODB,
                             GIT_FILTER_ALLOW_UNSAFE) == 0 &&
        filters) {
        is_hashed = git_filter_list_apply_to_file(&text, filters, s->repo->git, file->path) == 0 &&
                    git_odb_hash(id, text.ptr, text.size, GIT_OBJECT_BLOB) == 0;
    }
    os_lease_release(&lease);
    git_buf_dispose(&text);
    git_filter_list_free(filters);
    return is_hashed;
}

static bool differs_only_in_line_ends(const char *full, const git_oid *wanted)
{
    buf text = {0};
    os_read_file(full, LARGEST_TEXT_FILE, &text, NULL);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '\r' || text.data[i + 1] != '\n') {
            text.data[size++] = text.data[i];
        }
    }

    git_oid id;
    const bool same = size < text.size && git_odb_hash(&id, text.data, size, GIT_OBJECT_BLOB) == 0 &&
                      git_oid_equal(&id, wanted);
    buf_free(&text);
    return same;
}

/* For a plain file whose hash is not the known one. */
static content_verdict judge_other_hash(const status *s, const status_file *file, const file_content *known)
{
    const bool is_same_size = known->size == (uint32_t)file->found.size;
    if (content_is_filtered(s->repo, file->path)) {
        /* Like git, we take a new size as proof. Otherwise git would run the filter. */
        return known->size && !is_same_size ? CONTENT_DIFFERENT : CONTENT_UNSURE;
    }
    if (!differs_only_in_line_ends(file->full_path, &known->id)) {
        return CONTENT_DIFFERENT;
    }
    /* If git itself left it at this size, then git converts it. */
    if (is_same_size) {
        return CONTENT_SAME;
    }

    /* Git for Windows keeps core.autocrlf in a file beside the program, which need not be on our PATH. */
    const bool knows_setting = !os_is_windows() || repository_setting(s->repo, "core.autocrlf");
    return knows_setting ? CONTENT_DIFFERENT : CONTENT_UNSURE;
}

content_verdict content_compare(const status *s, const status_file *file, const file_content *known,
                                file_content *now)
{
    const os_entry *found = &file->found;
    *now = (file_content){.mode = mode_of(s, found, known->mode), .size = (uint32_t)found->size};
    if (!now->mode) {
        return found->kind == OS_UNREADABLE ? CONTENT_UNSURE : CONTENT_DIFFERENT;
    }

    content_verdict verdict = CONTENT_DIFFERENT;
    if (known == &file->committed &&
        (file->matches_index || is_unchanged_since_indexed(s, file->entry, found))) {
        now->id = file->entry->id;
    } else if (!hash_file(s, file, &known->id, &now->id)) {
        verdict = CONTENT_UNSURE;
    } else if (found->kind == OS_PLAIN_FILE && !git_oid_equal(&now->id, &known->id)) {
        verdict = judge_other_hash(s, file, known);
    }

    if (git_oid_equal(&now->id, &known->id) && !git_oid_is_zero(&now->id)) {
        verdict = CONTENT_SAME;
    } else if (found->kind == OS_PLAIN_FILE && known->mode == GIT_FILEMODE_LINK && os_is_windows() &&
               repository_flag(s->repo, "core.symlinks", true)) {
        /* Wine and network shares show a link as the file that it leads to. */
        return CONTENT_UNSURE;
    }
    return now->mode == known->mode ? verdict : CONTENT_DIFFERENT;
}
