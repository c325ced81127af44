#include "core/timing/predict.h"

#include "core/timing/heap.h"
#include "core/timing/schedule.h"

enum { PREDICTIONS_PER_STEP = 8, MILESTONES = 9, LOOK_BACK = 256, FEWEST_FINISHED = 3, SLACK_MS = 500 };

typedef struct {
    predictor *p;
    const run_model *model;
    int64_t now_ms;
    int64_t good_until_ms;
    map nested_of_step; /* in `nested` */
    VEC(time_range) nested;
} prediction_pass;

static prediction predict_nothing(const char *why)
{
    return (prediction){{UNKNOWN, UNKNOWN, UNKNOWN}, why, INT64_MAX};
}

/* Adds a mark's two times, as a range, to `ms`. The mark may be NULL. */
static void add_mark(const history_entry *mark, int64_t ms[CASE_COUNT])
{
    if (mark) {
        ms[CASE_LIKELY] += mark->ms;
        ms[CASE_LEAST] += (int64_t)MIN_OF(mark->ms, mark->other_ms) * 4 / 5;
        ms[CASE_MOST] += (int64_t)MAX_OF(mark->ms, mark->other_ms) * 4 / 3;
    }
}

/* A step that runs a ninja of its own is best judged by that one's graph. */
static bool time_left(const prediction_pass *pass, uint32_t edge, time_range *left)
{
    const bool known =
        durations_left(&pass->p->times, &pass->p->known, pass->model, edge, pass->now_ms, left);
    const uint32_t step = pass->model->edges.items[edge].step;
    const uint32_t inner = step == NO_INDEX ? NO_INDEX : map_get(&pass->nested_of_step, step);
    if (inner >= pass->nested.count) {
        return known;
    }

    const int64_t most = known ? left->ms[CASE_MOST] : 0;
    *left = pass->nested.items[inner];
    left->ms[CASE_MOST] = MAX_OF(left->ms[CASE_MOST], most);
    return true;
}

/* Fills in the times of each case, and names the source of most of them. Returns NULL, or why it cannot. */
static const char *gather_times(prediction_pass *pass, const schedule *s, uint32_t *times,
                                time_source *source)
{
    int64_t weights[FROM_COUNT] = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        time_range left;
        if (!schedule_is_left(s, i)) {
            continue;
        }
        if (!time_left(pass, s->first + i, &left)) {
            return "no basis yet (too few steps have been timed)";
        }

        for (time_case which = 0; which < CASE_COUNT; which++) {
            times[(size_t)which * s->count + i] = (uint32_t)MIN_OF(left.ms[which], INT32_MAX);
        }
        weights[left.source] += left.ms[CASE_LIKELY] + 1;
        /* An overdue step's end keeps moving. Predict often, or the countdown would seem to restart. */
        if (s->edges[i].state == STEP_RUNNING) {
            pass->good_until_ms =
                MIN_OF(pass->good_until_ms, pass->now_ms + left.ms[CASE_LIKELY] / PREDICTIONS_PER_STEP);
        }
    }

    if (weights[FROM_UNLIKE] && weights[FROM_HISTORY] + weights[FROM_LOG] + weights[FROM_SIMILAR] == 0) {
        return "no basis (nothing like the steps that are left has been timed)";
    }

    weights[FROM_SIMILAR] += weights[FROM_UNLIKE];
    *source = FROM_HISTORY;
    for (time_source other = FROM_LOG; other <= FROM_SIMILAR; other++) {
        if (weights[other] > weights[*source]) {
            *source = other;
        }
    }
    return NULL;
}

static const char *simulate_job(prediction_pass *pass, uint32_t job, time_range *left)
{
    schedule s;
    schedule_init(&s, pass->model, job, &pass->p->known.graphs.items[job], pass->now_ms);
    uint32_t *times = arena_alloc(&s.memory, s.count, CASE_COUNT * sizeof *times);
    const char *why_not = gather_times(pass, &s, times, &left->source);
    for (time_case which = 0; !why_not && which < CASE_COUNT; which++) {
        left->ms[which] = schedule_simulate(&s, times + (size_t)which * s.count);
    }
    arena_free(&s.memory);
    return why_not;
}

static bool is_building(const predictor *p, const run_model *model, uint32_t job)
{
    return !model->jobs.items[job].ended && past_times_has_graph(&p->known, job);
}

