/* The dashboard's loop: follow the run, draw, and hand keys to the view. */
#include "tui/dashboard.h"

#include "core/record/recorder.h"
#include "tui/alerts.h"
#include "tui/pace.h"
#include "tui/view.h"

enum { WHEEL_ROWS = 3, SMALLEST_WIDTH = 40, SMALLEST_HEIGHT = 10 };

const view *const views[VIEW_COUNT] = {
#define X(id, table, keys, help) &(table),
    VIEWS(X)
#undef X
};

static void show_view(dashboard *d, view_id id)
{
    if (id != d->view) {
        d->previous_view = d->view;
        d->view = id;
    }
}

void dashboard_open_log(dashboard *d, uint32_t step)
{
    d->log_step = step;
    show_view(d, VIEW_LOG);
}

void dashboard_ask(dashboard *d, const char *question)
{
    d->overlay = OVERLAY_PROMPT;
    d->question = question;
    buf_clear(&d->typed);
}

void dashboard_say(dashboard *d, const char *format, ...)
{
    buf_clear(&d->message);
    BUF_PRINTF_REST(&d->message, format);
}

void dashboard_clickable(dashboard *d, const pen *row, action a, uint32_t value)
{
    VEC_PUSH(&d->clickables, ((clickable){{row->x, row->y, pen_room(row), 1}, a, value, NULL}));
}

pen dashboard_list_row(dashboard *d, rect *area, list *l, size_t row)
{
    pen p = pen_take_row(&d->theme, area);
    VEC_PUSH(&d->clickables, ((clickable){{p.x, p.y, pen_room(&p), 1}, ACTION_OPEN, (uint32_t)row, l}));
    pen_marker(&p, row == l->selected);
    return p;
}

void dashboard_draw_page(dashboard *d, page *p, rect area)
{
    page_draw(p, &d->theme, area);
    for (int32_t y = 0; y < area.height; y++) {
        const pen row = pen_row(&d->theme, area, y);
        if (page_item_at(p, y) != NO_INDEX) {
            dashboard_clickable(d, &row, ACTION_NONE, page_item_at(p, y));
        }
    }
}

pattern *dashboard_new_search(dashboard *d, slice text)
{
    buf error = {0};
    pattern *search = pattern_new_search(text, &error);
    if (!search) {
        dashboard_say(d, "Not a regular expression: %s", temp_take(&error));
    }
    return search;
}

size_t dashboard_count_findings(const dashboard *d, document_id document, finding_level level)
{
    const cJSON *checks = json_get(d->run->documents[document].json, "checks");
    size_t count = 0;
    for (const cJSON *check = json_first(checks); check; check = check->next) {
        count += slice_is(slice_of(json_text(check, "level")), finding_level_name(level));
    }
    return count;
}

static void draw(dashboard *d)
{
    const rect screen = draw_begin(&d->theme);
    d->clickables.count = 0;
    if (screen.width < SMALLEST_WIDTH || screen.height < SMALLEST_HEIGHT) {
        draw_wrapped(&d->theme, screen, ROLE_NOTICE,
                     slice_of("The window is too small: it needs 40x10. Press d to detach."));
    } else {
        const rect body = frame_draw(d, screen);
        if (d->overlay != OVERLAY_HELP) {
            views[d->view]->draw(d, d->states[d->view], body);
        }
        overlay_draw(d, body);
    }
    screen_show();
}

static void act(dashboard *d, action a)
{
    const view *current = views[d->view];
    if (current->act && current->act(d, d->states[d->view], a)) {
        return;
    }

    switch (a) {
    case ACTION_SHOW_LOG:
        dashboard_open_log(d, NO_INDEX);
        break;
    case ACTION_NEXT_VIEW:
        show_view(d, (d->view + 1) % VIEW_COUNT);
        break;
    case ACTION_PREVIOUS_VIEW:
        show_view(d, (d->view + VIEW_COUNT - 1) % VIEW_COUNT);
        break;
    case ACTION_BACK:
        show_view(d, d->view == VIEW_LOG ? d->previous_view : VIEW_OVERVIEW);
        break;
    case ACTION_SEARCH:
        dashboard_open_log(d, NO_INDEX);
        draw(d);
        log_view.act(d, d->states[VIEW_LOG], a);
        break;
    case ACTION_NEXT_ERROR:
        dashboard_open_log(d, d->run->model.failed.count ? d->run->model.failed.items[0] : NO_INDEX);
        draw(d);
        log_view_find_first_error(d);
        break;
    case ACTION_ANSWER:
        overlay_ask_for_input(d);
        break;
    case ACTION_PICK_RUN:
        d->leaving = d->wants_picker = d->offers_picker;
        dashboard_say(d, "To pick another run, leave this one and run `buildsitter open --pick`.");
        break;
    case ACTION_MOUSE:
        dashboard_say(d, screen_toggle_mouse() ? "Mouse captured: press m to select text."
                                               : "Mouse released: press m to capture it again.");
        break;
    case ACTION_REPAINT:
        screen_repaint();
        break;
    case ACTION_SUSPEND:
        if (os_can_suspend()) {
            screen_leave();
            os_suspend();
            screen_return();
        }
        break;
    case ACTION_HELP:
        d->overlay = OVERLAY_HELP;
        d->help_top = 0;
        break;
    case ACTION_QUIT:
    case ACTION_DETACH:
        d->leaving = a == ACTION_DETACH || !run_is_live(d->run);
        d->overlay = d->leaving ? OVERLAY_NONE : OVERLAY_QUIT;
        break;
    default:
        if (a < (action)VIEW_COUNT) {
            show_view(d, (view_id)a);
        }
        break;
    }
}

