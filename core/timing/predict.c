#include "core/timing/predict.h"

#include "core/timing/schedule.h"

enum { LOOKS_PER_STEP = 8 };

typedef struct {
    predictor *p;
    const run_model *model;
    int64_t now_ms;
    int64_t good_until_ms;
    map nested_of_step; /* in `nested` */
    VEC(time_range) nested;
    const char *why_not;
} sitting;

/* A step that runs a ninja of its own is best judged by that one's graph. */
static bool time_left(const sitting *at, uint32_t edge, time_range *left)
{
    const bool known = durations_left(&at->p->times, &at->p->known, at->model, edge, at->now_ms, left);
    const uint32_t step = at->model->edges.items[edge].step;
    const uint32_t inner = step == NO_INDEX ? NO_INDEX : map_get(&at->nested_of_step, step);
    if (inner >= at->nested.count) {
        return known;
    }
    const int64_t most = known ? left->ms[CASE_MOST] : 0;
    *left = at->nested.items[inner];
    left->ms[CASE_MOST] = MAX_OF(left->ms[CASE_MOST], most);
    return true;
}

/* Fills in the times of each case, and names the source of most of them. */
static bool gather_times(sitting *at, const schedule *s, uint32_t *times, time_source *source)
{
    int64_t weights[FROM_COUNT] = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        time_range left;
        if (!schedule_is_left(s, i)) {
            continue;
        }
        if (!time_left(at, s->first + i, &left)) {
            at->why_not = "no basis yet (too few steps have been timed)";
            return false;
        }
        for (time_case which = 0; which < CASE_COUNT; which++) {
            times[(size_t)which * s->count + i] = (uint32_t)MIN_OF(left.ms[which], INT32_MAX);
        }
        weights[left.source] += left.ms[CASE_LIKELY] + 1;
        /* An overdue step's end keeps receding, which is not to show as a countdown that starts again. */
        if (s->edges[i].state == STEP_RUNNING) {
            at->good_until_ms = MIN_OF(at->good_until_ms, at->now_ms + left.ms[CASE_LIKELY] / LOOKS_PER_STEP);
        }
    }
    if (weights[FROM_UNLIKE] && weights[FROM_HISTORY] + weights[FROM_LOG] + weights[FROM_SIMILAR] == 0) {
        at->why_not = "no basis (nothing like the steps that are left has been timed)";
        return false;
    }
    weights[FROM_SIMILAR] += weights[FROM_UNLIKE];
    *source = weights[FROM_LOG] > weights[FROM_HISTORY] ? FROM_LOG : FROM_HISTORY;
    *source = weights[FROM_SIMILAR] > weights[*source] ? FROM_SIMILAR : *source;
    return true;
}

static bool play_job(sitting *at, uint32_t job, time_range *left)
{
    schedule s;
    schedule_init(&s, at->model, job, at->p->known.graphs.items[job], at->now_ms, &at->p->limits.items[job]);
    uint32_t *times = mem_alloc(s.count, CASE_COUNT * sizeof *times);
    const bool known = gather_times(at, &s, times, &left->source);
    for (time_case which = 0; known && which < CASE_COUNT; which++) {
        left->ms[which] = schedule_play(&s, times + (size_t)which * s.count);
    }
    free(times);
    schedule_free(&s);
    return known;
}

static bool is_building(const predictor *p, const run_model *model, uint32_t job)
{
    return !model->jobs.items[job].ended && recall_has_graph(&p->known, job);
}

/* Nested jobs come after their parents, so going backwards meets them first. */
static prediction play_jobs(sitting *at)
{
    static const char *const names[] = {"earlier runs", ".ninja_log", "similar steps"};
    prediction result = predict_nothing(NULL);
    for (uint32_t job = (uint32_t)at->model->jobs.count; job-- > 0;) {
        const uint32_t parent = at->model->jobs.items[job].parent;
        time_range left;
        if (!is_building(at->p, at->model, job)) {
            continue;
        }
        if (!play_job(at, job, &left)) {
            if (parent == NO_INDEX) {
                return predict_nothing(at->why_not);
            }
        } else if (parent != NO_INDEX) {
            map_put(&at->nested_of_step, parent, (uint32_t)at->nested.count);
            VEC_PUSH(&at->nested, left);
        } else {
            predict_add_mark(at->model->failed.count ? NULL : recall_after_job(&at->p->known, at->model, job),
                             left.ms);
            result.basis = at->now_ms + left.ms[CASE_LIKELY] > result.end_ms[CASE_LIKELY] ? names[left.source]
                                                                                          : result.basis;
            for (time_case which = 0; which < CASE_COUNT; which++) {
                result.end_ms[which] = MAX_OF(result.end_ms[which], at->now_ms + left.ms[which]);
            }
        }
    }
    result.good_until_ms = at->good_until_ms;
    return result;
}

static prediction predict_by_graph(predictor *p, const run_model *model, int64_t now_ms)
{
    sitting at = {.p = p, .model = model, .now_ms = now_ms, .good_until_ms = INT64_MAX};
    /* Whether ninja is holding steps back shows only after a while. */
    if (model->steps.count &&
        now_ms < model->steps.items[model->steps.count - 1].start_ms + SCHEDULE_HELD_MS) {
        at.good_until_ms = now_ms + SCHEDULE_HELD_MS;
    }
    while (p->limits.count < model->jobs.count) {
        VEC_PUSH(&p->limits, 0);
    }
    durations_learn(&p->times, &p->known, model, now_ms);
    const prediction result = play_jobs(&at);
    map_free(&at.nested_of_step);
    VEC_FREE(&at.nested);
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
    recall_free(&p->known);
    durations_free(&p->times);
    VEC_FREE(&p->limits);
}
