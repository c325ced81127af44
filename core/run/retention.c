#include "core/run/retention.h"

#include "core/base/map.h"
#include "core/base/path.h"
#include "core/formats/env_setting.h"
#include "core/run/catalog.h"

#include <string.h>

enum { USUAL_RUNS = 100, USUAL_MIB = 5120, LEFTOVER_AGE_MS = 24 * 3600 * 1000 };
#define LONGEST_RUN_MS (INT64_C(1) << 40)

void retention_choose(retained_run *runs, size_t count, retention_limits limits)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += runs[i].is_protected ? runs[i].bytes : 0;
    }

    bool is_full = false;
    for (size_t i = 0; i < count; i++) {
        bytes += runs[i].is_protected ? 0 : runs[i].bytes;
        is_full |= (int64_t)i >= limits.most_runs || (i > 0 && bytes > limits.most_bytes);
        runs[i].goes = is_full && !runs[i].is_protected;
    }
}

retention_limits retention_usual_limits(void)
{
    const int64_t most_runs = setting_number("BUILDSITTER_KEEP_RUNS", USUAL_RUNS);
    return (retention_limits){most_runs, setting_number("BUILDSITTER_KEEP_MB", USUAL_MIB) << 20,
                              most_runs > 0};
}

static int64_t size_of(const char *dir)
{
    os_name_list names = os_list_dir(dir);
    int64_t bytes = 0;
    for (size_t i = 0; i < names.count; i++) {
        os_file_info info;
        if (os_stat_in(dir, names.items[i], &info) && !info.is_dir) {
            bytes += (int64_t)info.size;
        }
    }
    os_name_list_free(&names);
    return bytes;
}

/* The keeper and the inspector lock their files, and whatever has the run open shares a lock. A build may
 * outlive its keeper. */
static bool is_in_use(const char *dir)
{
    const os_file keeper = run_open_file(dir, RUN_FILE_KEEPER, OS_READ, NULL);
    const os_file inspector = run_open_file(dir, RUN_FILE_INSPECTOR, OS_READ, NULL);
    /* NFS grants an exclusive lock only to a writer. */
    const os_open_mode mode = run_has_file(dir, RUN_FILE_COMMANDS) ? OS_UPDATE : OS_READ;
    os_file shared = run_open_file(dir, RUN_FILE_COMMANDS, mode, NULL);
    if (shared == OS_NO_FILE) {
        shared = run_open_file(dir, RUN_FILE_COMMANDS, OS_READ, NULL);
    }

    keeper_state state = {0};
    os_read_at(keeper, 0, &state, sizeof state);
    const os_process build = {.pid = state.build_pid, .birth = state.build_birth};
    const bool in_use = (keeper != OS_NO_FILE && os_is_locked(keeper)) ||
                        (inspector != OS_NO_FILE && os_is_locked(inspector)) ||
                        (shared != OS_NO_FILE && !os_try_lock(shared)) ||
                        (state.stage == KEEPER_RUNNING && os_process_is_alive(&build));

    os_close(shared);
    os_close(inspector);
    os_close(keeper);
    return in_use;
}

/* The keeper's file is emptied first and goes last, so remove_leftovers knows what an interruption leaves. */
static void remove_files(const char *dir)
{
    char *keeper = path_join(dir, RUN_FILE_KEEPER);
    os_remove(keeper);
    if (os_look(keeper).kind != OS_ABSENT) {
        /* A folder that is protected stays whole. */
        free(keeper);
        return;
    }

    os_name_list names = os_list_dir(dir);
    os_write_file(keeper, slice_of(NULL), NULL);
    bool is_clear = true;
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(dir, names.items[i]);
        if (strcmp(path, keeper) != 0) {
            os_remove_tree(path);
            is_clear &= os_look(path).kind == OS_ABSENT;
        }
        free(path);
    }

    if (is_clear) {
        os_remove(keeper);
    }
    os_name_list_free(&names);
    free(keeper);
}

/* Of a link to a run, only the link goes. */
static void remove_run(const char *dir, int64_t bytes, retention_result *result)
{
    const bool is_folder = os_look(dir).kind == OS_FOLDER;
    if (is_folder) {
        remove_files(dir);
    }
    os_remove(dir);

    if (os_look(dir).kind != OS_ABSENT) {
        VEC_PUSH(&result->failed, mem_strdup(dir));
    } else {
        VEC_PUSH(&result->removed, slice_copy(path_base(slice_of(dir))));
        result->freed_bytes += is_folder ? bytes : 0;
    }
}

static bool has_id(const char *dir)
{
    /* The date, the time, and six hexadecimal digits. */
    const char *name = path_base(slice_of(dir)).data;
    return strlen(name) == 22 && strspn(name, "0123456789") == 8 && name[8] == '-' &&
           strspn(name + 9, "0123456789") == 6 && name[15] == '-' &&
           strspn(name + 16, "0123456789abcdef") == 6;
}

typedef struct {
    const catalog_entry *entry;
    int64_t ended_ms;
    int64_t rank; /* the same, but for a clock that has been set back */
    bool succeeded;
} past_run;
typedef VEC(past_run) past_runs;

