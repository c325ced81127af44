#include "core/health/health.h"

#include "core/health/memory.h"
#include "core/health/silence.h"

#include <inttypes.h>
#include <string.h>

static const cJSON *section(const run *r, const char *key)
{
    return json_get(r->documents[DOCUMENT_HEALTH].json, key);
}

int64_t health_fitting_jobs(const run *r)
{
    return json_count(section(r, "memory"), "fitting_jobs");
}

int64_t health_total_memory(const run *r)
{
    return json_count(section(r, "memory"), "total_bytes");
}

const char *health_trouble(const run *r)
{
    if (r->state != RUN_RUNNING) {
        return NULL;
    }
    if (run_awaits_answer(r)) {
        return "waiting for an answer";
    }
    if (json_flag(section(r, "memory"), "low")) {
        return "low memory";
    }
    if (json_flag(section(r, "disk"), "low")) {
        return "low disk";
    }
    return findings_get(&r->findings, "stalled") ? "stalled" : NULL;
}

void health_add_cache_summary(const run *r, buf *out)
{
    for (const cJSON *cache = json_first(section(r, "caches")); cache; cache = cache->next) {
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
    const health_silence none = {VERDICT_NONE, "", UNKNOWN};
    if (r->state != RUN_RUNNING || r->inspection != INSPECTION_GOING || !silence_is_running(r, step)) {
        return none;
    }

    const cJSON *entry = json_first(section(r, "silent"));
    while (entry && json_count(entry, "step") != (step == NO_INDEX ? UNKNOWN : (int64_t)step)) {
        entry = entry->next;
    }
    if (json_count(entry, "output_bytes") != (int64_t)silence_output_size(r, step)) {
        return none;
    }

    verdict named = VERDICT_STALLED;
    while (named != VERDICT_NONE && !slice_is(slice_of(json_text(entry, "verdict")), verdict_name(named))) {
        named--;
    }
    return (health_silence){named, slice_of(json_text(entry, "reason")).data,
                            MAX_OF(run_elapsed_ms(r) - json_count(entry, "since_ms"), 0)};
}

/* In the sample, each process is followed by its descendants. */
size_t health_find_processes(const run *r, uint32_t step, size_t *first)
{
    const run_process *all = r->processes.items;
    *first = 0;
    if (step == NO_INDEX) {
        return r->processes.count;
    }

    while (*first < r->processes.count && all[*first].step != step) {
        ++*first;
    }
    size_t end = MIN_OF(*first + 1, r->processes.count);
    while (end < r->processes.count && all[end].depth > all[*first].depth) {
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
        json_add_count(memory, counts[i], json_count(section(r, "memory"), counts[i]));
    }
    json_add_text(memory, "limit", json_text(section(r, "memory"), "limit"));

    json_add_count(status, "disk_free_bytes", json_count(section(r, "disk"), "free_bytes"));
    cJSON_AddItemToObject(status, "caches",
                          json_first(section(r, "caches")) ? cJSON_Duplicate(section(r, "caches"), true)
                                                           : cJSON_CreateArray());

    cJSON *silent = cJSON_AddArrayToObject(status, "silent");
    add_silent(r, NO_INDEX, silent);
    for (size_t i = 0; i < r->model.running.count; i++) {
        add_silent(r, r->model.running.items[i], silent);
    }
    cJSON_AddBoolToObject(status, "keeps_awake",
                          r->inspection == INSPECTION_GOING && cJSON_IsTrue(section(r, "keeps_awake")));
}

static size_t column_at(double ms, int64_t elapsed_ms, size_t count)
{
    const double place = ms * (double)count / (double)MAX_OF(elapsed_ms, 1);
    return (size_t)MIN_OF(MAX_OF(place, 0), (double)(count - 1));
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
    const double span_ms = (double)json_count(section(r, "memory"), "span_ms");
    memset(columns, 0, count * sizeof *columns);
    if (count == 0 || span_ms <= 0) {
        return;
    }

    double ms = 0;
    int64_t bytes = 0;
    for (const cJSON *point = json_first(json_get(section(r, "memory"), "history_kib")); point;
         point = point->next) {
        const double kib = cJSON_GetNumberValue(point);
        bytes = kib > 0 && kib < 1e12 ? (int64_t)kib * 1024 : 0;
        raise_to(columns, column_at(ms, elapsed_ms, count), column_at(ms + span_ms - 1, elapsed_ms, count),
                 bytes);
        ms += span_ms;
    }

    /* What the document does not have yet is drawn from the last sample. */
    if (r->processes.count) {
        bytes = memory_of_processes(r);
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
    bool *runs_nested_build = mem_alloc(model->steps.count + 1, sizeof *runs_nested_build);
    for (size_t i = 0; i < model->jobs.count; i++) {
        runs_nested_build[MIN_OF(model->jobs.items[i].parent, model->steps.count)] = true;
    }

    for (size_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        const int64_t ends[] = {
            step->start_ms, step->state == STEP_RUNNING ? elapsed_ms : MAX_OF(step->end_ms, step->start_ms)};
        for (size_t end = 0; end < COUNT_OF(ends) && !runs_nested_build[i]; end++) {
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

    free(runs_nested_build);
    free(changes);
    free(parts);
    return count ? (int64_t)(sum * 100 / (double)count + 0.5) : 0;
}
