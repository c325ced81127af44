#include "core/platform/platform.h"

#include "core/platform/native.h"

#include <errno.h>
#include <poll.h>
#include <sys/file.h>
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

native_answer native_stat(const char *path, os_file_info *info)
{
    (void)path, (void)info;
    return NATIVE_ASK_LIBUV;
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
