/* The inspector checks, pins, estimates and reports beside a build. It is no part of the build's
 * process tree, and nothing waits for it but the last lines that `run` prints. */
#ifndef CORE_INSPECT_INSPECTOR_H
#define CORE_INSPECT_INSPECTOR_H

#include "core/run/watcher.h"

/* The hidden command that starts it, which takes the run's folder. */
#define INSPECTOR_COMMAND "__inspector"

int32_t inspector_main(const char *dir);

/* Runs the user's --notify command. */
extern const watcher notify_watcher;
/* Appends one line of text that can stand in a variable. cmd.exe parses what it expands, so for it the
 * characters that it would act on are replaced. */
void notify_add_value(buf *out, slice text, bool for_cmd);
/* For the inspector, once nobody waits for it any more: lets a slow command use up its time. */
void notify_await_last_call(run *r);

#endif
