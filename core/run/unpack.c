/* Opens an exported run. The zip comes from someone else, so nothing in it is trusted. */
#include "core/run/export.h"

#include "core/base/chars.h"
#include "core/base/format.h"
#include "core/base/map.h"
#include "core/base/path.h"
#include "core/formats/archive.h"
#include "core/run/catalog.h"
#include "core/text/text.h"

#include <inttypes.h>
#include <string.h>

#define COPIES_FOLDER "unpacked"
#define LOCK_FILE "lock"

enum {
    MOST_FILES = 10 * 1000,
    MOST_RATIO = 250,
    ANY_RATIO_BYTES = 128 * 1024 * 1024,
    SPARE_BYTES = 64 * 1024 * 1024
};
enum { MOST_COPIES = 4, KEPT_DAYS = 7, BLOCK = 256 * 1024, LISTED_NAME_BYTES = 1024 };

typedef struct {
    const char *name;
    entry_kind kind;
    uint64_t size;
} member;

typedef struct {
    const char *path;
    os_file file;
    os_file_info info;
    arena memory;
    VEC(member) members; /* in the zip's order */
    slice prefix;        /* the run's folder in the zip */
    uint64_t total_size;
    buf *error;
} unpacker;

/* `name` may be NULL. */
static bool refuse(unpacker *u, const char *reason, const char *name)
{
    buf_printf(u->error, "%s: %s", u->path, reason);
    if (name) {
        buf_printf(u->error, ": %.200s", name);
    }
    return false;
}

static bool list_members(unpacker *u)
{
    archive_reader reader;
    archive_reader_start(&reader, u->file, u->path, u->error);
    while (u->members.count <= MOST_FILES && archive_reader_next(&reader)) {
        const char *name = arena_copy(&u->memory, slice_head(buf_slice(&reader.name), LISTED_NAME_BYTES));
        VEC_PUSH(&u->members, ((member){name, reader.kind, (uint64_t)reader.size}));
    }
    const bool has_failed = reader.has_failed;
    archive_reader_free(&reader);

    if (u->members.count > MOST_FILES) {
        return refuse(u, "a zip archive of over 10,000 files, which no exported run has", NULL);
    }
    return !has_failed;
}

/* A zip ends with its index, which has each file's name and checksum. */
static slice read_end(const unpacker *u, buf *room)
{
    const log_source zip = {.file = u->file, .size = u->info.size};
    return source_read(&zip, zip.size - MIN_OF(zip.size, BLOCK), BLOCK, room);
}

/* No checksum covers a name, and libarchive reads only the copy before the file. With a damaged name, a run
 * would silently lack that file. */
static bool check_names_in_index(unpacker *u)
{
    enum { MOST_CHECKED = 200 };
    buf room = {0};
    buf index = {0};
    const slice end = read_end(u, &room);
    path_add_with_slashes(&index, slice_from(end, slice_find(end, slice_of("PK\1\2"))));

    bool is_whole = true;
    for (size_t i = 0; is_whole && u->members.count <= MOST_CHECKED && i < u->members.count; i++) {
        const slice name = slice_of(u->members.items[i].name);
        const bool may_be_converted = export_is_safe_name(name) && text_ascii_size(name) < name.size;
        if (u->members.items[i].kind == ENTRY_FILE && !may_be_converted &&
            slice_find(buf_slice(&index), name) == SLICE_NOT_FOUND) {
            is_whole = refuse(u, "the zip is damaged, in the name of its file", name.data);
        }
    }
    buf_free(&index);
    buf_free(&room);
    return is_whole;
}

/* A run is at the zip's top, or in a folder there. */
static bool describes_run(slice name)
{
    slice inner = name;
    slice_split(&inner, '/');
    return slice_is(name, RUN_FILE_META) || slice_is(inner, RUN_FILE_META);
}

static bool find_prefix(unpacker *u)
{
    bool is_found = false;
    for (size_t i = 0; i < u->members.count; i++) {
        const slice name = slice_of(u->members.items[i].name);
        if (!describes_run(name)) {
            continue;
        }
        if (is_found && !slice_equal(path_folder(name), u->prefix)) {
            return refuse(u, "a zip that holds several runs; unzip it and name the folder of one", NULL);
        }
        u->prefix = path_folder(name);
        is_found = true;
    }
    return is_found || refuse(u,
                              "a zip archive, but not a run from `buildsitter export`. `explain`, `report` "
                              "and `open` can read the logs in it",
                              NULL);
}

