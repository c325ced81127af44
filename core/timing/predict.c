#include "core/timing/predict.h"

#include "core/timing/schedule.h"

enum { PREDICTIONS_PER_STEP = 8 };

typedef struct {
    predictor *p;
    const run_model *model;
    int64_t now_ms;
    int64_t good_until_ms;
    map nested_of_step; /* in `nested` */
    VEC(time_range) nested;
    const char *why_not;
} prediction_pass;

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

/* Fills in the times of each case, and names the source of most of them. */
static bool gather_times(prediction_pass *pass, const schedule *s, uint32_t *times, time_source *source)
{
    int64_t weights[FROM_COUNT] = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        time_range left;
        if (!schedule_is_left(s, i)) {
            continue;
        }
        if (!time_left(pass, s->first + i, &left)) {
            pass->why_not = "no basis yet (too few steps have been timed)";
            return false;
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
        pass->why_not = "no basis (nothing like the steps that are left has been timed)";
        return false;
    }

    weights[FROM_SIMILAR] += weights[FROM_UNLIKE];
    *source = FROM_HISTORY;
    for (time_source other = FROM_LOG; other <= FROM_SIMILAR; other++) {
        if (weights[other] > weights[*source]) {
            *source = other;
        }
    }
    return true;
}

static bool simulate_job(prediction_pass *pass, uint32_t job, time_range *left)
{
    schedule s;
    schedule_init(&s, pass->model, job, pass->p->known.graphs.items[job], pass->now_ms,
                  &pass->p->limits.items[job]);
    uint32_t *times = mem_alloc(s.count, CASE_COUNT * sizeof *times);
    const bool known = gather_times(pass, &s, times, &left->source);
    for (time_case which = 0; known && which < CASE_COUNT; which++) {
        left->ms[which] = schedule_simulate(&s, times + (size_t)which * s.count);
    }
    free(times);
    schedule_free(&s);
    return known;
}

static bool is_building(const predictor *p, const run_model *model, uint32_t job)
{
    return !model->jobs.items[job].ended && past_times_has_graph(&p->known, job);
}

/* The run ends with the last of its outermost jobs. */
static void add_outer_job(const prediction_pass *pass, uint32_t job, time_range left, prediction *result)
{
    static const char *const bases[] = {
        [FROM_HISTORY] = "earlier runs", [FROM_LOG] = ".ninja_log", [FROM_SIMILAR] = "similar steps"};
    predict_add_mark(past_times_after_job(&pass->p->known, pass->model, job), left.ms);
    if (pass->now_ms + left.ms[CASE_LIKELY] > result->end_ms[CASE_LIKELY]) {
        result->basis = bases[left.source];
    }
    for (time_case which = 0; which < CASE_COUNT; which++) {
        result->end_ms[which] = MAX_OF(result->end_ms[which], pass->now_ms + left.ms[which]);
    }
}

/* Nested jobs come after their parents, so going backwards meets them first. */
static prediction simulate_jobs(prediction_pass *pass)
{
    prediction result = predict_nothing(NULL);
    for (uint32_t job = (uint32_t)pass->model->jobs.count; job-- > 0;) {
        if (!is_building(pass->p, pass->model, job)) {
            continue;
        }

        time_range left;
        const bool is_known = simulate_job(pass, job, &left);
        const uint32_t parent = pass->model->jobs.items[job].parent;
        if (parent == NO_INDEX && !is_known) {
            return predict_nothing(pass->why_not);
        }
        if (parent == NO_INDEX) {
            add_outer_job(pass, job, left, &result);
        } else if (is_known) {
            map_put(&pass->nested_of_step, parent, (uint32_t)pass->nested.count);
            VEC_PUSH(&pass->nested, left);
        }
    }
    result.good_until_ms = pass->good_until_ms;
    return result;
}

static prediction predict_by_graph(predictor *p, const run_model *model, int64_t now_ms)
{
    prediction_pass pass = {.p = p, .model = model, .now_ms = now_ms, .good_until_ms = INT64_MAX};
    /* Whether ninja is holding steps back shows only after a while. */
    if (model->steps.count &&
        now_ms < model->steps.items[model->steps.count - 1].start_ms + SCHEDULE_HELD_MS) {
        pass.good_until_ms = now_ms + SCHEDULE_HELD_MS;
    }

    while (p->limits.count < model->jobs.count) {
        VEC_PUSH(&p->limits, 0);
    }
    durations_learn(&p->times, &p->known, model, now_ms);
    const prediction result = simulate_jobs(&pass);
    map_free(&pass.nested_of_step);
    VEC_FREE(&pass.nested);
    return result;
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
    VEC_FREE(&p->limits);
}
