/* The steps of two runs, matched by their outputs. */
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

#endif
