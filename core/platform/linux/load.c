/* The load on the machine, from /proc and the cgroup file system. */
#include "core/platform/linux/load.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>

enum { FILE_LIMIT = 16 * 1024 * 1024 };

/* Empty if it cannot be read. */
static slice read_text(const char *dir, const char *name, buf *room)
{
    buf_clear(room);
    os_read_file_in(dir, name, FILE_LIMIT, room);
    return buf_slice(room);
}

/* -1 for "max", for the huge number that means the same, and for nothing. */
static int64_t number_in(slice text)
{
    slice word = slice_word(&text);
    int64_t number = 0;
    return slice_take_number(&word, &number) && number < INT64_C(1) << 52 ? number : -1;
}

static int64_t value_of(slice text, const char *key)
{
    while (text.size) {
        slice line = slice_split(&text, '\n');
        if (slice_is(slice_word(&line), key)) {
            return number_in(line);
        }
    }
    return -1;
}

typedef struct {
    const char *mount;
    const char *limits[2];
    const char *usage;
    const char *caches[2];
} cgroup_layout;

static const cgroup_layout version_1 = {"/sys/fs/cgroup/memory",
                                        {"memory.limit_in_bytes"},
                                        "memory.usage_in_bytes",
                                        {"total_active_file", "total_inactive_file"}};
/* Past memory.high a build is not killed, but becomes very slow. */
static const cgroup_layout version_2 = {
    "/sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", {"active_file", "inactive_file"}};

static void apply_cgroup(const cgroup_layout *layout, const char *dir, os_memory *memory, buf *room)
{
    int64_t limit = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(layout->limits) && layout->limits[i]; i++) {
        const int64_t found = number_in(read_text(dir, layout->limits[i], room));
        if (found > 0 && found < limit) {
            limit = found;
        }
    }
    int64_t used = limit < INT64_MAX ? number_in(read_text(dir, layout->usage, room)) : -1;
    if (used < 0) {
        return;
    }

    const slice parts = read_text(dir, "memory.stat", room);
    for (size_t i = 0; i < COUNT_OF(layout->caches); i++) {
        const int64_t cached = value_of(parts, layout->caches[i]);
        used -= MIN_OF(MAX_OF(cached, 0), used);
    }

    const int64_t available = MAX_OF(limit - used, 0);
    if (available < memory->available_bytes || memory->total_bytes == 0) {
        memory->total_bytes = limit;
        memory->available_bytes = available;
        memory->limit = "the cgroup's limit";
    }
}

/* Any ancestor's limit binds too. In a container, the top of the mount is its own group. */
static void apply_cgroups(const char *root, const cgroup_layout *layout, slice group, os_memory *memory)
{
    buf dir = {0};
    buf room = {0};
    buf_printf(&dir, "%s%s", root, layout->mount);
    apply_cgroup(layout, buf_text(&dir), memory, &room);

    while (group.size) {
        const slice part = slice_split(&group, '/');
        if (slice_is(part, "..")) {
            break;
        }
        if (part.size) {
            buf_putc(&dir, '/');
            buf_add(&dir, part);
            apply_cgroup(layout, buf_text(&dir), memory, &room);
        }
    }
    buf_free(&room);
    buf_free(&dir);
}

os_memory load_read_memory(const char *root, os_pid pid)
{
    buf room = {0};
    char name[64];
    const slice sizes = read_text(root, "proc/meminfo", &room);
    const int64_t total = value_of(sizes, "MemTotal:");
    const int64_t available = value_of(sizes, "MemAvailable:");
    const int64_t kills = value_of(read_text(root, "proc/vmstat", &room), "oom_kill");
    os_memory memory = {.kills = MAX_OF(kills, 0)};
    if (total > 0 && available >= 0) {
        memory.total_bytes = total * 1024;
        memory.available_bytes = MIN_OF(available, total) * 1024;
    }

    snprintf(name, sizeof name, "proc/%" PRId64 "/cgroup", pid);
    slice groups = read_text(root, name, &room);
    if (groups.size == 0) {
        groups = read_text(root, "proc/self/cgroup", &room);
    }
    while (groups.size) {
        slice line = slice_split(&groups, '\n');
        slice_split(&line, ':');
        const slice controllers = slice_split(&line, ':');
        if (controllers.size == 0 || slice_has(controllers, "memory")) {
            apply_cgroups(root, controllers.size ? &version_1 : &version_2, line, &memory);
        }
    }
    buf_free(&room);
    return memory;
}

os_memory os_memory_of(os_pid pid)
{
    return load_read_memory("/", pid);
}

int64_t os_process_traffic(os_pid pid)
{
    buf room = {0};
    char name[64];
    snprintf(name, sizeof name, "%" PRId64 "/io", pid);
    const slice counts = read_text("/proc", name, &room);
    const int64_t bytes = value_of(counts, "rchar:") + value_of(counts, "wchar:");
    buf_free(&room);
    return MAX_OF(bytes, 0);
}

bool os_has_listener(int32_t port, const char *path)
{
    buf room = {0};
    buf ending = {0};
    bool found = false;
    if (path) {
        /* An abstract name is given with an escaped NUL in front, and listed with "@". */
        slice name = slice_of(path);
        buf_puts(&ending, slice_take(&name, "\\x00") ? " @" : " ");
        buf_printf(&ending, "%s\n", name.data);
        found = slice_has(read_text("/proc/net", "unix", &room), buf_text(&ending));
    } else {
        buf_printf(&ending, ":%04X", (unsigned)port);
        for (slice rest = read_text("/proc/net", "tcp", &room); rest.size && !found;) {
            slice line = slice_split(&rest, '\n');
            slice_word(&line); /* the row's number */
            const slice address = slice_word(&line);
            slice_word(&line); /* the remote address */
            found = slice_ends(address, buf_text(&ending)) && slice_is(slice_word(&line), "0A");
        }
    }
    buf_free(&ending);
    buf_free(&room);
    return found;
}

/* libuv needs SIGCHLD, and leaves it at its default. */
int64_t os_run_before_build(const os_command *command, buf *output)
{
    struct sigaction action;
    sigset_t child;
    sigset_t mask;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigaction(SIGCHLD, NULL, &action);
    sigprocmask(SIG_UNBLOCK, &child, &mask);

    const int64_t status = os_run(command, output);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGCHLD, &action, NULL);
    return status;
}

int64_t os_thread_cpu_us(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

void os_trim_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

bool os_keep_awake(bool wanted)
{
    (void)wanted;
    return false;
}
