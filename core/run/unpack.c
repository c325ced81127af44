/* Opens an exported run. The zip comes from someone else, so nothing in it is trusted. */
#include "core/run/export.h"

#include "core/base/format.h"
#include "core/base/map.h"
#include "core/base/path.h"
#include "core/formats/archive.h"
#include "core/run/catalog.h"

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
enum { MOST_COPIES = 4, KEPT_DAYS = 7, BLOCK = 256 * 1024 };

typedef struct {
    const char *name; /* within the run's folder */
    zip_uint64_t index;
    uint64_t size;
} member;

typedef struct {
    const char *path;
    zip_t *archive;
    os_file_info info;
    arena memory;
    VEC(member) members;
    uint64_t total_size;
    buf identity; /* differs for another zip, and for this one once it changes */
    buf *error;
} unpacker;

static bool refuse(unpacker *u, const char *reason, const char *name)
{
    buf_printf(u->error, "%s: %s%s%.200s", u->path, reason, name ? ": " : "", name ? name : "");
    return false;
}

/* Some Windows tools write backslashes. */
static const char *name_of(unpacker *u, zip_uint64_t index)
{
    char *name = (char *)arena_copy(&u->memory, slice_of(zip_get_name(u->archive, index, 0)));
    for (char *c = name; (c = strchr(c, '\\')) != NULL;) {
        *c = '/';
    }
    return name;
}

static bool is_special(const unpacker *u, zip_uint64_t index)
{
    enum { KIND = 0170000, REGULAR = 0100000, FOLDER = 0040000 };
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(u->archive, index, 0, &system, &attributes);
    const uint32_t kind = system == ZIP_OPSYS_UNIX ? attributes >> 16 & KIND : 0;
    return kind != 0 && kind != REGULAR && kind != FOLDER;
}

/* The run is at the zip's top, or in a folder there. */
static bool find_prefix(unpacker *u, zip_uint64_t count, slice *prefix)
{
    size_t found = 0;
    for (zip_uint64_t i = 0; i < count; i++) {
        const slice name = slice_of(name_of(u, i));
        const slice folder = path_folder(name);
        if (slice_is(path_base(name), RUN_FILE_META) &&
            !slice_has(slice_head(folder, MAX_OF(folder.size, 1) - 1), "/")) {
            found += found == 0 || !slice_equal(folder, *prefix);
            *prefix = folder;
        }
    }
    return found == 1 ||
           refuse(u,
                  found ? "a zip that holds several runs; unzip it and name one's folder"
                        : "a zip archive, but not a run from `buildsitter export`; unzip it first",
                  NULL);
}

static uint64_t folded_hash(slice name)
{
    char *folded = slice_copy(name);
    for (char *c = folded; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c | 0x20 : *c);
    }
    const uint64_t hash = slice_hash(slice_of(folded));
    free(folded);
    return hash;
}

static bool list_member(unpacker *u, zip_uint64_t index, slice prefix, map *names)
{
    const char *name = name_of(u, index);
    const slice inner = slice_from(slice_of(name), prefix.size);
    const uint64_t limit = MAX_OF(u->info.size * MOST_RATIO, ANY_RATIO_BYTES);
    zip_stat_t stat;
    if (!export_is_safe_name(slice_of(name))) {
        return refuse(u, "refused, since a name in it is unsafe", name);
    }
    if (is_special(u, index)) {
        return refuse(u, "refused, since it holds a link or a device", name);
    }
    if (!slice_equal(slice_head(slice_of(name), prefix.size), prefix) || slice_ends(slice_of(name), "/") ||
        slice_equal_folded(inner, slice_of(RUN_FILE_UNPACKED))) {
        return true;
    }
    if (map_get(names, folded_hash(inner)) != NO_INDEX) {
        return refuse(u, "refused, since it holds a file twice", name);
    }
    if (zip_stat_index(u->archive, index, 0, &stat) != 0 || stat.size > limit - u->total_size) {
        buf_printf(u->error, "%s: refused, since it would unpack to over %s, more than %d times its size",
                   u->path, format_bytes((int64_t)limit).text, MOST_RATIO);
        return false;
    }
    map_put(names, folded_hash(inner), 0);
    u->total_size += stat.size;
    VEC_PUSH(&u->members, ((member){inner.data, index, stat.size}));
    buf_printf(&u->identity, " %" PRIx32, stat.crc);
    return true;
}

