/* What the targets for ninja's files share. */
#ifndef TESTS_FUZZ_GRAPH_H
#define TESTS_FUZZ_GRAPH_H

#include "core/graph/targets.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* Plans the build, groups it, and runs each wanted edge. */
static inline void fuzz_build(const manifest *m)
{
    invocation call = invocation_parse((slice){"ninja", sizeof "ninja"});
    plan *p = plan_new(m, &call);
    target_tree tree = targets_group(m, p);
    index_list edges = {0};
    for (size_t i = 0; i < plan_edges(p)->count; i++) {
        const uint32_t edge = plan_edges(p)->items[i];
        manifest_dependencies(m, edge, &edges);
        if (tree.group_of_edge[edge] >= tree.groups.count) {
            abort();
        }
        if (plan_wants(p, edge)) {
            plan_started(p, edge, &edges);
            plan_finished(p, edge, true, &edges);
        }
    }
    plan_succeeded(p, &edges);
    if (plan_total(p) > manifest_edge_count(m)) {
        abort();
    }
    VEC_FREE(&edges);
    targets_free(&tree);
    plan_free(p);
    invocation_free(&call);
}

/* Builds a fixed project, in which the file of this name holds the input. */
static inline int fuzz_build_with(const char *name, const uint8_t *data, size_t size)
{
    static const char text[] = "rule cc\n  command = cc $in -o $out\n"
                               "build gen.h: cc a.c\n  restat = 1\n"
                               "build a.o: cc a.c || gen.h\n  deps = gcc\n  depfile = a.d\n"
                               "build b.o: cc a.c\n  depfile = b.d\n"
                               "build c.o: cc a.c || mods.dd\n  dyndep = mods.dd\n"
                               "build d.o: cc a.c || mods.dd\n  dyndep = mods.dd\n"
                               "build app: cc a.o b.o c.o d.o\n";
    static const char *const files[] = {"a.c", "gen.h", "a.o", "b.o", "c.o", "d.o", "app"};
    static manifest *m;
    if (!m) {
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            fuzz_file(files[i], data, 0);
        }
        fuzz_file("build.ninja", (const uint8_t *)text, strlen(text));
        m = manifest_load(fuzz_dir(), "build.ninja", NULL);
    }
    fuzz_file(name, data, size);
    fuzz_build(m);
    return 0;
}

#endif
