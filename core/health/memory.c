#include "core/health/memory.h"

#include "core/formats/env_setting.h"

enum { FIRST_SPAN_MS = 250, CALM_SAMPLE_MS = 4000, PACE_MS = 3000, RECENT_MS = 15 * 1000 };
enum { OUTPUT_TAIL = 16 * 1024, SAME_TIME_MS = 500, MOST_FAILURES_JUDGED = 200 };

typedef VEC(int64_t) size_list;

void series_add(series *s, int64_t time_ms, int64_t value)
{
    s->span_ms = MAX_OF(s->span_ms, FIRST_SPAN_MS);
    for (; time_ms / s->span_ms >= SERIES_POINTS; s->span_ms *= 2) {
        for (size_t i = 0; i < s->count; i++) {
            s->values[i / 2] = i % 2 ? MAX_OF(s->values[i / 2], s->values[i]) : s->values[i];
        }
        s->count = (s->count + 1) / 2;
    }

    const size_t at = (size_t)(MAX_OF(time_ms, 0) / s->span_ms);
    for (; s->count <= at; s->count++) {
        s->values[s->count] = s->count && s->count < at ? s->values[s->count - 1] : value;
    }
    s->values[at] = MAX_OF(s->values[at], value);
}

static void apply_limit(memory_facts *facts, int64_t limit_bytes, const char *name)
{
    const int64_t available = MAX_OF(limit_bytes - facts->build_bytes, 0);
    if (limit_bytes > 0 && (available < facts->available_bytes || facts->total_bytes == 0)) {
        facts->total_bytes = limit_bytes;
        facts->available_bytes = available;
        facts->limit = name;
    }
}

/* The peaks of the steps that ran at `end_ms`, or with UNKNOWN now. One that runs a nested build is left out.
 */
static size_list peaks_at(const run *r, int64_t end_ms)
{
    const run_model *model = &r->model;
    const size_t count = end_ms == UNKNOWN ? model->running.count : model->steps.count;
    const int64_t since_ms = (end_ms == UNKNOWN ? run_elapsed_ms(r) : end_ms) - SAME_TIME_MS;
    size_list peaks = {0};
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = end_ms == UNKNOWN ? model->running.items[i] : (uint32_t)i;
        const run_step *step = &model->steps.items[index];
        const int64_t slack = step->state == STEP_SUCCEEDED ? 0 : SAME_TIME_MS;
        const bool counts =
            end_ms == UNKNOWN ||
            (step->start_ms < end_ms && (step->state == STEP_RUNNING || step->end_ms + slack >= end_ms));
        if (counts && !model_runs_a_job(model, index, since_ms)) {
            VEC_PUSH(&peaks, step->state == STEP_FAILED ? UNKNOWN : MAX_OF(step->peak_rss_bytes, 0));
            largest = MAX_OF(largest, step->peak_rss_bytes);
        }
    }

    /* A step that failed had not finished growing. */
    for (size_t i = 0; i < peaks.count; i++) {
        if (peaks.items[i] == UNKNOWN) {
            peaks.items[i] = largest;
        }
    }
    return peaks;
}

/* The largest process is asked for its limits, since the build may have moved to another cgroup. */
static os_pid largest_process(const run *r)
{
    const run_process *largest = NULL;
    for (size_t i = 0; i < r->processes.count; i++) {
        if (!largest || r->processes.items[i].rss_bytes > largest->rss_bytes) {
            largest = &r->processes.items[i];
        }
    }
    return largest ? largest->pid : r->keeper.build_pid;
}

