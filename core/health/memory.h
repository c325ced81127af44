/* Follows the build's memory: its history, how near it comes to the limit, and the steps that run out of it.
 */
#ifndef CORE_HEALTH_MEMORY_H
#define CORE_HEALTH_MEMORY_H

#include "core/health/shortage.h"
#include "core/run/run.h"

enum { SERIES_POINTS = 160 };

/* The most that was seen in each equal span of time. The spans double as the run grows. Starts zeroed. */
typedef struct {
    int64_t span_ms;
    size_t count;
    int64_t values[SERIES_POINTS];
} series;

void series_add(series *s, int64_t time_ms, int64_t value);

/* Starts zeroed. */
typedef struct {
    series history;
    int64_t peak_bytes;
    int64_t due_ms; /* zero before the first sample */
    memory_facts now;
    memory_facts earlier;    /* a few seconds ago */
    memory_facts least_free; /* recently, like the next */
    memory_facts most_free;
    memory_facts worst; /* of the times that it was low */
    int64_t worst_fitting;
    bool is_low;
    int64_t kills;
    int64_t last_kill_ms; /* zero if there was none */
    size_t failures_seen;
    uint32_t oom_step; /* the step that was last judged, or NO_INDEX */
    oom_facts oom_facts;
    findings oom_finding; /* its owner frees this */
    oom_verdict verdict;
} memory_watch;

/* Whether its findings have changed. Called once more when the build has ended. */
bool memory_follow(memory_watch *watch, const run *r);
/* Adds "memory" to the document, and its findings. */
void memory_describe(const memory_watch *watch, const run *r, cJSON *document, findings *found);
/* The resident size of all the processes in the run's last sample. */
int64_t memory_of_processes(const run *r);

#endif
