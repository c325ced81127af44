/* The Graph view: a collapsible tree of targets, and what the selection waits for and blocks. */
#include "tui/view.h"

#include "tui/widgets/details.h"
#include "tui/widgets/list.h"
#include "tui/widgets/tree.h"

#include <inttypes.h>

typedef struct {
    tree tree;
    list list;
} graph;

static const step_state counted[] = {STEP_SUCCEEDED, STEP_RUNNING, STEP_FAILED, STEP_WAITING};
static const char *const headings[] = {"done", "running", "failed", "waiting"};

/* The selection stays with its target or step while rows come and go. */
static void rebuild(const dashboard *d, graph *g)
{
    const bool had_rows = g->tree.rows.count > 0;
    const tree_row selected = had_rows ? g->tree.rows.items[g->list.selected] : (tree_row){0};
    tree_build(&g->tree, &d->run->model);
    for (size_t i = 0; had_rows && i < g->tree.rows.count; i++) {
        const tree_row *row = &g->tree.rows.items[i];
        if (row->group == selected.group && (row->edge == selected.edge || row->edge == NO_INDEX)) {
            g->list.selected = i;
        }
    }
    list_fit(&g->list, g->tree.rows.count, g->list.height);
}

static int32_t column_width(const pen *p)
{
    return pen_room(p) >= 64 ? 8 : 5;
}

static void draw_heading(pen p)
{
    const int32_t width = column_width(&p);
    pen right = pen_split_right(&p, width * (int32_t)COUNT_OF(counted) + 1);
    pen_text(&p, ROLE_FAINT, slice_of(" Target"));
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        pen_field(&right, ROLE_FAINT,
                  slice_head(slice_of(headings[i]), width == 8 ? 7
                                                    : i == 1   ? 3
                                                               : 4),
                  width, FIELD_RIGHT);
    }
}

static void draw_row(const dashboard *d, pen p, const tree_row *row, bool selected)
{
    const run_model *model = &d->run->model;
    const int32_t width = column_width(&p);
    pen_marker(&p, selected);
    if (row->edge != NO_INDEX) {
        const run_edge *edge = &model->edges.items[row->edge];
        tree_draw_branches(&p, row);
        pen_state(&p, edge->state);
        pen_field(&p, edge->state == STEP_FAILED ? ROLE_FAILED : ROLE_TEXT, slice_of(edge->name),
                  pen_room(&p) - 1, FIELD_PATH);
        return;
    }
    pen right = pen_split_right(&p, width * (int32_t)COUNT_OF(counted) + 1);
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        /* A cancelled step is still to be done. */
        const uint32_t count =
            row->counts[counted[i]] + (counted[i] == STEP_WAITING ? row->counts[STEP_CANCELLED] : 0);
        pen_printf(&right, count ? role_of_state(counted[i]) : ROLE_FAINT, "%*" PRIu32, width, count);
    }
    if (pen_room(&p) >= 44) {
        right = pen_split_right(&p, pen_room(&p) / 5);
        pen_spaces(&right, 1);
        pen_bar(&right, role_of_state(tree_state(row)), pen_room(&right), tree_finished(row),
                tree_total(row));
    }
    tree_draw_branches(&p, row);
    pen_glyph(&p, ROLE_KEY, row->is_open && !row->hides_steps ? GLYPH_OPEN : GLYPH_CLOSED);
    pen_spaces(&p, 1);
    pen_state(&p, tree_state(row));
    pen_field(&p, ROLE_TITLE, slice_of(model->groups.items[row->group].name), pen_room(&p), FIELD_PATH);
}

static void draw_empty(const dashboard *d, rect area)
{
    const char *reason = d->run->model.groups.count ? "Everything is up to date. Press u to list it."
                         : run_is_live(d->run)
                             ? "No graph yet. It appears when ninja or make starts its first step."
                             : "There is no graph: no ninja manifest was read, and make started no step.";
    draw_title(&d->theme, &area, "Graph");
    draw_wrapped(&d->theme, (rect){area.x + 1, area.y, area.width - 1, area.height}, ROLE_TEXT,
                 slice_of(reason));
}

static void draw(dashboard *d, void *state, rect area)
{
    graph *g = state;
    rebuild(d, g);
    if (g->tree.rows.count == 0) {
        draw_empty(d, area);
        return;
    }
    rect details = area;
    if (area.width >= 140) {
        area = rect_take_left(&d->theme, &details, area.width * 11 / 20);
    } else {
        details = rect_take_bottom(&area, area.height >= 12 ? area.height * 2 / 5 : area.height / 2);
    }
    draw_heading(pen_row(&d->theme, rect_take_top(&area, 1), 0));
    const size_t end = list_fit(&g->list, g->tree.rows.count, area.height);
    for (size_t i = g->list.top; i < end; i++) {
        const pen p = pen_row(&d->theme, area, (int32_t)(i - g->list.top));
        dashboard_clickable(d, &p, ACTION_NONE, (uint32_t)i);
        draw_row(d, p, &g->tree.rows.items[i], i == g->list.selected);
    }
    const tree_row *selected = &g->tree.rows.items[g->list.selected];
    details_pane(&d->theme, details, d->run, NO_INDEX, selected->edge, selected->group);
}

static void select_parent(graph *g)
{
    const uint32_t depth = g->tree.rows.items[g->list.selected].depth;
    while (depth && g->list.selected > 0 && g->tree.rows.items[g->list.selected].depth >= depth) {
        g->list.selected--;
    }
}

static void open_step(dashboard *d, const run_edge *edge)
{
    if (edge->step != NO_INDEX) {
        dashboard_open_log(d, edge->step);
    } else {
        dashboard_say(d, "This step has no log: it is %s.", step_state_name(edge->state));
    }
}

static bool act(dashboard *d, void *state, action a)
{
    graph *g = state;
    if (a == ACTION_UP_TO_DATE) {
        g->tree.shows_up_to_date = !g->tree.shows_up_to_date;
        dashboard_say(d, g->tree.shows_up_to_date ? "Showing what is up to date too."
                                                  : "Hiding what is up to date.");
        return true;
    }
    if (g->tree.rows.count == 0 || (a != ACTION_OPEN && a != ACTION_EXPAND && a != ACTION_COLLAPSE)) {
        return list_move(&g->list, a);
    }
    const tree_row *row = &g->tree.rows.items[g->list.selected];
    uint8_t *expansion = &g->tree.expansions.items[row->group];
    if (a == ACTION_COLLAPSE && !row->is_open) {
        select_parent(g);
    } else if (row->edge != NO_INDEX) {
        open_step(d, &d->run->model.edges.items[row->edge]);
    } else if (a == ACTION_EXPAND) {
        *expansion = *expansion == SHOW_NOTHING && row->has_targets ? SHOW_TARGETS : SHOW_STEPS;
    } else if (*expansion == SHOW_STEPS) {
        *expansion = SHOW_TARGETS;
    } else {
        *expansion = a == ACTION_OPEN ? SHOW_STEPS : SHOW_NOTHING;
    }
    return true;
}

static void click(dashboard *d, void *state, uint32_t row)
{
    graph *g = state;
    if (row == g->list.selected) {
        act(d, state, ACTION_OPEN);
    }
    g->list.selected = row;
}

static void release(void *state)
{
    tree_free(&((graph *)state)->tree);
}

const view graph_view = {"Graph", sizeof(graph), draw, .act = act, .click = click, .release = release};
