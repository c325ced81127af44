/* A view's list of steps. It is refilled as the run goes on, and the step that the user chose stays selected.
 */
#ifndef TUI_STEP_LIST_H
#define TUI_STEP_LIST_H

#include "tui/view.h"

/* Starts zeroed. Its owner frees `steps`. */
typedef struct {
    index_list steps;
    list list;
    uint32_t chosen; /* the step to select again after step_list_clear */
} step_list;

/* If the chosen step is not added again, the selection stays in its row. */
void step_list_clear(step_list *l);
void step_list_add(step_list *l, uint32_t step);
void step_list_add_all(step_list *l, const index_list *steps);
/* Adds the few steps that measure most, the largest first. */
void step_list_add_largest(step_list *l, const run *r, int64_t (*measure)(const run *r, uint32_t step));

/* NO_INDEX if there is none. */
uint32_t step_list_selected(const step_list *l);
/* Moves the selection, or opens its log. False for any other action. */
bool step_list_act(dashboard *d, step_list *l, action a);

#endif
