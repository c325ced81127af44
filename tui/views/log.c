/* The Log view: the whole build's output, a step's, or a step's command. */
#include "tui/view.h"

#include "core/base/format.h"
#include "core/text/search.h"
#include "tui/widgets/details.h"
#include "tui/widgets/list.h"

enum { SEARCH_SLICE_MS = 15, PAN_FRACTION = 3, FURTHEST_PAN = 64 * 1024 };

typedef struct {
    pattern *wanted; /* NULL when no search is under way */
    const char *noun;
    bool backward;
    bool wrapped;
    uint64_t origin;
    uint64_t position;
    bool is_first; /* of a log that was opened for it */
} hunt;

typedef struct {
    /* The whole build's pane keeps its place while a step's is used. */
    log_pane whole;
    log_pane part;
    bool started;
    uint32_t step;
    bool shows_command;
    log_piece command;
    pattern *search;
    pattern *problems;
    hunt hunt;
    bool reveals; /* a byte, once the pane's size is known */
    uint64_t revealed;
} log_state;

static void restart_part(log_state *s, bool shows_command)
{
    const rect area = s->part.area;
    log_pane_free(&s->part);
    s->part.area = area;
    s->shows_command = s->part.lines.unfolded = shows_command;
    s->part.follows = !shows_command;
    s->hunt.wanted = NULL;
}

/* The pane for what the dashboard wants shown, with its source brought up to date. */
static log_pane *current_pane(const dashboard *d, log_state *s)
{
    const run *r = d->run;
    if (!s->started || s->step != d->log_step) {
        s->whole.follows |= !s->started;
        s->started = true;
        s->step = d->log_step;
        restart_part(s, false);
    }
    if (s->step == NO_INDEX) {
        dashboard_prepare_pane(d, &s->whole, run_output(r), s->whole.area);
        return &s->whole;
    }
    const run_step *step = &r->model.steps.items[s->step];
    s->command = (log_piece){step->command_offset, step->command_size};
    const log_source command = {r->stores[step->command_store], &s->command, 1, step->command_size,
                                r->name_charset};
    dashboard_prepare_pane(d, &s->part, s->shows_command ? command : run_step_output(r, s->step),
                           s->part.area);
    s->part.gap_count = 0;
    return &s->part;
}

static void draw_heading(const dashboard *d, const log_state *s, const log_pane *pane, rect area)
{
    const uint64_t size = pane->lines.source.size;
    const bool can_grow = s->step == NO_INDEX ? d->run->state == RUN_RUNNING
                                              : d->run->model.steps.items[s->step].state == STEP_RUNNING;
    buf place = {0};
    if (pane->follows && can_grow) {
        buf_puts(&place, "following");
    } else {
        buf_printf(&place, "%d%%%s", size ? (int)(pane->bottom * 100 / size) : 100,
                   can_grow ? ", G follows" : "");
    }
    buf_puts(&place, pane->lines.unfolded && !s->shows_command ? ", unfolded" : "");
    if (pane->pans) {
        buf_printf(&place, ", from column %d", pane->pan + 1);
    }
    const char *subject = s->step == NO_INDEX ? "Whole build"
                          : s->shows_command  ? "Command (c: output)"
                                              : "Step output (c: command)";
    draw_title(&d->theme, &area, "%s, %s, %s", subject, format_bytes((int64_t)size).text, buf_text(&place));
    buf_free(&place);
}

static void draw_absence(const dashboard *d, const log_state *s, rect area)
{
    const run_step *step = s->step == NO_INDEX ? NULL : &d->run->model.steps.items[s->step];
    const bool over = step ? step->state != STEP_RUNNING : d->run->state != RUN_RUNNING;
    const bool dropped = step ? step->dropped_bytes : run_unstored_bytes(d->run);
    const bool approximate = step && (d->run->model.jobs.items[step->job].flags & EVENT_APPROXIMATE);
    draw_wrapped(&d->theme, area, ROLE_FAINT,
                 slice_of(s->shows_command ? "The command is not known."
                          : dropped        ? "The output was not stored, " RUN_GAP_REASON "."
                          : approximate
                              ? "No output is attributed to this step. Press 4 for the whole build's."
                          : over ? "No output."
                                 : "No output yet."));
}

