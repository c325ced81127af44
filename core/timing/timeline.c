#include "core/timing/timeline.h"

#include "core/timing/heap.h"

static uint32_t parent_of(const run_model *model, uint32_t step)
{
    return model->jobs.items[model->steps.items[step].job].parent;
}

/* Goes through the starts and ends in order of time. `credit` is what one step would have been given had it
 * been counted from the run's start, so a step's share is a difference of two of its values. */
typedef struct {
    timeline *t;
    const run_model *model;
    uint32_t *holds; /* by step: one unless it is running, and one for each nested step that is */
    uint32_t counted;
    int64_t now_ms;
    double credit;
    heap ends;
    heap free_lanes;
} sweep;

static void move_to(sweep *s, int64_t ms)
{
    if (s->counted) {
        s->credit += (double)(ms - s->now_ms) / s->counted;
        s->t->busy_ms += ms - s->now_ms;
        s->t->work_ms += MIN_OF(ms - s->now_ms, INT32_MAX) * s->counted;
    }
    s->now_ms = ms;
}

static void hold(sweep *s, uint32_t step)
{
    if (step != NO_INDEX && s->holds[step]++ == 0) {
        s->t->steps.items[step].share_ms += s->credit;
        s->counted--;
    }
}

static void release(sweep *s, uint32_t step)
{
    if (step != NO_INDEX && --s->holds[step] == 0) {
        s->t->steps.items[step].share_ms -= s->credit;
        s->counted++;
    }
}

static void end_until(sweep *s, int64_t ms)
{
    while (s->ends.count && s->ends.items[0].key <= ms) {
        const heap_item ended = heap_pop(&s->ends);
        move_to(s, ended.key);
        hold(s, ended.index);
        release(s, parent_of(s->model, ended.index));
        heap_push(&s->free_lanes, s->t->steps.items[ended.index].lane, 0);
    }
}

static void find_shares_and_lanes(timeline *t, const run_model *model)
{
    sweep s = {.t = t, .model = model, .holds = mem_alloc(t->steps.count, sizeof *s.holds)};
    for (size_t i = 0; i < t->steps.count; i++) {
        s.holds[i] = 1;
    }

    for (size_t i = 0; i < t->by_start.count; i++) {
        const uint32_t step = t->by_start.items[i];
        end_until(&s, model->steps.items[step].start_ms);
        move_to(&s, model->steps.items[step].start_ms);
        release(&s, step);
        hold(&s, parent_of(model, step));
        t->steps.items[step].lane = s.free_lanes.count ? (uint32_t)heap_pop(&s.free_lanes).key : t->lanes++;
        heap_push(&s.ends, t->steps.items[step].end_ms, step);
    }
    end_until(&s, INT64_MAX);

    VEC_FREE(&s.ends);
    VEC_FREE(&s.free_lanes);
    free(s.holds);
}

/* Each step's longest chain. Steps have one more than their index here, so that zero is none. */
typedef struct {
    const timeline *t;
    const run_model *model;
    int64_t *length_ms;
    uint32_t *before;
    uint32_t *best_under; /* by the step that ran them: the best of the steps that have ended */
    uint32_t *job_before; /* by job: the best of those when its first step started, plus one */
    uint32_t *edge_best;  /* by edge that has no step: the best behind it, plus one */
    bool *has_graph;      /* by job */
    index_list pending;
} chains;

/* Of equals, the later step, so that the chain takes in a last step of no length. */
static uint32_t better(const chains *c, uint32_t a, uint32_t b)
{
    return c->length_ms[b] > c->length_ms[a] || (c->length_ms[b] == c->length_ms[a] && b > a) ? b : a;
}

/* Looks through phony and up-to-date edges, which may be nested deeper than a stack could go. */
static uint32_t best_behind(chains *c, uint32_t edge)
{
    const run_edge *edges = c->model->edges.items;
    VEC_PUSH(&c->pending, edge);
    while (c->pending.count) {
        const size_t count = c->pending.count;
        const uint32_t at = c->pending.items[count - 1];
        uint32_t best = 0;
        for (uint32_t i = 0; !c->edge_best[at] && i < edges[at].dependency_count; i++) {
            const uint32_t other = edges[at].dependencies[i];
            if (edges[other].step != NO_INDEX) {
                /* One that has not been reached yet did not come first, whatever the graph says. */
                if (c->before[edges[other].step + 1] != NO_INDEX) {
                    best = better(c, best, edges[other].step + 1);
                }
            } else if (c->edge_best[other]) {
                best = better(c, best, c->edge_best[other] - 1);
            } else {
                VEC_PUSH(&c->pending, other);
            }
        }

        if (c->pending.count == count) {
            if (!c->edge_best[at]) {
                c->edge_best[at] = best + 1;
            }
            c->pending.count--;
        }
    }
    return c->edge_best[edge] - 1;
}

