/* A compiler cache's hits in this run: how far its own counters have moved since the start. */
#ifndef CORE_HEALTH_CACHES_H
#define CORE_HEALTH_CACHES_H

#include "core/run/run.h"

typedef enum { CACHE_CCACHE, CACHE_SCCACHE, CACHE_COUNT } cache_kind;

typedef struct {
    int64_t hits;
    int64_t misses;
    int64_t epoch; /* differs once the counters have been zeroed */
} cache_counts;

/* Reads what `ccache --print-stats` or `sccache --show-stats --stats-format=json` prints. */
bool cache_parse(cache_kind kind, slice text, cache_counts *counts);
/* Adds to `sum` what happened between two readings. */
void cache_advance(cache_counts *sum, const cache_counts *before, const cache_counts *after);
/* Whether the text has the cache's name as a word. */
bool cache_is_named(cache_kind kind, slice text);

/* Called before the build starts, so that its first hit counts too. Saves the counters in the run. */
void caches_note_start(const char *dir);

typedef struct {
    bool has_start;
    bool is_used;
    cache_counts last;
    cache_counts sum;
} cache_watch;

/* Starts zeroed. */
typedef struct {
    cache_watch caches[CACHE_COUNT];
    size_t steps_seen;
    uint64_t progress;
    int64_t due_ms; /* zero at first */
} caches_watch;

/* Whether a count has changed. Called once more when the build has ended. */
bool caches_follow(caches_watch *watch, const run *r);
/* Adds "caches" to the document. */
void caches_describe(const caches_watch *watch, cJSON *document);

#endif
