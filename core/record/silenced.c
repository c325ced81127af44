#include "core/record/silenced.h"

#include "core/base/budget.h"
#include "core/base/notes.h"
#include "core/base/path.h"

/* A file whose process nobody waited for must be gone before that pid is used again. */
static bool is_abandoned(os_pid pid, const os_file_info *info)
{
    enum { PATIENCE_MS = 10 * 60 * 1000 };
    os_process process;
    return os_wall_ms() - info->mtime_ns / 1000000 > PATIENCE_MS && !os_process_find(pid, &process);
}

static void limit_file(const run *r, const char *path, os_pid pid)
{
    os_file_info info;
    if (!os_stat(path, &info)) {
        return;
    }

    const uint64_t largest = MIN_OF(budget_of(&r->keeper, SHARE_DISCARDED), NOTE_MAX_SIZE);
    if (info.size > largest) {
        const os_file file = os_open(path, OS_UPDATE, NULL);
        os_truncate(file, MIN_OF(os_file_size(file), largest));
        os_close(file);
    }

    if (r->state != RUN_RUNNING || is_abandoned(pid, &info)) {
        os_remove(path);
    }
}

void silenced_limit(const run *r)
{
    os_name_list names = os_list_dir(r->dir);
    for (size_t i = 0; i < names.count; i++) {
        slice name = slice_of(names.items[i]);
        os_pid pid = 0;
        if (slice_take(&name, RUN_FILE_SILENCED) && slice_take_number(&name, &pid)) {
            char *path = path_join(r->dir, names.items[i]);
            limit_file(r, path, pid);
            free(path);
        }
    }
    os_name_list_free(&names);
}
