#include "core/timing/schedule.h"

#include "core/timing/heap.h"
#include "core/tools/invocation.h"

enum { LONGEST_LAUNCH_MS = 50, FEWEST_RECENT = 32 };

/* A pass-through edge takes no time, but waits for another. */
typedef enum { EDGE_DONE, EDGE_PASS_THROUGH, EDGE_LEFT, EDGE_BLOCKED } edge_status;

/* NO_INDEX for one outside the graph, which only a damaged journal has. */
static uint32_t dependency(const schedule *s, uint32_t edge, uint32_t position)
{
    const uint32_t index = s->edges[edge].dependencies[position];
    return index >= s->first ? index - s->first : NO_INDEX;
}

static bool is_pending(const schedule *s, uint32_t edge)
{
    return edge != NO_INDEX && (s->status[edge] == EDGE_PASS_THROUGH || s->status[edge] == EDGE_LEFT);
}

bool schedule_is_left(const schedule *s, uint32_t edge)
{
    return s->status[edge] == EDGE_LEFT;
}

/* `worst` is of its dependencies. */
static edge_status status_of(const schedule *s, const run_edge *edge, uint8_t worst)
{
    if (edge->state == STEP_RUNNING) {
        return EDGE_LEFT;
    }
    if (edge->state > STEP_RUNNING) {
        return edge->state == STEP_SUCCEEDED ? EDGE_DONE : EDGE_BLOCKED;
    }

    if (worst == EDGE_BLOCKED || s->is_stopping) {
        return EDGE_BLOCKED;
    }
    return edge->state == STEP_WAITING ? EDGE_LEFT : MIN_OF(worst, EDGE_PASS_THROUGH);
}

static bool waits(const schedule *s, uint32_t edge)
{
    return is_pending(s, edge) && s->edges[edge].state != STEP_RUNNING;
}

static void link_edges(schedule *s)
{
    for (uint32_t i = s->count; i-- > 0;) {
        s->chain[i] += !s->edges[i].phony;
        for (uint32_t at = 0; at < s->edges[i].dependency_count; at++) {
            const uint32_t other = dependency(s, i, at);
            if (other != NO_INDEX) {
                s->chain[other] = MAX_OF(s->chain[other], s->chain[i]);
                s->user_start[other] += waits(s, i) && is_pending(s, other);
            }
        }
    }

    for (uint32_t i = 0; i < s->count; i++) {
        s->user_start[i + 1] += s->user_start[i];
    }
    s->users = arena_alloc(&s->memory, s->user_start[s->count], sizeof *s->users);
    for (uint32_t i = 0; i < s->count; i++) {
        for (uint32_t at = 0; waits(s, i) && at < s->edges[i].dependency_count; at++) {
            if (is_pending(s, dependency(s, i, at))) {
                s->users[--s->user_start[dependency(s, i, at)]] = i;
            }
        }
    }
}

/* Goes forward, since an edge's dependencies come before it. */
static void find_states(schedule *s, const run_model *model)
{
    for (uint32_t i = 0; i < s->count; i++) {
        uint8_t worst = EDGE_DONE;
        for (uint32_t at = 0; at < s->edges[i].dependency_count; at++) {
            const uint32_t other = dependency(s, i, at);
            if (other != NO_INDEX) {
                const uint32_t step = s->edges[other].step;
                const int64_t end_ms =
                    step == NO_INDEX ? s->ready_ms[other] : model->steps.items[step].end_ms;
                s->ready_ms[i] = s->status[other] == EDGE_DONE ? MAX_OF(s->ready_ms[i], end_ms) : INT64_MAX;
                worst = MAX_OF(worst, s->status[other]);
            }
        }
        s->status[i] = (uint8_t)status_of(s, &s->edges[i], worst);
    }
}

/* Positive if starting `first` before `second` suggests "longest chain first", negative if it suggests
 * manifest order. */
