/* The state of a plan. plan_scan.c takes edges in, plan_stamps.c judges them by their files,
 * plan_depfile.c and plan_dyndep.c add what those files say, and plan.c follows the build.
 *
 * An edge is dirty if its own files make it stale, or if an edge that makes one of its inputs is
 * `dirtying`. Each edge counts those, so an event costs only as much as it changes. */
#ifndef CORE_GRAPH_PLANNER_H
#define CORE_GRAPH_PLANNER_H

#include "core/graph/build_log.h"
#include "core/graph/deps_log.h"
#include "core/graph/plan.h"

/* The time of an output that a restat edge has changed: newer than whatever was made from it. */
#define MTIME_CHANGED INT64_MAX

/* The manifest's nodes under the same numbers, then those that depfiles and dyndep files add. */
typedef struct {
    const char *path;
    int64_t mtime; /* when first needed; for a phony name, that of its newest input */
    uint32_t maker;
    bool is_stamped;
    bool exists;
    bool is_queued; /* as a dyndep file */
    bool is_loaded;
} plan_file;

/* That one edge needs another. It is on a list of each. */
typedef struct {
    uint32_t maker;
    uint32_t user;
    uint32_t next_maker; /* the user's next link */
    uint32_t next_user;  /* the maker's next link */
    bool is_order_only;
} plan_link;

/* Files of an edge that the manifest does not list. */
typedef struct {
    index_list inputs;
    index_list outputs;
} plan_extras;

typedef enum { SCAN_UNSEEN, SCAN_OPEN, SCAN_TAKEN } scan_state;

typedef struct {
    uint32_t first_maker; /* links */
    uint32_t first_user;
    uint32_t extras;       /* zero if it has none */
    uint32_t dirty_makers; /* links from edges that are dirtying, order-only ones aside */
    uint32_t busy_makers;  /* links from edges that are not done */
    uint32_t log_row;      /* from one; zero for none */
    scan_state scan;
    bool is_root;
    bool is_restat;
    bool is_stale;
    bool needs_judging; /* once it has no dirty makers */
    bool is_dirty;
    bool is_dirtying;
    bool is_foreseen; /* found dirty from files, rather than from the build's events */
    bool is_done;     /* it holds nothing up any more */
    bool is_passed;   /* ninja is beyond the point of starting it */
    bool has_started;
    bool has_succeeded;
    bool is_wanted; /* as last told to the caller */
} plan_edge;

struct plan {
    const manifest *m;
    build_log log;
    deps_log deps;
    plan_edge *edges;
    VEC(plan_file) files;
    map added_files;
    arena added_paths;
    VEC(plan_link) links;
    VEC(plan_extras) extras; /* the first stays empty */

    index_list order;
    uint32_t total;
    bool is_made;

    index_list unsettled; /* edges to look at again */
    index_list flipped;   /* edges whose dirtiness changed during this event */
    index_list dyndeps;   /* files that are ready to load */
    index_list scratch;
    map started_alike; /* how many at the front of an edge_span have started, by its address */
};

/* ---- plan_stamps.c ---- */

/* The file of a path, new if need be. Makes `path` canonical. */
uint32_t planner_file(plan *p, buf *path);
/* Gives the edge lists of its own to add to. */
plan_extras *planner_extras(plan *p, uint32_t edge);
/* Takes the times of the edge's files, unless that has been done. */
void planner_stamp(plan *p, uint32_t edge);
/* Reads the edge's depfile or looks up its logged list. False if ninja cannot trust that. */
bool planner_discover(plan *p, uint32_t edge);
/* Whether the edge must run even if none of its makers does. Gives a phony name its time. */
bool planner_judge(plan *p, uint32_t edge);
/* Takes the times of a restat edge's outputs again. Returns whether any differs. */
bool planner_restat(plan *p, uint32_t edge);

/* ---- plan_depfile.c ---- */

/* Adds the inputs that the edge's depfile lists. False if that is missing, or is about another output. */
bool planner_read_depfile(plan *p, uint32_t edge);

/* ---- plan_scan.c ---- */

/* Takes in an edge and all that it needs, unless that has been done. */
void planner_scan(plan *p, uint32_t edge);
void planner_link(plan *p, uint32_t maker, uint32_t user, bool is_order_only);
void planner_scan_targets(plan *p, const invocation *call);

/* ---- plan_dyndep.c ---- */

/* Queues the edge's dyndep file, if it has one and that is up to date. */
void planner_offer_dyndep(plan *p, uint32_t edge);
void planner_load_dyndep(plan *p, uint32_t file);

/* ---- plan.c ---- */

/* Brings an edge's state in line with its counts, and leaves the users that this affects unsettled. */
void planner_update(plan *p, uint32_t edge, bool is_foreseen);

#endif
