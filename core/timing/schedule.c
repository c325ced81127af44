#include "core/timing/schedule.h"

#include "core/timing/heap.h"
#include "core/tools/invocation.h"

enum { LONGEST_LAUNCH_MS = 50, FEWEST_RECENT = 32 };

/* An edge that is passing takes no time, but has something to wait for. */
typedef enum { STANDING_DONE, STANDING_PASSING, STANDING_LEFT, STANDING_BLOCKED } standing;

/* NO_INDEX for one outside the graph, which only a damaged journal has. */
static uint32_t dependency(const schedule *s, uint32_t edge, uint32_t position)
{
    const uint32_t index = s->edges[edge].dependencies[position];
    return index >= s->first ? index - s->first : NO_INDEX;
}

static bool is_pending(const schedule *s, uint32_t edge)
{
    return edge != NO_INDEX && (s->standing[edge] == STANDING_PASSING || s->standing[edge] == STANDING_LEFT);
}

bool schedule_is_left(const schedule *s, uint32_t edge)
{
    return s->standing[edge] == STANDING_LEFT;
}

static standing standing_of(const schedule *s, uint32_t index)
{
    const run_edge *edge = &s->edges[index];
    if (edge->state >= STEP_RUNNING) {
        return edge->state == STEP_RUNNING     ? STANDING_LEFT
               : edge->state == STEP_SUCCEEDED ? STANDING_DONE
                                               : STANDING_BLOCKED;
    }
    standing worst = STANDING_DONE;
    for (uint32_t i = 0; i < edge->dependency_count; i++) {
        const uint32_t other = dependency(s, index, i);
        worst = other == NO_INDEX ? worst : MAX_OF(worst, (standing)s->standing[other]);
    }
    if (worst == STANDING_BLOCKED || s->is_stopping) {
        return STANDING_BLOCKED;
    }
    return edge->state == STEP_WAITING ? STANDING_LEFT : MIN_OF(worst, STANDING_PASSING);
}

static bool waits(const schedule *s, uint32_t edge)
{
    return is_pending(s, edge) && s->edges[edge].state != STEP_RUNNING;
}

static void link_edges(schedule *s)
{
    for (uint32_t i = 0; i < s->count; i++) {
        s->standing[i] = (uint8_t)standing_of(s, i);
    }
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
    s->users = mem_alloc(s->user_start[s->count], sizeof *s->users);
    for (uint32_t i = 0; i < s->count; i++) {
        for (uint32_t at = 0; waits(s, i) && at < s->edges[i].dependency_count; at++) {
            if (is_pending(s, dependency(s, i, at))) {
                s->users[--s->user_start[dependency(s, i, at)]] = i;
            }
        }
    }
}

/* When each edge's dependencies were all done; INT64_MAX if they are not yet. */
static int64_t *find_ready_times(const schedule *s, const run_model *model)
{
    int64_t *ready = mem_alloc(s->count, sizeof *ready);
    for (uint32_t i = 0; i < s->count; i++) {
        for (uint32_t at = 0; at < s->edges[i].dependency_count; at++) {
            const uint32_t other = dependency(s, i, at);
            if (other != NO_INDEX) {
                const uint32_t step = s->edges[other].step;
                const int64_t done = s->standing[other] != STANDING_DONE ? INT64_MAX
                                     : step != NO_INDEX                  ? model->steps.items[step].end_ms
                                                                         : ready[other];
                ready[i] = MAX_OF(ready[i], done);
            }
        }
    }
    return ready;
}

/* Positive if starting `first` before `second` speaks for the longest chain first, negative if against. */
static int32_t vote(const schedule *s, const int64_t *ready, const run_step *first, const run_step *second)
{
    const uint32_t a = first->edge - s->first;
    const uint32_t b = second->edge - s->first;
    if (a >= s->count || b >= s->count || ready[b] > first->start_ms || s->edges[b].pool ||
        s->chain[a] == s->chain[b]) {
        return 0;
    }
    return (s->chain[a] > s->chain[b]) - (s->edges[a].serial < s->edges[b].serial);
}

typedef struct {
    int64_t first_start_ms;
    uint32_t peak;
    uint32_t recent_peak;
} sightings;

static sightings watch_steps(schedule *s, const run_model *model, uint32_t job, const int64_t *ready)
{
    sightings seen = {UNKNOWN, 0, 0};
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
        launches += gap <= LONGEST_LAUNCH_MS;
        launch_ms += gap <= LONGEST_LAUNCH_MS ? gap : 0;
        heap_push(&ends, step->state == STEP_RUNNING ? INT64_MAX : step->end_ms, i);
        seen.peak = MAX_OF(seen.peak, (uint32_t)ends.count);
        if (--to_come < FEWEST_RECENT + (int64_t)seen.peak) {
            seen.recent_peak = MAX_OF(seen.recent_peak, (uint32_t)ends.count);
        }
        seen.first_start_ms = previous ? seen.first_start_ms : step->start_ms;
        votes += previous ? vote(s, ready, previous, step) : 0;
        previous = step;
    }
    s->launch_us = launches ? launch_ms * 1000 / launches : 0;
    s->longest_first = votes >= 0;
    VEC_FREE(&ends);
    return seen;
}

static bool is_holding_back(const schedule *s, const int64_t *ready, int64_t since_ms, int64_t now_ms)
{
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->edges[i].state == STEP_WAITING && !s->edges[i].pool &&
            MAX_OF(ready[i], since_ms) <= now_ms - SCHEDULE_HELD_MS) {
            return true;
        }
    }
    return false;
}

