/* The Overview: targets, what each running step prints now, failures, and the end of the log. */
#include "tui/view.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/text/excerpt.h"
#include "tui/widgets/details.h"
#include "tui/widgets/list.h"
#include "tui/widgets/tree.h"

#include <inttypes.h>

enum { OUTPUT_INDENT = 3, MOST_SLOWEST = 64 };

typedef struct {
    tree tree;
    index_list steps; /* those that can be selected, from top to bottom */
    list list;
    bool has_choice;
    uint32_t chosen; /* the selection stays with this step while it is listed */
    log_pane tail;
    index_list slowest;
} overview;

static void draw_target(dashboard *d, pen p, const tree_row *row, bool as_tree)
{
    dashboard_clickable(d, &p, ACTION_SHOW_GRAPH, 0);
    buf counts = {0};
    const step_state state = tree_state(row);
    buf_printf(&counts, "%" PRIu32 "/%" PRIu32 " ", tree_finished(row), tree_total(row));
    pen right = pen_split_right(&p, MAX_OF((int32_t)counts.size + 1, 9));
    pen_field(&right, ROLE_TEXT, buf_slice(&counts), pen_room(&right), FIELD_RIGHT);
    if (pen_room(&p) >= 30) {
        right = pen_split_right(&p, pen_room(&p) / 4);
        pen_spaces(&right, 1);
        pen_bar(&right, role_of_state(state), pen_room(&right), tree_finished(row), tree_total(row));
    }
    pen_spaces(&p, 1);
    if (as_tree) {
        tree_draw_branches(&p, row);
    }
    pen_state(&p, state);
    pen_field(&p, state == STEP_FAILED ? ROLE_FAILED : ROLE_TEXT,
              slice_of(d->run->model.groups.items[row->group].name), pen_room(&p), FIELD_PATH);
    buf_free(&counts);
}

/* With more targets than rows, those that are at work come first and the tree is not drawn. */
static void draw_targets(dashboard *d, const tree *t, rect area)
{
    static const step_state order[] = {STEP_FAILED, STEP_RUNNING, STEP_CANCELLED, STEP_WAITING,
                                       STEP_SUCCEEDED};
    const bool fits = t->rows.count < (size_t)area.height;
    draw_title(&d->theme, &area, fits ? "Targets" : "Targets (%zu, see 2 Graph)", t->rows.count);
    for (size_t pass = 0; pass < (fits ? 1 : COUNT_OF(order)); pass++) {
        for (size_t i = 0; i < t->rows.count && area.height > 0; i++) {
            if (fits || tree_state(&t->rows.items[i]) == order[pass]) {
                draw_target(d, pen_row(&d->theme, rect_take_top(&area, 1), 0), &t->rows.items[i], fits);
            }
        }
    }
}

/* Where a command does not fit, its program's folder is what says least. */
static void draw_command(pen *p, slice command)
{
    slice arguments = command;
    const slice program = slice_split(&arguments, slice_take(&arguments, "\"") ? '"' : ' ');
    buf brief = {0};
    buf_add(&brief, path_base(program));
    buf_putc(&brief, ' ');
    buf_add(&brief, slice_trim(arguments));
    pen_field(p, ROLE_TEXT, text_width(command) > pen_room(p) ? slice_trim(buf_slice(&brief)) : command,
              pen_room(p), FIELD_LEFT);
    buf_free(&brief);
}

static void draw_processes(const dashboard *d, rect area)
{
    const run *r = d->run;
    draw_title(&d->theme, &area, "Processes (%zu)", r->processes.count);
    for (int32_t row = 0; row < area.height && (size_t)row < r->processes.count; row++) {
        const run_process *process = &r->processes.items[row];
        pen p = pen_row(&d->theme, area, row);
        pen right = pen_split_right(&p, 13);
        pen_printf(&right, ROLE_TEXT, "%6s %4" PRId64 "%%", format_bytes(process->rss_bytes).text,
                   process->cpu_percent);
        pen_spaces(&p, 1 + (int32_t)MIN_OF(process->depth, 12));
        const bool has_room = pen_room(&p) >= 50 || process->step == NO_INDEX;
        draw_command(&p, slice_of(has_room && process->command[0] ? process->command : process->name));
    }
}

