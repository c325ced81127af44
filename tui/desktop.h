/* Hands things from the dashboard to the user's other programs. Each says in the bottom line how it went. */
#ifndef TUI_DESKTOP_H
#define TUI_DESKTOP_H

#include "tui/view.h"

/* `what` names the text, as in "the report". */
void desktop_copy(dashboard *d, slice text, const char *what);
/* `line` may be UNKNOWN. */
void desktop_edit(dashboard *d, const char *path, int64_t line);

#endif
