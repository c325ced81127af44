/* The Timeline view: when each step ran, the critical path, and the steps by their share of the time. */
#include "tui/view.h"

#include "core/base/format.h"
#include "core/timing/heap.h"
#include "tui/widgets/lanes.h"
#include "tui/widgets/list.h"

#include <inttypes.h>

/* A live run is looked at again after this many milliseconds for each thousand steps. */
enum { REST_IF_CHANGED = 20, REST_IF_SILENT = 250 };
enum { NARROWEST_MS = 200, WIDE_ENOUGH = 70 };

typedef struct {
    timeline found;
    heap ranking; /* sorted */
    lanes_chart chart;
    list list;
    bool lists_path;
    bool has_choice; /* the selection then stays with its step */
    int32_t zoom;
    int64_t found_ms;
    size_t found_running;
    bool found_over;
} timeline_state;

static size_t row_count(const timeline_state *s)
{
    return s->lists_path ? s->found.critical.count : s->ranking.count;
}

static uint32_t step_at(const timeline_state *s, size_t row)
{
    return row >= row_count(s) ? NO_INDEX
           : s->lists_path     ? s->found.critical.items[row]
                               : s->ranking.items[row].index;
}

static void select_step(timeline_state *s, uint32_t step)
{
    s->list.selected = 0;
    for (size_t row = 0; step != NO_INDEX && row < row_count(s); row++) {
        s->list.selected = step_at(s, row) == step ? row : s->list.selected;
    }
}

static void refresh(timeline_state *s, const run *r)
{
    const run_model *model = &r->model;
    const bool changed =
        model->steps.count != s->found.steps.count || model->running.count != s->found_running;
    const int64_t rest = (int64_t)s->found.steps.count * (changed ? REST_IF_CHANGED : REST_IF_SILENT) / 1000;
    if (s->found_over || (!run_is_over(r) && os_now_ms() < s->found_ms + rest)) {
        return;
    }
    const uint32_t chosen = s->has_choice ? step_at(s, s->list.selected) : NO_INDEX;
    timeline_find(&s->found, model, run_elapsed_ms(r));
    s->ranking.count = s->chart.cells.count = 0;
    for (uint32_t i = 0; i < s->found.steps.count; i++) {
        VEC_PUSH(&s->ranking, ((heap_item){-(int64_t)(s->found.steps.items[i].share_ms * 1000), i}));
    }
    heap_sort(&s->ranking);
    select_step(s, chosen);
    s->found_ms = os_now_ms();
    s->found_running = model->running.count;
    s->found_over = run_is_over(r);
}

static double percent_of(const timeline *t, double ms)
{
    return MAX_OF(ms, 0) * 100 / (double)MAX_OF(t->wall_ms, 1);
}

/* Zoomed in, the window has the selected step in its middle. */
static void draw_chart(const dashboard *d, timeline_state *s, rect *area)
{
    const timeline *t = &s->found;
    const uint32_t selected = step_at(s, s->list.selected);
    const int64_t width = t->wall_ms >> s->zoom;
    const int64_t middle =
        selected == NO_INDEX
            ? 0
            : (d->run->model.steps.items[selected].start_ms + t->steps.items[selected].end_ms) / 2;
    const int64_t from = MAX_OF(MIN_OF(middle - width / 2, t->wall_ms - width), 0);
    buf title = {0};
    buf_printf(&title, "%s on %" PRIu32 " lane%s, %.1f busy on average", format_duration(t->wall_ms).text,
               t->lanes, t->lanes == 1 ? "" : "s", (double)t->work_ms / (double)MAX_OF(t->wall_ms, 1));
    if (s->zoom) {
        buf_printf(&title, "; zoomed %" PRId64 "x", INT64_C(1) << s->zoom);
    } else if (percent_of(t, (double)(t->wall_ms - t->busy_ms)) >= 1) {
        buf_printf(&title, "; %.0f%% of the time outside steps",
                   percent_of(t, (double)(t->wall_ms - t->busy_ms)));
    }
    draw_title(&d->theme, area, "%s", buf_text(&title));
    const rect chart = rect_take_top(area, lanes_height(t, area->height * 11 / 20));
    lanes_draw(&s->chart, &d->theme, chart, &d->run->model, t, from, from + width, selected);
    buf_free(&title);
}

