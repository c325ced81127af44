/* What the dashboard's loop, its frame and its views share. A view is a table of callbacks. */
#ifndef TUI_VIEW_H
#define TUI_VIEW_H

#include "core/diagnose/diagnose.h"
#include "core/run/run.h"
#include "tui/widgets/list.h"
#include "tui/widgets/log_pane.h"
#include "tui/widgets/page.h"

typedef struct dashboard dashboard;

/* Only `name`, `state_size` and `draw` are required. The state starts zeroed. */
typedef struct {
    const char *name;
    size_t state_size;
    void (*draw)(dashboard *d, void *state, rect area);
    /* False if the action means nothing here, or nothing just now. */
    bool (*act)(dashboard *d, void *state, action a);
    /* A click on an item of its page, or on what it gave to dashboard_clickable with ACTION_NONE. */
    void (*click)(dashboard *d, void *state, uint32_t value);
    /* What the user typed after dashboard_ask. */
    void (*answer)(dashboard *d, void *state, slice text);
    /* Does a slice of long work. True while there is more. */
    bool (*work)(dashboard *d, void *state);
    void (*release)(void *state);
    /* Like `work`, but called while other views show too. */
    bool (*follow)(dashboard *d, void *state);
    /* How many errors or warnings it has, for its tab. */
    size_t (*count)(const dashboard *d, const void *state, finding_level level);
} view;

#define X(id, table, keys, help) extern const view table;
VIEWS(X)
#undef X

typedef struct {
    rect area;
    action action; /* ACTION_NONE for one of the view's own */
    uint32_t value;
    list *list; /* or NULL; `value` is then one of its rows */
} clickable;

typedef enum { OVERLAY_NONE, OVERLAY_HELP, OVERLAY_QUIT, OVERLAY_PROMPT, OVERLAY_ANSWER } overlay;

struct dashboard {
    run *run;
    theme theme;
    uint64_t total_memory;
    view_id view;
    view_id previous_view;
    void *states[VIEW_COUNT];
    uint32_t log_step; /* whose output the Log view shows; NO_INDEX for the whole build */
    overlay overlay;
    int32_t help_top;
    const char *question;
    buf typed;
    buf message; /* in the bottom line, until the next key */
    bool mouse;
    bool cancelling;
    bool leaving;
    bool offers_picker;
    bool wants_picker;
    VEC(clickable) clickables;
};

const view *view_of(view_id id);
void dashboard_open_log(dashboard *d, uint32_t step);
void dashboard_ask(dashboard *d, const char *question);
void dashboard_say(dashboard *d, const char *format, ...) PRINTF_LIKE(2, 3);
void dashboard_clickable(dashboard *d, const pen *row, action a, uint32_t value);
/* Takes the area's top row for a row of a list. A click selects it, and a second is ACTION_OPEN. */
pen dashboard_list_row(dashboard *d, rect *area, list *l, size_t row);
/* Draws a page whose items can be clicked. */
void dashboard_draw_page(dashboard *d, page *p, rect area);
/* Compiles what the user typed. NULL after saying what is wrong with it. */
pattern *dashboard_new_search(dashboard *d, slice text);
/* How many findings of this level one of the run's documents has. */
size_t dashboard_count_findings(const dashboard *d, document_id document, finding_level level);
/* Prepares a pane to draw a log. */
void dashboard_prepare_pane(const dashboard *d, log_pane *pane, log_source source, rect area);

/* views/log.c: goes back to the previous view if there is none. */
void log_view_find_first_error(dashboard *d);
/* Opens a step's log, or with NO_INDEX the build's, at a byte. */
void log_view_open_at(dashboard *d, uint32_t step, uint64_t offset);

/* views/problems.c: the root cause so far, or NULL. */
const cause *problems_root(const dashboard *d);

/* frame.c: draws all that surrounds the view, and returns the room that is left for it. */
rect frame_draw(dashboard *d, rect screen);
/* overlays.c */
void overlay_draw(dashboard *d, rect area);
void overlay_ask_for_input(dashboard *d);
void overlay_take_key(dashboard *d, uint32_t key);

#endif
