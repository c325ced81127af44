/* The hooks that start programs. glibc's own variants do not go through each other's hooks, so each
 * has one here. */
#include "core/tap/linux/tap.h"

#include <alloca.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NULL if the program is to have the caller's environment. `serial` names a step of this process. */
static char *const *tapped(handover *room, const char *file, bool search, char *const argv[],
                           char *const envp[], uint32_t serial)
{
    const int saved = errno;
    char *const *result = NULL;
    if ((!serial || handover_suits_command(argv[2])) &&
        handover_suits(file, search, (const char *const *)argv)) {
        const tap_context *active = tap_active_context();
        if (active) {
            const tap_context step = {active->library, active->run_dir, getpid(), serial};
            result = handover_environment(room, serial ? &step : active, envp);
        }
    }
    errno = saved;
    return result;
}

static int exec_with(exec_function *real, const char *file, bool search, char *const argv[],
                     char *const envp[])
{
    handover room;
    char *const *environment = tapped(&room, file, search, argv, envp, 0);
    if (environment && real(file, argv, environment) < 0 && errno != E2BIG) {
        return -1;
    }
    return real(file, argv, envp);
}

static int spawn_with(bool search, pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                      const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
    handover room;
    spawn_function *real = search ? tap_real()->posix_spawnp : tap_real()->posix_spawn;
    const uint32_t serial = pid ? ninja_step_starting(attributes, argv) : 0;
    char *const *environment = tapped(&room, file, search, argv, envp, serial);
    int result = environment ? real(pid, file, actions, attributes, argv, environment) : E2BIG;
    if (result == E2BIG) {
        result = real(pid, file, actions, attributes, argv, envp);
    }
    if (serial) {
        ninja_step_spawned(serial, result == 0 ? *pid : 0);
    }
    return result;
}

/* glibc declares these with reserved parameter names, and their signatures are fixed. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

TAP_HOOK int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
    return spawn_with(false, pid, path, actions, attributes, argv, envp);
}

TAP_HOOK int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
    return spawn_with(true, pid, file, actions, attributes, argv, envp);
}

TAP_HOOK int execve(const char *path, char *const argv[], char *const envp[])
{
    return exec_with(tap_real()->execve, path, false, argv, envp);
}

TAP_HOOK int execv(const char *path, char *const argv[])
{
    return exec_with(tap_real()->execve, path, false, argv, environ);
}

TAP_HOOK int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return exec_with(tap_real()->execvpe, file, true, argv, envp);
}

TAP_HOOK int execvp(const char *file, char *const argv[])
{
    return exec_with(tap_real()->execvpe, file, true, argv, environ);
}

static int exec_list(const char *file, bool search, bool has_environment, const char *first, va_list rest)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 1;
    while (va_arg(counting, char *)) {
        count++;
    }
    va_end(counting);
    char **argv = alloca((count + 1) * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++) {
        argv[i] = va_arg(rest, char *);
    }
    char *const *envp = has_environment ? va_arg(rest, char *const *) : environ;
    return exec_with(search ? tap_real()->execvpe : tap_real()->execve, file, search, argv, envp);
}

#define EXEC_LIST_HOOK(name, search, has_environment)                                                        \
    TAP_HOOK int name(const char *file, const char *first, ...)                                              \
    {                                                                                                        \
        va_list rest;                                                                                        \
        va_start(rest, first);                                                                               \
        const int result = exec_list(file, search, has_environment, first, rest);                            \
        va_end(rest);                                                                                        \
        return result;                                                                                       \
    }

EXEC_LIST_HOOK(execl, false, false)
EXEC_LIST_HOOK(execlp, true, false)
EXEC_LIST_HOOK(execle, false, true)

static char *add_quoted(char *out, const char *text)
{
    out = stpcpy(out, " '");
    for (; *text; text++) {
        if (*text == '\'') {
            out = stpcpy(out, "'\\'");
        }
        *out++ = *text;
    }
    return stpcpy(out, "'");
}

/* system and popen start their shell out of any hook's sight, so that shell is told to become one
 * that has the tap. NULL if the command is to run as it is. */
static char *tapped_command(const char *command)
{
    /* One argument holds 128 KiB, and quoting can make a text four times as long. */
    enum { LONGEST = 20 * 1024, ROOM = 4 * (LONGEST + 2 * PATH_MAX) + 64 };
    static char shell[] = "/bin/sh";
    char *const argv[] = {shell, NULL};
    handover room;
    const int saved = errno;
    char *text = NULL;
    if (handover_suits_command(command) && strlen(command) < LONGEST &&
        tapped(&room, shell, false, argv, environ, 0) && (text = malloc(ROOM)) != NULL) {
        char *end = add_quoted(add_quoted(stpcpy(text, "export"), room.preload), room.context);
        stpcpy(add_quoted(stpcpy(end, "; exec /bin/sh -c"), command), " sh");
    }
    errno = saved;
    return text;
}

TAP_HOOK int system(const char *command)
{
    char *changed = tapped_command(command);
    const int result = tap_real()->system(changed ? changed : command);
    const int saved = errno;
    free(changed);
    errno = saved;
    return result;
}

TAP_HOOK FILE *popen(const char *command, const char *mode)
{
    char *changed = tapped_command(command);
    FILE *stream = tap_real()->popen(changed ? changed : command, mode);
    const int saved = errno;
    free(changed);
    errno = saved;
    return stream;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
