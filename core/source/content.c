#include "core/source/content.h"

#include <string.h>

/* A larger file is hashed as a stream. */
enum { LARGEST_IN_MEMORY = 8 * 1024 * 1024 };

content_reader content_reader_for(git_repository *repo, const char *root)
{
    buf value = {0};
    /* Git for Windows keeps core.autocrlf in a file beside the program, which need not be on our PATH. */
    const content_reader reader = {
        repo,
        root,
        .trusts_modes = !os_is_windows() && repository_flag(repo, "core.filemode", true),
        .has_links = repository_flag(repo, "core.symlinks", !os_is_windows()),
        .knows_line_ends = !os_is_windows() || repository_setting(repo, "core.autocrlf", &value),
    };
    buf_free(&value);
    return reader;
}

uint32_t content_mode(const content_reader *reader, const os_entry *found, uint32_t known_mode)
{
    if (found->kind != OS_PLAIN_FILE) {
        return found->kind == OS_LINK ? GIT_FILEMODE_LINK : 0;
    }
    if (known_mode == GIT_FILEMODE_LINK && !reader->has_links) {
        return known_mode;
    }
    const bool executable =
        reader->trusts_modes ? found->is_executable : known_mode == GIT_FILEMODE_BLOB_EXECUTABLE;
    return executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

bool content_is_filtered(const content_reader *reader, const char *path)
{
    static const char *names[] = {"filter", "working-tree-encoding"};
    const char *values[COUNT_OF(names)] = {0};
    repository_index(reader->repo);
    return git_attr_get_many(values, reader->repo, 0, path, COUNT_OF(names), names) != 0 ||
           GIT_ATTR_HAS_VALUE(values[0]) || GIT_ATTR_HAS_VALUE(values[1]);
}

static bool hashes_to(slice bytes, const git_oid *wanted, git_oid *id)
{
    return git_odb_hash(id, bytes.size ? bytes.data : "", bytes.size, GIT_OBJECT_BLOB) == 0 &&
           git_oid_equal(id, wanted);
}

static bool converts_to(const content_reader *reader, const char *path, slice bytes, const git_oid *wanted,
                        git_oid *id)
{
    git_filter_list *filters = NULL;
    git_buf converted = {0};
    repository_index(reader->repo);
    const bool same = git_filter_list_load(&filters, reader->repo, NULL, path, GIT_FILTER_TO_ODB,
                                           GIT_FILTER_ALLOW_UNSAFE) == 0 &&
                      filters &&
                      git_filter_list_apply_to_buffer(&converted, filters, bytes.data, bytes.size) == 0 &&
                      hashes_to((slice){converted.ptr, converted.size}, wanted, id);
    git_buf_dispose(&converted);
    git_filter_list_free(filters);
    return same;
}

static bool differs_in_line_ends(slice bytes, const git_oid *wanted)
{
    buf plain = {0};
    for (size_t end; (end = slice_find(bytes, slice_of("\r\n"))) != SLICE_NOT_FOUND;) {
        buf_add(&plain, slice_head(bytes, end));
        bytes = slice_from(bytes, end + 1);
    }
    buf_add(&plain, bytes);
    git_oid id;
    const bool same = hashes_to(buf_slice(&plain), wanted, &id);
    buf_free(&plain);
    return same;
}

static content_verdict compare_link(const char *full, const content_known *known, git_oid *id)
{
    buf target = {0};
    const bool read = os_read_link(full, &target);
    for (size_t i = 0; os_is_windows() && i < target.size; i++) {
        target.data[i] = (char)(target.data[i] == '\\' ? '/' : target.data[i]);
    }
    const bool same = read && hashes_to(buf_slice(&target), &known->id, id);
    buf_free(&target);
    return same ? CONTENT_SAME : read ? CONTENT_DIFFERENT : CONTENT_UNSURE;
}

static content_verdict compare_large(const content_reader *reader, const char *path, const char *full,
                                     const content_known *known, git_oid *id)
{
    os_lease *lease = NULL;
    os_lease_take(&lease, full);
    bool is_hashed = git_odb_hashfile(id, full, GIT_OBJECT_BLOB) == 0;
    if (is_hashed && !git_oid_equal(id, &known->id)) {
        repository_index(reader->repo);
        is_hashed = git_repository_hashfile(id, reader->repo, path, GIT_OBJECT_BLOB, NULL) == 0;
    }
    os_lease_release(&lease);
    if (!is_hashed) {
        return CONTENT_UNSURE;
    }
    return git_oid_equal(id, &known->id) ? CONTENT_SAME : CONTENT_DIFFERENT;
}

static content_verdict compare_small(const content_reader *reader, const char *path, const char *full,
                                     const content_known *known, git_oid *id)
{
    buf content = {0};
    content_verdict verdict = CONTENT_DIFFERENT;
    if (!os_read_file(full, LARGEST_IN_MEMORY, &content, NULL)) {
        verdict = CONTENT_UNSURE;
    } else if (hashes_to(buf_slice(&content), &known->id, id) ||
               (content.size && converts_to(reader, path, buf_slice(&content), &known->id, id))) {
        verdict = CONTENT_SAME;
    } else if (differs_in_line_ends(buf_slice(&content), &known->id)) {
        /* If git itself left it at this size, then git converts it. */
        verdict = content.size == known->size ? CONTENT_SAME
                  : reader->knows_line_ends   ? CONTENT_DIFFERENT
                                              : CONTENT_UNSURE;
    }
    buf_free(&content);
    return verdict;
}

content_verdict content_compare(const content_reader *reader, const char *path, const os_entry *found,
                                const content_known *known, git_oid *id)
{
    memset(id, 0, sizeof *id);
    if (found->kind != OS_PLAIN_FILE && found->kind != OS_LINK) {
        return found->kind == OS_UNREADABLE ? CONTENT_UNSURE : CONTENT_DIFFERENT;
    }
    char *full = head_path(reader->root, path);
    content_verdict verdict = found->kind == OS_LINK ? compare_link(full, known, id)
                              : found->size > LARGEST_IN_MEMORY
                                  ? compare_large(reader, path, full, known, id)
                                  : compare_small(reader, path, full, known, id);
    free(full);
    if (verdict == CONTENT_SAME) {
        *id = known->id;
    } else if (found->kind == OS_PLAIN_FILE && known->mode == GIT_FILEMODE_LINK) {
        /* Wine and network shares show a link as the file that it leads to. */
        verdict = os_is_windows() && repository_flag(reader->repo, "core.symlinks", true) ? CONTENT_UNSURE
                                                                                          : verdict;
    } else if (found->kind == OS_PLAIN_FILE && content_is_filtered(reader, path)) {
        /* Like git, we take a new size as proof. For the rest, git would run the filter. */
        verdict = known->size && known->size != (uint32_t)found->size ? CONTENT_DIFFERENT : CONTENT_UNSURE;
    }
    return verdict;
}
