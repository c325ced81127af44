#include "core/platform/platform.h"

#include "core/base/path.h"
#include "core/platform/native.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

const char *native_path(const char *path, buf *room)
{
    (void)room;
    return path;
}

int native_make_dir(const char *path)
{
    return mkdir(path, S_IRWXU) == 0 ? 0 : -errno;
}

os_write_result os_write(os_file file, slice bytes)
{
    while (bytes.size) {
        const ssize_t count = write(file, bytes.data, bytes.size);
        if (count >= 0) {
            bytes = slice_from(bytes, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){file, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return errno == EPIPE ? OS_NO_READER : OS_WRITE_FAILED;
        }
    }
    return OS_WRITTEN;
}

os_write_result os_print(os_file file, slice text)
{
    return os_write(file, text);
}

void os_lock(os_file file)
{
    while (flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
}

bool os_try_lock(os_file file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0;
}

void os_share_lock(os_file file)
{
    for (int i = 0; i < OS_SHARE_TRIES && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++) {
        os_sleep_ms(1);
    }
}

bool os_is_locked(os_file file)
{
    if (flock(file, LOCK_SH | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK;
    }
    flock(file, LOCK_UN);
    return false;
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static os_kind kind_of(mode_t mode)
{
    switch (mode & S_IFMT) {
    case S_IFREG:
        return OS_PLAIN_FILE;
    case S_IFDIR:
        return OS_FOLDER;
    case S_IFLNK:
        return OS_LINK;
    default:
        return OS_SPECIAL;
    }
}

os_entry os_look(const char *path)
{
    struct stat found;
    if (lstat(path, &found) != 0) {
        return (os_entry){.kind = errno == ENOENT || errno == ENOTDIR ? OS_ABSENT : OS_UNREADABLE};
    }
    return (os_entry){kind_of(found.st_mode), (found.st_mode & S_IXUSR) != 0, (uint64_t)found.st_size,
                      nanoseconds(found.st_mtim), nanoseconds(found.st_ctim)};
}

bool os_stat(const char *path, os_file_info *info)
{
    return os_identify(path, info);
}

/* An open file is in nobody's way here. */
void os_lease_take(os_lease **leases, const char *path)
{
    (void)leases, (void)path;
}

void os_lease_release(os_lease **leases)
{
    (void)leases;
}

bool os_has_other_owner(const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0 || info.st_uid == geteuid()) {
        return false;
    }

    slice sudo_uid = slice_of(os_env("SUDO_UID"));
    int64_t caller = 0;
    const bool is_sudo = geteuid() == 0 && slice_take_number(&sudo_uid, &caller) && sudo_uid.size == 0;
    return !is_sudo || info.st_uid != caller;
}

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

/* A run may come from Windows, so its way of naming a share counts here too. */
bool os_is_remote(const char *path)
{
    return strspn(path, "/\\") >= 2;
}
