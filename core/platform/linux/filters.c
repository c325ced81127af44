/* Finds the processes of a build that read a pipe as `tee` does, and whether anything else still writes to
 * those pipes. */
#include "core/platform/linux/build.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_ROOM = 96 };

typedef struct {
    os_pid pid;
    uint64_t pipe;
} writer;

typedef struct {
    map inputs; /* the pipes that filters read */
    VEC(writer) written;
    os_filters found;
} pipe_scan;

/* `cat FIFO` is a filter too. Other pipes beyond stdin are a program's own, or make's jobserver. */
static bool is_input(const char *path, const char *number)
{
    char target = 0;
    return slice_is(slice_of(number), "0") || (readlink(path, &target, 1) == 1 && target == '/');
}

static void add_input(pipe_scan *s, const char *path, uint64_t id)
{
    if (map_get(&s->inputs, id) != NO_INDEX) {
        return;
    }
    map_put(&s->inputs, id, 0);

    int count = 0;
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0 && ioctl(file, FIONREAD, &count) == 0) {
        s->found.unread_bytes += (uint64_t)count;
    }
    os_close(file);
}

static void scan_process(pipe_scan *s, const os_build *build, const os_process *process)
{
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/fd", process->pid);
    os_name_list numbers = os_list_dir(path);
    const size_t written_before = s->written.count;
    bool is_filter = false;
    for (size_t i = 0; i < numbers.count; i++) {
        struct stat file;
        struct stat link; /* its permissions are the mode that the file was opened in */
        snprintf(path, sizeof path, "/proc/%" PRId64 "/fd/%s", process->pid, numbers.items[i]);
        if (stat(path, &file) != 0 || !S_ISFIFO(file.st_mode) || lstat(path, &link) != 0) {
            continue;
        }
        if (link.st_mode & S_IWUSR) {
            VEC_PUSH(&s->written, ((writer){process->pid, file.st_ino}));
        } else if (!process->is_daemon && file.st_ino != build->input_id &&
                   is_input(path, numbers.items[i])) {
            add_input(s, path, file.st_ino);
            is_filter = true;
        }
    }
    os_name_list_free(&numbers);

    /* One filter that writes to the next will end in its turn. */
    if (is_filter) {
        s->written.count = written_before;
        s->found.exist = true;
        s->found.are_working |= process->state == OS_RUNNABLE || process->state == OS_ON_DISK;
    }
}

os_filters os_build_filters(const os_build *build)
{
    pipe_scan s = {0};
    os_process_list processes = {0};
    os_process_tree(os_own_pid(), &processes);
    for (size_t i = 0; i < processes.count; i++) {
        scan_process(&s, build, &processes.items[i]);
    }
    for (size_t i = 0; i < s.written.count; i++) {
        if (map_get(&s.inputs, s.written.items[i].pipe) != NO_INDEX) {
            s.found.feeder_traffic += os_process_traffic(s.written.items[i].pid);
        }
    }

    VEC_FREE(&processes);
    VEC_FREE(&s.written);
    map_free(&s.inputs);
    return s.found;
}
