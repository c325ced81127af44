/* Shows a log from any point, wrapped or panned, in the log's own colours. */
#ifndef TUI_WIDGETS_LOG_PANE_H
#define TUI_WIDGETS_LOG_PANE_H

#include "core/text/lines.h"
#include "core/text/pattern.h"
#include "tui/widgets/pen.h"

typedef struct {
    uint64_t line; /* its start */
    int32_t row;   /* within the line, when that wraps */
} log_position;

typedef struct {
    uint32_t codepoint;
    uint32_t offset; /* in the line's text */
    int32_t row;
    int32_t column;
    text_style style;
    uint8_t width;
} log_cell;

/* Starts zeroed. Its owner calls log_pane_prepare before each use. */
typedef struct {
    log_lines lines;
    const theme *theme;
    pattern *highlight; /* or NULL */
    const run *gapped;  /* the run whose whole output this is, or NULL */
    rect area;
    bool can_unfold; /* by a key of its view */

    log_position top;
    bool follows;
    bool pans;
    int32_t pan;
    bool has_mark;
    bool marks_line; /* the whole line that holds the mark is highlighted */
    uint64_t mark;   /* the byte that the last search found */
    uint64_t bottom; /* the end of what the last drawing showed */
    VEC(log_cell) cells;
    buf stripped;
} log_pane;

void log_pane_prepare(log_pane *pane, const theme *t, const run *r, log_source source, rect area);
/* Returns the number of rows that it filled. */
int32_t log_pane_draw(log_pane *pane);
/* Reaching the end starts following it. */
void log_pane_scroll(log_pane *pane, int64_t rows);
/* Marks a byte and brings it into view, unfolding if it is hidden. */
void log_pane_reveal(log_pane *pane, uint64_t offset);
void log_pane_free(log_pane *pane);

#endif
