#include "tui/view.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void draw(dashboard *d, void *state, rect area)
{
}
const view load_view = {"Load", 1, .draw = draw};
