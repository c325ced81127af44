#include "core/graph/manifest.h"

#include "core/base/hash.h"
#include "core/graph/graph.h"

#include <assert.h>

static const graph_edge *edge_at(const manifest *m, uint32_t edge)
{
    assert(edge < m->edges.count);
    return &m->edges.items[edge];
}

node_span graph_span(const manifest *m, uint32_t edge, graph_part first, graph_part last)
{
    const uint32_t *starts = edge_at(m, edge)->starts;
    assert(first <= last && starts[first] <= starts[last + 1] && starts[last + 1] <= m->mentions.count);
    return (node_span){m->mentions.items + starts[first], starts[last + 1] - starts[first]};
}

node_span graph_outputs(const manifest *m, uint32_t edge)
{
    const node_span outputs = graph_span(m, edge, PART_OUTPUTS, PART_IMPLICIT_OUTPUTS);
    assert(outputs.count > 0);
    return outputs;
}

node_span graph_inputs(const manifest *m, uint32_t edge)
{
    return graph_span(m, edge, PART_INPUTS, PART_ORDER_ONLY);
}

uint32_t graph_maker(const manifest *m, uint32_t node)
{
    assert(node == NO_INDEX || node < m->nodes.count);
    return node == NO_INDEX ? NO_INDEX : m->nodes.items[node].maker;
}

uint32_t graph_find(const manifest *m, slice path)
{
    return map_get(&m->node_of_path, hash_murmur(path));
}

uint32_t graph_find_spelled(const manifest *m, slice path)
{
    buf canonical = {0};
    buf_add(&canonical, path);
    dialect_canonicalize(m->dialect, &canonical);
    const uint32_t node = graph_find(m, buf_slice(&canonical));
    buf_free(&canonical);
    return node;
}

int64_t graph_mtime(const manifest *m, const char *path)
{
    os_file_info info;
    return os_stat_in(m->dir, path, &info) ? dialect_mtime(m->dialect, info.mtime_ns) : 0;
}

static int by_hash_and_edge(const void *a, const void *b)
{
    const hashed_edge *first = a;
    const hashed_edge *second = b;
    if (first->hash != second->hash) {
        return first->hash < second->hash ? -1 : 1;
    }
    return index_compare(&first->edge, &second->edge);
}

static void seal_index(graph_index *index)
{
    const uint32_t count = (uint32_t)index->added.count;
    VEC_RESERVE(&index->added, count); /* qsort takes no NULL */
    qsort(index->added.items, count, sizeof *index->added.items, by_hash_and_edge);

    index->edges = mem_alloc(count, sizeof *index->edges);
    for (uint32_t i = 0; i < count; i++) {
        const hashed_edge *item = &index->added.items[i];
        index->edges[i] = item->edge;
        if (i == 0 || item[-1].hash != item->hash) {
            map_put(&index->run_of_hash, item->hash, (uint32_t)index->starts.count);
            VEC_PUSH(&index->starts, i);
        }
    }
    VEC_PUSH(&index->starts, count);
    VEC_FREE(&index->added);
}

static edge_span search_index(const graph_index *index, slice text)
{
    const uint32_t at = map_get(&index->run_of_hash, hash_murmur(text));
    const uint32_t *starts = index->starts.items;
    return at == NO_INDEX ? (edge_span){0}
                          : (edge_span){index->edges + starts[at], starts[at + 1] - starts[at]};
}

static void free_index(graph_index *index)
{
    map_free(&index->run_of_hash);
    VEC_FREE(&index->added);
    VEC_FREE(&index->starts);
    free(index->edges);
}

static void mark_regeneration(manifest *m, const char *file)
{
    index_list pending = {0};
    VEC_PUSH(&pending, manifest_find_output(m, slice_of(file)));
    while (pending.count) {
        const uint32_t edge = pending.items[--pending.count];
        if (edge == NO_INDEX || m->edges.items[edge].is_regeneration) {
            continue;
        }
        m->edges.items[edge].is_regeneration = true;
        const node_span needed = graph_span(m, edge, PART_INPUTS, PART_VALIDATIONS);
        for (size_t i = 0; i < needed.count; i++) {
            VEC_PUSH(&pending, graph_maker(m, needed.items[i]));
        }
    }
    VEC_FREE(&pending);
}

