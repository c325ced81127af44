/* What the files of the Windows platform layer share. */
#ifndef CORE_PLATFORM_WINDOWS_WIN32_H
#define CORE_PLATFORM_WINDOWS_WIN32_H

#include "core/platform/platform.h"

#include <windows.h>

/* The hidden commands that only Windows needs. */
#define DRAIN_COMMAND "__drain"
#define TRIAL_COMMAND "__trial"

#define WIN32_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* text.c. The caller frees these. Text that is not UTF-8 is taken to be in the ANSI code page. */
wchar_t *win32_widen(const char *text);
/* The same for a path, which may then pass MAX_PATH. */
wchar_t *win32_path(const char *path);
void win32_add_utf8(buf *out, const wchar_t *text, size_t length);
/* Appends a command line's arguments, each ending in NUL. */
void win32_add_arguments(buf *out, const wchar_t *command);

/* environment.c. The mode is as it was before libuv's first call turned off Windows's error dialogs. */
UINT win32_inherited_error_mode(void);
bool win32_is_wine(void);

/* files.c */
HANDLE win32_handle(os_file file);
void win32_close(HANDLE handle);
/* "CONIN$" or "CONOUT$". NULL if there is no console. */
HANDLE win32_open_console(const wchar_t *name);
/* Keeps a file locked for os_is_locked after the holder of its os_lock has gone. */
void win32_lock_too(os_file file);

/* command.c: how to start what a shell would start for these words. */
typedef struct {
    wchar_t *program;
    wchar_t *line;
} win32_command;

/* Returns zero, or the shell's status for the failure. `line` is the words as they were typed, or NULL. */
int32_t win32_command_find(win32_command *command, const char *const *argv, const char *line, buf *error);
/* buildsitter itself. `argument` may be NULL. */
win32_command win32_command_own(const char *name, const char *argument);
void win32_command_free(win32_command *command);

/* helpers.c. The child inherits `streams` (stdin, stdout, stderr; each may be NULL) and nothing else. */
bool win32_start(const win32_command *command, DWORD flags, const HANDLE streams[3],
                 PROCESS_INFORMATION *child);
/* Runs a program on our own streams. Ctrl-C is the program's meanwhile. Unless `waits`, the exit code is
 * zero. False if it did not start. */
bool win32_run(const win32_command *command, bool waits, DWORD *exit_code);
/* Describes the last error, and returns the shell's status for it. */
int32_t win32_start_failure(const char *program, buf *error);
/* The process of the latest helper, until its end has been seen; else NULL. */
HANDLE win32_helper(os_pid *pid);
/* Takes a helper that another process started as the latest. */
void win32_adopt_helper(os_pid pid);

/* job.c: a keeper's job holds its build, and its event asks for a Ctrl-Break. */
/* A new job with `build` in it, inside those that `build` is in already. NULL if that cannot be. */
HANDLE win32_job_create(os_pid keeper, HANDLE build);
void win32_listen_for_break(void);
bool win32_was_interrupted(void);

/* processes.c */
uint64_t win32_ticks(FILETIME time);
bool win32_parent_ignores_ctrl_c(void);
/* A copy of the process's stdin for the caller to close, or NULL. */
HANDLE win32_stdin_of(os_pid pid);

/* build_tools.c: remembers when a build's tools ran, so that their children are known once they have gone. */
void win32_note_tool(os_pid keeper, const os_process *process);
/* Notes each one that starts in our own job from now on. `job` may be NULL. */
void win32_note_tools_of(HANDLE job);
/* The first is a cheap test of a parent's pid, and the second is the proof. */
bool win32_tool_had_pid(os_pid pid);
bool win32_tool_started(os_pid keeper, const os_process *child);

/* build.c: discards what comes on the standard input and error handles, until both end. */
void win32_drain(void);

#endif
