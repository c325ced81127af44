#include "tui/view.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void draw(dashboard *d, void *state, rect area)
{
}
const view toolchain_view = {"Toolchain", 1, .draw = draw};
