#include "core/run/export.h"

#include "core/base/path.h"
#include "core/formats/archive.h"

#include <string.h>

/* The fastest level. It also packs too loosely for a real log to be taken for a zip bomb. */
enum { DEFLATE_LEVEL = 1 };
enum { DEEPEST = 4, LONGEST_NAME = 400, SMALL_FILE = 1024 * 1024 };

static bool is_device(slice part)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    const slice stem = slice_trim(slice_split(&part, '.'));
    bool is_one =
        stem.size == 4 && stem.data[3] >= '0' && stem.data[3] <= '9' &&
        (slice_find_folded(stem, slice_of("com")) == 0 || slice_find_folded(stem, slice_of("lpt")) == 0);
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        is_one |= slice_equal_folded(stem, slice_of(devices[i]));
    }
    return is_one;
}

bool export_is_safe_name(slice name)
{
    bool is_safe = name.size > 0 && name.size <= LONGEST_NAME;
    for (size_t i = 0; is_safe && i < name.size; i++) {
        is_safe = (uint8_t)name.data[i] >= ' ' && !strchr("\\:*?\"<>|", name.data[i]);
    }
    /* Windows drops a last dot or space. That rule covers "." and ".." too. */
    for (size_t depth = 0; is_safe && name.size; depth++) {
        const slice part = slice_split(&name, '/');
        is_safe = depth < DEEPEST && part.size && !slice_ends(part, ".") && !slice_ends(part, " ") &&
                  !is_device(part);
    }
    return is_safe;
}

/* A file up to the size that it had when it was listed. */
typedef struct {
    os_file
        file; /* closed at once if it is small, since the inspector cannot replace an open one on Windows */
    buf content;
    uint64_t size;
    uint64_t offset;
    time_t mtime;
    zip_error_t error;
} snapshot;

static zip_int64_t read_snapshot(snapshot *s, void *data, zip_uint64_t room)
{
    const size_t wanted = (size_t)MIN_OF(room, s->size - s->offset);
    if (s->file == OS_NO_FILE) {
        memcpy(data, buf_text(&s->content) + s->offset, wanted);
    } else if (os_read_at(s->file, s->offset, data, wanted) != wanted) {
        zip_error_set(&s->error, ZIP_ER_EOF, 0);
        return -1;
    }
    s->offset += wanted;
    return (zip_int64_t)wanted;
}

static void free_snapshot(snapshot *s)
{
    os_close(s->file);
    buf_free(&s->content);
    zip_error_fini(&s->error);
    free(s);
}

static zip_int64_t serve_snapshot(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    snapshot *s = context;
    zip_stat_t *stat = data;
    switch (command) {
    case ZIP_SOURCE_READ:
        return read_snapshot(s, data, size);
    case ZIP_SOURCE_STAT:
        zip_stat_init(stat);
        stat->valid = ZIP_STAT_SIZE | ZIP_STAT_MTIME;
        stat->size = s->size;
        stat->mtime = s->mtime;
        return sizeof *stat;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&s->error, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_FREE:
        free_snapshot(s);
        return 0;
    default:
        s->offset = 0;
        return 0;
    }
}

static bool add_file(zip_t *archive, const char *path, const char *name, const os_file_info *info, buf *error)
{
    enum { NS_PER_SECOND = 1000 * 1000 * 1000, OWNER_ONLY_FILE = 0100600 };
    const os_file file = os_open(path, OS_READ, error);
    if (file == OS_NO_FILE) {
        return false;
    }
    snapshot *s = mem_alloc(1, sizeof *s);
    *s = (snapshot){file, .size = os_file_size(file), .mtime = (time_t)(info->mtime_ns / NS_PER_SECOND)};
    zip_error_init(&s->error);
    if (s->size <= SMALL_FILE) {
        s->size = os_read_at(file, 0, buf_room(&s->content, (size_t)s->size), (size_t)s->size);
        os_close(file);
        s->file = OS_NO_FILE;
    }
    zip_source_t *source = zip_source_function(archive, serve_snapshot, s);
    const zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index >= 0) {
        zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, DEFLATE_LEVEL);
        zip_file_set_external_attributes(archive, (zip_uint64_t)index, 0, ZIP_OPSYS_UNIX,
                                         (zip_uint32_t)OWNER_ONLY_FILE << 16);
        return true;
    }
    buf_printf(error, "%s: %s", path, zip_strerror(archive));
    if (source) {
        zip_source_free(source);
    } else {
        free_snapshot(s);
    }
    return false;
}

