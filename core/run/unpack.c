/* Opens an exported run. The zip comes from someone else, so nothing in it is trusted. */
#include "core/run/export.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/formats/archive.h"
#include "core/run/catalog.h"
#include "core/text/text.h"

#include <inttypes.h>
#include <string.h>

#define COPIES_FOLDER "unpacked"
#define LOCK_FILE "lock"

enum { MOST_FILES = 10 * 1000, MOST_RATIO = 250, ANY_RATIO_BYTES = 128 << 20, SPARE_BYTES = 64 << 20 };
enum { MOST_COPIES = 4, KEPT_DAYS = 7, BLOCK = 256 * 1024, LISTED_NAME_BYTES = 1024 };

typedef struct {
    const char *name;
    bool is_file;
    bool is_folder;
    uint64_t size;
} member;

typedef struct {
    const char *path;
    os_file file;
    os_file_info info;
    arena memory;
    buf room;
    VEC(member) members; /* in the zip's order */
    slice prefix;        /* the run's folder in the zip */
    variables names;     /* of the files to unpack; a set, with empty values */
    uint64_t total_size;
    buf *error;
} unpacker;

PRINTF_LIKE(2, 3) static bool refuse(unpacker *u, const char *format, ...)
{
    buf_printf(u->error, "%s: ", u->path);
    BUF_PRINTF_REST(u->error, format);
    return false;
}

static bool list_members(unpacker *u)
{
    archive_reader reader;
    archive_reader_start(&reader, u->file, u->path, u->error);
    while (u->members.count <= MOST_FILES && archive_reader_next(&reader)) {
        const char *name = arena_copy(&u->memory, slice_head(buf_slice(&reader.name), LISTED_NAME_BYTES));
        VEC_PUSH(&u->members, ((member){name, reader.is_file, reader.is_folder, (uint64_t)reader.size}));
    }
    archive_reader_free(&reader);

    if (u->members.count > MOST_FILES) {
        return refuse(u, "a zip archive of over 10,000 files, which no exported run has");
    }
    return !reader.has_failed;
}

/* A zip ends with its index, which has each file's name and checksum. */
static slice read_end(unpacker *u)
{
    const log_source zip = {.file = u->file, .size = u->info.size};
    return source_read(&zip, zip.size - MIN_OF(zip.size, BLOCK), BLOCK, &u->room);
}

/* No checksum covers a name, and libarchive reads only the copy before the file. With a damaged name, a run
 * would silently lack that file. */
static bool check_names_in_index(unpacker *u)
{
    enum { MOST_CHECKED = 200 };
    const slice end = read_end(u);
    buf slashed = {0};
    path_add_with_slashes(&slashed, slice_from(end, slice_find(end, slice_of("PK\1\2"))));
    const slice index = {arena_copy(&u->memory, buf_slice(&slashed)), slashed.size};
    buf_free(&slashed);

    for (size_t i = 0; u->members.count <= MOST_CHECKED && i < u->members.count; i++) {
        const slice name = slice_of(u->members.items[i].name);
        const bool may_be_converted = export_is_safe_name(name) && text_ascii_size(name) < name.size;
        if (u->members.items[i].is_file && !may_be_converted && slice_find(index, name) == SLICE_NOT_FOUND) {
            return refuse(u, "the zip is damaged, in the name of its file: %.200s", name.data);
        }
    }
    return true;
}

/* Counts the runs, each of which is at the zip's top or in a folder there. */
static size_t find_runs(unpacker *u)
{
    size_t count = 0;
    for (size_t i = 0; i < u->members.count; i++) {
        const slice name = slice_of(u->members.items[i].name);
        slice inner = name;
        slice_split(&inner, '/');
        if (slice_is(name, RUN_FILE_META) || slice_is(inner, RUN_FILE_META)) {
            count += !count || !slice_equal(path_folder(name), u->prefix);
            u->prefix = path_folder(name);
        }
    }
    return count;
}

/* The member's name within the run's folder. NULL if it is not to be unpacked. */
static const char *inner_name(const unpacker *u, const member *m)
{
    const slice name = slice_of(m->name);
    const slice inner = slice_from(name, u->prefix.size);
    const bool is_wanted = m->is_file && slice_equal(slice_head(name, u->prefix.size), u->prefix) &&
                           !slice_equal_folded(inner, slice_of(RUN_FILE_UNPACKED));
    return is_wanted ? inner.data : NULL;
}

