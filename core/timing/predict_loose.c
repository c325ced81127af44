/* The end of a build that has no graph to play out: make, MSBuild, or a script around ninja. */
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
    const double doubt = left / 4 + SLACK_MS;
    const double taken = (double)MAX_OF(since_first_ms, 0);
    const double pace = (taken + doubt) / (mark->other_ms + doubt);
    const double bare_pace = (taken + SLACK_MS) / (mark->other_ms + SLACK_MS);
    const double paces[CASE_COUNT] = {pace, MIN_OF(bare_pace, 1) * 0.8, MAX_OF(bare_pace, 1) * 1.35};
    prediction result = {.basis = "earlier runs"};
    for (time_case which = 0; which < CASE_COUNT; which++) {
        result.end_ms[which] = start_ms + (int64_t)MIN_OF(left * paces[which], INT32_MAX);
    }
    return result;
}

/* The median of what the latest steps say. */
static prediction from_milestones(const recall *known, const run_model *model)
{
    prediction each[MILESTONES];
    heap order = {0};
    for (size_t i = model->steps.count;
         i > 0 && model->steps.count - i < LOOK_BACK && order.count < MILESTONES; i--) {
        const run_step *step = &model->steps.items[i - 1];
        const history_entry *mark = recall_milestone(known, step);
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
    const double total = job->total != UNKNOWN ? (double)job->total
                         : model->percent > 0  ? (double)job->started * 100 / (double)model->percent
                                               : 0;
    const double finished = (double)MAX_OF(job->finished, job->reported_finished);
    const int64_t last_ms = recall_last_end_ms(model, index);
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
static void wait_for_running(const recall *known, const run_model *model, prediction *guess)
{
    static const double spread[CASE_COUNT] = {1, 0.8, 1.35};
    for (size_t i = 0; guess->basis && i < model->running.count; i++) {
        const int64_t usual = recall_usual_ms(known, model, model->running.items[i]);
        const int64_t start = model->steps.items[model->running.items[i]].start_ms;
        for (time_case which = 0; usual != UNKNOWN && which < CASE_COUNT; which++) {
            guess->end_ms[which] =
                MAX_OF(guess->end_ms[which], start + (int64_t)((double)usual * spread[which]));
        }
    }
}

prediction predict_without_graph(const recall *known, const run_model *model, int64_t now_ms)
{
    uint32_t job = model->steps.count ? model->steps.items[model->steps.count - 1].job : NO_INDEX;
    while (job != NO_INDEX && model->jobs.items[job].parent != NO_INDEX) {
        job = model->steps.items[model->jobs.items[job].parent].job;
    }
    prediction guesses[2] = {predict_nothing(NULL), predict_nothing(NULL)};
    const char *why_not = "no basis yet (there is no build graph, and no earlier run to go by)";
    if (recall_has_graph(known, job)) {
        const history_entry *mark = model->failed.count ? NULL : recall_after_job(known, model, job);
        guesses[0] = from_mark(mark, recall_last_end_ms(model, job));
        why_not = "no basis (ninja has ended, and what follows it has not been timed)";
    } else {
        guesses[0] = from_milestones(known, model);
        guesses[0] = guesses[0].basis ? guesses[0] : from_mark(recall_whole_run(known), 0);
        guesses[1] = job != NO_INDEX ? from_rate(model, job) : guesses[1];
        why_not = known->marks.count ? "no basis yet (the build graph is not known)" : why_not;
    }
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        int64_t *end = guesses[i].end_ms;
        wait_for_running(known, model, &guesses[i]);
        if (guesses[i].basis && now_ms < (end[CASE_MOST] += SLACK_MS)) {
            end[CASE_LIKELY] = now_ms < end[CASE_LIKELY] ? end[CASE_LIKELY] : (now_ms + end[CASE_MOST]) / 2;
            guesses[i].good_until_ms = end[CASE_LIKELY];
            return guesses[i];
        }
        why_not = guesses[i].basis ? "no basis (it has outlasted every estimate)" : why_not;
    }
    return predict_nothing(why_not);
}
