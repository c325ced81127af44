/* Tells the terminal how a build stands: its title, its progress indicator and its bell. */
#ifndef TUI_ALERTS_H
#define TUI_ALERTS_H

#include "core/run/run.h"

/* Starts zeroed. */
typedef struct {
    bool started;
} alerts;

/* `terminal` is the stream that is one. It writes only what has changed. */
void alerts_update(alerts *told, const run *r, os_file terminal);
/* Puts the title and the indicator back. */
void alerts_end(alerts *told, os_file terminal);

#endif