manifest *manifest_load(const char *dir, const char *file, buf *error)
{
    const manifest_dialect dialect = os_is_windows() ? MANIFEST_WINDOWS : MANIFEST_POSIX;
    return manifest_load_observed(dir, file, dialect, (command_observer){0}, error);
}

manifest *manifest_load_observed(const char *dir, const char *file, manifest_dialect dialect,
                                 command_observer observer, buf *error)
{
    manifest *m = mem_alloc(1, sizeof *m);
    m->observer = observer;
    m->dialect = dialect;
    m->dir = arena_strdup(&m->text, dir);
    if (!graph_parse(m, file, error)) {
        manifest_free(m);
        return NULL;
    }

    seal_index(&m->commands);
    seal_index(&m->descriptions);
    mark_regeneration(m, file);
    return m;
}

void manifest_free(manifest *m)
{
    if (!m) {
        return;
    }
    arena_free(&m->text);
    free(m->log_dir);
    VEC_FREE(&m->sources);
    VEC_FREE(&m->nodes);
    map_free(&m->node_of_path);
    VEC_FREE(&m->edges);
    VEC_FREE(&m->mentions);
    VEC_FREE(&m->defaults);
    VEC_FREE(&m->pool_depths);
    free_index(&m->commands);
    free_index(&m->descriptions);
    free(m);
}

bool manifest_is_stale(const manifest *m)
{
    for (size_t i = 0; i < m->sources.count; i++) {
        const graph_source *source = &m->sources.items[i];
        os_file_info now;
        if (!os_stat(source->path, &now) || now.mtime_ns != source->info.mtime_ns ||
            now.size != source->info.size) {
            return true;
        }
    }
    return false;
}

uint32_t manifest_edge_count(const manifest *m)
{
    return (uint32_t)m->edges.count;
}

bool manifest_is_phony(const manifest *m, uint32_t edge)
{
    return edge_at(m, edge)->is_phony;
}

const char *manifest_output(const manifest *m, uint32_t edge, uint32_t position)
{
    const node_span outputs = graph_outputs(m, edge);
    return position < outputs.count ? m->nodes.items[outputs.items[position]].path : NULL;
}

void manifest_dependencies(const manifest *m, uint32_t edge, index_list *edges)
{
    const node_span inputs = graph_inputs(m, edge);
    VEC_RESERVE(edges, inputs.count);
    for (size_t i = 0; i < inputs.count; i++) {
        edges->items[i] = graph_maker(m, inputs.items[i]);
    }
    qsort(edges->items, inputs.count, sizeof *edges->items, index_compare);

    edges->count = 0;
    for (size_t i = 0; i < inputs.count && edges->items[i] != NO_INDEX; i++) {
        if (edges->count == 0 || edges->items[edges->count - 1] != edges->items[i]) {
            edges->items[edges->count++] = edges->items[i];
        }
    }
}

uint32_t manifest_pool(const manifest *m, uint32_t edge, uint32_t *depth)
{
    const uint32_t pool = edge_at(m, edge)->pool;
    assert(pool <= m->pool_depths.count);
    *depth = pool ? m->pool_depths.items[pool - 1] : 0;
    return *depth ? pool : 0;
}

/* That pool is built in, and so the first. */
bool manifest_is_console(const manifest *m, uint32_t edge)
{
    return edge_at(m, edge)->pool == 1;
}

bool manifest_is_regeneration(const manifest *m, uint32_t edge)
{
    return edge_at(m, edge)->is_regeneration;
}

uint32_t manifest_find_output(const manifest *m, slice path)
{
    return graph_maker(m, graph_find_spelled(m, path));
}

edge_span manifest_find_command(const manifest *m, slice command)
{
    return search_index(&m->commands, command);
}

edge_span manifest_find_description(const manifest *m, slice description)
{
    return search_index(&m->descriptions, description);
}

const char *manifest_include_prefix(const manifest *m, uint32_t edge)
{
    return edge_at(m, edge)->include_prefix;
}
