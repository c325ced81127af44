/* Judges what a silent step is doing. */
#ifndef CORE_HEALTH_ACTIVITY_H
#define CORE_HEALTH_ACTIVITY_H

#include "core/base/buf.h"

typedef enum {
    VERDICT_NONE, /* it prints, or has not been silent for long */
    VERDICT_WORKING,
    VERDICT_SWAPPING,
    VERDICT_WAITING,
    VERDICT_STALLED,
    VERDICT_COUNT
} verdict;

/* What a step's processes did between two samples. */
typedef struct {
    int64_t window_ms;
    int64_t cpu_ms;
    int64_t page_faults;
    int64_t traffic_bytes;
    bool processes_changed;
    bool are_left_behind; /* the step's command has ended, and these are the build's orphans */
    /* Each is the name of a process in that state, or NULL. */
    const char *busiest;
    const char *runnable;
    const char *on_disk;
    const char *stopped;
    const char *delegate; /* a client whose work is done elsewhere */
    const char *innermost;
    int64_t stopped_pid; /* or zero */

    int64_t idle_ms; /* since the last sign of life before this window */
    int64_t age_ms;
    int64_t usual_ms; /* negative if it is not known */
    int64_t stall_ms; /* how long a step may be idle */
    bool memory_is_short;
} activity;

bool activity_shows_life(const activity *seen);
/* Appends the reason, which holds no figures and so stays the same while nothing changes. */
verdict activity_judge(const activity *seen, buf *reason);
/* NULL for VERDICT_NONE. */
const char *verdict_name(verdict v);

#endif
