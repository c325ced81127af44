/* Gives a compiler a file of the run in place of the null device, and learns how it ended. */
#include "core/tap/linux/tap.h"

#include "core/base/path.h"
#include "core/tools/drivers.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_null(int file)
{
    struct stat info;
    return syscall(SYS_fstat, file, &info) == 0 && S_ISCHR(info.st_mode) && info.st_rdev == makedev(1, 3) &&
           (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static int open_silenced(int64_t pid, const char *dir, char *const argv[])
{
    keeper_state state;
    return tap_read_state(&state) ? note_silenced_start(tap_run_dir(), state.floor_bytes, pid, dir, argv)
                                  : -1;
}

static bool is_compiler(const char *file, char *const argv[])
{
    return tap_run_dir() && file && argv && driver_compiles(slice_of(file), (const char *const *)argv);
}

/* ---- exec ---- */

static bool is_diverted(int stream)
{
    char target[PATH_MAX];
    const char *link = stream == STDOUT_FILENO ? "/proc/self/fd/1" : "/proc/self/fd/2";
    const ssize_t size = readlink(link, target, sizeof target);
    const slice path = {target, size > 0 ? (size_t)size : 0};
    const slice run_id = path_base(slice_of(tap_run_dir()));
    const slice folder = path_folder(path);
    return slice_starts(path_base(path), RUN_FILE_SILENCED) && folder.size &&
           path_ends_with(slice_head(folder, folder.size - 1), run_id);
}

/* Points the chosen streams at `output`, which it closes. */
static silenced_streams replace_streams(const bool chosen[2], int output)
{
    silenced_streams streams = {{-1, -1}, false};
    if (output < 0) {
        return streams;
    }

    for (int i = 0; i < 2; i++) {
        streams.former[i] = chosen[i] ? fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
        if (streams.former[i] >= 0) {
            dup2(output, STDOUT_FILENO + i);
        }
    }
    close(output);
    return streams;
}

silenced_streams silenced_divert(const char *file, bool search, char *const argv[])
{
    if (!is_compiler(file, argv)) {
        return (silenced_streams){{-1, -1}, false};
    }

    bool silent[2];
    bool diverted[2];
    for (int i = 0; i < 2; i++) {
        silent[i] = is_null(STDOUT_FILENO + i) && fcntl(STDOUT_FILENO + i, F_GETFD) == 0;
        diverted[i] = !silent[i] && is_diverted(STDOUT_FILENO + i);
    }

    const bool is_silent = silent[0] || silent[1];
    const bool is_wrapped = diverted[0] || diverted[1];
    const bool is_named = (is_silent || is_wrapped) && stream_may_be_named(AT_FDCWD, argv);
    /* A script that looked like a compiler got our file, and now adds such an argument of its own. */
    if (is_named && is_wrapped) {
        return replace_streams(diverted, open("/dev/null", O_WRONLY | O_CLOEXEC));
    }

    const bool diverts = is_silent && !is_named && handover_can_run(file, search);
    const int output = diverts ? open_silenced(getpid(), NULL, argv) : -1;
    silenced_streams streams = replace_streams(silent, output);
    streams.has_file = output >= 0;
    return streams;
}

void silenced_restore(const silenced_streams *streams)
{
    const int saved = errno;
    for (int i = 0; i < 2; i++) {
        if (streams->former[i] >= 0) {
            dup2(streams->former[i], STDOUT_FILENO + i);
            close(streams->former[i]);
        }
    }
    if (streams->has_file) {
        note_silenced_end(tap_run_dir(), getpid(), 0);
    }
    errno = saved;
}

/* ---- posix_spawn ---- */

/* No function reads or copies file actions. This is how glibc has always kept them, and that is checked
 * before it is relied on. */
typedef enum { ACTION_CLOSE, ACTION_DUP2, ACTION_OPEN, ACTION_CHDIR, ACTION_FCHDIR } action_tag;
typedef struct {
    int tag;
    union {
        struct {
            int file;
            int target;
        } dup2;
        struct {
            int file;
            const char *path;
            int flags;
            mode_t mode;
        } open;
        const char *dir;
    } as;
} file_action;

enum { MOST_ACTIONS = 128 };

static const file_action *listed(const posix_spawn_file_actions_t *actions)
{
    return (const file_action *)(const void *)actions->__actions;
}

static bool knows_layout(void)
{
    posix_spawn_file_actions_t sample;
    if (posix_spawn_file_actions_init(&sample) != 0) {
        return false;
    }

    const bool made = posix_spawn_file_actions_addopen(&sample, 2, "/", O_APPEND, S_IRUSR) == 0 &&
                      posix_spawn_file_actions_adddup2(&sample, 2, 1) == 0 && sample.__used == 2;
    const file_action *list = listed(&sample);
    const bool known = made && list[0].tag == ACTION_OPEN && list[0].as.open.file == 2 &&
                       list[0].as.open.flags == O_APPEND && list[0].as.open.mode == S_IRUSR &&
                       list[1].tag == ACTION_DUP2 && list[1].as.dup2.file == 2 && list[1].as.dup2.target == 1;
    posix_spawn_file_actions_destroy(&sample);
    return known;
}

/* Follows the child's stream back through the actions to where it comes from. */
static bool will_be_null(const file_action *list, int count, int stream)
{
    int file = stream;
    for (int i = count - 1; i >= 0; i--) {
        if (list[i].tag == ACTION_DUP2 && list[i].as.dup2.target == file) {
            file = list[i].as.dup2.file;
        } else if (list[i].tag == ACTION_OPEN && list[i].as.open.file == file) {
            return strcmp(list[i].as.open.path, "/dev/null") == 0 &&
                   (list[i].as.open.flags & O_ACCMODE) != O_RDONLY;
        } else if (list[i].tag == ACTION_CLOSE && list[i].as.dup2.file == file) {
            return false;
        }
    }
    return is_null(file);
}

/* Finds the one folder that the actions change to, if any. False if we cannot follow them, or could not
 * be done a second time after a start that failed. */
static bool follow_actions(const file_action *list, int count, const char **dir)
{
    for (int i = 0; i < count; i++) {
        if (list[i].tag == ACTION_FCHDIR || (list[i].tag == ACTION_CHDIR && *dir) ||
            (list[i].tag == ACTION_OPEN && (list[i].as.open.flags & O_EXCL))) {
            return false;
        }
        if (list[i].tag == ACTION_CHDIR) {
            *dir = list[i].as.dir;
        }
    }
    return true;
}

static bool may_name_stream_in(const char *dir, char *const argv[])
{
    const int folder = open(dir ? dir : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return true;
    }
    const bool is_named = stream_may_be_named(folder, argv);
    close(folder);
    return is_named;
}

/* The file is named after this thread until the child has a pid. */
static bool spawn_diverted(const spawn_call *call, int count, const bool silent[2], const char *dir)
{
    const char *run_dir = tap_run_dir();
    const int64_t thread = syscall(SYS_gettid);
    const silenced_name name = note_silenced_name(thread);
    char *path = alloca(strlen(run_dir) + 1 + sizeof name.text);
    stpcpy(stpcpy(stpcpy(path, run_dir), "/"), name.text);

    file_action *list = alloca((size_t)(count + 2) * sizeof *list);
    for (int i = 0; i < count; i++) {
        list[i] = listed(call->actions)[i];
    }
    for (int i = 0; i < 2; i++) {
        if (silent[i]) {
            list[count++] =
                (file_action){ACTION_OPEN, {.open = {STDOUT_FILENO + i, path, O_WRONLY | O_APPEND, 0}}};
        }
    }

    const int output = open_silenced(thread, dir, call->argv);
    if (output < 0) {
        return false;
    }
    close(output);

    const posix_spawn_file_actions_t actions = {
        .__allocated = count, .__used = count, .__actions = (void *)list};
    const bool started =
        call->real(call->pid, call->file, &actions, call->attributes, call->argv, call->environment) == 0;
    if (started) {
        note_silenced_move(run_dir, thread, *call->pid);
    } else {
        note_silenced_end(run_dir, thread, 0);
    }
    return started;
}

int silenced_spawn(const spawn_call *call)
{
    const int saved = errno;
    const int count = call->actions ? call->actions->__used : 0;
    bool started = false;
    if (call->pid && count <= MOST_ACTIONS && is_compiler(call->file, call->argv) && knows_layout()) {
        const file_action *list = count ? listed(call->actions) : NULL;
        const bool silent[] = {will_be_null(list, count, STDOUT_FILENO),
                               will_be_null(list, count, STDERR_FILENO)};
        const char *dir = NULL;
        started = (silent[0] || silent[1]) && follow_actions(list, count, &dir) &&
                  !may_name_stream_in(dir, call->argv) && spawn_diverted(call, count, silent, dir);
    }
    errno = saved;

    if (started) {
        return 0;
    }
    return call->real(call->pid, call->file, call->actions, call->attributes, call->argv, call->environment);
}

/* ---- wait ---- */

pid_t silenced_reaped(pid_t pid, const int *status)
{
    if (pid > 0 && tap_run_dir() && (WIFEXITED(*status) || WIFSIGNALED(*status))) {
        const int exit_code = WIFEXITED(*status) ? WEXITSTATUS(*status) : 128 + WTERMSIG(*status);
        note_silenced_end(tap_run_dir(), pid, exit_code);
    }
    return pid;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

TAP_HOOK pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    int own_status = 0;
    int *result = status ? status : &own_status;
    return silenced_reaped(tap_real()->wait4(pid, result, options, usage), result);
}

TAP_HOOK pid_t wait3(int *status, int options, struct rusage *usage)
{
    int own_status = 0;
    int *result = status ? status : &own_status;
    return silenced_reaped(tap_real()->wait3(result, options, usage), result);
}

TAP_HOOK pid_t wait(int *status)
{
    int own_status = 0;
    int *result = status ? status : &own_status;
    return silenced_reaped(tap_real()->wait(result), result);
}

TAP_HOOK int waitid(idtype_t kind, id_t id, siginfo_t *info, int options)
{
    const int result = tap_real()->waitid(kind, id, info, options);
    const bool ended =
        result == 0 && info && info->si_pid > 0 &&
        (info->si_code == CLD_EXITED || info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED);
    if (ended) {
        const int status = info->si_code == CLD_EXITED ? W_EXITCODE(info->si_status, 0) : info->si_status;
        silenced_reaped(info->si_pid, &status);
    }
    return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
