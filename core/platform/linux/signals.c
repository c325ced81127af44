#include "core/platform/linux/signals.h"

#include "core/platform/platform.h"
#include "core/tap/drivers.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

static const int relayed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};

static volatile sig_atomic_t receiver;

static volatile int64_t interrupted_ms;
static volatile int64_t seen_ms[NSIG];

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

void signals_clear_held(sigset_t *mask)
{
    sigdelset(mask, SIGRTMIN);
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        sigdelset(mask, relayed[i]);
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

void signals_relay_to_keeper(pid_t keeper)
{
    receiver = keeper;
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        signals_catch(relayed[i], relay);
    }
}

static int64_t clock_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void note_interrupt(int number)
{
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT) {
        interrupted_ms = clock_ms();
    }
}

static void note_direct(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    seen_ms[number] = clock_ms();
    note_interrupt(number);
}

static void pass_on(int carrier, siginfo_t *info, void *context)
{
    enum { SAME_SIGNAL_MS = 1000 };
    (void)carrier, (void)context;
    const int saved = errno;
    const int number = info->si_value.sival_int;
    if (receiver && info->si_code == SI_QUEUE && number > 0 && number < NSIG) {
        const bool has_it = seen_ms[number] && clock_ms() - seen_ms[number] < SAME_SIGNAL_MS &&
                            getpgid(receiver) == getpgrp();
        seen_ms[number] = 0;
        note_interrupt(number);

        if (!has_it) {
            kill(receiver, number);
        }
    }
    errno = saved;
}

void signals_pass_to_build(pid_t build)
{
    receiver = build;
    signals_catch(SIGRTMIN, pass_on);
    for (size_t i = 0; i < COUNT_OF(relayed); i++) {
        signals_catch(relayed[i], note_direct);
    }
}

/* A build that outlives the signal for long has chosen to go on. */
bool signals_interrupted_build(void)
{
    enum { RECENT_MS = 10000 };
    return interrupted_ms && clock_ms() - interrupted_ms < RECENT_MS;
}

/* A script's process goes by the script's name, so its first argument is what tells. */
static bool runs_scripts(const os_process *process)
{
    buf arguments = {0};
    os_process_arguments(process->pid, &arguments);
    slice program = slice_of(buf_text(&arguments));
    slice_take(&program, "-");
    const bool is_shell = driver_is_shell(program);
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
