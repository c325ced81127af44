/* Decides whether a process that was started suspended gets the tap, and arranges the load if so.
 * The caller resumes the process either way, and it runs as usual if the load fails. */
#ifndef CORE_TAP_WINDOWS_HANDOVER_H
#define CORE_TAP_WINDOWS_HANDOVER_H

#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

enum { TAP_TRIAL_STATUS = 73 };

/* The paths may be of any length, with either kind of slash. */
typedef struct {
    const wchar_t *library;
    const wchar_t *run_dir;
    int64_t ninja_pid; /* with `serial`, the step that the process is in; else both are zero */
    int64_t serial;
} tap_context;

/* True if the child is a driver that will load the tap. A cmd.exe that `is_step` of ninja gets it only if it
 * may start a driver. */
bool handover_offer(const PROCESS_INFORMATION *child, const wchar_t *command, bool is_step,
                    const tap_context *context);

#endif
