/* Follows ninja's steps. For each one ninja makes a pipe, spawns `/bin/sh -c COMMAND`, reads the
 * pipe to its end and waits for the shell, all on one thread. */
#include "core/tap/step_record.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    step_record record;
    pid_t pid;
    int pipe; /* -1 once it has ended */
} running_step;

static struct {
    pid_t pid; /* zero in every process but ninja */
    int newest_pipe;
    size_t count;
    running_step steps[16384];
} ninja;

static void note_exit(int status, void *unused)
{
    (void)unused;
    if (ninja.pid == getpid()) {
        fflush(stdout);
        step_record_ninja_exit(status);
    }
}

/* Done before ninja prints anything, so that the recorder never takes its lines for an untapped one's. */
void ninja_watch(int argc, char **argv)
{
    size_t size = PATH_MAX;
    for (int i = 0; i < argc; i++) {
        size += strlen(argv[i]) + 1;
    }

    const tap_context *context = tap_active_context();
    char *text = context ? malloc(size) : NULL;
    if (text && getcwd(text, PATH_MAX) && spool_open() && on_exit(note_exit, NULL) == 0) {
        char *end = text + strlen(text) + 1;
        for (int i = 0; i < argc; i++) {
            end = stpcpy(end, argv[i]) + 1;
        }
        const slice invocation = {text, (size_t)(end - text)};
        ninja.pid = step_record_ninja_start(getpid(), context, invocation) ? getpid() : 0;
        ninja.newest_pipe = -1;
    }
    free(text);
}

uint32_t ninja_step_starting(const posix_spawnattr_t *attributes, char *const argv[])
{
    short flags = 0;
    if (!ninja.pid || ninja.count == COUNT_OF(ninja.steps) || !attributes || !argv[0] || !argv[1] ||
        !argv[2] || posix_spawnattr_getflags(attributes, &flags) != 0) {
        return 0;
    }

    /* Only console steps stay in ninja's process group. */
    const step_record record = step_record_start(!(flags & POSIX_SPAWN_SETPGROUP), argv[2]);
    ninja.steps[ninja.count++] = (running_step){record, 0, ninja.newest_pipe};
    ninja.newest_pipe = -1;
    return record.serial;
}

static void end_step(running_step *step, spool_detail *detail)
{
    step_record_end(&step->record, detail);
    *step = ninja.steps[--ninja.count];
}

void ninja_step_spawned(pid_t pid)
{
    const int saved = errno;
    running_step *step = &ninja.steps[ninja.count - 1];
    step->pid = pid;
    if (pid) {
        step_record_spawned(&step->record, pid);
    } else {
        end_step(step, &(spool_detail){.status = 126});
    }
    errno = saved;
}

static void note_end(running_step *step, int status, const struct rusage *usage)
{
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    /* Ninja waits for a step that it has not read to the end only when it is giving up. A step with a group
     * of its own gets SIGTERM from its own `kill 0` too. */
    const bool is_abandoned = step->record.is_console ? signal == SIGTERM : step->pipe >= 0;
    spool_detail detail = {
        .status = signal ? 128 + signal : WEXITSTATUS(status),
        .interrupted = signal == SIGINT || signal == SIGHUP || is_abandoned,
        .cpu_ms = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000 +
                  (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1000,
    };

    /* A child starts out with its parent's peak, so one no higher than ninja's says nothing. */
    enum { SLACK_KIB = 1024 };
    struct rusage own;
    if (getrusage(RUSAGE_SELF, &own) == 0 && usage->ru_maxrss > own.ru_maxrss + SLACK_KIB) {
        detail.peak_rss_bytes = usage->ru_maxrss * 1024;
    }
    end_step(step, &detail);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

TAP_HOOK int pipe(int ends[2])
{
    const int result = tap_real()->pipe(ends);
    if (ninja.pid && result == 0) {
        ninja.newest_pipe = ends[0];
    }
    return result;
}

TAP_HOOK ssize_t read(int file, void *data, size_t size)
{
    const ssize_t count = tap_real()->read(file, data, size);
    for (size_t i = 0; count >= 0 && i < ninja.count; i++) {
        running_step *step = &ninja.steps[i];
        if (step->pipe == file) {
            const int saved = errno;
            if (count == 0) {
                step->pipe = -1;
            } else {
                step_record_output(&step->record, (slice){data, (size_t)count});
            }
            errno = saved;
            break;
        }
    }
    return count;
}

TAP_HOOK pid_t waitpid(pid_t pid, int *status, int options)
{
    int own_status = 0;
    int *result = status ? status : &own_status;
    struct rusage usage = {0};
    const pid_t ended = ninja.count ? tap_real()->wait4(pid, result, options, &usage)
                                    : tap_real()->waitpid(pid, result, options);
    silenced_reaped(ended, result);

    for (size_t i = 0; ended > 0 && i < ninja.count; i++) {
        if (ninja.steps[i].pid == ended && (WIFEXITED(*result) || WIFSIGNALED(*result))) {
            const int saved = errno;
            note_end(&ninja.steps[i], *result, &usage);
            errno = saved;
            break;
        }
    }
    return ended;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
