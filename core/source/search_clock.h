/* Bounds the search for upstream bases, and the making of their patches. A build's exit waits for that work,
 * so it stops early once the build has succeeded. */
#ifndef CORE_SOURCE_SEARCH_CLOCK_H
#define CORE_SOURCE_SEARCH_CLOCK_H

#include "core/run/run.h"

/* From the start, by work_clock_ms. */
enum { GOOD_BUILD_LIMIT_MS = 300, WALK_LIMIT_MS = 3000, PATCH_LIMIT_MS = 6000 };

typedef struct {
    run *run;
    int64_t start_ms;
    int64_t next_look_ms; /* at the run's state */
} search_clock;

search_clock search_clock_start(run *r);
bool search_clock_is_past(search_clock *clock, int64_t limit_ms);

#endif
