/* Sorts edges into groups: first those that a generator has marked, then those that look like
 * targets, and the rest by who uses them. Then it nests the groups. */
#include "core/graph/targets.h"

#include "core/base/path.h"
#include "core/graph/graph.h"

#include <assert.h>

/* Past this many guessed groups, only those with more than this share of the commands are kept. */
enum { MAX_GUESSES = 100 };

typedef struct {
    const manifest *m;
    const plan *plan;
    const index_list *order; /* the plan's edges */
    bool is_cmake;
    VEC(slice) names; /* by group; some groups may have no edge */
    map group_of_key;
    uint32_t catch_all; /* the group of edges that belong to no target */
    uint32_t *group_of_edge;
    bool *is_alias;    /* by edge: phony, and only another name for its group */
    bool *is_small;    /* by edge: it starts no group */
    index_list makers; /* of the edge at hand */
} grouping;

static slice output_of(const grouping *g, uint32_t edge)
{
    return slice_of(manifest_output(g->m, edge, 0));
}

static uint32_t find_group(const grouping *g, slice key)
{
    return map_get(&g->group_of_key, slice_hash(key));
}

static uint32_t intern_group(grouping *g, slice key, slice name)
{
    uint32_t group = find_group(g, key);
    if (group == NO_INDEX) {
        group = (uint32_t)g->names.count;
        VEC_PUSH(&g->names, name);
        map_put(&g->group_of_key, slice_hash(key), group);
    }
    return group;
}

static bool drop_suffix(slice *text, const char *suffix)
{
    if (!slice_ends(*text, suffix)) {
        return false;
    }
    text->size -= slice_of(suffix).size;
    return true;
}

/* What follows "CMakeFiles/" in a path, or nothing. OBJECT_DIR may have backslashes. */
static slice inside_cmake_files(slice path)
{
    const slice folder = slice_of("CMakeFiles");
    const size_t at = slice_find(path, folder);
    return slice_from(path, at == SLICE_NOT_FOUND ? path.size : at + folder.size + 1);
}

/* T, from "CMakeFiles/T.dir" and whatever is in it. */
static slice cmake_compiled_target(slice path)
{
    slice inside = inside_cmake_files(path);
    slice name = slice_split(&inside, '/');
    name = slice_split(&name, '\\');
    return drop_suffix(&name, ".dir") ? name : slice_of("");
}

/* T, from "CMakeFiles/T.util", or from a "CMakeFiles/T" that a phony T stands for. */
static slice cmake_utility_target(const grouping *g, uint32_t edge)
{
    const slice output = output_of(g, edge);
    slice name = path_base(inside_cmake_files(output));
    if (name.size == 0 || drop_suffix(&name, ".util")) {
        return name;
    }

    const uint32_t user = g->m->nodes.items[graph_outputs(g->m, edge).items[0]].first_user;
    if (user == NO_INDEX || !manifest_is_phony(g->m, user)) {
        return slice_of("");
    }

    /* With several configurations, the two are "CMakeFiles/T-Debug" and "T:Debug". */
    slice alias = path_base(output_of(g, user));
    const bool is_same_size = alias.size == name.size;
    const slice target = slice_split(&alias, ':');
    return is_same_size && slice_equal(target, slice_head(name, target.size)) ? target : slice_of("");
}

static uint32_t cmake_group(grouping *g, uint32_t edge)
{
    slice name = cmake_compiled_target(slice_of(g->m->edges.items[edge].object_dir));
    if (name.size == 0) {
        name = cmake_compiled_target(output_of(g, edge));
    }
    if (name.size == 0) {
        name = cmake_utility_target(g, edge);
    }
    return name.size ? intern_group(g, name, name) : NO_INDEX;
}

/* The group that an edge with no mark of its own is named after: Meson's link step, the links to a
 * versioned library, or the phony edge through which CMake makes a target's objects wait. */