/* Whether the warning about low memory has changed. */
static bool take_sample(memory_watch *watch, const run *r, int64_t build_bytes)
{
    const os_memory memory = os_memory_of(largest_process(r));
    memory_facts now = {run_elapsed_ms(r), memory.total_bytes, memory.available_bytes,
                        build_bytes,       memory.limit,       (int64_t)r->model.running.count};
    apply_limit(&now, memory.limit_bytes, "the job's limit");
    apply_limit(&now, setting_number("BUILDSITTER_MEMORY_MB", 0) << 20, "BUILDSITTER_MEMORY_MB");

    if (watch->due_ms == 0) {
        watch->now = watch->earlier = watch->least_free = now;
    } else if (memory.kills > watch->kills) {
        watch->last_kill_ms = now.time_ms + 1;
    }
    watch->kills = memory.kills;
    watch->due_ms = now.time_ms + CALM_SAMPLE_MS;

    if (now.available_bytes <= watch->least_free.available_bytes) {
        watch->least_free = now;
    } else if (now.time_ms - watch->least_free.time_ms > RECENT_MS) {
        watch->least_free = watch->now.available_bytes < now.available_bytes ? watch->now : now;
    }
    if (now.available_bytes >= watch->most_free.available_bytes ||
        now.time_ms - watch->most_free.time_ms > RECENT_MS) {
        watch->most_free = now;
    }
    if (watch->now.time_ms - watch->earlier.time_ms >= PACE_MS) {
        watch->earlier = watch->now;
    }
    watch->now = now;

    const bool was_low = watch->is_low;
    watch->is_low =
        r->state == RUN_RUNNING && (memory_is_low(&now) || memory_is_draining(&now, &watch->earlier));
    const bool is_worse = !watch->worst.total_bytes || now.available_bytes < watch->worst.available_bytes;
    if (watch->is_low && is_worse) {
        size_list peaks = peaks_at(r, UNKNOWN);
        const int64_t fitting = memory_fitting_jobs(peaks.items, peaks.count, memory_budget(&now), false);
        watch->worst = now;
        watch->worst_fitting =
            peaks.count > 1 ? MAX_OF(MIN_OF(fitting, (int64_t)peaks.count - 1), 1) : UNKNOWN;
        VEC_FREE(&peaks);
        return true;
    }
    return watch->is_low != was_low;
}

/* The finding is about the first step that ran out of memory, or until then the first that seemed to. */
static void update_verdict(memory_watch *watch, const run *r, uint32_t index, oom_facts facts)
{
    const run_step *step = index == NO_INDEX ? NULL : &r->model.steps.items[index];
    size_list peaks = step ? peaks_at(r, step->end_ms) : (size_list){0};
    findings found = {0};
    watch->oom_step = index;
    watch->oom_facts = facts;

    facts.step = step ? step->name : "the build";
    facts.peak_bytes = step ? step->peak_rss_bytes : facts.least_free.build_bytes;
    facts.peaks = peaks.items;
    facts.jobs = peaks.count;
    facts.peaks_are_final = step && r->state != RUN_RUNNING;
    for (size_t i = 0; i < r->model.steps.count && facts.peaks_are_final; i++) {
        const step_state state = r->model.steps.items[i].state;
        facts.peaks_are_final = state == STEP_SUCCEEDED || state == STEP_FAILED;
    }

    watch->verdict = oom_judge(&facts, &found);
    if (watch->verdict.is_out_of_memory || (step && watch->oom_finding.list.count == 0)) {
        findings_free(&watch->oom_finding);
        watch->oom_finding = found;
    } else {
        findings_free(&found);
    }
    VEC_FREE(&peaks);
}

static void judge_failure(memory_watch *watch, const run *r, uint32_t index, int64_t exit_code,
                          log_source output)
{
    buf room = {0};
    const slice tail =
        source_read(&output, output.size - MIN_OF(output.size, OUTPUT_TAIL), OUTPUT_TAIL, &room);
    const oom_symptom symptom = oom_symptom_of(exit_code, tail);
    buf_free(&room);

    const int64_t since_ms =
        index == NO_INDEX ? run_elapsed_ms(r) - RECENT_MS : r->model.steps.items[index].start_ms;
    const bool kernel_killed = watch->last_kill_ms && watch->last_kill_ms >= since_ms;
    if (!watch->verdict.is_out_of_memory && (symptom != SYMPTOM_NONE || kernel_killed)) {
        update_verdict(watch, r, index,
                       (oom_facts){.symptom = symptom,
                                   .kernel_killed = kernel_killed,
                                   .least_free = watch->least_free,
                                   .most_free_bytes = watch->most_free.available_bytes});
    }
}

