/* Loading: finds the run, and hides the tap's variables from the process. */
#include "core/tap/linux/tap.h"

#include "core/tools/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static tap_functions real;
static char library[PATH_MAX];
static char run_dir[PATH_MAX];
static tap_context context = {library, run_dir, 0, 0};

static void resolve(void *function, const char *name, const char *version)
{
    const uintptr_t address = symbols_find_next(name, version);
    memcpy(function, &address, sizeof address);
}

/* Another library's constructor may call a hook before ours has run. */
const tap_functions *tap_real(void)
{
    if (!real.waitpid) {
        resolve(&real.execve, "execve", NULL);
        resolve(&real.execvpe, "execvpe", NULL);
        resolve(&real.posix_spawn, "posix_spawn", TAP_NEW_SPAWN);
        resolve(&real.posix_spawnp, "posix_spawnp", TAP_NEW_SPAWN);
        resolve(&real.old_posix_spawn, "posix_spawn", TAP_OLD_SPAWN);
        resolve(&real.old_posix_spawnp, "posix_spawnp", TAP_OLD_SPAWN);
        resolve(&real.system, "system", NULL);
        resolve(&real.popen, "popen", NULL);
        resolve(&real.pipe, "pipe", NULL);
        resolve(&real.read, "read", NULL);
        resolve(&real.wait, "wait", NULL);
        resolve(&real.wait3, "wait3", NULL);
        resolve(&real.wait4, "wait4", NULL);
        resolve(&real.waitid, "waitid", NULL);
        resolve(&real.waitpid, "waitpid", NULL);
    }
    return &real;
}

const char *tap_run_dir(void)
{
    return run_dir[0] ? run_dir : NULL;
}

bool tap_read_state(keeper_state *state)
{
    const int file = note_open(run_dir, RUN_FILE_KEEPER, O_RDONLY);
    if (file < 0) {
        return false;
    }
    const bool whole = pread(file, state, sizeof *state, 0) == sizeof *state;
    close(file);
    return whole && state->stage != KEEPER_ENDED;
}

const tap_context *tap_active_context(void)
{
    keeper_state state;
    return run_dir[0] && tap_read_state(&state) ? &context : NULL;
}

/* In place, since main is handed this same array. The text is erased too, since /proc shows it. */
static void remove_variable(const char *name)
{
    char **kept = environ;
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, name, strlen(name)) != 0) {
            *kept++ = *entry;
        } else {
            memset(*entry, 0, strlen(*entry));
        }
    }
    *kept = NULL;
}

static void keep_path(char path[PATH_MAX], slice text)
{
    if (text.size < PATH_MAX) {
        memcpy(path, text.data, text.size);
    }
}

static void take_variables(slice value, char *preload)
{
    char *separator = strrchr(preload, ':');
    keep_path(library, slice_of(separator ? separator + 1 : preload));
    if (separator) {
        memset(separator, 0, strlen(separator));
    } else {
        remove_variable(TAP_PRELOAD);
    }

    if (slice_take_number(&value, &context.ninja_pid) && slice_take(&value, ":") &&
        slice_take_number(&value, &context.serial) && slice_take(&value, ":")) {
        keep_path(run_dir, value);
    }
    remove_variable(TAP_VARIABLE);
}

static bool is_ninja(void)
{
    char path[PATH_MAX];
    const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    return size > 0 && tool_is((slice){path, (size_t)size}, TOOL_NINJA);
}

__attribute__((constructor)) static void load(int argc, char **argv)
{
    const int saved = errno;
    const char *value = handover_find(environ, TAP_VARIABLE);
    char *preload = handover_find(environ, TAP_PRELOAD);
    /* Nothing comes after us if the user preloads libc itself, and then no hook is ever called. */
    const bool is_hooked = tap_real()->waitpid != NULL;
    if (value && preload) {
        if (strcmp(value, TAP_TRIAL) == 0) {
            _exit(TAP_TRIAL_STATUS);
        }
        take_variables(slice_of(value), preload);
        if (is_hooked && is_ninja()) {
            ninja_watch(argc, argv);
        }
    }
    errno = saved;
}