static void draw(dashboard *d, void *state, rect area)
{
    log_state *s = state;
    log_pane *pane = current_pane(d, s);
    if (s->step != NO_INDEX) {
        pen p = pen_row(&d->theme, rect_take_top(&area, 1), 0);
        pen_spaces(&p, 1);
        details_row(&p, d->run, s->step);
        p = pen_row(&d->theme, rect_take_top(&area, area.height >= 8 && !s->shows_command), 0);
        pen_spaces(&p, 1);
        details_command(&p, d->run, s->step);
    }
    const rect heading = rect_take_top(&area, 1);
    pane->area = area;
    pane->can_unfold = true;
    if (s->reveals) {
        log_pane_reveal(pane, s->revealed);
        s->reveals = false;
    }
    if (log_pane_draw(pane) == 0) {
        draw_absence(d, s, area);
    }
    draw_heading(d, s, pane, heading);
}

/* It goes on from the last match if that is on screen, and else covers the screen first. */
static void start_hunt(dashboard *d, log_state *s, pattern *wanted, const char *noun, bool backward)
{
    log_pane *pane = current_pane(d, s);
    uint64_t origin = backward ? pane->bottom : pane->top.line;
    if (pane->has_mark && pane->mark >= pane->top.line && pane->mark < pane->bottom) {
        const log_line line = lines_read(&pane->lines, lines_start(&pane->lines, pane->mark));
        const bool by_lines = line.next - line.start <= LINES_FOLD_BYTES || wanted != s->search;
        origin = backward ? (by_lines ? line.start : pane->mark) : (by_lines ? line.next : pane->mark + 1);
    }
    if (!wanted) {
        dashboard_say(d, "Press / to search first.");
    }
    pane->highlight = wanted;
    s->hunt = (hunt){wanted, noun, backward, false, origin, origin, false};
}

void log_view_find_first_error(dashboard *d)
{
    log_state *s = d->states[VIEW_LOG];
    start_hunt(d, s, d->errors, "error", false);
    s->hunt.origin = s->hunt.position = 0;
    s->hunt.is_first = true;
}

void log_view_open_at(dashboard *d, uint32_t step, uint64_t offset)
{
    log_state *s = d->states[VIEW_LOG];
    dashboard_open_log(d, step);
    s->reveals = true;
    s->revealed = offset;
}

/* Errors go on from one failed step to the next. */
static bool open_next_failure(dashboard *d, log_state *s)
{
    const index_list *failed = &d->run->model.failed;
    for (size_t i = 0; s->hunt.wanted == d->errors && failed->count > 1 && i < failed->count; i++) {
        if (failed->items[i] == s->step) {
            const size_t next = (i + (s->hunt.backward ? failed->count - 1 : 1)) % failed->count;
            d->log_step = failed->items[next];
            log_view_find_first_error(d);
            return true;
        }
    }
    return false;
}

static void say_found(dashboard *d, const log_state *s)
{
    const index_list *failed = &d->run->model.failed;
    dashboard_say(d, "%s",
                  !s->hunt.wrapped   ? ""
                  : s->hunt.backward ? "Went on from the end."
                                     : "Went on from the top.");
    for (size_t i = 0; s->hunt.is_first && failed->count > 1 && i < failed->count; i++) {
        if (failed->items[i] == s->step) {
            dashboard_say(d, "Failed step %zu of %zu.", i + 1, failed->count);
        }
    }
}

static void hunt_one_block(dashboard *d, log_state *s)
{
    log_pane *pane = current_pane(d, s);
    hunt *h = &s->hunt;
    const search_result result = search_block(&pane->lines.source, h->wanted, h->backward, &h->position);
    const bool came_round = h->wrapped && (h->backward ? h->position < h->origin : h->position > h->origin);
    if (result == SEARCH_FOUND) {
        log_pane_reveal(pane, h->position);
        say_found(d, s);
    } else if (result == SEARCH_GOING && !came_round) {
        dashboard_say(d, "Searching, at %s. Esc stops.", format_bytes((int64_t)h->position).text);
        return;
    } else if (h->is_first && s->step != NO_INDEX) {
        /* A failed step's last lines have to do. */
        say_found(d, s);
    } else if (h->is_first || h->wrapped) {
        dashboard_say(d, "No %s in this log.", h->noun);
        d->view = h->is_first ? d->previous_view : d->view;
    } else {
        if (!open_next_failure(d, s)) {
            h->wrapped = true;
            h->position = h->backward ? pane->lines.source.size : 0;
        }
        return;
    }
    h->wanted = NULL;
}