/* A running step shows its latest lines, and a failed one its first error. */
static int32_t draw_output(const dashboard *d, uint32_t step, rect area)
{
    log_pane pane = {0};
    area.x += OUTPUT_INDENT;
    area.width -= OUTPUT_INDENT;
    dashboard_prepare_pane(d, &pane, run_step_output(d->run, step), area);
    pane.follows = pane.pans = d->run->model.steps.items[step].state != STEP_FAILED;
    pane.top.line =
        pane.follows || area.height <= 0 ? 0 : excerpt_start(&pane.lines, d->errors, 0, (size_t)area.height);
    const int32_t rows = log_pane_draw(&pane);
    log_pane_free(&pane);
    return rows;
}

static bool has_output(const dashboard *d, uint32_t step)
{
    const run_step *s = &d->run->model.steps.items[step];
    return step_output_size(s) && (s->state == STEP_RUNNING || s->state == STEP_FAILED);
}

/* Draws `count` of the listed steps from `first`, each above its share of the rows that are spare. */
static void draw_steps(dashboard *d, const overview *o, size_t first, size_t count, rect area)
{
    const bool holds_selection = o->list.selected >= first && o->list.selected < first + count;
    const bool selection_speaks = holds_selection && has_output(d, o->steps.items[o->list.selected]);
    const int32_t kept = selection_speaks ? MIN_OF(MAX_OF(area.height / 3, 1), area.height - 1) : 0;
    list window = {.selected = holds_selection ? o->list.selected - first : 0};
    const size_t end = first + list_fit(&window, count, area.height - kept);
    int32_t speakers = 0;
    for (size_t i = first + window.top; i < end; i++) {
        speakers += has_output(d, o->steps.items[i]);
    }
    for (size_t i = first + window.top; i < end; i++) {
        const uint32_t step = o->steps.items[i];
        pen p = pen_row(&d->theme, rect_take_top(&area, 1), 0);
        dashboard_clickable(d, &p, ACTION_NONE, step);
        pen_marker(&p, i == o->list.selected);
        details_row(&p, d->run, step);
        if (speakers && has_output(d, step)) {
            const int32_t spare = area.height - (int32_t)(end - i - 1);
            const bool selection_to_come = selection_speaks && i < o->list.selected;
            rect share = area;
            share.height = selection_to_come ? spare / speakers : (spare + speakers - 1) / speakers;
            speakers--;
            rect_take_top(&area, draw_output(d, step, share));
        }
    }
}

static void find_slowest(const run *r, index_list *slowest)
{
    for (uint32_t step = 0; step < r->model.steps.count; step++) {
        if (slowest->count < MOST_SLOWEST) {
            VEC_PUSH(slowest, step);
        } else if (run_step_ms(r, step) > run_step_ms(r, slowest->items[MOST_SLOWEST - 1])) {
            slowest->items[MOST_SLOWEST - 1] = step;
        }
        for (size_t i = slowest->count - 1; i > 0 && slowest->items[i] == step &&
                                            run_step_ms(r, step) > run_step_ms(r, slowest->items[i - 1]);
             i--) {
            slowest->items[i] = slowest->items[i - 1];
            slowest->items[i - 1] = step;
        }
    }
}

static void list_steps(const run *r, overview *o)
{
    const run_model *model = &r->model;
    const bool looks_back = run_is_over(r) && model->failed.count == 0;
    if (looks_back && o->slowest.count == 0) {
        find_slowest(r, &o->slowest);
    }
    const index_list *const parts[] = {looks_back ? &o->slowest : &model->running, &model->failed};
    o->steps.count = 0;
    o->list.selected = o->has_choice ? o->list.selected : 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (size_t i = 0; i < parts[part]->count; i++) {
            o->list.selected =
                o->has_choice && parts[part]->items[i] == o->chosen ? o->steps.count : o->list.selected;
            VEC_PUSH(&o->steps, parts[part]->items[i]);
        }
    }
    list_fit(&o->list, o->steps.count, o->list.height);
}

