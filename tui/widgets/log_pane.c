#include "tui/widgets/log_pane.h"

#include "core/parse/severity.h"

enum { TAB_STOP = 8, FOLDED_ROWS = 2 };

typedef struct {
    log_line line;
    int32_t rows;
    uint64_t shown_end; /* the first byte that a fold hides */
} line_layout;

typedef struct {
    int32_t row;
    int32_t column;
} cursor;

void log_pane_prepare(log_pane *pane, const theme *t, const run *r, log_source source, rect area)
{
    pane->lines.source = source;
    pane->theme = t;
    pane->gapped = !source.pieces && source.file == r->stores[STORE_OUTPUT] ? r : NULL;
    pane->area = area;
}

static int32_t wrap_width(const log_pane *pane)
{
    return pane->pans ? INT32_MAX : MAX_OF(pane->area.width, 2);
}

static int32_t first_column(const log_pane *pane)
{
    return pane->pans ? pane->pan : 0;
}

static void add_cell(log_pane *pane, cursor *at, text_glyph glyph, text_style style)
{
    if (at->column > wrap_width(pane) - glyph.width) {
        *at = (cursor){at->row + 1, 0};
    }
    const log_cell cell = {glyph.codepoint, (uint32_t)glyph.offset, at->row, at->column,
                           style,           (uint8_t)glyph.width};
    VEC_PUSH(&pane->cells, cell);
    at->column += glyph.width;
}

static void add_note(log_pane *pane, cursor *at, const char *note)
{
    for (; *note; note++) {
        add_cell(pane, at, (text_glyph){(uint8_t)*note, 1, UINT32_MAX}, pane->theme->roles[ROLE_NOTICE]);
    }
}

/* Cuts a giant line short enough for its note to show on the same screen. */
static void fold(log_pane *pane, line_layout *laid, cursor *at)
{
    enum { NOTE_WIDTH = 24 };
    const int32_t last_row = pane->pans ? 0 : FOLDED_ROWS - 1;
    const int32_t last_column = MAX_OF(pane->area.width - NOTE_WIDTH, 0) + first_column(pane);
    while (pane->cells.count && (at->row > last_row || (at->row == last_row && at->column > last_column))) {
        const log_cell *dropped = &pane->cells.items[--pane->cells.count];
        *at = (cursor){dropped->row, dropped->column};
        laid->shown_end = laid->line.text_offset + dropped->offset;
    }

    const uint64_t end = laid->line.text_offset + laid->line.text.size + laid->line.folded_bytes;
    add_note(pane, at,
             temp_printf(" [+%s%s]", format_bytes((int64_t)(end - laid->shown_end)).text,
                         pane->can_unfold ? ", x unfolds" : ""));
}

/* What was not stored within the line takes its last row. */
static void note_gaps(log_pane *pane, const log_line *line, cursor *at)
{
    uint64_t size = 0;
    for (size_t i = 0; pane->gapped && i < pane->gapped->model.gaps.count; i++) {
        const run_gap gap = pane->gapped->model.gaps.items[i];
        if (MAX_OF(gap.offset, 1) > line->start && MAX_OF(gap.offset, 1) <= line->next) {
            size += gap.size;
        }
    }
    if (size) {
        *at = (cursor){at->row + 1, first_column(pane)};
        add_note(pane, at,
                 temp_printf("[gap: %s of output was not stored]", format_bytes((int64_t)size).text));
    }
}

/* Leaves the line's cells in the pane. */
static line_layout lay_out(log_pane *pane, uint64_t start)
{
    line_layout laid = {.line = lines_read(&pane->lines, start)};
    laid.shown_end = laid.line.text_offset + laid.line.text.size;

    text_reader reader = {.text = laid.line.text,
                          .charset = charset_of_line(pane->lines.source.charset, laid.line.text)};
    text_glyph glyph;
    cursor at = {0, 0};
    pane->cells.count = 0;
    while (text_next(&reader, &glyph)) {
        do {
            add_cell(pane, &at, glyph, reader.style);
        } while (glyph.codepoint == '\t' && at.column % TAB_STOP && at.column < wrap_width(pane));
    }

    if (laid.line.folded_bytes) {
        fold(pane, &laid, &at);
    }
    note_gaps(pane, &laid.line, &at);
    laid.rows = at.row + 1;
    return laid;
}

static log_position go_back(log_pane *pane, log_position from, int64_t rows)
{
    while (rows > from.row && from.line > 0) {
        rows -= from.row;
        from.line = lines_start(&pane->lines, from.line - 1);
        from.row = lay_out(pane, from.line).rows;
    }
    from.row = (int32_t)MAX_OF(from.row - rows, 0);
    return from;
}

static log_position last_top(log_pane *pane)
{
    return go_back(pane, (log_position){pane->lines.source.size, 0}, pane->area.height);
}

static bool is_before(log_position a, log_position b)
{
    return a.line != b.line ? a.line < b.line : a.row < b.row;
}

static log_position go_forward(log_pane *pane, log_position from, int64_t rows, log_position last)
{
    while (rows > 0 && is_before(from, last)) {
        const line_layout laid = lay_out(pane, from.line);
        const int32_t step = (int32_t)MIN_OF(rows, MAX_OF(laid.rows - from.row, 1));
        from.row += step;
        if (from.row >= laid.rows) {
            from = (log_position){laid.line.next, 0};
        }
        rows -= step;
    }
    return from;
}