static uint32_t group_by_name(const grouping *g, uint32_t edge)
{
    const node_span inputs = graph_inputs(g->m, edge);
    if (inputs.count && slice_starts(slice_of(g->m->edges.items[edge].rule), "CMAKE_SYMLINK_")) {
        const uint32_t maker = graph_maker(g->m, inputs.items[0]);
        return maker == NO_INDEX ? NO_INDEX : g->group_of_edge[maker];
    }

    slice name = output_of(g, edge);
    if (!slice_take(&name, "cmake_object_order_depends_target_")) {
        return g->is_cmake ? NO_INDEX : find_group(g, name);
    }
    if (find_group(g, name) == NO_INDEX) {
        /* With several configurations, the name ends in one. */
        while (name.size && name.data[--name.size] != '_') {
        }
    }
    return find_group(g, name);
}

static void assign_marked(grouping *g)
{
    const index_list *order = g->order;
    for (size_t i = 0; i < order->count; i++) {
        g->group_of_edge[order->items[i]] = cmake_group(g, order->items[i]);
    }

    g->is_cmake = g->names.count > 0;
    for (size_t i = 0; i < order->count && !g->is_cmake; i++) {
        /* Meson builds the file T in the folder "T.p". */
        const slice output = output_of(g, order->items[i]);
        const slice target = slice_head(output, slice_find(output, slice_of(".p/")));
        if (target.size < output.size && path_base(target).size) {
            g->group_of_edge[order->items[i]] = intern_group(g, target, path_base(target));
        }
    }

    for (size_t i = 0; i < order->count; i++) {
        uint32_t *group = &g->group_of_edge[order->items[i]];
        if (*group == NO_INDEX) {
            *group = group_by_name(g, order->items[i]);
        }
    }
}

static bool is_object(slice path)
{
    return slice_ends(path, ".o") || slice_ends(path, ".obj");
}

static bool looks_linked(const grouping *g, uint32_t edge)
{
    static const char *const endings[] = {".a", ".so", ".dylib", ".lib", ".dll", ".exe"};
    static const char *const rules[] = {"link", "alink", "solink", "ld", "ar"};
    const slice output = output_of(g, edge);
    const node_span inputs = graph_span(g->m, edge, PART_INPUTS, PART_INPUTS);

    bool is_linked = slice_is_any(slice_of(g->m->edges.items[edge].rule), rules, COUNT_OF(rules));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        is_linked |= slice_ends(output, endings[i]);
    }
    for (size_t i = 0; i < inputs.count && !is_linked; i++) {
        is_linked = is_object(slice_of(g->m->nodes.items[inputs.items[i]].path));
    }
    return is_linked && !is_object(output);
}

/* The one group that all of `makers` are in, or NO_INDEX. */
static uint32_t shared_group(const grouping *g)
{
    for (size_t i = 1; i < g->makers.count; i++) {
        if (g->group_of_edge[g->makers.items[i]] != g->group_of_edge[g->makers.items[0]]) {
            return NO_INDEX;
        }
    }
    return g->makers.count ? g->group_of_edge[g->makers.items[0]] : NO_INDEX;
}

/* A phony edge that stands for one group alone is another name for it. Others may
 * start a group, though not in CMake's manifests, where every target is marked. */
static void guess_targets(grouping *g)
{
    for (size_t i = 0; i < g->order->count; i++) {
        const uint32_t edge = g->order->items[i];
        if (g->group_of_edge[edge] != NO_INDEX) {
            continue;
        }

        manifest_dependencies(g->m, edge, &g->makers);
        const uint32_t shared = shared_group(g);
        const bool is_phony = manifest_is_phony(g->m, edge);
        const bool gathers = g->makers.count && (is_phony || plan_is_root(g->plan, edge));
        if (is_phony && shared != NO_INDEX) {
            g->group_of_edge[edge] = shared;
            g->is_alias[edge] = true;
        } else if (!g->is_cmake && !g->is_small[edge] && (gathers || (!is_phony && looks_linked(g, edge)))) {
            g->group_of_edge[edge] = intern_group(g, output_of(g, edge), output_of(g, edge));
        }
    }
}

