/* What takes the keys away from the view: the help, the question on quitting, and the prompt. */
#include "tui/view.h"

#include "core/base/chars.h"
#include "core/run/requests.h"

static bool is_listed(action a, uint32_t in_views)
{
    const uint32_t own = actions[a].views;
    if (in_views == IN_ALL) {
        return own == IN_ALL;
    }
    /* These two work everywhere, but users look for them under the log too. */
    if (a == ACTION_SEARCH || a == ACTION_NEXT_ERROR) {
        return in_views == IN_LOG;
    }
    return own != IN_ALL && (own & in_views);
}

/* Draws the views' keys from `row` on, under a heading if there are any. Returns the next row. */
static int32_t draw_section(const theme *t, rect area, int32_t row, const char *heading, uint32_t in_views)
{
    for (action a = 0; a < ACTION_NONE; a++) {
        if (!is_listed(a, in_views)) {
            continue;
        }
        if (heading) {
            pen title = pen_row(t, area, row++);
            pen_printf(&title, ROLE_TITLE, " %s", heading);
            heading = NULL;
        }

        pen p = pen_row(t, area, row++);
        pen_spaces(&p, 2);
        pen_field(&p, ROLE_KEY, slice_of(actions[a].keys), area.width >= 60 ? 19 : 9, FIELD_LEFT);
        pen_spaces(&p, 1);
        pen_rest(&p, ROLE_TEXT, slice_of(actions[a].help));
    }
    return row;
}

/* The current view's keys come first. */
static int32_t draw_sections(const dashboard *d, rect area, int32_t row)
{
    row = draw_section(&d->theme, area, row, views[d->view]->name, 1U << d->view);
    row = draw_section(&d->theme, area, row, "Everywhere", IN_ALL);
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        if (id != d->view) {
            row = draw_section(&d->theme, area, row, views[id]->name, 1U << id);
        }
    }
    return row;
}

static void draw_help(dashboard *d, rect area)
{
    draw_title(&d->theme, &area, "Help");
    pen legend = pen_row(&d->theme, rect_take_top(&area, area.width >= 72), 0);
    for (step_state state = 0; state < STEP_STATE_COUNT; state++) {
        pen_spaces(&legend, 1);
        pen_state(&legend, state);
        pen_printf(&legend, ROLE_TEXT, "%s ", step_state_name(state));
    }

    /* An empty area only counts them. */
    const int32_t rows = draw_sections(d, (rect){0}, 0);
    d->help_top = MAX_OF(MIN_OF(d->help_top, rows - area.height), 0);
    draw_sections(d, area, -d->help_top);
}

void overlay_draw(dashboard *d, rect area)
{
    static const char *const choices[][2] = {
        {"d", "detach: the build goes on"}, {"c", "cancel the build"}, {"Esc", "keep watching"}};
    if (d->overlay == OVERLAY_HELP) {
        draw_help(d, area);
    } else if (d->overlay == OVERLAY_QUIT) {
        rect box = rect_take_bottom(&area, COUNT_OF(choices) + 1);
        draw_title(&d->theme, &box, "The build is still running");
        for (size_t i = 0; i < COUNT_OF(choices); i++) {
            pen p = pen_take_row(&d->theme, &box);
            pen_printf(&p, ROLE_KEY, "  %-5s", choices[i][0]);
            pen_rest(&p, ROLE_TEXT, slice_of(choices[i][1]));
        }
    }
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

static void take_prompt_key(dashboard *d, uint32_t key)
{
    buf *typed = &d->typed;
    const bool ends_input = key == INPUT_CONTROL('d') && typed->size == 0;
    if (d->overlay == OVERLAY_ANSWER && (key == INPUT_ENTER || ends_input)) {
        d->overlay = OVERLAY_NONE;
        buf_puts(typed, ends_input ? "" : "\n");
        if (!request_answer(d->run->dir, slice_of(temp_take(typed)))) {
            dashboard_say(d, "The answer was not sent: the run's folder cannot be written.");
        }
    } else if (key == INPUT_ENTER) {
        d->overlay = OVERLAY_NONE;
        views[d->view]->answer(d, d->states[d->view], buf_slice(typed));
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
    enum { HELP_PAGE = 10, MOST_HELP_ROWS = 1000 };
    if (d->overlay == OVERLAY_HELP) {
        const int64_t distance = list_distance(keys_find(key, d->view), HELP_PAGE);
        d->help_top = (int32_t)MAX_OF(MIN_OF(d->help_top + distance, MOST_HELP_ROWS), 0);
        d->overlay = distance ? OVERLAY_HELP : OVERLAY_NONE;
    } else if (d->overlay == OVERLAY_QUIT) {
        d->leaving = key == 'd';
        /* Cancelling takes seconds, and must finish even if the dashboard does not. */
        if (key == 'c') {
            d->cancelling = os_start_helper("stop", d->run->dir, OS_DETACHED, &d->message) != 0;
        }
        d->overlay = key == 'q' || key == INPUT_CONTROL('c') ? OVERLAY_QUIT : OVERLAY_NONE;
    } else {
        take_prompt_key(d, key);
    }
}
