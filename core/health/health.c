#include "core/health/health.h"

#include <inttypes.h>

static const cJSON *part(const run *r, const char *key)
{
    return json_get(r->documents[DOCUMENT_HEALTH].json, key);
}

int64_t health_fitting_jobs(const run *r)
{
    return json_count(part(r, "memory"), "fitting_jobs");
}

int64_t health_total_memory(const run *r)
{
    return json_count(part(r, "memory"), "total_bytes");
}

const char *health_trouble(const run *r)
{
    if (r->state != RUN_RUNNING) {
        return NULL;
    }
    if (run_awaits_answer(r)) {
        return "waiting for an answer";
    }
    if (json_flag(part(r, "memory"), "low")) {
        return "low memory";
    }
    if (json_flag(part(r, "disk"), "low")) {
        return "low disk";
    }
    return findings_get(&r->findings, "stalled") ? "stalled" : NULL;
}

void health_add_cache_summary(const run *r, buf *out)
{
    for (const cJSON *cache = json_first(part(r, "caches")); cache; cache = cache->next) {
        const int64_t hits = json_count(cache, "hits");
        if (json_text(cache, "name")) {
            buf_printf(out, "%s: %" PRId64 "%% hits (%" PRId64 " of %" PRId64 ")\n", json_text(cache, "name"),
                       json_count(cache, "hit_percent"), hits, hits + json_count(cache, "misses"));
        }
    }
}

/* The document lags, so a verdict holds only while the step has printed nothing more. */
health_silence health_silence_of(const run *r, uint32_t step)
{
    health_silence found = {VERDICT_NONE, "", UNKNOWN};
    const run_step *s = step == NO_INDEX ? NULL : &r->model.steps.items[step];
    if (r->state != RUN_RUNNING || r->inspection != INSPECTION_GOING ||
        (s ? s->state != STEP_RUNNING : r->model.running.count > 0)) {
        return found;
    }
    const cJSON *entry = json_first(part(r, "silent"));
    while (entry && json_count(entry, "step") != (s ? (int64_t)step : UNKNOWN)) {
        entry = entry->next;
    }
    if (json_count(entry, "output_bytes") == (int64_t)(s ? step_output_size(s) : r->output_size)) {
        for (verdict v = VERDICT_WORKING; v < VERDICT_COUNT; v++) {
            found.verdict =
                slice_is(slice_of(json_text(entry, "verdict")), verdict_name(v)) ? v : found.verdict;
        }
        found.reason = json_text(entry, "reason") ? json_text(entry, "reason") : "";
        found.silent_ms = MAX_OF(run_elapsed_ms(r) - json_count(entry, "since_ms"), 0);
    }
    return found;
}

/* In the sample, each process is followed by its descendants. */
size_t health_find_processes(const run *r, uint32_t step, size_t *first)
{
    const run_process *all = r->processes.items;
    for (*first = 0; step != NO_INDEX && *first < r->processes.count && all[*first].step != step; ++*first) {
    }
    size_t end = *first;
    while (end < r->processes.count &&
           (step == NO_INDEX || end == *first || all[end].depth > all[*first].depth)) {
        end++;
    }
    return end;
}

static void add_silent(const run *r, uint32_t step, cJSON *list)
{
    const health_silence found = health_silence_of(r, step);
    if (found.verdict != VERDICT_NONE) {
        cJSON *entry = cJSON_CreateObject();
        json_add_text(entry, "output", step == NO_INDEX ? NULL : r->model.steps.items[step].name);
        json_add_text(entry, "verdict", verdict_name(found.verdict));
        json_add_text(entry, "reason", found.reason);
        json_add_count(entry, "silent_ms", found.silent_ms);
        cJSON_AddItemToArray(list, entry);
    }
}

