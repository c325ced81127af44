#include "core/health/memory.h"

#include "core/formats/env_setting.h"

enum { FIRST_SPAN_MS = 250, CALM_LOOK_MS = 4000, PACE_MS = 3000, LATELY_MS = 15 * 1000 };
enum { OUTPUT_TAIL = 16 * 1024, SAME_TIME_MS = 500, MOST_DEATHS_JUDGED = 200 };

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

/* A step is no job while it runs a nested build. With `end_ms` UNKNOWN, those that run now. */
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
    /* One that died had not finished growing. */
    for (size_t i = 0; i < peaks.count; i++) {
        peaks.items[i] = peaks.items[i] == UNKNOWN ? largest : peaks.items[i];
    }
    return peaks;
}

static void note_worst(memory_watch *watch, const run *r)
{
    size_list peaks = peaks_at(r, UNKNOWN);
    const int64_t fitting = memory_fitting_jobs(peaks.items, peaks.count, memory_budget(&watch->now), false);
    watch->worst = watch->now;
    watch->worst_fitting = peaks.count > 1 ? MAX_OF(MIN_OF(fitting, (int64_t)peaks.count - 1), 1) : UNKNOWN;
    VEC_FREE(&peaks);
}

/* The largest process is asked for its limits, since the build may have moved to another cgroup. */
static bool look(memory_watch *watch, const run *r, int64_t build_bytes, os_pid largest)
{
    const os_memory memory = os_memory_of(largest);
    memory_facts now = {run_elapsed_ms(r), memory.total_bytes, memory.available_bytes,
                        build_bytes,       memory.limit,       (int64_t)r->model.running.count};
    apply_limit(&now, memory.limit_bytes, "the job's limit");
    apply_limit(&now, setting_number("BUILDSITTER_MEMORY_MB", 0) << 20, "BUILDSITTER_MEMORY_MB");
    watch->last_kill_ms =
        watch->has_looked && memory.kills > watch->kills ? now.time_ms + 1 : watch->last_kill_ms;
    watch->kills = memory.kills;
    if (!watch->has_looked || now.available_bytes <= watch->tightest.available_bytes) {
        watch->tightest = now;
    } else if (now.time_ms - watch->tightest.time_ms > LATELY_MS) {
        watch->tightest = watch->now.available_bytes < now.available_bytes ? watch->now : now;
    }
    if (now.available_bytes >= watch->roomiest.available_bytes ||
        now.time_ms - watch->roomiest.time_ms > LATELY_MS) {
        watch->roomiest = now;
    }
    if (!watch->has_looked || watch->now.time_ms - watch->earlier.time_ms >= PACE_MS) {
        watch->earlier = watch->has_looked ? watch->now : now;
    }
    watch->has_looked = true;
    watch->now = now;
    watch->due_ms = now.time_ms + CALM_LOOK_MS;
    const bool was_low = watch->is_low;
    watch->is_low =
        r->state == RUN_RUNNING && (memory_is_low(&now) || memory_is_draining(&now, &watch->earlier));
    const bool is_worse = !watch->worst.total_bytes || now.available_bytes < watch->worst.available_bytes;
    if (watch->is_low && is_worse) {
        note_worst(watch, r);
    }
    return watch->is_low != was_low || (watch->is_low && is_worse);
}

static death death_in(int64_t exit_code, log_source output)
{
    buf room = {0};
    const death found = death_of(
        exit_code, source_read(&output, output.size - MIN_OF(output.size, OUTPUT_TAIL), OUTPUT_TAIL, &room));
    buf_free(&room);
    return found;
}

static bool none_was_cut_short(const run *r)
{
    for (size_t i = 0; i < r->model.steps.count; i++) {
        const step_state state = r->model.steps.items[i].state;
        if (state != STEP_SUCCEEDED && state != STEP_FAILED) {
            return false;
        }
    }
    return r->state != RUN_RUNNING;
}

