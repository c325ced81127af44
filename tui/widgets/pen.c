#include "tui/widgets/pen.h"

bool draw_start(theme *t)
{
    const screen_abilities *abilities = screen_start();
    if (!abilities) {
        return false;
    }
    t->ascii |= !abilities->unicode;
    t->ascii_glyphs = t->ascii || !abilities->line_drawing;
    return true;
}

rect draw_begin(const theme *t)
{
    temp_clear();
    return screen_begin(t->roles[ROLE_TEXT]);
}

uint32_t glyph_codepoint(const theme *t, glyph_id glyph)
{
    static const uint16_t forms[][2] = {
        [GLYPH_UP_TO_DATE] = {'=', '='},  [GLYPH_WAITING] = {0xb7, '.'},
        [GLYPH_RUNNING] = {0x25cf, '*'},  [GLYPH_SUCCEEDED] = {0x2713, '+'},
        [GLYPH_FAILED] = {0x2717, 'X'},   [GLYPH_CANCELLED] = {0x25a0, '!'},
        [GLYPH_RULE] = {0x2500, '-'},     [GLYPH_DIVIDER] = {0x2502, '|'},
        [GLYPH_BRANCH] = {0x251c, '|'},   [GLYPH_LAST_BRANCH] = {0x2514, '`'},
        [GLYPH_OPEN] = {0x25be, 'v'},     [GLYPH_CLOSED] = {0x25b8, '>'},
        [GLYPH_BAR_FULL] = {0x2588, '#'}, [GLYPH_BAR_EMPTY] = {0x2591, '.'},
        [GLYPH_ELLIPSIS] = {0x2026, '~'},
    };
    return forms[glyph][t->ascii_glyphs];
}

const char *glyph_text(const theme *t, glyph_id glyph)
{
    buf text = {0};
    text_add_codepoint(&text, glyph_codepoint(t, glyph));
    return temp_take(&text);
}

theme_role role_of_state(step_state state)
{
    static const theme_role roles[] = {ROLE_FAINT,     ROLE_WAITING, ROLE_RUNNING,
                                       ROLE_SUCCEEDED, ROLE_FAILED,  ROLE_WARNING};
    return roles[state];
}

step_state step_state_of_run(run_state state)
{
    static const step_state states[] = {STEP_RUNNING, STEP_SUCCEEDED, STEP_FAILED, STEP_CANCELLED,
                                        STEP_CANCELLED};
    return states[state];
}

pen pen_row(const theme *t, rect area, int32_t row)
{
    const bool inside = row >= 0 && row < area.height;
    return (pen){t, area.x, area.y + row, inside ? area.x + area.width : area.x, false};
}

pen pen_take_row(const theme *t, rect *area)
{
    return pen_row(t, rect_take_top(area, 1), 0);
}

pen pen_take_indented(const theme *t, rect *area)
{
    return pen_row(t, rect_indent(rect_take_top(area, 1), 1), 0);
}

int32_t pen_room(const pen *p)
{
    return MAX_OF(p->right - p->x, 0);
}

pen pen_split_right(pen *p, int32_t width)
{
    pen right = *p;
    p->right -= MIN_OF(MAX_OF(width, 0), pen_room(p));
    right.x = p->right;
    return right;
}

/* Compilers quote names with these. */
static uint32_t to_ascii(uint32_t codepoint)
{
    if (codepoint == 0x2018 || codepoint == 0x2019) {
        return '\'';
    }
    return codepoint == 0x201c || codepoint == 0x201d ? '"' : '?';
}

void pen_cell(pen *p, uint32_t codepoint, int32_t width, text_style style)
{
    const text_style shown = p->selected ? p->theme->roles[ROLE_SELECTION] : style;
    if (p->x + width <= p->right && p->theme->ascii && codepoint >= 0x80) {
        for (int32_t i = 0; i < width; i++) {
            screen_put(p->x + i, p->y, to_ascii(codepoint), 1, shown);
        }
    } else if (p->x + width <= p->right) {
        screen_put(p->x, p->y, codepoint == '\t' ? ' ' : codepoint, width, shown);
    }
    p->x += width;
}

void pen_text(pen *p, theme_role role, slice text)
{
    text_reader reader = {.text = text};
    text_glyph glyph;
    while (p->x <= p->right && text_next(&reader, &glyph)) {
        pen_cell(p, glyph.codepoint, glyph.width, p->theme->roles[role]);
    }
}

void pen_printf(pen *p, theme_role role, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    pen_text(p, role, slice_of(temp_take(&text)));
}

void pen_spaces(pen *p, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        pen_cell(p, ' ', 1, p->theme->roles[ROLE_TEXT]);
    }
}

void pen_glyph(pen *p, theme_role role, glyph_id glyph)
{
    pen_cell(p, glyph_codepoint(p->theme, glyph), 1, p->theme->roles[role]);
}

