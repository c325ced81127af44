/* How the machine bears a build, as the run's document has it. */
#ifndef CORE_HEALTH_HEALTH_H
#define CORE_HEALTH_HEALTH_H

#include "core/run/run.h"

/* Adds the keys of `status --json`: the caches' hit rates, and peak memory. */
void health_add_json(const run *r, cJSON *status);
/* Appends "ccache: 87% hits (120 of 138)", or nothing. */
void health_add_cache_summary(const run *r, buf *out);
/* The job count that would have fitted in memory; UNKNOWN without a basis. */
int64_t health_fitting_jobs(const run *r);

#endif
