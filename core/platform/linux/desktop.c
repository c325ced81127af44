/* The user's other programs, and what only Windows has. */
#include "core/platform/platform.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

bool os_set_clipboard(slice text)
{
    (void)text;
    return false;
}

/* A run may come from Windows, so its way of naming a share counts here too. */
bool os_is_remote(const char *path)
{
    return strspn(path, "/\\") >= 2;
}

uint32_t os_windows_build(void)
{
    return 0;
}
