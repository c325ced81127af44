/* Walks the graph from the targets down, with a stack of its own, since chains can be long. */
#include "core/graph/planner.h"

#include <assert.h>

typedef struct {
    uint32_t edge;
    bool is_order_only;
} needed_edge;

typedef struct {
    uint32_t edge;
    size_t first; /* its part of the walk's `needed`, which runs to the end */
    size_t next;
} scan_frame;

typedef struct {
    plan *p;
    VEC(scan_frame) frames;
    VEC(needed_edge) needed;
    index_list starts; /* the first edge, then the validations found on the way */
} scan_walk;

void planner_link(plan *p, uint32_t maker, uint32_t user, bool is_order_only)
{
    assert(maker != user);
    plan_edge *from = &p->edges[maker];
    plan_edge *to = &p->edges[user];
    /* An edge is linked to all its makers in one go, so a repeat is at the head of the maker's list. */
    const plan_link *last = from->first_user == NO_INDEX ? NULL : &p->links.items[from->first_user];
    if (last && last->user == user && (is_order_only || !last->is_order_only)) {
        return;
    }

    const plan_link link = {maker, user, to->first_maker, from->first_user, is_order_only};
    to->first_maker = from->first_user = (uint32_t)p->links.count;
    VEC_PUSH(&p->links, link);
    to->dirty_makers += from->is_dirtying && !is_order_only;
    to->busy_makers += !from->is_done;
}

static void need_makers(scan_walk *w, node_span files, bool is_order_only)
{
    for (size_t i = 0; i < files.count; i++) {
        const needed_edge needed = {w->p->files.items[files.items[i]].maker, is_order_only};
        if (needed.edge != NO_INDEX) {
            VEC_PUSH(&w->needed, needed);
        }
    }
}

static void open_edge(scan_walk *w, uint32_t edge)
{
    plan *p = w->p;
    if (edge == NO_INDEX || p->edges[edge].scan != SCAN_UNSEEN) {
        return;
    }

    p->edges[edge].scan = SCAN_OPEN;
    VEC_PUSH(&w->frames, ((scan_frame){edge, w->needed.count, w->needed.count}));
    need_makers(w, graph_span(p->m, edge, PART_INPUTS, PART_IMPLICIT_INPUTS), false);

    if (!planner_discover(p, edge)) {
        p->edges[edge].is_stale = true;
    } else if (p->m->edges.items[edge].uses_deps_log) {
        const index_list *makers = &deps_log_find(&p->deps, edge)->makers;
        for (size_t i = 0; i < makers->count; i++) {
            VEC_PUSH(&w->needed, ((needed_edge){makers->items[i], false}));
        }
    }
    const index_list *inputs = &p->extras.items[p->edges[edge].extras].inputs;
    need_makers(w, (node_span){inputs->items, inputs->count}, false);
    need_makers(w, graph_span(p->m, edge, PART_ORDER_ONLY, PART_ORDER_ONLY), true);

    const node_span validations = graph_span(p->m, edge, PART_VALIDATIONS, PART_VALIDATIONS);
    for (size_t i = 0; i < validations.count; i++) {
        VEC_PUSH(&w->starts, p->files.items[validations.items[i]].maker);
    }
}

static void take_edge(scan_walk *w, scan_frame frame)
{
    plan *p = w->p;
    plan_edge *e = &p->edges[frame.edge];
    assert(e->scan == SCAN_OPEN && frame.next == w->needed.count);

    for (size_t i = frame.first; i < w->needed.count; i++) {
        const needed_edge needed = w->needed.items[i];
        /* One that is still open closes a cycle, which is cut here. */
        if (p->edges[needed.edge].scan == SCAN_TAKEN) {
            planner_link(p, needed.edge, frame.edge, needed.is_order_only);
        }
    }
    w->needed.count = frame.first;

    const build_log_entry *entry = build_log_find(&p->log, manifest_output(p->m, frame.edge, 0));
    e->log_row = entry ? (uint32_t)(entry - p->log.entries.items) + 1 : 0;
    e->scan = SCAN_TAKEN;
    e->needs_judging = true;
    planner_stamp(p, frame.edge);
    planner_update(p, frame.edge, true);
    planner_offer_dyndep(p, frame.edge);
    if (!p->is_made) {
        VEC_PUSH(&p->order, frame.edge);
    }
}

void planner_scan(plan *p, uint32_t edge)
{
    if (p->edges[edge].scan != SCAN_UNSEEN) {
        return;
    }

    scan_walk w = {.p = p};
    VEC_PUSH(&w.starts, edge);
    for (size_t i = 0; i < w.starts.count; i++) {
        open_edge(&w, w.starts.items[i]);
        while (w.frames.count) {
            scan_frame *top = &w.frames.items[w.frames.count - 1];
            if (top->next < w.needed.count) {
                open_edge(&w, w.needed.items[top->next++].edge);
            } else {
                take_edge(&w, w.frames.items[--w.frames.count]);
            }
        }
    }

    assert(w.needed.count == 0 && p->edges[edge].scan == SCAN_TAKEN);
    VEC_FREE(&w.frames);
    VEC_FREE(&w.needed);
    VEC_FREE(&w.starts);
}

/* "source^" stands for the first output that is made from the source. */
static uint32_t find_target(const plan *p, const char *target)
{
    const manifest *m = p->m;
    buf path = {0};
    buf_puts(&path, target);
    dialect_canonicalize(m->dialect, &path);

    const bool wants_user = slice_ends(buf_slice(&path), "^");
    const slice name = slice_head(buf_slice(&path), path.size - wants_user);
    uint32_t node = graph_find(m, name);
    if (wants_user) {
        const uint32_t user = node == NO_INDEX ? NO_INDEX : m->nodes.items[node].first_user;
        node = user == NO_INDEX ? deps_log_first_user(&p->deps, name) : graph_outputs(m, user).items[0];
    }
    buf_free(&path);
    return node;
}

static void scan_root(plan *p, uint32_t node)
{
    const uint32_t edge = graph_maker(p->m, node);
    if (edge != NO_INDEX) {
        p->edges[edge].is_root = true;
        planner_scan(p, edge);
    }
}

void planner_scan_targets(plan *p, const invocation *call)
{
    const manifest *m = p->m;
    for (size_t i = 0; i < call->targets.count; i++) {
        scan_root(p, find_target(p, call->targets.items[i]));
    }
    for (size_t i = 0; call->targets.count == 0 && i < m->defaults.count; i++) {
        scan_root(p, m->defaults.items[i]);
    }
    for (uint32_t node = 0; call->targets.count + m->defaults.count == 0 && node < m->nodes.count; node++) {
        if (m->nodes.items[node].first_user == NO_INDEX) {
            scan_root(p, node);
        }
    }
}
