/* Writes the notes of notes.h, for the tap and for the keeper. */
#ifndef CORE_TAP_WINDOWS_NOTE_WRITER_H
#define CORE_TAP_WINDOWS_NOTE_WRITER_H

#include "core/base/notes.h"
#include "core/tap/windows/handover.h"

/* The clock of libuv's uv_hrtime. */
int64_t note_clock_us(void);
bool note_write(HANDLE file, slice bytes);

/* Stores the variables of a child that is the outermost build tool, given as CreateProcess took them. Returns
 * the context for that child. */
tap_context note_variables(const PROCESS_INFORMATION *child, const wchar_t *command, const void *environment,
                           DWORD flags, const tap_context *context);

#endif
