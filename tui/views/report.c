#include "tui/view.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void draw(dashboard *d, void *state, rect area)
{
}
const view report_view = {"Report", 1, .draw = draw};