static bool add_folder(zip_t *archive, const char *dir, const char *prefix, buf *error);

static bool add_entry(zip_t *archive, const char *dir, const char *prefix, const char *own, buf *error)
{
    const slice base = slice_of(own);
    char *path = path_join(dir, own);
    char *name = path_join(prefix, own);
    os_file_info info;
    /* Not the tap's library, a document's draft, an earlier export, or secrets on their way to a helper. */
    const bool is_wanted = !slice_ends(base, ".dll") && !slice_ends(base, ".so") &&
                           !slice_ends(base, ".new") && !slice_ends(base, ".zip") &&
                           !slice_ends(base, ".private") && !slice_is(base, RUN_FILE_UNPACKED) &&
                           export_is_safe_name(slice_of(name)) && zip_name_locate(archive, name, 0) < 0 &&
                           os_stat(path, &info) && !info.is_stream;
    const size_t error_size = error->size;
    bool is_added = !is_wanted || (info.is_dir ? add_folder(archive, path, name, error)
                                               : add_file(archive, path, name, &info, error));
    /* A live run's passing files may go at any moment. */
    if (!is_added && !os_stat(path, &info)) {
        buf_set_size(error, error_size);
        is_added = true;
    }
    free(name);
    free(path);
    return is_added;
}

static bool add_folder(zip_t *archive, const char *dir, const char *prefix, buf *error)
{
    os_name_list names = os_list_dir(dir);
    bool is_added = true;
    for (size_t i = 0; is_added && i < names.count; i++) {
        is_added = add_entry(archive, dir, prefix, names.items[i], error);
    }
    os_name_list_free(&names);
    return is_added;
}

static zip_t *create(const char *path, buf *error)
{
    os_file_info info;
    /* libzip renames a finished file over the path, which must not happen to a device. */
    if (os_stat(path, &info) && (info.is_dir || info.is_stream)) {
        buf_printf(error, "%s: is %s; name a file, such as run.zip", path,
                   info.is_dir ? "a folder" : "a pipe or a device");
        return NULL;
    }
    int code = 0;
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (!archive) {
        zip_error_t reason;
        zip_error_init_with_code(&reason, code);
        buf_printf(error, "cannot write %s: %s", path, zip_error_strerror(&reason));
        zip_error_fini(&reason);
    }
    return archive;
}

/* A fingerprint lets a weak password be guessed, and the others serve only a build that runs. */
static bool stays_behind(const export_plan *plan, slice name)
{
    return slice_ends(name, RUN_FILE_FINGERPRINTS) || slice_is(name, RUN_FILE_ANSWER) ||
           slice_is(name, RUN_FILE_RESERVE) || (plan->leaves_out_patch && slice_is(name, RUN_FILE_PATCH));
}

static bool add_run(zip_t *archive, const export_plan *plan, const char *prefix, buf *error)
{
    /* These point into the others, so in a live run they are taken first. */
    static const char *const first[] = {RUN_FILE_META, RUN_FILE_KEEPER, RUN_FILE_INSPECTOR, RUN_FILE_JOURNAL};
    bool is_added = true;
    for (size_t i = 0; is_added && i < COUNT_OF(first); i++) {
        is_added = add_entry(archive, plan->run_dir, prefix, first[i], error);
    }
    os_name_list names = os_list_dir(plan->run_dir);
    for (size_t i = 0; is_added && i < names.count; i++) {
        is_added = stays_behind(plan, slice_of(names.items[i])) ||
                   add_entry(archive, plan->run_dir, prefix, names.items[i], error);
    }
    os_name_list_free(&names);
    return is_added;
}

bool export_write(const export_plan *plan, const char *path, buf *error)
{
    const slice id = slice_of(plan->id);
    const char *prefix =
        export_is_safe_name(id) && !slice_has(id, "/") && id.size < LONGEST_NAME / 4 ? id.data : "run";
    zip_t *archive = create(path, error);
    bool is_written = archive && add_folder(archive, plan->made_dir, prefix, error) &&
                      (!plan->run_dir || add_run(archive, plan, prefix, error));
    if (is_written && zip_close(archive) != 0) {
        buf_printf(error, "cannot write %s: %s", path, zip_strerror(archive));
        is_written = false;
    }
    if (archive && !is_written) {
        zip_discard(archive);
    }
    return is_written;
}
