/* What surrounds every view: the run's state, its progress, the tabs, notices and key hints. */
#include "tui/view.h"

#include "core/health/health.h"
#include "core/source/pin.h"
#include "core/timing/estimate.h"

/* From the widest to the narrowest. */
typedef enum { PHASES_WITH_TIMES, PHASES_WITHOUT_TIMES, CURRENT_PHASE_ONLY } phases_form;

/* Returns the width. With `p` NULL it only measures. */
static int32_t draw_phases(const run *r, pen *p, phases_form form)
{
    const run_model *model = &r->model;
    int32_t width = 0;
    for (run_phase phase = PHASE_CONFIGURE; phase < PHASE_COUNT; phase++) {
        const bool is_current = phase == model->phase;
        if (model->phase_ms[phase] == UNKNOWN || (form == CURRENT_PHASE_ONLY && !is_current)) {
            continue;
        }

        const int64_t ms =
            model->phase_ms[phase] + (is_current ? run_elapsed_ms(r) - model->phase_since_ms : 0);
        const step_state state = is_current ? step_state_of_run(r->state) : STEP_SUCCEEDED;
        const slice text = slice_of(temp_printf(form == PHASES_WITH_TIMES ? "%s %s  " : "%s ",
                                                phase_name(phase), format_duration(MAX_OF(ms, 0)).text));
        width += 2 + (int32_t)text.size;
        if (p) {
            pen_state(p, state);
            pen_text(p, is_current ? role_of_state(state) : ROLE_FAINT, text);
        }
    }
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
    /* A Windows crash has a long name. */
    const bool shows_exit = r->state == RUN_FAILED && (pen_room(p) >= 72 || run_exit_code(r) < 256);
    const char *name = d->cancelling ? "cancelling" : run_state_name(r->state);
    const char *status = shows_exit ? temp_printf(" (%s)", format_exit(run_exit_code(r)).text) : "";
    const char *wheel = run_bad_wheel(r) ? ", bad wheel" : "";
    const char *text =
        temp_printf("%s%s%s %s ", name, status, wheel, format_duration(run_elapsed_ms(r)).text);

    const step_state state = run_bad_wheel(r) ? STEP_FAILED : step_state_of_run(r->state);
    pen right = pen_split_right(p, (int32_t)strlen(text) + 3);
    pen_spaces(&right, 1);
    pen_state(&right, state);
    pen_text(&right, role_of_state(state), slice_of(text));
}

static void draw_top_row(const dashboard *d, pen p, bool with_phases)
{
    const run *r = d->run;
    if (r->dir) {
        draw_state(d, &p);
    }

    const slice revision = slice_of(temp_text_of(r, pin_add_label));
    pen_text(&p, ROLE_BRAND, slice_of(pen_room(&p) >= 40 ? " buildsitter  " : " "));
    pen_fit(&p, ROLE_TITLE, r->dir ? path_base(slice_of(run_source_dir(r))) : slice_of("log"),
            pen_room(&p) / 2);
    pen_spaces(&p, revision.size > 0);
    pen_fit(&p, ROLE_TEXT, revision, pen_room(&p));
    pen_spaces(&p, 2);

    if (with_phases) {
        /* After a success, the last phase alone says nothing. */
        fit_phases(r, &p, pen_room(&p) * 2 / 3,
                   r->state == RUN_SUCCEEDED ? PHASES_WITHOUT_TIMES : CURRENT_PHASE_ONLY);
    }
    pen_field(&p, ROLE_FAINT, slice_of(temp_command(r)), pen_room(&p) > 4 ? pen_room(&p) - 1 : 0, FIELD_LEFT);
}

static short_text clock_in(int64_t ms)
{
    enum { DAY_MS = 20 * 3600 * 1000 };
    return format_local_time(os_wall_ms() + ms, ms < DAY_MS ? "%H:%M" : "%a %H:%M");
}

/* The time of day is no help with a wait of a few minutes. */
static const char *end_figure(const estimate *end)
{
    enum { SHORT_WAIT_MS = 10 * 60 * 1000 };
    const char *overdue = end->is_overdue ? "overdue, " : "";
    if (end->remaining_ms == UNKNOWN) {
        return temp_printf("%s%s", overdue, end->basis ? "finish time unknown" : "");
    }

    const bool is_soon = end->remaining_ms < SHORT_WAIT_MS;
    short_text (*const format)(int64_t ms) = is_soon ? format_duration : clock_in;
    return temp_printf("%sends %s%s (%s-%s)", overdue, is_soon ? "in " : "", format(end->remaining_ms).text,
                       format(end->least_ms).text, format(end->most_ms).text);
}

static const char *steps_figure(const run *r, run_progress progress)
{
    if (progress.total != UNKNOWN) {
        return progress.total ? temp_printf("%" PRId64 "/%" PRId64, progress.finished, progress.total)
                              : "up to date";
    }
    if (r->model.percent != UNKNOWN) {
        return temp_printf("%" PRId64 "%%  %" PRId64 " finished", r->model.percent, progress.finished);
    }
    return r->model.steps.count ? temp_printf("%" PRId64 " finished", progress.finished)
                                : temp_printf("%s of output", format_bytes((int64_t)r->output_size).text);
}

