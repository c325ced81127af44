/* A chart of when each step ran: the critical path, the lanes, and a time axis. */
#ifndef TUI_WIDGETS_LANES_H
#define TUI_WIDGETS_LANES_H

#include "core/timing/timeline.h"
#include "tui/widgets/pen.h"

typedef struct {
    float busy;    /* summed over its lanes */
    float largest; /* the part that `step` takes */
    uint32_t step;
    bool has_failure;
} lanes_cell;

/* Starts zeroed. It keeps its cells, so that a frame does not cost a pass over all steps. */
typedef struct {
    VEC(lanes_cell) cells; /* emptied by its owner when the timeline changes */
    int32_t columns;
    int32_t rows;
    int64_t from_ms;
    int64_t to_ms;
} lanes_chart;

/* Takes up to `most_rows` from the top. Lanes share rows if there are too few. `selected` may be NO_INDEX. */
void lanes_draw(lanes_chart *chart, const theme *colours, rect *area, int32_t most_rows,
                const run_model *model, const timeline *t, int64_t from_ms, int64_t to_ms, uint32_t selected);

#endif
