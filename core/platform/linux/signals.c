#include "core/platform/linux/signals.h"

#include "core/platform/platform.h"
#include "core/tap/linux/note_writer.h"
#include "core/tools/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const int relayed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};

static volatile sig_atomic_t receiver;

static volatile int64_t interrupted_ms;
static volatile int64_t uncertain_ms[NSIG]; /* the build is in another group, and may not have got it */
static volatile int64_t seen_ms[NSIG];
static volatile sig_atomic_t awaits_relay[NSIG];

void signals_catch(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        action = (struct sigaction){.sa_flags = SA_SIGINFO | SA_RESTART};
        action.sa_sigaction = handler;
        sigfillset(&action.sa_mask);
        sigaction(number, &action, NULL);
    }
}

static void do_nothing(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
}

void signals_disarm(int number)
{
    signals_catch(number, do_nothing);
}

void os_survive_file_limits(void)
{
    signals_disarm(SIGXFSZ);
}

void signals_hold(sigset_t *previous)
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGRTMIN);
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        sigaddset(&held, relayed[i]);
    }
    sigprocmask(SIG_BLOCK, &held, previous);
}

uint32_t os_blocked_signals(void)
{
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    uint32_t blocked = 0;
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        blocked |= (uint32_t)(sigismember(&mask, relayed[i]) == 1) << relayed[i];
    }
    return blocked;
}

void signals_clear_held(sigset_t *mask, uint32_t blocked)
{
    sigdelset(mask, SIGRTMIN);
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        if (!(blocked & 1U << relayed[i])) {
            sigdelset(mask, relayed[i]);
        }
    }
}

static void relay(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    const int saved = errno;
    if (receiver) {
        sigqueue(receiver, SIGRTMIN, (union sigval){.sival_int = number});
    }
    errno = saved;
}

void os_relay_signals(os_pid keeper)
{
    receiver = (pid_t)keeper;
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        signals_catch(relayed[i], relay);
    }
}

/* Unlike os_now_ms, a signal handler can call it. */
static int64_t clock_ms(void)
{
    return note_clock_us() / 1000;
}

static bool asks_to_end(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

/* -1 if the process has gone. Unlike os_process_find, a signal handler can call it. */
static int64_t parent_of(int64_t pid)
{
    char path[sizeof "/proc//stat" + DECIMAL_ROOM];
    stpcpy(write_decimal(stpcpy(path, "/proc/"), (uint64_t)pid), "/stat");

    char text[128];
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = file < 0 ? 0 : read(file, text, sizeof text);
    close(file);

    slice fields = {text, size > 0 ? (size_t)size : 0};
    fields = slice_from(fields, slice_find_last(fields, ')'));
    fields = slice_from(fields, strlen(") S "));
    int64_t parent = -1;
    slice_take_number(&fields, &parent);
    return parent;
}

/* A sender that has gone, or is just going, is taken to be the build's, as /bin/kill would be. */
static bool is_from_outside(const siginfo_t *info)
{
    int64_t ancestor = info->si_code == SI_USER ? info->si_pid : 0;
    while (ancestor > 1 && ancestor != getpid()) {
        const int64_t parent = parent_of(ancestor);
        const bool is_gone = parent < 0 || (parent == 0 && parent_of(ancestor) < 0);
        if (is_gone) {
            return false;
        }
        ancestor = parent;
    }
    return ancestor != getpid();
}

/* A script that ends its own jobs with `kill 0` signals us too, and has not been cancelled. */
static void note_direct(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved = errno;
    seen_ms[number] = clock_ms();
    awaits_relay[number] = true;

    if (asks_to_end(number) && is_from_outside(info)) {
        if (getpgid(receiver) == getpgrp()) {
            interrupted_ms = seen_ms[number];
        } else {
            uncertain_ms[number] = seen_ms[number];
        }
    }
    errno = saved;
}

static void pass_on(int carrier, siginfo_t *info, void *context)
{
    enum { SAME_SIGNAL_MS = 1000 };
    (void)carrier, (void)context;
    const int saved = errno;
    const int number = info->si_value.sival_int;
    if (info->si_code == SI_QUEUE && number > 0 && number < NSIG) {
        const bool was_seen = seen_ms[number] && clock_ms() - seen_ms[number] < SAME_SIGNAL_MS;
        const bool build_has_it = was_seen && awaits_relay[number] && getpgid(receiver) == getpgrp();
        awaits_relay[number] = false;
        if (!was_seen && asks_to_end(number)) {
            interrupted_ms = clock_ms();
        }
        if (receiver && !build_has_it) {
            kill(receiver, number);
        }
    }
    errno = saved;
}

static void pass_to(pid_t next, void (*carry)(int, siginfo_t *, void *))
{
    receiver = next;
    signals_catch(SIGRTMIN, carry);
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        signals_catch(relayed[i], note_direct);
    }

    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    signals_clear_held(&mask, 0);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

void signals_pass_to_build(pid_t build)
{
    pass_to(build, pass_on);
}

static void forward(int carrier, siginfo_t *info, void *context)
{
    (void)carrier;
    if (info->si_code == SI_QUEUE) {
        relay(info->si_value.sival_int, info, context);
    }
}

void signals_pass_to_keeper(pid_t keeper)
{
    pass_to(keeper, forward);
}

/* A build that outlives the signal for long has chosen to go on. */
static bool is_recent(int64_t ms)
{
    enum { RECENT_MS = 10000 };
    return ms && clock_ms() - ms < RECENT_MS;
}

/* An uncertain signal counts only if the command died of it. */
bool signals_interrupted_build(int64_t status)
{
    const int64_t number = status - 128;
    return is_recent(interrupted_ms) || (number > 0 && number < NSIG && is_recent(uncertain_ms[number]));
}

/* A script's process goes by the script's name, so its first argument is what tells. */
static bool runs_scripts(const os_process *process)
{
    buf arguments = {0};
    os_process_arguments(process->pid, &arguments);
    slice program = slice_of(buf_text(&arguments));
    slice_take(&program, "-");
    const bool is_shell = tool_is(program, TOOL_SH);
    buf_free(&arguments);
    return is_shell;
}

/* bash stops a script at Ctrl-C only if the command died of it too. A shell reports 130 either way, and
 * other callers get that number. */
void os_end_like(int32_t number)
{
    os_process parent;
    if (number == SIGINT && os_process_find(getppid(), &parent) && runs_scripts(&parent)) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}
