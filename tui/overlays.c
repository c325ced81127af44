/* What takes the keys away from the view: the help, the question on quitting, and the prompt. */
#include "tui/view.h"

#include "core/base/chars.h"
#include "core/run/requests.h"

typedef struct {
    const char *heading; /* or NULL for an action */
    action action;
} help_line;
typedef VEC(help_line) help_lines;

static bool is_listed(action a, uint32_t views)
{
    const uint32_t own = keys_info(a)->views;
    if (views == IN_ALL) {
        return own == IN_ALL;
    }
    /* These two work everywhere, but users look for them under the log too. */
    if (a == ACTION_SEARCH || a == ACTION_NEXT_ERROR) {
        return views == IN_LOG;
    }
    return own != IN_ALL && (own & views);
}

static void add_section(help_lines *lines, const char *heading, uint32_t views)
{
    VEC_PUSH(lines, ((help_line){heading, ACTION_NONE}));
    for (action a = 0; a < ACTION_NONE; a++) {
        if (is_listed(a, views)) {
            VEC_PUSH(lines, ((help_line){NULL, a}));
        }
    }
    /* A view may have no keys of its own. */
    if (lines->items[lines->count - 1].heading) {
        lines->count--;
    }
}

static void draw_legend(const theme *t, rect *area)
{
    pen p = pen_row(t, rect_take_top(area, area->width >= 72), 0);
    for (step_state state = 0; state < STEP_STATE_COUNT; state++) {
        pen_spaces(&p, 1);
        pen_state(&p, state);
        pen_printf(&p, ROLE_TEXT, "%s ", step_state_name(state));
    }
}

/* The current view's keys come first. */
static void draw_help(dashboard *d, rect area)
{
    const int32_t keys_width = area.width >= 60 ? 19 : 9;
    help_lines lines = {0};
    add_section(&lines, view_of(d->view)->name, 1U << d->view);
    add_section(&lines, "Everywhere", IN_ALL);
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        if (id != d->view) {
            add_section(&lines, view_of(id)->name, 1U << id);
        }
    }

    draw_title(&d->theme, &area, "Help");
    draw_legend(&d->theme, &area);
    d->help_top = MAX_OF(MIN_OF(d->help_top, (int32_t)lines.count - area.height), 0);
    for (size_t i = (size_t)d->help_top; i < lines.count && area.height > 0; i++) {
        pen p = pen_take_row(&d->theme, &area);
        if (lines.items[i].heading) {
            pen_printf(&p, ROLE_TITLE, " %s", lines.items[i].heading);
            continue;
        }
        const action_info *info = keys_info(lines.items[i].action);
        pen_spaces(&p, 2);
        pen_field(&p, ROLE_KEY, slice_of(info->keys), keys_width, FIELD_LEFT);
        pen_spaces(&p, 1);
        pen_rest(&p, ROLE_TEXT, slice_of(info->help));
    }
    VEC_FREE(&lines);
}

static void draw_quit(const dashboard *d, rect area)
{
    static const char *const choices[][2] = {
        {"d", "detach: the build goes on"}, {"c", "cancel the build"}, {"Esc", "keep watching"}};
    rect box = rect_take_bottom(&area, COUNT_OF(choices) + 1);
    draw_title(&d->theme, &box, "The build is still running");
    for (int32_t i = 0; i < (int32_t)COUNT_OF(choices); i++) {
        pen p = pen_row(&d->theme, box, i);
        pen_printf(&p, ROLE_KEY, "  %-5s", choices[i][0]);
        pen_rest(&p, ROLE_TEXT, slice_of(choices[i][1]));
    }
}

void overlay_draw(dashboard *d, rect area)
{
    if (d->overlay == OVERLAY_HELP) {
        draw_help(d, area);
    } else if (d->overlay == OVERLAY_QUIT) {
        draw_quit(d, area);
    }
}

static void take_help_key(dashboard *d, uint32_t key)
{
    enum { PAGE = 10, MOST_LINES = 1000 };
    const int64_t distance = list_distance(keys_find(key, d->view), PAGE);
    d->help_top = (int32_t)MAX_OF(MIN_OF(d->help_top + distance, MOST_LINES), 0);
    d->overlay = distance ? OVERLAY_HELP : OVERLAY_NONE;
}

/* Cancelling takes seconds, and must finish even if the dashboard does not. */
static void take_quit_key(dashboard *d, uint32_t key)
{
    d->leaving = key == 'd';
    if (key == 'c') {
        d->cancelling = os_start_helper("stop", d->run->dir, OS_DETACHED, &d->message) != 0;
    }
    d->overlay = key == 'q' || key == INPUT_CONTROL('c') ? OVERLAY_QUIT : OVERLAY_NONE;
}

void overlay_ask_for_input(dashboard *d)
{
    if (!run_is_live(d->run) || d->run->keeper.input == INPUT_ABSENT) {
        dashboard_say(d, run_is_live(d->run)
                             ? "Cannot send input: this build reads the stdin that it was started with."
                             : "No build is running.");
        return;
    }

    /* The question is at the end of the log. */
    dashboard_open_log(d, NO_INDEX);
    dashboard_ask(d, "Answer (Enter sends, Esc closes)");
    d->overlay = OVERLAY_ANSWER;
}

static void send_answer(dashboard *d)
{
    d->overlay = OVERLAY_NONE;
    if (!request_answer(d->run->dir, buf_slice(&d->typed))) {
        dashboard_say(d, "The answer was not sent: the run's folder cannot be written.");
    }
    buf_clear(&d->typed);
}

static void take_prompt_key(dashboard *d, uint32_t key)
{
    buf *typed = &d->typed;
    if (d->overlay == OVERLAY_ANSWER && key == INPUT_ENTER) {
        buf_putc(typed, '\n');
        send_answer(d);
    } else if (d->overlay == OVERLAY_ANSWER && key == INPUT_CONTROL('d') && typed->size == 0) {
        send_answer(d);
    } else if (key == INPUT_ENTER) {
        d->overlay = OVERLAY_NONE;
        view_of(d->view)->answer(d, d->states[d->view], buf_slice(typed));
    } else if (key == INPUT_ESCAPE || key == INPUT_CONTROL('c') ||
               (key == INPUT_BACKSPACE && typed->size == 0)) {
        d->overlay = OVERLAY_NONE;
    } else if (key == INPUT_BACKSPACE) {
        buf_set_size(typed, utf8_head(buf_slice(typed), typed->size - 1).size);
    } else if (key == INPUT_CONTROL('u')) {
        buf_clear(typed);
    } else if (key >= ' ' && key < INPUT_UP) {
        text_add_codepoint(typed, key);
    }
}

void overlay_take_key(dashboard *d, uint32_t key)
{
    if (d->overlay == OVERLAY_HELP) {
        take_help_key(d, key);
    } else if (d->overlay == OVERLAY_QUIT) {
        take_quit_key(d, key);
    } else {
        take_prompt_key(d, key);
    }
}
