/* Keeps a plan in step with the build. Each call to settle only wants edges or only prunes them,
 * so it ends even where dyndep files have made a cycle. */
#include "core/graph/planner.h"

#include <assert.h>

static plan_edge *edge_at(const plan *p, uint32_t edge)
{
    assert(edge < p->m->edges.count);
    return &p->edges[edge];
}

/* Ninja counts a restat edge's users until the edge has ended. One that the plan did not foresee had
 * ended before the plan was made, so its outputs' times have told their users already. To want them
 * all and prune them again, for each such edge, would also take quadratic time. */
static bool is_dirtying(const plan_edge *e)
{
    return e->is_dirty && (!e->is_restat || (e->is_foreseen && !e->has_succeeded));
}

/* Has the edge's users judged again. `change` is added to their counts of dirty makers. */
static void unsettle_users(plan *p, const plan_edge *e, int32_t change)
{
    for (uint32_t at = e->first_user; at != NO_INDEX; at = p->links.items[at].next_user) {
        const plan_link *link = &p->links.items[at];
        plan_edge *user = &p->edges[link->user];
        if (!link->is_order_only) {
            assert(change >= 0 || user->dirty_makers > 0);
            user->dirty_makers = (uint32_t)((int64_t)user->dirty_makers + change);
            user->needs_judging = true;
            VEC_PUSH(&p->unsettled, link->user);
        }
    }
}

static void set_done(plan *p, plan_edge *e)
{
    assert(!e->is_done);
    e->is_done = true;
    for (uint32_t at = e->first_user; at != NO_INDEX; at = p->links.items[at].next_user) {
        const uint32_t user = p->links.items[at].user;
        planner_offer_dyndep(p, user);
        assert(p->edges[user].busy_makers > 0);
        if (--p->edges[user].busy_makers == 0) {
            VEC_PUSH(&p->unsettled, user);
        }
    }
}

void planner_update(plan *p, uint32_t edge, bool is_foreseen)
{
    plan_edge *e = edge_at(p, edge);
    if (e->needs_judging && e->dirty_makers == 0 && !e->is_stale && !e->has_started) {
        e->needs_judging = false;
        e->is_stale = planner_judge(p, edge);
    }

    /* A phony edge never starts, but still makes its other users dirty. */
    const graph_edge *declared = &p->m->edges.items[edge];
    const bool can_run = !e->is_passed || declared->is_phony;
    if (e->is_dirty != (e->has_started || (can_run && (e->is_stale || e->dirty_makers)))) {
        e->is_dirty = !e->is_dirty;
        e->is_foreseen = is_foreseen;
        VEC_PUSH(&p->flipped, edge);
    }
    if (e->is_dirtying != is_dirtying(e)) {
        e->is_dirtying = !e->is_dirtying;
        unsettle_users(p, e, e->is_dirtying ? 1 : -1);
    }

    /* Until its dyndep file is loaded, nobody knows whether an edge will run. */
    const bool awaits_dyndep = declared->dyndep != NO_INDEX && !p->files.items[declared->dyndep].is_loaded;
    const bool is_idle = (!e->is_dirty || declared->is_phony) && !awaits_dyndep;
    if (!e->is_done && (e->has_succeeded || (is_idle && e->busy_makers == 0))) {
        set_done(p, e);
    }
}

static void settle(plan *p, bool is_foreseen)
{
    while (p->unsettled.count) {
        planner_update(p, p->unsettled.items[--p->unsettled.count], is_foreseen);
    }
}

/* Loads the dyndep files that have become ready, and reports the net changes. */
static void end_event(plan *p, index_list *changed)
{
    settle(p, false);
    for (size_t i = 0; i < p->dyndeps.count; i++) {
        planner_load_dyndep(p, p->dyndeps.items[i]);
        settle(p, true);
    }
    p->dyndeps.count = 0;

    for (size_t i = 0; i < p->flipped.count; i++) {
        const uint32_t edge = p->flipped.items[i];
        plan_edge *e = edge_at(p, edge);
        if (e->is_wanted != e->is_dirty && !manifest_is_phony(p->m, edge)) {
            e->is_wanted = e->is_dirty;
            assert(e->is_wanted || p->total > 0);
            p->total = e->is_wanted ? p->total + 1 : p->total - 1;
            if (changed) {
                VEC_PUSH(changed, edge);
            }
        }
    }
    p->flipped.count = 0;
    assert(p->unsettled.count == 0 && p->total <= p->m->edges.count);
}

plan *plan_new(const manifest *m, const invocation *call)
{
    plan *p = mem_alloc(1, sizeof *p);
    p->m = m;
    p->log = build_log_load(m);
    p->deps = deps_log_load(m);
    VEC_PUSH(&p->extras, (plan_extras){0});

    p->edges = mem_alloc(m->edges.count, sizeof *p->edges);
    for (size_t i = 0; i < m->edges.count; i++) {
        p->edges[i] = (plan_edge){
            .first_maker = NO_INDEX, .first_user = NO_INDEX, .is_restat = m->edges.items[i].is_restat};
    }

    VEC_RESERVE(&p->files, m->nodes.count);
    for (size_t i = 0; i < m->nodes.count; i++) {
        const plan_file file = {.path = m->nodes.items[i].path, .maker = m->nodes.items[i].maker};
        VEC_PUSH(&p->files, file);
    }

    planner_scan_targets(p, call);
    end_event(p, NULL);
    p->is_made = true;
    return p;
}

