/* What surrounds every view: the run's state, its progress, the tabs, notices and key hints. */
#include "tui/view.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/health/health.h"
#include "core/source/pin.h"
#include "core/timing/estimate.h"

#include <inttypes.h>
#include <string.h>

static step_state look_of(run_state state)
{
    static const step_state looks[] = {STEP_RUNNING, STEP_SUCCEEDED, STEP_FAILED, STEP_CANCELLED,
                                       STEP_CANCELLED};
    return looks[state];
}

/* With `p` NULL it only measures. Brief leaves out the times, and at 2 the other phases as well. */
static int32_t draw_phases(const run *r, pen *p, int brevity)
{
    const run_model *model = &r->model;
    int32_t width = 0;
    buf text = {0};
    for (run_phase phase = PHASE_CONFIGURE; phase < PHASE_COUNT; phase++) {
        const bool is_current = phase == model->phase;
        if (model->phase_ms[phase] == UNKNOWN || (brevity == 2 && !is_current)) {
            continue;
        }
        const int64_t ms =
            model->phase_ms[phase] + (is_current ? run_elapsed_ms(r) - model->phase_since_ms : 0);
        const step_state state = is_current ? look_of(r->state) : STEP_SUCCEEDED;
        buf_clear(&text);
        buf_printf(&text, brevity ? "%s " : "%s %s  ", phase_name(phase),
                   format_duration(MAX_OF(ms, 0)).text);
        width += 2 + (int32_t)text.size;
        if (p) {
            pen_state(p, state);
            pen_text(p, is_current ? role_of_state(state) : ROLE_FAINT, buf_slice(&text));
        }
    }
    buf_free(&text);
    return width;
}

/* Draws them at the pen's right end, if they take no more than `room`. */
static bool fit_phases(const run *r, pen *p, int32_t room, int briefest)
{
    for (int brevity = 0; brevity <= briefest && r->dir; brevity++) {
        if (draw_phases(r, NULL, brevity) <= room) {
            pen phases = pen_split_right(p, draw_phases(r, NULL, brevity));
            draw_phases(r, &phases, brevity);
            return true;
        }
    }
    return false;
}

static void draw_identity(const dashboard *d, pen p, bool with_phases)
{
    const run *r = d->run;
    buf text = {0};
    if (r->dir) {
        buf_puts(&text, d->cancelling ? "cancelling" : run_state_name(r->state));
        if (r->state == RUN_FAILED) {
            buf_printf(&text, pen_room(&p) >= 72 || run_exit_code(r) < 256 ? " (%s)" : "",
                       format_exit(run_exit_code(r)).text);
        }
        buf_printf(&text, "%s %s ", run_bad_wheel(r) ? ", bad wheel" : "",
                   format_duration(run_elapsed_ms(r)).text);
        const step_state look = run_bad_wheel(r) ? STEP_FAILED : look_of(r->state);
        pen state = pen_split_right(&p, (int32_t)text.size + 3);
        pen_spaces(&state, 1);
        pen_state(&state, look);
        pen_text(&state, role_of_state(look), buf_slice(&text));
    }
    pen_text(&p, ROLE_BRAND, slice_of(pen_room(&p) >= 40 ? " buildsitter  " : " "));
    const slice project = r->dir ? path_base(slice_of(run_source_dir(r))) : slice_of("log");
    pen_field(&p, ROLE_TITLE, project, MIN_OF(text_width(project), pen_room(&p) / 2), FIELD_LEFT);
    buf_clear(&text);
    pin_add_label(r, &text);
    pen_spaces(&p, text.size > 0);
    pen_field(&p, ROLE_TEXT, buf_slice(&text), MIN_OF(text_width(buf_slice(&text)), pen_room(&p)),
              FIELD_LEFT);
    pen_spaces(&p, 2);
    if (with_phases) {
        /* After a success, the last phase alone says nothing. */
        fit_phases(r, &p, pen_room(&p) * 2 / 3, r->state == RUN_SUCCEEDED ? 1 : 2);
    }
    buf_clear(&text);
    meta_add_command(&r->meta, &text);
    pen_field(&p, ROLE_FAINT, buf_slice(&text), pen_room(&p) > 4 ? pen_room(&p) - 1 : 0, FIELD_LEFT);
    buf_free(&text);
}

