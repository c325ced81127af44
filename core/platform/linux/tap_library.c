/* Unpacks the tap, which is compiled into the program so that no upgrade or rebuild can change it
 * under a running build. */
#include "core/base/budget.h"
#include "core/base/embedded.h"
#include "core/base/path.h"
#include "core/platform/platform.h"
#include "core/tap/linux/handover.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

static bool passes_trial(const char *library)
{
    buf preload = {0};
    buf_printf(&preload, TAP_PRELOAD "%s", library);
    const char *const argv[] = {"/bin/sh", "-c", ":", NULL};
    const char *const environment[] = {buf_text(&preload), TAP_VARIABLE TAP_TRIAL, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    pid_t pid = 0;
    int32_t status = 0;
    /* An ignored SIGCHLD, which can be inherited, would hide the status. */
    const sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
    if (posix_spawn(&pid, argv[0], &actions, NULL, (char *const *)argv, (char *const *)environment) == 0) {
        os_helper_ended(pid, true, &status);
    }
    signal(SIGCHLD, inherited);

    posix_spawn_file_actions_destroy(&actions);
    buf_free(&preload);
    return status == TAP_TRIAL_STATUS;
}

/* The loader splits LD_PRELOAD at spaces and colons, and expands "$". */
static char *install_in(const char *dir)
{
    if (dir[0] != '/' || strpbrk(dir, " :$")) {
        return NULL;
    }

    char *library = path_join(dir, "tap.so");
    if (!os_write_file(library, embedded_tap[0].content, NULL) || !os_make_executable(library) ||
        !passes_trial(library)) {
        os_remove(library);
        free(library);
        return NULL;
    }
    return library;
}

char *os_tap_install(const char *run_dir, buf *error)
{
    /* A build is likeliest to list or empty its own temporary folder, so that comes last. */
    const char *const elsewhere[] = {"/var/tmp", "/dev/shm", "/tmp", os_env("TMPDIR")};
    const bool has_room = os_free_space(run_dir) / BUDGET_PART_OF_FREE >= BUDGET_LEAST_BYTES;
    char *library = has_room ? install_in(run_dir) : NULL;
    for (size_t i = 0; !library && i < COUNT_OF(elsewhere) && elsewhere[i]; i++) {
        char *dir = path_join(elsewhere[i], "buildsitter-XXXXXX");
        if (mkdtemp(dir) && (library = install_in(dir)) == NULL) {
            os_remove(dir);
        }
        free(dir);
    }

    if (!library) {
        buf_puts(error, "the tap did not load from the run's folder or from a temporary one");
    }
    return library;
}

void os_tap_remove(char *library, const char *run_dir)
{
    os_remove(library);
    *strrchr(library, '/') = '\0';
    if (strcmp(library, run_dir) != 0) {
        os_remove(library);
    }
    free(library);
}