/* The member's name within the run's folder. NULL if it is not to be unpacked. */
static const char *inner_name(const unpacker *u, const member *m)
{
    const slice name = slice_of(m->name);
    const slice inner = slice_from(name, u->prefix.size);
    const bool is_wanted = m->kind == ENTRY_FILE &&
                           slice_equal(slice_head(name, u->prefix.size), u->prefix) &&
                           !slice_equal_folded(inner, slice_of(RUN_FILE_UNPACKED));
    return is_wanted ? inner.data : NULL;
}

static uint64_t folded_hash(const char *name)
{
    char *folded = mem_strdup(name);
    for (char *c = folded; *c; c++) {
        if (ascii_is_letter(*c)) {
            *c |= 0x20;
        }
    }
    const uint64_t hash = slice_hash(slice_of(folded));
    free(folded);
    return hash;
}

static bool check_member(unpacker *u, const member *m, map *names)
{
    if (!export_is_safe_name(slice_of(m->name))) {
        return refuse(u, "refused, since a name in it is unsafe", m->name);
    }
    if (m->kind == ENTRY_SPECIAL) {
        return refuse(u, "refused, since it holds a link or a device", m->name);
    }
    if (!inner_name(u, m)) {
        return true;
    }

    const uint64_t key = folded_hash(m->name);
    if (map_get(names, key) != NO_INDEX) {
        return refuse(u, "refused, since it holds a file twice", m->name);
    }
    map_put(names, key, 0);

    const uint64_t limit = MAX_OF(u->info.size * MOST_RATIO, ANY_RATIO_BYTES);
    if (m->size > limit - u->total_size) {
        buf_printf(u->error, "%s: refused, since it would unpack to over %s, more than %d times its size",
                   u->path, format_bytes((int64_t)limit).text, MOST_RATIO);
        return false;
    }
    u->total_size += m->size;
    return true;
}

static bool check_members(unpacker *u)
{
    map names = {0};
    bool is_safe = true;
    for (size_t i = 0; is_safe && i < u->members.count; i++) {
        is_safe = check_member(u, &u->members.items[i], &names);
    }
    map_free(&names);
    return is_safe;
}

static bool unpack_member(unpacker *u, archive_reader *reader, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    char *parent = slice_copy(slice_head(slice_of(path), path_folder(slice_of(path)).size - 1));
    const os_file file = os_make_dirs(parent, NULL) ? os_open(path, OS_UPDATE, NULL) : OS_NO_FILE;
    free(parent);
    free(path);
    if (file == OS_NO_FILE) {
        return refuse(u, "cannot unpack its file", name);
    }

    buf block = {0};
    bool is_written = true;
    for (uint64_t offset = 0; is_written && archive_reader_read(reader, BLOCK, &block);
         offset += block.size) {
        is_written = os_write_at(file, offset, buf_slice(&block));
    }
    buf_free(&block);
    os_close(file);
    return is_written || refuse(u, "cannot be unpacked; the disk of BUILDSITTER_HOME may be full", NULL);
}

/* It goes by the names that were checked, in case the zip has changed since. */
static bool unpack_members(unpacker *u, const char *dir)
{
    archive_reader reader;
    archive_reader_start(&reader, u->file, u->path, u->error);
    bool is_unpacked = true;
    for (size_t i = 0; is_unpacked && i < u->members.count && archive_reader_next(&reader); i++) {
        const char *name = inner_name(u, &u->members.items[i]);
        is_unpacked = !name || unpack_member(u, &reader, dir, name);
    }

    const bool has_failed = reader.has_failed;
    archive_reader_free(&reader);
    return is_unpacked && !has_failed;
}

/* The message names the zip, since the folder is about to go. */
static bool is_run(unpacker *u, const char *dir)
{
    arena memory = {0};
    buf reason = {0};
    run_meta meta;
    const bool is_loaded = meta_load(&meta, dir, &memory, &reason);
    if (!is_loaded) {
        refuse(u, slice_from(buf_slice(&reason), strlen(dir) + 1).data, NULL);
    }
    buf_free(&reason);
    arena_free(&memory);
    return is_loaded;
}

