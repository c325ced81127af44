#include "tui/widgets/lanes.h"

#include "core/base/format.h"
#include "core/base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The rows of the critical path and the axis. */
enum { LANES_EXTRA_ROWS = 2 };
enum { LABEL_WIDTH = 9, SHORTEST_NAMED = 4, TICK_WIDTH = 12 };

typedef struct {
    lanes_chart *chart;
    const theme *colours;
    const run_model *model;
    const timeline *t;
    uint32_t band; /* lanes to a row */
    uint32_t selected;
} drawing;

static double column_of(const lanes_chart *chart, int64_t ms)
{
    return (double)(ms - chart->from_ms) * chart->columns / (double)(chart->to_ms - chart->from_ms);
}

/* The columns that a step touches, from `first` to before `end`. One of no length still gets one. */
static void columns_of(const drawing *d, uint32_t step, int32_t *first, int32_t *end)
{
    const lanes_chart *chart = d->chart;
    const double from = column_of(chart, d->model->steps.items[step].start_ms);
    const double to = column_of(chart, d->t->steps.items[step].end_ms);
    *first = (int32_t)MIN_OF(MAX_OF(from, 0), chart->columns - 1);
    *end = *first;
    if (to >= 0 && from <= chart->columns) {
        *end = (int32_t)MAX_OF(MIN_OF(to + 0.999, chart->columns), *first + 1);
    }
}

static void place(const drawing *d, uint32_t row, uint32_t step)
{
    const double from = column_of(d->chart, d->model->steps.items[step].start_ms);
    const double to = column_of(d->chart, d->t->steps.items[step].end_ms);
    int32_t first = 0;
    int32_t end = 0;
    columns_of(d, step, &first, &end);

    for (int32_t column = first; column < end; column++) {
        lanes_cell *cell = &d->chart->cells.items[(size_t)row * (size_t)d->chart->columns + (size_t)column];
        const float part = (float)MAX_OF(MIN_OF(to, column + 1) - MAX_OF(from, column), 1e-6);
        cell->busy += part;
        cell->has_failure |= d->model->steps.items[step].state == STEP_FAILED;
        if (part > cell->largest) {
            cell->step = step;
            cell->largest = part;
        }
    }
}

static uint32_t row_of(const drawing *d, uint32_t step)
{
    return 1 + d->t->steps.items[step].lane / d->band;
}

/* Row zero has the critical path, where a nested step takes the place of the one that ran it. */
static void fill_cells(const drawing *d)
{
    lanes_chart *chart = d->chart;
    for (int32_t i = 0; i < chart->rows * chart->columns; i++) {
        VEC_PUSH(&chart->cells, ((lanes_cell){.step = NO_INDEX}));
    }
    for (size_t i = d->t->critical.count; i-- > 0;) {
        place(d, 0, d->t->critical.items[i]);
    }
    for (uint32_t i = 0; i < d->t->steps.count; i++) {
        place(d, row_of(d, i), i);
    }
}

static theme_role role_of(const drawing *d, const lanes_cell *cell, bool is_alone)
{
    if (cell->has_failure) {
        return ROLE_FAILED;
    }
    if (is_alone && d->t->steps.items[cell->step].is_critical) {
        return ROLE_BRAND;
    }
    return role_of_state(d->model->steps.items[cell->step].state);
}

static uint32_t shade(const theme *colours, double busy)
{
    static const uint16_t shades[][2] = {{0x2591, '.'}, {0x2592, ':'}, {0x2593, '='}, {0x2588, '#'}};
    return shades[(busy >= 0.3) + (busy >= 0.6) + (busy >= 0.9)][colours->ascii_glyphs];
}

/* A bar with as much of the step's name in it as fits. */
static void draw_named(const drawing *d, pen *p, const lanes_cell *cell, int32_t width)
{
    theme inverse = *d->colours;
    inverse.roles[ROLE_TEXT] = inverse.roles[cell->step == d->selected ? ROLE_TEXT : role_of(d, cell, true)];
    inverse.roles[ROLE_TEXT].attributes |= TEXT_REVERSE;

    p->theme = &inverse;
    pen_text(p, ROLE_TEXT, slice_of("["));
    pen_field(p, ROLE_TEXT, path_base(slice_of(d->model->steps.items[cell->step].name)), width - 2,
              FIELD_LEFT);
    pen_text(p, ROLE_TEXT, slice_of("]"));
    p->theme = d->colours;
}

