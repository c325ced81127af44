#include "core/record/jobs.h"

#include "core/base/budget.h"
#include "core/graph/targets.h"
#include "core/parse/meaning.h"

#include <assert.h>

static const run_job *job_of(const job_graph *graph)
{
    return &graph->writer->model->jobs.items[graph->job];
}

void job_graph_release(job_graph *graph)
{
    plan_free(graph->plan);
    manifest_free(graph->manifest);
    invocation_free(&graph->call);
    free(graph->model_edges);
    VEC_FREE(&graph->changed);
    *graph = (job_graph){graph->writer, graph->job, graph->is_inherited, .is_final = true};
}

bool job_graph_load(job_graph *graph)
{
    /* Until the plan is made, a regeneration pass may rewrite the manifest. */
    const run_job *job = job_of(graph);
    if (graph->manifest && (graph->plan || !manifest_is_stale(graph->manifest))) {
        return true;
    }
    if (!graph->manifest && (graph->is_final || !job->dir[0])) {
        return false;
    }
    job_graph_release(graph);

    buf notice = {0};
    buf_puts(&notice, "the build graph is missing: ");
    graph->call = invocation_parse(job->arguments);
    graph->manifest = manifest_load(job->dir, graph->call.file, &notice);
    if (!graph->manifest && job->parent == NO_INDEX) {
        record(graph->writer, (event){EVENT_NOTICE, .text = buf_slice(&notice)});
    }
    buf_free(&notice);
    return graph->manifest != NULL;
}

static step_state planned_state(const job_graph *graph, uint32_t edge)
{
    return plan_wants(graph->plan, edge) ? STEP_WAITING : STEP_UP_TO_DATE;
}

static void record_edge(const job_graph *graph, uint32_t edge, uint32_t group, index_list *scratch)
{
    const uint32_t index = (uint32_t)graph->writer->model->edges.count;
    buf distances = {0};
    manifest_dependencies(graph->manifest, edge, scratch);
    for (size_t i = 0; i < scratch->count; i++) {
        if (graph->model_edges[scratch->items[i]] != NO_INDEX) {
            varint_add(&distances, index - graph->model_edges[scratch->items[i]]);
        }
    }

    uint32_t depth = 0;
    const uint32_t pool = manifest_pool(graph->manifest, edge, &depth);
    record(graph->writer, (event){EVENT_EDGE, .job = graph->job, .group = group, .serial = edge, .pool = pool,
                                  .pool_depth = depth, .logged_ms = plan_logged_ms(graph->plan, edge),
                                  .flags = manifest_is_phony(graph->manifest, edge) ? EVENT_PHONY : 0,
                                  .state = planned_state(graph, edge),
                                  .name = slice_of(manifest_output(graph->manifest, edge, 0)),
                                  .dependencies = buf_slice(&distances)});
    assert(graph->writer->model->edges.count == index + 1);
    graph->model_edges[edge] = index;
    buf_free(&distances);
}

static void record_graph(const job_graph *graph)
{
    /* The steps come first: they are what explains a failure. */
    enum { USUAL_EDGE_BYTES = 100 };
    event_writer *w = graph->writer;
    const index_list *edges = plan_edges(graph->plan);
    const uint64_t size = w->run->journal_offset + edges->count * USUAL_EDGE_BYTES;
    if (w->journal != OS_NO_FILE && size > budget_of(&w->run->keeper, SHARE_JOURNAL_TEXT)) {
        const slice notice = slice_of("the build graph is missing: the disk has too little room for it");
        record(w, (event){EVENT_NOTICE, .text = notice});
        return;
    }

    const uint32_t first_group = (uint32_t)w->model->groups.count;
    target_tree tree = targets_group(graph->manifest, graph->plan);
    for (size_t i = 0; i < tree.groups.count; i++) {
        const target_group *group = &tree.groups.items[i];
        const uint32_t parent = group->parent == NO_INDEX ? NO_INDEX : first_group + group->parent;
        record(w, (event){EVENT_GROUP, .job = graph->job, .parent = parent, .name = slice_of(group->name)});
    }

    index_list scratch = {0};
    for (size_t i = 0; i < edges->count; i++) {
        record_edge(graph, edges->items[i], first_group + tree.group_of_edge[edges->items[i]], &scratch);
    }
    VEC_FREE(&scratch);
    targets_free(&tree);
}

