#include "tui/widgets/lanes.h"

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

/* A step's exact place, and the columns that it touches: from `first` to before `end`. */
typedef struct {
    double from;
    double to;
    int32_t first;
    int32_t end;
} span;

/* A step of no length still gets a column. */
static span span_of(const drawing *d, uint32_t step)
{
    const int32_t columns = d->chart->columns;
    const double from = column_of(d->chart, d->model->steps.items[step].start_ms);
    const double to = column_of(d->chart, d->t->steps.items[step].end_ms);
    const int32_t first = (int32_t)MIN_OF(MAX_OF(from, 0), columns - 1);
    const bool shows = to >= 0 && from <= columns;
    return (span){from, to, first, shows ? (int32_t)MAX_OF(MIN_OF(to + 0.999, columns), first + 1) : first};
}

static void place(const drawing *d, uint32_t row, uint32_t step)
{
    const span at = span_of(d, step);
    for (int32_t column = at.first; column < at.end; column++) {
        lanes_cell *cell = &d->chart->cells.items[(size_t)row * (size_t)d->chart->columns + (size_t)column];
        const float part = (float)MAX_OF(MIN_OF(at.to, column + 1) - MAX_OF(at.from, column), 1e-6);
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

static void draw_row(const drawing *d, pen *p, uint32_t row)
{
    static const uint16_t shades[][2] = {{0x2591, '.'}, {0x2592, ':'}, {0x2593, '='}, {0x2588, '#'}};
    const int32_t columns = d->chart->columns;
    const lanes_cell *cells = &d->chart->cells.items[(size_t)row * (size_t)columns];
    const bool has_selection = d->selected != NO_INDEX && row == row_of(d, d->selected);
    const span selected = has_selection ? span_of(d, d->selected) : (span){0};

    uint32_t lanes = 1;
    const char *label = "critical";
    if (row) {
        const uint32_t first = (row - 1) * d->band;
        lanes = MIN_OF(d->band, d->t->lanes - first);
        label = temp_printf(lanes > 1 ? "%" PRIu32 "-%" PRIu32 : "%" PRIu32, first + 1, first + lanes);
    }
    pen_field(p, row ? ROLE_FAINT : ROLE_BRAND, slice_of(label), LABEL_WIDTH, FIELD_RIGHT);
    pen_text(p, ROLE_TEXT, slice_of(has_selection ? ">" : " "));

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
            const bool is_selected = column >= selected.first && column < selected.end;
            const double busy = cell->busy / (double)lanes;
            width = 1;
            pen_cell(p, shades[(busy >= 0.3) + (busy >= 0.6) + (busy >= 0.9)][d->colours->ascii_glyphs], 1,
                     d->colours->roles[is_selected ? ROLE_TEXT : role_of(d, cell, lanes == 1)]);
        }
    }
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

static uint32_t divide_up(uint32_t number, uint32_t divisor)
{
    return (number + divisor - 1) / divisor;
}

void lanes_draw(lanes_chart *chart, const theme *colours, rect *area, int32_t most_rows,
                const run_model *model, const timeline *t, int64_t from_ms, int64_t to_ms, uint32_t selected)
{
    const int32_t columns = area->width - LABEL_WIDTH - 2;
    if (most_rows <= LANES_EXTRA_ROWS || columns < 1 || t->lanes == 0) {
        return;
    }

    /* The lanes are spread evenly over the rows that they need. */
    const uint32_t lane_rows =
        divide_up(t->lanes, divide_up(t->lanes, (uint32_t)(most_rows - LANES_EXTRA_ROWS)));
    const drawing d = {chart, colours, model, t, divide_up(t->lanes, lane_rows), selected};
    const int32_t rows = 1 + (int32_t)lane_rows;
    to_ms = MAX_OF(to_ms, from_ms + 1);
    if (!chart->cells.count || chart->columns != columns || chart->rows != rows ||
        chart->from_ms != from_ms || chart->to_ms != to_ms) {
        VEC_FREE(&chart->cells);
        *chart = (lanes_chart){.columns = columns, .rows = rows, .from_ms = from_ms, .to_ms = to_ms};
        for (int32_t i = 0; i < rows * columns; i++) {
            VEC_PUSH(&chart->cells, ((lanes_cell){.step = NO_INDEX}));
        }
        /* Row zero has the critical path, where a nested step takes the place of the one that ran it. */
        for (size_t i = t->critical.count; i-- > 0;) {
            place(&d, 0, t->critical.items[i]);
        }
        for (uint32_t i = 0; i < t->steps.count; i++) {
            place(&d, row_of(&d, i), i);
        }
    }

    for (int32_t row = 0; row < rows; row++) {
        pen p = pen_take_row(colours, area);
        draw_row(&d, &p, (uint32_t)row);
    }
    draw_axis(&d, pen_take_row(colours, area));
}
