/* Appends frames to the spool. It is a plain file, so a reader that stalls or dies costs ninja nothing. */
#include "core/tap/step_record.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static int spool; /* -1 if it is opened for each frame */

void *tap_alloc(size_t size)
{
    return malloc(size);
}

void tap_free(void *memory)
{
    free(memory);
}

static int open_spool(void)
{
    return note_open(tap_run_dir(), RUN_FILE_SPOOL, O_WRONLY | O_APPEND);
}

/* Ninja's own files get the numbers that they would have had without us. Under a tight limit it may need
 * every one of them, and then none is kept. */
bool spool_open(void)
{
    enum { HIGH = 1000 };
    const int file = open_spool();
    if (file < 0) {
        return false;
    }
    spool = fcntl(file, F_DUPFD_CLOEXEC, HIGH);
    close(file);
    return true;
}

/* Writing past it would kill ninja. The spool gets less than half, which leaves room for other writers. */
uint64_t spool_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

bool spool_append(const slice parts[SPOOL_FRAME_PARTS], size_t size, uint64_t limit)
{
    struct iovec pieces[SPOOL_FRAME_PARTS];
    for (size_t i = 0; i < SPOOL_FRAME_PARTS; i++) {
        pieces[i] = (struct iovec){(void *)parts[i].data, parts[i].size};
    }

    const int file = spool >= 0 ? spool : open_spool();
    const off_t end = file >= 0 ? lseek(file, 0, SEEK_END) : -1;
    const bool is_whole =
        end >= 0 && (uint64_t)end + size <= limit && writev(file, pieces, SPOOL_FRAME_PARTS) == (ssize_t)size;
    if (file != spool) {
        close(file);
    }
    return is_whole;
}

/* What waits in the pipe behind `file`, if that is the stream `id`; else -1. */
static int64_t unread_bytes(int file, uint64_t id)
{
    struct stat info;
    int count = 0;
    const bool is_stream =
        syscall(SYS_fstat, file, &info) == 0 && S_ISFIFO(info.st_mode) && info.st_ino == id;
    return is_stream && ioctl(file, FIONREAD, &count) == 0 ? count : -1;
}

/* The count is right if the keeper moved nothing meanwhile. A stopped keeper costs 20 ms at most. */
int64_t spool_output_position(void)
{
    keeper_state before;
    keeper_state after;
    for (int tries = 0; tries < 100 && tap_read_state(&before); tries++) {
        const int64_t out = unread_bytes(STDOUT_FILENO, before.stream_ids[0]);
        const bool apart = before.stream_ids[1] != before.stream_ids[0];
        const int64_t err = apart ? unread_bytes(STDERR_FILENO, before.stream_ids[1]) : 0;
        if (out < 0 || !tap_read_state(&after)) {
            return -1;
        }
        if ((before.sequence % 2 == 0 && after.sequence == before.sequence) || tries == 99) {
            return (int64_t)after.stored_bytes + out + MAX_OF(err, 0);
        }
        nanosleep(&(struct timespec){0, 150000}, NULL);
    }
    return -1;
}
