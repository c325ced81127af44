#include "core/run/model.h"

#include <assert.h>
#include <string.h>

/* Beyond any real time, size or count, and small enough that no sum of them overflows. */
#define LARGEST (INT64_C(1) << 50)

void model_init(run_model *model)
{
    *model = (run_model){.percent = UNKNOWN};
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        model->phase_ms[i] = UNKNOWN;
    }
}

void model_free(run_model *model)
{
    for (size_t i = 0; i < model->steps.count; i++) {
        VEC_FREE(&model->steps.items[i].output);
    }
    VEC_FREE(&model->jobs);
    VEC_FREE(&model->groups);
    VEC_FREE(&model->edges);
    VEC_FREE(&model->steps);
    VEC_FREE(&model->running);
    VEC_FREE(&model->failed);
    VEC_FREE(&model->gaps);
    VEC_FREE(&model->notices);
    VEC_FREE(&model->build_dirs);
    arena_free(&model->memory);
}

static uint32_t index_within(uint32_t index, size_t count)
{
    return index < count ? index : NO_INDEX;
}

static void add_job(run_model *model, const event *e)
{
    const run_job job = {
        .dir = arena_copy(&model->memory, e->dir),
        .arguments = {arena_copy(&model->memory, e->arguments), e->arguments.size},
        .parent = index_within(e->parent, model->steps.count),
        .flags = e->flags,
        .pid = e->pid,
        .total = UNKNOWN,
    };
    VEC_PUSH(&model->jobs, job);
}

static void set_edge_state(run_model *model, uint32_t index, uint32_t state)
{
    if (index >= model->edges.count || state >= STEP_STATE_COUNT || model->edges.items[index].phony) {
        return;
    }

    run_edge *edge = &model->edges.items[index];
    assert(edge->group < model->groups.count);
    uint32_t *counts = model->groups.items[edge->group].counts;
    assert(counts[edge->state] > 0);
    counts[edge->state]--;
    counts[state]++;
    edge->state = (uint8_t)state;
}

static void add_group(run_model *model, const event *e)
{
    const uint32_t parent = index_within(e->parent, model->groups.count);
    VEC_PUSH(&model->groups, ((run_group){arena_copy(&model->memory, e->name), e->job, .parent = parent}));
}

static void add_edge(run_model *model, const event *e)
{
    if (e->group >= model->groups.count) {
        return;
    }

    const uint32_t index = (uint32_t)model->edges.count;
    uint32_t *dependencies = arena_alloc(&model->memory, e->dependencies.size, sizeof *dependencies);
    run_edge edge = {
        .name = arena_copy(&model->memory, e->name),
        .dependencies = dependencies,
        .job = e->job,
        .group = e->group,
        .serial = e->serial,
        .step = NO_INDEX,
        .pool_depth = (uint16_t)MIN_OF(MAX_OF(e->pool_depth, 0), UINT16_MAX),
        .phony = (e->flags & EVENT_PHONY) != 0,
    };
    if (e->logged_ms > 0 && e->logged_ms <= INT32_MAX) {
        edge.logged_ms = (uint32_t)e->logged_ms;
    }
    if (e->pool > 0 && e->pool <= UINT16_MAX && e->pool_depth > 0) {
        edge.pool = (uint16_t)e->pool;
    }

    uint64_t distance = 0;
    for (slice rest = e->dependencies; varint_take(&rest, &distance) && distance > 0 && distance <= index;) {
        dependencies[edge.dependency_count++] = index - (uint32_t)distance;
    }
    assert(edge.dependency_count <= e->dependencies.size);

    VEC_PUSH(&model->edges, edge);
    model->groups.items[e->group].counts[STEP_UP_TO_DATE] += !edge.phony;
    set_edge_state(model, index, e->state);
}

static void add_step(run_model *model, run_job *job, const event *e)
{
    const uint32_t index = (uint32_t)model->steps.count;
    run_step step = {
        .other_outputs = arena_copy(&model->memory, e->other_outputs),
        .job = e->job,
        .edge = index_within(e->edge, model->edges.count),
        .serial = e->serial,
        .flags = e->flags,
        .state = STEP_RUNNING,
        .start_ms = e->time_ms,
        .end_ms = UNKNOWN,
        .exit_code = UNKNOWN,
        .cpu_ms = UNKNOWN,
        .peak_rss_bytes = UNKNOWN,
        .console_offset = (uint64_t)e->console_offset,
    };
    if (step.edge != NO_INDEX) {
        step.name = model->edges.items[step.edge].name;
        model->edges.items[step.edge].step = index;
        set_edge_state(model, step.edge, STEP_RUNNING);
    }
    if (!step.name || e->name.size) {
        step.name = arena_copy(&model->memory, e->name);
    }

    assert(model->running.count == 0 || model->running.items[model->running.count - 1] < index);
    VEC_PUSH(&model->steps, step);
    VEC_PUSH(&model->running, index);
    job->started += !(e->flags & EVENT_UNCOUNTED);
}