typedef struct {
    theme_role role;
    buf text;
} figure;

enum { FIGURE_STEPS, FIGURE_FAILED, FIGURE_END, FIGURE_NESTED, FIGURE_WARNINGS, FIGURE_MEMORY, FIGURE_COUNT };

static short_text clock_in(int64_t ms)
{
    enum { DAY_MS = 20 * 3600 * 1000 };
    short_text text = {"?"};
    struct tm local;
    if (os_local_time(os_wall_ms() + ms, &local)) {
        strftime(text.text, sizeof text.text, ms < DAY_MS ? "%H:%M" : "%a %H:%M", &local);
    }
    return text;
}

/* The time of day is no help with a wait of a few minutes. */
static void add_end(const estimate *end, buf *out)
{
    enum { SHORT_WAIT_MS = 10 * 60 * 1000 };
    buf_puts(out, end->is_overdue ? "overdue, " : "");
    if (end->remaining_ms == UNKNOWN) {
        buf_puts(out, end->basis ? "finish time unknown" : "");
    } else if (end->remaining_ms < SHORT_WAIT_MS) {
        buf_printf(out, "ends in %s (%s-%s)", format_duration(end->remaining_ms).text,
                   format_duration(end->least_ms).text, format_duration(end->most_ms).text);
    } else {
        buf_printf(out, "ends %s (%s-%s)", clock_in(end->remaining_ms).text, clock_in(end->least_ms).text,
                   clock_in(end->most_ms).text);
    }
}

static void gather_figures(const dashboard *d, figure figures[FIGURE_COUNT])
{
    const run *r = d->run;
    const run_model *model = &r->model;
    const run_progress progress = model_progress(model, false);
    const run_progress nested = model_progress(model, true);
    int64_t memory = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        memory += r->processes.items[i].rss_bytes;
    }
    if (progress.total != UNKNOWN) {
        buf_printf(&figures[FIGURE_STEPS].text, progress.total ? "%" PRId64 "/%" PRId64 : "up to date",
                   progress.finished, progress.total);
    } else if (model->percent != UNKNOWN) {
        buf_printf(&figures[FIGURE_STEPS].text, "%" PRId64 "%%  %" PRId64 " finished", model->percent,
                   progress.finished);
    } else if (model->steps.count) {
        buf_printf(&figures[FIGURE_STEPS].text, "%" PRId64 " finished", progress.finished);
    } else {
        buf_printf(&figures[FIGURE_STEPS].text, "%s of output", format_bytes((int64_t)r->output_size).text);
    }
    if (model->failed.count) {
        buf_printf(&figures[FIGURE_FAILED].text, "%zu failed", model->failed.count);
    }
    if (nested.total != UNKNOWN) {
        buf_printf(&figures[FIGURE_NESTED].text, "nested %" PRId64 "/%" PRId64, nested.finished,
                   nested.total);
    }
    if (model->warnings) {
        buf_printf(&figures[FIGURE_WARNINGS].text, "%" PRId64 " warning%s", model->warnings,
                   model->warnings == 1 ? "" : "s");
    }
    if (memory) {
        buf_printf(
            &figures[FIGURE_MEMORY].text, "mem %4s/%s", format_bytes(memory).text,
            format_bytes(health_total_memory(r) > 0 ? health_total_memory(r) : (int64_t)d->total_memory)
                .text);
    }
}

