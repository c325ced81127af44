/* Runs the user's --notify command. */
#ifndef CORE_INSPECT_NOTIFY_H
#define CORE_INSPECT_NOTIFY_H

#include "core/run/watcher.h"

extern const watcher notify_watcher;

/* Appends one line of text that can stand in a variable. cmd.exe parses what it expands, so for it the
 * characters that it would act on are replaced. */
void notify_add_value(buf *out, slice text, bool for_cmd);
/* For the inspector, once nobody waits for it any more: lets a slow command use up its time. */
void notify_await_last_call(run *r);

#endif