static void apply_to_job(run_model *model, run_job *job, const event *e)
{
    switch (e->type) {
    case EVENT_JOB_TOTAL:
        job->total = e->total;
        job->reported_finished = e->finished;
        job->total_is_reported = (e->flags & EVENT_REPORTED) != 0;
        break;
    case EVENT_JOB_END:
        job->ended = true;
        job->end_ms = e->time_ms;
        break;
    case EVENT_GROUP:
        add_group(model, e);
        break;
    case EVENT_EDGE:
        add_edge(model, e);
        break;
    case EVENT_STEP:
        add_step(model, job, e);
        break;
    default:
        break;
    }
}

bool model_runs_a_job(const run_model *model, uint32_t step, int64_t since_ms)
{
    for (size_t i = 0; i < model->jobs.count && step != NO_INDEX; i++) {
        const run_job *job = &model->jobs.items[i];
        if (job->parent == step && (!job->ended || job->end_ms >= since_ms)) {
            return true;
        }
    }
    return false;
}

uint64_t step_output_size(const run_step *step)
{
    return step->output.count ? step->output.items[step->output.count - 1].end : 0;
}

/* Where the step's last piece of output ends in its store. */
static uint64_t stored_end(const run_step *step)
{
    const log_piece *last = &step->output.items[step->output.count - 1];
    const uint64_t start = step->output.count > 1 ? last[-1].end : 0;
    return last->offset + last->end - start;
}

static void add_output(run_step *step, const event *e)
{
    const size_t count = step->output.count;
    if (e->size <= 0 || e->store >= STORE_COUNT || (count && e->store != step->output_store)) {
        return;
    }

    const log_piece piece = {(uint64_t)e->offset, step_output_size(step) + (uint64_t)e->size};
    step->output_store = (uint8_t)e->store;
    step->console_offset = piece.offset + (uint64_t)e->size;
    if (count && stored_end(step) == piece.offset) {
        step->output.items[count - 1].end = piece.end;
    } else {
        VEC_PUSH(&step->output, piece);
    }
    assert(stored_end(step) == step->console_offset);
}

/* A list grows with room to spare, which a hundred thousand ended steps cannot afford. */
static void trim_output(run_step *step)
{
    if (step->output.count < step->output.capacity) {
        log_piece *exact = mem_alloc(step->output.count, sizeof *exact);
        memcpy(exact, step->output.items, step->output.count * sizeof *exact);
        free(step->output.items);
        step->output.items = exact;
        step->output.capacity = step->output.count;
    }
}

static bool is_finished(uint32_t state)
{
    return state == STEP_SUCCEEDED || state == STEP_FAILED;
}

/* A step known only from text may end twice: it seems to succeed, and is then reported as failed. */
static void end_step(run_model *model, run_step *step, const event *e)
{
    if (e->state <= STEP_RUNNING || e->state >= STEP_STATE_COUNT || step->state == STEP_FAILED) {
        return;
    }

    if (step->state == STEP_RUNNING) {
        assert(model->running.count > 0);
        index_list_remove(&model->running, e->step);
        step->end_ms = MAX_OF(e->time_ms, step->start_ms);
    }
    if (!(step->flags & EVENT_UNCOUNTED)) {
        assert(step->job < model->jobs.count);
        run_job *job = &model->jobs.items[step->job];
        job->finished += is_finished(e->state) - is_finished(step->state);
        assert(job->finished >= 0 && job->finished <= job->started);
    }
    if (e->state == STEP_FAILED) {
        VEC_PUSH(&model->failed, e->step);
    }

    if (e->name.size) {
        step->name = arena_copy(&model->memory, e->name);
    }
    step->state = (uint8_t)e->state;
    step->exit_code = e->exit_code;
    trim_output(step);
    step->cpu_ms = MAX_OF(step->cpu_ms, e->cpu_ms);
    step->dropped_bytes = (uint64_t)MAX_OF(e->dropped_bytes, 0);
    model->dropped_step_bytes += step->dropped_bytes;
    set_edge_state(model, step->edge, e->state);
}

static void apply_to_step(run_model *model, run_step *step, const event *e)
{
    switch (e->type) {
    case EVENT_STEP_COMMAND:
        if (e->store < STORE_COUNT) {
            step->command_store = (uint8_t)e->store;
            step->command_offset = (uint64_t)e->offset;
            step->command_size = (uint32_t)e->size;
        }
        break;
    case EVENT_STEP_PROCESS:
        step->pid = e->pid;
        break;
    case EVENT_STEP_OUTPUT:
        add_output(step, e);
        model->step_bytes += (uint64_t)e->size;
        break;
    case EVENT_STEP_PEAK:
        step->peak_rss_bytes = MAX_OF(step->peak_rss_bytes, e->rss_bytes);
        break;
    case EVENT_STEP_END:
        end_step(model, step, e);
        break;
    default:
        break;
    }
}

