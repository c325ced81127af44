/* What the two readers of needed.h share. They first give each step's commands, in any order of steps. Then
 * they add the steps that the targets need, each after its dependencies. */
#ifndef CORE_CHECKS_PROGRAMS_COLLECTOR_H
#define CORE_CHECKS_PROGRAMS_COLLECTOR_H

#include "core/checks/programs/needed.h"

typedef struct {
    uint32_t program;
    uint32_t effects_before; /* of the same step's earlier commands */
} step_use;

typedef struct {
    uint32_t first_use;
    uint32_t use_count;
    uint32_t effects; /* its own; once it is added, also those of all that runs before it */
    uint32_t number;  /* one more than its place among the added steps, or zero */
} collected_step;

/* Zeroed but for the first three. */
typedef struct {
    needed_programs *result;
    const char *dir;
    bool is_for_make;
    VEC(collected_step) steps;
    VEC(step_use) uses;
    map program_of_key;
    uint32_t step; /* whose command is being read */
    buf key;
} collector;

/* All the commands of one step come together. */
void collector_add_command(collector *c, uint32_t step, slice command, slice response);
void collector_add_output(collector *c, const char *path);

typedef enum { STEP_IS_IDLE, STEP_MAY_RUN, STEP_WILL_RUN } step_outlook;

void collector_add_step(collector *c, uint32_t step, const char *name, step_outlook outlook,
                        const index_list *dependencies);
/* Completes the result, or empties it. Frees the rest. */
void collector_end(collector *c, bool is_read);

#endif
