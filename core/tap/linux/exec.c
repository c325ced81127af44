/* The hooks that start programs. glibc's own variants do not go through each other's hooks, so each
 * has one here. */
#include "core/tap/linux/tap.h"

#include "core/tools/drivers.h"
#include "core/tools/tool.h"

#include <alloca.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For the functions that need much stack, which their callers must not take in advance. */
#define OWN_FRAME __attribute__((noinline))

/* Whether the stack has room for the tap's work. The kernel is asked to read each page, in a call that then
 * does nothing: it refuses at the stack's end, where we would crash. A signal's stack has no such end. */
static bool has_stack(void)
{
    enum { NEEDED = 40 * 1024, PAGE = 4096, NO_SUCH_REQUEST = -1, SIGNAL_SET_SIZE = 8 };
    const int saved = errno;
    stack_t signal_stack;
    bool has_room = sigaltstack(NULL, &signal_stack) != 0 || !(signal_stack.ss_flags & SS_ONSTACK);
    for (uintptr_t depth = PAGE; has_room && depth <= NEEDED; depth += PAGE) {
        const uintptr_t address = (uintptr_t)&signal_stack - depth;
        syscall(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address, NULL, SIGNAL_SET_SIZE);
        has_room = errno != EFAULT;
    }
    errno = saved;
    return has_room;
}

/* Stores the variables of a program that is the outermost build tool, and says whether it is. A make is none,
 * but the build may print the secrets that it receives too. */
static bool note_build_tool(const char *file, bool search, char *const argv[], char *const envp[])
{
    const bool builds = file && argv && driver_builds(slice_of(file), (const char *const *)argv);
    const bool is_make = file && tool_is(slice_of(file), TOOL_MAKE);
    const tap_context *active = builds || is_make ? tap_active_context() : NULL;
    const bool is_outermost = active && !active->serial && handover_can_run(file, search);
    if (is_outermost) {
        note_variables(active->run_dir, argv, envp, is_make);
    }
    return is_outermost && builds;
}

/* Without a library if the program is to have the caller's environment. `serial` names a step of this
 * process. */
static tap_context context_for(const char *file, bool search, char *const argv[], uint32_t serial)
{
    const bool suits = (!serial || handover_suits_command(argv[2])) &&
                       handover_suits(file, search, (const char *const *)argv);
    const tap_context *active = suits ? tap_active_context() : NULL;
    if (!active) {
        return (tap_context){0};
    }
    return serial ? (tap_context){active->library, active->run_dir, getpid(), serial} : *active;
}

/* On the caller's stack, since nothing may be allocated after vfork. */
#define HAND_OVER(context, envp) handover_environment(alloca(handover_size(context, envp)), context, envp)

OWN_FRAME static int exec_tapped(exec_function *real, const char *file, bool search, char *const argv[],
                                 char *const envp[])
{
    /* After vfork, errno is the parent's too. */
    const int saved = errno;
    tap_context context = context_for(file, search, argv, 0);
    if (note_build_tool(file, search, argv, envp)) {
        context.serial = TAP_BENEATH_TOOL;
    }

    char *const *environment = HAND_OVER(&context, envp).variables;
    const silenced_streams streams = silenced_divert(file, search, argv);
    errno = saved;

    if (!environment || (real(file, argv, environment) < 0 && errno == E2BIG)) {
        real(file, argv, envp);
    }
    silenced_restore(&streams);
    return -1;
}

static int exec_with(exec_function *real, const char *file, bool search, char *const argv[],
                     char *const envp[])
{
    return has_stack() ? exec_tapped(real, file, search, argv, envp) : real(file, argv, envp);
}

