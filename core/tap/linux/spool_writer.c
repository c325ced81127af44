/* Appends frames to the spool. It is a plain file, so a reader that stalls or dies costs ninja nothing. */
#include "core/tap/linux/tap.h"

#include "core/util/mem.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { CHECK_EVERY_BYTES = 1024 * 1024, CHECK_EVERY_MS = 1000 };

static struct {
    int file;
    pid_t pid;
    rlim_t size_limit;
    bool keeps_text;
    bool keeps_events;
    size_t unchecked_bytes;
    int64_t checked_ms;
} spool;

/* Ninja's own files then get the numbers that they would have had without us. */
static int out_of_the_way(int file)
{
    enum { HIGH = 900 };
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, HIGH);
    if (moved < 0) {
        return file;
    }
    close(file);
    return moved;
}

bool spool_open(void)
{
    struct rlimit limit;
    if (!spool.pid && getrlimit(RLIMIT_FSIZE, &limit) == 0) {
        spool.file = out_of_the_way(tap_open(RUN_FILE_SPOOL, O_WRONLY | O_APPEND));
        spool.pid = spool.file >= 0 ? getpid() : 0;
        spool.size_limit = limit.rlim_cur;
        spool.unchecked_bytes = CHECK_EVERY_BYTES;
    }
    return spool.pid != 0;
}

static void check_room(int64_t now_ms)
{
    keeper_state state;
    struct statfs disk;
    const bool known = fstatfs(spool.file, &disk) == 0 && disk.f_blocks > 0;
    const uint64_t room = known ? disk.f_bavail * (uint64_t)disk.f_bsize : UINT64_MAX;
    const bool active = tap_read_state(&state);
    spool.keeps_text = active && room >= state.floor_bytes;
    spool.keeps_events = active && room >= MIN_OF(state.floor_bytes, RUN_INDEX_FLOOR_BYTES);
    spool.unchecked_bytes = 0;
    spool.checked_ms = now_ms;
}

/* Writing past `ulimit -f` would kill ninja. Half the limit leaves room for other writers, and text
 * stops earlier still, so that the steps' ends are recorded. */
static bool within_size_limit(size_t size, bool is_text)
{
    return spool.size_limit == RLIM_INFINITY ||
           (rlim_t)lseek(spool.file, 0, SEEK_END) + size < spool.size_limit / (is_text ? 4 : 2);
}

bool spool_write(spool_kind kind, uint32_t serial, const spool_detail *detail, slice text)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const size_t detail_size = detail ? sizeof *detail : 0;
    const size_t body_size = detail_size + text.size;
    spool_header header = {
        SPOOL_MAGIC, kind, (uint32_t)body_size, serial, spool.pid, now.tv_sec * 1000 + now.tv_nsec / 1000000,
    };
    uint32_t trailer = spool_trailer(&header);
    const size_t size = sizeof header + body_size + sizeof trailer;
    if (spool.unchecked_bytes >= CHECK_EVERY_BYTES || header.clock_ms - spool.checked_ms >= CHECK_EVERY_MS) {
        check_room(header.clock_ms);
    }
    if (!(detail ? spool.keeps_events : spool.keeps_text) || body_size > SPOOL_MAX_BODY ||
        !within_size_limit(size, !detail)) {
        return false;
    }
    spool.unchecked_bytes += size;
    const struct iovec parts[] = {
        {&header, sizeof header},
        {(void *)detail, detail_size},
        {(void *)text.data, text.size},
        {&trailer, sizeof trailer},
    };
    return writev(spool.file, parts, COUNT_OF(parts)) == (ssize_t)size;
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
