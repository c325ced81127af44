/* Follows the steps that print nothing, and gathers the facts for their verdicts. */
#ifndef CORE_HEALTH_SILENCE_H
#define CORE_HEALTH_SILENCE_H

#include "core/health/activity.h"
#include "core/run/run.h"

typedef struct {
    uint32_t step; /* NO_INDEX for a build that runs none */
    uint64_t output_bytes;
    int64_t since_ms;
    int64_t active_ms;
    int64_t sampled_ms; /* zero before the first sample */
    int64_t due_ms;
    activity sums; /* over its processes at that sample; the names in it do not last */
    uint64_t identity;
    verdict verdict;
    buf reason;
} silent_step;

/* Starts zeroed. */
typedef struct {
    VEC(silent_step) steps;
    int64_t stall_ms;
} silence;

/* With NO_INDEX, these are about the build as a whole, which counts as running while no step does. */
bool silence_is_running(const run *r, uint32_t step);
uint64_t silence_output_size(const run *r, uint32_t step);

/* Whether any verdict has changed. */
bool silence_follow(silence *all, const run *r, bool memory_is_short);
/* Adds "silent" to the document, and a warning if something has stalled. */
void silence_describe(const silence *all, const run *r, cJSON *document, findings *found);
void silence_free(silence *all);

#endif
