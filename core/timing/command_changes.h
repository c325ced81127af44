/* How the steps' own commands differ between two runs. A changed CMake option or flag shows nowhere else. */
#ifndef CORE_TIMING_COMMAND_CHANGES_H
#define CORE_TIMING_COMMAND_CHANGES_H

#include "core/timing/step_pairs.h"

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
