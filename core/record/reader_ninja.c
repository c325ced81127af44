/* A ninja without the tap. It names each step when that ends, and then prints the step's output. */
#include "core/record/readers.h"

typedef struct {
    uint32_t job;  /* NO_INDEX between ninjas */
    buf arguments; /* of the latest that was seen */
    bool command_follows;
    int64_t nested_finished;
    int64_t nested_total; /* zero outside the lines of a nested ninja */
} ninja_state;

static void start(guesser *g, void *state)
{
    ninja_state *ninja = state;
    ninja->job = guess_open_job(g->model, true);
    g->status_format = g->writer->run->dir ? os_env("NINJA_STATUS") : NULL;
}

static void free_state(void *state)
{
    ninja_state *ninja = state;
    buf_free(&ninja->arguments);
}

static void note_call(guesser *g, void *state, const tool_call *call)
{
    ninja_state *ninja = state;
    invocation asked = invocation_parse(call->arguments);
    if (asked.builds) {
        buf_clear(&ninja->arguments);
        buf_add(&ninja->arguments, call->arguments);
        record_build_dir(g->writer, call->cwd, call->is_as_typed ? asked.dir : NULL);
    }
    invocation_free(&asked);
}

/* A ninja's first line may come before the sampler has seen where it runs. */
static void look_for_process(guesser *g, ninja_state *ninja)
{
    const run *r = g->writer->run;
    os_process_list processes = {0};
    buf arguments = {0};
    buf dir = {0};
    os_process_tree(r->state == RUN_RUNNING ? r->keeper.keeper_pid : 0, &processes);
    for (size_t i = 0; i < processes.count && arguments.size == 0; i++) {
        if (tool_is(slice_of(processes.items[i].name), TOOL_NINJA)) {
            os_process_arguments(processes.items[i].pid, &arguments);
            os_process_dir(processes.items[i].pid, &dir);
        }
    }

    if (dir.size && tool_is(slice_of(buf_text(&arguments)), TOOL_NINJA)) {
        note_call(g, ninja, &(tool_call){.arguments = buf_slice(&arguments), .cwd = buf_text(&dir)});
    }
    buf_free(&dir);
    buf_free(&arguments);
    VEC_FREE(&processes);
}

/* The latest build folder that has the manifest, else the run's own if that has it; else NULL. */
static const char *find_dir(const run *r, const char *file)
{
    os_file_info info;
    for (size_t i = r->model.build_dirs.count; i > 0; i--) {
        if (os_stat_in(r->model.build_dirs.items[i - 1], file, &info)) {
            return r->model.build_dirs.items[i - 1];
        }
    }
    return r->dir && os_stat_in(r->meta.cwd, file, &info) ? r->meta.cwd : NULL;
}

/* Starts the job if need be. */
static job_graph *ensure_job(guesser *g, ninja_state *ninja)
{
    if (ninja->job == NO_INDEX) {
        look_for_process(g, ninja);
        const slice arguments =
            ninja->arguments.size ? buf_slice(&ninja->arguments) : (slice){"ninja", sizeof "ninja"};
        invocation asked = invocation_parse(arguments);
        ninja->job = jobs_start(g->jobs, (event){EVENT_JOB, .time_ms = g->writer->now_ms, .parent = NO_INDEX,
                                                 .flags = EVENT_APPROXIMATE,
                                                 .dir = slice_of(find_dir(g->writer->run, asked.file)),
                                                 .arguments = arguments});
        invocation_free(&asked);
    }
    return &g->jobs->graphs.items[ninja->job];
}

/* The job, once ninja has given its count; else NULL. */
static const run_job *counted_job(const guesser *g, const ninja_state *ninja)
{
    const bool is_counted = ninja->job != NO_INDEX && g->model->jobs.items[ninja->job].total_is_reported;
    return is_counted ? &g->model->jobs.items[ninja->job] : NULL;
}

static void end_job(guesser *g, ninja_state *ninja)
{
    const run_job *job = counted_job(g, ninja);
    if (job) {
        const bool succeeded = job->reported_finished + 1 >= job->total && !g->model->failed.count;
        jobs_end(g->jobs, ninja->job, succeeded, STEP_SUCCEEDED);
        job_graph_release(&g->jobs->graphs.items[ninja->job]);
        ninja->job = NO_INDEX;
    }
}

static uint32_t start_step(guesser *g, uint32_t job, uint32_t edge, slice name)
{
    return jobs_start_step(
        g->jobs, edge,
        (event){EVENT_STEP, .job = job, .edge = NO_INDEX, .time_ms = g->writer->now_ms, .name = name});
}

/* Whether the line continues the outermost ninja's count. A nested one's lines are its step's output. */
static bool continues_count(guesser *g, ninja_state *ninja, const line_meaning *status)
{
    const run_job *job = counted_job(g, ninja);
    if (!job) {
        return true;
    }

    const bool in_nested =
        status->total == ninja->nested_total && status->finished == ninja->nested_finished + 1;
    const bool follows = status->finished == job->reported_finished + 1 ||
                         (status->finished >= job->reported_finished && status->total == job->total);
    if (follows && !in_nested) {
        ninja->nested_total = 0;
        return true;
    }
    if (!in_nested && job->reported_finished >= job->total) {
        end_job(g, ninja);
        return true;
    }

    ninja->nested_finished = status->finished;
    ninja->nested_total = status->total;
    return false;
}

