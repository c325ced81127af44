/* When the dashboard draws and when it sleeps. Frames are most of what watching costs a build. */
#ifndef TUI_PACE_H
#define TUI_PACE_H

#include "core/platform/platform.h"
#include "core/run/run.h"
#include "tui/screen.h"

/* Its owner sets the fields down to `active_ms`, and closes `changes`. */
typedef struct {
    const run *run;
    os_changes changes;
    int64_t started_ms;
    int64_t typed_ms;
    int64_t active_ms;
    uint64_t urgent_stamp;   /* changes when there is something to draw at once */
    uint64_t progress_stamp; /* changes with any output or event */
    int64_t drawn_ms;
    int64_t due_ms;
} pace;

/* Asked after each look at the run. `working` says that a view has more to do at once. */
bool pace_wants_frame(pace *p, bool working, bool was_typed);
/* Sleeps until a key comes, the run may have changed, or a frame is due. */
screen_input pace_await(pace *p);

#endif