/* To ninja, zero means no limit. */
static uint32_t option_limit(const char *value, uint32_t usual)
{
    slice text = slice_of(value);
    int64_t number = 0;
    return !slice_take_number(&text, &number)  ? usual
           : number == 0 || number > INT32_MAX ? INT32_MAX
                                               : (uint32_t)number;
}

void schedule_init(schedule *s, const run_model *model, uint32_t job, edge_range range, int64_t now_ms,
                   uint32_t *limit)
{
    const uint32_t count = range.end - range.first;
    *s = (schedule){.edges = model->edges.items + range.first,
                    .first = range.first,
                    .count = count,
                    .standing = mem_alloc(count, sizeof *s->standing),
                    .chain = mem_alloc(count, sizeof *s->chain),
                    .user_start = mem_alloc((size_t)count + 1, sizeof *s->user_start)};
    uint32_t failures = 0;
    for (size_t i = 0; i < model->failed.count; i++) {
        failures += model->steps.items[model->failed.items[i]].job == job;
    }
    invocation call = invocation_parse(model->jobs.items[job].arguments);
    s->is_stopping = failures >= option_limit(call.failures, 1);
    link_edges(s);

    int64_t *ready = find_ready_times(s, model);
    const sightings seen = watch_steps(s, model, job, ready);
    /* A load limit or a jobserver shows only in what ninja does. Without the tap, short steps go unseen. */
    if (seen.peak && !(model->jobs.items[job].flags & EVENT_APPROXIMATE) &&
        is_holding_back(s, ready, seen.first_start_ms, now_ms)) {
        *limit = seen.recent_peak;
    }
    const uint32_t processors = os_usable_processors();
    const uint32_t allowed = option_limit(call.jobs, processors + MIN_OF(MAX_OF(processors, 2) - 1, 2));
    s->slots = MAX_OF(*limit ? *limit : allowed, MAX_OF(seen.recent_peak, 1));
    invocation_free(&call);
    free(ready);
}

void schedule_free(schedule *s)
{
    free(s->standing);
    free(s->chain);
    free(s->user_start);
    free(s->users);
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
} rehearsal;

static pool_use *pool_of(rehearsal *play, uint32_t edge)
{
    const uint32_t pool = play->s->edges[edge].pool;
    while (play->pools.count <= pool) {
        VEC_PUSH(&play->pools, (pool_use){0});
    }
    return &play->pools.items[pool];
}

/* As in ninja, a step takes its place in a pool when it is queued, and not when it starts. */
static void admit(rehearsal *play, uint32_t edge)
{
    pool_use *pool = pool_of(play, edge);
    for (; pool->delayed.count && pool->used < play->s->edges[edge].pool_depth; pool->used++) {
        const heap_item next = heap_pop(&pool->delayed);
        heap_push(&play->ready, next.key, next.index);
    }
}

static void offer(rehearsal *play, uint32_t edge)
{
    const schedule *s = play->s;
    const int64_t rank =
        (int64_t)s->edges[edge].serial - (s->longest_first ? (int64_t)s->chain[edge] << 32 : 0);
    if (!schedule_is_left(s, edge)) {
        VEC_PUSH(&play->done, edge);
    } else {
        heap_push(s->edges[edge].pool ? &pool_of(play, edge)->delayed : &play->ready, rank, edge);
    }
}

static void release_users(rehearsal *play)
{
    const schedule *s = play->s;
    while (play->done.count) {
        const uint32_t edge = play->done.items[--play->done.count];
        for (uint32_t at = s->user_start[edge]; at < s->user_start[edge + 1]; at++) {
            if (--play->unmet[s->users[at]] == 0) {
                offer(play, s->users[at]);
                admit(play, s->users[at]);
            }
        }
    }
}

static void set_stage(rehearsal *play, const uint32_t *left_ms)
{
    const schedule *s = play->s;
    for (uint32_t at = 0; at < s->user_start[s->count]; at++) {
        play->unmet[s->users[at]]++;
    }
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->edges[i].state == STEP_RUNNING) {
            heap_push(&play->running, (int64_t)left_ms[i] * 1000, i);
            pool_of(play, i)->used++;
        } else if (is_pending(s, i) && play->unmet[i] == 0) {
            offer(play, i);
        }
    }
    for (uint32_t i = 0; i < s->count; i++) {
        admit(play, i);
    }
}

int64_t schedule_play(const schedule *s, const uint32_t *left_ms)
{
    rehearsal play = {.s = s, .unmet = mem_alloc(s->count, sizeof *play.unmet)};
    int64_t now_us = 0;
    for (set_stage(&play, left_ms);;) {
        release_users(&play);
        while (play.ready.count && play.running.count < s->slots) {
            const uint32_t edge = heap_pop(&play.ready).index;
            heap_push(&play.running,
                      MIN_OF(now_us, INT64_MAX / 2) + s->launch_us + (int64_t)left_ms[edge] * 1000, edge);
        }
        if (play.running.count == 0) {
            break;
        }
        const heap_item ended = heap_pop(&play.running);
        now_us = ended.key;
        pool_of(&play, ended.index)->used--;
        admit(&play, ended.index);
        VEC_PUSH(&play.done, ended.index);
    }
    for (size_t i = 0; i < play.pools.count; i++) {
        VEC_FREE(&play.pools.items[i].delayed);
    }
    VEC_FREE(&play.pools);
    VEC_FREE(&play.ready);
    VEC_FREE(&play.running);
    VEC_FREE(&play.done);
    free(play.unmet);
    return now_us / 1000;
}
