/* Draws along one row, and stops at its end. All text passes through core/text/text.h on its way. */
#ifndef TUI_WIDGETS_PEN_H
#define TUI_WIDGETS_PEN_H

#include "tui/screen.h"
#include "tui/temp.h"
#include "tui/theme.h"

/* Each has an ASCII form too. The first six are the states of a step. */
typedef enum {
    GLYPH_UP_TO_DATE,
    GLYPH_WAITING,
    GLYPH_RUNNING,
    GLYPH_SUCCEEDED,
    GLYPH_FAILED,
    GLYPH_CANCELLED,
    GLYPH_RULE,
    GLYPH_DIVIDER,
    GLYPH_BRANCH,
    GLYPH_LAST_BRANCH,
    GLYPH_OPEN,
    GLYPH_CLOSED,
    GLYPH_BAR_FULL,
    GLYPH_BAR_EMPTY,
    GLYPH_ELLIPSIS,
} glyph_id;

typedef struct {
    const theme *theme;
    int32_t x;
    int32_t y;
    int32_t right;
    bool selected; /* everything is drawn as the selection */
} pen;

/* A path is cut at its start, as its name is at the end. */
typedef enum { FIELD_LEFT, FIELD_RIGHT, FIELD_PATH } field_fit;

/* Starts the screen, and limits the theme to the characters that it can show. */
bool draw_start(theme *t);
/* Begins a frame, and returns its bounds. */
rect draw_begin(const theme *t);

/* A row outside the area gives a pen that draws nothing. */
pen pen_row(const theme *t, rect area, int32_t row);
/* Takes the top row off the area. */
pen pen_take_row(const theme *t, rect *area);
/* The same, past a margin of one cell. */
pen pen_take_indented(const theme *t, rect *area);
int32_t pen_room(const pen *p);
/* Gives the last `width` cells of the row to a new pen. */
pen pen_split_right(pen *p, int32_t width);

void pen_cell(pen *p, uint32_t codepoint, int32_t width, text_style style);
void pen_text(pen *p, theme_role role, slice text);
void pen_printf(pen *p, theme_role role, const char *format, ...) PRINTF_LIKE(3, 4);
/* Fills exactly `width` cells, marking a cut with an ellipsis. */
void pen_field(pen *p, theme_role role, slice text, int32_t width, field_fit fit);
/* A field as wide as the text, but `most` cells at most. */
void pen_fit(pen *p, theme_role role, slice text, int32_t most);
/* A field as wide as the rest of the row. */
void pen_rest(pen *p, theme_role role, slice text);
/* Takes the last `width` cells of the row for a field that is aligned right. */
void pen_last_column(pen *p, theme_role role, const char *text, int32_t width);
void pen_spaces(pen *p, int32_t count);
void pen_glyph(pen *p, theme_role role, glyph_id glyph);
/* The state's glyph and a space. */
void pen_state(pen *p, step_state state);
void pen_bar(pen *p, theme_role role, int32_t width, int64_t done, int64_t total);
/* Starts a row of a list, marking the selected one by more than its colour. */
void pen_marker(pen *p, bool selected);

uint32_t glyph_codepoint(const theme *t, glyph_id glyph);
/* It lasts as temporary text does. */
const char *glyph_text(const theme *t, glyph_id glyph);
theme_role role_of_state(step_state state);
/* The state of a step whose glyph and role stand for this state of a run. */
step_state step_state_of_run(run_state state);

rect rect_indent(rect area, int32_t columns);
/* These take a part off the area, and return it. */
rect rect_take_top(rect *area, int32_t height);
rect rect_take_bottom(rect *area, int32_t height);
rect rect_take_left(rect *area, int32_t width);
/* As rect_take_left, and draws a divider after the part. */
rect rect_take_column(const theme *t, rect *area, int32_t width);
/* Takes the top row for a rule with a title in it. */
void draw_title(const theme *t, rect *area, const char *format, ...) PRINTF_LIKE(3, 4);
/* Draws words over as many rows as they need, and returns that number. */
int32_t draw_wrapped(const theme *t, rect area, theme_role role, slice text);
/* Takes up to `most_rows` from the top for wrapped text, which is indented past a short mark. */
void draw_note(const theme *t, rect *area, theme_role role, const char *mark, slice text, int32_t most_rows);
/* Says why a view has nothing to show. */
void draw_empty(const theme *t, rect area, const char *title, const char *reason);

#endif
