/* The Steps view: every step that has started, filtered and sorted. */
#include "tui/view.h"

#include "core/timing/heap.h"

/* A large run is too slow to sort for every frame. */
enum { RESORT_MS = 500, ALWAYS_RESORT_BELOW = 5000 };

typedef enum { BY_START, BY_TIME, BY_MEMORY, BY_STATE, ORDER_COUNT } sort_order;

typedef struct {
    step_list rows;
    sort_order order;
    pattern *filter;
    buf filter_text;
    int64_t sorted_ms;
    uint64_t sorted_revision;
} steps_state;

/* The step with the largest key comes first. */
static int64_t sort_key(const run *r, sort_order order, uint32_t step)
{
    static const int64_t urgency[STEP_STATE_COUNT] = {
        [STEP_FAILED] = 3, [STEP_RUNNING] = 2, [STEP_CANCELLED] = 1};
    if (order == BY_TIME) {
        return run_step_ms(r, step);
    }
    return order == BY_MEMORY ? details_memory(r, step) : urgency[r->model.steps.items[step].state];
}

static void resort(const run *r, steps_state *s)
{
    heap ascending = {0};
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        const run_step *step = &r->model.steps.items[i];
        if (!s->filter || slice_is(buf_slice(&s->filter_text), step_state_name(step->state)) ||
            pattern_find(s->filter, slice_of(step->name), 0, NULL)) {
            VEC_PUSH(&ascending, ((heap_item){sort_key(r, s->order, i), i}));
        }
    }
    if (s->order != BY_START) {
        heap_sort(&ascending);
    }

    step_list_clear(&s->rows);
    s->rows.list.selected = 0;
    for (size_t i = ascending.count; i-- > 0;) {
        step_list_add(&s->rows, ascending.items[i].index);
    }
    s->sorted_ms = os_now_ms();
    s->sorted_revision = r->revision;
    VEC_FREE(&ascending);
}

static void draw(dashboard *d, void *state, rect area)
{
    static const char *const orders[] = {"newest first", "by time", "by memory", "by state"};
    steps_state *s = state;
    const run *r = d->run;
    const bool is_due = run_is_over(r) || os_now_ms() - s->sorted_ms >= RESORT_MS;
    if (r->model.steps.count < ALWAYS_RESORT_BELOW || (s->sorted_revision != r->revision && is_due)) {
        resort(r, s);
    }
    if (r->model.steps.count == 0) {
        draw_empty(&d->theme, area, "0 steps started",
                   "No build tool has started a step. Press 4 to see the output.");
        return;
    }

    const index_list *steps = &s->rows.steps;
    const rect details = rect_take_bottom(&area, area.height >= 14 ? MIN_OF(area.height / 3, 11) : 0);
    if (s->filter) {
        draw_title(&d->theme, &area, "%zu of %zu steps match /%s/, %s", steps->count, r->model.steps.count,
                   buf_text(&s->filter_text), orders[s->order]);
    } else {
        draw_title(&d->theme, &area, "%zu steps started, %s", steps->count, orders[s->order]);
    }

    details_heading(&d->theme, &area);
    const size_t end = list_fit(&s->rows.list, steps->count, area.height);
    for (size_t i = s->rows.list.top; i < end; i++) {
        pen p = dashboard_list_row(d, &area, &s->rows.list, i);
        details_row(&p, r, steps->items[i]);
    }
    if (steps->count) {
        details_pane(&d->theme, details, r, step_list_selected(&s->rows), NO_INDEX, NO_INDEX);
    }
}

/* Empty text clears the filter. */
static void set_filter(dashboard *d, void *state, slice text)
{
    steps_state *s = state;
    pattern *filter = text.size ? dashboard_new_search(d, text) : NULL;
    if (text.size && !filter) {
        return;
    }

    pattern_free(s->filter);
    s->filter = filter;
    buf_clear(&s->filter_text);
    buf_add(&s->filter_text, text);
    resort(d->run, s);
}

static bool act(dashboard *d, void *state, action a)
{
    steps_state *s = state;
    if (a == ACTION_FILTER) {
        dashboard_ask(d, "Filter");
    } else if (a == ACTION_BACK && s->filter) {
        set_filter(d, s, slice_of(NULL));
    } else if (a == ACTION_SORT) {
        s->order = (s->order + 1) % ORDER_COUNT;
        s->rows.list.has_choice = false;
        resort(d->run, s);
    } else {
        return step_list_act(d, &s->rows, a);
    }
    return true;
}

static void release(void *state)
{
    steps_state *s = state;
    VEC_FREE(&s->rows.steps);
    pattern_free(s->filter);
    buf_free(&s->filter_text);
}

const view steps_view = {"Steps",    sizeof(steps_state),  draw,
                         .act = act, .answer = set_filter, .release = release};
