#include "core/run/catalog.h"

#include "core/base/path.h"
#include "core/formats/archive.h"
#include "core/run/export.h"
#include "core/run/handover.h"
#include "core/run/journal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

char *catalog_home_path(const char *name)
{
    char *home = os_env("BUILDSITTER_HOME") ? os_full_path(os_env("BUILDSITTER_HOME")) : os_state_dir();
    char *dir = home ? path_join(home, name) : NULL;
    free(home);
    return dir;
}

os_name_list catalog_home_list(const char *name)
{
    char *dir = catalog_home_path(name);
    os_name_list list = dir ? os_list_dir(dir) : (os_name_list){0};
    for (size_t i = 0; i < list.count; i++) {
        char *path = path_join(dir, list.items[i]);
        free(list.items[i]);
        list.items[i] = path;
    }
    free(dir);
    return list;
}

static bool has_file(const char *dir, const char *name)
{
    os_file_info info;
    return os_stat_in(dir, name, &info) && info.size > 0;
}

static char *new_dir(const char *parent, int64_t wall_ms)
{
    struct tm local = {0};
    char id[48];
    os_local_time(wall_ms, &local);
    const size_t size = strftime(id, sizeof id, "%Y%m%d-%H%M%S", &local);
    snprintf(id + size, sizeof id - size, "-%06" PRIx32, os_random() & 0xffffff);
    return path_join(parent, id);
}

static bool create_files(const char *dir, buf *error)
{
    static const char *const empty[] = {RUN_FILE_OUTPUT,    RUN_FILE_SPOOL,  RUN_FILE_COMMANDS,
                                        RUN_FILE_PROCESSES, RUN_FILE_KEEPER, RUN_FILE_INSPECTOR};
    char *path = path_join(dir, RUN_FILE_JOURNAL);
    bool created = journal_create(path, error);
    for (size_t i = 0; created && i < COUNT_OF(empty); i++) {
        created = run_write_file(dir, empty[i], slice_of(NULL), error);
    }
    free(path);
    return created;
}

/* Ids begin with the time, so the last is of the run that the clock may have been set back from. */
static void set_start(run_meta *meta)
{
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    arena memory = {0};
    meta->started_wall_ms = os_wall_ms();
    for (size_t i = dirs.count; i-- > 0;) {
        run_meta last;
        if (meta_load(&last, dirs.items[i], &memory, NULL) &&
            slice_is(path_base(slice_of(dirs.items[i])), last.id)) {
            meta_follow(meta, &last);
            break;
        }
    }
    arena_free(&memory);
    os_name_list_free(&dirs);
}

char *catalog_create(const run_meta *meta, buf *error)
{
    char *parent = catalog_home_path(CATALOG_RUNS_FOLDER);
    if (!parent) {
        buf_puts(error, "there is no home folder; set BUILDSITTER_HOME");
        return NULL;
    }

    export_remove_old_copies();
    run_meta named = *meta;
    set_start(&named);
    char *dir = new_dir(parent, named.started_wall_ms);
    named.id = path_base(slice_of(dir)).data;

    if (!os_make_dirs(dir, error) || !create_files(dir, error) || !handover_save(&named, dir, error)) {
        os_remove_tree(dir);
        free(dir);
        dir = NULL;
    }
    free(parent);
    return dir;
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

catalog catalog_read(void)
{
    catalog runs = {0};
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    for (size_t i = 0; i < dirs.count; i++) {
        /* A run whose keeper's file is still empty is only just starting. */
        if (has_file(dirs.items[i], RUN_FILE_KEEPER)) {
            VEC_PUSH(&runs.entries, read_entry(dirs.items[i], &runs.memory));
        }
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
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    os_name_list live = {0};
    for (size_t i = 0; i < dirs.count; i++) {
        if (catalog_is_live(dirs.items[i])) {
            VEC_PUSH(&live, mem_strdup(dirs.items[i]));
        }
    }
    os_name_list_free(&dirs);
    return live;
}

static char *find_by_id(const char *name, buf *error)
{
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    const char *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; *name && i < dirs.count; i++) {
        const slice id = path_base(slice_of(dirs.items[i]));
        if (slice_starts(id, name) || slice_ends(id, name)) {
            found = dirs.items[i];
            matches++;
        }
    }

    char *dir = NULL;
    os_file_info info;
    if (matches > 1) {
        buf_printf(error, "several runs match '%s'; `buildsitter runs` lists them", name);
    } else {
        dir = found ? mem_strdup(found) : export_find_unpacked(name);
    }
    if (!matches && !dir && os_stat(name, &info)) {
        buf_printf(error, "%s: neither a run's folder nor a zip from `buildsitter export`", name);
    } else if (!matches && !dir) {
        buf_printf(error, "no run is named '%s'; `buildsitter runs` lists them", name);
    }
    os_name_list_free(&dirs);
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

run *catalog_open_at(const char *build_dir, int64_t wall_ms)
{
    catalog runs = catalog_read();
    char *full = os_is_remote(build_dir) ? NULL : os_full_path(build_dir);
    run *found = NULL;
    for (size_t i = 0; i < runs.entries.count && !found; i++) {
        const catalog_entry *entry = &runs.entries.items[i];
        const slice dir = slice_of(entry->project.build_dir);
        const bool is_there = slice_is(dir, build_dir) || (full && slice_is(dir, full));
        /* The keeper writes its file for the last time when the build ends. */
        os_file_info keeper;
        if (is_there && entry->times.started_wall_ms <= wall_ms &&
            os_stat_in(entry->dir, RUN_FILE_KEEPER, &keeper) && wall_ms <= keeper.mtime_ns / 1000000) {
            found = run_open(entry->dir, NULL);
        }
    }

    if (found) {
        run_refresh_documents(found);
    }
    free(full);
    catalog_free(&runs);
    return found;
}
