/* Finds a console step's output when a program such as pip or tee stands between ninja and the keeper. The
 * tap cannot tell where it is then. But ninja announces such a step as it starts, and says nothing more
 * until it ends. */
#include "core/record/internal.h"

/* Nothing marks the end of a ninja's last step, so its lines are those that come this soon. */
enum { RELAY_MS = 250 };

static uint32_t step_of_edge(const recorder *rec, const job_graph *graph, uint32_t edge)
{
    const uint32_t known = graph->plan ? graph->model_edges[edge] : NO_INDEX;
    return known == NO_INDEX ? NO_INDEX : rec->model->edges.items[known].step;
}

/* A status line that the manifest does not know is a nested ninja's, and so part of the step's output. */
static bool take_status(recorder *rec, const job_graph *graph, slice description)
{
    edge_span edges = manifest_find_description(graph->manifest, description);
    edges = edges.count ? edges : manifest_find_command(graph->manifest, description);
    if (edges.count) {
        const bool is_console = edges.count == 1 && manifest_is_console(graph->manifest, edges.items[0]);
        const uint32_t step = is_console ? step_of_edge(rec, graph, edges.items[0]) : NO_INDEX;
        const bool is_repeat = step != NO_INDEX && step_output_size(&rec->model->steps.items[step]);
        rec->relayed_edge = is_console && !is_repeat ? edges.items[0] : NO_INDEX;
    }
    return edges.count > 0;
}

uint32_t relayed_step_of_line(recorder *rec, const line_meaning *meaning)
{
    const run_model *model = rec->model;
    const uint32_t job = rec->tapped_job;
    const job_graph *graph = job == NO_INDEX ? NULL : &rec->graphs.items[job];
    if (!graph || !(model->jobs.items[job].flags & EVENT_RELAYED)) {
        return NO_INDEX;
    }
    /* Ninja announces its first step before the tap tells of it, so the manifest may still be unread. */
    if (!graph->manifest && meaning->kind == LINE_NINJA_STATUS) {
        job_graph_load(rec, job);
    }
    if (!graph->manifest || (meaning->kind == LINE_NINJA_STATUS && take_status(rec, graph, meaning->text)) ||
        rec->relayed_edge >= manifest_edge_count(graph->manifest)) {
        return NO_INDEX;
    }
    const uint32_t index = step_of_edge(rec, graph, rec->relayed_edge);
    if (index == NO_INDEX) {
        return NO_INDEX;
    }
    const run_step *step = &model->steps.items[index];
    const bool is_its_failure = meaning->kind == LINE_NINJA_FAILED && slice_is(meaning->name, step->name);
    const bool is_last =
        step->state != STEP_RUNNING && step->state != STEP_FAILED && index + 1 == model->steps.count;
    if (is_its_failure || (is_last && rec->now_ms - step->end_ms > RELAY_MS)) {
        rec->relayed_edge = NO_INDEX;
        return NO_INDEX;
    }
    return index;
}
