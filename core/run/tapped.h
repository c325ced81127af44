/* What the tap learnt of a run besides its steps. */
#ifndef CORE_RUN_TAPPED_H
#define CORE_RUN_TAPPED_H

#include "core/run/run.h"

/* A compiler or linker that failed while its output was meant for the null device. */
typedef struct {
    const char *const *argv; /* ends in NULL */
    const char *dir;
    const char *output; /* up to 1 MiB, as UTF-8 */
    int64_t exit_code;
    int64_t time_ms;
} discarded_failure;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    VEC(discarded_failure) list; /* oldest first */
} discarded_failures;

void tapped_discarded(const run *r, discarded_failures *found);
void tapped_discarded_free(discarded_failures *found);

/* Adds the variables that the latest outermost CMake or ninja was started with, a secret's value as
 * SECRET_MARK. Returns a number that grows with each such start, or zero if there was none. `env` may be
 * NULL. */
uint64_t tapped_environment(const run *r, variables *env);

/* `body` is a note's text and then its output. Its size must not change. */
typedef void (*tapped_note_editor)(void *context, buf *body, size_t text_size);
/* Appends the file of discarded output, with each note edited and sealed again. */
void tapped_add_edited_discarded(const run *r, tapped_note_editor edit, void *context, buf *out);

#endif