/* Failures take half of the room at most, so that they never push the running steps away. */
static void draw_activity(dashboard *d, overview *o, rect area)
{
    const size_t failed = d->run->model.failed.count;
    const size_t others = o->steps.count - failed;
    const bool is_live = run_is_live(d->run);
    o->list.height = area.height;
    if (failed) {
        rect pane = rect_take_bottom(&area, is_live || others ? area.height / 2 : area.height);
        draw_title(&d->theme, &pane, "Failed (%zu)", failed);
        draw_steps(d, o, others, failed, pane);
    }
    if (others) {
        draw_title(&d->theme, &area, run_is_over(d->run) ? "Slowest steps" : "Running (%zu)", others);
        draw_steps(d, o, 0, others, area);
    } else if (area.height > 0) {
        draw_processes(d, area);
    }
}

static int32_t log_height(const dashboard *d, const overview *o, rect area)
{
    const run *r = d->run;
    if (r->model.steps.count == 0) {
        return area.height -
               (run_is_live(d->run)
                    ? MIN_OF(MAX_OF((int32_t)r->processes.count + 1, area.height / 4), area.height / 2)
                    : 0);
    }
    if (o->steps.count == 0 && !run_is_live(d->run)) {
        return area.height;
    }
    /* With no failed step to blame, the reason is in the log. */
    return r->state == RUN_FAILED && r->model.failed.count == 0 ? area.height * 2 / 3
           : area.height >= 12                                  ? area.height * 3 / 10
                                                                : 0;
}

static void draw_finding(dashboard *d, pen p, const finding *found)
{
    const theme_role role = found->level == LEVEL_ERROR ? ROLE_FAILED : ROLE_WARNING;
    dashboard_clickable(d, &p, ACTION_SHOW_TOOLCHAIN, 0);
    pen_spaces(&p, 1);
    if (found->level == LEVEL_ERROR) {
        pen_state(&p, STEP_FAILED);
    } else {
        pen_text(&p, role, slice_of("! "));
    }
    pen key = pen_split_right(&p, 9);
    pen_text(&key, ROLE_FAINT, slice_of(" (5: fix)"));
    pen_text(&p, ROLE_FAINT, slice_of(found->provisional ? "provisional: " : ""));
    pen_field(&p, role, slice_of(found->summary), pen_room(&p), FIELD_LEFT);
}

/* With nothing wrong, the checks that passed share a row. */
static void draw_passed(dashboard *d, pen p)
{
    const findings *all = &d->run->findings;
    dashboard_clickable(d, &p, ACTION_SHOW_TOOLCHAIN, 0);
    pen_spaces(&p, 1);
    const bool is_checked = d->run->documents[DOCUMENT_TOOLCHAIN].json != NULL;
    pen_state(&p, is_checked ? STEP_SUCCEEDED : STEP_WAITING);
    pen_text(&p, ROLE_TITLE, slice_of("Toolchain"));
    pen_text(&p, ROLE_FAINT, slice_of(is_checked && !all->list.count ? "   nothing to check" : ""));
    for (size_t i = 0; i < all->list.count; i++) {
        const slice summary = slice_of(all->list.items[i].summary);
        if (all->list.items[i].level == LEVEL_OK && text_width(summary) + 3 <= pen_room(&p)) {
            pen_spaces(&p, 3);
            pen_text(&p, ROLE_FAINT, summary);
        }
    }
}