static void set_phase(run_model *model, const event *e)
{
    if (e->phase < PHASE_COUNT) {
        model->phase_ms[model->phase] += MAX_OF(e->time_ms - model->phase_since_ms, 0);
        model->phase = (run_phase)e->phase;
        model->phase_since_ms = MAX_OF(e->time_ms, model->phase_since_ms);
        model->phase_ms[model->phase] = MAX_OF(model->phase_ms[model->phase], 0);
    }
}

static void set_folders(run_model *model, const event *e)
{
    model->source_dir = e->source_dir.size ? arena_copy(&model->memory, e->source_dir) : NULL;
    model->build_dir = e->dir.size ? arena_copy(&model->memory, e->dir) : NULL;
    if (model->build_dir) {
        VEC_PUSH(&model->build_dirs, model->build_dir);
    }
}

/* A gap that is still open is reported again as it grows. */
static void add_gap(run_model *model, const event *e)
{
    if (model->gaps.count == 0 || model->gaps.items[model->gaps.count - 1].offset != (uint64_t)e->offset) {
        VEC_PUSH(&model->gaps, ((run_gap){(uint64_t)e->offset, 0}));
    }
    model->gaps.items[model->gaps.count - 1].size += (uint64_t)e->size;
}

static void apply_to_run(run_model *model, const event *e)
{
    switch (e->type) {
    case EVENT_CHECKPOINT:
        model->output_offset = (uint64_t)e->output_offset;
        model->spool_offset = (uint64_t)e->spool_offset;
        model->warnings = e->warnings;
        break;
    case EVENT_JOB:
        add_job(model, e);
        break;
    case EVENT_EDGE_STATE:
        set_edge_state(model, e->edge, e->state);
        break;
    case EVENT_PHASE:
        set_phase(model, e);
        break;
    case EVENT_PERCENT:
        model->percent = MIN_OF(e->percent, 100);
        break;
    case EVENT_FOLDERS:
        set_folders(model, e);
        break;
    case EVENT_GAP:
        add_gap(model, e);
        break;
    case EVENT_NOTICE:
        VEC_PUSH(&model->notices, arena_copy(&model->memory, e->text));
        break;
    case EVENT_END:
        model->complete = true;
        break;
    default:
        break;
    }
}

void model_bound(event *e)
{
#define X(tag, field) e->field = MIN_OF(MAX_OF(e->field, UNKNOWN), LARGEST);
    EVENT_NUMBERS(X)
#undef X
}

static bool is_in_bounds(int64_t number)
{
    return number >= UNKNOWN && number <= LARGEST;
}

void model_apply(run_model *model, const event *e)
{
#define X(tag, field) is_in_bounds(e->field) &&
    if (!(EVENT_NUMBERS(X) true)) {
        return;
    }
#undef X

    model->revision++;
    model->latest_ms = MAX_OF(model->latest_ms, e->time_ms);
    if (e->job < model->jobs.count) {
        apply_to_job(model, &model->jobs.items[e->job], e);
    }
    if (e->step < model->steps.count) {
        apply_to_step(model, &model->steps.items[e->step], e);
    }
    apply_to_run(model, e);

    /* A step that has failed stays so. */
    assert(model->running.count + model->failed.count <= model->steps.count);
}

run_progress model_progress(const run_model *model, bool nested)
{
    run_progress progress = {0, 0};
    bool known = false;
    for (size_t i = 0; i < model->jobs.count; i++) {
        const run_job *job = &model->jobs.items[i];
        const bool is_nested = job->parent != NO_INDEX;
        if (is_nested != nested || (is_nested && job->ended)) {
            continue;
        }

        known |= job->total != UNKNOWN;
        if (job->total_is_reported && (job->flags & EVENT_APPROXIMATE)) {
            progress.finished += job->reported_finished;
            progress.total += job->total;
        } else {
            progress.finished += MAX_OF(job->finished, job->reported_finished);
            progress.total += MAX_OF(job->total, job->started);
        }
    }

    return (run_progress){progress.finished, known ? progress.total : UNKNOWN};
}

bool model_is_approximate(const run_model *model)
{
    for (size_t i = 0; i < model->jobs.count; i++) {
        if ((model->jobs.items[i].flags & EVENT_APPROXIMATE) && model->jobs.items[i].started) {
            return true;
        }
    }
    return false;
}

bool model_job_has_manifest(const run_job *job)
{
    return job->dir[0] && job->arguments.size;
}

const char *step_state_name(step_state state)
{
    static const char *const names[] = {"up to date", "waiting", "running",
                                        "succeeded",  "failed",  "cancelled"};
    assert((size_t)state < COUNT_OF(names));
    return names[state];
}

const char *phase_name(run_phase phase)
{
    static const char *const names[] = {NULL, "configure", "build", "install", "package"};
    assert((size_t)phase < COUNT_OF(names));
    return names[phase];
}