static bool check_members(unpacker *u)
{
    const size_t runs = find_runs(u);
    if (runs == 0) {
        return refuse(u, "a zip archive, but not a run from `buildsitter export`. `explain`, `report` and "
                         "`open` can read the logs in it");
    }
    if (runs > 1) {
        return refuse(u, "a zip that holds several runs; unzip it and name the folder of one");
    }

    const uint64_t limit = MAX_OF(u->info.size * MOST_RATIO, ANY_RATIO_BYTES);
    u->names.ignores_case = true;
    for (const member *m = u->members.items; m < u->members.items + u->members.count; m++) {
        if (!export_is_safe_name(slice_of(m->name))) {
            return refuse(u, "refused, since a name in it is unsafe: %.200s", m->name);
        }
        if (!m->is_file && !m->is_folder) {
            return refuse(u, "refused, since it holds a link or a device: %.200s", m->name);
        }
        if (!inner_name(u, m)) {
            continue;
        }

        if (variables_get(&u->names, m->name)) {
            return refuse(u, "refused, since it holds a file twice: %.200s", m->name);
        }
        if (m->size > limit - u->total_size) {
            return refuse(u, "refused, since it would unpack to over %s, more than %d times its size",
                          format_bytes((int64_t)limit).text, MOST_RATIO);
        }
        variables_set(&u->names, slice_of(m->name), slice_of(""));
        u->total_size += m->size;
    }
    return true;
}

static bool unpack_member(unpacker *u, archive_reader *reader, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    const slice parent = slice_head(slice_of(path), path_folder(slice_of(path)).size - 1);
    const os_file file =
        os_make_dirs(arena_copy(&u->memory, parent), NULL) ? os_open(path, OS_UPDATE, NULL) : OS_NO_FILE;
    free(path);
    if (file == OS_NO_FILE) {
        return refuse(u, "cannot unpack its file: %.200s", name);
    }

    buf_clear(&u->room);
    const bool is_written = archive_reader_save(reader, &u->room, file);
    os_close(file);
    return is_written || refuse(u, "cannot be unpacked; the disk of BUILDSITTER_HOME may be full");
}

/* It goes by the names that were checked, in case the zip has changed since. */
static bool unpack_members(unpacker *u, const char *copies, const char *dir)
{
    const uint64_t space = os_free_space(copies);
    if (u->total_size > space - MIN_OF(space, SPARE_BYTES)) {
        return refuse(u, "unpacking it takes %s, and %s has only %s free",
                      format_bytes((int64_t)u->total_size).text, copies, format_bytes((int64_t)space).text);
    }

    archive_reader reader;
    archive_reader_start(&reader, u->file, u->path, u->error);
    bool is_unpacked = true;
    for (size_t i = 0; is_unpacked && i < u->members.count && archive_reader_next(&reader); i++) {
        const char *name = inner_name(u, &u->members.items[i]);
        is_unpacked = !name || unpack_member(u, &reader, dir, name);
    }
    archive_reader_free(&reader);
    return is_unpacked && !reader.has_failed;
}

/* The message names the zip, since the folder is about to go. */
static bool is_run(unpacker *u, const char *dir)
{
    run_meta meta;
    buf_clear(&u->room);
    return meta_load(&meta, dir, &u->memory, &u->room) ||
           refuse(u, "%s", slice_from(buf_slice(&u->room), strlen(dir) + 1).data);
}

/* When the copy was last opened, by the mark that is written last. Zero for half a copy. */
static int64_t used_ms(const char *dir)
{
    buf text = {0};
    int64_t ms = 0;
    os_read_file_in(dir, RUN_FILE_UNPACKED, BLOCK, &text);
    slice number = buf_slice(&text);
    slice_take_number(&number, &ms);
    buf_free(&text);
    return ms;
}