/* The cause of a failure, and the worst that the checks have found. */
static void draw_verdicts(dashboard *d, rect *area)
{
    const findings *all = &d->run->findings;
    const cause *root = problems_root(d);
    if (root && area->height >= 8) {
        pen p = pen_row(&d->theme, rect_take_top(area, 1), 0);
        dashboard_clickable(d, &p, ACTION_SHOW_PROBLEMS, 0);
        pen key = pen_split_right(&p, 9);
        pen_text(&key, ROLE_FAINT, slice_of(" (6: why)"));
        pen_spaces(&p, 1);
        pen_state(&p, STEP_FAILED);
        pen_text(&p, ROLE_TITLE, slice_of(root->is_inferred ? "Cause (inferred): " : "Cause: "));
        pen_field(&p, ROLE_FAILED, slice_of(root->title), pen_room(&p), FIELD_LEFT);
    }
    const int32_t most = area->height / 6;
    int32_t shown = 0;
    for (finding_level level = LEVEL_ERROR; level >= LEVEL_WARNING; level--) {
        for (size_t i = 0; i < all->list.count && shown < most; i++) {
            if (all->list.items[i].level == level) {
                draw_finding(d, pen_row(&d->theme, rect_take_top(area, 1), 0), &all->list.items[i]);
                shown++;
            }
        }
    }
    /* The row is there before the checks are, so that nothing moves under the mouse when they come. */
    const bool has_checks = run_is_live(d->run) || d->run->documents[DOCUMENT_TOOLCHAIN].json;
    if (shown == 0 && most >= 2 && d->run->dir && has_checks) {
        draw_passed(d, pen_row(&d->theme, rect_take_top(area, 1), 0));
    }
}

static void draw(dashboard *d, void *state, rect area)
{
    overview *o = state;
    draw_verdicts(d, &area);
    list_steps(d->run, o);
    tree_build(&o->tree, &d->run->model);
    rect log = rect_take_bottom(&area, log_height(d, o, area));
    if (log.height > 0) {
        for (int32_t row = 0; row < log.height; row++) {
            const pen p = pen_row(&d->theme, log, row);
            dashboard_clickable(d, &p, ACTION_SHOW_LOG, 0);
        }
        draw_title(&d->theme, &log, "Build log");
        dashboard_prepare_pane(d, &o->tail, run_output(d->run), log);
        o->tail.follows = true;
        o->tail.pans = run_is_live(d->run) && d->run->model.steps.count;
        log_pane_draw(&o->tail);
    }
    /* Once the build is over, a narrow screen is better spent on its errors. */
    const int32_t least_width = d->run->model.failed.count && !run_is_live(d->run) ? 120 : 76;
    if (o->tree.rows.count && area.width >= least_width && area.height > 0) {
        rect left = rect_take_left(&d->theme, &area, MIN_OF(area.width * 3 / 8, 64));
        const int32_t spare = left.height - (int32_t)MIN_OF(o->tree.rows.count + 2, (size_t)left.height);
        if (spare >= 6 && d->run->model.running.count && d->run->processes.count) {
            draw_processes(d, rect_take_bottom(&left, MIN_OF(spare, left.height * 2 / 3)));
        }
        draw_targets(d, &o->tree, left);
    }
    draw_activity(d, o, area);
}

static bool act(dashboard *d, void *state, action a)
{
    overview *o = state;
    if (a == ACTION_OPEN) {
        dashboard_open_log(d, o->steps.count ? o->steps.items[o->list.selected] : NO_INDEX);
        return true;
    }
    if (o->steps.count && list_move(&o->list, a)) {
        o->has_choice = true;
        o->chosen = o->steps.items[o->list.selected];
        return true;
    }
    return false;
}

static void click(dashboard *d, void *state, uint32_t step)
{
    overview *o = state;
    if (o->steps.items[o->list.selected] == step) {
        dashboard_open_log(d, step);
    }
    o->has_choice = true;
    o->chosen = step;
}

static void release(void *state)
{
    overview *o = state;
    tree_free(&o->tree);
    log_pane_free(&o->tail);
    VEC_FREE(&o->steps);
    VEC_FREE(&o->slowest);
}

const view overview_view = {"Overview", sizeof(overview), draw,
                            .act = act, .click = click,   .release = release};
