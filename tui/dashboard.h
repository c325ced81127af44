/* The full-screen dashboard on a run, and the list of past runs to choose from. */
#ifndef TUI_DASHBOARD_H
#define TUI_DASHBOARD_H

#include "core/run/run.h"
#include "tui/theme.h"

typedef struct {
    theme theme;
    bool closes_at_end;
    bool offers_picker;
    bool started_build; /* its end is then announced, however soon it comes */
} dashboard_options;

typedef enum { DASHBOARD_UNAVAILABLE, DASHBOARD_LEFT, DASHBOARD_WANTS_PICKER } dashboard_result;

/* Returns when the user leaves or a signal asks for that, and at once if the terminal cannot show it. */
dashboard_result dashboard_show(run *r, const dashboard_options *options);

/* picker.c: returns the run that the user chose, or NULL. `current` is the folder to start at, or NULL. */
run *picker_show(const theme *given, const char *current);

#endif
