/* Finds steps in the output. Ninja speaks of a step when it ends, make and MSBuild when it starts. */
#include "core/record/internal.h"

#include "core/util/path.h"

#include <string.h>

void guess_flush_output(recorder *rec)
{
    if (rec->guess.output.size) {
        record(rec, rec->guess.output);
        rec->guess.output.size = 0;
    }
}

static void give_output(recorder *rec, uint32_t step, uint64_t offset, uint64_t size)
{
    event *output = &rec->guess.output;
    if (output->step != step || (uint64_t)(output->offset + output->size) != offset) {
        guess_flush_output(rec);
        *output = (event){
            .type = EVENT_STEP_OUTPUT, .step = step, .store = STORE_OUTPUT, .offset = (int64_t)offset};
    }
    output->size += step == NO_INDEX ? 0 : (int64_t)size;
}

static void give_command(recorder *rec, uint32_t step, slice line, uint64_t offset)
{
    const slice command = slice_trim(line);
    record(rec, (event){.type = EVENT_STEP_COMMAND,
                        .step = step,
                        .store = STORE_OUTPUT,
                        .offset = (int64_t)offset + (command.data - line.data),
                        .size = (int64_t)command.size});
}

static void end_ninja_job(recorder *rec)
{
    guesses *guess = &rec->guess;
    if (guess->ninja_job != NO_INDEX && rec->model->jobs.items[guess->ninja_job].total_is_reported) {
        const run_job *job = &rec->model->jobs.items[guess->ninja_job];
        record_job_end(rec, guess->ninja_job,
                       job->reported_finished + 1 >= job->total && !rec->model->failed.count, STEP_SUCCEEDED);
        guess->ninja_job = NO_INDEX;
    }
}

/* Whether the line goes on the outermost ninja's count. A nested one's lines are just its step's output. */
static bool continues_count(recorder *rec, const line_meaning *status)
{
    guesses *guess = &rec->guess;
    const run_job *job = guess->ninja_job == NO_INDEX ? NULL : &rec->model->jobs.items[guess->ninja_job];
    if (!job || !job->total_is_reported) {
        return true;
    }
    const bool in_nested =
        status->total == guess->nested_total && status->finished == guess->nested_finished + 1;
    const bool follows = status->finished == job->reported_finished + 1 ||
                         (status->finished >= job->reported_finished && status->total == job->total);
    if (follows && !in_nested) {
        guess->nested_total = 0;
        return true;
    }
    if (!in_nested && job->reported_finished >= job->total) {
        end_ninja_job(rec);
        return true;
    }
    guess->nested_finished = status->finished;
    guess->nested_total = status->total;
    return false;
}

static uint32_t ninja_step_of(recorder *rec, uint32_t job, const line_meaning *status)
{
    uint32_t edge = job_graph_find(rec, job, manifest_find_description, status->text);
    edge = edge != NO_INDEX ? edge : job_graph_find(rec, job, manifest_find_command, status->text);
    const job_graph *graph = &rec->graphs.items[job];
    /* Its process may have been seen already. */
    for (size_t i = 0; graph->plan && i < rec->edges.count; i++) {
        const uint32_t known = graph->model_edges[rec->edges.items[i]];
        const uint32_t step = known == NO_INDEX ? NO_INDEX : rec->model->edges.items[known].step;
        if (step != NO_INDEX &&
            (rec->edges.count == 1 || rec->model->steps.items[step].state == STEP_RUNNING)) {
            return step;
        }
    }
    const uint32_t named = edge == NO_INDEX ? guess_find(rec, status->name) : NO_INDEX;
    if (named != NO_INDEX && rec->model->steps.items[named].pid) {
        return named;
    }
    return record_step(rec, edge,
                       (event){.job = job, .edge = NO_INDEX, .time_ms = rec->now_ms, .name = status->name});
}