static void take_click(dashboard *d, screen_input input)
{
    for (size_t i = 0; i < d->clickables.count; i++) {
        const clickable hit = d->clickables.items[i];
        if (input.y != hit.area.y || input.x < hit.area.x || input.x >= hit.area.x + hit.area.width) {
            continue;
        }

        if (hit.action == ACTION_NONE) {
            views[d->view]->click(d, d->states[d->view], hit.value);
        } else if (!hit.list || list_click(hit.list, hit.value)) {
            act(d, hit.action);
        }
        return;
    }
}

static void take_input(dashboard *d, screen_input input)
{
    if (input.key == INPUT_OTHER) {
        return;
    }

    buf_clear(&d->message);
    for (int i = 0; i < (input.is_wheel ? WHEEL_ROWS : 1); i++) {
        if (d->overlay != OVERLAY_NONE) {
            overlay_take_key(d, input.key);
        } else if (input.key == INPUT_CLICK) {
            take_click(d, input);
        } else {
            act(d, keys_find(input.key, d->view));
        }
    }
}

/* True while there is more to do at once. */
static bool advance(dashboard *d, recorder *log_reader)
{
    const view *current = views[d->view];
    bool working = log_reader && recorder_poll(log_reader);
    run_refresh(d->run);
    if ((d->overlay == OVERLAY_QUIT || d->overlay == OVERLAY_ANSWER) && !run_is_live(d->run)) {
        d->overlay = OVERLAY_NONE;
    }

    for (view_id id = 0; id < VIEW_COUNT; id++) {
        working |= views[id]->follow && views[id]->follow(d, d->states[id]);
    }
    return (current->work && current->work(d, d->states[d->view])) || working;
}

static void start_views(dashboard *d)
{
    d->log_step = NO_INDEX;
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        d->states[id] = mem_alloc(1, views[id]->state_size);
    }
}

static void end_views(dashboard *d)
{
    for (view_id id = 0; id < VIEW_COUNT; id++) {
        if (views[id]->release) {
            views[id]->release(d->states[id]);
        }
        free(d->states[id]);
    }
}

static void run_loop(dashboard *d, const dashboard_options *options)
{
    recorder *log_reader = d->run->dir ? NULL : recorder_new(d->run);
    const int64_t now = os_now_ms();
    pace p = {
        d->run, {.dir = d->run->dir, .names = {RUN_FILE_JOURNAL}}, now, .typed_ms = now, .active_ms = now};
    alerts terminal = {.follows = options->started_build};
    bool was_typed = true;

    while (!d->leaving && !os_quit_signal()) {
        const bool working = advance(d, log_reader);
        if (log_reader && d->run->has_shrunk) {
            /* The saved log now holds another build. */
            end_views(d);
            recorder_free(log_reader);
            run_restart_log(d->run);
            start_views(d);
            log_reader = recorder_new(d->run);
            /* No key may reach a view that has not been drawn. */
            was_typed = true;
            continue;
        }

        if (pace_wants_frame(&p, working, was_typed)) {
            draw(d);
            alerts_update(&terminal, d->run, OS_STDOUT);
        }

        d->leaving = (options->closes_at_end || d->cancelling) && d->run->state != RUN_RUNNING;
        const screen_input input = working || d->leaving ? screen_read(0) : pace_await(&p);
        was_typed = input.key != INPUT_NONE;
        if (was_typed) {
            take_input(d, input);
        }
    }

    alerts_update(&terminal, d->run, OS_STDOUT);
    alerts_end(&terminal, OS_STDOUT);
    os_changes_close(&p.changes);
    recorder_free(log_reader);
}

dashboard_result dashboard_show(run *r, const dashboard_options *options)
{
    dashboard d = {.run = r,
                   .theme = options->theme,
                   .view = r->dir ? VIEW_OVERVIEW : VIEW_LOG,
                   .offers_picker = options->offers_picker};
    if (!draw_start(&d.theme)) {
        return DASHBOARD_UNAVAILABLE;
    }

    d.total_memory = os_total_memory();
    start_views(&d);
    run_loop(&d, options);
    screen_stop();

    end_views(&d);
    buf_free(&d.typed);
    buf_free(&d.message);
    VEC_FREE(&d.clickables);
    return d.wants_picker ? DASHBOARD_WANTS_PICKER : DASHBOARD_LEFT;
}
