/* The Log view: the whole build's output, a step's, or a step's command. */
#include "tui/view.h"

#include "core/parse/severity.h"

enum { SEARCH_SLICE_MS = 15, PAN_FRACTION = 3, FURTHEST_PAN = 64 * 1024 };

typedef enum { FIND_NOTHING, FIND_TYPED, FIND_ERROR, FIND_WARNING_OR_ERROR } search_target;

typedef struct {
    search_target target; /* FIND_NOTHING when no search is running */
    bool backward;
    bool wrapped;
    uint64_t origin;
    uint64_t position;
    bool opened_log; /* the log was opened to show its first error */
} log_search;

typedef struct {
    /* The whole build's pane keeps its place while a step's is used. */
    log_pane whole;
    log_pane part;
    bool started;
    uint32_t step;
    bool shows_command;
    log_piece command;
    pattern *typed;
    log_search search;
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
    s->search.target = FIND_NOTHING;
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
        log_pane_prepare(&s->whole, &d->theme, r, run_output(r), s->whole.area);
        return &s->whole;
    }

    const run_step *step = &r->model.steps.items[s->step];
    s->command = (log_piece){step->command_offset, step->command_size};
    const log_source command = {r->stores[step->command_store], &s->command, 1, step->command_size,
                                r->name_charset};
    log_pane_prepare(&s->part, &d->theme, r, s->shows_command ? command : run_step_output(r, s->step),
                     s->part.area);
    s->part.gapped = NULL;
    return &s->part;
}

static bool can_grow(const run *r, uint32_t step)
{
    return step == NO_INDEX ? r->state == RUN_RUNNING : r->model.steps.items[step].state == STEP_RUNNING;
}

static void draw_heading(const dashboard *d, const log_state *s, const log_pane *pane, rect area)
{
    const uint64_t size = pane->lines.source.size;
    const bool grows = can_grow(d->run, s->step);
    const int percent = size ? (int)(pane->bottom * 100 / size) : 100;
    const char *place = temp_printf("%d%%%s", percent, grows ? ", G follows" : "");
    const char *unfolded = pane->lines.unfolded && !s->shows_command ? ", unfolded" : "";
    const char *column = pane->pans ? temp_printf(", from column %d", pane->pan + 1) : "";

    const char *subject = "Whole build";
    if (s->step != NO_INDEX) {
        subject = s->shows_command ? "Command (c: output)" : "Step output (c: command)";
    }
    draw_title(&d->theme, &area, "%s, %s, %s%s%s", subject, format_bytes((int64_t)size).text,
               pane->follows && grows ? "following" : place, unfolded, column);
}

static const char *reason_for_no_text(const run *r, const log_state *s)
{
    const run_step *step = s->step == NO_INDEX ? NULL : &r->model.steps.items[s->step];
    const bool is_running = can_grow(r, s->step);
    if (s->shows_command) {
        return "The command is not known.";
    }
    if (step ? step->dropped_bytes : run_unstored_bytes(r)) {
        return "The output was not stored, " RUN_GAP_REASON ".";
    }
    if (step && (r->model.jobs.items[step->job].flags & EVENT_APPROXIMATE)) {
        return "No output was matched to this step. Press 4 for the whole build's output.";
    }
    return is_running ? "No output yet." : "No output.";
}

static void draw(dashboard *d, void *state, rect area)
{
    log_state *s = state;
    log_pane *pane = current_pane(d, s);
    if (s->step != NO_INDEX) {
        pen p = pen_take_indented(&d->theme, &area);
        details_row(&p, d->run, s->step);
        if (area.height >= 8 && !s->shows_command) {
            p = pen_take_indented(&d->theme, &area);
            details_command(&p, d->run, s->step);
        }
    }

    const rect heading = rect_take_top(&area, 1);
    pane->area = area;
    pane->can_unfold = true;
    if (s->reveals) {
        log_pane_reveal(pane, s->revealed);
        s->reveals = pane->marks_line = false;
    }
    if (log_pane_draw(pane) == 0) {
        draw_wrapped(&d->theme, area, ROLE_FAINT, slice_of(reason_for_no_text(d->run, s)));
    }
    draw_heading(d, s, pane, heading);
}

/* A search continues from the last match if that is on screen, and else covers the screen first. */
static uint64_t search_origin(log_pane *pane, bool is_typed, bool backward)
{
    if (!pane->has_mark || pane->mark < pane->top.line || pane->mark >= pane->bottom) {
        return backward ? pane->bottom : pane->top.line;
    }

    /* Only in a very long line does it stop at each match. */
    const log_line line = lines_read(&pane->lines, lines_start(&pane->lines, pane->mark));
    if (is_typed && line.next - line.start > LINES_FOLD_BYTES) {
        return backward ? pane->mark : pane->mark + 1;
    }
    return backward ? line.start : line.next;
}

static void start_search(dashboard *d, log_state *s, search_target target, bool backward)
{
    log_pane *pane = current_pane(d, s);
    if (target == FIND_TYPED && !s->typed) {
        dashboard_say(d, "Press / to search first.");
        return;
    }

    const uint64_t origin = search_origin(pane, target == FIND_TYPED, backward);
    pane->highlight = target == FIND_TYPED ? s->typed : NULL;
    s->search = (log_search){target, backward, .origin = origin, .position = origin};
}

void log_view_find_first_error(dashboard *d)
{
    log_state *s = d->states[VIEW_LOG];
    start_search(d, s, FIND_ERROR, false);
    s->search.origin = s->search.position = 0;
    s->search.opened_log = true;
}

