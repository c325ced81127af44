#include "core/health/retention.h"

#include "core/health/setting.h"
#include "core/run/catalog.h"
#include "core/util/path.h"

#include <string.h>

enum { USUAL_RUNS = 100, USUAL_MIB = 5120, DEBRIS_AGE_MS = 24 * 3600 * 1000 };

void retention_choose(retained_run *runs, size_t count, retention_limits limits)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += runs[i].is_in_use ? runs[i].bytes : 0;
    }
    bool is_full = false;
    for (size_t i = 0; i < count; i++) {
        bytes += runs[i].is_in_use ? 0 : runs[i].bytes;
        is_full |= (int64_t)i >= limits.most_runs || (i > 0 && bytes > limits.most_bytes);
        runs[i].goes = is_full && !runs[i].is_in_use;
    }
}

retention_limits retention_usual_limits(void)
{
    return (retention_limits){setting_number("BUILDSITTER_KEEP_RUNS", USUAL_RUNS),
                              setting_number("BUILDSITTER_KEEP_MB", USUAL_MIB) << 20};
}

static int64_t size_of(const char *dir)
{
    os_name_list names = os_list_dir(dir);
    int64_t bytes = 0;
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(dir, names.items[i]);
        os_file_info info;
        bytes += os_stat(path, &info) && !info.is_dir ? (int64_t)info.size : 0;
        free(path);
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
    os_file shared = run_open_file(dir, RUN_FILE_COMMANDS, OS_READ, NULL);
    /* NFS grants an exclusive lock only to a writer. */
    const os_file writable =
        shared == OS_NO_FILE ? OS_NO_FILE : run_open_file(dir, RUN_FILE_COMMANDS, OS_UPDATE, NULL);
    if (writable != OS_NO_FILE) {
        os_close(shared);
        shared = writable;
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

/* The keeper's file is emptied first and goes last, so what an interruption leaves is debris. */
static void remove_files(const char *dir)
{
    char *keeper = path_join(dir, RUN_FILE_KEEPER);
    os_remove(keeper);
    /* A folder that is protected stays whole. */
    bool is_clear = os_look(keeper).kind == OS_ABSENT;
    os_name_list names = is_clear ? os_list_dir(dir) : (os_name_list){0};
    if (is_clear) {
        os_write_file(keeper, slice_of(NULL), NULL);
    }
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

static bool is_id(slice name)
{
    static const char form[] = "99999999-999999-ffffff";
    bool fits = name.size == sizeof form - 1;
    for (size_t i = 0; fits && i < name.size; i++) {
        fits = strchr(form[i] == '-'   ? "-"
                      : form[i] == '9' ? "0123456789"
                                       : "0123456789abcdef",
                      name.data[i]);
    }
    return fits;
}

/* A run that the user has renamed or copied under another name is theirs. */
static os_name_list list_own_runs(void)
{
    os_name_list dirs = catalog_list();
    size_t kept = 0;
    for (size_t i = 0; i < dirs.count; i++) {
        if (is_id(path_base(slice_of(dirs.items[i])))) {
            dirs.items[kept++] = dirs.items[i];
        } else {
            free(dirs.items[i]);
        }
    }
    dirs.count = kept;
    return dirs;
}

/* A run that never started, or whose removal was cut short, is in no list. Other tools name their folders by
 * the time too, so the name alone proves nothing. */
static void remove_debris(retention_result *result)
{
    char *parent = catalog_home_path("runs");
    os_name_list names = parent ? os_list_dir(parent) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        char *dir = path_join(parent, names.items[i]);
        char *path = path_join(dir, RUN_FILE_KEEPER);
        const os_entry keeper = os_look(path);
        if (is_id(slice_of(names.items[i])) && keeper.kind == OS_PLAIN_FILE && keeper.size == 0 &&
            os_wall_ms() - keeper.mtime_ns / 1000000 > DEBRIS_AGE_MS && !is_in_use(dir)) {
            remove_run(dir, size_of(dir), result);
        }
        free(path);
        free(dir);
    }
    os_name_list_free(&names);
    free(parent);
}

retention_result retention_prune(retention_limits limits)
{
    retention_result result = {0};
    os_name_list dirs = list_own_runs();
    retained_run *runs = mem_alloc(dirs.count + 1, sizeof *runs);
    for (size_t i = 0; i < dirs.count; i++) {
        runs[i] = (retained_run){size_of(dirs.items[i]), is_in_use(dirs.items[i]), false};
    }
    retention_choose(runs, dirs.count, limits);
    for (size_t i = dirs.count; i-- > 0;) {
        /* Removing takes time, in which someone may open the next. */
        if (runs[i].goes && !is_in_use(dirs.items[i])) {
            remove_run(dirs.items[i], runs[i].bytes, &result);
        } else {
            result.kept++;
            result.kept_bytes += runs[i].bytes;
        }
    }
    remove_debris(&result);
    free(runs);
    os_name_list_free(&dirs);
    return result;
}

void retention_result_free(retention_result *result)
{
    os_name_list_free(&result->removed);
    os_name_list_free(&result->failed);
}

void retention_apply(void)
{
    buf faults = {0};
    setting_add_faults(&faults);
    if (!slice_has(buf_slice(&faults), "BUILDSITTER_KEEP_")) {
        retention_result result = retention_prune(retention_usual_limits());
        retention_result_free(&result);
    }
    buf_free(&faults);
}
