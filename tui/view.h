/* What the dashboard's loop, its frame and its views share. A view is a table of callbacks. */
#ifndef TUI_VIEW_H
#define TUI_VIEW_H

#include "core/diagnose/diagnose.h"
#include "tui/widgets/details.h"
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
    bool cancelling;
    bool leaving;
    bool offers_picker;
    bool wants_picker;
    VEC(clickable) clickables;
};

extern const view *const views[VIEW_COUNT];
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

/* step_list.c: a view's list of steps. It is refilled as the run goes on, and the step that the user chose
 * stays selected. It starts zeroed, and its owner frees `steps`. */
typedef struct {
    index_list steps;
    list list;
    uint32_t chosen; /* the step to select again after step_list_clear */
    bool has_largest;
} step_list;

/* If the chosen step is not added again, the selection stays in its row. */
void step_list_clear(step_list *l);
void step_list_add(step_list *l, uint32_t step);
void step_list_add_all(step_list *l, const index_list *steps);
/* Lists the few steps of a run that is over that measure most, the largest first. It looks only once. */
void step_list_set_largest(step_list *l, const run *r, int64_t (*measure)(const run *r, uint32_t step));
/* NO_INDEX if there is none. */
uint32_t step_list_selected(const step_list *l);
/* Moves the selection, or opens its log. False for any other action. */
bool step_list_act(dashboard *d, void *state, action a);

/* desktop.c: hands things to the user's other programs, and says in the bottom line how it went. `what` names
 * the text, as in "the report". `line` may be UNKNOWN. */
void desktop_copy(dashboard *d, slice text, const char *what);
void desktop_edit(dashboard *d, const char *path, int64_t line);

/* problem_actions.c: does what a key of the Problems view asks, or says in the bottom line why it cannot. */
void problem_act(dashboard *d, const cause *c, action a);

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
