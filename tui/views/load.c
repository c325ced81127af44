/* The Load view: memory and parallelism over time, and what each running step is doing. */
#include "tui/view.h"

#include "core/health/health.h"

enum { SCALE_WIDTH = 6, STACKED_FROM_ROWS = 36, PROCESS_INDENT = 3 };

static const cJSON *health_json(const run *r, const char *key)
{
    return json_get(r->documents[DOCUMENT_HEALTH].json, key);
}

/* Half blocks are the finest that every console's font has. */
static void draw_plot(const dashboard *d, rect area, const int64_t *columns, int64_t top,
                      const char *top_label, theme_role role)
{
    const theme *t = &d->theme;
    pen p = pen_row(t, rect_take_bottom(&area, 1), 0);
    pen_spaces(&p, SCALE_WIDTH + 1);
    pen_text(&p, ROLE_FAINT, slice_of("start"));
    pen_field(&p, ROLE_FAINT, slice_of(format_duration(run_elapsed_ms(d->run)).text), pen_room(&p) - 1,
              FIELD_RIGHT);
    p = pen_row(t, rect_take_column(t, &area, SCALE_WIDTH), 0);
    pen_field(&p, ROLE_FAINT, slice_of(top_label), SCALE_WIDTH, FIELD_RIGHT);

    const uint32_t blocks[] = {' ', t->ascii_glyphs ? '_' : 0x2584, glyph_codepoint(t, GLYPH_BAR_FULL)};
    for (int32_t row = 0; row < area.height; row++) {
        p = pen_row(t, area, area.height - 1 - row);
        for (int32_t x = 0; x < area.width - 1; x++) {
            const int64_t halves =
                MAX_OF((columns[x] * 2 * area.height + top / 2) / top, columns[x] > 0) - 2 * row;
            pen_cell(&p, blocks[MIN_OF(MAX_OF(halves, 0), 2)], 1, t->roles[role]);
        }
    }
}

static size_t column_count(rect area)
{
    return (size_t)MAX_OF(area.width - SCALE_WIDTH - 2, 1);
}

static int64_t highest(const int64_t *columns, size_t count)
{
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        most = MAX_OF(most, columns[i]);
    }
    return most;
}

/* The scale goes up to the limit once the build is anywhere near that. */
static void draw_memory(const dashboard *d, rect area)
{
    const size_t count = column_count(area);
    int64_t *columns = mem_alloc(count, sizeof *columns);
    health_plot_memory(d->run, columns, count);
    const int64_t peak = highest(columns, count);
    const int64_t total = health_total_memory(d->run);
    const int64_t top = peak > total / 3 ? MAX_OF(peak, total) : peak;

    if (peak) {
        draw_title(&d->theme, &area, "Memory: peak %s of %s", format_bytes(peak).text,
                   format_bytes(total).text);
        draw_plot(d, area, columns, top, format_bytes(top).text,
                  json_flag(health_json(d->run, "memory"), "low") ? ROLE_WARNING : ROLE_RUNNING);
    } else {
        draw_title(&d->theme, &area, "Memory");
        draw_wrapped(&d->theme, rect_indent(area, 1), ROLE_FAINT,
                     slice_of(run_is_live(d->run) ? "Not measured yet." : "It was not measured."));
    }
    free(columns);
}

static void draw_parallelism(const dashboard *d, rect area)
{
    const size_t count = column_count(area);
    int64_t *columns = mem_alloc(count, sizeof *columns);
    const int64_t mean = health_plot_parallelism(d->run, columns, count);
    const int64_t top = MAX_OF((highest(columns, count) + 99) / 100, 1);

    draw_title(&d->theme, &area, "Parallelism: %.1f steps on average", (double)mean / 100);
    draw_plot(d, area, columns, top * 100, temp_printf("%" PRId64, top), ROLE_SUCCEEDED);
    free(columns);
}

static void draw_figures(const dashboard *d, pen p)
{
    const cJSON *memory = health_json(d->run, "memory");
    if (run_is_live(d->run) && memory) {
        pen_printf(&p, ROLE_TEXT, " free: memory %s",
                   format_bytes(json_count(memory, "available_bytes")).text);
        if (json_text(memory, "limit")) {
            pen_printf(&p, ROLE_FAINT, " (%s)", json_text(memory, "limit"));
        }
        pen_printf(&p, ROLE_TEXT, ", disk %s  ",
                   format_bytes(json_count(health_json(d->run, "disk"), "free_bytes")).text);
    }

    for (slice rest = slice_of(temp_text_of(d->run, health_add_cache_summary)); rest.size;) {
        pen_spaces(&p, 1);
        pen_text(&p, ROLE_TEXT, slice_split(&rest, '\n'));
        pen_spaces(&p, 2);
    }
}