static int32_t vote(const schedule *s, const run_step *first, const run_step *second)
{
    const uint32_t a = first->edge - s->first;
    const uint32_t b = second->edge - s->first;
    if (a >= s->count || b >= s->count || s->ready_ms[b] > first->start_ms || s->edges[b].pool ||
        s->chain[a] == s->chain[b]) {
        return 0;
    }
    return (s->chain[a] > s->chain[b]) - (s->edges[a].serial < s->edges[b].serial);
}

typedef struct {
    int64_t first_start_ms;
    uint32_t peak;
    uint32_t recent_peak;
} observed_steps;

static observed_steps observe_steps(schedule *s, const run_model *model, uint32_t job)
{
    observed_steps seen = {UNKNOWN, 0, 0};
    heap ends = {0};
    const run_step *previous = NULL;
    int64_t votes = 0;
    int64_t launches = 0;
    int64_t launch_ms = 0;
    int64_t to_come = model->jobs.items[job].started;

    for (uint32_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        if (step->job != job || (step->flags & EVENT_UNCOUNTED)) {
            continue;
        }

        int64_t gap = INT64_MAX;
        while (ends.count && ends.items[0].key <= step->start_ms) {
            gap = step->start_ms - heap_pop(&ends).key;
        }
        if (gap <= LONGEST_LAUNCH_MS) {
            launches++;
            launch_ms += gap;
        }

        heap_push(&ends, step->state == STEP_RUNNING ? INT64_MAX : step->end_ms, i);
        seen.peak = MAX_OF(seen.peak, (uint32_t)ends.count);
        if (--to_come < FEWEST_RECENT + (int64_t)seen.peak) {
            seen.recent_peak = MAX_OF(seen.recent_peak, (uint32_t)ends.count);
        }

        if (previous) {
            votes += vote(s, previous, step);
        } else {
            seen.first_start_ms = step->start_ms;
        }
        previous = step;
    }

    s->launch_us = launches ? launch_ms * 1000 / launches : 0;
    s->longest_first = votes >= 0;
    VEC_FREE(&ends);
    return seen;
}

/* To ninja, zero means no limit. */
static uint32_t option_limit(const char *value, uint32_t usual)
{
    slice text = slice_of(value);
    int64_t number = 0;
    if (!slice_take_number(&text, &number)) {
        return usual;
    }
    return number == 0 ? INT32_MAX : (uint32_t)MIN_OF(number, INT32_MAX);
}

void schedule_init(schedule *s, const run_model *model, uint32_t job, edge_range *range, int64_t now_ms)
{
    const uint32_t count = range->end - range->first;
    *s = (schedule){.edges = model->edges.items + range->first, .first = range->first, .count = count};
    s->status = arena_alloc(&s->memory, count, sizeof *s->status);
    s->ready_ms = arena_alloc(&s->memory, count, sizeof *s->ready_ms);
    s->chain = arena_alloc(&s->memory, count, sizeof *s->chain);
    s->user_start = arena_alloc(&s->memory, (size_t)count + 1, sizeof *s->user_start);

    uint32_t failures = 0;
    for (size_t i = 0; i < model->failed.count; i++) {
        failures += model->steps.items[model->failed.items[i]].job == job;
    }
    invocation call = invocation_parse(model->jobs.items[job].arguments);
    s->is_stopping = failures >= option_limit(call.failures, 1);
    find_states(s, model);
    link_edges(s);

    const observed_steps seen = observe_steps(s, model, job);
    /* A load limit or a jobserver shows only in what ninja does. Without the tap, short steps go unseen. */
    const bool shows_limit = seen.peak && !(model->jobs.items[job].flags & EVENT_APPROXIMATE);
    for (uint32_t i = 0; shows_limit && i < count; i++) {
        if (s->edges[i].state == STEP_WAITING && !s->edges[i].pool &&
            MAX_OF(s->ready_ms[i], seen.first_start_ms) <= now_ms - SCHEDULE_HELD_MS) {
            range->seen_limit = seen.recent_peak;
        }
    }

    const uint32_t processors = os_usable_processors();
    const uint32_t allowed = option_limit(call.jobs, processors + MIN_OF(MAX_OF(processors, 2) - 1, 2));
    s->slots = MAX_OF(range->seen_limit ? range->seen_limit : allowed, MAX_OF(seen.recent_peak, 1));
    invocation_free(&call);
}

typedef struct {
    uint32_t used;
    heap delayed;
} pool_use;

typedef struct {
    const schedule *s;
    uint32_t *unmet;
    VEC(pool_use) pools;
    heap ready;
    heap running; /* by the microsecond of their end */
    index_list done;
} simulation;

static pool_use *pool_of(simulation *sim, uint32_t edge)
{
    const uint32_t pool = sim->s->edges[edge].pool;
    while (sim->pools.count <= pool) {
        VEC_PUSH(&sim->pools, (pool_use){0});
    }
    return &sim->pools.items[pool];
}

/* As in ninja, a step takes its place in a pool when it is queued, and not when it starts. */
static void admit(simulation *sim, uint32_t edge)
{
    pool_use *pool = pool_of(sim, edge);
    for (; pool->delayed.count && pool->used < sim->s->edges[edge].pool_depth; pool->used++) {
        const heap_item next = heap_pop(&pool->delayed);
        heap_push(&sim->ready, next.key, next.index);
    }
}

static void enqueue(simulation *sim, uint32_t edge)
{
    const schedule *s = sim->s;
    const int64_t rank =
        (int64_t)s->edges[edge].serial - (s->longest_first ? (int64_t)s->chain[edge] << 32 : 0);
    if (!schedule_is_left(s, edge)) {
        VEC_PUSH(&sim->done, edge);
    } else {
        heap_push(s->edges[edge].pool ? &pool_of(sim, edge)->delayed : &sim->ready, rank, edge);
    }
}

static void release_users(simulation *sim)
{
    const schedule *s = sim->s;
    while (sim->done.count) {
        const uint32_t edge = sim->done.items[--sim->done.count];
        for (uint32_t at = s->user_start[edge]; at < s->user_start[edge + 1]; at++) {
            if (--sim->unmet[s->users[at]] == 0) {
                enqueue(sim, s->users[at]);
                admit(sim, s->users[at]);
            }
        }
    }
}

int64_t schedule_simulate(const schedule *s, const uint32_t *left_ms)
{
    simulation sim = {.s = s, .unmet = mem_alloc(s->count, sizeof *sim.unmet)};
    int64_t now_us = 0;

    for (uint32_t at = 0; at < s->user_start[s->count]; at++) {
        sim.unmet[s->users[at]]++;
    }
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->edges[i].state == STEP_RUNNING) {
            heap_push(&sim.running, (int64_t)left_ms[i] * 1000, i);
            pool_of(&sim, i)->used++;
        } else if (is_pending(s, i) && sim.unmet[i] == 0) {
            enqueue(&sim, i);
        }
    }
    for (uint32_t i = 0; i < s->count; i++) {
        admit(&sim, i);
    }

    for (;;) {
        release_users(&sim);
        while (sim.ready.count && sim.running.count < s->slots) {
            const uint32_t edge = heap_pop(&sim.ready).index;
            heap_push(&sim.running,
                      MIN_OF(now_us, INT64_MAX / 2) + s->launch_us + (int64_t)left_ms[edge] * 1000, edge);
        }
        if (sim.running.count == 0) {
            break;
        }

        const heap_item ended = heap_pop(&sim.running);
        now_us = ended.key;
        pool_of(&sim, ended.index)->used--;
        admit(&sim, ended.index);
        VEC_PUSH(&sim.done, ended.index);
    }

    for (size_t i = 0; i < sim.pools.count; i++) {
        VEC_FREE(&sim.pools.items[i].delayed);
    }
    VEC_FREE(&sim.pools);
    VEC_FREE(&sim.ready);
    VEC_FREE(&sim.running);
    VEC_FREE(&sim.done);
    free(sim.unmet);
    return now_us / 1000;
}