/* The figures come in order of importance, and those that would crowd out the bar are left off. */
static void draw_progress(const dashboard *d, pen p)
{
    enum { SHORTEST_BAR = 8, GAP = 3 };
    const run_model *model = &d->run->model;
    const run_progress progress = model_progress(model, false);
    figure figures[FIGURE_COUNT] = {{ROLE_TEXT, {0}}, {ROLE_FAILED, {0}},  {ROLE_TEXT, {0}},
                                    {ROLE_TEXT, {0}}, {ROLE_WARNING, {0}}, {ROLE_FAINT, {0}}};
    const estimate end = estimate_of(d->run);
    gather_figures(d, figures);
    add_end(&end, &figures[FIGURE_END].text);
    pen_spaces(&p, 1);
    int32_t bar = pen_room(&p) - 1;
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        const int32_t width = figures[i].text.size ? (int32_t)figures[i].text.size + GAP : 0;
        buf_set_size(&figures[i].text, bar - width < SHORTEST_BAR ? 0 : figures[i].text.size);
        bar -= bar - width < SHORTEST_BAR ? 0 : width;
    }
    if (progress.total != UNKNOWN || model->percent != UNKNOWN || end.work_permille != UNKNOWN) {
        const bool counted = progress.total != UNKNOWN;
        const theme_role role = model->failed.count ? ROLE_FAILED : role_of_state(look_of(d->run->state));
        /* A steady length, so that the bar does not twitch as the figures change. */
        const int32_t width = MIN_OF(bar, pen_room(&p) / 2);
        if (end.work_permille != UNKNOWN) {
            pen_bar(&p, role, width, end.work_permille, 1000);
        } else {
            pen_bar(&p, role, width, counted ? progress.finished : model->percent,
                    counted ? progress.total : 100);
        }
        pen_spaces(&p, GAP - 1);
    }
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        pen_text(&p, figures[i].role, buf_slice(&figures[i].text));
        pen_spaces(&p, figures[i].text.size ? GAP : 0);
        buf_free(&figures[i].text);
    }
}

/* Returns the width. With `p` NULL it only measures. */
static int32_t draw_tab(dashboard *d, pen *p, view_id id, bool named)
{
    const view *v = view_of(id);
    const bool active = id == d->view;
    const size_t errors = v->count ? v->count(d, d->states[id], LEVEL_ERROR) : 0;
    const size_t count = errors || !v->count ? errors : v->count(d, d->states[id], LEVEL_WARNING);
    buf label = {0};
    buf badge = {0};
    buf_printf(&label, named || active ? "%d %s" : "%d", ((int)id + 1) % 10, v->name);
    if (count) {
        text_add_codepoint(&badge, errors ? glyph_codepoint(&d->theme, GLYPH_FAILED) : '!');
        buf_printf(&badge, "%zu", count);
    }
    const int32_t width = (int32_t)label.size + text_width(buf_slice(&badge)) + (active ? 3 : 1);
    if (p) {
        pen tab = *p;
        tab.right = MIN_OF(p->x + width, p->right);
        dashboard_clickable(d, &tab, (action)(ACTION_SHOW_OVERVIEW + id), 0);
        pen_printf(p, active ? ROLE_ACTIVE_TAB : ROLE_TAB, active ? "[%s]" : "%s", buf_text(&label));
        pen_text(p, errors ? ROLE_FAILED : ROLE_WARNING, buf_slice(&badge));
        pen_spaces(p, 1);
    }
    buf_free(&badge);
    buf_free(&label);
    return width;
}

static int32_t tabs_width(dashboard *d, view_id named)
{
    int32_t width = 0;
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        width += draw_tab(d, NULL, id, id < named);
    }
    return width;
}

/* As room runs out, the last tabs show their keys alone. Returns whether the phases fitted too. */
static bool draw_tabs(dashboard *d, pen p)
{
    view_id named = VIEW_COUNT;
    while (named > 0 && tabs_width(d, named) > pen_room(&p)) {
        named--;
    }
    const int32_t gap = MIN_OF((pen_room(&p) - tabs_width(d, named)) / (2 * VIEW_COUNT), 2);
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        pen_spaces(&p, id ? gap : 0);
        draw_tab(d, &p, id, id < named);
    }
    return fit_phases(d->run, &p, pen_room(&p) - 1, 1);
}