void plan_free(plan *p)
{
    if (!p) {
        return;
    }
    for (size_t i = 0; i < p->extras.count; i++) {
        VEC_FREE(&p->extras.items[i].inputs);
        VEC_FREE(&p->extras.items[i].outputs);
    }
    build_log_free(&p->log);
    deps_log_free(&p->deps);
    free(p->edges);
    VEC_FREE(&p->files);
    map_free(&p->added_files);
    map_free(&p->started_alike);
    arena_free(&p->added_paths);
    VEC_FREE(&p->links);
    VEC_FREE(&p->extras);
    VEC_FREE(&p->order);
    VEC_FREE(&p->unsettled);
    VEC_FREE(&p->flipped);
    VEC_FREE(&p->dyndeps);
    VEC_FREE(&p->scratch);
    free(p);
}

const index_list *plan_edges(const plan *p)
{
    return &p->order;
}

bool plan_is_root(const plan *p, uint32_t edge)
{
    return edge_at(p, edge)->is_root;
}

bool plan_wants(const plan *p, uint32_t edge)
{
    return edge_at(p, edge)->is_wanted;
}

uint32_t plan_total(const plan *p)
{
    return p->total;
}

uint32_t plan_logged_ms(const plan *p, uint32_t edge)
{
    const build_log_entry *entry = build_log_find(&p->log, manifest_output(p->m, edge, 0));
    return entry ? entry->took_ms : 0;
}

/* Thousands of edges may share a command, and each choice must not go over all the earlier ones. */
static size_t skip_started(plan *p, edge_span candidates)
{
    const uint32_t known = map_get(&p->started_alike, (uintptr_t)candidates.items);
    uint32_t count = known == NO_INDEX ? 0 : known;
    while (count < candidates.count && p->edges[candidates.items[count]].has_started) {
        count++;
    }
    map_put(&p->started_alike, (uintptr_t)candidates.items, count);
    return count;
}

/* Of edges that look clean, those last in the log ended just before the plan was made. */
static uint64_t likelihood_rank(const plan_edge *e)
{
    if (e->is_stale || e->dirty_makers) {
        return e->is_wanted ? UINT64_MAX : UINT64_MAX - 1;
    }
    return e->scan == SCAN_TAKEN ? UINT64_C(2) + e->log_row : 1;
}

uint32_t plan_choose(plan *p, edge_span candidates)
{
    uint32_t best = NO_INDEX;
    uint64_t best_rank = 0;
    for (size_t i = skip_started(p, candidates); i < candidates.count; i++) {
        const plan_edge *e = edge_at(p, candidates.items[i]);
        if (e->has_started) {
            continue;
        }
        if (e->is_wanted && e->busy_makers == 0) {
            return candidates.items[i];
        }

        const uint64_t rank = likelihood_rank(e);
        if (rank > best_rank) {
            best = candidates.items[i];
            best_rank = rank;
        }
    }
    return best;
}

/* An edge starts only after all that it needs, so any of those that has not run never will. */
static void pass_makers(plan *p, uint32_t edge)
{
    size_t next = p->unsettled.count;
    VEC_PUSH(&p->unsettled, edge);
    for (; next < p->unsettled.count; next++) {
        const plan_edge *e = &p->edges[p->unsettled.items[next]];
        for (uint32_t at = e->first_maker; at != NO_INDEX; at = p->links.items[at].next_maker) {
            const uint32_t maker = p->links.items[at].maker;
            if (!p->edges[maker].is_passed) {
                p->edges[maker].is_passed = true;
                VEC_PUSH(&p->unsettled, maker);
            }
        }
    }
}

static void start(plan *p, uint32_t edge)
{
    plan_edge *e = edge_at(p, edge);
    if (e->has_started) {
        return;
    }

    e->has_started = true;
    planner_update(p, edge, false);
    settle(p, false);

    if (!e->is_passed) {
        e->is_passed = true;
        pass_makers(p, edge);
        settle(p, false);
    }
}

void plan_started(plan *p, uint32_t edge, index_list *changed)
{
    start(p, edge);
    end_event(p, changed);
}

void plan_finished(plan *p, uint32_t edge, bool succeeded, index_list *changed)
{
    plan_edge *e = edge_at(p, edge);
    start(p, edge);
    if (succeeded && !e->has_succeeded) {
        if (e->is_restat && planner_restat(p, edge)) {
            unsettle_users(p, e, 0);
        }
        e->has_succeeded = true;
        planner_update(p, edge, false);
    }
    end_event(p, changed);
}

void plan_succeeded(plan *p, index_list *changed)
{
    for (uint32_t edge = 0; edge < manifest_edge_count(p->m); edge++) {
        p->edges[edge].is_passed = true;
        VEC_PUSH(&p->unsettled, edge);
    }
    end_event(p, changed);
}
