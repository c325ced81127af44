/* Each action is declared once. Its enum, its keys, its line of help and its hint come from this list. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "core/base/slice.h"
#include "tui/view_list.h"

enum { IN_LISTS = IN_OVERVIEW | IN_GRAPH | IN_STEPS | IN_TIMELINE | IN_LOAD };

/* Name, views, keys, help, and the hint in the bottom line. The first entry for a key wins. */
/* clang-format off */
#define ACTIONS(X) \
    X(NEXT_VIEW, IN_ALL, "Tab", "next view", NULL) \
    X(PREVIOUS_VIEW, IN_ALL, "Shift-Tab", "previous view", NULL) \
    X(BACK, IN_ALL, "Esc Backspace", "clear the search or filter, or go back", NULL) \
    X(UP, IN_ALL, "Up k", "up a line", NULL) \
    X(DOWN, IN_ALL, "Down j", "down a line", NULL) \
    X(PAGE_UP, IN_ALL, "PgUp Ctrl-b", "up a page", NULL) \
    X(PAGE_DOWN, IN_ALL, "PgDn Ctrl-f Space", "down a page", NULL) \
    X(HALF_UP, IN_ALL, "Ctrl-u", "up half a page", NULL) \
    X(HALF_DOWN, IN_ALL, "Ctrl-d", "down half a page", NULL) \
    X(TOP, IN_ALL, "Home g", "to the top", NULL) \
    X(BOTTOM, IN_ALL, "End G", "to the bottom; a log then follows new output", NULL) \
    X(OPEN, IN_LISTS, "Enter", "open the step's log, or a target's steps", "open") \
    X(COLLAPSE, IN_GRAPH, "Left h", "collapse the target", "collapse") \
    X(EXPAND, IN_GRAPH, "Right l", "expand the target", "expand") \
    X(UP_TO_DATE, IN_GRAPH, "u", "show or hide what is up to date", "up to date") \
    X(FILTER, IN_STEPS, "/", "filter by name or state (a regular expression)", "filter") \
    X(SORT, IN_STEPS, "s", "sort by start, time, memory or state", "sort") \
    X(OPEN_PROBLEM, IN_PROBLEMS, "Enter", "open the log at the problem's line", "log") \
    X(EDIT, IN_PROBLEMS, "o", "open the problem's file in your editor", "edit") \
    X(COPY_COMMAND, IN_PROBLEMS, "y", "copy the failing command, with its folder", "copy command") \
    X(COPY_ADVICE, IN_PROBLEMS, "c", "copy the advice: only its commands, if it has any", "copy fix") \
    X(COPY_FIX, IN_TOOLCHAIN, "y", "copy the selected finding's fix", "copy fix") \
    X(SAVE_REPORT, IN_REPORT, "s", "save the report to a file", "save") \
    X(COPY_REPORT, IN_REPORT, "y", "copy the report", "copy") \
    X(COPY_SHORT, IN_REPORT, "c", "copy a few lines of it, for a chat or a comment", "copy short") \
    X(RANKING, IN_TIMELINE, "s", "list the critical path, or the steps by share of time", "path/share") \
    X(ZOOM_IN, IN_TIMELINE, "+ =", "zoom in on the selected step", "zoom") \
    X(ZOOM_OUT, IN_TIMELINE, "-", "zoom out", NULL) \
    X(SEARCH, IN_ALL, "/", "search the log (a regular expression)", "search log") \
    X(NEXT_MATCH, IN_LOG, "n", "next match", NULL) \
    X(PREVIOUS_MATCH, IN_LOG, "N", "previous match", NULL) \
    X(NEXT_ERROR, IN_ALL, "e", "next error, here or in the next failed step", "error") \
    X(PREVIOUS_ERROR, IN_LOG, "E", "previous error", NULL) \
    X(NEXT_PROBLEM, IN_LOG, "]", "next warning or error", "warning") \
    X(PREVIOUS_PROBLEM, IN_LOG, "[", "previous warning or error", NULL) \
    X(WRAP, IN_LOG, "w", "wrap long lines, or scroll them sideways", "wrap") \
    X(PAN_LEFT, IN_LOG, "Left h", "scroll left", NULL) \
    X(PAN_RIGHT, IN_LOG, "Right l", "scroll right", NULL) \
    X(UNFOLD, IN_LOG, "x", "unfold or fold very long lines and progress bars", "unfold") \
    X(COMMAND, IN_LOG, "c", "show the step's whole command, or its output", NULL) \
    X(ANSWER, IN_ALL, "i", "type a line of input for the build", NULL) \
    X(PICK_RUN, IN_ALL, "p", "pick another run (after `buildsitter open`)", NULL) \
    X(MOUSE, IN_ALL, "m", "release the mouse to select text, or capture it again", NULL) \
    X(REPAINT, IN_ALL, "Ctrl-l", "redraw the screen", NULL) \
    X(SUSPEND, IN_ALL, "Ctrl-z", "suspend the dashboard (not on Windows)", NULL) \
    X(DETACH, IN_ALL, "d", "detach: leave, and let the build continue", "detach") \
    X(HELP, IN_ALL, "? F1", "this help", "help") \
    X(QUIT, IN_ALL, "q Ctrl-c", "quit; during a build, choose to detach or cancel", "quit")

/* The action that shows a view has the same number as the view. */
typedef enum {
#define X(id, table, keys, help) ACTION_SHOW_##id,
    VIEWS(X)
#undef X
#define X(name, views, keys, help, hint) ACTION_##name,
    ACTIONS(X)
#undef X
    ACTION_NONE,
} action;
/* clang-format on */

typedef struct {
    uint32_t views;
    const char *keys; /* separated by spaces */
    const char *help;
    const char *hint;
} action_info;

extern const action_info actions[ACTION_NONE];
/* The name of the action's first key. */
slice keys_first(action a);
action keys_find(uint32_t key, view_id view);
/* Whether the action's first key really does that in the view. */
bool keys_is_active(action a, view_id view);

#endif