OWN_FRAME static int spawn_tapped(spawn_call call)
{
    const int saved = errno;
    char *const *envp = call.environment;
    const uint32_t serial = call.pid ? ninja_step_starting(call.attributes, call.argv) : 0;
    tap_context context = context_for(call.file, call.search, call.argv, serial);
    if (note_build_tool(call.file, call.search, call.argv, envp)) {
        context.serial = TAP_BENEATH_TOOL;
    }

    call.environment = HAND_OVER(&context, envp).variables;
    errno = saved;
    int result = call.environment ? silenced_spawn(&call) : E2BIG;
    if (result == E2BIG) {
        call.environment = envp;
        result = silenced_spawn(&call);
    }

    if (serial) {
        ninja_step_spawned(result == 0 ? *call.pid : 0);
    }
    return result;
}

/* glibc declares these with reserved parameter names, and their signatures are fixed. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */

#define SPAWN_HOOK(name, real, search)                                                                       \
    TAP_HOOK int name(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,               \
                      const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])           \
    {                                                                                                        \
        spawn_function *next = tap_real()->real;                                                             \
        return has_stack()                                                                                   \
                   ? spawn_tapped((spawn_call){next, pid, file, search, actions, attributes, argv, envp})    \
                   : next(pid, file, actions, attributes, argv, envp);                                       \
    }

#ifdef __x86_64__
spawn_function hook_spawn, hook_spawnp, hook_old_spawn, hook_old_spawnp;
SPAWN_HOOK(hook_spawn, posix_spawn, false)
SPAWN_HOOK(hook_spawnp, posix_spawnp, true)
SPAWN_HOOK(hook_old_spawn, old_posix_spawn, false)
SPAWN_HOOK(hook_old_spawnp, old_posix_spawnp, true)
__asm__(".symver hook_spawn, posix_spawn@@" TAP_NEW_SPAWN);
__asm__(".symver hook_spawnp, posix_spawnp@@" TAP_NEW_SPAWN);
__asm__(".symver hook_old_spawn, posix_spawn@" TAP_OLD_SPAWN);
__asm__(".symver hook_old_spawnp, posix_spawnp@" TAP_OLD_SPAWN);
#else
SPAWN_HOOK(posix_spawn, posix_spawn, false)
SPAWN_HOOK(posix_spawnp, posix_spawnp, true)
#endif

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

/* A shell that starts twice would run the user's preloaded libraries twice, or trace our line. */
static bool shell_may_start_twice(void)
{
    return !slice_of(handover_find(environ, TAP_PRELOAD)).size && !handover_find(environ, "SHELLOPTS=");
}

/* system and popen start their shell out of any hook's sight, so that shell is told to become one
 * that has the tap. NULL if the command is to run as it is. */
OWN_FRAME static char *tapped_command(const char *command)
{
    /* One argument holds 128 KiB, and quoting can make a text four times as long. */
    enum { LONGEST = 30 * 1024, SYNTAX = 64 };
    static char shell[] = "/bin/sh";
    char *const argv[] = {shell, NULL};
    const int saved = errno;
    const bool suits = shell_may_start_twice() && handover_suits_command(command);
    const tap_context context = suits ? context_for(shell, false, argv, 0) : (tap_context){0};
    const handover made = HAND_OVER(&context, environ);

    const size_t size =
        made.variables ? strlen(command) + strlen(made.preload) + strlen(made.context) : LONGEST;
    char *text = size < LONGEST ? malloc(4 * size + SYNTAX) : NULL;
    if (text) {
        char *end = add_quoted(add_quoted(stpcpy(text, "export"), made.preload), made.context);
        stpcpy(add_quoted(stpcpy(end, "; exec /bin/sh -c"), command), " sh");
    }
    errno = saved;
    return text;
}

TAP_HOOK int system(const char *command)
{
    char *changed = has_stack() ? tapped_command(command) : NULL;
    const int result = tap_real()->system(changed ? changed : command);
    const int saved = errno;
    free(changed);
    errno = saved;
    return result;
}

TAP_HOOK FILE *popen(const char *command, const char *mode)
{
    char *changed = has_stack() ? tapped_command(command) : NULL;
    FILE *stream = tap_real()->popen(changed ? changed : command, mode);
    const int saved = errno;
    free(changed);
    errno = saved;
    return stream;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */
