#include "core/timing/timeline.h"

#include "core/timing/heap.h"

static uint32_t parent_of(const run_model *model, uint32_t step)
{
    return model->jobs.items[model->steps.items[step].job].parent;
}

/* Goes through the starts and ends in order of time. */
typedef struct {
    timeline *t;
    const run_model *model;
    int64_t now_ms;
    heap ends;
    heap free_lanes;

    /* `credit` is what one step would have been given had it been counted from the run's start, so a step's
     * share is a difference of two of its values. */
    double credit;
    uint32_t counted;
    uint32_t *holds; /* by step: one unless it is running, and one for each nested step that is */

    /* Each step's longest chain. Steps have one more than their index here, so that zero is none. */
    int64_t *length_ms;
    uint32_t *before;
    uint32_t *best_under; /* by the step that ran them: the best of the steps that have ended */
    uint32_t *job_before; /* by job: the best of those when its first step started, plus one */
    uint32_t *edge_best;  /* by edge that has no step: the best behind it, plus one */
    bool *has_graph;      /* by job */
    index_list pending;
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

/* Of equals, the later step, so that the chain takes in a last step of no length. */
static uint32_t better(const sweep *s, uint32_t a, uint32_t b)
{
    return s->length_ms[b] > s->length_ms[a] || (s->length_ms[b] == s->length_ms[a] && b > a) ? b : a;
}

/* Looks through phony and up-to-date edges, which may be nested deeper than a stack could go. */
static uint32_t best_behind(sweep *s, uint32_t edge)
{
    const run_edge *edges = s->model->edges.items;
    VEC_PUSH(&s->pending, edge);
    while (s->pending.count) {
        const size_t count = s->pending.count;
        const uint32_t at = s->pending.items[count - 1];
        uint32_t best = 0;
        for (uint32_t i = 0; !s->edge_best[at] && i < edges[at].dependency_count; i++) {
            const uint32_t other = edges[at].dependencies[i];
            if (edges[other].step != NO_INDEX) {
                /* One that has not been reached yet did not come first, whatever the graph says. */
                if (s->before[edges[other].step + 1] != NO_INDEX) {
                    best = better(s, best, edges[other].step + 1);
                }
            } else if (s->edge_best[other]) {
                best = better(s, best, s->edge_best[other] - 1);
            } else {
                VEC_PUSH(&s->pending, other);
            }
        }

        if (s->pending.count == count) {
            if (!s->edge_best[at]) {
                s->edge_best[at] = best + 1;
            }
            s->pending.count--;
        }
    }
    return s->edge_best[edge] - 1;
}

static void extend(sweep *s, uint32_t index)
{
    const run_step *step = &s->model->steps.items[index];
    uint32_t before = s->best_under[parent_of(s->model, index) + 1];
    if (s->has_graph[step->job] && step->edge != NO_INDEX) {
        if (!s->job_before[step->job]) {
            s->job_before[step->job] = before + 1;
        }
        before = better(s, s->job_before[step->job] - 1, best_behind(s, step->edge));
    }
    s->before[index + 1] = before;
    s->length_ms[index + 1] =
        MIN_OF(s->length_ms[before], INT64_MAX / 2) + s->t->steps.items[index].end_ms - step->start_ms;
}

static void end_until(sweep *s, int64_t ms)
{
    while (s->ends.count && s->ends.items[0].key <= ms) {
        const heap_item ended = heap_pop(&s->ends);
        const uint32_t parent = parent_of(s->model, ended.index);
        move_to(s, ended.key);
        hold(s, ended.index);
        release(s, parent);
        heap_push(&s->free_lanes, s->t->steps.items[ended.index].lane, 0);
        s->best_under[parent + 1] = better(s, s->best_under[parent + 1], ended.index + 1);
    }
}

static void start(sweep *s, uint32_t step)
{
    timeline_step *placed = &s->t->steps.items[step];
    end_until(s, s->model->steps.items[step].start_ms);
    move_to(s, s->model->steps.items[step].start_ms);
    release(s, step);
    hold(s, parent_of(s->model, step));
    extend(s, step);

    placed->lane = s->free_lanes.count ? (uint32_t)heap_pop(&s->free_lanes).key : s->t->lanes++;
    heap_push(&s->ends, placed->end_ms, step);
    VEC_PUSH(&s->t->by_start, step);
}

static void find_critical_path(sweep *s)
{
    timeline *t = s->t;
    t->critical_ms = s->length_ms[s->best_under[0]];

    /* A chain goes on the stack from its end, so it comes off in order. */
    for (uint32_t owner = 0;;) {
        for (uint32_t at = s->best_under[owner]; at; at = s->before[at]) {
            VEC_PUSH(&s->pending, at);
        }
        if (s->pending.count == 0) {
            break;
        }
        owner = s->pending.items[--s->pending.count];
        VEC_PUSH(&t->critical, owner - 1);
        t->steps.items[owner - 1].is_critical = true;
        t->is_inferred |= !s->has_graph[s->model->steps.items[owner - 1].job];
    }
}

void timeline_find(timeline *t, const run_model *model, int64_t now_ms)
{
    const size_t count = model->steps.count + 1;
    arena memory = {0};
    sweep s = {t,
               model,
               .holds = arena_alloc(&memory, count, sizeof *s.holds),
               .length_ms = arena_alloc(&memory, count, sizeof *s.length_ms),
               .before = arena_alloc(&memory, count, sizeof *s.before),
               .best_under = arena_alloc(&memory, count, sizeof *s.best_under),
               .job_before = arena_alloc(&memory, model->jobs.count + 1, sizeof *s.job_before),
               .edge_best = arena_alloc(&memory, model->edges.count + 1, sizeof *s.edge_best),
               .has_graph = arena_alloc(&memory, model->jobs.count + 1, sizeof *s.has_graph)};
    for (size_t i = 0; i < model->edges.count; i++) {
        const uint32_t job = model->edges.items[i].job;
        s.has_graph[job] = model_job_has_manifest(&model->jobs.items[job]);
    }

    heap starts = {0};
    timeline_free(t);
    t->wall_ms = MAX_OF(now_ms, 0);
    for (uint32_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        const int64_t end = MAX_OF(step->state == STEP_RUNNING ? now_ms : step->end_ms, step->start_ms);
        VEC_PUSH(&t->steps, ((timeline_step){.end_ms = end}));
        VEC_PUSH(&starts, ((heap_item){step->start_ms, i}));
        t->wall_ms = MAX_OF(t->wall_ms, end);
        s.holds[i] = 1;
        s.before[i + 1] = NO_INDEX;
    }

    heap_sort(&starts);
    for (size_t i = 0; i < starts.count; i++) {
        start(&s, starts.items[i].index);
    }
    end_until(&s, INT64_MAX);
    find_critical_path(&s);

    VEC_FREE(&starts);
    VEC_FREE(&s.ends);
    VEC_FREE(&s.free_lanes);
    VEC_FREE(&s.pending);
    arena_free(&memory);
}

void timeline_free(timeline *t)
{
    VEC_FREE(&t->steps);
    VEC_FREE(&t->by_start);
    VEC_FREE(&t->critical);
    *t = (timeline){0};
}