static bool unpack_all(unpacker *u, const char *copies, const char *dir)
{
    const uint64_t space = os_free_space(copies);
    if (u->total_size > space - MIN_OF(space, SPARE_BYTES)) {
        buf_printf(u->error, "%s: unpacking it takes %s, and %s has only %s free", u->path,
                   format_bytes((int64_t)u->total_size).text, copies, format_bytes((int64_t)space).text);
        return false;
    }

    return unpack_members(u, dir) && is_run(u, dir);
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

static bool mark_used(const char *dir, buf *error)
{
    char *path = path_join(dir, RUN_FILE_UNPACKED);
    buf text = {0};
    buf_printf(&text, "%" PRId64 "\n", os_wall_ms());
    const bool is_marked = os_write_file(path, buf_slice(&text), error);
    buf_free(&text);
    free(path);
    return is_marked;
}

/* The caller holds the lock. */
static void remove_old_copies(const char *copies, const char *kept)
{
    const int64_t oldest_ms = os_wall_ms() - KEPT_DAYS * INT64_C(86400000);
    os_name_list names = os_list_dir(copies);
    int64_t *times = mem_alloc(names.count, sizeof *times);
    for (size_t i = 0; i < names.count; i++) {
        char *dir = path_join(copies, names.items[i]);
        times[i] = strcmp(dir, kept) == 0 ? INT64_MAX : used_ms(dir);
        free(dir);
    }

    for (size_t i = 0; i < names.count; i++) {
        size_t newer = 0;
        for (size_t other = 0; other < names.count; other++) {
            newer += times[other] > times[i] || (times[other] == times[i] && other < i);
        }
        if ((newer >= MOST_COPIES || times[i] < oldest_ms) && strcmp(names.items[i], LOCK_FILE) != 0) {
            char *dir = path_join(copies, names.items[i]);
            os_remove_tree(dir);
            free(dir);
        }
    }
    free(times);
    os_name_list_free(&names);
}

/* It differs for another zip, and for this one once it changes. */
static char *copy_dir(const unpacker *u, const char *copies)
{
    buf text = {0};
    read_end(u, &text);
    buf_printf(&text, " %" PRIu64 " %" PRId64 " %" PRIu64, u->info.size, u->info.mtime_ns, u->info.identity);
    const uint64_t hash = slice_hash(buf_slice(&text));

    buf_clear(&text);
    buf_printf(&text, "%016" PRIx64, hash);
    char *dir = path_join(copies, buf_text(&text));
    buf_free(&text);
    return dir;
}

static char *find_or_unpack(unpacker *u, const char *copies)
{
    const os_file lock = run_open_file(copies, LOCK_FILE, OS_UPDATE, NULL);
    if (lock != OS_NO_FILE) {
        os_lock(lock);
    }

    char *dir = copy_dir(u, copies);
    const bool is_there = used_ms(dir) > 0;
    if (!is_there) {
        os_remove_tree(dir);
    }
    if ((is_there || unpack_all(u, copies, dir)) && mark_used(dir, u->error)) {
        remove_old_copies(copies, dir);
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
    arena_free(&u->memory);
}

bool export_holds_run(const char *path)
{
    buf ignored = {0};
    unpacker u = {path, archive_open_zip(path, &ignored), .error = &ignored};
    if (u.file != OS_NO_FILE) {
        list_members(&u);
    }

    bool holds_run = false;
    for (size_t i = 0; i < u.members.count; i++) {
        holds_run |= describes_run(slice_of(u.members.items[i].name));
    }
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
        refuse(&u, "there is no home folder to unpack it in; set BUILDSITTER_HOME", NULL);
    } else if (list_members(&u) && check_names_in_index(&u) && find_prefix(&u) && check_members(&u) &&
               os_make_dirs(copies, error)) {
        dir = find_or_unpack(&u, copies);
    }
    free(copies);
    unpacker_free(&u);
    return dir;
}

char *export_find_unpacked(const char *id)
{
    char *copies = catalog_home_path(COPIES_FOLDER);
    os_name_list names = copies ? os_list_dir(copies) : (os_name_list){0};
    char *found = NULL;
    int64_t found_ms = 0;
    for (size_t i = 0; i < names.count; i++) {
        arena memory = {0};
        run_meta meta;
        char *dir = path_join(copies, names.items[i]);
        const int64_t ms = used_ms(dir);
        if (ms > found_ms && meta_load(&meta, dir, &memory, NULL) && strcmp(meta.id, id) == 0) {
            free(found);
            found = mem_strdup(dir);
            found_ms = ms;
        }
        free(dir);
        arena_free(&memory);
    }
    os_name_list_free(&names);
    free(copies);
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
        remove_old_copies(copies, "");
    }
    os_close(lock);
    free(copies);
}
