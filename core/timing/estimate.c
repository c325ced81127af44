/* The inspector publishes the end as a time of the run, so viewers count down without its help. */
#include "core/timing/estimate.h"

#include "core/timing/predict.h"

/* After a prediction, the next waits for this many times what that one cost. */
enum { PAUSE_IF_CHANGED = 100, PAUSE_IF_OVERDUE = 1000, LONGEST_PAUSE_MS = 60 * 1000 };
/* So that a power cut does not lose hours of times. */
enum { SAVE_EVERY_MS = 10 * 60 * 1000 };
enum { STALE_AFTER_MS = 2 * LONGEST_PAUSE_MS, NEARLY_DONE = 990, LEAST_OVERRUN_MS = 2000 };

static const char *const end_keys[CASE_COUNT] = {"end_ms", "earliest_ms", "latest_ms"};

typedef struct {
    predictor predictor;
    prediction latest;
    uint64_t predicted_hash;
    uint64_t published_hash;
    int64_t predicted_ms;
    int64_t cost_ms;
    int64_t saved_ms;
} estimator;

/* Covers all that a prediction depends on, so output and memory samples do not change it. */
static uint64_t model_hash(const run_model *model)
{
    const uint64_t counts[] = {model->steps.count, model->running.count, model->edges.count,
                               model->failed.count, (uint64_t)model->percent};
    uint64_t hash = slice_hash((slice){(const char *)counts, sizeof counts});
    for (size_t i = 0; i < model->jobs.count; i++) {
        hash = hash * 1000003 + (uint64_t)model->jobs.items[i].total * 2 + model->jobs.items[i].ended;
    }
    return hash;
}

static void publish(const estimator *e, run *r)
{
    const run_model *model = &r->model;
    cJSON *document = cJSON_CreateObject();
    json_add_text(document, "basis", e->latest.basis);
    for (time_case which = 0; which < CASE_COUNT; which++) {
        json_add_count(document, end_keys[which], e->latest.end_ms[which]);
    }

    cJSON *usual = cJSON_AddArrayToObject(document, "usual");
    for (size_t i = 0; i < model->running.count; i++) {
        const int64_t ms = past_times_usual_ms(&e->predictor.known, model, model->running.items[i]);
        if (ms != UNKNOWN) {
            json_add_count(usual, NULL, model->running.items[i]);
            json_add_count(usual, NULL, ms);
        }
    }
    run_publish(r, DOCUMENT_ESTIMATE, document);
}

static void follow(void *state, run *r)
{
    estimator *e = state;
    if (r->state != RUN_RUNNING) {
        return;
    }
    past_times_update(&e->predictor.known, r);

    const uint64_t hash = model_hash(&r->model);
    const int64_t now = run_elapsed_ms(r);
    const bool changed = !e->latest.basis || hash != e->predicted_hash;
    const int64_t pause_ms =
        MIN_OF(e->cost_ms * (changed ? PAUSE_IF_CHANGED : PAUSE_IF_OVERDUE), LONGEST_PAUSE_MS);
    const bool predicts = (changed || now >= e->latest.good_until_ms) && now >= e->predicted_ms + pause_ms;

    if (predicts) {
        e->latest = predict_end(&e->predictor, &r->model, now);
        e->predicted_hash = hash;
        e->predicted_ms = now;
        /* On a busy machine the clock overstates the cost, so the graph's size limits it. */
        e->cost_ms =
            MIN_OF(run_elapsed_ms(r) - now, (int64_t)(r->model.edges.count + r->model.steps.count) / 500);
    }

    if (predicts || hash != e->published_hash) {
        publish(e, r);
        e->published_hash = hash;
    }
    if (now >= e->saved_ms + SAVE_EVERY_MS) {
        past_times_save(&e->predictor.known, r);
        e->saved_ms = now;
    }
}

static void finish(void *state, run *r)
{
    estimator *e = state;
    past_times_update(&e->predictor.known, r);
    past_times_save(&e->predictor.known, r);
    predictor_free(&e->predictor);
}

const watcher estimate_watcher = {sizeof(estimator), follow, finish};

estimate estimate_of(const run *r)
{
    estimate result = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NULL, false};
    if (!r->dir || r->state != RUN_RUNNING) {
        return result;
    }

    const cJSON *document = r->documents[DOCUMENT_ESTIMATE].json;
    const int64_t now = run_elapsed_ms(r);
    const int64_t end = json_count(document, end_keys[CASE_LIKELY]);
    const int64_t latest = json_count(document, end_keys[CASE_MOST]);

    result.basis = json_text(document, "basis");
    if (r->inspection == INSPECTION_BROKEN || (end != UNKNOWN && now > latest + STALE_AFTER_MS)) {
        result.basis = "no basis (the inspector has stopped)";
    } else if (findings_get(&r->findings, "stalled")) {
        result.basis = "no basis (a step has stalled)";
    } else if (!result.basis) {
        result.basis = "no basis yet";
    } else if (end != UNKNOWN) {
        result.remaining_ms = MAX_OF(end - now, 0);
        result.least_ms = MAX_OF(MIN_OF(json_count(document, end_keys[CASE_LEAST]), end) - now, 0);
        result.most_ms = MAX_OF(latest - now, result.remaining_ms);
        for (size_t i = 0; i < r->model.running.count; i++) {
            const int64_t usual = estimate_usual_ms(r, r->model.running.items[i]);
            const int64_t over = run_step_ms(r, r->model.running.items[i]) - usual;
            result.is_overdue |=
                usual != UNKNOWN && over >= MAX_OF(usual / 4, LEAST_OVERRUN_MS) && over > result.remaining_ms;
        }

        /* By the clock: summed over all cores, a link that runs alone for an hour would look like little. */
        const int64_t done = MAX_OF(now - (r->model.steps.count ? r->model.steps.items[0].start_ms : 0), 0);
        result.work_permille = MIN_OF(done * 1000 / MAX_OF(done + result.remaining_ms, 1), NEARLY_DONE);
    }
    return result;
}

/* The list holds each step's number, then its time. */
int64_t estimate_usual_ms(const run *r, uint32_t step)
{
    const cJSON *usual = json_get(r->documents[DOCUMENT_ESTIMATE].json, "usual");
    for (const cJSON *item = usual ? usual->child : NULL; item && item->next; item = item->next->next) {
        if (cJSON_GetNumberValue(item) == step) {
            const double ms = cJSON_GetNumberValue(item->next);
            return ms >= 0 && ms <= INT32_MAX ? (int64_t)ms : UNKNOWN;
        }
    }
    return UNKNOWN;
}
