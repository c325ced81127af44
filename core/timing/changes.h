/* What differs between two runs. */
#ifndef CORE_TIMING_CHANGES_H
#define CORE_TIMING_CHANGES_H

#include "core/run/run.h"

typedef enum { CHANGE_COMMAND, CHANGE_REVISION, CHANGE_TOOL, CHANGE_VARIABLE } change_kind;

/* A value is NULL where a run lacks it. */
typedef struct {
    change_kind kind;
    const char *name;
    const char *before;
    const char *after;
} change;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    VEC(change) list;
    const char *commits; /* "hash subject" lines of those that are new, or NULL */
    int64_t commit_count;
} changes;

void changes_find(const run *before, const run *after, changes *found);
void changes_free(changes *found);
/* The latest earlier run of the same project that succeeded, with its documents read; or NULL. */
run *changes_last_good_run(const run *r);

#endif
