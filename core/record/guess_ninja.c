/* Finds the steps of an untapped ninja in its output. It speaks of each one when that ends. */
#include "core/record/internal.h"

#include "core/base/path.h"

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

/* The step of the edges just found whose process has been seen already, or NO_INDEX. */
static uint32_t seen_step(const recorder *rec, uint32_t job)
{
    const run_model *model = rec->model;
    const job_graph *graph = &rec->graphs.items[job];
    if (graph->plan && rec->edges.count == 1) {
        const uint32_t known = graph->model_edges[rec->edges.items[0]];
        return known == NO_INDEX ? NO_INDEX : model->edges.items[known].step;
    }
    for (size_t i = 0; graph->plan && rec->edges.count && i < model->running.count; i++) {
        const run_step *step = &model->steps.items[model->running.items[i]];
        if (step->job == job && step->edge != NO_INDEX &&
            bsearch(&model->edges.items[step->edge].serial, rec->edges.items, rec->edges.count,
                    sizeof *rec->edges.items, index_compare)) {
            return model->running.items[i];
        }
    }
    return NO_INDEX;
}

static uint32_t ninja_step_of(recorder *rec, uint32_t job, const line_meaning *status)
{
    uint32_t edge = job_graph_find(rec, job, manifest_find_description, status->text);
    edge = edge != NO_INDEX ? edge : job_graph_find(rec, job, manifest_find_command, status->text);
    const uint32_t seen = seen_step(rec, job);
    if (seen != NO_INDEX) {
        return seen;
    }
    const uint32_t named = edge == NO_INDEX ? guess_find(rec, status->name, NULL) : NO_INDEX;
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
                                 .state = guess_failure(rec),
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
    tools_note_named_dir(rec, dir);
    free(dir);
    free(relative);
}

bool guess_is_in_ninja_step(const recorder *rec)
{
    return rec->guess.current != NO_INDEX &&
           rec->model->steps.items[rec->guess.current].job == rec->guess.ninja_job;
}

bool guess_take_ninja_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset)
{
    guesses *guess = &rec->guess;
    if (guess->command_follows) {
        guess->command_follows = false;
        guess_give_command(rec, guess->current, line, offset);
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
    /* Other programs say "FAILED:" too. A saved log may have lost the lines that would show a ninja. */
    if (meaning->kind == LINE_NINJA_FAILED && !guess->nested_total &&
        (guess->ninja_job != NO_INDEX || !rec->run->dir)) {
        take_ninja_failure(rec, meaning);
        return true;
    }
    if (meaning->kind == LINE_NINJA_DIR && !guess_is_in_ninja_step(rec)) {
        enter_ninja_dir(rec, meaning->name);
        return true;
    }
    if (meaning->kind == LINE_NINJA_IDLE && !guess_is_in_ninja_step(rec)) {
        record(rec, (event){.type = EVENT_JOB_TOTAL, .job = guess_job(rec, true), .flags = EVENT_REPORTED});
        return true;
    }
    if (meaning->kind == LINE_NINJA_STOPPED && !guess->nested_total) {
        guess->current = NO_INDEX;
        return true;
    }
    /* After ninja's last step, another tool's lines are that tool's own. */
    if (guess_is_in_ninja_step(rec) && meaning->kind >= LINE_MAKE_STATUS && meaning->kind <= LINE_ANNOUNCE) {
        const run_job *job = &rec->model->jobs.items[guess->ninja_job];
        const bool is_over = job->reported_finished >= job->total &&
                             rec->model->steps.items[guess->current].state != STEP_FAILED;
        guess->current = is_over ? NO_INDEX : guess->current;
    }
    return false;
}