void pen_field(pen *p, theme_role role, slice text, int32_t width, field_fit fit)
{
    pen field = *p;
    field.right = MIN_OF(p->x + MAX_OF(width, 0), p->right);
    const int32_t excess = text_width(text) - pen_room(&field);
    pen_spaces(p, pen_room(&field));

    if (excess > 0 && fit == FIELD_PATH) {
        pen_glyph(&field, role, GLYPH_ELLIPSIS);
        text_reader reader = {.text = text};
        text_glyph glyph;
        for (int32_t dropped = 0; dropped <= excess && text_next(&reader, &glyph);) {
            dropped += glyph.width;
        }
        text = slice_from(text, reader.offset);
    } else if (excess > 0) {
        pen mark = pen_split_right(&field, 1);
        pen_glyph(&mark, role, GLYPH_ELLIPSIS);
    } else if (fit == FIELD_RIGHT) {
        field.x -= excess;
    }
    pen_text(&field, role, text);
}

void pen_fit(pen *p, theme_role role, slice text, int32_t most)
{
    pen_field(p, role, text, MIN_OF(text_width(text), most), FIELD_LEFT);
}

void pen_rest(pen *p, theme_role role, slice text)
{
    pen_field(p, role, text, pen_room(p), FIELD_LEFT);
}

void pen_last_column(pen *p, theme_role role, const char *text, int32_t width)
{
    pen column = pen_split_right(p, width);
    pen_field(&column, role, slice_of(text), width, FIELD_RIGHT);
}

void pen_state(pen *p, step_state state)
{
    pen_glyph(p, role_of_state(state), (glyph_id)state);
    pen_spaces(p, 1);
}

void pen_bar(pen *p, theme_role role, int32_t width, int64_t done, int64_t total)
{
    const int64_t filled = total > 0 ? done * width / total : width;
    for (int32_t i = 0; i < width; i++) {
        pen_glyph(p, i < filled ? role : ROLE_BORDER, i < filled ? GLYPH_BAR_FULL : GLYPH_BAR_EMPTY);
    }
}

void pen_marker(pen *p, bool selected)
{
    p->selected = selected;
    pen rest = *p;
    pen_spaces(&rest, selected ? pen_room(p) : 0);
    pen_text(p, ROLE_TEXT, slice_of(selected ? ">" : " "));
}

rect rect_indent(rect area, int32_t columns)
{
    rect_take_left(&area, columns);
    return area;
}

rect rect_take_top(rect *area, int32_t height)
{
    const rect top = {area->x, area->y, area->width, MAX_OF(MIN_OF(height, area->height), 0)};
    area->y += top.height;
    area->height -= top.height;
    return top;
}

rect rect_take_bottom(rect *area, int32_t height)
{
    const rect top = rect_take_top(area, area->height - height);
    const rect bottom = *area;
    *area = top;
    return bottom;
}

rect rect_take_left(rect *area, int32_t width)
{
    const rect left = {area->x, area->y, width, area->height};
    area->x += width;
    area->width -= width;
    return left;
}

rect rect_take_column(const theme *t, rect *area, int32_t width)
{
    const rect left = rect_take_left(area, width);
    for (rect divider = rect_take_left(area, 1); divider.height > 0;) {
        pen p = pen_take_row(t, &divider);
        pen_glyph(&p, ROLE_BORDER, GLYPH_DIVIDER);
    }
    return left;
}

void draw_title(const theme *t, rect *area, const char *format, ...)
{
    buf title = {0};
    BUF_PRINTF_REST(&title, format);

    pen p = pen_take_row(t, area);
    pen_glyph(&p, ROLE_BORDER, GLYPH_RULE);
    pen_spaces(&p, 1);
    pen_fit(&p, ROLE_TITLE, slice_of(temp_take(&title)), pen_room(&p) - 1);
    pen_spaces(&p, 1);
    while (pen_room(&p)) {
        pen_glyph(&p, ROLE_BORDER, GLYPH_RULE);
    }
}

int32_t draw_wrapped(const theme *t, rect area, theme_role role, slice text)
{
    int32_t rows = 1;
    pen p = pen_row(t, area, 0);
    for (slice word = slice_word(&text); word.size; word = slice_word(&text)) {
        if (p.x > area.x && rows < area.height && text_width(word) > pen_room(&p)) {
            p = pen_row(t, area, rows++);
        }
        pen_text(&p, role, word);
        pen_spaces(&p, 1);
    }
    return MIN_OF(rows, area.height);
}

void draw_note(const theme *t, rect *area, theme_role role, const char *mark, slice text, int32_t most_rows)
{
    pen p = pen_row(t, *area, 0);
    pen_text(&p, role, slice_of(mark));
    rect room = rect_indent(*area, 3);
    rect_take_top(area, draw_wrapped(t, rect_take_top(&room, most_rows), role, text));
}

void draw_empty(const theme *t, rect area, const char *title, const char *reason)
{
    draw_title(t, &area, "%s", title);
    draw_wrapped(t, rect_indent(area, 1), ROLE_TEXT, slice_of(reason));
}