static void draw_row(pen *p, const run_model *model, const timeline *t, uint32_t index, bool is_wide)
{
    const run_step *step = &model->steps.items[index];
    const timeline_step *placed = &t->steps.items[index];
    pen_printf(p, ROLE_TEXT, "%5.1f%% %7s ", percent_of(t, placed->share_ms),
               format_duration(placed->end_ms - step->start_ms).text);
    if (is_wide) {
        pen_printf(p, ROLE_FAINT, "%7s %4" PRIu32 " ", format_duration(step->start_ms).text,
                   placed->lane + 1);
    }
    pen_text(p, ROLE_BRAND, slice_of(placed->is_critical ? " yes  " : "      "));
    pen_state(p, step->state);
    pen_field(p, ROLE_TEXT, slice_of(step->name), pen_room(p), FIELD_PATH);
}

static void draw_list(dashboard *d, timeline_state *s, rect area)
{
    const timeline *t = &s->found;
    const bool is_wide = area.width >= WIDE_ENOUGH;
    if (s->lists_path) {
        draw_title(&d->theme, &area, "Critical path: %zu step%s, %s, %.0f%% of the time%s", t->critical.count,
                   t->critical.count == 1 ? "" : "s", format_duration(t->critical_ms).text,
                   percent_of(t, (double)t->critical_ms), t->is_inferred ? " (inferred from order)" : "");
    } else {
        draw_title(&d->theme, &area, "%zu step%s by share of wall time; the critical path takes %s%s",
                   s->ranking.count, s->ranking.count == 1 ? "" : "s", format_duration(t->critical_ms).text,
                   t->is_inferred ? " (inferred)" : "");
    }
    pen p = pen_row(&d->theme, rect_take_top(&area, 1), 0);
    pen_printf(&p, ROLE_FAINT, "  share    time %spath  output", is_wide ? "  start lane " : "");
    const size_t end = list_fit(&s->list, row_count(s), area.height);
    for (size_t row = s->list.top; row < end; row++) {
        p = pen_row(&d->theme, area, (int32_t)(row - s->list.top));
        dashboard_clickable(d, &p, ACTION_NONE, (uint32_t)row);
        pen_marker(&p, row == s->list.selected);
        draw_row(&p, &d->run->model, t, step_at(s, row), is_wide);
    }
}

static void draw(dashboard *d, void *state, rect area)
{
    timeline_state *s = state;
    if (!d->run->dir || d->run->model.steps.count == 0) {
        draw_title(&d->theme, &area, "Timeline");
        draw_wrapped(&d->theme, (rect){area.x + 1, area.y, area.width - 1, area.height}, ROLE_TEXT,
                     slice_of(d->run->dir
                                  ? "No step has started, so there is no time to account for."
                                  : "A log file has no times. Run the build under buildsitter to get them."));
        return;
    }
    refresh(s, d->run);
    draw_chart(d, s, &area);
    draw_list(d, s, area);
}

static bool act(dashboard *d, void *state, action a)
{
    timeline_state *s = state;
    const uint32_t selected = step_at(s, s->list.selected);
    if (a == ACTION_RANKING) {
        s->lists_path = !s->lists_path;
        select_step(s, s->has_choice ? selected : NO_INDEX);
    } else if (a == ACTION_ZOOM_IN) {
        s->zoom += s->found.wall_ms >> (s->zoom + 1) >= NARROWEST_MS;
    } else if (s->zoom && (a == ACTION_ZOOM_OUT || a == ACTION_BACK)) {
        s->zoom = a == ACTION_BACK ? 0 : s->zoom - 1;
    } else if (a == ACTION_OPEN && selected != NO_INDEX) {
        s->has_choice = true;
        dashboard_open_log(d, selected);
    } else if (list_move(&s->list, a)) {
        s->has_choice = a != ACTION_TOP;
    } else {
        return false;
    }
    return true;
}

static void click(dashboard *d, void *state, uint32_t row)
{
    timeline_state *s = state;
    const bool is_second = row == s->list.selected;
    s->list.selected = row;
    s->has_choice = true;
    if (is_second) {
        act(d, s, ACTION_OPEN);
    }
}

static void release(void *state)
{
    timeline_state *s = state;
    timeline_free(&s->found);
    VEC_FREE(&s->ranking);
    VEC_FREE(&s->chart.cells);
}

const view timeline_view = {"Timeline", sizeof(timeline_state), draw,
                            .act = act, .click = click,         .release = release};
