#include "tui/dashboard.h"

#include "core/run/catalog.h"
#include "core/source/pin.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pen.h"

enum { RELOAD_MS = 2000, POLL_MS = 200, FIRST_ROW = 3, DETAIL_ROWS = 4 };
enum { STATE_WIDTH = 10, STARTED_WIDTH = 17, TIME_WIDTH = 8, PROJECT_WIDTH = 16 };

/* The run is not kept open, because retention does not remove an open run. */
typedef struct {
    const char *dir;
    const char *cwd;
    const char *command;
    const char *revision; /* NULL until it has been selected */
    const char *state;
    step_state look;
    int64_t started_ms;
    int64_t elapsed_ms;
} entry;

typedef struct {
    theme theme;
    arena memory;
    VEC(entry) entries;
    list list;
    buf message;
    int64_t loaded_ms;
} picker;

static void load(picker *p, const char *selected_dir)
{
    const char *selected = temp_printf("%s", selected_dir ? selected_dir : "");
    os_name_list dirs = catalog_list();
    arena_free(&p->memory);
    p->entries.count = 0;

    for (size_t i = 0; i < dirs.count; i++) {
        run *r = run_open(dirs.items[i], NULL);
        if (r) {
            run_refresh_audit(r);
            if (strcmp(r->dir, selected) == 0) {
                p->list.selected = p->entries.count;
            }
            const entry e = {
                .dir = arena_strdup(&p->memory, r->dir),
                .cwd = arena_strdup(&p->memory, r->meta.cwd),
                .command = arena_strdup(&p->memory, temp_command(r)),
                .state = run_bad_wheel(r) ? "bad wheel" : run_state_name(r->state),
                .look = run_bad_wheel(r) ? STEP_FAILED : step_state_of_run(r->state),
                .started_ms = r->meta.started_wall_ms,
                .elapsed_ms = r->state == RUN_LOST ? UNKNOWN : run_elapsed_ms(r),
            };
            VEC_PUSH(&p->entries, e);
        }
        run_close(r);
    }

    p->loaded_ms = os_now_ms();
    os_name_list_free(&dirs);
}

static void draw_columns(pen *row, theme_role state_role, theme_role role, const char *const texts[5])
{
    const bool is_wide = pen_room(row) >= 70;
    pen_field(row, state_role, slice_of(texts[0]), STATE_WIDTH, FIELD_LEFT);
    pen_field(row, role, slice_of(texts[1]), STARTED_WIDTH, FIELD_LEFT);
    pen_field(row, role, slice_of(texts[2]), TIME_WIDTH, FIELD_RIGHT);
    pen_spaces(row, 2);
    pen_field(row, role, slice_of(texts[3]), is_wide ? PROJECT_WIDTH : 0, FIELD_LEFT);
    pen_spaces(row, is_wide);
    pen_field(row, role, slice_of(texts[4]), pen_room(row) - 1, FIELD_LEFT);
}

static void draw_details(picker *p, entry *e, rect area)
{
    if (!e->revision) {
        run *r = run_open(e->dir, NULL);
        if (r) {
            run_refresh_documents(r);
        }
        e->revision = r ? arena_strdup(&p->memory, temp_text_of(r, pin_add_label)) : "";
        run_close(r);
    }

    draw_title(&p->theme, &area, "%s", path_base(slice_of(e->dir)).data);
    const char *const lines[][2] = {{" in ", e->cwd}, {" $ ", e->command}, {" at ", e->revision}};
    for (int32_t i = 0; i < (int32_t)COUNT_OF(lines) && lines[i][1][0]; i++) {
        pen row = pen_row(&p->theme, area, i);
        pen_text(&row, ROLE_FAINT, slice_of(lines[i][0]));
        pen_field(&row, ROLE_TEXT, slice_of(lines[i][1]), pen_room(&row) - 1, i ? FIELD_LEFT : FIELD_PATH);
    }
}

static void draw(picker *p)
{
    const theme *t = &p->theme;
    rect area = draw_begin(t);
    pen row = pen_take_row(t, &area);
    pen_text(&row, ROLE_BRAND, slice_of(" buildsitter"));

    static const char *const hints[][2] = {{"Up Down", "select"}, {"Enter", "open"}, {"q", "leave"}};
    row = pen_row(t, rect_take_bottom(&area, 1), 0);
    pen_printf(&row, ROLE_NOTICE, p->message.size ? " %s" : "%s", buf_text(&p->message));
    for (size_t i = 0; i < COUNT_OF(hints) && p->message.size == 0; i++) {
        pen_printf(&row, ROLE_KEY, " %s", hints[i][0]);
        pen_printf(&row, ROLE_FAINT, " %s ", hints[i][1]);
    }

    draw_title(t, &area, "Runs (%zu), newest first", p->entries.count);
    row = pen_take_row(t, &area);
    if (p->entries.count) {
        pen_spaces(&row, 3);
        draw_columns(&row, ROLE_FAINT, ROLE_FAINT,
                     (const char *const[]){"state", "started", "time", "folder", "command"});
    } else {
        pen_text(&row, ROLE_TEXT, slice_of(" There are no runs yet."));
    }

    const rect details = rect_take_bottom(&area, area.height > 2 * DETAIL_ROWS ? DETAIL_ROWS : 0);
    const size_t end = list_fit(&p->list, p->entries.count, area.height);
    for (size_t i = p->list.top; i < end; i++) {
        const entry *e = &p->entries.items[i];
        const short_text started = format_local_time(e->started_ms, "%Y-%m-%d %H:%M");
        const short_text time = format_duration(e->elapsed_ms);
        row = pen_take_row(t, &area);
        pen_marker(&row, i == p->list.selected);
        pen_state(&row, e->look);
        draw_columns(&row, role_of_state(e->look), ROLE_TEXT,
                     (const char *const[]){e->state, started.text, time.text,
                                           path_base(slice_of(e->cwd)).data, e->command});
    }
    if (p->entries.count) {
        draw_details(p, &p->entries.items[p->list.selected], details);
    }
    screen_show();
}

/* A click selects a run, and a second opens it. */
static action action_of(picker *p, screen_input input)
{
    const int32_t row = input.y - FIRST_ROW;
    if (input.key == INPUT_CLICK && row >= 0 && row < p->list.height &&
        p->list.top + (size_t)row < p->list.count) {
        return list_click(&p->list, p->list.top + (size_t)row) ? ACTION_OPEN : ACTION_NONE;
    }
    return input.key == INPUT_NONE ? ACTION_NONE : keys_find(input.key, VIEW_STEPS);
}

run *picker_show(const theme *given, const char *current)
{
    picker p = {.theme = *given};
    if (!draw_start(&p.theme)) {
        return NULL;
    }

    load(&p, current);
    run *chosen = NULL;
    for (action a = ACTION_NONE; !chosen && a != ACTION_QUIT && a != ACTION_BACK && !os_quit_signal();) {
        if (os_now_ms() - p.loaded_ms >= RELOAD_MS) {
            load(&p, p.entries.count ? p.entries.items[p.list.selected].dir : NULL);
        }
        draw(&p);

        a = action_of(&p, screen_read(POLL_MS));
        if (a != ACTION_NONE) {
            buf_clear(&p.message);
            list_move(&p.list, a);
        }
        if (a == ACTION_REPAINT) {
            screen_repaint();
        } else if (a == ACTION_OPEN && p.entries.count) {
            chosen = run_open(p.entries.items[p.list.selected].dir, &p.message);
        }
    }
    screen_stop();

    arena_free(&p.memory);
    buf_free(&p.message);
    VEC_FREE(&p.entries);
    return chosen;
}
