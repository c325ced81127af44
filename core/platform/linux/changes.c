#include "core/platform/changes.h"

#include <errno.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

bool os_changes_await(os_changes *changes, const char *dir, os_file input, int32_t timeout_ms)
{
    /* What was written before the watch began has to be looked for, so the first call does not wait. */
    if (!changes->is_tried) {
        *changes = (os_changes){true, inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
        if (changes->file != OS_NO_FILE &&
            inotify_add_watch(changes->file, dir, IN_MODIFY | IN_MOVED_TO) < 0) {
            os_changes_close(changes);
        }
    } else if (changes->file != OS_NO_FILE) {
        char events[4096];
        struct pollfd files[] = {{changes->file, POLLIN, 0}, {input, POLLIN, 0}};
        poll(files, COUNT_OF(files), MAX_OF(timeout_ms, 0));
        while (files[0].revents && read(changes->file, events, sizeof events) > (ssize_t)sizeof events / 2) {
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
