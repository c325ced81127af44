#include "core/run/catalog.h"

#include "core/run/export.h"
#include "core/run/handover.h"
#include "core/run/journal.h"
#include "core/run/layout.h"
#include "core/util/archive.h"
#include "core/util/path.h"

#include <inttypes.h>
#include <string.h>

char *catalog_home_path(const char *name)
{
    char *home = os_env("BUILDSITTER_HOME") ? os_full_path(os_env("BUILDSITTER_HOME")) : os_state_dir();
    char *dir = home ? path_join(home, name) : NULL;
    free(home);
    return dir;
}

static char *runs_dir(void)
{
    return catalog_home_path("runs");
}

static bool has_file(const char *dir, const char *name)
{
    os_file_info info;
    return os_stat_in(dir, name, &info) && info.size > 0;
}

static char *new_dir(const char *parent, int64_t wall_ms)
{
    buf id = {0};
    struct tm local = {0};
    char stamp[32] = "";
    os_local_time(wall_ms, &local);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &local);
    buf_printf(&id, "%s-%06" PRIx32, stamp, os_random() & 0xffffff);
    char *dir = path_join(parent, buf_text(&id));
    buf_free(&id);
    return dir;
}

static bool create_files(const char *dir, buf *error)
{
    static const char *const empty[] = {RUN_FILE_OUTPUT,    RUN_FILE_SPOOL,  RUN_FILE_COMMANDS,
                                        RUN_FILE_PROCESSES, RUN_FILE_KEEPER, RUN_FILE_INSPECTOR};
    char *path = path_join(dir, RUN_FILE_JOURNAL);
    bool created = journal_create(path, error);
    for (size_t i = 0; created && i < COUNT_OF(empty); i++) {
        free(path);
        path = path_join(dir, empty[i]);
        created = os_write_file(path, slice_of(NULL), error);
    }
    free(path);
    return created;
}

/* Ids begin with the time, so the last is of the run that the clock may have been set back from. */
static void set_start(run_meta *meta, const char *parent)
{
    os_name_list names = os_list_dir(parent);
    arena memory = {0};
    run_meta last;
    bool found = false;
    for (size_t i = names.count; i-- > 0 && !found;) {
        char *dir = path_join(parent, names.items[i]);
        found = meta_load(&last, dir, &memory, NULL) && strcmp(last.id, names.items[i]) == 0;
        free(dir);
    }
    meta->started_wall_ms = os_wall_ms();
    if (found) {
        meta_follow(meta, &last);
    }
    arena_free(&memory);
    os_name_list_free(&names);
}

char *catalog_create(const run_meta *meta, buf *error)
{
    char *parent = runs_dir();
    if (!parent) {
        buf_puts(error, "there is no home folder; set BUILDSITTER_HOME");
        return NULL;
    }
    export_remove_old_copies();
    run_meta named = *meta;
    set_start(&named, parent);
    char *dir = new_dir(parent, named.started_wall_ms);
    named.id = path_base(slice_of(dir)).data;
    if (!os_make_dirs(dir, error) || !create_files(dir, error) || !handover_save(&named, dir, error)) {
        catalog_discard(dir);
        free(dir);
        dir = NULL;
    }
    free(parent);
    return dir;
}

void catalog_discard(const char *dir)
{
    os_name_list names = os_list_dir(dir);
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(dir, names.items[i]);
        os_remove(path);
        free(path);
    }
    os_name_list_free(&names);
    os_remove(dir);
}

typedef struct {
    char *dir;
    run_meta times; /* holds nothing else */
    bool is_here;
} entry;
typedef VEC(entry) entry_list;

static int newest_first(const void *a, const void *b)
{
    const entry *first = a;
    const entry *second = b;
    const int order =
        meta_precedes(&first->times, &second->times) - meta_precedes(&second->times, &first->times);
    return order ? order : strcmp(second->dir, first->dir);
}