static void extend(chains *c, uint32_t index)
{
    const run_step *step = &c->model->steps.items[index];
    uint32_t before = c->best_under[parent_of(c->model, index) + 1];
    if (c->has_graph[step->job] && step->edge != NO_INDEX) {
        if (!c->job_before[step->job]) {
            c->job_before[step->job] = before + 1;
        }
        before = better(c, c->job_before[step->job] - 1, best_behind(c, step->edge));
    }
    c->before[index + 1] = before;
    c->length_ms[index + 1] =
        MIN_OF(c->length_ms[before], INT64_MAX / 2) + c->t->steps.items[index].end_ms - step->start_ms;
}

static void end_chains_until(chains *c, heap *ends, int64_t ms)
{
    while (ends->count && ends->items[0].key <= ms) {
        const uint32_t ended = heap_pop(ends).index;
        uint32_t *best = &c->best_under[parent_of(c->model, ended) + 1];
        *best = better(c, *best, ended + 1);
    }
}

static void find_chains(chains *c)
{
    heap ends = {0};
    for (size_t i = 0; i < c->t->by_start.count; i++) {
        const uint32_t step = c->t->by_start.items[i];
        end_chains_until(c, &ends, c->model->steps.items[step].start_ms);
        extend(c, step);
        heap_push(&ends, c->t->steps.items[step].end_ms, step);
    }
    end_chains_until(c, &ends, INT64_MAX);
    VEC_FREE(&ends);
}

static void find_critical_path(timeline *t, const run_model *model)
{
    const size_t count = t->steps.count + 1;
    arena memory = {0};
    chains c = {t,
                model,
                arena_alloc(&memory, count, sizeof *c.length_ms),
                arena_alloc(&memory, count, sizeof *c.before),
                arena_alloc(&memory, count, sizeof *c.best_under),
                arena_alloc(&memory, model->jobs.count + 1, sizeof *c.job_before),
                arena_alloc(&memory, model->edges.count + 1, sizeof *c.edge_best),
                arena_alloc(&memory, model->jobs.count + 1, sizeof *c.has_graph),
                {0}};

    for (size_t i = 0; i < count; i++) {
        c.before[i] = NO_INDEX;
    }
    for (size_t i = 0; i < model->edges.count; i++) {
        c.has_graph[model->edges.items[i].job] =
            model_job_has_manifest(&model->jobs.items[model->edges.items[i].job]);
    }

    find_chains(&c);
    t->critical_ms = c.length_ms[c.best_under[0]];

    /* A chain goes on the stack from its end, so it comes off in order. */
    for (uint32_t owner = 0;;) {
        for (uint32_t at = c.best_under[owner]; at; at = c.before[at]) {
            VEC_PUSH(&c.pending, at);
        }
        if (c.pending.count == 0) {
            break;
        }
        owner = c.pending.items[--c.pending.count];
        VEC_PUSH(&t->critical, owner - 1);
        t->steps.items[owner - 1].is_critical = true;
        t->is_inferred |= !c.has_graph[model->steps.items[owner - 1].job];
    }
    VEC_FREE(&c.pending);
    arena_free(&memory);
}

void timeline_find(timeline *t, const run_model *model, int64_t now_ms)
{
    heap starts = {0};
    timeline_free(t);
    t->wall_ms = MAX_OF(now_ms, 0);
    VEC_RESERVE(&t->steps, model->steps.count);
    VEC_RESERVE(&t->by_start, model->steps.count);
    VEC_RESERVE(&starts, model->steps.count);

    for (uint32_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        const int64_t end = MAX_OF(step->state == STEP_RUNNING ? now_ms : step->end_ms, step->start_ms);
        VEC_PUSH(&t->steps, ((timeline_step){.end_ms = end}));
        VEC_PUSH(&starts, ((heap_item){step->start_ms, i}));
        t->wall_ms = MAX_OF(t->wall_ms, end);
    }

    heap_sort(&starts);
    for (size_t i = 0; i < starts.count; i++) {
        VEC_PUSH(&t->by_start, starts.items[i].index);
    }
    VEC_FREE(&starts);

    find_shares_and_lanes(t, model);
    find_critical_path(t, model);
}

void timeline_free(timeline *t)
{
    VEC_FREE(&t->steps);
    VEC_FREE(&t->by_start);
    VEC_FREE(&t->critical);
    *t = (timeline){0};
}
