/* Carries the tap into a suspended child. Its context goes in a block of the child's memory, so the
 * child's environment, command line and handles stay as its parent made them. */
#ifndef CORE_TAP_WINDOWS_PARCEL_H
#define CORE_TAP_WINDOWS_PARCEL_H

#include "core/tap/windows/handover.h"

/* Stands for a function of any type, and is cast to its own before a call. */
typedef void (*any_function)(void);

/* An export of a module that is loaded already, or NULL. */
any_function tap_function(const wchar_t *module, const char *name);

/* A context with no `run_dir` asks for a trial. */
bool parcel_send(const PROCESS_INFORMATION *child, const tap_context *context);
/* Finds what was sent to this process. The paths last as long as the process does. */
bool parcel_receive(tap_context *context);

#endif
