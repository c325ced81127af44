/* Bounds the files that take what running compilers meant for the null device. */
#include "core/record/internal.h"

#include "core/tap/notes.h"
#include "core/util/path.h"

/* A file whose process nobody waited for must be gone before that pid comes round again. */
static bool is_abandoned(os_pid pid, const os_file_info *info)
{
    enum { PATIENCE_MS = 10 * 60 * 1000 };
    os_process process;
    return os_wall_ms() - info->mtime_ns / 1000000 > PATIENCE_MS && !os_process_find(pid, &process);
}

static void tend(const char *path, os_pid pid, bool run_is_ending)
{
    os_file_info info;
    if (!os_stat(path, &info)) {
        return;
    }
    if (info.size > NOTE_MAX_SIZE) {
        const os_file file = os_open(path, OS_UPDATE, NULL);
        os_truncate(file, MIN_OF(os_file_size(file), NOTE_MAX_SIZE));
        os_close(file);
    }
    if (run_is_ending || is_abandoned(pid, &info)) {
        os_remove(path);
    }
}

void silenced_tend(const run *r)
{
    os_name_list names = os_list_dir(r->dir);
    for (size_t i = 0; i < names.count; i++) {
        slice name = slice_of(names.items[i]);
        os_pid pid = 0;
        if (slice_take(&name, RUN_FILE_SILENCED) && slice_take_number(&name, &pid)) {
            char *path = path_join(r->dir, names.items[i]);
            tend(path, pid, r->state != RUN_RUNNING);
            free(path);
        }
    }
    os_name_list_free(&names);
}
