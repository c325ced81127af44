/* Gives the terminal back however the dashboard ends. */
#include "core/platform/linux/signals.h"
#include "core/platform/platform.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

static struct {
    bool active;
    struct termios modes;
    slice leave;
} guard;
static volatile sig_atomic_t quit_signal;
static const char *successor[4];

bool os_ends_with_terminal(void)
{
    struct sigaction hangup;
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    os_close(terminal);
    return terminal >= 0 && sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN;
}

os_file os_take_stdin(void)
{
    const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    const int stream = terminal >= 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : OS_NO_FILE;
    if (stream >= 0) {
        dup2(terminal, STDIN_FILENO);
    }
    os_close(terminal);
    return stream;
}

static void handle_crash(int number)
{
    if (guard.active) {
        os_write(OS_STDOUT, guard.leave);
        tcsetattr(STDIN_FILENO, TCSANOW, &guard.modes);
    }
    os_write(OS_STDERR, slice_of("buildsitter: crashed; the build is not affected\n"));
    if (successor[0]) {
        execv("/proc/self/exe", (char *const *)successor);
    }
    raise(number);
}

static void catch_crashes(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    static char stack[64 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_flags = (int)(SA_ONSTACK | SA_NODEFER | SA_RESETHAND)};
    action.sa_handler = handle_crash;
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        sigaction(crashes[i], &action, NULL);
    }
}

void os_on_crash(const char *command, const char *argument)
{
    successor[0] = "buildsitter";
    successor[1] = command;
    successor[2] = argument;
    catch_crashes();
}

static void note_quit(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    quit_signal = number;
}

void os_guard_terminal(const char *leave)
{
    static const int quits[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    guard.leave = slice_of(leave);
    guard.active = guard.active || tcgetattr(STDIN_FILENO, &guard.modes) == 0;
    catch_crashes();
    for (size_t i = 0; i < COUNT_OF(quits); i++) {
        signals_catch(quits[i], note_quit);
    }
}

void os_unguard_terminal(void)
{
    guard.active = false;
}

int32_t os_quit_signal(void)
{
    /* Under nohup the loss of the terminal brings no signal. */
    struct pollfd input = {STDIN_FILENO, 0, 0};
    if (!quit_signal && guard.active && poll(&input, 1, 0) > 0) {
        quit_signal = SIGHUP;
    }
    return quit_signal;
}

bool os_can_suspend(void)
{
    return true;
}

void os_suspend(void)
{
    kill(0, SIGTSTP);
}