static void draw_warnings(const dashboard *d, rect *area)
{
    findings found = {0};
    findings_add_json(&found, d->run->documents[DOCUMENT_HEALTH].json);
    rect room = {area->x, area->y, area->width - 1, area->height / 3};
    for (size_t i = 0; i < found.list.count && room.height > 0; i++) {
        const finding *one = &found.list.items[i];
        const theme_role role = one->level >= LEVEL_WARNING ? ROLE_WARNING : ROLE_TEXT;
        draw_note(&d->theme, &room, role, " !", slice_of(one->summary), 3);
        if (one->fix && (size_t)room.height >= found.list.count - i) {
            draw_note(&d->theme, &room, ROLE_FAINT, "", slice_of(one->fix), 3);
        }
    }
    rect_take_top(area, room.y - area->y);
    findings_free(&found);
}

static int32_t rows_beneath(const run *r, uint32_t step)
{
    size_t first = 0;
    const size_t end = health_find_processes(r, step, &first);
    return r->model.steps.items[step].state == STEP_RUNNING ? 1 + (int32_t)(end - first) : 0;
}

static void draw_beneath(const dashboard *d, uint32_t step, rect area)
{
    area = rect_indent(area, PROCESS_INDENT);
    pen p = pen_take_row(&d->theme, &area);
    details_activity(&p, d->run, step);
    details_processes(&d->theme, area, d->run, step);
}

/* Every step shows its processes if there is room for all; else the selected one does. */
static void draw_steps(dashboard *d, step_list *l, rect area)
{
    const run *r = d->run;
    details_heading(&d->theme, &area);
    int32_t wanted = 0;
    for (size_t i = 0; i < l->steps.count && wanted <= area.height; i++) {
        wanted += 1 + rows_beneath(r, l->steps.items[i]);
    }
    const bool all_fit = wanted <= area.height;

    list_fit(&l->list, l->steps.count, l->list.height);
    const int32_t spare = MAX_OF(area.height * 2 / 3, area.height - (int32_t)l->steps.count);
    const int32_t kept = all_fit ? 0 : MIN_OF(rows_beneath(r, step_list_selected(l)), spare);
    const size_t end = list_fit(&l->list, l->steps.count, area.height - kept);

    for (size_t i = l->list.top; i < end; i++) {
        const uint32_t step = l->steps.items[i];
        pen p = dashboard_list_row(d, &area, &l->list, i);
        details_row(&p, r, step);
        const int32_t rows = all_fit ? rows_beneath(r, step) : kept;
        if (rows && (all_fit || i == l->list.selected)) {
            draw_beneath(d, step, rect_take_top(&area, rows));
        }
    }
}

static void draw(dashboard *d, void *state, rect area)
{
    step_list *l = state;
    const run *r = d->run;
    if (!r->dir) {
        draw_empty(&d->theme, area, "Load", "A log file has no times, memory or processes.");
        return;
    }

    draw_warnings(d, &area);
    if (area.height >= STACKED_FROM_ROWS) {
        const int32_t height = area.height / 4;
        draw_memory(d, rect_take_top(&area, height));
        draw_parallelism(d, rect_take_top(&area, height));
    } else if (area.height >= 10) {
        rect plots = rect_take_top(&area, MAX_OF(area.height / 3, 5));
        draw_memory(d, rect_take_left(&plots, plots.width / 2));
        draw_parallelism(d, plots);
    }
    if (run_is_live(d->run) || cJSON_GetArraySize(health_json(r, "caches"))) {
        draw_figures(d, pen_take_row(&d->theme, &area));
    }

    if (run_is_over(r)) {
        step_list_set_largest(l, r, details_memory);
    } else {
        step_list_clear(l);
        step_list_add_all(l, &r->model.running);
    }
    if (l->steps.count) {
        draw_title(&d->theme, &area, run_is_over(r) ? "Steps that needed most memory" : "Running (%zu)",
                   l->steps.count);
        draw_steps(d, l, area);
    } else if (run_is_live(d->run)) {
        draw_title(&d->theme, &area, "No step is running; the build's processes");
        draw_beneath(d, NO_INDEX, area);
    }
}

static size_t count(const dashboard *d, const void *state, finding_level level)
{
    (void)state;
    return dashboard_count_findings(d, DOCUMENT_HEALTH, level);
}

static void release(void *state)
{
    VEC_FREE(&((step_list *)state)->steps);
}

const view load_view = {"Load", sizeof(step_list), draw, step_list_act, .release = release, .count = count};
