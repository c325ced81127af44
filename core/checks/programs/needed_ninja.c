#include "core/checks/programs/collector.h"

#include "core/graph/build_log.h"
#include "core/graph/plan.h"

typedef struct {
    collector collector;
    const manifest *manifest;
    const plan *plan;
    step_outlook *changes; /* by edge: whether its outputs will be newer afterwards */
} ninja_reader;

static void see_command(void *context, uint32_t edge, slice command, slice response)
{
    collector_add_command(context, edge, command, response);
}

static step_outlook inputs_change(const ninja_reader *r, uint32_t edge)
{
    const node_span inputs = graph_span(r->manifest, edge, PART_INPUTS, PART_IMPLICIT_INPUTS);
    step_outlook outlook = STEP_IS_IDLE;
    for (size_t i = 0; i < inputs.count; i++) {
        const uint32_t maker = graph_maker(r->manifest, inputs.items[i]);
        if (maker != NO_INDEX) {
            outlook = MAX_OF(outlook, r->changes[maker]);
        }
    }
    return outlook;
}

/* Ninja drops a step if a `restat` step before it leaves its outputs as they were. */
static step_outlook outlook_of(const ninja_reader *r, uint32_t edge)
{
    if (!plan_wants(r->plan, edge)) {
        return STEP_IS_IDLE;
    }
    const bool may_be_dropped = inputs_change(r, edge) == STEP_MAY_RUN && plan_logged_ms(r->plan, edge) &&
                                graph_mtime(r->manifest, manifest_output(r->manifest, edge, 0));
    return may_be_dropped ? STEP_MAY_RUN : STEP_WILL_RUN;
}

static void add_steps(ninja_reader *r)
{
    const manifest *m = r->manifest;
    const index_list *edges = plan_edges(r->plan);
    index_list dependencies = {0};
    for (size_t i = 0; i < edges->count; i++) {
        const uint32_t edge = edges->items[i];
        const step_outlook outlook = outlook_of(r, edge);
        r->changes[edge] = m->edges.items[edge].is_restat ? MIN_OF(outlook, STEP_MAY_RUN) : outlook;
        if (manifest_is_phony(m, edge)) {
            r->changes[edge] = inputs_change(r, edge);
        }

        manifest_dependencies(m, edge, &dependencies);
        collector_add_step(&r->collector, edge, manifest_output(m, edge, 0), outlook, &dependencies);
        for (uint32_t n = 0; outlook != STEP_IS_IDLE && manifest_output(m, edge, n); n++) {
            collector_add_output(&r->collector, manifest_output(m, edge, n));
        }
    }
    VEC_FREE(&dependencies);
}

/* Ninja's log has the time at which a generator last found nothing to change. */
static bool is_out_of_date(const manifest *m, const char *file)
{
    const node_span inputs =
        graph_span(m, manifest_find_output(m, slice_of(file)), PART_INPUTS, PART_IMPLICIT_INPUTS);
    build_log log = build_log_load(m);
    const build_log_entry *entry = build_log_find(&log, file);
    const int64_t written = MAX_OF(graph_mtime(m, file), entry ? entry->mtime : 0);
    bool is_newer = false;
    for (size_t i = 0; i < inputs.count && !is_newer; i++) {
        is_newer = graph_mtime(m, m->nodes.items[inputs.items[i]].path) > written;
    }
    build_log_free(&log);
    return is_newer;
}

void needed_read_ninja(needed_programs *n, const char *dir, const invocation *call)
{
    ninja_reader r = {.collector = {.result = n, .dir = dir}};
    buf error = {0};
    manifest *m = manifest_load_observed(dir, call->file, os_is_windows() ? MANIFEST_WINDOWS : MANIFEST_POSIX,
                                         (command_observer){see_command, &r.collector}, &error);
    if (m) {
        plan *p = plan_new(m, call);
        r.manifest = m;
        r.plan = p;
        r.changes = mem_alloc(m->edges.count, sizeof *r.changes);
        add_steps(&r);
        n->is_regenerated = manifest_find_output(m, slice_of(call->file)) != NO_INDEX;
        n->is_out_of_date = n->is_regenerated && is_out_of_date(m, call->file);
        free(r.changes);
        plan_free(p);
    }

    collector_end(&r.collector, m != NULL);
    manifest_free(m);
    buf_free(&error);
}
