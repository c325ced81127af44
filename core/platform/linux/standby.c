/* The standby is the keeper's parent, and holds the build's pipes too. If the keeper is killed, the build
 * still has a reader, and it becomes the standby's child, so its exit status is not lost. */
#include "core/platform/linux/build.h"
#include "core/platform/linux/signals.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Any other message is the slot of a stream to close. */
enum { DISMISSED = STREAMS };

static void tell(const os_build *build, uint8_t message)
{
    if (build->standby >= 0) {
        os_write(build->standby, (slice){(const char *)&message, 1});
    }
}

void standby_close_stream(const os_build *build, size_t slot)
{
    tell(build, (uint8_t)slot);
}

void standby_dismiss(os_build *build)
{
    tell(build, DISMISSED);
    os_close(build->standby);
    build->standby = -1;
}

/* False if the keeper ended without sending DISMISSED. */
static bool await_dismissal(os_build *build, int from_keeper)
{
    uint8_t message = 0;
    while (os_read(from_keeper, &message, 1) == 1) {
        if (message == DISMISSED) {
            return true;
        }
        os_build_close_stream(build, message ? OS_STDERR : OS_STDOUT);
    }
    return false;
}

static void stand_by(os_build *build, pid_t keeper, int from_keeper)
{
    os_name_process("bs-standby");
    point_at_null(STDIN_FILENO);
    os_close_inherited();
    signals_pass_to_keeper(keeper);

    const bool is_dismissed = await_dismissal(build, from_keeper);
    close(from_keeper);
    signals_pass_to_keeper(0);
    int32_t status = 0;
    os_helper_ended(keeper, true, &status);
    if (is_dismissed) {
        _exit(status < 0 ? EXIT_FAILURE : status);
    }

    os_name_process("bs-keeper");
    build->lost_keeper = true;
    /* Children may have ended before they were ours. */
    build->reaping = true;
}

void standby_split(os_build *build, const int writers[STREAMS])
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }

    const pid_t keeper = fork();
    if (keeper > 0) {
        close(ends[1]);
        close_writers(writers);
        stand_by(build, keeper, ends[0]);
    } else if (keeper == 0) {
        close(ends[0]);
        build->standby = ends[1];
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    } else {
        close(ends[0]);
        close(ends[1]);
    }
}

os_build *os_build_stand_by(const os_build_spec *spec, os_file locked)
{
    (void)spec, (void)locked;
    return NULL;
}

bool os_build_lost_keeper(const os_build *build)
{
    return build->lost_keeper;
}

void os_build_adopt(os_build *build, os_pid command, os_pid helper)
{
    (void)helper;
    build->pid = (pid_t)command;
    signals_pass_to_build(build->pid);
}
