#include "core/run/export.h"

#include "core/base/chars.h"
#include "core/base/map.h"
#include "core/base/path.h"
#include "core/text/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <string.h>

enum { DEEPEST = 4, LONGEST_NAME = 400, BLOCK = 1024 * 1024 };

static bool is_device(slice part)
{
    const slice stem = slice_trim(slice_split(&part, '.'));
    if (stem.size == 4 && ascii_is_digit(stem.data[3])) {
        return words_include("com lpt", slice_head(stem, 3));
    }
    return words_include("con prn aux nul conin$ conout$", stem);
}

bool export_is_safe_name(slice name)
{
    if (name.size == 0 || name.size > LONGEST_NAME) {
        return false;
    }
    for (size_t i = 0; i < name.size; i++) {
        if ((uint8_t)name.data[i] < ' ' || strchr("\\:*?\"<>|", name.data[i])) {
            return false;
        }
    }

    /* Windows drops a last dot or space. That rule covers "." and ".." too. */
    for (size_t depth = 0; name.size; depth++) {
        const slice part = slice_split(&name, '/');
        if (depth >= DEEPEST || !part.size || slice_ends(part, ".") || slice_ends(part, " ") ||
            is_device(part)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const export_plan *plan;
    struct archive *archive;
    const char *path;
    os_file draft;
    map names; /* of the files that are in the zip */
    buf block;
    buf *error;
} zip_writer;

static bool fail_to_write(const zip_writer *w)
{
    const int code = archive_errno(w->archive);
    const char *reason = code > 0 ? strerror(code) : archive_error_string(w->archive);
    buf_printf(w->error, "cannot write %s: %s", w->path, slice_of(reason).data);
    return false;
}

static bool write_header(const zip_writer *w, const char *name, uint64_t size, int64_t mtime_ns)
{
    enum { NS_PER_SECOND = 1000 * 1000 * 1000, OWNER_ONLY = 0600 };
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | OWNER_ONLY);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, (time_t)(mtime_ns / NS_PER_SECOND), 0);

    const int result = archive_write_header(w->archive, entry);
    archive_entry_free(entry);
    return result >= ARCHIVE_WARN || fail_to_write(w);
}

/* Closes `file`. One that grows meanwhile goes in up to the size that it has now. */
static bool add_file(zip_writer *w, os_file file, const char *name, int64_t mtime_ns)
{
    log_source source = {.file = file, .size = os_file_size(file)};
    source_read(&source, 0, BLOCK, &w->block);
    /* On Windows, the inspector cannot replace a document while it is open here. */
    if (source.size <= BLOCK) {
        os_close(file);
        source = (log_source){.file = OS_NO_FILE, .size = w->block.size};
    }

    bool is_added = write_header(w, name, source.size, mtime_ns);
    for (uint64_t offset = 0; is_added && offset < source.size; offset += w->block.size) {
        if (offset) {
            source_read(&source, offset, BLOCK, &w->block);
        }
        if (!w->block.size) {
            buf_printf(w->error, "cannot write %s: %s cannot be read to its end", w->path, name);
            is_added = false;
        } else {
            is_added = archive_write_data(w->archive, w->block.data, w->block.size) >= 0 || fail_to_write(w);
        }
    }
    os_close(source.file);
    return is_added;
}

/* Never the tap's library, a document's draft, an earlier export, or secrets on their way to a helper. Of the
 * run's own files, a fingerprint lets a weak password be guessed, and two serve only a running build. */
static bool is_left_out(const export_plan *plan, const char *dir, slice name)
{
    static const char *const endings[] = {".dll", ".so", ".new", ".zip", ".private"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (slice_ends(name, endings[i])) {
            return true;
        }
    }

    const bool is_private = slice_ends(name, RUN_FILE_FINGERPRINTS) || slice_is(name, RUN_FILE_ANSWER) ||
                            slice_is(name, RUN_FILE_RESERVE) ||
                            (plan->leaves_out_patch &&
                             (slice_is(name, RUN_FILE_PATCH) || slice_is(name, RUN_FILE_UNPUSHED_PATCH)));
    return slice_is(name, RUN_FILE_UNPACKED) || (dir == plan->run_dir && is_private);
}

static bool add_folder(zip_writer *w, const char *dir, const char *prefix);

