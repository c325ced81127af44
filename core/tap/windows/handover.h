/* What the tap shares with the keeper, which hands it to the first process of a build. */
#ifndef CORE_TAP_WINDOWS_HANDOVER_H
#define CORE_TAP_WINDOWS_HANDOVER_H

#include "core/base/notes.h"
#include "core/tap/windows/text.h"

enum { TAP_TRIAL_STATUS = 73 };

/* The paths may be of any length, with either kind of slash. */
typedef struct {
    const wchar_t *library;
    const wchar_t *run_dir;
    int64_t ninja_pid; /* with `serial`, the step that the process is in; else both are zero */
    int64_t serial;
} tap_context;

/* handover.c. True if the suspended child is a driver that will load the tap. A cmd.exe that `is_step` of
 * ninja gets it only if it may start a driver. The caller resumes the child either way, and it runs as usual
 * if the load fails. */
bool handover_offer(const PROCESS_INFORMATION *child, const wchar_t *command, bool is_step,
                    const tap_context *context);
bool loadable_read_headers(const wchar_t *program, IMAGE_NT_HEADERS64 *headers);

/* The job that holds a build, and the keeper's other objects, are named after the keeper. The first scope is
 * global, and also reaches a build from another logon, such as the next ssh session. */
enum { OBJECT_SCOPES = 2 };
typedef struct {
    char text[64];
} object_name;
/* `kind` is one short word. */
object_name object_name_of(size_t scope, const char *kind, int64_t keeper);
/* NULL if that keeper has none. The caller closes it. */
HANDLE build_job_open(int64_t keeper, DWORD access);

/* inject.c. A context with no `run_dir` asks for a trial: the child then ends with TAP_TRIAL_STATUS before
 * its main, if the tap loads and can set its hooks. Otherwise it runs, so it should do nothing. */
bool inject_tap(const PROCESS_INFORMATION *child, const tap_context *context);
/* Finds what was sent to this process. The paths last as long as the process does. */
bool inject_find_context(tap_context *context);

/* note_writer.c. The clock is that of libuv's uv_hrtime. */
int64_t note_clock_us(void);
bool note_write(HANDLE file, slice bytes);
/* Stores the variables of a child that is the outermost build tool, given as CreateProcess took them. Returns
 * the context for that child. */
tap_context note_variables(const PROCESS_INFORMATION *child, const wchar_t *command, const void *environment,
                           DWORD flags, const tap_context *context);

#endif
