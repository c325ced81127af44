/* Shows a build's state in the terminal's title and progress indicator, and rings its bell. */
#ifndef TUI_ALERTS_H
#define TUI_ALERTS_H

#include "core/run/run.h"

/* Starts zeroed, but for `follows`. */
typedef struct {
    bool follows; /* the build was seen to run, or was started here; else its end rings no bell */
    bool started;
    uint32_t known;  /* the events that ring no bell any more */
    uint32_t wanted; /* the kinds of alert */
    buf title;
    buf folder; /* the project's name, and that as it may be shown */
    buf project;
    os_progress progress;
    int32_t percent;
} alerts;

/* `terminal` is the stream that is one. It writes only what has changed. */
void alerts_update(alerts *a, const run *r, os_file terminal);
/* Puts the title and the indicator back. */
void alerts_end(alerts *a, os_file terminal);

/* The same beside the one plain build of this process, from a thread of its own, if there is a terminal. */
void alerts_start_plain(const char *dir);
/* Tells of the end. Returns the run as far as it was read, or NULL. */
run *alerts_finish_plain(void);

#endif