static void record_changes(job_graph *graph, const index_list *changed)
{
    event_writer *w = graph->writer;
    for (size_t i = 0; i < changed->count; i++) {
        const uint32_t edge = graph->model_edges[changed->items[i]];
        const step_state state = planned_state(graph, changed->items[i]);
        if (edge != NO_INDEX && w->model->edges.items[edge].step == NO_INDEX &&
            w->model->edges.items[edge].state != state) {
            record(w, (event){EVENT_EDGE_STATE, .edge = edge, .state = state});
        }
    }
    graph->changed.count = 0;

    if (!job_of(graph)->total_is_reported && job_of(graph)->total != plan_total(graph->plan)) {
        record(w, (event){EVENT_JOB_TOTAL, .job = graph->job, .total = plan_total(graph->plan)});
    }
}

/* Continues with the graph that an earlier recorder stored. False if there is none. */
static bool resume_graph(job_graph *graph)
{
    const run_model *model = graph->writer->model;
    bool found = false;
    for (uint32_t i = 0; i < model->edges.count; i++) {
        const run_edge *edge = &model->edges.items[i];
        if (edge->job != graph->job || edge->serial >= manifest_edge_count(graph->manifest)) {
            continue;
        }

        found = true;
        graph->model_edges[edge->serial] = i;
        if (edge->step != NO_INDEX) {
            plan_started(graph->plan, edge->serial, &graph->changed);
        }
        if (edge->state > STEP_RUNNING) {
            plan_finished(graph->plan, edge->serial, edge->state == STEP_SUCCEEDED, &graph->changed);
        }
    }
    return found;
}

/* Makes the plan, unless there is one. False if there is no manifest. */
static bool ensure_plan(job_graph *graph)
{
    if (graph->plan || !job_graph_load(graph)) {
        return graph->plan != NULL;
    }

    graph->plan = plan_new(graph->manifest, &graph->call);
    graph->model_edges = mem_alloc(manifest_edge_count(graph->manifest), sizeof *graph->model_edges);
    for (uint32_t i = 0; i < manifest_edge_count(graph->manifest); i++) {
        graph->model_edges[i] = NO_INDEX;
    }

    if (!graph->is_inherited || !resume_graph(graph)) {
        record_graph(graph);
    }
    record_changes(graph, plan_edges(graph->plan));
    return true;
}

static bool regenerates(const job_graph *graph, uint32_t edge)
{
    return job_of(graph)->started == 0 && manifest_is_regeneration(graph->manifest, edge);
}

edge_span edges_of_status(const manifest *m, slice text)
{
    const edge_span edges = manifest_find_description(m, text);
    return edges.count ? edges : manifest_find_command(m, text);
}

uint32_t job_graph_find(job_graph *graph, edge_finder *find, slice key)
{
    const edge_span edges = job_graph_load(graph) ? find(graph->manifest, key) : (edge_span){0};
    if (edges.count == 0) {
        return NO_INDEX;
    }
    if (edges.count == 1 || regenerates(graph, edges.items[0])) {
        return edges.items[0];
    }

    /* Planning may read the manifest again. */
    return ensure_plan(graph) ? plan_choose(graph->plan, find(graph->manifest, key)) : NO_INDEX;
}

uint32_t job_graph_step_of(const job_graph *graph, uint32_t edge)
{
    const bool is_planned = graph->plan && edge < manifest_edge_count(graph->manifest);
    const uint32_t known = is_planned ? graph->model_edges[edge] : NO_INDEX;
    return known == NO_INDEX ? NO_INDEX : graph->writer->model->edges.items[known].step;
}

/* NO_INDEX if the step has none, or if the manifest has shrunk since an earlier recorder read it. */
static uint32_t edge_of_step(const job_graph *graph, uint32_t step)
{
    const run_model *model = graph->writer->model;
    const uint32_t known = model->steps.items[step].edge;
    if (known == NO_INDEX || model->edges.items[known].serial >= manifest_edge_count(graph->manifest)) {
        return NO_INDEX;
    }
    return model->edges.items[known].serial;
}

const char *job_graph_include_prefix(job_graph *graph, uint32_t step)
{
    if (graph->writer->model->steps.items[step].edge == NO_INDEX || !job_graph_load(graph)) {
        return NULL;
    }
    const uint32_t edge = edge_of_step(graph, step);
    return edge == NO_INDEX ? NULL : manifest_include_prefix(graph->manifest, edge);
}