/* A run whose keeper's file is still empty is only just starting. */
static entry_list read_entries(void)
{
    entry_list entries = {0};
    char *parent = runs_dir();
    char *here = os_current_dir();
    os_name_list names = parent ? os_list_dir(parent) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        arena memory = {0};
        run_meta meta;
        entry found = {.dir = path_join(parent, names.items[i])};
        if (meta_load(&meta, found.dir, &memory, NULL)) {
            found.times =
                (run_meta){.started_wall_ms = meta.started_wall_ms, .sorts_as_ms = meta.sorts_as_ms};
            found.is_here = strcmp(meta.cwd, here) == 0;
        }
        if (has_file(found.dir, RUN_FILE_KEEPER)) {
            VEC_PUSH(&entries, found);
        } else {
            free(found.dir);
        }
        arena_free(&memory);
    }
    if (entries.count) {
        qsort(entries.items, entries.count, sizeof *entries.items, newest_first);
    }
    os_name_list_free(&names);
    free(here);
    free(parent);
    return entries;
}

os_name_list catalog_list(void)
{
    entry_list entries = read_entries();
    os_name_list dirs = {0};
    for (size_t i = 0; i < entries.count; i++) {
        VEC_PUSH(&dirs, entries.items[i].dir);
    }
    VEC_FREE(&entries);
    return dirs;
}

os_name_list catalog_list_live(void)
{
    os_name_list dirs = catalog_list();
    size_t kept = 0;
    for (size_t i = 0; i < dirs.count; i++) {
        const os_file keeper = run_open_file(dirs.items[i], RUN_FILE_KEEPER, OS_READ, NULL);
        if (keeper != OS_NO_FILE && os_is_locked(keeper)) {
            dirs.items[kept++] = dirs.items[i];
        } else {
            free(dirs.items[i]);
        }
        os_close(keeper);
    }
    dirs.count = kept;
    return dirs;
}

static char *find_latest(buf *error)
{
    entry_list entries = read_entries();
    size_t chosen = 0;
    for (size_t i = entries.count; i > 0; i--) {
        chosen = entries.items[i - 1].is_here ? i - 1 : chosen;
    }
    char *dir = entries.count ? mem_strdup(entries.items[chosen].dir) : NULL;
    if (!dir) {
        buf_puts(error, "there are no runs yet; start one with `buildsitter -- COMMAND`");
    }
    for (size_t i = 0; i < entries.count; i++) {
        free(entries.items[i].dir);
    }
    VEC_FREE(&entries);
    return dir;
}

static char *find_by_id(const char *name, buf *error)
{
    char *parent = runs_dir();
    os_name_list names = parent && *name ? os_list_dir(parent) : (os_name_list){0};
    const char *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < names.count; i++) {
        const slice id = slice_of(names.items[i]);
        if (slice_starts(id, name) || slice_ends(id, name)) {
            found = names.items[i];
            matches++;
        }
    }
    char *dir = matches == 1 ? path_join(parent, found) : matches ? NULL : export_find_unpacked(name);
    os_file_info info;
    if (!dir && matches == 0 && os_stat(name, &info)) {
        buf_printf(error, "%s: neither a run's folder nor a zip from `buildsitter export`", name);
    } else if (!dir) {
        buf_printf(error, "%s '%s'; `buildsitter runs` lists them",
                   matches ? "several runs match" : "no run is named", name);
    }
    os_name_list_free(&names);
    free(parent);
    return dir;
}

static char *find(const char *name, buf *error)
{
    if (!name) {
        return find_latest(error);
    }
    if (archive_is_zip(name)) {
        return export_unpack(name, error);
    }
    return *name && has_file(name, RUN_FILE_META) ? os_full_path(name) : find_by_id(name, error);
}

run *catalog_open(const char *name, buf *error)
{
    char *dir = find(name, error);
    run *r = dir ? run_open(dir, error) : NULL;
    free(dir);
    return r;
}
