/* Starts the build on real pipes and waits on it. */
#include "core/platform/linux/signals.h"
#include "core/platform/platform.h"
#include "core/tap/drivers.h"
#include "core/tap/linux/handover.h"
#include "core/tap/linux/note_writer.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 2 };

struct os_build {
    pid_t pid;
    int children; /* readable when a child has ended */
    bool reaping;
    int pipes[STREAMS]; /* -1 when closed, and for stderr when it shares stdout's */
    uint64_t ids[STREAMS];
    size_t turn;
    const char *run_dir;
};

static int32_t start_failure(const char *program, int reason, buf *error)
{
    const bool missing = reason == ENOENT || reason == ENOTDIR;
    buf_printf(error, "%s: %s", program,
               missing && !strchr(program, '/') ? "command not found" : strerror(reason));
    return missing ? 127 : 126;
}

int32_t os_become(const char *const *argv, const char *line, buf *error)
{
    (void)line;
    execvp(argv[0], (char *const *)argv);
    return start_failure(argv[0], errno, error);
}

static bool same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Streams that end up in one place share a pipe, which keeps their order exact. */
static bool make_pipes(os_build *build, bool attached, int writers[STREAMS])
{
    const size_t count = attached && !same_file(STDOUT_FILENO, STDERR_FILENO) ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        int ends[2];
        struct stat info;
        if (pipe2(ends, O_CLOEXEC) != 0 || fstat(ends[0], &info) != 0) {
            return false;
        }
        build->pipes[i] = ends[0];
        build->ids[i] = build->ids[1] = info.st_ino;
        writers[i] = writers[1] = ends[1];
    }
    return true;
}

static void exec_build(const os_build_spec *spec, const int writers[STREAMS], const sigset_t *mask,
                       int report)
{
    const bool is_tool = spec->tap_library && driver_builds(slice_of(spec->argv[0]), spec->argv);
    const tap_context context = {spec->tap_library, spec->run_dir, 0, is_tool ? TAP_BENEATH_TOOL : 0};
    if (is_tool) {
        note_variables(spec->run_dir, environ);
    }
    char *const *argv = (char *const *)spec->argv;
    char *const *tapped =
        spec->tap_library && handover_suits(argv[0], true, spec->argv)
            ? handover_environment(alloca(handover_size(&context, environ)), &context, environ).variables
            : NULL;
    if (!spec->attached) {
        setpgid(0, 0);
    }
    dup2(writers[0], STDOUT_FILENO);
    dup2(writers[1], STDERR_FILENO);
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (!tapped || (execvpe(argv[0], argv, tapped) < 0 && errno == E2BIG)) {
        execvp(argv[0], argv);
    }
    const int reason = errno;
    os_write(report, (slice){(const char *)&reason, sizeof reason});
    _exit(127);
}

static void point_at_null(int file)
{
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (null >= 0 && null != file) {
        dup2(null, file);
        close(null);
    }
}

/* Returns the errno that kept the command from starting, or zero. */
static int fork_build(os_build *build, const os_build_spec *spec, const int writers[STREAMS],
                      const int report[2])
{
    sigset_t mask;
    sigset_t child_ended;
    signals_hold(&mask);
    signals_clear_held(&mask);
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);
    /* While it is ignored, which can be inherited, no child leaves a status. */
    const sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
    build->children = signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK);
    build->pid = build->children >= 0 ? fork() : -1;
    int reason = build->pid < 0 ? errno : 0;
    if (build->pid == 0) {
        signal(SIGCHLD, inherited);
        exec_build(spec, writers, &mask, report[1]);
    }
    close(report[1]);
    os_read(report[0], &reason, sizeof reason);
    close(report[0]);
    signals_pass_to_build(reason ? 0 : build->pid);
    signals_disarm(SIGPIPE);
    sigaddset(&mask, SIGCHLD);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return reason;
}

