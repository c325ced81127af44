/* The Timeline view: when each step ran, the critical path, and the steps by their share of the time. */
#include "tui/view.h"

#include "core/timing/heap.h"
#include "tui/widgets/lanes.h"

/* A live run's timeline is computed again after this many milliseconds for each thousand steps. */
enum { PAUSE_IF_CHANGED = 20, PAUSE_IF_UNCHANGED = 250 };
enum { NARROWEST_MS = 200, WIDE_ENOUGH = 70 };

typedef struct {
    timeline found;
    lanes_chart chart;
    step_list rows;
    bool lists_path;
    int32_t zoom;
    int64_t found_ms;
    size_t found_running;
    bool found_over;
} timeline_state;

static void list_steps(timeline_state *s)
{
    step_list_clear(&s->rows);
    s->rows.list.selected = 0;
    if (s->lists_path) {
        step_list_add_all(&s->rows, &s->found.critical);
        return;
    }

    heap ranking = {0};
    for (uint32_t i = 0; i < s->found.steps.count; i++) {
        VEC_PUSH(&ranking, ((heap_item){-(int64_t)(s->found.steps.items[i].share_ms * 1000), i}));
    }
    heap_sort(&ranking);
    for (size_t i = 0; i < ranking.count; i++) {
        step_list_add(&s->rows, ranking.items[i].index);
    }
    VEC_FREE(&ranking);
}

static void refresh(timeline_state *s, const run *r)
{
    const run_model *model = &r->model;
    const bool changed =
        model->steps.count != s->found.steps.count || model->running.count != s->found_running;
    const int64_t pause_ms =
        (int64_t)s->found.steps.count * (changed ? PAUSE_IF_CHANGED : PAUSE_IF_UNCHANGED) / 1000;
    if (s->found_over || (!run_is_over(r) && os_now_ms() < s->found_ms + pause_ms)) {
        return;
    }

    timeline_find(&s->found, model, run_elapsed_ms(r));
    s->chart.cells.count = 0;
    list_steps(s);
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
    const uint32_t selected = step_list_selected(&s->rows);
    const int64_t width = t->wall_ms >> s->zoom;
    int64_t middle = 0;
    if (selected != NO_INDEX) {
        middle = (d->run->model.steps.items[selected].start_ms + t->steps.items[selected].end_ms) / 2;
    }
    const int64_t from = MAX_OF(MIN_OF(middle - width / 2, t->wall_ms - width), 0);

    const double idle = percent_of(t, (double)(t->wall_ms - t->busy_ms));
    const char *note = idle >= 1 ? temp_printf("; %.0f%% of the time outside steps", idle) : "";
    draw_title(&d->theme, area, "%s on %s, %.1f busy on average%s", format_duration(t->wall_ms).text,
               temp_count(t->lanes, "lane"), (double)t->work_ms / (double)MAX_OF(t->wall_ms, 1),
               s->zoom ? temp_printf("; zoomed %" PRId64 "x", INT64_C(1) << s->zoom) : note);
    lanes_draw(&s->chart, &d->theme, area, area->height * 11 / 20, &d->run->model, t, from, from + width,
               selected);
}

static void draw_list(dashboard *d, timeline_state *s, rect area)
{
    const timeline *t = &s->found;
    const bool is_wide = area.width >= WIDE_ENOUGH;
    const size_t count = s->rows.steps.count;
    if (s->lists_path) {
        draw_title(&d->theme, &area, "Critical path: %s, %s, %.0f%% of the time%s", temp_count(count, "step"),
                   format_duration(t->critical_ms).text, percent_of(t, (double)t->critical_ms),
                   t->is_inferred ? " (inferred from order)" : "");
    } else {
        draw_title(&d->theme, &area, "%s by share of wall time; the critical path takes %s%s",
                   temp_count(count, "step"), format_duration(t->critical_ms).text,
                   t->is_inferred ? " (inferred)" : "");
    }

    pen p = pen_take_row(&d->theme, &area);
    pen_printf(&p, ROLE_FAINT, "  share    time %spath  output", is_wide ? "  start lane " : "");
    const size_t end = list_fit(&s->rows.list, count, area.height);
    for (size_t row = s->rows.list.top; row < end; row++) {
        const run_step *step = &d->run->model.steps.items[s->rows.steps.items[row]];
        const timeline_step *placed = &t->steps.items[s->rows.steps.items[row]];
        p = dashboard_list_row(d, &area, &s->rows.list, row);
        pen_printf(&p, ROLE_TEXT, "%5.1f%% %7s ", percent_of(t, placed->share_ms),
                   format_duration(placed->end_ms - step->start_ms).text);
        if (is_wide) {
            pen_printf(&p, ROLE_FAINT, "%7s %4" PRIu32 " ", format_duration(step->start_ms).text,
                       placed->lane + 1);
        }
        pen_text(&p, ROLE_BRAND, slice_of(placed->is_critical ? " yes  " : "      "));
        pen_state(&p, step->state);
        pen_field(&p, ROLE_TEXT, slice_of(step->name), pen_room(&p), FIELD_PATH);
    }
}

static void draw(dashboard *d, void *state, rect area)
{
    timeline_state *s = state;
    if (!d->run->dir) {
        draw_empty(&d->theme, area, "Timeline",
                   "A log file has no times. Run the build under buildsitter to get them.");
    } else if (d->run->model.steps.count == 0) {
        draw_empty(&d->theme, area, "Timeline", "No step has started, so there are no times to show.");
    } else {
        refresh(s, d->run);
        draw_chart(d, s, &area);
        draw_list(d, s, area);
    }
}

static bool act(dashboard *d, void *state, action a)
{
    timeline_state *s = state;
    if (a == ACTION_RANKING) {
        s->lists_path = !s->lists_path;
        list_steps(s);
    } else if (a == ACTION_ZOOM_IN && s->found.wall_ms >> (s->zoom + 1) >= NARROWEST_MS) {
        s->zoom++;
    } else if (a == ACTION_ZOOM_OUT && s->zoom) {
        s->zoom--;
    } else if (a == ACTION_BACK && s->zoom) {
        s->zoom = 0;
    } else {
        return step_list_act(d, &s->rows, a);
    }
    return true;
}

static void release(void *state)
{
    timeline_state *s = state;
    timeline_free(&s->found);
    VEC_FREE(&s->rows.steps);
    VEC_FREE(&s->chart.cells);
}

const view timeline_view = {"Timeline", sizeof(timeline_state), draw, act, .release = release};
