#include "tui/widgets/tree.h"

/* Deeper rows are drawn at this depth. */
enum { DEEPEST = 12 };

typedef struct {
    uint32_t beneath[STEP_STATE_COUNT];
    uint32_t first_target;
    uint32_t next_target;
    uint32_t first_edge;
} group_links;

typedef struct {
    tree *tree;
    const run_model *model;
    group_links *groups;
    uint32_t *next_edge;
    uint32_t first_root;
} builder;

static uint32_t count_shown(const tree *t, const uint32_t counts[STEP_STATE_COUNT])
{
    uint32_t total = 0;
    for (size_t state = t->shows_up_to_date ? STEP_UP_TO_DATE : STEP_WAITING; state < STEP_STATE_COUNT;
         state++) {
        total += counts[state];
    }
    return total;
}

/* A nested build's targets go under the target whose step started it. */
static uint32_t parent_of(const run_model *model, uint32_t index)
{
    const run_group *group = &model->groups.items[index];
    const uint32_t step = model->jobs.items[group->job].parent;
    if (group->parent != NO_INDEX || step == NO_INDEX || model->steps.items[step].edge == NO_INDEX) {
        return group->parent;
    }
    return model->edges.items[model->steps.items[step].edge].group;
}

static void link_groups(builder *b)
{
    const run_model *model = b->model;
    for (size_t i = 0; i < model->groups.count; i++) {
        b->groups[i] = (group_links){{0}, NO_INDEX, NO_INDEX, NO_INDEX};
        memcpy(b->groups[i].beneath, model->groups.items[i].counts, sizeof b->groups[i].beneath);
    }

    for (uint32_t i = (uint32_t)model->groups.count; i-- > 0;) {
        const uint32_t parent = parent_of(model, i);
        uint32_t *first = parent == NO_INDEX ? &b->first_root : &b->groups[parent].first_target;
        for (size_t state = 0; parent != NO_INDEX && state < STEP_STATE_COUNT; state++) {
            b->groups[parent].beneath[state] += b->groups[i].beneath[state];
        }
        if (count_shown(b->tree, b->groups[i].beneath)) {
            b->groups[i].next_target = *first;
            *first = i;
        }
    }
}

static void link_edges(builder *b)
{
    b->next_edge = mem_alloc(b->model->edges.count, sizeof *b->next_edge);
    for (uint32_t i = (uint32_t)b->model->edges.count; i-- > 0;) {
        const run_edge *edge = &b->model->edges.items[i];
        if (b->tree->expansions.items[edge->group] == SHOW_STEPS && !edge->phony &&
            (edge->state != STEP_UP_TO_DATE || b->tree->shows_up_to_date)) {
            b->next_edge[i] = b->groups[edge->group].first_edge;
            b->groups[edge->group].first_edge = i;
        }
    }
}

static tree_row child_row(const tree_row *parent, uint32_t group, uint32_t edge, bool is_last)
{
    const uint32_t depth = parent ? MIN_OF(parent->depth + 1, DEEPEST) : 0;
    const uint64_t above = parent ? parent->last_at & ((UINT64_C(1) << depth) - 1) : 0;
    return (tree_row){
        .group = group, .edge = edge, .depth = depth, .last_at = above | (uint64_t)is_last << depth};
}

/* Adds a target's row and its steps' rows. Returns the first. */
static tree_row add_target(builder *b, const tree_row *parent, uint32_t group)
{
    const group_links *links = &b->groups[group];
    const uint32_t *own = b->model->groups.items[group].counts;
    const uint8_t expansion = b->tree->expansions.items[group];

    tree_row row = child_row(parent, group, NO_INDEX, links->next_target == NO_INDEX);
    row.has_targets = links->first_target != NO_INDEX;
    row.is_open = expansion == SHOW_STEPS || (expansion == SHOW_TARGETS && row.has_targets);
    row.hides_steps = expansion != SHOW_STEPS && count_shown(b->tree, own);
    memcpy(row.counts, row.is_open && count_shown(b->tree, own) ? own : links->beneath, sizeof row.counts);
    VEC_PUSH(&b->tree->rows, row);

    for (uint32_t edge = links->first_edge; b->next_edge && edge != NO_INDEX; edge = b->next_edge[edge]) {
        VEC_PUSH(&b->tree->rows,
                 child_row(&row, group, edge, b->next_edge[edge] == NO_INDEX && !row.has_targets));
    }
    return row;
}

void tree_build(tree *t, const run_model *model)
{
    builder b = {t, model, mem_alloc(model->groups.count, sizeof *b.groups), NULL, NO_INDEX};
    VEC(tree_row) ancestors = {0};
    VEC_RESERVE(&t->expansions, model->groups.count);
    while (t->expansions.count < model->groups.count) {
        VEC_PUSH(&t->expansions, SHOW_TARGETS);
    }

    t->rows.count = 0;
    link_groups(&b);
    if (memchr(t->expansions.items, SHOW_STEPS, t->expansions.count)) {
        link_edges(&b);
    }

    for (uint32_t group = b.first_root; group != NO_INDEX || ancestors.count;) {
        if (group == NO_INDEX) {
            group = b.groups[ancestors.items[--ancestors.count].group].next_target;
            continue;
        }
        const tree_row row =
            add_target(&b, ancestors.count ? &ancestors.items[ancestors.count - 1] : NULL, group);
        VEC_PUSH(&ancestors, row);
        group = row.is_open ? b.groups[group].first_target : NO_INDEX;
    }

    VEC_FREE(&ancestors);
    free(b.next_edge);
    free(b.groups);
}

void tree_free(tree *t)
{
    VEC_FREE(&t->rows);
    VEC_FREE(&t->expansions);
}

void tree_draw_branches(pen *p, const tree_row *row)
{
    for (uint32_t depth = 1; depth <= row->depth; depth++) {
        const bool is_last = row->last_at >> depth & 1;
        if (depth == row->depth) {
            pen_glyph(p, ROLE_BORDER, is_last ? GLYPH_LAST_BRANCH : GLYPH_BRANCH);
        } else if (is_last) {
            pen_spaces(p, 1);
        } else {
            pen_glyph(p, ROLE_BORDER, GLYPH_DIVIDER);
        }
        pen_spaces(p, 1);
    }
}

void tree_draw_bar(pen *p, const tree_row *row, int32_t width)
{
    pen bar = pen_split_right(p, width);
    pen_spaces(&bar, 1);
    pen_bar(&bar, role_of_state(tree_state(row)), pen_room(&bar), tree_finished(row), tree_total(row));
}

const step_state tree_state_order[] = {STEP_FAILED,  STEP_RUNNING,   STEP_CANCELLED,
                                       STEP_WAITING, STEP_SUCCEEDED, STEP_UP_TO_DATE};

step_state tree_state(const tree_row *row)
{
    for (size_t i = 0; i < STEP_STATE_COUNT; i++) {
        if (row->counts[tree_state_order[i]]) {
            return tree_state_order[i];
        }
    }
    return STEP_UP_TO_DATE;
}

uint32_t tree_finished(const tree_row *row)
{
    return row->counts[STEP_SUCCEEDED] + row->counts[STEP_FAILED];
}

uint32_t tree_total(const tree_row *row)
{
    return tree_finished(row) + row->counts[STEP_RUNNING] + row->counts[STEP_WAITING] +
           row->counts[STEP_CANCELLED];
}
