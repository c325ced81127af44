/* A watcher is one of the things that the inspector does beside a build. It reads the run, and
 * publishes what it learns as a document. Each is declared in a header of its own folder. */
#ifndef CORE_RUN_WATCHER_H
#define CORE_RUN_WATCHER_H

#include "core/run/run.h"

/* The state starts zeroed. Either function may be NULL. */
typedef struct {
    size_t state_size;
    /* Called at least once, and then a few times a second for as long as the build runs. */
    void (*poll)(void *state, run *r);
    /* Called once the build is over and recorded. It frees what the state holds. */
    void (*finish)(void *state, run *r);
} watcher;

#endif
