#include "core/run/catalog.h"

#include "core/base/layout.h"
#include "core/base/path.h"
#include "core/formats/archive.h"
#include "core/run/export.h"
#include "core/run/handover.h"
#include "core/run/journal.h"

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
    os_remove_tree(dir);
}

static int newest_first(const void *a, const void *b)
{
    const catalog_entry *first = a;
    const catalog_entry *second = b;
    const int order =
        meta_precedes(&first->times, &second->times) - meta_precedes(&second->times, &first->times);
    return order ? order : strcmp(second->dir, first->dir);
}

static catalog_entry read_entry(const char *dir, arena *memory)
{
    catalog_entry entry = {.dir = arena_strdup(memory, dir), .project.cwd = ""};
    arena scratch = {0};
    run_meta meta;
    if (meta_load(&meta, dir, &scratch, NULL)) {
        entry.times = (run_meta){.started_wall_ms = meta.started_wall_ms, .sorts_as_ms = meta.sorts_as_ms};
        entry.project = project_load(dir, &meta, memory);
    }
    arena_free(&scratch);
    return entry;
}

/* A run whose keeper's file is still empty is only just starting. */
static bool has_started(const char *dir)
{
    return has_file(dir, RUN_FILE_KEEPER);
}

static os_name_list list_dirs(bool (*is_wanted)(const char *dir))
{
    os_name_list dirs = {0};
    char *parent = runs_dir();
    os_name_list names = parent ? os_list_dir(parent) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        char *dir = path_join(parent, names.items[i]);
        if (is_wanted(dir)) {
            VEC_PUSH(&dirs, dir);
        } else {
            free(dir);
        }
    }
    os_name_list_free(&names);
    free(parent);
    return dirs;
}

catalog catalog_read(void)
{
    catalog runs = {0};
    os_name_list dirs = list_dirs(has_started);
    for (size_t i = 0; i < dirs.count; i++) {
        VEC_PUSH(&runs.entries, read_entry(dirs.items[i], &runs.memory));
    }
    if (runs.entries.count) {
        qsort(runs.entries.items, runs.entries.count, sizeof *runs.entries.items, newest_first);
    }
    os_name_list_free(&dirs);
    return runs;
}

void catalog_free(catalog *runs)
{
    VEC_FREE(&runs->entries);
    arena_free(&runs->memory);
}

os_name_list catalog_list(void)
{
    catalog runs = catalog_read();
    os_name_list dirs = {0};
    for (size_t i = 0; i < runs.entries.count; i++) {
        VEC_PUSH(&dirs, mem_strdup(runs.entries.items[i].dir));
    }
    catalog_free(&runs);
    return dirs;
}

bool catalog_is_live(const char *dir)
{
    const os_file keeper = run_open_file(dir, RUN_FILE_KEEPER, OS_READ, NULL);
    const bool is_live = keeper != OS_NO_FILE && os_file_size(keeper) > 0 && os_is_locked(keeper);
    os_close(keeper);
    return is_live;
}

os_name_list catalog_list_live(void)
{
    return list_dirs(catalog_is_live);
}

static char *find_unpacked(const char *name, buf *error)
{
    char *dir = export_find_unpacked(name);
    os_file_info info;
    if (!dir && os_stat(name, &info)) {
        buf_printf(error, "%s: neither a run's folder nor a zip from `buildsitter export`", name);
    } else if (!dir) {
        buf_printf(error, "no run is named '%s'; `buildsitter runs` lists them", name);
    }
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

    char *dir = NULL;
    if (matches == 1) {
        dir = path_join(parent, found);
    } else if (matches > 1) {
        buf_printf(error, "several runs match '%s'; `buildsitter runs` lists them", name);
    } else {
        dir = find_unpacked(name, error);
    }
    os_name_list_free(&names);
    free(parent);
    return dir;
}

static char *find(const char *name, run_purpose purpose, buf *error)
{
    if (!name) {
        return default_run_find(purpose, error);
    }
    if (archive_is_zip(name)) {
        return export_unpack(name, error);
    }
    return *name && has_file(name, RUN_FILE_META) ? os_full_path(name) : find_by_id(name, error);
}

run *catalog_open(const char *name, run_purpose purpose, buf *error)
{
    char *dir = find(name, purpose, error);
    run *r = dir ? run_open(dir, error) : NULL;
    free(dir);
    return r;
}