static void take_ninja_status(recorder *rec, const line_meaning *status)
{
    const uint32_t job = guess_job(rec, true);
    /* A console step's line comes at its start, so the count has not moved. */
    const bool ended = status->finished > rec->model->jobs.items[job].reported_finished;
    rec->guess.current = ninja_step_of(rec, job, status);
    if (ended) {
        guess_end(rec, rec->guess.current, STEP_SUCCEEDED, 0);
    }
    record(rec, (event){.type = EVENT_JOB_TOTAL,
                        .job = job,
                        .count = status->finished,
                        .total = status->total,
                        .flags = EVENT_REPORTED});
}

static void take_ninja_failure(recorder *rec, const line_meaning *failure)
{
    guesses *guess = &rec->guess;
    if (guess->current == NO_INDEX || rec->model->steps.items[guess->current].state == STEP_FAILED) {
        const event start = {
            .job = guess_job(rec, true), .edge = NO_INDEX, .time_ms = rec->now_ms, .name = failure->name};
        guess->current = record_step(rec, NO_INDEX, start);
    }
    const run_step *step = &rec->model->steps.items[guess->current];
    record_step_end(rec, (event){.step = guess->current,
                                 .time_ms = rec->now_ms,
                                 .state = STEP_FAILED,
                                 .exit_code = failure->exit_code,
                                 .cpu_ms = UNKNOWN,
                                 .name = step->edge == NO_INDEX ? failure->name : slice_of(NULL)});
    guess->command_follows = true;
}

static void enter_ninja_dir(recorder *rec, slice name)
{
    char *relative = slice_copy(name);
    char *dir = path_join(rec->run->meta.cwd, relative);
    end_ninja_job(rec);
    /* A script may have changed folder, and then this names nothing. */
    os_file_info info;
    if (rec->run->dir && os_stat(dir, &info)) {
        tools_note_build_dir(rec, dir);
    }
    free(dir);
    free(relative);
}

static uint32_t announce(recorder *rec, slice name)
{
    const uint32_t known = guess_find(rec, name);
    if (known != NO_INDEX && rec->model->steps.items[known].state == STEP_RUNNING) {
        return known;
    }
    /* A log file has no processes to say when a step ends. */
    for (size_t i = rec->model->running.count; !rec->run->dir && i > 0; i--) {
        guess_end(rec, rec->model->running.items[i - 1], STEP_SUCCEEDED, 0);
    }
    rec->guess.failed_depth = UNKNOWN;
    return guess_start(rec, name);
}

/* The newest step that only its process showed, if that has just gone. */
static uint32_t nameless_step(const recorder *rec)
{
    enum { JUST_MS = 1000, LOOK_BACK = 64 };
    const run_model *model = rec->model;
    os_process process;
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < LOOK_BACK; i--) {
        const run_step *step = &model->steps.items[i - 1];
        if (step->job == rec->guess.job && step->pid && step->command_store == STORE_COMMANDS &&
            step->state != STEP_FAILED &&
            (step->state == STEP_RUNNING || rec->now_ms - step->end_ms < JUST_MS) &&
            strchr(step->name, ' ') && !os_process_find(step->pid, &process)) {
            return (uint32_t)i - 1;
        }
    }
    return NO_INDEX;
}

/* Each make above the one that failed repeats the failure for a target of its own. */
static void take_make_failure(recorder *rec, const line_meaning *failure, uint64_t offset)
{
    guesses *guess = &rec->guess;
    uint32_t step = guess_find(rec, failure->name);
    if (step == NO_INDEX && failure->depth < guess->failed_depth && failure->exit_code == 2) {
        return;
    }
    step = step != NO_INDEX ? step : nameless_step(rec);
    step = step != NO_INDEX ? step : guess_start(rec, failure->name);
    guess_flush_output(rec);
    if (step_output_size(&rec->model->steps.items[step]) == 0 && offset > guess->loose_from) {
        give_output(rec, step, guess->loose_from, offset - guess->loose_from);
    }
    record_step_end(rec, (event){.step = step,
                                 .time_ms = rec->now_ms,
                                 .state = STEP_FAILED,
                                 .exit_code = failure->exit_code,
                                 .cpu_ms = UNKNOWN,
                                 .name = failure->name});
    guess->failed_depth = MAX_OF(guess->failed_depth, failure->depth);
}