static prediction predict_by_graph(predictor *p, const run_model *model, int64_t now_ms)
{
    static const char *const bases[] = {
        [FROM_HISTORY] = "earlier runs", [FROM_LOG] = ".ninja_log", [FROM_SIMILAR] = "similar steps"};
    prediction result = predict_nothing(NULL);
    prediction_pass pass = {.p = p, .model = model, .now_ms = now_ms, .good_until_ms = INT64_MAX};
    /* Whether ninja is holding steps back shows only after a while. */
    if (model->steps.count &&
        now_ms < model->steps.items[model->steps.count - 1].start_ms + SCHEDULE_HELD_MS) {
        pass.good_until_ms = now_ms + SCHEDULE_HELD_MS;
    }
    durations_learn(&p->times, &p->known, model, now_ms);

    /* Nested jobs come after their parents, so going backwards meets them first. */
    for (uint32_t job = (uint32_t)model->jobs.count; job-- > 0;) {
        if (!is_building(p, model, job)) {
            continue;
        }

        time_range left;
        const char *why_not = simulate_job(&pass, job, &left);
        const uint32_t parent = model->jobs.items[job].parent;
        if (parent == NO_INDEX && why_not) {
            result = predict_nothing(why_not);
            break;
        }
        if (parent == NO_INDEX) {
            /* The run ends with the last of its outermost jobs. */
            add_mark(past_times_after_job(&p->known, model, job), left.ms);
            if (now_ms + left.ms[CASE_LIKELY] > result.end_ms[CASE_LIKELY]) {
                result.basis = bases[left.source];
            }
            for (time_case which = 0; which < CASE_COUNT; which++) {
                result.end_ms[which] = MAX_OF(result.end_ms[which], now_ms + left.ms[which]);
            }
        } else if (!why_not) {
            map_put(&pass.nested_of_step, parent, (uint32_t)pass.nested.count);
            VEC_PUSH(&pass.nested, left);
        }
        result.good_until_ms = pass.good_until_ms;
    }

    map_free(&pass.nested_of_step);
    VEC_FREE(&pass.nested);
    return result;
}

static prediction from_mark(const history_entry *mark, int64_t since_ms)
{
    prediction result = {{since_ms, since_ms, since_ms}, "earlier runs", 0};
    add_mark(mark, result.end_ms);
    return mark && since_ms != UNKNOWN ? result : predict_nothing(NULL);
}

static prediction from_factors(const char *basis, int64_t since_ms, double left_ms,
                               const double factors[CASE_COUNT])
{
    prediction result = {.basis = basis};
    for (time_case which = 0; which < CASE_COUNT; which++) {
        result.end_ms[which] = since_ms + (int64_t)MIN_OF(left_ms * factors[which], INT32_MAX);
    }
    return result;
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
    return from_factors("earlier runs", start_ms, left, paces);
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
    return from_factors("the rate of steps so far", last_ms, left, spread);
}

/* False if there is no estimate, or the run has already taken longer than all of its range. */
static bool complete(const past_times *known, const run_model *model, int64_t now_ms, prediction *guess)
{
    /* However much a run has skipped, the steps that it does run take what they always have. */
    static const double spread[CASE_COUNT] = {1, 0.8, 1.35};
    int64_t *end = guess->end_ms;
    for (size_t i = 0; guess->basis && i < model->running.count; i++) {
        const int64_t usual = past_times_usual_ms(known, model, model->running.items[i]);
        const int64_t start = model->steps.items[model->running.items[i]].start_ms;
        for (time_case which = 0; usual != UNKNOWN && which < CASE_COUNT; which++) {
            end[which] = MAX_OF(end[which], start + (int64_t)((double)usual * spread[which]));
        }
    }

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

/* For a build that has no graph to simulate, or the script that goes on after ninja. */
static prediction predict_without_graph(const past_times *known, const run_model *model, int64_t now_ms)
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

prediction predict_end(predictor *p, const run_model *model, int64_t now_ms)
{
    bool has_graph = false;
    for (uint32_t job = 0; job < model->jobs.count; job++) {
        has_graph |= is_building(p, model, job) && model->jobs.items[job].parent == NO_INDEX;
    }
    prediction result =
        has_graph ? predict_by_graph(p, model, now_ms) : predict_without_graph(&p->known, model, now_ms);

    /* Shorter steps can make for a worse order, and so a later end. */
    result.end_ms[CASE_LEAST] = MIN_OF(result.end_ms[CASE_LEAST], result.end_ms[CASE_LIKELY]);
    result.end_ms[CASE_MOST] = MAX_OF(result.end_ms[CASE_MOST], result.end_ms[CASE_LIKELY]);
    return result;
}

void predictor_free(predictor *p)
{
    past_times_free(&p->known);
    durations_free(&p->times);
}
