#include "tui/view.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void draw(dashboard *d, void *state, rect area)
{
}
const view problems_view = {"Problems", 1, .draw = draw};
const cause *problems_root(const dashboard *d)
{
    return NULL;
}