/* Parallel steps' lines are mixed, but a diagnostic names its source, and an object is named after that. */
static void follow_source(recorder *rec, slice source)
{
    enum { LOOK_BACK = 256 };
    const run_model *model = rec->model;
    slice base = path_base(source);
    const slice stem = slice_split(&base, '.');
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < LOOK_BACK; i--) {
        slice name = path_base(slice_of(model->steps.items[i - 1].name));
        if (model->steps.items[i - 1].job == rec->guess.job && slice_equal(slice_split(&name, '.'), stem) &&
            name.size) {
            rec->guess.current = (uint32_t)i - 1;
            return;
        }
    }
}

static bool in_ninja_step(const recorder *rec)
{
    return rec->guess.current != NO_INDEX &&
           rec->model->steps.items[rec->guess.current].job == rec->guess.ninja_job;
}

/* False if the line is not the tool's own, but the output of a step. */
static bool take_make_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    guesses *guess = &rec->guess;
    switch (meaning->kind) {
    case LINE_MAKE_STATUS:
        record(rec, (event){.type = EVENT_PERCENT, .count = meaning->percent});
        guess->current = meaning->name.size ? announce(rec, meaning->name) : guess->current;
        return true;
    case LINE_COMPILE:
        guess->current = announce(rec, meaning->name);
        give_command(rec, guess->current, line, offset);
        return true;
    case LINE_ANNOUNCE:
        guess->current = announce(rec, meaning->name);
        return true;
    case LINE_MAKE_FAILED:
        take_make_failure(rec, meaning, offset);
        return true;
    case LINE_DIAGNOSTIC:
        follow_source(rec, meaning->name);
        return false;
    case LINE_MSBUILD_ERROR:
        /* MSBuild repeats every error in its summary, and has no other word for a failed step. */
        guess->current = NO_INDEX;
        follow_source(rec, meaning->name);
        if (guess->current == NO_INDEX) {
            const bool in_header = slice_has(meaning->name, ".h") && rec->model->steps.count;
            guess->current =
                in_header ? (uint32_t)rec->model->steps.count - 1 : guess_find(rec, meaning->text);
            guess->current = guess->current != NO_INDEX ? guess->current : announce(rec, meaning->text);
        }
        guess_end(rec, guess->current, STEP_FAILED, UNKNOWN);
        return false;
    default:
        return meaning->kind == LINE_MAKE_NOTE;
    }
}

static bool take_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    guesses *guess = &rec->guess;
    if (guess->command_follows) {
        guess->command_follows = false;
        give_command(rec, guess->current, line, offset);
        return true;
    }
    if (meaning->kind == LINE_NINJA_STATUS && meaning->phase == PHASE_CONFIGURE && !guess->nested_total) {
        guess->current = NO_INDEX;
        return true;
    }
    if (meaning->kind == LINE_NINJA_STATUS && continues_count(rec, meaning)) {
        take_ninja_status(rec, meaning);
        return true;
    }
    if (meaning->kind == LINE_NINJA_FAILED && !guess->nested_total) {
        take_ninja_failure(rec, meaning);
        return true;
    }
    if (meaning->kind == LINE_NINJA_DIR && !in_ninja_step(rec)) {
        enter_ninja_dir(rec, meaning->name);
        return true;
    }
    if (meaning->kind == LINE_NINJA_IDLE && !in_ninja_step(rec)) {
        record(rec, (event){.type = EVENT_JOB_TOTAL, .job = guess_job(rec, true), .flags = EVENT_REPORTED});
        return true;
    }
    if (meaning->kind == LINE_NINJA_STOPPED && !guess->nested_total) {
        guess->current = NO_INDEX;
        return true;
    }
    return !in_ninja_step(rec) && take_make_line(rec, meaning, line, offset);
}

void guess_from_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset, uint64_t size)
{
    if (take_line(rec, meaning, line, offset)) {
        rec->guess.loose_from = offset + size;
    } else {
        give_output(rec, rec->guess.current, offset, size);
    }
}
