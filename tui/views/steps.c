/* The Steps view: every step that has started, filtered and sorted. */
#include "tui/view.h"

#include "tui/widgets/details.h"
#include "tui/widgets/list.h"

/* Sorting a large run for every frame would be felt. */
enum { RESORT_MS = 500, ALWAYS_RESORT_BELOW = 5000 };

typedef enum { BY_START, BY_TIME, BY_MEMORY, BY_STATE, ORDER_COUNT } sort_order;

typedef struct {
    int64_t key; /* the largest comes first */
    uint32_t step;
} entry;

typedef struct {
    VEC(entry) entries;
    list list;
    sort_order order;
    pattern *filter;
    buf filter_text;
    bool has_choice; /* the selection then stays with its step */
    int64_t sorted_ms;
    uint64_t sorted_revision;
} steps;

static int64_t key_of(const run *r, sort_order order, uint32_t step)
{
    static const int64_t urgency[STEP_STATE_COUNT] = {
        [STEP_FAILED] = 3, [STEP_RUNNING] = 2, [STEP_CANCELLED] = 1};
    switch (order) {
    case BY_TIME:
        return run_step_ms(r, step);
    case BY_MEMORY:
        return details_memory(r, step);
    case BY_STATE:
        return urgency[r->model.steps.items[step].state];
    default:
        return 0;
    }
}

static int compare(const void *a, const void *b)
{
    const entry *first = a;
    const entry *second = b;
    if (first->key != second->key) {
        return first->key < second->key ? 1 : -1;
    }
    return first->step < second->step ? 1 : -1;
}

static bool passes(const steps *s, const run_step *step)
{
    return !s->filter || slice_is(buf_slice(&s->filter_text), step_state_name(step->state)) ||
           pattern_find(s->filter, slice_of(step->name), 0, NULL);
}

static void resort(const run *r, steps *s)
{
    const uint32_t chosen =
        s->has_choice && s->entries.count ? s->entries.items[s->list.selected].step : NO_INDEX;
    s->entries.count = 0;
    for (uint32_t i = (uint32_t)r->model.steps.count; i-- > 0;) {
        if (passes(s, &r->model.steps.items[i])) {
            VEC_PUSH(&s->entries, ((entry){key_of(r, s->order, i), i}));
        }
    }
    if (s->entries.count && s->order != BY_START) {
        qsort(s->entries.items, s->entries.count, sizeof *s->entries.items, compare);
    }
    s->list.selected = 0;
    for (size_t i = 0; i < s->entries.count; i++) {
        s->list.selected = s->entries.items[i].step == chosen ? i : s->list.selected;
    }
    s->sorted_ms = os_now_ms();
    s->sorted_revision = r->revision;
}

static void draw(dashboard *d, void *state, rect area)
{
    static const char *const orders[] = {"newest first", "by time", "by memory", "by state"};
    steps *s = state;
    const run *r = d->run;
    const bool is_cheap = r->model.steps.count < ALWAYS_RESORT_BELOW;
    if (is_cheap ||
        (s->sorted_revision != r->revision && (run_is_over(r) || os_now_ms() - s->sorted_ms >= RESORT_MS))) {
        resort(r, s);
    }
    const rect details = rect_take_bottom(&area, area.height >= 14 ? MIN_OF(area.height / 3, 11) : 0);
    if (s->filter) {
        draw_title(&d->theme, &area, "%zu of %zu steps match /%s/, %s", s->entries.count,
                   r->model.steps.count, buf_text(&s->filter_text), orders[s->order]);
    } else {
        draw_title(&d->theme, &area, "%zu steps started, %s", s->entries.count, orders[s->order]);
    }
    if (r->model.steps.count == 0) {
        draw_wrapped(
            &d->theme, (rect){area.x + 1, area.y, area.width - 1, area.height}, ROLE_TEXT,
            slice_of(
                "Steps come from ninja, make and MSBuild, and none has started one. 4 shows the output."));
        return;
    }
    pen p = pen_row(&d->theme, rect_take_top(&area, 1), 0);
    details_heading(&p, "output");
    const size_t end = list_fit(&s->list, s->entries.count, area.height);
    for (size_t i = s->list.top; i < end; i++) {
        p = pen_row(&d->theme, area, (int32_t)(i - s->list.top));
        dashboard_clickable(d, &p, ACTION_NONE, (uint32_t)i);
        pen_marker(&p, i == s->list.selected);
        details_row(&p, r, s->entries.items[i].step);
    }
    if (s->entries.count) {
        details_pane(&d->theme, details, r, s->entries.items[s->list.selected].step, NO_INDEX, NO_INDEX);
    }
}

static void answer(dashboard *d, void *state, slice text)
{
    steps *s = state;
    buf error = {0};
    pattern *filter = text.size ? pattern_new_search(text, &error) : NULL;
    if (error.size) {
        dashboard_say(d, "Not a regular expression: %s", buf_text(&error));
    } else {
        pattern_free(s->filter);
        s->filter = filter;
        buf_clear(&s->filter_text);
        buf_add(&s->filter_text, text);
        resort(d->run, s);
    }
    buf_free(&error);
}

static bool act(dashboard *d, void *state, action a)
{
    steps *s = state;
    if (a == ACTION_FILTER) {
        dashboard_ask(d, "Filter");
    } else if (a == ACTION_BACK && s->filter) {
        answer(d, s, slice_of(NULL));
    } else if (a == ACTION_SORT) {
        s->order = (s->order + 1) % ORDER_COUNT;
        s->has_choice = false;
        resort(d->run, s);
    } else if (a == ACTION_OPEN && s->entries.count) {
        s->has_choice = true;
        dashboard_open_log(d, s->entries.items[s->list.selected].step);
    } else if (list_move(&s->list, a)) {
        s->has_choice = a != ACTION_TOP;
    } else {
        return false;
    }
    return true;
}

static void click(dashboard *d, void *state, uint32_t row)
{
    steps *s = state;
    if (row == s->list.selected) {
        act(d, state, ACTION_OPEN);
    }
    s->list.selected = row;
    s->has_choice = true;
}

static void release(void *state)
{
    steps *s = state;
    VEC_FREE(&s->entries);
    pattern_free(s->filter);
    buf_free(&s->filter_text);
}

const view steps_view = {"Steps",          sizeof(steps),     draw, .act = act, .click = click,
                         .answer = answer, .release = release};
