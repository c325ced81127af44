/* When a running build will end. */
#ifndef CORE_TIMING_ESTIMATE_H
#define CORE_TIMING_ESTIMATE_H

#include "core/run/watcher.h"

/* Publishes the estimate, and adds the run's times to the history. */
extern const watcher estimate_watcher;

/* The numbers are UNKNOWN when there is no basis for them. */
typedef struct {
    int64_t remaining_ms;
    int64_t least_ms;
    int64_t most_ms;
    int64_t work_permille; /* done, by time and not by steps */
    const char *basis;     /* "earlier runs", "no basis yet" and the like; NULL unless it runs */
    bool is_overdue;       /* a step has overrun its usual time by more than is thought to be left */
} estimate;

/* As of now. It is cheap enough for each frame. */
estimate estimate_of(const run *r);
/* How long a running step usually takes, or UNKNOWN. */
int64_t estimate_usual_ms(const run *r, uint32_t step);

#endif
