/* The stdin of a build that has left the user's terminal. It is a terminal too, since programs treat a pipe
 * as data. It controls no process, so closing it sends no signal. */
#include "core/platform/linux/build.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static int open_terminal(const os_build *build, int flags)
{
    char name[64];
    return ptsname_r(build->keyboard, name, sizeof name) == 0 ? open(name, flags | O_NOCTTY | O_CLOEXEC) : -1;
}

bool build_terminal_open(os_build *build)
{
    build->keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (build->keyboard >= 0 && grantpt(build->keyboard) == 0 && unlockpt(build->keyboard) == 0) {
        build->terminal = open_terminal(build, O_RDONLY | O_NONBLOCK);
    }
    if (build->terminal < 0) {
        os_close(build->keyboard);
        build->keyboard = -1;
        return false;
    }
    ioctl(build->keyboard, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80});
    return true;
}

void build_terminal_become_stdin(const os_build *build)
{
    if (build->terminal >= 0) {
        dup2(open_terminal(build, O_RDWR), STDIN_FILENO);
    }
}

void build_terminal_discard(const os_build *build)
{
    char scratch[4096];
    os_read(build->keyboard, scratch, sizeof scratch);
}

/* The kernel lets one reader at a time wait at a terminal, and refuses another even if it wants no bytes. A
 * line editor waits without reading, but it has the terminal pass each key. */
os_terminal_state os_build_terminal(os_build *build)
{
    struct termios modes;
    char nothing = 0;
    if (build->terminal < 0 || tcgetattr(build->terminal, &modes) != 0) {
        return (os_terminal_state){0};
    }

    const bool is_read = read(build->terminal, &nothing, 0) < 0 && errno == EAGAIN;
    return (os_terminal_state){
        .exists = true,
        .has_reader = is_read || !(modes.c_lflag & ICANON),
        .passes_keys = !(modes.c_lflag & ICANON),
        .echoes = modes.c_lflag & ECHO,
    };
}

void os_build_type(os_build *build, slice line)
{
    struct termios modes;
    if (build->terminal < 0 || tcgetattr(build->terminal, &modes) != 0) {
        return;
    }
    const slice keys = line.size ? line : (slice){(const char *)&modes.c_cc[VEOF], 1};
    (void)!write(build->keyboard, keys.data, keys.size);
}