void health_add_json(const run *r, cJSON *status)
{
    static const char *const counts[] = {"peak_bytes", "total_bytes", "available_bytes", "fitting_jobs"};
    cJSON *memory = cJSON_AddObjectToObject(status, "memory");
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        json_add_count(memory, counts[i], json_count(part(r, "memory"), counts[i]));
    }
    json_add_text(memory, "limit", json_text(part(r, "memory"), "limit"));
    json_add_count(status, "disk_free_bytes", json_count(part(r, "disk"), "free_bytes"));
    cJSON_AddItemToObject(status, "caches",
                          json_first(part(r, "caches")) ? cJSON_Duplicate(part(r, "caches"), true)
                                                        : cJSON_CreateArray());
    cJSON *silent = cJSON_AddArrayToObject(status, "silent");
    add_silent(r, NO_INDEX, silent);
    for (size_t i = 0; i < r->model.running.count; i++) {
        add_silent(r, r->model.running.items[i], silent);
    }
    cJSON_AddBoolToObject(status, "keeps_awake",
                          r->inspection == INSPECTION_GOING && cJSON_IsTrue(part(r, "keeps_awake")));
}

static size_t column_at(double ms, int64_t elapsed_ms, size_t count)
{
    const double place = ms * (double)count / (double)MAX_OF(elapsed_ms, 1);
    return place <= 0 ? 0 : place >= (double)count ? count - 1 : (size_t)place;
}

static void raise_to(int64_t *columns, size_t first, size_t last, int64_t value)
{
    for (size_t i = first; i <= last; i++) {
        columns[i] = MAX_OF(columns[i], value);
    }
}

void health_plot_memory(const run *r, int64_t *columns, size_t count)
{
    const int64_t elapsed_ms = run_elapsed_ms(r);
    const double span_ms = (double)json_count(part(r, "memory"), "span_ms");
    double ms = 0;
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        columns[i] = 0;
    }
    if (count == 0 || span_ms <= 0) {
        return;
    }
    for (const cJSON *point = json_first(json_get(part(r, "memory"), "history_kib")); point;
         point = point->next) {
        const double kib = cJSON_GetNumberValue(point);
        bytes = kib > 0 && kib < 1e12 ? (int64_t)kib * 1024 : 0;
        raise_to(columns, column_at(ms, elapsed_ms, count), column_at(ms + span_ms - 1, elapsed_ms, count),
                 bytes);
        ms += span_ms;
    }
    /* What the document does not have yet is drawn from the last sample. */
    bytes = r->processes.count ? 0 : bytes;
    for (size_t i = 0; i < r->processes.count; i++) {
        bytes += r->processes.items[i].rss_bytes;
    }
    raise_to(columns, column_at(ms, elapsed_ms, count), count - 1, bytes);
}

int64_t health_plot_parallelism(const run *r, int64_t *columns, size_t count)
{
    const run_model *model = &r->model;
    const int64_t elapsed_ms = MAX_OF(run_elapsed_ms(r), 1);
    const double scale = (double)count / (double)elapsed_ms;
    /* A step adds its part to the columns of its two ends, and one to each in between. */
    double *parts = mem_alloc(count + 1, sizeof *parts);
    int64_t *changes = mem_alloc(count + 1, sizeof *changes);
    bool *is_nest = mem_alloc(model->steps.count + 1, sizeof *is_nest);
    for (size_t i = 0; i < model->jobs.count; i++) {
        is_nest[MIN_OF(model->jobs.items[i].parent, model->steps.count)] = true;
    }
    for (size_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        const int64_t ends[] = {
            step->start_ms, step->state == STEP_RUNNING ? elapsed_ms : MAX_OF(step->end_ms, step->start_ms)};
        for (size_t end = 0; end < COUNT_OF(ends) && !is_nest[i]; end++) {
            const double place = (double)MIN_OF(MAX_OF(ends[end], 0), elapsed_ms) * scale;
            const size_t column = MIN_OF((size_t)place, count);
            changes[column] += end ? -1 : 1;
            parts[column] += (place - (double)column) * (end ? 1 : -1);
        }
    }
    int64_t running = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        running += changes[i];
        sum += (double)running + parts[i];
        columns[i] = (int64_t)(((double)running + parts[i]) * 100 + 0.5);
    }
    free(is_nest);
    free(changes);
    free(parts);
    return count ? (int64_t)(sum * 100 / (double)count + 0.5) : 0;
}
