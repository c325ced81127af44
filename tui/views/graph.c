/* The Graph view: a collapsible tree of targets, and what the selection waits for and blocks. */
#include "tui/view.h"

#include "tui/widgets/tree.h"

typedef struct {
    tree tree;
    list list;
} graph;

static const struct {
    step_state state;
    const char *heading;
    const char *short_heading;
} columns[] = {{STEP_SUCCEEDED, "done", "done"},
               {STEP_RUNNING, "running", "run"},
               {STEP_FAILED, "failed", "fail"},
               {STEP_WAITING, "waiting", "wait"}};

enum { NARROW_COLUMN = 5, WIDE_COLUMN = 8 };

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

static void draw_target(pen p, const tree_row *row, const char *name, int32_t width)
{
    pen right = pen_split_right(&p, width * (int32_t)COUNT_OF(columns) + 1);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const step_state state = columns[i].state;
        /* A cancelled step is still to be done. */
        const uint32_t count = row->counts[state] + (state == STEP_WAITING ? row->counts[STEP_CANCELLED] : 0);
        pen_printf(&right, count ? role_of_state(state) : ROLE_FAINT, "%*" PRIu32, width, count);
    }
    if (pen_room(&p) >= 44) {
        tree_draw_bar(&p, row, pen_room(&p) / 5);
    }

    tree_draw_branches(&p, row);
    pen_glyph(&p, ROLE_KEY, row->is_open && !row->hides_steps ? GLYPH_OPEN : GLYPH_CLOSED);
    pen_spaces(&p, 1);
    pen_state(&p, tree_state(row));
    pen_field(&p, ROLE_TITLE, slice_of(name), pen_room(&p), FIELD_PATH);
}

static void draw(dashboard *d, void *state, rect area)
{
    graph *g = state;
    rebuild(d, g);
    if (g->tree.rows.count == 0) {
        const char *reason = run_is_live(d->run)
                                 ? "No graph yet. It appears when ninja or make starts its first step."
                                 : "There is no graph: no ninja manifest was read, and make started no step.";
        draw_empty(&d->theme, area, "Graph",
                   d->run->model.groups.count ? "Everything is up to date. Press u to list it." : reason);
        return;
    }

    rect details = area;
    if (area.width >= 140) {
        area = rect_take_column(&d->theme, &details, area.width * 11 / 20);
    } else {
        details = rect_take_bottom(&area, area.height >= 12 ? area.height * 2 / 5 : area.height / 2);
    }

    const run_model *model = &d->run->model;
    const int32_t width = area.width >= 64 ? WIDE_COLUMN : NARROW_COLUMN;
    pen p = pen_take_row(&d->theme, &area);
    pen right = pen_split_right(&p, width * (int32_t)COUNT_OF(columns) + 1);
    pen_text(&p, ROLE_FAINT, slice_of(" Target"));
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        pen_printf(&right, ROLE_FAINT, "%*s", width,
                   width == WIDE_COLUMN ? columns[i].heading : columns[i].short_heading);
    }
    const size_t end = list_fit(&g->list, g->tree.rows.count, area.height);
    for (size_t i = g->list.top; i < end; i++) {
        const tree_row *row = &g->tree.rows.items[i];
        p = dashboard_list_row(d, &area, &g->list, i);
        if (row->edge == NO_INDEX) {
            draw_target(p, row, model->groups.items[row->group].name, width);
        } else {
            const run_edge *edge = &model->edges.items[row->edge];
            tree_draw_branches(&p, row);
            pen_state(&p, edge->state);
            pen_field(&p, edge->state == STEP_FAILED ? ROLE_FAILED : ROLE_TEXT, slice_of(edge->name),
                      pen_room(&p) - 1, FIELD_PATH);
        }
    }

    const tree_row *selected = &g->tree.rows.items[g->list.selected];
    details_pane(&d->theme, details, d->run, NO_INDEX, selected->edge, selected->group);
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
    const run_edge *edge = row->edge == NO_INDEX ? NULL : &d->run->model.edges.items[row->edge];
    if (a == ACTION_COLLAPSE && !row->is_open) {
        /* Goes to its parent. */
        while (row->depth && g->list.selected > 0 &&
               g->tree.rows.items[g->list.selected].depth >= row->depth) {
            g->list.selected--;
        }
    } else if (edge && edge->step != NO_INDEX) {
        dashboard_open_log(d, edge->step);
    } else if (edge) {
        dashboard_say(d, "This step has no log: it is %s.", step_state_name(edge->state));
    } else if (a == ACTION_EXPAND) {
        *expansion = *expansion == SHOW_NOTHING && row->has_targets ? SHOW_TARGETS : SHOW_STEPS;
    } else if (*expansion == SHOW_STEPS) {
        *expansion = SHOW_TARGETS;
    } else {
        *expansion = a == ACTION_OPEN ? SHOW_STEPS : SHOW_NOTHING;
    }
    return true;
}

static void release(void *state)
{
    tree_free(&((graph *)state)->tree);
}

const view graph_view = {"Graph", sizeof(graph), draw, act, .release = release};
