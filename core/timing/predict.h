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
} predictor;

prediction predict_end(predictor *p, const run_model *model, int64_t now_ms);
void predictor_free(predictor *p);

#endif