static uint32_t largest_cancelled_step(const run *r)
{
    const run_step *steps = r->model.steps.items;
    uint32_t largest = NO_INDEX;
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        if (steps[i].state == STEP_CANCELLED &&
            (largest == NO_INDEX || steps[i].peak_rss_bytes > steps[largest].peak_rss_bytes)) {
            largest = i;
        }
    }
    return largest;
}

bool memory_follow(memory_watch *watch, const run *r)
{
    const index_list *failed = &r->model.failed;
    const int64_t bytes = memory_of_processes(r);
    if (r->state == RUN_RUNNING) {
        series_add(&watch->history, run_elapsed_ms(r), bytes);
    }
    watch->peak_bytes = MAX_OF(watch->peak_bytes, bytes);

    const bool has_failures = watch->failures_seen < MIN_OF(failed->count, MOST_FAILURES_JUDGED);
    /* A build that is small compared with the free memory cannot use it up between two rare samples. */
    const bool is_due = run_elapsed_ms(r) >= watch->due_ms || bytes > watch->now.available_bytes / 8;
    bool changed = has_failures;
    if (is_due || has_failures || r->state == RUN_FAILED) {
        changed |= take_sample(watch, r, bytes);
    }

    for (; has_failures && watch->failures_seen < failed->count; watch->failures_seen++) {
        const uint32_t step = failed->items[watch->failures_seen];
        judge_failure(watch, r, step, r->model.steps.items[step].exit_code, run_step_output(r, step));
    }
    /* With no failed step, it may be the build tool that was killed. Its largest step is then to blame. */
    if (r->state == RUN_FAILED && failed->count == 0) {
        judge_failure(watch, r, largest_cancelled_step(r), run_exit_code(r), run_output(r));
    }
    /* By now the peaks of the steps that ran beside the failed one are known. */
    if (r->state != RUN_RUNNING && watch->verdict.is_out_of_memory) {
        update_verdict(watch, r, watch->oom_step, watch->oom_facts);
    }
    return changed;
}

void memory_describe(const memory_watch *watch, const run *r, cJSON *document, findings *found)
{
    const bool is_low = watch->is_low && r->state == RUN_RUNNING;
    const bool is_known = watch->now.total_bytes > 0;
    cJSON *memory = cJSON_AddObjectToObject(document, "memory");
    json_add_count(memory, "peak_bytes", watch->peak_bytes ? watch->peak_bytes : UNKNOWN);
    json_add_count(memory, "total_bytes", is_known ? watch->now.total_bytes : UNKNOWN);
    json_add_count(memory, "available_bytes", is_known ? watch->now.available_bytes : UNKNOWN);
    json_add_text(memory, "limit", watch->now.limit);
    cJSON_AddBoolToObject(memory, "low", is_low);
    json_add_count(memory, "fitting_jobs",
                   watch->verdict.is_out_of_memory ? watch->verdict.fitting_jobs : UNKNOWN);
    json_add_count(memory, "span_ms", watch->history.span_ms);

    cJSON *history = cJSON_AddArrayToObject(memory, "history_kib");
    for (size_t i = 0; i < watch->history.count; i++) {
        json_add_count(history, NULL, watch->history.values[i] / 1024);
    }

    for (size_t i = 0; i < watch->oom_finding.list.count; i++) {
        findings_add(found, watch->oom_finding.list.items[i]);
    }
    /* If memory was draining but never got low, the warning goes away. */
    if (is_low || (memory_is_low(&watch->worst) && !watch->verdict.is_out_of_memory)) {
        memory_warn(is_low ? &watch->now : &watch->worst, !is_low, watch->worst_fitting, found);
    }
}

int64_t memory_of_processes(const run *r)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        bytes += r->processes.items[i].rss_bytes;
    }
    return bytes;
}