/* Fills in a step's edge and names, planning the job at its first counted step. */
static void tie_step(job_graph *graph, uint32_t edge, event *step, buf *names)
{
    const char *output = NULL;
    for (uint32_t i = 0; (output = manifest_output(graph->manifest, edge, i)) != NULL; i++) {
        buf_printf(names, "%s\n", output);
    }
    step->other_outputs = buf_slice(names);
    step->name = slice_split(&step->other_outputs, '\n');

    if (regenerates(graph, edge)) {
        step->flags |= EVENT_UNCOUNTED;
    } else if (ensure_plan(graph) && edge < manifest_edge_count(graph->manifest)) {
        plan_started(graph->plan, edge, &graph->changed);
        record_changes(graph, &graph->changed);
        step->edge = graph->model_edges[edge];
        if (step->edge != NO_INDEX) {
            step->name.size = 0; /* the edge has it */
        }
    }
}

void jobs_init(job_list *jobs, event_writer *writer)
{
    *jobs = (job_list){writer, .tapped.latest = NO_INDEX};
    for (uint32_t i = 0; i < writer->model->jobs.count; i++) {
        VEC_PUSH(&jobs->graphs, ((job_graph){writer, i, .is_inherited = true}));
    }
}

void jobs_free(job_list *jobs)
{
    for (size_t i = 0; i < jobs->graphs.count; i++) {
        job_graph_release(&jobs->graphs.items[i]);
    }
    VEC_FREE(&jobs->graphs);
    map_free(&jobs->tapped.job_of_pid);
}

uint32_t jobs_start(job_list *jobs, event e)
{
    const uint32_t job = (uint32_t)jobs->graphs.count;
    record(jobs->writer, e);
    VEC_PUSH(&jobs->graphs, ((job_graph){.writer = jobs->writer, .job = job}));
    assert(jobs->graphs.count == jobs->writer->model->jobs.count);
    return job;
}

void jobs_end(job_list *jobs, uint32_t job, bool succeeded, step_state leftover)
{
    event_writer *w = jobs->writer;
    const run_model *model = w->model;
    const run_job *ending = &model->jobs.items[job];
    assert(!ending->ended);

    for (size_t i = model->running.count; i > 0; i--) {
        if (model->steps.items[model->running.items[i - 1]].job == job) {
            jobs_end_step_now(jobs, model->running.items[i - 1], leftover);
        }
    }

    if (succeeded) {
        /* With no work to do there was no first step to plan at. A nested job with none needs no graph. */
        job_graph *graph = &jobs->graphs.items[job];
        if (graph->plan || ((ending->started || ending->parent == NO_INDEX) && ensure_plan(graph))) {
            plan_succeeded(graph->plan, &graph->changed);
            record_changes(graph, &graph->changed);
        }

        const bool is_counted = ending->total_is_reported && (ending->flags & EVENT_APPROXIMATE);
        const int64_t total = is_counted ? ending->total : ending->started;
        record_total(w, job, total, total);
    }
    record(w, (event){EVENT_JOB_END, .job = job, .time_ms = w->now_ms});
}

uint32_t jobs_start_step(job_list *jobs, uint32_t edge, event e)
{
    const run_model *model = jobs->writer->model;
    const uint32_t step = (uint32_t)model->steps.count;
    buf names = {0};
    if (edge != NO_INDEX) {
        tie_step(&jobs->graphs.items[e.job], edge, &e, &names);
    }
    record(jobs->writer, e);
    assert(model->steps.count == step + 1);
    buf_free(&names);

    if (model->jobs.items[e.job].parent == NO_INDEX) {
        const slice name = slice_of(model->steps.items[step].name);
        record_phase(jobs->writer, e.flags & EVENT_UNCOUNTED ? PHASE_CONFIGURE : meaning_phase_of_step(name),
                     e.time_ms);
    }
    return step;
}

void jobs_end_step(job_list *jobs, event e)
{
    const run_model *model = jobs->writer->model;
    assert(e.type == EVENT_STEP_END && e.step < model->steps.count && e.state > STEP_RUNNING);
    record(jobs->writer, e);

    job_graph *graph = &jobs->graphs.items[model->steps.items[e.step].job];
    const uint32_t edge = graph->plan ? edge_of_step(graph, e.step) : NO_INDEX;
    if (edge != NO_INDEX) {
        plan_finished(graph->plan, edge, model->steps.items[e.step].state == STEP_SUCCEEDED, &graph->changed);
        record_changes(graph, &graph->changed);
    }
}

void jobs_end_step_now(job_list *jobs, uint32_t step, step_state state)
{
    jobs_end_step(jobs, (event){EVENT_STEP_END, .step = step, .time_ms = jobs->writer->now_ms, .state = state,
                                .exit_code = state == STEP_SUCCEEDED ? 0 : UNKNOWN, .cpu_ms = UNKNOWN});
}
