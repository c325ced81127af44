#include "tui/desktop.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void desktop_copy(dashboard *d, slice text, const char *what)
{
}
void desktop_edit(dashboard *d, const char *path, int64_t line)
{
}
