#include "tui/view.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void draw(dashboard *d, void *state, rect area)
{
}
const view source_view = {"Source", 1, .draw = draw};
