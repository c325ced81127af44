/* What surrounds every view: the run's state, its progress, the tabs, notices and key hints. */
#include "tui/view.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/health/health.h"
#include "core/source/pin.h"
#include "core/timing/estimate.h"

#include <inttypes.h>
#include <string.h>

/* From the widest to the narrowest. */
typedef enum { PHASES_WITH_TIMES, PHASES_WITHOUT_TIMES, CURRENT_PHASE_ONLY } phases_form;

/* Returns the width. With `p` NULL it only measures. */
static int32_t draw_phases(const run *r, pen *p, phases_form form)
{
    const run_model *model = &r->model;
    int32_t width = 0;
    buf text = {0};
    for (run_phase phase = PHASE_CONFIGURE; phase < PHASE_COUNT; phase++) {
        const bool is_current = phase == model->phase;
        if (model->phase_ms[phase] == UNKNOWN || (form == CURRENT_PHASE_ONLY && !is_current)) {
            continue;
        }

        const int64_t ms =
            model->phase_ms[phase] + (is_current ? run_elapsed_ms(r) - model->phase_since_ms : 0);
        const step_state state = is_current ? step_state_of_run(r->state) : STEP_SUCCEEDED;
        buf_clear(&text);
        buf_printf(&text, form == PHASES_WITH_TIMES ? "%s %s  " : "%s ", phase_name(phase),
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
static bool fit_phases(const run *r, pen *p, int32_t room, phases_form narrowest)
{
    for (phases_form form = 0; form <= narrowest && r->dir; form++) {
        const int32_t width = draw_phases(r, NULL, form);
        if (width <= room) {
            pen phases = pen_split_right(p, width);
            draw_phases(r, &phases, form);
            return true;
        }
    }
    return false;
}

/* At the pen's right end. */
static void draw_state(const dashboard *d, pen *p)
{
    const run *r = d->run;
    buf text = {0};
    buf_puts(&text, d->cancelling ? "cancelling" : run_state_name(r->state));
    /* A Windows crash has a long name. */
    if (r->state == RUN_FAILED && (pen_room(p) >= 72 || run_exit_code(r) < 256)) {
        buf_printf(&text, " (%s)", format_exit(run_exit_code(r)).text);
    }
    buf_printf(&text, "%s %s ", run_bad_wheel(r) ? ", bad wheel" : "",
               format_duration(run_elapsed_ms(r)).text);

    const step_state state = run_bad_wheel(r) ? STEP_FAILED : step_state_of_run(r->state);
    pen right = pen_split_right(p, (int32_t)text.size + 3);
    pen_spaces(&right, 1);
    pen_state(&right, state);
    pen_text(&right, role_of_state(state), buf_slice(&text));
    buf_free(&text);
}

static void draw_top_row(const dashboard *d, pen p, bool with_phases)
{
    const run *r = d->run;
    if (r->dir) {
        draw_state(d, &p);
    }

    buf text = {0};
    pin_add_label(r, &text);
    pen_text(&p, ROLE_BRAND, slice_of(pen_room(&p) >= 40 ? " buildsitter  " : " "));
    pen_fit(&p, ROLE_TITLE, r->dir ? path_base(slice_of(run_source_dir(r))) : slice_of("log"),
            pen_room(&p) / 2);
    pen_spaces(&p, text.size > 0);
    pen_fit(&p, ROLE_TEXT, buf_slice(&text), pen_room(&p));
    pen_spaces(&p, 2);

    if (with_phases) {
        /* After a success, the last phase alone says nothing. */
        fit_phases(r, &p, pen_room(&p) * 2 / 3,
                   r->state == RUN_SUCCEEDED ? PHASES_WITHOUT_TIMES : CURRENT_PHASE_ONLY);
    }
    buf_clear(&text);
    meta_add_command(&r->meta, &text);
    pen_field(&p, ROLE_FAINT, buf_slice(&text), pen_room(&p) > 4 ? pen_room(&p) - 1 : 0, FIELD_LEFT);
    buf_free(&text);
}

/* What stands beside the bar, in order of importance. */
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

static void add_step_count(const run *r, buf *out)
{
    const run_progress progress = model_progress(&r->model, false);
    if (progress.total == 0) {
        buf_puts(out, "up to date");
    } else if (progress.total != UNKNOWN) {
        buf_printf(out, "%" PRId64 "/%" PRId64, progress.finished, progress.total);
    } else if (r->model.percent != UNKNOWN) {
        buf_printf(out, "%" PRId64 "%%  %" PRId64 " finished", r->model.percent, progress.finished);
    } else if (r->model.steps.count) {
        buf_printf(out, "%" PRId64 " finished", progress.finished);
    } else {
        buf_printf(out, "%s of output", format_bytes((int64_t)r->output_size).text);
    }
}

static void add_memory(const dashboard *d, buf *out)
{
    const run *r = d->run;
    int64_t used = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        used += r->processes.items[i].rss_bytes;
    }
    if (used) {
        const int64_t total = health_total_memory(r) > 0 ? health_total_memory(r) : (int64_t)d->total_memory;
        buf_printf(out, "mem %4s/%s", format_bytes(used).text, format_bytes(total).text);
    }
}

static void gather_figures(const dashboard *d, const estimate *end, buf figures[FIGURE_COUNT])
{
    const run_model *model = &d->run->model;
    const run_progress nested = model_progress(model, true);
    add_step_count(d->run, &figures[FIGURE_STEPS]);
    add_end(end, &figures[FIGURE_END]);
    add_memory(d, &figures[FIGURE_MEMORY]);

    if (model->failed.count) {
        buf_printf(&figures[FIGURE_FAILED], "%zu failed", model->failed.count);
    }
    if (nested.total != UNKNOWN) {
        buf_printf(&figures[FIGURE_NESTED], "nested %" PRId64 "/%" PRId64, nested.finished, nested.total);
    }
    if (model->warnings) {
        buf_printf(&figures[FIGURE_WARNINGS], "%" PRId64 " warning%s", model->warnings,
                   model->warnings == 1 ? "" : "s");
    }
}

/* False if the progress is not known. */
static bool draw_bar(const run *r, const estimate *end, pen *p, int32_t width)
{
    const run_progress progress = model_progress(&r->model, false);
    const theme_role role = r->model.failed.count ? ROLE_FAILED : role_of_state(step_state_of_run(r->state));
    if (end->work_permille != UNKNOWN) {
        pen_bar(p, role, width, end->work_permille, 1000);
    } else if (progress.total != UNKNOWN) {
        pen_bar(p, role, width, progress.finished, progress.total);
    } else if (r->model.percent != UNKNOWN) {
        pen_bar(p, role, width, r->model.percent, 100);
    } else {
        return false;
    }
    return true;
}

/* Figures that would make the bar too short are left out. */
static void draw_progress(const dashboard *d, pen p)
{
    enum { SHORTEST_BAR = 8, GAP = 3 };
    static const theme_role roles[FIGURE_COUNT] = {ROLE_TEXT, ROLE_FAILED,  ROLE_TEXT,
                                                   ROLE_TEXT, ROLE_WARNING, ROLE_FAINT};
    const estimate end = estimate_of(d->run);
    buf figures[FIGURE_COUNT] = {0};
    gather_figures(d, &end, figures);

    pen_spaces(&p, 1);
    int32_t bar = pen_room(&p) - 1;
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        const int32_t width = (int32_t)figures[i].size + GAP;
        if (figures[i].size && bar - width >= SHORTEST_BAR) {
            bar -= width;
        } else {
            buf_clear(&figures[i]);
        }
    }

    /* Half of the row at most, so that its length stays the same as the figures change. */
    if (draw_bar(d->run, &end, &p, MIN_OF(bar, pen_room(&p) / 2))) {
        pen_spaces(&p, GAP - 1);
    }
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        pen_text(&p, roles[i], buf_slice(&figures[i]));
        pen_spaces(&p, figures[i].size ? GAP : 0);
        buf_free(&figures[i]);
    }
}

