/* Writes the notes of notes.h, for the tap and for the keeper. Safe between vfork and exec and in a signal
 * handler, and errno stays as it was. */
#ifndef CORE_TAP_LINUX_NOTE_WRITER_H
#define CORE_TAP_LINUX_NOTE_WRITER_H

#include "core/base/notes.h"

/* Stores the variables that a build tool is about to receive, or only their secrets' fingerprints. */
void note_variables(const char *run_dir, char *const *argv, char *const *environment, bool only_secrets);

int64_t note_clock_us(void);
/* Opens a file of the run, or returns -1. Unlike the others, it may change errno. */
int note_open(const char *run_dir, const char *name, int flags);

/* Makes the silenced file for a command that is about to start in `dir`, which may be NULL or relative.
 * Returns it open for appending, or -1 if the command might fail to write there. */
int note_silenced_start(const char *run_dir, uint64_t floor_bytes, int64_t pid, const char *dir,
                        char *const *argv);
void note_silenced_move(const char *run_dir, int64_t from_pid, int64_t to_pid);
/* Removes the file, if the process had one, and keeps its content unless `exit_code` is zero. */
void note_silenced_end(const char *run_dir, int64_t pid, int64_t exit_code);

#endif
