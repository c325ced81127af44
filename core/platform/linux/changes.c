#include "core/platform/changes.h"

#include "core/base/path.h"

#include <errno.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

static void watch(os_changes *changes)
{
    changes->is_tried = true;
    changes->file = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(changes->names) && changes->names[i] && changes->file != OS_NO_FILE;
         i++) {
        char *path = path_join(changes->dir, changes->names[i]);
        if (inotify_add_watch(changes->file, path, IN_MODIFY) < 0) {
            os_changes_close(changes);
        }
        free(path);
    }
}

bool os_changes_await(os_changes *changes, os_file input, int32_t timeout_ms, int32_t gather_ms)
{
    /* What was written before the watch began has to be looked for, so the first call does not wait. */
    if (!changes->is_tried) {
        watch(changes);
    } else if (changes->file != OS_NO_FILE) {
        char events[4096];
        struct pollfd files[] = {{changes->file, POLLIN, 0}, {input, POLLIN, 0}};
        poll(files, COUNT_OF(files), MAX_OF(timeout_ms, 0));
        if (files[0].revents) {
            poll(&files[1], 1, gather_ms);
            while (read(changes->file, events, sizeof events) > (ssize_t)sizeof events / 2) {
            }
        }
    }
    return changes->file != OS_NO_FILE;
}

void os_changes_close(os_changes *changes)
{
    if (changes->is_tried) {
        os_close(changes->file);
        changes->file = OS_NO_FILE;
    }
}

void os_await_unlocked(os_file file)
{
    while (flock(file, LOCK_SH) != 0 && errno == EINTR) {
    }
    flock(file, LOCK_UN);
}
