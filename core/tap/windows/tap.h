/* The tap: a DLL loaded into the drivers of a build. In ninja it notes each step's start, output and
 * end; elsewhere it passes itself on, and writes the notes of notes.h. Every hook calls the real function and
 * leaves the thread's last error as that set it. */
#ifndef CORE_TAP_WINDOWS_TAP_H
#define CORE_TAP_WINDOWS_TAP_H

#include "core/tap/windows/handover.h"

/* tap.c */
/* NULL if the run has ended. */
const tap_context *tap_active_context(void);
/* Opens a file of the run, or returns NULL. */
HANDLE tap_open_in_run(const char *name, DWORD access);
bool tap_read_state(keeper_state *state);
/* UINT64_MAX if unknown. */
uint64_t tap_free_space(void);

/* imports.c. These are called under the loader's lock, which keeps them to one thread. */
/* Makes a module call `hook` wherever it imports `real`. False if it does so nowhere. */
bool imports_replace(HMODULE module, any_function real, any_function hook);
/* The same for all modules, the tap's own and those loaded later among them. */
bool imports_replace_everywhere(any_function real, any_function hook);
/* The same for a function of kernel32's. `real` is set to what the hook should call. */
bool imports_watch(const char *name, any_function *real, any_function hook);
/* The first loaded module that exports this name, or NULL. */
HMODULE imports_find_exporter(const char *name);

/* spawn.c */
bool spawn_watch(void);

/* silenced.c */
/* For a suspended child. `dir` is as CreateProcess took it. */
void silenced_divert(const PROCESS_INFORMATION *child, const wchar_t *command, const wchar_t *dir,
                     const tap_context *context);
typedef BOOL(WINAPI *exit_code_function)(HANDLE process, DWORD *status);
/* Keeps the output of the children that have failed, and forgets all that have ended. */
void silenced_collect(exit_code_function get_exit_code);

/* spool_writer.c */
/* Whether the handle is the keeper's pipe of that id. */
bool tap_is_stream(HANDLE file, uint64_t id);

/* python.c */
void python_watch(void);

/* ninja.c */
void ninja_watch(void);
/* The serial of the step that this thread is starting, or zero. */
uint32_t ninja_starting_step(void);

#endif