/* The first step that ran out of memory stands; until then, the first that seemed to. */
static void conclude(memory_watch *watch, const run *r, uint32_t index, death_facts facts)
{
    const run_step *step = index == NO_INDEX ? NULL : &r->model.steps.items[index];
    size_list peaks = step ? peaks_at(r, step->end_ms) : (size_list){0};
    findings found = {0};
    watch->victim = index;
    watch->circumstances = facts;
    facts.step = step ? step->name : "the build";
    facts.peak_bytes = step ? step->peak_rss_bytes : facts.tightest.build_bytes;
    facts.peaks = peaks.items;
    facts.jobs = peaks.count;
    facts.are_grown = step && none_was_cut_short(r);
    watch->verdict = death_judge(&facts, &found);
    const bool replaces = watch->verdict.is_out_of_memory || (step && watch->death.list.count == 0);
    findings_free(replaces ? &watch->death : &found);
    watch->death = replaces ? found : watch->death;
    VEC_FREE(&peaks);
}

static void judge_death(memory_watch *watch, const run *r, uint32_t index, death how)
{
    const int64_t since_ms =
        index == NO_INDEX ? run_elapsed_ms(r) - LATELY_MS : r->model.steps.items[index].start_ms;
    const bool kernel_killed = watch->last_kill_ms && watch->last_kill_ms >= since_ms;
    if (!watch->verdict.is_out_of_memory && (how != DEATH_OTHER || kernel_killed)) {
        conclude(watch, r, index,
                 (death_facts){.death = how,
                               .kernel_killed = kernel_killed,
                               .tightest = watch->tightest,
                               .roomiest_bytes = watch->roomiest.available_bytes});
    }
}

/* With no failed step, it may be the build tool that was killed. Its largest step is then to blame. */
static void judge_end(memory_watch *watch, const run *r)
{
    const run_step *steps = r->model.steps.items;
    uint32_t largest = NO_INDEX;
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        if (steps[i].state == STEP_CANCELLED &&
            (largest == NO_INDEX || steps[i].peak_rss_bytes > steps[largest].peak_rss_bytes)) {
            largest = i;
        }
    }
    judge_death(watch, r, largest, death_in(run_exit_code(r), run_output(r)));
}

bool memory_follow(memory_watch *watch, const run *r)
{
    const index_list *failed = &r->model.failed;
    const run_process *largest = NULL;
    int64_t bytes = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        const run_process *process = &r->processes.items[i];
        bytes += process->rss_bytes;
        largest = !largest || process->rss_bytes > largest->rss_bytes ? process : largest;
    }
    if (r->state == RUN_RUNNING) {
        series_add(&watch->history, run_elapsed_ms(r), bytes);
    }
    watch->peak_bytes = MAX_OF(watch->peak_bytes, bytes);
    const bool has_deaths = watch->failures_seen < MIN_OF(failed->count, MOST_DEATHS_JUDGED);
    /* A build that is small beside what is left cannot use that up between two calm looks. */
    const bool is_due = run_elapsed_ms(r) >= watch->due_ms || bytes > watch->now.available_bytes / 8;
    bool changed = has_deaths;
    if (is_due || has_deaths || r->state == RUN_FAILED) {
        changed |= look(watch, r, bytes, largest ? largest->pid : r->keeper.build_pid);
    }
    for (; has_deaths && watch->failures_seen < failed->count; watch->failures_seen++) {
        const uint32_t step = failed->items[watch->failures_seen];
        judge_death(watch, r, step, death_in(r->model.steps.items[step].exit_code, run_step_output(r, step)));
    }
    if (r->state == RUN_FAILED && failed->count == 0) {
        judge_end(watch, r);
    }
    /* The steps that ran beside the victim have by now shown how large they get. */
    if (r->state != RUN_RUNNING && watch->verdict.is_out_of_memory) {
        conclude(watch, r, watch->victim, watch->circumstances);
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
    for (size_t i = 0; i < watch->death.list.count; i++) {
        findings_add(found, watch->death.list.items[i]);
    }
    /* A fall that stopped short of being low is forgotten. */
    if (is_low || (memory_is_low(&watch->worst) && !watch->verdict.is_out_of_memory)) {
        memory_warn(is_low ? &watch->now : &watch->worst, !is_low, watch->worst_fitting, found);
    }
}

void memory_free(memory_watch *watch)
{
    findings_free(&watch->death);
}