static void draw_notices(const dashboard *d, rect *area)
{
    buf notices = {0};
    run_add_notices(d->run, &notices);
    rect room = *area;
    room.height = MAX_OF(area->height / 5, 1);
    for (slice rest = buf_slice(&notices); rest.size && room.height > 0;) {
        pen p = pen_row(&d->theme, room, 0);
        pen_text(&p, ROLE_NOTICE, slice_of(" !"));
        const rect text = {room.x + 3, room.y, room.width - 3, MIN_OF(room.height, 2)};
        const int32_t rows = draw_wrapped(&d->theme, text, ROLE_NOTICE, slice_split(&rest, '\n'));
        rect_take_top(&room, rows);
        rect_take_top(area, rows);
    }
    buf_free(&notices);
}

static slice first_key(action a)
{
    slice keys = slice_of(keys_info(a)->keys);
    return slice_split(&keys, ' ');
}

static int32_t hint_width(const dashboard *d, action a)
{
    const bool shows =
        keys_info(a)->hint && keys_is_active(a, d->view) && (a != ACTION_DETACH || run_is_live(d->run));
    return shows ? (int32_t)(first_key(a).size + strlen(keys_info(a)->hint)) + 3 : 0;
}

/* The way to help and the way out always show. */
static void draw_hints(dashboard *d, pen p)
{
    int32_t room = pen_room(&p) - hint_width(d, ACTION_HELP) - hint_width(d, ACTION_QUIT);
    for (action a = 0; a < ACTION_NONE; a++) {
        const int32_t width = hint_width(d, a);
        if (width && (width <= room || a == ACTION_HELP || a == ACTION_QUIT)) {
            pen hint = p;
            hint.right = p.x + width;
            dashboard_clickable(d, &hint, a, 0);
            pen_spaces(&p, 1);
            pen_text(&p, ROLE_KEY, first_key(a));
            pen_printf(&p, ROLE_FAINT, " %s ", keys_info(a)->hint);
            room -= width;
        }
    }
}

static void draw_bottom(dashboard *d, pen p)
{
    if (d->overlay == OVERLAY_PROMPT || d->overlay == OVERLAY_ANSWER) {
        pen_printf(&p, ROLE_KEY, " %s: ", d->question);
        const bool is_hidden = d->overlay == OVERLAY_ANSWER && d->run->keeper.input == INPUT_AWAITED_HIDDEN;
        const slice typed = is_hidden ? slice_of("(not shown)") : buf_slice(&d->typed);
        pen_field(&p, ROLE_TEXT, typed, MIN_OF(text_width(typed), pen_room(&p) - 2), FIELD_PATH);
        pen_text(&p, ROLE_SELECTION, slice_of("_"));
    } else if (d->overlay == OVERLAY_HELP) {
        pen_text(&p, ROLE_FAINT, slice_of(" Up and Down scroll; Esc closes"));
    } else if (d->message.size) {
        pen_spaces(&p, 1);
        pen_field(&p, ROLE_NOTICE, buf_slice(&d->message), pen_room(&p), FIELD_LEFT);
    } else if (d->overlay != OVERLAY_QUIT) {
        draw_hints(d, p);
    }
}

rect frame_draw(dashboard *d, rect screen)
{
    const theme *t = &d->theme;
    const rect top = rect_take_top(&screen, 3);
    draw_identity(d, pen_row(t, top, 0), !draw_tabs(d, pen_row(t, top, 2)));
    draw_progress(d, pen_row(t, top, 1));
    draw_bottom(d, pen_row(t, rect_take_bottom(&screen, 1), 0));
    draw_notices(d, &screen);
    return screen;
}
