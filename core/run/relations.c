/* Edges come after their dependencies, so one pass in each direction finds everything. */
#include "core/run/relations.h"

#include <assert.h>

enum { SUBJECT = 1, NEEDED = 2, FED = 4, DOWNSTREAM = 8 };

static bool passes_on(const run_edge *edge, uint8_t marks, uint8_t mark)
{
    return (marks & SUBJECT) || (edge->phony && (marks & mark));
}

static void mark_edges(const run_model *model, uint8_t *marks)
{
    const run_edge *edges = model->edges.items;
    for (size_t i = model->edges.count; i-- > 0;) {
        for (uint32_t j = 0; passes_on(&edges[i], marks[i], NEEDED) && j < edges[i].dependency_count; j++) {
            marks[edges[i].dependencies[j]] |= NEEDED;
        }
    }

    for (size_t i = 0; i < model->edges.count; i++) {
        for (uint32_t j = 0; j < edges[i].dependency_count; j++) {
            const uint32_t dependency = edges[i].dependencies[j];
            assert(dependency < i);
            if (passes_on(&edges[dependency], marks[dependency], FED)) {
                marks[i] |= FED;
            }
            if (marks[dependency] & (SUBJECT | DOWNSTREAM)) {
                marks[i] |= DOWNSTREAM;
            }
        }
    }
}

static size_t collect(const run_model *model, const uint8_t *marks, uint8_t mark, step_state state,
                      index_list *list)
{
    for (uint32_t i = 0; i < model->edges.count; i++) {
        const run_edge *edge = &model->edges.items[i];
        if ((marks[i] & (mark | SUBJECT)) == mark && !edge->phony && edge->state == state) {
            VEC_PUSH(list, i);
        }
    }
    return list->count;
}

relations relations_find(const run_model *model, uint32_t edge, uint32_t group)
{
    static const step_state order[] = {STEP_FAILED,  STEP_RUNNING,   STEP_CANCELLED,
                                       STEP_WAITING, STEP_SUCCEEDED, STEP_UP_TO_DATE};
    relations found = {0};
    uint8_t *marks = mem_alloc(model->edges.count, sizeof *marks);
    for (uint32_t i = 0; i < model->edges.count; i++) {
        if (i == edge || (edge == NO_INDEX && model->edges.items[i].group == group)) {
            marks[i] = SUBJECT;
        }
    }
    mark_edges(model, marks);

    found.blocked_in_all = collect(model, marks, DOWNSTREAM, STEP_WAITING, &found.feeds);
    found.feeds.count = 0;
    found.waiting = collect(model, marks, FED, STEP_WAITING, &found.feeds);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        collect(model, marks, NEEDED, order[i], &found.needs);
        if (order[i] == STEP_WAITING) {
            found.unfinished = found.needs.count;
        } else {
            collect(model, marks, FED, order[i], &found.feeds);
        }
    }
    free(marks);
    return found;
}

void relations_free(relations *found)
{
    VEC_FREE(&found->needs);
    VEC_FREE(&found->feeds);
}
