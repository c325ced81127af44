#include "tui/view.h"

#include "core/timing/heap.h"

void step_list_clear(step_list *l)
{
    l->chosen = l->list.has_choice ? step_list_selected(l) : NO_INDEX;
    if (l->chosen == NO_INDEX) {
        l->list.selected = 0;
    }
    l->steps.count = 0;
    l->has_largest = false;
}

void step_list_add(step_list *l, uint32_t step)
{
    if (step == l->chosen) {
        l->list.selected = l->steps.count;
    }
    VEC_PUSH(&l->steps, step);
}

void step_list_add_all(step_list *l, const index_list *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        step_list_add(l, steps->items[i]);
    }
}

void step_list_set_largest(step_list *l, const run *r, int64_t (*measure)(const run *r, uint32_t step))
{
    enum { MOST_STEPS = 64 };
    if (l->has_largest) {
        return;
    }

    heap ranking = {0};
    step_list_clear(l);
    l->has_largest = true;
    for (uint32_t step = 0; step < r->model.steps.count; step++) {
        heap_push(&ranking, -measure(r, step), step);
    }
    for (int i = 0; i < MOST_STEPS && ranking.count; i++) {
        step_list_add(l, heap_pop(&ranking).index);
    }
    VEC_FREE(&ranking);
}

uint32_t step_list_selected(const step_list *l)
{
    return l->list.selected < l->steps.count ? l->steps.items[l->list.selected] : NO_INDEX;
}

bool step_list_act(dashboard *d, void *state, action a)
{
    step_list *l = state;
    if (a != ACTION_OPEN || step_list_selected(l) == NO_INDEX) {
        return l->steps.count && list_move(&l->list, a);
    }
    l->list.has_choice = true;
    dashboard_open_log(d, step_list_selected(l));
    return true;
}