void log_view_open_at(dashboard *d, uint32_t step, uint64_t offset)
{
    log_state *s = d->states[VIEW_LOG];
    dashboard_open_log(d, step);
    s->reveals = true;
    s->revealed = offset;
}

/* The shown step's place among several failed ones, from 1. Zero if it has none. */
static size_t failure_number(const run *r, uint32_t step)
{
    const index_list *failed = &r->model.failed;
    for (size_t i = 0; failed->count > 1 && i < failed->count; i++) {
        if (failed->items[i] == step) {
            return i + 1;
        }
    }
    return 0;
}

static void say_found(dashboard *d, const log_state *s)
{
    const size_t number = s->search.opened_log ? failure_number(d->run, s->step) : 0;
    if (number) {
        dashboard_say(d, "Failed step %zu of %zu.", number, d->run->model.failed.count);
    } else if (s->search.wrapped) {
        dashboard_say(d, "Continued from the %s.", s->search.backward ? "end" : "top");
    } else {
        buf_clear(&d->message);
    }
}

/* False once the search has ended. */
static bool advance_search(dashboard *d, log_state *s)
{
    static const char *const nouns[] = {
        [FIND_TYPED] = "match", [FIND_ERROR] = "error", [FIND_WARNING_OR_ERROR] = "warning or error"};
    log_pane *pane = current_pane(d, s);
    log_search *search = &s->search;
    const log_source *source = &pane->lines.source;
    const severity least = search->target == FIND_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    const search_result result = search->target == FIND_TYPED
                                     ? search_block(source, s->typed, search->backward, &search->position)
                                     : severity_search(source, least, search->backward, &search->position);
    const bool passed_origin =
        search->backward ? search->position < search->origin : search->position > search->origin;

    if (result == SEARCH_FOUND) {
        log_pane_reveal(pane, search->position);
        pane->marks_line = search->target != FIND_TYPED;
        say_found(d, s);
    } else if (result == SEARCH_GOING && !(search->wrapped && passed_origin)) {
        dashboard_say(d, "Searching, at %s. Press Esc to stop.",
                      format_bytes((int64_t)search->position).text);
        return true;
    } else if (search->opened_log && s->step != NO_INDEX) {
        /* A failed step with no error line shows its last lines instead. */
        say_found(d, s);
    } else if (search->opened_log || search->wrapped) {
        dashboard_say(d, "No %s in this log.", nouns[search->target]);
        if (search->opened_log) {
            d->view = d->previous_view;
        }
    } else if (search->target == FIND_ERROR && failure_number(d->run, s->step)) {
        /* At the end of a log, a search for errors goes to the next failed step, and any other wraps around.
         */
        const index_list *failed = &d->run->model.failed;
        const size_t distance = search->backward ? failed->count - 1 : 1;
        d->log_step = failed->items[(failure_number(d->run, s->step) - 1 + distance) % failed->count];
        log_view_find_first_error(d);
        return true;
    } else {
        search->wrapped = true;
        search->position = search->backward ? source->size : 0;
        return true;
    }
    return false;
}

static bool work(dashboard *d, void *state)
{
    log_state *s = state;
    current_pane(d, s);
    const bool was_searching = s->search.target != FIND_NOTHING;
    const int64_t until = os_now_ms() + SEARCH_SLICE_MS;
    while (s->search.target != FIND_NOTHING && os_now_ms() < until) {
        if (!advance_search(d, s)) {
            s->search.target = FIND_NOTHING;
        }
    }
    return was_searching;
}

/* Empty text repeats the last search. */
static void answer(dashboard *d, void *state, slice text)
{
    log_state *s = state;
    if (text.size) {
        pattern *typed = dashboard_new_search(d, text);
        if (!typed) {
            return;
        }
        s->whole.highlight = s->part.highlight = NULL;
        pattern_free(s->typed);
        s->typed = typed;
        current_pane(d, s)->has_mark = false;
    }
    start_search(d, s, FIND_TYPED, false);
}

static bool act(dashboard *d, void *state, action a)
{
    log_state *s = state;
    log_pane *pane = current_pane(d, s);
    const int64_t distance = list_distance(a, pane->area.height);
    const bool has_search = s->search.target != FIND_NOTHING || pane->highlight;
    s->search.target = FIND_NOTHING;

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
        dashboard_say(d, "Open a step first: press Enter on it in another view.");
    } else if (a == ACTION_BACK && has_search) {
        pane->highlight = NULL;
    } else if (a == ACTION_SEARCH) {
        dashboard_ask(d, "Search");
    } else if (a == ACTION_NEXT_MATCH || a == ACTION_PREVIOUS_MATCH) {
        start_search(d, s, FIND_TYPED, a == ACTION_PREVIOUS_MATCH);
    } else if (a == ACTION_NEXT_ERROR || a == ACTION_PREVIOUS_ERROR) {
        start_search(d, s, FIND_ERROR, a == ACTION_PREVIOUS_ERROR);
    } else if (a == ACTION_NEXT_PROBLEM || a == ACTION_PREVIOUS_PROBLEM) {
        start_search(d, s, FIND_WARNING_OR_ERROR, a == ACTION_PREVIOUS_PROBLEM);
    } else {
        return false;
    }
    return true;
}

static void release(void *state)
{
    log_state *s = state;
    log_pane_free(&s->whole);
    log_pane_free(&s->part);
    pattern_free(s->typed);
}

const view log_view = {"Log",        sizeof(log_state), draw, act, .answer = answer,
                       .work = work, .release = release};
