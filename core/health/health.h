/* Reads a run's health document: memory, disk space, silent steps and compiler caches. */
#ifndef CORE_HEALTH_HEALTH_H
#define CORE_HEALTH_HEALTH_H

#include "core/health/activity.h"
#include "core/run/watcher.h"

/* Writes that document. */
extern const watcher health_watcher;

/* Adds the keys of `status --json`: the caches' hit rates, and peak memory. */
void health_add_json(const run *r, cJSON *status);
/* Appends a line such as "ccache: 87% hits (120 of 138)" for each cache that was used. */
void health_add_cache_summary(const run *r, buf *out);
/* The job count that would have fitted in memory; UNKNOWN without a basis. */
int64_t health_fitting_jobs(const run *r);
/* The memory that the build has in all, under its limits; UNKNOWN if the run does not say. */
int64_t health_total_memory(const run *r);
/* "low memory", "low disk" or "stalled" while a live build is so; else NULL. */
const char *health_trouble(const run *r);

typedef struct {
    verdict verdict;
    const char *reason; /* holds until the run is next refreshed */
    int64_t silent_ms;
} health_silence;

/* Of a running step, or with NO_INDEX of a build that runs none. */
health_silence health_silence_of(const run *r, uint32_t step);
/* The step's processes are those of the last sample from `first` up to the index that is returned. Those of
 * a nested build's steps are among them. */
size_t health_find_processes(const run *r, uint32_t step, size_t *first);

/* Fills `columns` with the most that there was in each equal part of the run so far. */
void health_plot_memory(const run *r, int64_t *columns, size_t count);
/* The same with the mean number of running steps, in hundredths. Returns the mean of the whole run. */
int64_t health_plot_parallelism(const run *r, int64_t *columns, size_t count);

#endif
