/* Notices another live run in this one's build folder, where the two would overwrite each other's files. */
#ifndef CORE_HEALTH_RIVALS_H
#define CORE_HEALTH_RIVALS_H

#include "core/run/run.h"

/* Starts zeroed. */
typedef struct {
    bool has_looked;
    buf id; /* of the other run; empty if there is none */
} rivals;

/* Whether it has just found one. */
bool rivals_follow(rivals *watch, const run *r);
void rivals_describe(const rivals *watch, const run *r, findings *found);
void rivals_free(rivals *watch);

#endif
