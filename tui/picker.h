/* The list of past runs to choose from. */
#ifndef TUI_PICKER_H
#define TUI_PICKER_H

#include "core/run/run.h"
#include "tui/theme.h"

/* Returns the run that the user chose, or NULL. `current` is the folder to start at, or NULL. */
run *picker_show(const theme *given, const char *current);

#endif