/* An edge with no group joins the first of its users, which is the one that it holds up soonest. */
static void join_users(grouping *g)
{
    uint32_t *offered = mem_alloc(g->m->edges.count, sizeof *offered); /* a group, plus one */
    g->catch_all = intern_group(g, slice_of("all"), slice_of("all"));
    for (size_t i = g->order->count; i-- > 0;) {
        const uint32_t edge = g->order->items[i];
        uint32_t *group = &g->group_of_edge[edge];
        if (*group == NO_INDEX) {
            *group = offered[edge] ? offered[edge] - 1 : g->catch_all;
        }

        manifest_dependencies(g->m, edge, &g->makers);
        for (size_t k = 0; k < g->makers.count && *group != g->catch_all; k++) {
            offered[g->makers.items[k]] = *group + 1;
        }
    }
    free(offered);
}

/* Returns the number of groups that were guessed rather than marked. */
static size_t assign(grouping *g)
{
    g->names.count = 0;
    map_free(&g->group_of_key);
    for (size_t edge = 0; edge < g->m->edges.count; edge++) {
        g->group_of_edge[edge] = NO_INDEX;
        g->is_alias[edge] = false;
    }

    assign_marked(g);
    const size_t marked = g->names.count;
    guess_targets(g);
    const size_t guessed = g->names.count - marked;
    join_users(g);
    return guessed;
}

static void mark_small(const grouping *g)
{
    size_t *sizes = mem_alloc(g->names.count, sizeof *sizes);
    size_t commands = 0;
    for (size_t i = 0; i < g->order->count; i++) {
        const uint32_t edge = g->order->items[i];
        assert(g->group_of_edge[edge] < g->names.count);
        sizes[g->group_of_edge[edge]] += !manifest_is_phony(g->m, edge);
        commands += !manifest_is_phony(g->m, edge);
    }

    for (size_t i = 0; i < g->order->count; i++) {
        const uint32_t edge = g->order->items[i];
        const uint32_t own = find_group(g, output_of(g, edge));
        g->is_small[edge] = own == NO_INDEX || sizes[own] <= commands / MAX_GUESSES;
    }
    free(sizes);
}

/* ---- Nesting: orders the groups, users first, and gives each a parent. ---- */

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
            const target_group added = {arena_copy(&tree->memory, g->names.items[group]), NO_INDEX};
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

static void collect_users(grouping *g, const target_tree *tree, nested_group *nested)
{
    for (size_t i = 0; i < g->order->count; i++) {
        const uint32_t user = tree->group_of_edge[g->order->items[i]];
        manifest_dependencies(g->m, g->order->items[i], &g->makers);
        for (size_t k = 0; k < g->makers.count; k++) {
            const uint32_t needed = tree->group_of_edge[g->makers.items[k]];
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

/* The tree takes over `group_of_edge`. */
static target_tree nest_groups(grouping *g)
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

target_tree targets_group(const manifest *m, const plan *p)
{
    grouping g = {.m = m, .plan = p, .order = plan_edges(p)};
    g.group_of_edge = mem_alloc(m->edges.count, sizeof *g.group_of_edge);
    g.is_alias = mem_alloc(m->edges.count, sizeof *g.is_alias);
    g.is_small = mem_alloc(m->edges.count, sizeof *g.is_small);
    if (assign(&g) > MAX_GUESSES) {
        mark_small(&g);
        assign(&g);
    }
    const target_tree tree = nest_groups(&g);

    free(g.is_small);
    free(g.is_alias);
    VEC_FREE(&g.makers);
    VEC_FREE(&g.names);
    map_free(&g.group_of_key);
    return tree;
}

void targets_free(target_tree *tree)
{
    arena_free(&tree->memory);
    VEC_FREE(&tree->groups);
    free(tree->group_of_edge);
}
