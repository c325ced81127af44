/* The views, in the order of their tabs. A view's id, its tab, its keys and its line of help come from its
 * line here, and all else from the table of callbacks in its file. */
#ifndef TUI_VIEW_LIST_H
#define TUI_VIEW_LIST_H

/* Id, table, the keys that show it (its tab names the first), and help. */
/* clang-format off */
#define VIEWS(X) \
    X(OVERVIEW, overview_view, "1", "Overview: targets, and what each running step prints") \
    X(GRAPH, graph_view, "2", "Graph: targets, and what each step waits for") \
    X(STEPS, steps_view, "3", "Steps: all that have started, with time and memory") \
    X(LOG, log_view, "4", "Log: the whole build's output") \
    X(TOOLCHAIN, toolchain_view, "5", "Toolchain: what the checks found, and the fixes") \
    X(PROBLEMS, problems_view, "6", "Problems: the cause of a failure, and the warnings") \
    X(REPORT, report_view, "7 r", "Report: a bug report that is ready to submit") \
    X(SOURCE, source_view, "8", "Source: the revision, changed files and submodules") \
    X(TIMELINE, timeline_view, "9", "Timeline: when each step ran, and the critical path") \
    X(LOAD, load_view, "0", "Load: memory, and whether silent steps are stuck")

typedef enum {
#define X(id, table, keys, help) VIEW_##id,
    VIEWS(X)
#undef X
    VIEW_COUNT,
} view_id;

/* Sets of views. */
enum {
#define X(id, table, keys, help) IN_##id = 1 << VIEW_##id,
    VIEWS(X)
#undef X
    IN_ALL = (1 << VIEW_COUNT) - 1,
};
/* clang-format on */

#endif