static uint32_t step_of_status(guesser *g, job_graph *graph, const line_meaning *status)
{
    /* Its process may have been seen already. */
    const run_model *model = g->model;
    const uint32_t edge = job_graph_find(graph, edges_of_status, status->text);
    const edge_span edges = graph->plan ? edges_of_status(graph->manifest, status->text) : (edge_span){0};
    if (edges.count == 1 && job_graph_step_of(graph, edges.items[0]) != NO_INDEX) {
        return job_graph_step_of(graph, edges.items[0]);
    }
    for (size_t i = 0; edges.count > 1 && i < model->running.count; i++) {
        const run_step *step = &model->steps.items[model->running.items[i]];
        if (step->job == graph->job && step->edge != NO_INDEX &&
            bsearch(&model->edges.items[step->edge].serial, edges.items, edges.count, sizeof *edges.items,
                    index_compare)) {
            return model->running.items[i];
        }
    }

    const uint32_t named = edge == NO_INDEX ? guess_find(g, status->name, NULL) : NO_INDEX;
    if (named != NO_INDEX && model->steps.items[named].pid) {
        return named;
    }
    return start_step(g, graph->job, edge, status->name);
}

static bool take_status(guesser *g, ninja_state *ninja, const line_meaning *status)
{
    if (status->phase == PHASE_CONFIGURE && !ninja->nested_total) {
        g->current = NO_INDEX;
        return true;
    }
    if (!continues_count(g, ninja, status)) {
        return false;
    }

    g->current = step_of_status(g, ensure_job(g, ninja), status);
    /* A console step's line comes at its start, so the count has not moved. */
    if (status->finished > g->model->jobs.items[ninja->job].reported_finished) {
        jobs_end_step_now(g->jobs, g->current, STEP_SUCCEEDED);
    }
    record_total(g->writer, ninja->job, status->finished, status->total);
    return true;
}

static bool take_failure(guesser *g, ninja_state *ninja, const line_meaning *failure)
{
    /* Other programs say "FAILED:" too. A saved log may have lost the lines that would show a ninja. */
    if (ninja->nested_total || (ninja->job == NO_INDEX && g->writer->run->dir)) {
        return false;
    }

    if (g->current == NO_INDEX || g->model->steps.items[g->current].state == STEP_FAILED) {
        g->current = start_step(g, ensure_job(g, ninja)->job, NO_INDEX, failure->name);
    }
    const bool has_name = g->model->steps.items[g->current].edge != NO_INDEX;
    guess_fail(g, g->current, failure->exit_code, has_name ? slice_of(NULL) : failure->name);
    ninja->command_follows = true;
    return true;
}

static bool is_in_step(const guesser *g, const ninja_state *ninja)
{
    return g->current != NO_INDEX && g->model->steps.items[g->current].job == ninja->job;
}

static bool take_own_line(guesser *g, ninja_state *ninja, const output_line *line)
{
    const line_kind kind = line->meaning.kind;
    if (ninja->command_follows) {
        ninja->command_follows = false;
        guess_command_line(g, line);
    } else if (kind == LINE_NINJA_STATUS) {
        return take_status(g, ninja, &line->meaning);
    } else if (kind == LINE_NINJA_FAILED) {
        return take_failure(g, ninja, &line->meaning);
    } else if (kind == LINE_NINJA_DIR && !is_in_step(g, ninja)) {
        end_job(g, ninja);
        record_named_build_dir(g->writer, line->meaning.name);
    } else if (kind == LINE_NINJA_IDLE && !is_in_step(g, ninja)) {
        record_total(g->writer, ensure_job(g, ninja)->job, 0, 0);
    } else if (kind == LINE_NINJA_STOPPED && !ninja->nested_total) {
        g->current = NO_INDEX;
    } else {
        return false;
    }
    return true;
}

static line_claim take_line(guesser *g, void *state, const output_line *line)
{
    ninja_state *ninja = state;
    if (take_own_line(g, ninja, line)) {
        return LINE_IS_TOOLS;
    }
    if (!is_in_step(g, ninja)) {
        return LINE_IS_UNCLAIMED;
    }

    /* After ninja's last step, another tool's lines are that tool's own. */
    const run_job *job = &g->model->jobs.items[ninja->job];
    const bool is_over =
        job->reported_finished >= job->total && g->model->steps.items[g->current].state != STEP_FAILED;
    if (is_over && line->meaning.kind >= LINE_MAKE_STATUS && line->meaning.kind < LINE_DIAGNOSTIC) {
        g->current = NO_INDEX;
        return LINE_IS_UNCLAIMED;
    }
    return LINE_IS_STEPS;
}

static uint32_t step_of_child(guesser *g, void *state, os_pid pid, slice command, slice name)
{
    (void)pid;
    job_graph *graph = ensure_job(g, state);
    uint32_t edge = job_graph_find(graph, manifest_find_command, command);
    if (edge == NO_INDEX && graph->manifest) {
        /* Its status line will not find a step that is not tied to its edge. */
        edge = manifest_find_output(graph->manifest, name);
        if (edge == NO_INDEX) {
            return NO_INDEX;
        }
    }

    const uint32_t known = job_graph_step_of(graph, edge);
    return known != NO_INDEX ? known : start_step(g, graph->job, edge, name);
}

const tool_reader ninja_reader = {
    .tool = TOOL_NINJA,
    .state_size = sizeof(ninja_state),
    .start = start,
    .free = free_state,
    .note_call = note_call,
    .take_line = take_line,
    .step_of_child = step_of_child,
    .has_opaque_steps = true,
};