os_build *os_build_start(const os_build_spec *spec, int32_t *status, buf *error)
{
    os_build *build = mem_alloc(1, sizeof *build);
    *build = (os_build){.children = -1, .pipes = {-1, -1}, .run_dir = spec->run_dir};
    int writers[STREAMS] = {-1, -1};
    int report[2];
    /* Orphans of the build come to the keeper, where cancelling can still find them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const bool piped = make_pipes(build, spec->attached, writers) && pipe2(report, O_CLOEXEC) == 0;
    if (piped) {
        spec->note_streams(spec->context, build->ids[0], build->ids[1]);
    }
    const int reason = piped ? fork_build(build, spec, writers, report) : errno;
    os_close(writers[0]);
    os_close(writers[1] != writers[0] ? writers[1] : OS_NO_FILE);
    point_at_null(STDIN_FILENO);
    if (reason) {
        const int32_t shell_status = start_failure(spec->argv[0], reason, error);
        *status = build->pid > 0 ? shell_status : 125;
        free(build);
        return NULL;
    }
    return build;
}

static size_t slot_of(os_file stream)
{
    return stream == OS_STDERR ? 1 : 0;
}

os_pid os_build_pid(const os_build *build)
{
    return build->pid;
}

static os_build_event reap(os_build *build)
{
    int raw = 0;
    const pid_t pid = waitpid(-1, &raw, WNOHANG);
    build->reaping = pid > 0;
    if (pid <= 0) {
        return (os_build_event){.kind = OS_BUILD_IDLE};
    }
    if (pid == build->pid) {
        signals_pass_to_build(0);
    }
    const int status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    note_silenced_end(build->run_dir, pid, status);
    return (os_build_event){
        .kind = pid == build->pid ? OS_BUILD_EXITED : OS_BUILD_CHILD_GONE,
        .pid = pid,
        .status = status,
        .signal = WIFSIGNALED(raw) ? WTERMSIG(raw) : 0,
    };
}

os_build_event os_build_wait(os_build *build, int32_t timeout_ms)
{
    if (build->reaping) {
        return reap(build);
    }
    struct pollfd files[] = {
        {build->pipes[0], POLLIN, 0}, {build->pipes[1], POLLIN, 0}, {build->children, POLLIN, 0}};
    poll(files, COUNT_OF(files), timeout_ms);
    if (files[STREAMS].revents) {
        struct signalfd_siginfo info;
        os_read(build->children, &info, sizeof info);
        return reap(build);
    }
    /* Taking turns keeps a flood on one stream from holding up the other. */
    for (size_t i = 0; i < STREAMS; i++) {
        build->turn = (build->turn + 1) % STREAMS;
        if (files[build->turn].revents) {
            return (os_build_event){.kind = OS_BUILD_OUTPUT, .stream = build->turn ? OS_STDERR : OS_STDOUT};
        }
    }
    return (os_build_event){.kind = OS_BUILD_IDLE};
}

size_t os_build_read(os_build *build, os_file stream, void *data, size_t size)
{
    const size_t count = os_read(build->pipes[slot_of(stream)], data, size);
    if (count == 0) {
        os_build_close_stream(build, stream);
    }
    return count;
}

uint64_t os_build_unread(const os_build *build, os_file stream)
{
    int count = 0;
    return ioctl(build->pipes[slot_of(stream)], FIONREAD, &count) == 0 ? (uint64_t)count : 0;
}

bool os_build_has_writers(const os_build *build)
{
    return build->pipes[0] >= 0 || build->pipes[1] >= 0;
}

void os_build_close_stream(os_build *build, os_file stream)
{
    os_close(build->pipes[slot_of(stream)]);
    build->pipes[slot_of(stream)] = -1;
}

bool os_build_was_interrupted(const os_build *build)
{
    (void)build;
    return signals_interrupted_build();
}

static void discard_output(os_build *build)
{
    char scratch[16 * 1024];
    setsid();
    os_name_process("bs-drain");
    point_at_null(STDOUT_FILENO);
    point_at_null(STDERR_FILENO);
    signal(SIGTERM, SIG_DFL);
    (void)!chdir("/");
    while (os_build_has_writers(build)) {
        const os_build_event event = os_build_wait(build, -1);
        if (event.kind == OS_BUILD_OUTPUT) {
            os_build_read(build, event.stream, scratch, sizeof scratch);
        }
    }
}

void os_build_release(os_build *build)
{
    /* A daemon would die of SIGPIPE if its pipe lost its reader. */
    if (os_build_has_writers(build) && fork() == 0) {
        discard_output(build);
        _exit(0);
    }
    os_build_close_stream(build, OS_STDOUT);
    os_build_close_stream(build, OS_STDERR);
    close(build->children);
    free(build);
}
