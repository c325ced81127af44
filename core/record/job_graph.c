/* Ties a job's steps to its manifest, and records the graph so that the run outlives the build folder. */
#include "core/record/internal.h"

#include "core/base/budget.h"
#include "core/graph/targets.h"

void job_graph_release(job_graph *graph)
{
    if (graph->plan) {
        plan_free(graph->plan);
    }
    if (graph->manifest) {
        manifest_free(graph->manifest);
    }
    free(graph->model_edges);
    *graph = (job_graph){.tried = true};
}

/* Until the plan is made, a regeneration pass may rewrite the manifest. */
job_graph *job_graph_load(recorder *rec, uint32_t index)
{
    job_graph *graph = &rec->graphs.items[index];
    const run_job *job = &rec->model->jobs.items[index];
    if (!job->dir[0] || graph->plan ||
        (graph->manifest ? !manifest_is_stale(graph->manifest) : graph->tried)) {
        return graph;
    }
    job_graph_release(graph);
    buf notice = {0};
    buf_puts(&notice, "the build graph is missing: ");
    invocation call = invocation_parse(job->arguments);
    graph->manifest = manifest_load(job->dir, call.file, &notice);
    if (!graph->manifest && job->parent == NO_INDEX) {
        record(rec, (event){.type = EVENT_NOTICE, .text = buf_slice(&notice)});
    }
    invocation_free(&call);
    buf_free(&notice);
    return graph;
}

static void record_edge(recorder *rec, uint32_t job, uint32_t edge, uint32_t group, index_list *scratch)
{
    const job_graph *graph = &rec->graphs.items[job];
    const uint32_t index = (uint32_t)rec->model->edges.count;
    buf distances = {0};
    manifest_dependencies(graph->manifest, edge, scratch);
    for (size_t i = 0; i < scratch->count; i++) {
        if (graph->model_edges[scratch->items[i]] != NO_INDEX) {
            varint_add(&distances, index - graph->model_edges[scratch->items[i]]);
        }
    }
    uint32_t depth = 0;
    const uint32_t pool = manifest_pool(graph->manifest, edge, &depth);
    record(rec, (event){.type = EVENT_EDGE,
                        .job = job,
                        .group = group,
                        .serial = edge,
                        .count = pool,
                        .total = depth,
                        .size = plan_logged_ms(graph->plan, edge),
                        .flags = manifest_is_phony(graph->manifest, edge) ? EVENT_PHONY : 0,
                        .state = plan_wants(graph->plan, edge) ? STEP_WAITING : STEP_UP_TO_DATE,
                        .name = slice_of(manifest_output(graph->manifest, edge, 0)),
                        .text = buf_slice(&distances)});
    graph->model_edges[edge] = index;
    buf_free(&distances);
}

static void record_graph(recorder *rec, uint32_t job)
{
    const job_graph *graph = &rec->graphs.items[job];
    const uint32_t first_group = (uint32_t)rec->model->groups.count;
    target_tree tree = targets_group(graph->manifest, graph->plan);
    for (size_t i = 0; i < tree.groups.count; i++) {
        const target_group *group = &tree.groups.items[i];
        const uint32_t parent = group->parent == NO_INDEX ? NO_INDEX : first_group + group->parent;
        record(rec,
               (event){.type = EVENT_GROUP, .job = job, .parent = parent, .name = slice_of(group->name)});
    }
    index_list scratch = {0};
    const index_list *edges = plan_edges(graph->plan);
    for (size_t i = 0; i < edges->count; i++) {
        record_edge(rec, job, edges->items[i], first_group + tree.group_of_edge[edges->items[i]], &scratch);
    }
    VEC_FREE(&scratch);
    targets_free(&tree);
}

static void record_changes(recorder *rec, uint32_t job, const index_list *changed)
{
    const job_graph *graph = &rec->graphs.items[job];
    for (size_t i = 0; i < changed->count; i++) {
        const uint32_t edge = graph->model_edges[changed->items[i]];
        const uint32_t state = plan_wants(graph->plan, changed->items[i]) ? STEP_WAITING : STEP_UP_TO_DATE;
        if (edge != NO_INDEX && rec->model->edges.items[edge].step == NO_INDEX &&
            rec->model->edges.items[edge].state != state) {
            record(rec, (event){.type = EVENT_EDGE_STATE, .edge = edge, .state = state});
        }
    }
    const run_job *known = &rec->model->jobs.items[job];
    if (!known->total_is_reported && known->total != plan_total(graph->plan)) {
        record(rec, (event){.type = EVENT_JOB_TOTAL, .job = job, .total = plan_total(graph->plan)});
    }
}

/* Takes up a graph that an earlier recorder stored. False if there is none. */
static bool adopt_recorded(recorder *rec, uint32_t job)
{
    const job_graph *graph = &rec->graphs.items[job];
    index_list changed = {0};
    bool found = false;
    for (uint32_t i = 0; i < rec->model->edges.count; i++) {
        const run_edge *edge = &rec->model->edges.items[i];
        if (edge->job != job || edge->serial >= manifest_edge_count(graph->manifest)) {
            continue;
        }
        found = true;
        graph->model_edges[edge->serial] = i;
        if (edge->step != NO_INDEX) {
            plan_started(graph->plan, edge->serial, &changed);
        }
        if (edge->state > STEP_RUNNING) {
            plan_finished(graph->plan, edge->serial, edge->state == STEP_SUCCEEDED, &changed);
        }
    }
    VEC_FREE(&changed);
    return found;
}