static const char *memory_figure(const dashboard *d)
{
    const run *r = d->run;
    int64_t used = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        used += r->processes.items[i].rss_bytes;
    }
    const int64_t total = health_total_memory(r) > 0 ? health_total_memory(r) : (int64_t)d->total_memory;
    return used ? temp_printf("mem %4s/%s", format_bytes(used).text, format_bytes(total).text) : "";
}

/* Figures that would make the bar too short are left out. */
static void draw_progress(const dashboard *d, pen p)
{
    enum { SHORTEST_BAR = 8, GAP = 3 };
    const run_model *model = &d->run->model;
    const estimate end = estimate_of(d->run);
    const run_progress nested = model_progress(model, true);
    run_progress progress = model_progress(model, false);
    /* In order of importance. */
    struct {
        theme_role role;
        const char *text;
    } figures[] = {
        {ROLE_TEXT, steps_figure(d->run, progress)},
        {ROLE_FAILED, model->failed.count ? temp_printf("%zu failed", model->failed.count) : ""},
        {ROLE_TEXT, end_figure(&end)},
        {ROLE_TEXT, nested.total != UNKNOWN
                        ? temp_printf("nested %" PRId64 "/%" PRId64, nested.finished, nested.total)
                        : ""},
        {ROLE_WARNING, model->warnings ? temp_count((uint64_t)model->warnings, "warning") : ""},
        {ROLE_FAINT, memory_figure(d)},
    };

    pen_spaces(&p, 1);
    int32_t bar = pen_room(&p) - 1;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const int32_t width = (int32_t)strlen(figures[i].text) + GAP;
        if (figures[i].text[0] && bar - width >= SHORTEST_BAR) {
            bar -= width;
        } else {
            figures[i].text = "";
        }
    }

    if (end.work_permille != UNKNOWN) {
        progress = (run_progress){end.work_permille, 1000};
    } else if (progress.total == UNKNOWN && model->percent != UNKNOWN) {
        progress = (run_progress){model->percent, 100};
    }
    if (progress.total != UNKNOWN) {
        const theme_role role =
            model->failed.count ? ROLE_FAILED : role_of_state(step_state_of_run(d->run->state));
        /* Half of the row at most, so that its length stays the same as the figures change. */
        pen_bar(&p, role, MIN_OF(bar, pen_room(&p) / 2), progress.finished, progress.total);
        pen_spaces(&p, GAP - 1);
    }
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        pen_text(&p, figures[i].role, slice_of(figures[i].text));
        pen_spaces(&p, figures[i].text[0] ? GAP : 0);
    }
}

typedef struct {
    slice label;
    slice badge; /* the count of its errors, or else of its warnings */
    bool has_errors;
} tab;

static tab tab_of(const dashboard *d, view_id id)
{
    const view *v = views[id];
    const size_t errors = v->count ? v->count(d, d->states[id], LEVEL_ERROR) : 0;
    const size_t count = v->count && !errors ? v->count(d, d->states[id], LEVEL_WARNING) : errors;
    const char *badge = temp_printf("%s%zu", errors ? glyph_text(&d->theme, GLYPH_FAILED) : "!", count);
    const slice key = keys_first((action)id);
    const char *label =
        temp_printf(id == d->view ? "[%.*s %s]" : "%.*s %s", (int)key.size, key.data, v->name);
    return (tab){slice_of(label), slice_of(count ? badge : ""), errors > 0};
}

/* As room runs out, the last tabs show their keys alone. Returns whether the phases fitted too. */
static bool draw_tabs(dashboard *d, pen p)
{
    tab tabs[VIEW_COUNT];
    int32_t spare = pen_room(&p);
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        tabs[id] = tab_of(d, id);
        spare -= (int32_t)tabs[id].label.size + text_width(tabs[id].badge) + 1;
    }
    for (view_id id = VIEW_COUNT; spare < 0 && id-- > 0;) {
        if (id != d->view) {
            tabs[id].label = keys_first((action)id);
            spare += 1 + (int32_t)strlen(views[id]->name);
        }
    }

    for (view_id id = 0; id < VIEW_COUNT; id++) {
        pen_spaces(&p, id ? MIN_OF(spare / (2 * VIEW_COUNT), 2) : 0);
        pen covered = p;
        pen_text(&p, id == d->view ? ROLE_ACTIVE_TAB : ROLE_TAB, tabs[id].label);
        pen_text(&p, tabs[id].has_errors ? ROLE_FAILED : ROLE_WARNING, tabs[id].badge);
        pen_spaces(&p, 1);
        covered.right = p.x;
        dashboard_clickable(d, &covered, (action)id, 0);
    }
    return fit_phases(d->run, &p, pen_room(&p) - 1, PHASES_WITHOUT_TIMES);
}

static void draw_notices(const dashboard *d, rect *area)
{
    rect room = {area->x, area->y, area->width, MAX_OF(area->height / 5, 1)};
    for (slice rest = slice_of(temp_text_of(d->run, run_add_notices)); rest.size && room.height > 0;) {
        draw_note(&d->theme, &room, ROLE_NOTICE, " !", slice_split(&rest, '\n'), 2);
    }
    rect_take_top(area, room.y - area->y);
}

static int32_t hint_width(const dashboard *d, action a)
{
    const bool shows =
        actions[a].hint && keys_is_active(a, d->view) && (a != ACTION_DETACH || run_is_live(d->run));
    return shows ? (int32_t)(keys_first(a).size + strlen(actions[a].hint)) + 3 : 0;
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
            pen_printf(&p, ROLE_FAINT, " %s ", actions[a].hint);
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
