/* Gives the terminal back however the dashboard ends, and sets its title, bell and progress indicator. */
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

/* A terminal that is not the controlling one has no job control for us. */
bool os_has_foreground(os_file terminal)
{
    const pid_t group = tcgetpgrp(terminal);
    return group <= 0 || group == getpgrp();
}

/* After `stty tostop`, a write from the background would stop the build along with us. */
PRINTF_LIKE(2, 3) static void emit(os_file terminal, const char *format, ...)
{
    struct termios modes;
    if (os_has_foreground(terminal) || (tcgetattr(terminal, &modes) == 0 && !(modes.c_lflag & TOSTOP))) {
        buf bytes = {0};
        BUF_PRINTF_REST(&bytes, format);
        os_write(terminal, buf_slice(&bytes));
        buf_free(&bytes);
    }
}

/* A terminal that keeps no stack of titles is at least left with its default one. */
void os_set_title(os_file terminal, const char *title, bool is_first)
{
    const char *push = is_first ? "\033[22;2t" : "";
    const char *pop = title ? "" : "\033[23;2t";
    emit(terminal, "%s\033]2;%s\033\\%s", push, title ? title : "", pop);
}

void os_ring_bell(os_file terminal)
{
    emit(terminal, "\a");
}

void os_set_progress(os_file terminal, os_progress kind, int32_t percent)
{
    emit(terminal, "\033]9;4;%d;%d\033\\", (int)kind, (int)percent);
}

bool os_set_clipboard(slice text)
{
    (void)text;
    return false;
}
