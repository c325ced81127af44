/* Starts buildsitter's own processes, and the user's editor. libuv's spawn is not used: it resets ignored
 * signals, which would undo `nohup` for the build. */
#include "core/platform/linux/signals.h"

#include "core/platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

os_pid os_start_helper(const char *command, const char *argument, os_attachment attachment, buf *error)
{
    const char *const argv[] = {"buildsitter", command, argument, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);

    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    if (attachment == OS_ATTACHED) {
        /* The keeper starts with them held too, and takes them once the build exists. */
        signals_hold(&mask);
    } else {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
        const int first = attachment == OS_DETACHED_WITH_INPUT ? STDOUT_FILENO : STDIN_FILENO;
        for (int file = first; file <= STDERR_FILENO; file++) {
            posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_RDWR, 0);
        }
    }

    /* This link still works after the build has replaced the program's file. */
    pid_t pid = 0;
    const int result =
        posix_spawn(&pid, "/proc/self/exe", &actions, &attributes, (char *const *)argv, environ);
    if (result == 0 && attachment == OS_ATTACHED) {
        os_relay_signals(pid);
        signals_disarm(SIGPIPE);
    } else if (result != 0 && error) {
        buf_printf(error, "cannot start a process: %s", strerror(result));
    }

    sigprocmask(SIG_SETMASK, &mask, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result == 0 ? pid : 0;
}

bool os_helper_ended(os_pid helper, bool wait, int32_t *status)
{
    int raw = 0;
    pid_t ended = 0;
    do {
        ended = waitpid((pid_t)helper, &raw, wait ? 0 : WNOHANG);
    } while (ended < 0 && errno == EINTR);
    *status = ended > 0 && WIFEXITED(raw) ? WEXITSTATUS(raw) : -1;
    return ended != 0;
}

void os_name_process(const char *name)
{
    prctl(PR_SET_NAME, name);
}

bool os_has_spare_files(void)
{
    enum { NEEDED = 20 };
    int files[NEEDED];
    size_t count = 0;
    while (count < NEEDED && (files[count] = open("/", O_PATH | O_CLOEXEC)) >= 0) {
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        close(files[i]);
    }
    return count == NEEDED;
}

/* Our own files are all closed on exec; the inherited ones, having come through one, are not. */
void os_close_inherited(void)
{
    os_name_list names = os_list_dir("/proc/self/fd");
    for (size_t i = 0; i < names.count; i++) {
        slice name = slice_of(names.items[i]);
        int64_t file = 0;
        if (slice_take_number(&name, &file) && file > STDERR_FILENO && fcntl((int)file, F_GETFD) == 0) {
            close((int)file);
        }
    }
    os_name_list_free(&names);
}

int64_t os_run_in_terminal(const char *const *argv, buf *error)
{
    /* Ctrl-C and Ctrl-\ are the program's meanwhile. */
    static const int typed[] = {SIGINT, SIGQUIT};
    struct sigaction before[COUNT_OF(typed)];
    struct sigaction ignore = {0};
    sigset_t defaults;
    ignore.sa_handler = SIG_IGN;
    sigemptyset(&defaults);
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        sigaction(typed[i], &ignore, &before[i]);
        sigaddset(&defaults, typed[i]);
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    int raw = 0;
    const int result = posix_spawnp(&pid, argv[0], NULL, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    while (result == 0 && waitpid(pid, &raw, 0) < 0 && errno == EINTR) {
    }

    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        sigaction(typed[i], &before[i], NULL);
    }
    if (result != 0) {
        buf_printf(error, "%s: %s", argv[0], result == ENOENT ? "command not found" : strerror(result));
        return OS_NOT_STARTED;
    }
    return WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
}
