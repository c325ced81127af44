#include "tui/picker.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/run/catalog.h"
#include "core/source/pin.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pen.h"

#include <string.h>

enum { RELOAD_MS = 2000, POLL_MS = 200, FIRST_ROW = 3, DETAIL_ROWS = 4 };
enum { STATE_WIDTH = 10, STARTED_WIDTH = 17, TIME_WIDTH = 8, PROJECT_WIDTH = 16 };

/* The run is not kept open, because retention does not remove an open run. */
typedef struct {
    const char *dir;
    const char *cwd;
    const char *command;
    const char *revision; /* NULL until it has been selected */
    run_state state;
    bool has_bad_wheel;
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

static entry entry_of(const run *r, arena *memory)
{
    buf command = {0};
    meta_add_command(&r->meta, &command);
    const entry e = {
        .dir = arena_copy(memory, slice_of(r->dir)),
        .cwd = arena_copy(memory, slice_of(r->meta.cwd)),
        .command = arena_copy(memory, buf_slice(&command)),
        .state = r->state,
        .has_bad_wheel = run_bad_wheel(r) != NULL,
        .started_ms = r->meta.started_wall_ms,
        .elapsed_ms = r->state == RUN_LOST ? UNKNOWN : run_elapsed_ms(r),
    };
    buf_free(&command);
    return e;
}

static void load(picker *p, const char *selected_dir)
{
    char *selected = mem_strdup(selected_dir ? selected_dir : "");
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
            VEC_PUSH(&p->entries, entry_of(r, &p->memory));
        }
        run_close(r);
    }

    p->loaded_ms = os_now_ms();
    os_name_list_free(&dirs);
    free(selected);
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

static void draw_entry(pen row, const entry *e, bool selected)
{
    char started[32] = "-";
    struct tm local;
    if (os_local_time(e->started_ms, &local)) {
        strftime(started, sizeof started, "%Y-%m-%d %H:%M", &local);
    }

    const short_text time = format_duration(e->elapsed_ms);
    pen_marker(&row, selected);
    const step_state look = e->has_bad_wheel ? STEP_FAILED : step_state_of_run(e->state);
    pen_state(&row, look);
    draw_columns(&row, role_of_state(look), ROLE_TEXT,
                 (const char *const[]){e->has_bad_wheel ? "bad wheel" : run_state_name(e->state), started,
                                       time.text, path_base(slice_of(e->cwd)).data, e->command});
}

static void draw_details(picker *p, entry *e, rect area)
{
    if (!e->revision) {
        buf label = {0};
        run *r = run_open(e->dir, NULL);
        if (r) {
            run_refresh_documents(r);
            pin_add_label(r, &label);
        }
        e->revision = arena_copy(&p->memory, buf_slice(&label));
        run_close(r);
        buf_free(&label);
    }

    draw_title(&p->theme, &area, "%s", path_base(slice_of(e->dir)).data);
    const char *const lines[][2] = {{" in ", e->cwd}, {" $ ", e->command}, {" at ", e->revision}};
    for (int32_t i = 0; i < (int32_t)COUNT_OF(lines) && lines[i][1][0]; i++) {
        pen row = pen_row(&p->theme, area, i);
        pen_text(&row, ROLE_FAINT, slice_of(lines[i][0]));
        pen_field(&row, ROLE_TEXT, slice_of(lines[i][1]), pen_room(&row) - 1, i ? FIELD_LEFT : FIELD_PATH);
    }
}

static void draw_bottom(const picker *p, pen row)
{
    static const char *const hints[][2] = {{"Up Down", "select"}, {"Enter", "open"}, {"q", "leave"}};
    if (p->message.size) {
        pen_printf(&row, ROLE_NOTICE, " %s", buf_text(&p->message));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        pen_printf(&row, ROLE_KEY, " %s", hints[i][0]);
        pen_printf(&row, ROLE_FAINT, " %s ", hints[i][1]);
    }
}

static void draw(picker *p)
{
    const theme *t = &p->theme;
    rect area = screen_begin(t->roles[ROLE_TEXT]);
    pen row = pen_take_row(t, &area);
    pen_text(&row, ROLE_BRAND, slice_of(" buildsitter"));
    draw_bottom(p, pen_row(t, rect_take_bottom(&area, 1), 0));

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
        draw_entry(pen_row(t, area, (int32_t)(i - p->list.top)), &p->entries.items[i], i == p->list.selected);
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

static run *choose(picker *p)
{
    run *chosen = NULL;
    for (action a = ACTION_NONE; !chosen && a != ACTION_QUIT && a != ACTION_BACK && !os_quit_signal();) {
        if (os_now_ms() - p->loaded_ms >= RELOAD_MS) {
            load(p, p->entries.count ? p->entries.items[p->list.selected].dir : NULL);
        }
        draw(p);

        a = action_of(p, screen_read(POLL_MS));
        if (a != ACTION_NONE) {
            buf_clear(&p->message);
            list_move(&p->list, a);
        }
        if (a == ACTION_REPAINT) {
            screen_repaint();
        } else if (a == ACTION_OPEN && p->entries.count) {
            chosen = run_open(p->entries.items[p->list.selected].dir, &p->message);
        }
    }
    return chosen;
}

run *picker_show(const theme *given, const char *current)
{
    picker p = {.theme = *given};
    if (!draw_start(&p.theme)) {
        return NULL;
    }

    load(&p, current);
    run *chosen = choose(&p);
    screen_stop();

    arena_free(&p.memory);
    buf_free(&p.message);
    VEC_FREE(&p.entries);
    return chosen;
}