void log_pane_scroll(log_pane *pane, int64_t rows)
{
    const log_position last = last_top(pane);
    log_position top = pane->follows || rows >= INT32_MAX ? last : pane->top;
    if (rows <= -INT32_MAX) {
        top = (log_position){0, 0};
    } else if (rows < 0) {
        top = go_back(pane, top, -rows);
    } else {
        top = go_forward(pane, top, rows, last);
    }

    pane->follows = rows > 0 && !is_before(top, last);
    pane->top = pane->follows ? last : top;
}

void log_pane_reveal(log_pane *pane, uint64_t offset)
{
    line_layout laid = lay_out(pane, lines_start(&pane->lines, offset));
    const bool past_fold = laid.line.folded_bytes && offset >= laid.shown_end;
    if (!pane->lines.unfolded && (offset < laid.line.text_offset || past_fold)) {
        pane->lines.unfolded = true;
        laid = lay_out(pane, lines_start(&pane->lines, offset));
    }

    cursor at = {0, 0};
    for (size_t i = 0; i < pane->cells.count && laid.line.text_offset + pane->cells.items[i].offset <= offset;
         i++) {
        at = (cursor){pane->cells.items[i].row, pane->cells.items[i].column};
    }
    if (pane->pans && (at.column < pane->pan || at.column >= pane->pan + pane->area.width * 3 / 4)) {
        pane->pan = MAX_OF(at.column - pane->area.width / 4, 0);
    }

    const log_position top = go_back(pane, (log_position){laid.line.start, at.row}, pane->area.height / 4);
    const log_position last = last_top(pane);
    pane->top = is_before(top, last) ? top : last;
    pane->follows = false;
    pane->has_mark = true;
    pane->mark = offset;
}

static void paint(log_pane *pane, size_t *cell, size_t from, size_t to, theme_role role)
{
    for (; *cell < pane->cells.count && pane->cells.items[*cell].offset < to; ++*cell) {
        if (pane->cells.items[*cell].offset >= from) {
            pane->cells.items[*cell].style = pane->theme->roles[role];
        }
    }
}

/* A line with no colours of its own takes those of its severity. */
static void colour_cells(log_pane *pane, const log_line *line)
{
    charset *set = pane->lines.source.charset;
    size_t cell = 0;
    if (pane->marks_line && pane->has_mark && pane->mark >= line->start && pane->mark < line->next) {
        paint(pane, &cell, 0, line->text.size, ROLE_SELECTION);
    } else if (!slice_has(line->text, "\033[") || !pane->theme->colour) {
        const severity level = severity_of_text(line->text, set);
        const theme_role milder = level == SEVERITY_WARNING ? ROLE_WARNING : ROLE_TEXT;
        paint(pane, &cell, 0, line->text.size, level == SEVERITY_ERROR ? ROLE_FAILED : milder);
    }
    if (!pane->highlight) {
        return;
    }

    const slice text = text_strip(line->text, set, &pane->stripped);
    pattern_match match = {0, 0};
    cell = 0;
    for (size_t at = 0; pattern_find(pane->highlight, text, at, &match);) {
        const size_t from = text_unstripped_offset(line->text, set, match.start);
        const bool is_mark = pane->has_mark && line->text_offset + from == pane->mark;
        paint(pane, &cell, from, text_unstripped_offset(line->text, set, match.end),
              is_mark ? ROLE_SELECTION : ROLE_MATCH);
        at = MAX_OF(match.end, match.start + 1);
    }
}

static void draw_cells(const log_pane *pane, int32_t first_row)
{
    const int32_t pan = first_column(pane);
    for (size_t i = 0; i < pane->cells.count; i++) {
        const log_cell *cell = &pane->cells.items[i];
        pen p = pen_row(pane->theme, pane->area, first_row + cell->row);
        p.x += cell->column - pan;
        if (cell->column - pan + cell->width > pane->area.width && pane->area.width > 0) {
            p.x = p.right - 1;
            pen_glyph(&p, ROLE_FAINT, GLYPH_ELLIPSIS);
            break;
        }
        if (cell->column >= pan && p.right > pane->area.x) {
            pen_cell(&p, cell->codepoint, cell->width, cell->style);
        }
    }
}

int32_t log_pane_draw(log_pane *pane)
{
    if (pane->area.height <= 0) {
        return 0;
    }
    if (pane->follows) {
        pane->top = last_top(pane);
    } else if (lines_start(&pane->lines, pane->top.line) != pane->top.line) {
        pane->top = (log_position){lines_start(&pane->lines, pane->top.line), 0};
    }

    int32_t row = 0;
    for (pane->bottom = pane->top.line; row < pane->area.height && pane->bottom < pane->lines.source.size;) {
        const line_layout laid = lay_out(pane, pane->bottom);
        if (pane->bottom == pane->top.line) {
            pane->top.row = MIN_OF(pane->top.row, laid.rows - 1);
            row = -pane->top.row;
        }
        colour_cells(pane, &laid.line);
        draw_cells(pane, row);
        row += laid.rows;
        pane->bottom = laid.line.next;
    }
    return MIN_OF(row, pane->area.height);
}

void log_pane_free(log_pane *pane)
{
    lines_free(&pane->lines);
    VEC_FREE(&pane->cells);
    buf_free(&pane->stripped);
    *pane = (log_pane){0};
}