static bool work(dashboard *d, void *state)
{
    log_state *s = state;
    current_pane(d, s);
    const bool was_hunting = s->hunt.wanted != NULL;
    for (const int64_t start = os_now_ms(); s->hunt.wanted && os_now_ms() - start < SEARCH_SLICE_MS;) {
        hunt_one_block(d, s);
    }
    return was_hunting;
}

static void answer(dashboard *d, void *state, slice text)
{
    log_state *s = state;
    buf error = {0};
    pattern *search = text.size ? pattern_new_search(text, &error) : NULL;
    if (search) {
        s->whole.highlight = s->part.highlight = NULL;
        pattern_free(s->search);
        s->search = search;
        current_pane(d, s)->has_mark = false;
    }
    if (error.size) {
        dashboard_say(d, "Not a regular expression: %s", buf_text(&error));
    } else {
        start_hunt(d, s, s->search, "match", false);
    }
    buf_free(&error);
}

static bool act_on_search(dashboard *d, log_state *s, action a)
{
    if (a == ACTION_SEARCH) {
        dashboard_ask(d, "Search");
    } else if (a == ACTION_NEXT_MATCH || a == ACTION_PREVIOUS_MATCH) {
        start_hunt(d, s, s->search, "match", a == ACTION_PREVIOUS_MATCH);
    } else if (a == ACTION_NEXT_ERROR || a == ACTION_PREVIOUS_ERROR) {
        start_hunt(d, s, d->errors, "error", a == ACTION_PREVIOUS_ERROR);
    } else if (a == ACTION_NEXT_PROBLEM || a == ACTION_PREVIOUS_PROBLEM) {
        s->problems = s->problems ? s->problems : pattern_new_problems();
        start_hunt(d, s, s->problems, "warning or error", a == ACTION_PREVIOUS_PROBLEM);
    } else {
        return false;
    }
    return true;
}

static bool act(dashboard *d, void *state, action a)
{
    log_state *s = state;
    log_pane *pane = current_pane(d, s);
    const int64_t distance = list_distance(a, pane->area.height);
    const bool has_search = s->hunt.wanted || (pane->highlight && pane->highlight == s->search);
    s->hunt.wanted = NULL;
    if (distance) {
        log_pane_scroll(pane, distance);
        pane->has_mark &= a != ACTION_TOP && a != ACTION_BOTTOM;
    } else if (a == ACTION_PAN_LEFT || a == ACTION_PAN_RIGHT) {
        const int32_t step = pane->pans ? pane->area.width / PAN_FRACTION : 0;
        pane->pan = MIN_OF(MAX_OF(pane->pan + (a == ACTION_PAN_LEFT ? -step : step), 0), FURTHEST_PAN);
        pane->pans |= a == ACTION_PAN_RIGHT;
    } else if (a == ACTION_WRAP) {
        pane->pans = !pane->pans;
        pane->pan = 0;
    } else if (a == ACTION_UNFOLD) {
        pane->lines.unfolded = !pane->lines.unfolded;
    } else if (a == ACTION_COMMAND && s->step != NO_INDEX) {
        restart_part(s, !s->shows_command);
    } else if (a == ACTION_COMMAND) {
        dashboard_say(d, "Open a step first: Enter in any other view.");
    } else if (a == ACTION_BACK && has_search) {
        pane->highlight = NULL;
    } else {
        return act_on_search(d, s, a);
    }
    return true;
}

static void release(void *state)
{
    log_state *s = state;
    log_pane_free(&s->whole);
    log_pane_free(&s->part);
    pattern_free(s->search);
    pattern_free(s->problems);
}

const view log_view = {"Log",        sizeof(log_state), draw, .act = act, .answer = answer,
                       .work = work, .release = release};
