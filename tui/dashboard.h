/* The full-screen dashboard on a run. */
#ifndef TUI_DASHBOARD_H
#define TUI_DASHBOARD_H

#include "core/run/run.h"
#include "tui/theme.h"

typedef struct {
    theme theme;
    bool closes_at_end;
} dashboard_options;

/* Returns when the user leaves or a signal asks for that. False if the terminal cannot show it. */
bool dashboard_show(run *r, const dashboard_options *options);

#endif
