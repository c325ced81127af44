/* Works out when a run will end. */
#ifndef CORE_TIMING_PREDICT_H
#define CORE_TIMING_PREDICT_H

#include "core/timing/durations.h"

/* Times count from the run's start. */
typedef struct {
    int64_t end_ms[CASE_COUNT]; /* UNKNOWN if there is no basis */
    const char *basis;          /* or why there is none */
    int64_t good_until_ms;      /* if nothing happens before then */
} prediction;

/* Starts zeroed. Its owner keeps `known` up to date. */
typedef struct {
    past_times known;
    durations times;
    index_list limits; /* by job, for its schedule */
} predictor;

prediction predict_end(predictor *p, const run_model *model, int64_t now_ms);
void predictor_free(predictor *p);

/* predict_no_graph.c: for when no graph is being built. */
prediction predict_without_graph(const past_times *known, const run_model *model, int64_t now_ms);
/* Adds a mark's two times, as a range, to `ms`. The mark may be NULL. */
void predict_add_mark(const history_entry *mark, int64_t ms[CASE_COUNT]);
prediction predict_nothing(const char *why);

#endif
