/* Starts the build on real pipes and waits on it. */
#include "core/platform/linux/build.h"

#include "core/platform/linux/signals.h"
#include "core/tap/linux/handover.h"
#include "core/tap/linux/note_writer.h"
#include "core/tools/drivers.h"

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

static void exec_build(const os_build *build, const os_build_spec *spec, const int writers[STREAMS],
                       const sigset_t *mask, int report)
{
    const bool is_tool = spec->tap_library && driver_builds(slice_of(spec->argv[0]), spec->argv);
    const tap_context context = {spec->tap_library, spec->run_dir, 0, is_tool ? TAP_BENEATH_TOOL : 0};
    if (is_tool) {
        note_variables(spec->run_dir, NULL, environ, false);
    }

    char *const *argv = (char *const *)spec->argv;
    char *const *tapped = NULL;
    if (spec->tap_library && handover_suits(argv[0], true, spec->argv)) {
        tapped = handover_environment(alloca(handover_size(&context, environ)), &context, environ).variables;
    }

    if (!spec->attached) {
        setpgid(0, 0);
    }
    build_terminal_become_stdin(build);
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

void point_at_null(int file)
{
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (null >= 0 && null != file) {
        dup2(null, file);
        close(null);
    }
}

void close_writers(const int writers[STREAMS])
{
    os_close(writers[0]);
    if (writers[1] != writers[0]) {
        os_close(writers[1]);
    }
}

/* What the build is to inherit from whoever started us. */
typedef struct {
    sigset_t mask;
    sighandler_t on_child;
} signal_settings;

static signal_settings hold_signals(os_build *build, const os_build_spec *spec)
{
    signal_settings inherited;
    signals_hold(&inherited.mask);
    signals_clear_held(&inherited.mask, spec->blocked_signals);

    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);
    /* While it is ignored, which can be inherited, no child leaves a status. */
    inherited.on_child = signal(SIGCHLD, SIG_DFL);
    build->children = signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK);
    return inherited;
}

/* Returns the errno that kept the command from starting, or zero. */
static int fork_build(os_build *build, const os_build_spec *spec, const int writers[STREAMS],
                      const signal_settings *inherited)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    spec->note_streams(spec->context, build->ids[0], build->ids[1]);

    build->pid = fork();
    int reason = build->pid < 0 ? errno : 0;
    if (build->pid == 0) {
        signal(SIGCHLD, inherited->on_child);
        exec_build(build, spec, writers, &inherited->mask, report[1]);
    }
    close(report[1]);
    os_read(report[0], &reason, sizeof reason);
    close(report[0]);
    return reason;
}

static uint64_t id_of(int file)
{
    struct stat info;
    return fstat(file, &info) == 0 ? info.st_ino : 0;
}

os_build *os_build_start(const os_build_spec *spec, int32_t *status, buf *error)
{
    os_build *build = mem_alloc(1, sizeof *build);
    *build = (os_build){.pipes = {-1, -1},
                        .input_id = id_of(STDIN_FILENO),
                        .run_dir = spec->run_dir,
                        .keyboard = -1,
                        .terminal = -1,
                        .standby = -1};
    int writers[STREAMS] = {-1, -1};

    /* Orphans of the build come to the keeper, where cancelling can still find them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const signal_settings inherited = hold_signals(build, spec);
    signals_disarm(SIGPIPE);

    const bool is_ready = build->children >= 0 && make_pipes(build, spec->attached, writers) &&
                          (!spec->gives_terminal || build_terminal_open(build));
    int reason = is_ready ? 0 : errno;
    if (is_ready) {
        standby_split(build, writers);
        if (build->lost_keeper) {
            return build;
        }
        reason = fork_build(build, spec, writers, &inherited);
    }

    signals_pass_to_build(reason ? 0 : build->pid);
    close_writers(writers);
    point_at_null(STDIN_FILENO);
    if (reason) {
        const int32_t shell_status = start_failure(spec->argv[0], reason, error);
        *status = build->pid > 0 ? shell_status : 125;
        standby_dismiss(build);
        free(build);
        return NULL;
    }
    return build;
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

    const int signal_number = WIFSIGNALED(raw) ? WTERMSIG(raw) : 0;
    const int status = signal_number ? 128 + signal_number : WEXITSTATUS(raw);
    const os_build_event_kind kind = pid == build->pid ? OS_BUILD_EXITED : OS_BUILD_CHILD_GONE;
    note_silenced_end(build->run_dir, pid, status);
    return (os_build_event){.kind = kind, .pid = pid, .status = status, .signal = signal_number};
}

os_build_event os_build_wait(os_build *build, int32_t timeout_ms)
{
    if (build->reaping) {
        return reap(build);
    }

    enum { CHILDREN = STREAMS, KEYBOARD };
    struct pollfd files[] = {{build->pipes[0], POLLIN, 0},
                             {build->pipes[1], POLLIN, 0},
                             {build->children, POLLIN, 0},
                             {build->keyboard, POLLIN, 0}};
    poll(files, COUNT_OF(files), timeout_ms);

    if (files[KEYBOARD].revents) {
        build_terminal_discard(build);
    }
    if (files[CHILDREN].revents) {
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
    const size_t count = os_read(build->pipes[stream == OS_STDERR], data, size);
    if (count == 0) {
        os_build_close_stream(build, stream);
    }
    return count;
}

uint64_t os_build_unread(const os_build *build, os_file stream)
{
    int count = 0;
    return ioctl(build->pipes[stream == OS_STDERR], FIONREAD, &count) == 0 ? (uint64_t)count : 0;
}

bool os_build_has_writers(const os_build *build)
{
    return build->pipes[0] >= 0 || build->pipes[1] >= 0;
}

void os_build_close_stream(os_build *build, os_file stream)
{
    standby_close_stream(build, stream == OS_STDERR);
    os_close(build->pipes[stream == OS_STDERR]);
    build->pipes[stream == OS_STDERR] = -1;
}

bool os_build_was_interrupted(const os_build *build, int64_t status)
{
    (void)build;
    return signals_interrupted_build(status);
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
    standby_dismiss(build);
    os_close(build->terminal);
    os_close(build->keyboard);
    build->terminal = build->keyboard = -1;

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
