/* The end of a build that has no graph to simulate, or of the script that goes on after ninja. */
#include "core/timing/predict.h"

#include "core/timing/heap.h"

enum { MILESTONES = 9, LOOK_BACK = 256, FEWEST_FINISHED = 3, SLACK_MS = 500 };

prediction predict_nothing(const char *why)
{
    return (prediction){{UNKNOWN, UNKNOWN, UNKNOWN}, why, INT64_MAX};
}

void predict_add_mark(const history_entry *mark, int64_t ms[CASE_COUNT])
{
    if (mark) {
        ms[CASE_LIKELY] += mark->ms;
        ms[CASE_LEAST] += (int64_t)MIN_OF(mark->ms, mark->other_ms) * 4 / 5;
        ms[CASE_MOST] += (int64_t)MAX_OF(mark->ms, mark->other_ms) * 4 / 3;
    }
}

static prediction from_mark(const history_entry *mark, int64_t since_ms)
{
    prediction result = {{since_ms, since_ms, since_ms}, "earlier runs", 0};
    predict_add_mark(mark, result.end_ms);
    return mark && since_ms != UNKNOWN ? result : predict_nothing(NULL);
}

/* What followed this step last time, at the pace at which this run has got here. A run that skips most
 * steps gets here early, and will skip most of the rest. */
static prediction from_milestone(const history_entry *mark, int64_t start_ms, int64_t since_first_ms)
{
    const double left = mark->ms;
    const double damping = left / 4 + SLACK_MS;
    const double taken = (double)MAX_OF(since_first_ms, 0);
    const double pace = (taken + damping) / (mark->other_ms + damping);
    const double raw_pace = (taken + SLACK_MS) / (mark->other_ms + SLACK_MS);
    const double paces[CASE_COUNT] = {pace, MIN_OF(raw_pace, 1) * 0.8, MAX_OF(raw_pace, 1) * 1.35};

    prediction result = {.basis = "earlier runs"};
    for (time_case which = 0; which < CASE_COUNT; which++) {
        result.end_ms[which] = start_ms + (int64_t)MIN_OF(left * paces[which], INT32_MAX);
    }
    return result;
}

/* The median of what the latest steps say. */
static prediction from_milestones(const past_times *known, const run_model *model)
{
    prediction each[MILESTONES];
    heap order = {0};
    for (size_t i = model->steps.count;
         i > 0 && model->steps.count - i < LOOK_BACK && order.count < MILESTONES; i--) {
        const run_step *step = &model->steps.items[i - 1];
        const history_entry *mark = past_times_milestone(known, step);
        if (mark) {
            each[order.count] =
                from_milestone(mark, step->start_ms, step->start_ms - model->steps.items[0].start_ms);
            heap_push(&order, each[order.count].end_ms[CASE_LIKELY], (uint32_t)order.count);
        }
    }

    heap_sort(&order);
    const prediction result = order.count ? each[order.items[order.count / 2].index] : predict_nothing(NULL);
    VEC_FREE(&order);
    return result;
}

/* CMake's percentage counts the steps that have started. */
static prediction from_rate(const run_model *model, uint32_t index)
{
    static const double spread[CASE_COUNT] = {1, 0.5, 2.5};
    const run_job *job = &model->jobs.items[index];
    double total = (double)job->total;
    if (job->total == UNKNOWN && model->percent > 0) {
        total = (double)job->started * 100 / (double)model->percent;
    }
    const double finished = (double)MAX_OF(job->finished, job->reported_finished);
    const int64_t last_ms = past_times_last_end_ms(model, index);
    if (job->ended || finished < FEWEST_FINISHED || total <= finished || last_ms == UNKNOWN) {
        return predict_nothing(NULL);
    }

    size_t first = 0;
    while (model->steps.items[first].job != index) {
        first++;
    }
    const double left =
        (double)MAX_OF(last_ms - model->steps.items[first].start_ms, 0) * (total - finished) / finished;
    prediction result = {.basis = "the rate of steps so far"};
    for (time_case which = 0; which < CASE_COUNT; which++) {
        result.end_ms[which] = last_ms + (int64_t)MIN_OF(left * spread[which], INT32_MAX);
    }
    return result;
}

/* However much a run has skipped, the steps that it does run take what they always have. */
static void wait_for_running(const past_times *known, const run_model *model, prediction *guess)
{
    static const double spread[CASE_COUNT] = {1, 0.8, 1.35};
    for (size_t i = 0; guess->basis && i < model->running.count; i++) {
        const int64_t usual = past_times_usual_ms(known, model, model->running.items[i]);
        const int64_t start = model->steps.items[model->running.items[i]].start_ms;
        for (time_case which = 0; usual != UNKNOWN && which < CASE_COUNT; which++) {
            guess->end_ms[which] =
                MAX_OF(guess->end_ms[which], start + (int64_t)((double)usual * spread[which]));
        }
    }
}

/* False if there is no estimate, or the run has already taken longer than all of its range. */
static bool complete(const past_times *known, const run_model *model, int64_t now_ms, prediction *guess)
{
    int64_t *end = guess->end_ms;
    wait_for_running(known, model, guess);
    end[CASE_MOST] += SLACK_MS;
    if (!guess->basis || now_ms >= end[CASE_MOST]) {
        return false;
    }

    if (now_ms >= end[CASE_LIKELY]) {
        end[CASE_LIKELY] = (now_ms + end[CASE_MOST]) / 2;
    }
    guess->good_until_ms = end[CASE_LIKELY];
    return true;
}

prediction predict_without_graph(const past_times *known, const run_model *model, int64_t now_ms)
{
    uint32_t job = model->steps.count ? model->steps.items[model->steps.count - 1].job : NO_INDEX;
    while (job != NO_INDEX && model->jobs.items[job].parent != NO_INDEX) {
        job = model->steps.items[model->jobs.items[job].parent].job;
    }

    const bool has_graph = past_times_has_graph(known, job);
    prediction by_history =
        has_graph ? from_mark(past_times_after_job(known, model, job), past_times_last_end_ms(model, job))
                  : from_milestones(known, model);
    if (!has_graph && !by_history.basis) {
        by_history = from_mark(past_times_whole_run(known), 0);
    }
    if (complete(known, model, now_ms, &by_history)) {
        return by_history;
    }

    prediction by_rate = has_graph || job == NO_INDEX ? predict_nothing(NULL) : from_rate(model, job);
    if (complete(known, model, now_ms, &by_rate)) {
        return by_rate;
    }

    if (by_history.basis || by_rate.basis) {
        return predict_nothing("no basis (it has taken longer than every estimate)");
    }
    if (has_graph) {
        return predict_nothing("no basis (ninja has ended, and what follows it has not been timed)");
    }
    return predict_nothing(known->marks.count ? "no basis yet (the build graph is not known)"
                                              : "no basis yet (there is no build graph, and no earlier run)");
}
