/* Judges an edge by the times of its files and by ninja's logs. */
#include "core/graph/planner.h"

#include "core/base/hash.h"

uint32_t planner_file(plan *p, buf *path)
{
    dialect_canonicalize(p->m->dialect, path);
    const uint64_t key = hash_murmur(buf_slice(path));
    uint32_t file = MIN_OF(map_get(&p->m->node_of_path, key), map_get(&p->added_files, key));
    if (file == NO_INDEX) {
        const plan_file added = {.path = arena_copy(&p->added_paths, buf_slice(path)), .maker = NO_INDEX};
        file = (uint32_t)p->files.count;
        VEC_PUSH(&p->files, added);
        map_put(&p->added_files, key, file);
    }
    return file;
}

plan_extras *planner_extras(plan *p, uint32_t edge)
{
    if (p->edges[edge].extras == 0) {
        p->edges[edge].extras = (uint32_t)p->extras.count;
        VEC_PUSH(&p->extras, (plan_extras){0});
    }
    return &p->extras.items[p->edges[edge].extras];
}

static plan_file *stamped(plan *p, uint32_t index)
{
    plan_file *file = &p->files.items[index];
    if (!file->is_stamped) {
        file->mtime = graph_mtime(p->m, file->path);
        file->exists = file->mtime != 0;
        file->is_stamped = true;
    }
    return file;
}

/* The edge's outputs, or the inputs that can dirty it, with the extra ones. Lent until the next call. */
static index_list *list_files(plan *p, uint32_t edge, bool wants_outputs)
{
    const node_span listed =
        wants_outputs ? graph_outputs(p->m, edge) : graph_span(p->m, edge, PART_INPUTS, PART_IMPLICIT_INPUTS);
    p->scratch.count = 0;
    for (size_t i = 0; i < listed.count; i++) {
        VEC_PUSH(&p->scratch, listed.items[i]);
    }

    const plan_extras *extras = &p->extras.items[p->edges[edge].extras];
    const index_list *more = wants_outputs ? &extras->outputs : &extras->inputs;
    for (size_t i = 0; i < more->count; i++) {
        VEC_PUSH(&p->scratch, more->items[i]);
    }
    return &p->scratch;
}

static void stamp_all(plan *p, const index_list *files)
{
    for (size_t i = 0; i < files->count; i++) {
        stamped(p, files->items[i]);
    }
}

void planner_stamp(plan *p, uint32_t edge)
{
    stamp_all(p, list_files(p, edge, true));
    stamp_all(p, list_files(p, edge, false));
}

bool planner_discover(plan *p, uint32_t edge)
{
    const graph_edge *declared = &p->m->edges.items[edge];
    if (declared->uses_deps_log) {
        const deps_record *record = deps_log_find(&p->deps, edge);
        return record && stamped(p, graph_outputs(p->m, edge).items[0])->mtime <= record->mtime;
    }
    return !declared->depfile || planner_read_depfile(p, edge);
}

/* MTIME_CHANGED also stands for a missing source. */
static int64_t newest_input(plan *p, uint32_t edge)
{
    index_list *inputs = list_files(p, edge, false);
    const deps_record *record = p->m->edges.items[edge].uses_deps_log ? deps_log_find(&p->deps, edge) : NULL;
    int64_t newest = INT64_MIN;
    if (record) {
        newest = record->lacks_source ? MTIME_CHANGED : record->newest_source;
        deps_log_generated(&p->deps, record, inputs);
    }

    for (size_t i = 0; i < inputs->count; i++) {
        const plan_file *file = stamped(p, inputs->items[i]);
        const int64_t mtime = !file->exists && file->maker == NO_INDEX ? MTIME_CHANGED : file->mtime;
        newest = MAX_OF(newest, mtime);
    }
    return newest;
}

static bool is_output_stale(const plan *p, uint32_t edge, const plan_file *output, int64_t newest)
{
    const graph_edge *declared = &p->m->edges.items[edge];
    const build_log_entry *entry = build_log_find(&p->log, output->path);
    if (!output->exists) {
        return true;
    }
    if (!entry) {
        return !declared->is_generator || output->mtime < newest;
    }

    /* The log's version does not tell which hash it has: an older ninja appends to a newer one's log. */
    const bool is_same_command = entry->command == declared->murmur || entry->command == declared->rapid;
    /* A restat edge may rightly leave its output older than its inputs. */
    return (!is_same_command && !declared->is_generator) || entry->mtime < newest ||
           (!p->edges[edge].is_restat && output->mtime < newest);
}

bool planner_judge(plan *p, uint32_t edge)
{
    const int64_t newest = newest_input(p, edge);
    const index_list *outputs = list_files(p, edge, true);
    bool is_stale = newest == MTIME_CHANGED;
    for (size_t i = 0; i < outputs->count && !is_stale; i++) {
        plan_file *output = stamped(p, outputs->items[i]);
        if (!manifest_is_phony(p->m, edge)) {
            is_stale = is_output_stale(p, edge, output, newest);
        } else if (!output->exists) {
            output->mtime = MAX_OF(output->mtime, newest);
            is_stale = graph_inputs(p->m, edge).count == 0;
        }
    }
    return is_stale;
}

bool planner_restat(plan *p, uint32_t edge)
{
    const index_list *outputs = list_files(p, edge, true);
    bool differs = false;
    for (size_t i = 0; i < outputs->count; i++) {
        plan_file *output = stamped(p, outputs->items[i]);
        const int64_t now = graph_mtime(p->m, output->path);
        if (now != output->mtime) {
            /* The first look may have caught the command with its output moved aside or touched.
             * Unless the output went forward since, its users are left to compare times. */
            const bool is_sure = !p->edges[edge].is_dirtying || (output->exists && now > output->mtime);
            output->mtime = is_sure ? MTIME_CHANGED : now;
            differs = true;
        }
    }
    return differs;
}
