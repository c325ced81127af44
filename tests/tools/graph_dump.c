/* Prints what core/graph makes of a ninja command line, for tests to hold against ninja itself.
 *
 *     graph_dump NINJA-ARGUMENTS... < REQUESTS
 *
 * Each request ends in NUL, and each answer in an empty line. Edges go by their first output, and
 * fields are separated by tabs.
 *
 *     edges              each edge: "phony", "regeneration" or "command", and its outputs
 *     needs OUTPUT       the edges that it depends on
 *     command TEXT       the edges with that command
 *     description TEXT   the edges with that description
 *     plan               makes the plan, and prints its total; the requests below need it
 *     order, wanted      the plan's edges; those that it wants
 *     start COMMAND      prints the edge that is chosen for the command, and the new total
 *     finish OUTPUT      prints the new total
 *     groups             each group: its name, its parent's name, and its edges */
#include "core/graph/targets.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    invocation call;
    manifest *m;
    plan *p;
    index_list edges;
} dump;

static const char *name_of(const dump *d, uint32_t edge)
{
    return manifest_output(d->m, edge, 0);
}

static void print_names(const dump *d, const index_list *edges, bool only_wanted)
{
    for (size_t i = 0; i < edges->count; i++) {
        if (!only_wanted || plan_wants(d->p, edges->items[i])) {
            puts(name_of(d, edges->items[i]));
        }
    }
}

static void print_span(const dump *d, edge_span edges)
{
    for (size_t i = 0; i < edges.count; i++) {
        puts(name_of(d, edges.items[i]));
    }
}

static void print_edges(const manifest *m)
{
    for (uint32_t edge = 0; edge < manifest_edge_count(m); edge++) {
        const char *kind = manifest_is_regeneration(m, edge) ? "regeneration" : "command";
        fputs(manifest_is_phony(m, edge) ? "phony" : kind, stdout);
        for (uint32_t i = 0; manifest_output(m, edge, i); i++) {
            printf("\t%s", manifest_output(m, edge, i));
        }
        putchar('\n');
    }
}

static void print_groups(const dump *d)
{
    target_tree tree = targets_group(d->m, d->p);
    buf *members = mem_alloc(tree.groups.count, sizeof *members);
    const index_list *order = plan_edges(d->p);
    for (size_t i = 0; i < order->count; i++) {
        buf_printf(&members[tree.group_of_edge[order->items[i]]], "\t%s", name_of(d, order->items[i]));
    }
    for (size_t i = 0; i < tree.groups.count; i++) {
        const target_group *group = &tree.groups.items[i];
        const char *parent = group->parent == NO_INDEX ? "" : tree.groups.items[group->parent].name;
        printf("%s\t%s%s\n", group->name, parent, buf_text(&members[i]));
        buf_free(&members[i]);
    }
    free(members);
    targets_free(&tree);
}

static bool answer_from_manifest(dump *d, slice verb, slice text)
{
    d->edges.count = 0;
    if (slice_is(verb, "edges")) {
        print_edges(d->m);
    } else if (slice_is(verb, "needs") && manifest_find_output(d->m, text) != NO_INDEX) {
        manifest_dependencies(d->m, manifest_find_output(d->m, text), &d->edges);
    } else if (slice_is(verb, "command")) {
        print_span(d, manifest_find_command(d->m, text));
    } else if (slice_is(verb, "description")) {
        print_span(d, manifest_find_description(d->m, text));
    } else if (slice_is(verb, "plan")) {
        plan_free(d->p);
        d->p = plan_new(d->m, &d->call);
        printf("%u\n", (unsigned)plan_total(d->p));
    } else {
        return false;
    }
    print_names(d, &d->edges, false);
    return true;
}

static bool start(dump *d, slice command)
{
    const uint32_t edge = plan_choose(d->p, manifest_find_command(d->m, command));
    if (edge != NO_INDEX) {
        plan_started(d->p, edge, &d->edges);
        printf("%s\t%u\n", name_of(d, edge), (unsigned)plan_total(d->p));
    }
    return edge != NO_INDEX;
}

static bool answer_from_plan(dump *d, slice verb, slice text)
{
    if (slice_is(verb, "order") || slice_is(verb, "wanted")) {
        print_names(d, plan_edges(d->p), slice_is(verb, "wanted"));
    } else if (slice_is(verb, "finish") && manifest_find_output(d->m, text) != NO_INDEX) {
        plan_finished(d->p, manifest_find_output(d->m, text), true, &d->edges);
        printf("%u\n", (unsigned)plan_total(d->p));
    } else if (slice_is(verb, "groups")) {
        print_groups(d);
    } else {
        return slice_is(verb, "start") && start(d, text);
    }
    return true;
}

static bool serve(dump *d)
{
    buf request = {0};
    bool is_answered = true;
    for (int c = getchar(); c != EOF && is_answered; c = getchar()) {
        if (c) {
            buf_putc(&request, (char)c);
            continue;
        }
        slice text = buf_slice(&request);
        const slice verb = slice_split(&text, ' ');
        is_answered = answer_from_manifest(d, verb, text) || (d->p && answer_from_plan(d, verb, text));
        if (is_answered) {
            putchar('\n');
            fflush(stdout);
        } else {
            fprintf(stderr, "cannot answer: %s\n", buf_text(&request));
        }
        buf_clear(&request);
    }
    buf_free(&request);
    return is_answered;
}

int main(int argc, char **argv)
{
    buf arguments = {0};
    buf error = {0};
    for (int i = 0; i < argc; i++) {
        buf_add(&arguments, (slice){argv[i], strlen(argv[i]) + 1});
    }
    dump d = {.call = invocation_parse(buf_slice(&arguments))};
    d.m = manifest_load(d.call.dir ? d.call.dir : ".", d.call.file, &error);
    if (!d.m) {
        fprintf(stderr, "%s\n", buf_text(&error));
    }
    const bool is_served = d.m && serve(&d);
    VEC_FREE(&d.edges);
    plan_free(d.p);
    manifest_free(d.m);
    invocation_free(&d.call);
    buf_free(&error);
    buf_free(&arguments);
    return is_served ? 0 : 2;
}
