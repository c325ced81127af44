/* Dyndep files, which a build writes to add inputs and outputs to edges that have not run yet:
 *
 *     build OUTPUT | MORE OUTPUTS: dyndep | MORE INPUTS
 *       restat = 1
 *
 * Ninja stops the build at a file that is malformed, so here a bad line is just skipped. */
#include "core/graph/planner.h"

#include "core/base/path.h"
#include "core/graph/lexer.h"

void planner_offer_dyndep(plan *p, uint32_t edge)
{
    const uint32_t index = p->m->edges.items[edge].dyndep;
    if (index == NO_INDEX) {
        return;
    }
    plan_file *file = &p->files.items[index];
    if (!file->is_queued && (file->maker == NO_INDEX || p->edges[file->maker].is_done)) {
        file->is_queued = true;
        VEC_PUSH(&p->dyndeps, index);
    }
}

/* NO_INDEX at the end of a list. */
static uint32_t next_file(plan *p, slice *text)
{
    buf path = {0};
    const bool is_path = lexer_at_path(*text) && !lexer_expand_path(text, NULL, NULL, &path) && path.size;
    const uint32_t file = is_path ? planner_file(p, &path) : NO_INDEX;
    buf_free(&path);
    return file;
}

static void read_list(plan *p, slice *text, uint32_t edge, bool is_outputs)
{
    if (!lexer_take(text, "|")) {
        return;
    }

    plan_extras *extras = planner_extras(p, edge);
    for (uint32_t file = next_file(p, text); file != NO_INDEX; file = next_file(p, text)) {
        if (!is_outputs) {
            VEC_PUSH(&extras->inputs, file);
        } else if (p->files.items[file].maker == NO_INDEX) {
            p->files.items[file].maker = edge;
            VEC_PUSH(&extras->outputs, file);
        }
    }
}

/* Returns the edge that the statement adds to, or NO_INDEX. */
static uint32_t read_statement(plan *p, ninja_lexer *lexer, uint32_t dyndep)
{
    slice text = lexer->rest;
    const uint32_t output = slice_is(lexer_name(&text), "build") ? next_file(p, &text) : NO_INDEX;
    const uint32_t edge = output == NO_INDEX ? NO_INDEX : p->files.items[output].maker;
    if (edge == NO_INDEX || p->m->edges.items[edge].dyndep != dyndep) {
        return NO_INDEX;
    }

    read_list(p, &text, edge, true);
    if (lexer_take(&text, ":") && slice_is(lexer_name(&text), "dyndep")) {
        read_list(p, &text, edge, false);
    }

    while (lexer_next_binding(lexer)) {
        text = lexer->rest;
        if (slice_is(lexer_name(&text), "restat") && lexer_take(&text, "=") && text.size) {
            p->edges[edge].is_restat = true;
            p->edges[edge].is_foreseen |= p->edges[edge].is_dirtying;
        }
    }
    return edge;
}

static void link_added_inputs(plan *p, uint32_t edge)
{
    /* A copy, since scanning can move the list of extras. */
    const index_list inputs = planner_extras(p, edge)->inputs;
    for (size_t i = 0; i < inputs.count; i++) {
        const uint32_t maker = p->files.items[inputs.items[i]].maker;
        if (maker != NO_INDEX && maker != edge) {
            planner_scan(p, maker);
            planner_link(p, maker, edge, false);
        }
    }

    planner_stamp(p, edge);
    p->edges[edge].needs_judging = true;
    VEC_PUSH(&p->unsettled, edge);
}

void planner_load_dyndep(plan *p, uint32_t file)
{
    char *path = path_join(p->m->dir, p->files.items[file].path);
    index_list edges = {0};
    map seen = {0};

    ninja_lexer lexer;
    lexer_open(&lexer, path, NULL);
    while (lexer_next_statement(&lexer)) {
        const uint32_t edge = read_statement(p, &lexer, file);
        if (edge != NO_INDEX && p->edges[edge].scan == SCAN_TAKEN && map_get(&seen, edge) == NO_INDEX) {
            map_put(&seen, edge, 0);
            VEC_PUSH(&edges, edge);
        }
    }
    p->files.items[file].is_loaded = true;

    /* Only now does every added output have its maker. */
    for (size_t i = 0; i < edges.count; i++) {
        link_added_inputs(p, edges.items[i]);
    }

    lexer_close(&lexer);
    map_free(&seen);
    VEC_FREE(&edges);
    free(path);
}
