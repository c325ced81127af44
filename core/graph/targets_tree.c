/* Orders the groups, users first, and gives each a parent. */
#include "core/graph/grouping.h"

#include <assert.h>

typedef struct {
    index_list users;     /* earlier groups that need it, some more than once */
    uint32_t depth;       /* in the tree */
    uint32_t covered_for; /* the last group, plus one, that a child of this one also needs */
} nested_group;

/* A group stands where its last edge does in the plan, which is after all that the group needs.
 * An alias may come at any later point, so it is ignored. Returns the catch-all's new number. */
static uint32_t renumber(const grouping *g, target_tree *tree)
{
    uint32_t *numbers = mem_alloc(g->names.count, sizeof *numbers); /* plus one */
    for (size_t i = g->order->count; i-- > 0;) {
        const uint32_t edge = g->order->items[i];
        const uint32_t group = g->group_of_edge[edge];
        if (!numbers[group] && !g->is_alias[edge]) {
            const target_group added = {slice_copy(g->names.items[group]), NO_INDEX};
            VEC_PUSH(&tree->groups, added);
            numbers[group] = (uint32_t)tree->groups.count;
        }
    }

    for (size_t i = 0; i < g->order->count; i++) {
        uint32_t *group = &tree->group_of_edge[g->order->items[i]];
        assert(numbers[*group] > 0);
        *group = numbers[*group] - 1;
    }

    const uint32_t catch_all = numbers[g->catch_all] ? numbers[g->catch_all] - 1 : NO_INDEX;
    free(numbers);
    return catch_all;
}

static void collect_users(const grouping *g, const target_tree *tree, nested_group *nested)
{
    for (size_t i = 0; i < g->order->count; i++) {
        const uint32_t user = tree->group_of_edge[g->order->items[i]];
        const node_span inputs = graph_inputs(g->m, g->order->items[i]);
        for (size_t k = 0; k < inputs.count; k++) {
            const uint32_t maker = graph_maker(g->m, inputs.items[k]);
            const uint32_t needed = maker == NO_INDEX ? NO_INDEX : tree->group_of_edge[maker];
            if (needed == NO_INDEX || needed <= user) {
                continue;
            }
            index_list *users = &nested[needed].users;
            if (users->count == 0 || users->items[users->count - 1] != user) {
                VEC_PUSH(users, user);
            }
        }
    }
}

/* The shallowest real user. A program's link line also names the libraries of its libraries, so a
 * user gives way to a child of its own that needs the group too. */
static uint32_t choose_parent(const target_tree *tree, nested_group *nested, uint32_t group,
                              uint32_t catch_all)
{
    const index_list *users = &nested[group].users;
    for (size_t i = 0; i < users->count; i++) {
        const uint32_t above = tree->groups.items[users->items[i]].parent;
        if (above != NO_INDEX) {
            nested[above].covered_for = group + 1;
        }
    }

    uint32_t best = NO_INDEX;
    for (size_t i = 0; i < users->count; i++) {
        const uint32_t user = users->items[i];
        const bool is_better = best == NO_INDEX || best == catch_all ||
                               (user != catch_all && nested[user].depth < nested[best].depth);
        if (is_better && nested[user].covered_for != group + 1) {
            best = user;
        }
    }
    return best;
}

target_tree grouping_nest(const grouping *g)
{
    target_tree tree = {.group_of_edge = g->group_of_edge};
    const uint32_t catch_all = renumber(g, &tree);
    nested_group *nested = mem_alloc(tree.groups.count, sizeof *nested);
    collect_users(g, &tree, nested);

    for (uint32_t group = 0; group < tree.groups.count; group++) {
        const uint32_t parent = choose_parent(&tree, nested, group, catch_all);
        assert(parent == NO_INDEX || parent < group);
        tree.groups.items[group].parent = parent;
        nested[group].depth = parent == NO_INDEX ? 0 : nested[parent].depth + 1;
        VEC_FREE(&nested[group].users);
    }
    free(nested);
    return tree;
}