static size_t count_of(const dashboard *d, view_id id, finding_level level)
{
    return view_of(id)->count ? view_of(id)->count(d, d->states[id], level) : 0;
}

/* Returns the width. With `p` NULL it only measures. */
static int32_t draw_tab(dashboard *d, pen *p, view_id id, bool named)
{
    const view *v = view_of(id);
    const bool active = id == d->view;
    const size_t errors = count_of(d, id, LEVEL_ERROR);
    const size_t count = errors ? errors : count_of(d, id, LEVEL_WARNING);

    buf label = {0};
    buf badge = {0};
    const slice key = keys_first((action)id);
    if (active) {
        buf_printf(&label, "[%.*s %s]", (int)key.size, key.data, v->name);
    } else {
        buf_printf(&label, named ? "%.*s %s" : "%.*s", (int)key.size, key.data, v->name);
    }
    if (count) {
        text_add_codepoint(&badge, errors ? glyph_codepoint(&d->theme, GLYPH_FAILED) : '!');
        buf_printf(&badge, "%zu", count);
    }

    const int32_t width = (int32_t)label.size + text_width(buf_slice(&badge)) + 1;
    if (p) {
        pen tab = *p;
        tab.right = MIN_OF(p->x + width, p->right);
        dashboard_clickable(d, &tab, (action)id, 0);
        pen_text(p, active ? ROLE_ACTIVE_TAB : ROLE_TAB, buf_slice(&label));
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
    return fit_phases(d->run, &p, pen_room(&p) - 1, PHASES_WITHOUT_TIMES);
}

static void draw_notices(const dashboard *d, rect *area)
{
    buf notices = {0};
    run_add_notices(d->run, &notices);
    rect room = *area;
    room.height = MAX_OF(area->height / 5, 1);
    for (slice rest = buf_slice(&notices); rest.size && room.height > 0;) {
        draw_note(&d->theme, &room, ROLE_NOTICE, " !", slice_split(&rest, '\n'), 2);
    }
    rect_take_top(area, room.y - area->y);
    buf_free(&notices);
}

static int32_t hint_width(const dashboard *d, action a)
{
    const bool shows =
        keys_info(a)->hint && keys_is_active(a, d->view) && (a != ACTION_DETACH || run_is_live(d->run));
    return shows ? (int32_t)(keys_first(a).size + strlen(keys_info(a)->hint)) + 3 : 0;
}

/* The keys for help and for quitting always show. */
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
            pen_text(&p, ROLE_KEY, keys_first(a));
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
        pen_rest(&p, ROLE_NOTICE, buf_slice(&d->message));
    } else if (d->overlay != OVERLAY_QUIT) {
        draw_hints(d, p);
    }
}

rect frame_draw(dashboard *d, rect screen)
{
    const theme *t = &d->theme;
    const rect top = rect_take_top(&screen, 3);
    const bool has_phases = draw_tabs(d, pen_row(t, top, 2));
    draw_top_row(d, pen_row(t, top, 0), !has_phases);
    draw_progress(d, pen_row(t, top, 1));
    draw_bottom(d, pen_row(t, rect_take_bottom(&screen, 1), 0));
    draw_notices(d, &screen);
    return screen;
}
