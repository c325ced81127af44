/* How long each step of a graph is likely to take. */
#ifndef CORE_TIMING_DURATIONS_H
#define CORE_TIMING_DURATIONS_H

#include "core/base/map.h"
#include "core/timing/past_times.h"

typedef enum { CASE_LIKELY, CASE_LEAST, CASE_MOST, CASE_COUNT } time_case;

typedef struct {
    int64_t ms[CASE_COUNT];
    time_source source;
} time_range;

typedef struct {
    double count;
    double total_ms;
    double longest_ms;
    /* Of the steps that have ended and had a known time: what they took, and what that was. */
    double took_ms;
    double usual_ms;
    uint32_t wider; /* the kind that this one is a part of */
} step_kind;

/* Starts zeroed. Steps are alike if their outputs have one extension, and more so within one target. */
typedef struct {
    map kind_of_key;
    VEC(step_kind) kinds; /* the first holds all steps */
    index_list kind_of_edge;
} durations;

/* Adds all that has been timed so far. */
void durations_learn(durations *d, const past_times *known, const run_model *model, int64_t now_ms);
/* What is left of a waiting or running edge. False if there is nothing to go by. */
bool durations_left(const durations *d, const past_times *known, const run_model *model, uint32_t edge,
                    int64_t now_ms, time_range *left);
void durations_free(durations *d);

#endif