/* A run with no end lasted at least until its journal was last written. */
static past_run read_end(const catalog_entry *entry)
{
    keeper_state state = {0};
    const os_file keeper = run_open_file(entry->dir, RUN_FILE_KEEPER, OS_READ, NULL);
    os_read_at(keeper, 0, &state, sizeof state);
    os_close(keeper);

    past_run past = {.entry = entry, .ended_ms = entry->times.started_wall_ms};
    os_file_info journal;
    if (state.stage == KEEPER_ENDED) {
        past.ended_ms += MIN_OF(MAX_OF(state.end_ms, 0), LONGEST_RUN_MS);
        past.succeeded = state.exit_code == 0 && !state.cancelled;
    } else if (os_stat_in(entry->dir, RUN_FILE_JOURNAL, &journal)) {
        past.ended_ms = MAX_OF(past.ended_ms, journal.mtime_ns / 1000000);
    }

    /* An end in the future is from before the clock was set back, and later runs rank after its start. */
    past.rank = MAX_OF(meta_rank(&entry->times), past.ended_ms > os_wall_ms() ? 0 : past.ended_ms);
    return past;
}

static int last_ended_first(const void *a, const void *b)
{
    const past_run *first = a;
    const past_run *second = b;
    if (first->rank != second->rank) {
        return first->rank > second->rank ? -1 : 1;
    }
    if (first->ended_ms != second->ended_ms) {
        return first->ended_ms > second->ended_ms ? -1 : 1;
    }
    return (first->entry > second->entry) - (first->entry < second->entry);
}

/* A run that the user has renamed or copied under another name is theirs. */
static past_runs list_own_runs(const catalog *all)
{
    past_runs own = {0};
    for (size_t i = 0; i < all->entries.count; i++) {
        if (has_id(all->entries.items[i].dir)) {
            VEC_PUSH(&own, read_end(&all->entries.items[i]));
        }
    }
    if (own.count) {
        qsort(own.items, own.count, sizeof *own.items, last_ended_first);
    }
    return own;
}

/* A configure that succeeded does not replace the last build that did. */
typedef enum { LATEST, LAST_GOOD, LAST_GOOD_BUILD, ROLE_COUNT } project_role;

static bool can_have_role(const past_run *past, project_role role)
{
    return role == LATEST || (past->succeeded && (role == LAST_GOOD || past->entry->project.has_built));
}

/* A project whose folders have gone, such as a temporary one, keeps nothing. */
static bool still_exists(const run_project *project)
{
    const char *dir = project->source_dir ? project->source_dir : project->cwd;
    return os_is_remote(dir) || os_look(dir).kind != OS_ABSENT;
}

/* The folder that stands for a project is all that is compared, so that a run which failed before it learnt
 * its folders replaces none that did. */
static void protect_projects(const past_runs *own, retained_run *runs)
{
    for (project_role role = LATEST; role < ROLE_COUNT; role++) {
        map seen = {0};
        for (uint32_t i = 0; i < own->count; i++) {
            const run_project *project = &own->items[i].entry->project;
            const uint64_t key = slice_hash(slice_of(project_folder(project)));
            if (can_have_role(&own->items[i], role) && map_get(&seen, key) == NO_INDEX) {
                map_put(&seen, key, i);
                runs[i].is_protected |= still_exists(project);
            }
        }
        map_free(&seen);
    }
}

/* A run that never started, or whose removal was cut short, is in no list. Other tools name their folders by
 * the time too, so the name alone proves nothing. */
static void remove_leftovers(retention_result *result)
{
    os_name_list dirs = catalog_home_list(CATALOG_RUNS_FOLDER);
    for (size_t i = 0; i < dirs.count; i++) {
        const char *dir = dirs.items[i];
        char *path = path_join(dir, RUN_FILE_KEEPER);
        const os_entry keeper = os_look(path);
        if (has_id(dir) && keeper.kind == OS_PLAIN_FILE && keeper.size == 0 &&
            os_wall_ms() - keeper.mtime_ns / 1000000 > LEFTOVER_AGE_MS && !is_in_use(dir)) {
            remove_run(dir, size_of(dir), result);
        }
        free(path);
    }
    os_name_list_free(&dirs);
}

retention_result retention_prune(retention_limits limits)
{
    retention_result result = {0};
    catalog all = catalog_read();
    past_runs own = list_own_runs(&all);
    retained_run *runs = mem_alloc(own.count, sizeof *runs);
    for (size_t i = 0; i < own.count; i++) {
        const char *dir = own.items[i].entry->dir;
        runs[i] = (retained_run){size_of(dir), is_in_use(dir), false};
    }
    if (limits.protects_projects) {
        protect_projects(&own, runs);
    }
    retention_choose(runs, own.count, limits);

    for (size_t i = own.count; i-- > 0;) {
        const char *dir = own.items[i].entry->dir;
        /* Removing takes time, in which someone may open the next. */
        if (runs[i].goes && !is_in_use(dir)) {
            remove_run(dir, runs[i].bytes, &result);
        } else {
            result.kept++;
            result.kept_bytes += runs[i].bytes;
        }
    }
    remove_leftovers(&result);

    free(runs);
    VEC_FREE(&own);
    catalog_free(&all);
    return result;
}

void retention_result_free(retention_result *result)
{
    os_name_list_free(&result->removed);
    os_name_list_free(&result->failed);
}

bool retention_check_settings(buf *error)
{
    return setting_check("BUILDSITTER_KEEP_RUNS", error) && setting_check("BUILDSITTER_KEEP_MB", error);
}

void retention_apply(void)
{
    buf error = {0};
    if (retention_check_settings(&error)) {
        retention_result result = retention_prune(retention_usual_limits());
        retention_result_free(&result);
    }
    buf_free(&error);
}
