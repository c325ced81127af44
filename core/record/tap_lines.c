#include "core/record/tap_lines.h"

/* Nothing marks the end of a ninja's last step, so its lines are those that come this soon. */
enum { RELAY_MS = 250 };

/* Whether this is the status line of a step that the job counts. */
static bool owns_status(const run_model *model, const job_graph *graph, slice status)
{
    /* A nested ninja may use the same words; then the plan's total has to do. */
    if (graph->job + 1 != model->jobs.count) {
        return false;
    }
    if (!graph->manifest) {
        return model->jobs.items[graph->job].started > 0;
    }

    const edge_span edges = edges_of_status(graph->manifest, status);
    return graph->plan && edges.count && !manifest_is_regeneration(graph->manifest, edges.items[0]);
}

void tap_lines_note_total(tap_lines *t, const line_meaning *meaning)
{
    if (t->tapped->running != 1 || meaning->kind != LINE_NINJA_STATUS) {
        return;
    }

    const run_model *model = t->jobs->writer->model;
    const uint32_t index = t->tapped->latest;
    const run_job *job = &model->jobs.items[index];
    if (!job->ended && job->total != meaning->total &&
        owns_status(model, &t->jobs->graphs.items[index], meaning->text)) {
        record_total(t->jobs->writer, index, 0, meaning->total);
    }
}

static bool is_relayed(const tap_lines *t)
{
    const uint32_t job = t->tapped->latest;
    return job != NO_INDEX && (t->jobs->writer->model->jobs.items[job].flags & EVENT_RELAYED);
}

/* Ninja announces a console step as it starts, and says nothing more until it ends. False for a status line
 * that the manifest does not know: that is a nested ninja's, and so part of the step's output. */
static bool follow_status(tap_lines *t, const job_graph *graph, slice status)
{
    const edge_span edges = edges_of_status(graph->manifest, status);
    if (edges.count == 0) {
        return false;
    }

    t->console_job = NO_INDEX;
    if (edges.count == 1 && manifest_is_console(graph->manifest, edges.items[0])) {
        const uint32_t step = job_graph_step_of(graph, edges.items[0]);
        if (step == NO_INDEX || step_output_size(&graph->writer->model->steps.items[step]) == 0) {
            t->console_job = graph->job;
            t->console_edge = edges.items[0];
        }
    }
    return true;
}

uint32_t tap_lines_console_step(tap_lines *t, const line_meaning *meaning)
{
    if (!is_relayed(t)) {
        return NO_INDEX;
    }

    /* Ninja announces its first step before the tap reports it, so the manifest may still be unread. */
    job_graph *graph = &t->jobs->graphs.items[t->tapped->latest];
    const bool is_status = meaning->kind == LINE_NINJA_STATUS;
    if (is_status && (graph->manifest || job_graph_load(graph)) && follow_status(t, graph, meaning->text)) {
        return NO_INDEX;
    }
    const uint32_t index =
        t->console_job == graph->job ? job_graph_step_of(graph, t->console_edge) : NO_INDEX;
    if (index == NO_INDEX) {
        return NO_INDEX;
    }

    const event_writer *w = t->jobs->writer;
    const run_step *step = &w->model->steps.items[index];
    const bool is_its_failure = meaning->kind == LINE_NINJA_FAILED && slice_is(meaning->name, step->name);
    const bool is_last =
        step->state != STEP_RUNNING && step->state != STEP_FAILED && index + 1 == w->model->steps.count;
    if (is_its_failure || (is_last && w->now_ms - step->end_ms > RELAY_MS)) {
        t->console_job = NO_INDEX;
        return NO_INDEX;
    }
    return index;
}

bool tap_lines_take(tap_lines *t, const line_meaning *meaning)
{
    const bool is_ninjas = meaning->kind >= LINE_NINJA_STATUS && meaning->kind <= LINE_NINJA_STOPPED;
    if (t->tapped->running || t->tapped->idle_pid) {
        return is_ninjas;
    }

    /* pip may repeat at any time what a tapped ninja printed. Past its budget, the keeper stores it late. */
    const bool was_held = t->tapped->latest != NO_INDEX && t->jobs->writer->run->keeper.has_held_output;
    if (!was_held && !is_relayed(t)) {
        return false;
    }

    const bool is_command = t->command_follows;
    t->command_follows = meaning->kind == LINE_NINJA_FAILED;
    return is_ninjas || is_command;
}