static void draw_cells(const drawing *d, pen *p, uint32_t row, uint32_t lanes)
{
    const int32_t columns = d->chart->columns;
    const lanes_cell *cells = &d->chart->cells.items[(size_t)row * (size_t)columns];
    int32_t first = 0;
    int32_t end = 0;
    if (d->selected != NO_INDEX && row == row_of(d, d->selected)) {
        columns_of(d, d->selected, &first, &end);
    }

    for (int32_t column = 0, width = 0; column < columns; column += width) {
        const lanes_cell *cell = &cells[column];
        for (width = 1; lanes == 1 && column + width < columns && cell[width].step == cell->step;) {
            width++;
        }
        if (cell->step == NO_INDEX) {
            pen_spaces(p, width);
        } else if (width >= SHORTEST_NAMED) {
            draw_named(d, p, &cell[width / 2], width);
        } else {
            const bool is_selected = column >= first && column < end;
            width = 1;
            pen_cell(p, shade(d->colours, cell->busy / (double)lanes), 1,
                     d->colours->roles[is_selected ? ROLE_TEXT : role_of(d, cell, lanes == 1)]);
        }
    }
}

static void draw_row(const drawing *d, pen p, uint32_t row)
{
    uint32_t lanes = 1;
    short_text label = {"critical"};
    if (row) {
        const uint32_t first = (row - 1) * d->band;
        lanes = MIN_OF(d->band, d->t->lanes - first);
        snprintf(label.text, sizeof label.text, lanes > 1 ? "%" PRIu32 "-%" PRIu32 : "%" PRIu32, first + 1,
                 first + lanes);
    }

    const bool is_selected = d->selected != NO_INDEX && row == row_of(d, d->selected);
    pen_field(&p, row ? ROLE_FAINT : ROLE_BRAND, slice_of(label.text), LABEL_WIDTH, FIELD_RIGHT);
    pen_text(&p, ROLE_TEXT, slice_of(is_selected ? ">" : " "));
    draw_cells(d, &p, row, lanes);
}

static void draw_axis(const drawing *d, pen p)
{
    static const int32_t steps[] = {100,   200,   500,    1000,   2000,   5000,    10000,
                                    30000, 60000, 120000, 300000, 600000, 1800000, 3600000};
    const lanes_chart *chart = d->chart;
    const int64_t least = (chart->to_ms - chart->from_ms) / chart->columns * TICK_WIDTH;
    int64_t step = steps[0];
    for (size_t i = 1; step < least; i++) {
        step = i < COUNT_OF(steps) ? steps[i] : step * 2;
    }

    const int32_t left = p.x + LABEL_WIDTH + 1;
    for (int64_t ms = (chart->from_ms + step - 1) / step * step; ms < chart->to_ms; ms += step) {
        const short_text label = format_duration(ms);
        const int32_t x = left + (int32_t)column_of(chart, ms);
        if (x >= p.x && x + (int32_t)strlen(label.text) < p.right) {
            p.x = x;
            pen_glyph(&p, ROLE_BORDER, GLYPH_LAST_BRANCH);
            pen_text(&p, ROLE_FAINT, slice_of(label.text));
        }
    }
}

void lanes_draw(lanes_chart *chart, const theme *colours, rect area, const run_model *model,
                const timeline *t, int64_t from_ms, int64_t to_ms, uint32_t selected)
{
    const int32_t columns = area.width - LABEL_WIDTH - 2;
    if (area.height <= LANES_EXTRA_ROWS || columns < 1 || t->lanes == 0) {
        return;
    }

    const uint32_t room = (uint32_t)(area.height - LANES_EXTRA_ROWS);
    const drawing d = {chart, colours, model, t, (t->lanes + room - 1) / room, selected};
    const int32_t rows = lanes_height(t, area.height) - 1;
    to_ms = MAX_OF(to_ms, from_ms + 1);
    if (!chart->cells.count || chart->columns != columns || chart->rows != rows ||
        chart->from_ms != from_ms || chart->to_ms != to_ms) {
        VEC_FREE(&chart->cells);
        *chart = (lanes_chart){.columns = columns, .rows = rows, .from_ms = from_ms, .to_ms = to_ms};
        fill_cells(&d);
    }

    for (int32_t row = 0; row < rows; row++) {
        draw_row(&d, pen_row(colours, area, row), (uint32_t)row);
    }
    draw_axis(&d, pen_row(colours, area, rows));
}

int32_t lanes_height(const timeline *t, int32_t most)
{
    if (most <= LANES_EXTRA_ROWS || t->lanes == 0) {
        return 0;
    }
    const uint32_t room = (uint32_t)(most - LANES_EXTRA_ROWS);
    const uint32_t band = (t->lanes + room - 1) / room;
    return LANES_EXTRA_ROWS + (int32_t)((t->lanes + band - 1) / band);
}
