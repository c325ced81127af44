/* Draws a step's facts: as one row, or in full with its place in the graph. */
#ifndef TUI_WIDGETS_DETAILS_H
#define TUI_WIDGETS_DETAILS_H

#include "tui/widgets/pen.h"

/* Its state and name, then the time, memory and CPU that there is room for. */
void details_row(pen *p, const run *r, uint32_t index);
/* Takes the top row for the headings of those columns. */
void details_heading(const theme *t, rect *area);
/* Now, for a running step; else its peak. */
int64_t details_memory(const run *r, uint32_t step);
/* "$ " and as much of the command as fits. */
void details_command(pen *p, const run *r, uint32_t step);
/* Of a running step, or with NO_INDEX of the whole build: its verdict if it is silent and its usual time, and
 * a row for each of its processes. */
void details_activity(pen *p, const run *r, uint32_t step);
void details_processes(const theme *t, rect area, const run *r, uint32_t step);

/* Of a step, else of an edge that has not started, else of a target. Two of them are NO_INDEX. */
void details_pane(const theme *t, rect area, const run *r, uint32_t step, uint32_t edge, uint32_t group);

#endif
