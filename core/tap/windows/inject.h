/* Loads the tap into a suspended child. Its context goes in a block of the child's memory, so the
 * child's environment, command line and handles stay as its parent made them. */
#ifndef CORE_TAP_WINDOWS_INJECT_H
#define CORE_TAP_WINDOWS_INJECT_H

#include "core/tap/windows/handover.h"

/* A context with no `run_dir` asks for a trial: the child then ends with TAP_TRIAL_STATUS before its main, if
 * the tap loads and can set its hooks. Otherwise it runs, so it should be one that does nothing. */
bool inject_tap(const PROCESS_INFORMATION *child, const tap_context *context);
/* Finds what was sent to this process. The paths last as long as the process does. */
bool inject_find_context(tap_context *context);

#endif
