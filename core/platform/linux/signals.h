/* How signals reach a plain-mode build exactly once.
 *
 * The front process, the keeper and the build share a process group. The front relays every signal
 * to the keeper. If the keeper has just had the same signal itself, then it was sent to the whole
 * group and the build has it already; otherwise the keeper passes it on. The standby is between the front
 * and the keeper, and passes on what the front relays. */
#ifndef CORE_PLATFORM_LINUX_SIGNALS_H
#define CORE_PLATFORM_LINUX_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Catches a signal, unless it came ignored: a child then inherits the same as it would without us. */
void signals_catch(int number, void (*handler)(int, siginfo_t *, void *));
void signals_disarm(int number);

/* Holds signals back while the process that is to get them starts. `previous` is the mask before. */
void signals_hold(sigset_t *previous);
/* These two also let in the signals that were held. */
void signals_pass_to_keeper(pid_t keeper);
void signals_pass_to_build(pid_t build);
/* Takes the mask that the build is to have out of one that the front's signals_hold added to. `blocked`
 * is what os_blocked_signals gave before that. */
void signals_clear_held(sigset_t *mask, uint32_t blocked);
bool signals_interrupted_build(int64_t status);

#endif