static bool list_members(unpacker *u)
{
    const zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(u->archive, 0);
    slice prefix = slice_of(NULL);
    map names = {0};
    bool is_sound = count <= MOST_FILES
                        ? find_prefix(u, count, &prefix)
                        : refuse(u, "a zip archive of over 10,000 files, which no exported run has", NULL);
    for (zip_uint64_t i = 0; is_sound && i < count; i++) {
        is_sound = list_member(u, i, prefix, &names);
    }
    map_free(&names);
    return is_sound;
}

/* libzip checks the checksum when a read reaches the end. The size is ours to hold it to. */
static bool copy_member(unpacker *u, const member *m, zip_file_t *from, os_file to)
{
    buf block = {0};
    uint64_t offset = 0;
    zip_int64_t count = 0;
    bool is_written = true;
    while (is_written && (count = zip_fread(from, buf_room(&block, BLOCK), BLOCK)) > 0 &&
           (uint64_t)count <= m->size - offset) {
        is_written = os_write_at(to, offset, (slice){block.data, (size_t)count});
        offset += (uint64_t)count;
    }
    buf_free(&block);
    if (!is_written) {
        return refuse(u, "cannot be unpacked; the disk of BUILDSITTER_HOME may be full", NULL);
    }
    return (count == 0 && offset == m->size) || refuse(u, "the zip is damaged, in its file", m->name);
}

static bool unpack_member(unpacker *u, const member *m, const char *dir)
{
    zip_file_t *from = zip_fopen_index(u->archive, m->index, 0);
    if (!from) {
        return refuse(u, "the zip is damaged, encrypted or packed in an unknown way",
                      zip_strerror(u->archive));
    }
    char *path = path_join(dir, m->name);
    char *parent = slice_copy(slice_head(slice_of(path), strlen(path) - path_base(slice_of(path)).size - 1));
    const os_file to = os_make_dirs(parent, NULL) ? os_open(path, OS_UPDATE, NULL) : OS_NO_FILE;
    const bool is_copied =
        to == OS_NO_FILE ? refuse(u, "cannot unpack its file", m->name) : copy_member(u, m, from, to);
    os_close(to);
    zip_fclose(from);
    free(parent);
    free(path);
    return is_copied;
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
    bool is_unpacked = true;
    for (size_t i = 0; is_unpacked && i < u->members.count; i++) {
        is_unpacked = unpack_member(u, &u->members.items[i], dir);
    }
    return is_unpacked && is_run(u, dir);
}

/* When the copy was last opened, by the mark that is written last. Zero for half a copy. */
static int64_t used_ms(const char *dir)
{
    char *path = path_join(dir, RUN_FILE_UNPACKED);
    buf text = {0};
    int64_t ms = 0;
    os_read_file(path, BLOCK, &text, NULL);
    slice number = buf_slice(&text);
    slice_take_number(&number, &ms);
    buf_free(&text);
    free(path);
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

static char *find_or_unpack(unpacker *u, const char *copies)
{
    buf name = {0};
    buf_printf(&u->identity, " %" PRIu64 " %" PRId64 " %" PRIu64, u->info.size, u->info.mtime_ns,
               u->info.identity);
    buf_printf(&name, "%016" PRIx64, slice_hash(buf_slice(&u->identity)));
    char *dir = path_join(copies, buf_text(&name));
    const os_file lock = run_open_file(copies, LOCK_FILE, OS_UPDATE, NULL);
    if (lock != OS_NO_FILE) {
        os_lock(lock);
    }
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
    buf_free(&name);
    return dir;
}

char *export_unpack(const char *path, buf *error)
{
    unpacker u = {path, archive_open(path, error), .error = error};
    if (!u.archive) {
        return NULL;
    }
    char *copies = catalog_home_path(COPIES_FOLDER);
    os_identify(path, &u.info);
    const bool is_ready =
        list_members(&u) &&
        (copies ? os_make_dirs(copies, error)
                : refuse(&u, "there is no home folder to unpack it in; set BUILDSITTER_HOME", NULL));
    char *dir = is_ready ? find_or_unpack(&u, copies) : NULL;
    free(copies);
    zip_discard(u.archive);
    VEC_FREE(&u.members);
    buf_free(&u.identity);
    arena_free(&u.memory);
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
