/* The steps of two runs, matched by their outputs, and how their commands differ. A changed CMake option or
 * flag shows nowhere else. */
#ifndef CORE_TIMING_STEP_PAIRS_H
#define CORE_TIMING_STEP_PAIRS_H

#include "core/run/run.h"

typedef struct {
    const char *name;  /* lent by a run */
    uint32_t steps[2]; /* before and after; NO_INDEX in a run that lacks it */
    int64_t change_ms; /* a step that did not run counts as taking no time */
} step_pair;

typedef VEC(step_pair) step_pairs;

/* The largest change comes first. An output that was made several times is matched in order. */
step_pairs step_pairs_find(const run *before, const run *after);

typedef enum { STEP_COMMAND_UNKNOWN, STEP_COMMAND_SAME, STEP_COMMAND_CHANGED } command_change;

typedef struct {
    size_t known;
    size_t changed;
    const char *example; /* the name of the first that changed */
    buf words[2];        /* that only its earlier and only its later command has, without secrets */
} command_changes;

command_change command_change_of(run *const runs[2], const step_pair *pair);
command_changes command_changes_find(run *const runs[2], const step_pairs *pairs);
void command_changes_free(command_changes *found);

#endif