/* The caller holds the lock. */
static void remove_old_copies(const char *kept)
{
    const int64_t oldest_ms = os_wall_ms() - KEPT_DAYS * INT64_C(86400000);
    os_name_list dirs = catalog_home_list(COPIES_FOLDER);
    int64_t *times = mem_alloc(dirs.count, sizeof *times);
    for (size_t i = 0; i < dirs.count; i++) {
        times[i] = slice_is(path_base(slice_of(dirs.items[i])), kept) ? INT64_MAX : used_ms(dirs.items[i]);
    }

    for (size_t i = 0; i < dirs.count; i++) {
        size_t newer = 0;
        for (size_t other = 0; other < dirs.count; other++) {
            newer += times[other] > times[i] || (times[other] == times[i] && other < i);
        }
        if ((newer >= MOST_COPIES || times[i] < oldest_ms) &&
            !path_ends_with(slice_of(dirs.items[i]), slice_of(LOCK_FILE))) {
            os_remove_tree(dirs.items[i]);
        }
    }
    free(times);
    os_name_list_free(&dirs);
}

/* It differs for another zip, and for this one once it changes. */
static const char *copy_name(unpacker *u)
{
    read_end(u);
    buf_printf(&u->room, " %" PRIu64 " %" PRId64 " %" PRIu64, u->info.size, u->info.mtime_ns,
               u->info.identity);
    return arena_printf(&u->memory, "%016" PRIx64, slice_hash(buf_slice(&u->room)));
}

static char *find_or_unpack(unpacker *u, const char *copies)
{
    const os_file lock = run_open_file(copies, LOCK_FILE, OS_UPDATE, NULL);
    if (lock != OS_NO_FILE) {
        os_lock(lock);
    }

    const char *name = copy_name(u);
    char *dir = path_join(copies, name);
    const bool is_there = used_ms(dir) > 0;
    if (!is_there) {
        os_remove_tree(dir);
    }
    const bool is_whole = is_there || (unpack_members(u, copies, dir) && is_run(u, dir));
    const char *now = arena_printf(&u->memory, "%" PRId64 "\n", os_wall_ms());
    if (is_whole && run_write_file(dir, RUN_FILE_UNPACKED, slice_of(now), u->error)) {
        remove_old_copies(name);
    } else {
        os_remove_tree(dir);
        free(dir);
        dir = NULL;
    }

    os_close(lock);
    return dir;
}

static void unpacker_free(unpacker *u)
{
    os_close(u->file);
    VEC_FREE(&u->members);
    variables_free(&u->names);
    arena_free(&u->memory);
    buf_free(&u->room);
}

bool export_holds_run(const char *path)
{
    buf ignored = {0};
    unpacker u = {path, archive_open_zip(path, &ignored), .error = &ignored};
    if (u.file != OS_NO_FILE) {
        list_members(&u);
    }

    const bool holds_run = find_runs(&u) > 0;
    unpacker_free(&u);
    buf_free(&ignored);
    return holds_run;
}

char *export_unpack(const char *path, buf *error)
{
    unpacker u = {path, archive_open_zip(path, error), .error = error};
    if (u.file == OS_NO_FILE) {
        return NULL;
    }
    os_identify(path, &u.info);

    char *copies = catalog_home_path(COPIES_FOLDER);
    char *dir = NULL;
    if (!copies) {
        refuse(&u, "there is no home folder to unpack it in; set BUILDSITTER_HOME");
    } else if (list_members(&u) && check_names_in_index(&u) && check_members(&u) &&
               os_make_dirs(copies, error)) {
        dir = find_or_unpack(&u, copies);
    }
    free(copies);
    unpacker_free(&u);
    return dir;
}

char *export_find_unpacked(const char *id)
{
    os_name_list dirs = catalog_home_list(COPIES_FOLDER);
    arena memory = {0};
    char *found = NULL;
    for (size_t i = 0; i < dirs.count; i++) {
        run_meta meta;
        const bool is_newer = used_ms(dirs.items[i]) > (found ? used_ms(found) : 0);
        if (is_newer && meta_load(&meta, dirs.items[i], &memory, NULL) && strcmp(meta.id, id) == 0) {
            free(found);
            found = mem_strdup(dirs.items[i]);
        }
    }
    arena_free(&memory);
    os_name_list_free(&dirs);
    return found;
}

bool export_is_unpacked(const char *dir)
{
    return run_has_file(dir, RUN_FILE_UNPACKED);
}

void export_remove_old_copies(void)
{
    char *copies = catalog_home_path(COPIES_FOLDER);
    const os_file lock = copies ? run_open_file(copies, LOCK_FILE, OS_READ, NULL) : OS_NO_FILE;
    if (lock != OS_NO_FILE && !os_is_locked(lock)) {
        os_lock(lock);
        remove_old_copies("");
    }
    os_close(lock);
    free(copies);
}
