/* Which edges ninja will run, worked out as ninja does from time stamps and its two logs, which
 * are only read. The build is already under way, so what it is seen to do corrects the plan. */
#ifndef CORE_GRAPH_PLAN_H
#define CORE_GRAPH_PLAN_H

#include "core/graph/manifest.h"
#include "core/tools/invocation.h"

typedef struct plan plan;

/* The manifest must outlive the plan. Targets that it does not know are skipped. */
plan *plan_new(const manifest *m, const invocation *call);
void plan_free(plan *p);

/* Every edge that the targets need, up to date or not, each after its dependencies. Fixed once the
 * plan is made: an edge outside it is still wanted if it starts, or if a dyndep file asks for it. */
const index_list *plan_edges(const plan *p);
/* Whether the edge makes one of the targets. */
bool plan_is_root(const plan *p, uint32_t edge);
/* Whether the edge has run, is running or will run. Never true of a phony edge. */
bool plan_wants(const plan *p, uint32_t edge);
/* The number of wanted edges: ninja's own total. */
uint32_t plan_total(const plan *p);
/* How long the edge took last time, by ninja's log. Zero if that does not say. */
uint32_t plan_logged_ms(const plan *p, uint32_t edge);

/* Of edges that look alike from outside, the one that ninja is likeliest to start now. NO_INDEX if
 * all have started. */
uint32_t plan_choose(plan *p, edge_span candidates);

/* These append each edge whose plan_wants changed to `changed`. */
void plan_started(plan *p, uint32_t edge, index_list *changed);
void plan_finished(plan *p, uint32_t edge, bool succeeded, index_list *changed);
/* Ninja has exited with success, so what has not started was never needed. That corrects what no
 * step can show, such as a source saved between ninja's look at it and the plan's. */
void plan_succeeded(plan *p, index_list *changed);

#endif