/* The steps come first: they are what explains a failure. */
static bool has_room_for_graph(const recorder *rec, const job_graph *graph)
{
    enum { USUAL_EDGE_BYTES = 100 };
    const run *r = rec->run;
    const uint64_t size = r->journal_offset + plan_edges(graph->plan)->count * USUAL_EDGE_BYTES;
    return rec->journal == OS_NO_FILE || size <= budget_of(&r->keeper, SHARE_JOURNAL_TEXT);
}

static void job_graph_plan(recorder *rec, uint32_t job)
{
    job_graph *graph = job_graph_load(rec, job);
    if (!graph->manifest || graph->plan) {
        return;
    }
    invocation call = invocation_parse(rec->model->jobs.items[job].arguments);
    graph->plan = plan_new(graph->manifest, &call);
    invocation_free(&call);
    const uint32_t count = manifest_edge_count(graph->manifest);
    graph->model_edges = mem_alloc(count, sizeof *graph->model_edges);
    for (uint32_t i = 0; i < count; i++) {
        graph->model_edges[i] = NO_INDEX;
    }
    const bool is_recorded = job < rec->inherited_jobs && adopt_recorded(rec, job);
    if (!is_recorded && has_room_for_graph(rec, graph)) {
        record_graph(rec, job);
    } else if (!is_recorded) {
        const slice notice = slice_of("the build graph is missing: the disk has too little room for it");
        record(rec, (event){.type = EVENT_NOTICE, .text = notice});
    }
    record_changes(rec, job, plan_edges(graph->plan));
}

static bool regenerates(const recorder *rec, uint32_t job, uint32_t edge)
{
    const job_graph *graph = &rec->graphs.items[job];
    return rec->model->jobs.items[job].started == 0 && manifest_is_regeneration(graph->manifest, edge);
}

uint32_t job_graph_find(recorder *rec, uint32_t job, edge_finder *find, slice key)
{
    const job_graph *graph = job_graph_load(rec, job);
    rec->edges = graph->manifest ? find(graph->manifest, key) : (edge_span){0};
    if (rec->edges.count == 0) {
        return NO_INDEX;
    }
    if (rec->edges.count == 1 || regenerates(rec, job, rec->edges.items[0])) {
        return rec->edges.items[0];
    }
    job_graph_plan(rec, job);
    /* Planning may have read the manifest anew. */
    rec->edges = graph->plan ? find(graph->manifest, key) : (edge_span){0};
    return graph->plan ? plan_choose(graph->plan, rec->edges) : NO_INDEX;
}

void job_graph_start_step(recorder *rec, uint32_t edge, event *step, buf *names)
{
    const job_graph *graph = &rec->graphs.items[step->job];
    if (edge == NO_INDEX) {
        return;
    }
    const char *output = NULL;
    for (uint32_t i = 0; (output = manifest_output(graph->manifest, edge, i)) != NULL; i++) {
        buf_printf(names, "%s\n", output);
    }
    step->text = buf_slice(names);
    step->name = slice_split(&step->text, '\n');
    if (regenerates(rec, step->job, edge)) {
        step->flags |= EVENT_UNCOUNTED;
        return;
    }
    job_graph_plan(rec, step->job);
    if (graph->plan && edge < manifest_edge_count(graph->manifest)) {
        index_list changed = {0};
        plan_started(graph->plan, edge, &changed);
        record_changes(rec, step->job, &changed);
        VEC_FREE(&changed);
        step->edge = graph->model_edges[edge];
        step->name.size = step->edge == NO_INDEX ? step->name.size : 0;
    }
}

void job_graph_end_step(recorder *rec, uint32_t index)
{
    const run_step *step = &rec->model->steps.items[index];
    const job_graph *graph = &rec->graphs.items[step->job];
    if (graph->plan && step->edge != NO_INDEX &&
        rec->model->edges.items[step->edge].serial < manifest_edge_count(graph->manifest)) {
        index_list changed = {0};
        plan_finished(graph->plan, rec->model->edges.items[step->edge].serial, step->state == STEP_SUCCEEDED,
                      &changed);
        record_changes(rec, step->job, &changed);
        VEC_FREE(&changed);
    }
}

void job_graph_succeed(recorder *rec, uint32_t job)
{
    /* With no work to do there was no first step to plan at. A nested job with none is not worth a graph. */
    if (rec->model->jobs.items[job].started || rec->model->jobs.items[job].parent == NO_INDEX) {
        job_graph_plan(rec, job);
    }
    if (rec->graphs.items[job].plan) {
        index_list changed = {0};
        plan_succeeded(rec->graphs.items[job].plan, &changed);
        record_changes(rec, job, &changed);
        VEC_FREE(&changed);
    }
}

bool job_graph_owns_status(recorder *rec, uint32_t job, slice description)
{
    const job_graph *graph = &rec->graphs.items[job];
    if (!graph->manifest) {
        return rec->model->jobs.items[job].started && job + 1 == rec->model->jobs.count;
    }
    edge_span edges = manifest_find_description(graph->manifest, description);
    edges = edges.count ? edges : manifest_find_command(graph->manifest, description);
    /* A nested ninja may use the same words; then the plan's total has to do. */
    return graph->plan && edges.count && !manifest_is_regeneration(graph->manifest, edges.items[0]) &&
           job + 1 == rec->model->jobs.count;
}

const char *job_graph_include_prefix(recorder *rec, uint32_t index)
{
    const run_step *step = &rec->model->steps.items[index];
    if (step->edge == NO_INDEX) {
        return NULL;
    }
    const manifest *m = job_graph_load(rec, step->job)->manifest;
    const uint32_t edge = rec->model->edges.items[step->edge].serial;
    return m && edge < manifest_edge_count(m) ? manifest_include_prefix(m, edge) : NULL;
}