static bool add_path(zip_writer *w, const char *path, const char *name)
{
    os_file_info info;
    const uint64_t key = slice_hash(slice_of(name));
    if (!export_is_safe_name(slice_of(name)) || map_get(&w->names, key) != NO_INDEX ||
        !os_stat(path, &info) || info.is_stream) {
        return true;
    }
    if (info.is_dir) {
        return add_folder(w, path, name);
    }

    map_put(&w->names, key, 0);
    const size_t error_size = w->error->size;
    const os_file file = os_open(path, OS_READ, w->error);
    if (file != OS_NO_FILE) {
        return add_file(w, file, name, info.mtime_ns);
    }
    /* A live run's temporary files may go at any moment. */
    const bool is_gone = !os_stat(path, &info);
    if (is_gone) {
        buf_set_size(w->error, error_size);
    }
    return is_gone;
}

static bool add_entry(zip_writer *w, const char *dir, const char *prefix, const char *base)
{
    char *path = path_join(dir, base);
    char *name = path_join(prefix, base);
    const bool is_added = is_left_out(w->plan, dir, slice_of(base)) || add_path(w, path, name);
    free(name);
    free(path);
    return is_added;
}

static bool add_folder(zip_writer *w, const char *dir, const char *prefix)
{
    /* These point into the others, so in a live run they are taken first. */
    static const char *const first[] = {RUN_FILE_META, RUN_FILE_KEEPER, RUN_FILE_INSPECTOR, RUN_FILE_JOURNAL};
    bool is_added = true;
    for (size_t i = 0; is_added && dir == w->plan->run_dir && i < COUNT_OF(first); i++) {
        is_added = add_entry(w, dir, prefix, first[i]);
    }

    os_name_list names = os_list_dir(dir);
    for (size_t i = 0; is_added && i < names.count; i++) {
        is_added = add_entry(w, dir, prefix, names.items[i]);
    }
    os_name_list_free(&names);
    return is_added;
}

/* The id of a run that came from an export may be anything. */
static const char *top_folder(const char *run_id)
{
    const slice id = slice_of(run_id);
    const bool is_usable = export_is_safe_name(id) && !slice_has(id, "/") && id.size < LONGEST_NAME / 4 &&
                           text_ascii_size(id) == id.size;
    return is_usable ? run_id : "run";
}

static bool write_zip(zip_writer *w, const export_plan *plan)
{
    /* The fastest level also packs too loosely for a real log to be taken for a zip bomb. */
    if (archive_write_set_format_zip(w->archive) != ARCHIVE_OK ||
        archive_write_set_options(w->archive, "compression=deflate,compression-level=1") != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(w->archive, 1) != ARCHIVE_OK ||
        archive_write_open_fd(w->archive, w->draft) != ARCHIVE_OK) {
        return fail_to_write(w);
    }

    const char *prefix = top_folder(plan->id);
    if (!add_folder(w, plan->made_dir, prefix) || (plan->run_dir && !add_folder(w, plan->run_dir, prefix))) {
        return false;
    }
    return archive_write_close(w->archive) == ARCHIVE_OK || fail_to_write(w);
}

bool export_write(const export_plan *plan, const char *path, buf *error)
{
    /* The finished zip is renamed over the path, which must not happen to a device. */
    os_file_info info;
    if (os_stat(path, &info) && (info.is_dir || info.is_stream)) {
        buf_printf(error, "%s: is %s; name a file, such as run.zip", path,
                   info.is_dir ? "a folder" : "a pipe or a device");
        return false;
    }

    buf draft = {0};
    buf reason = {0};
    buf_printf(&draft, "%s.%08" PRIx32 ".new", path, os_random());
    zip_writer w = {plan, archive_write_new(), path, os_open(draft.data, OS_REPLACE, &reason),
                    .error = error};
    if (w.draft == OS_NO_FILE) {
        buf_printf(error, "cannot write %s%s", path, slice_from(buf_slice(&reason), draft.size).data);
    }
    const bool is_whole = w.draft != OS_NO_FILE && write_zip(&w, plan);
    archive_write_free(w.archive);
    os_close(w.draft);

    if (!is_whole) {
        os_remove(draft.data);
    }
    const bool is_written = is_whole && os_replace_with(path, draft.data, error);
    map_free(&w.names);
    buf_free(&w.block);
    buf_free(&reason);
    buf_free(&draft);
    return is_written;
}
