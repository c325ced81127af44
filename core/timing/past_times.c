#include "core/timing/past_times.h"

#include "core/base/chars.h"
#include "core/tools/tool.h"

/* A graph's times are kept for its build folder. Unless it is nested, they are also kept for its command,
 * since pip builds in a new folder each time, and for its source, which may get a second build folder.
 * These numbers are part of the stored tables' names. */
typedef enum {
    SCOPE_FOLDER,
    SCOPE_COMMAND,
    SCOPE_SOURCE,
    SCOPE_NO_GRAPH,
    SCOPE_MARKS,
    SCOPE_MARKS_ANY_JOBS
} scope_kind;

/* Keys of marks. A job's is the second plus its number; a milestone's is a hash. */
enum { MARK_WHOLE_RUN = 1, MARK_AFTER_JOB = 2 };

/* What a command builds does not depend on its number of jobs. */
static void add_without_jobs(const char *const *argv, buf *out)
{
    bool may_be_count = false;
    for (; *argv; argv++) {
        slice word = slice_of(*argv);
        while (word.size && ascii_is_digit(word.data[word.size - 1])) {
            word.size--;
        }
        const bool is_count = may_be_count && word.size == 0;
        word.size -= slice_ends(word, "=") || slice_ends(word, ":");
        may_be_count = tool_is_jobs_option(word);
        if (!is_count && !may_be_count) {
            buf_printf(out, "%s\n", *argv);
        }
    }
}

/* Zero where the kind does not apply. Only a folder's scope needs the job. */
static uint64_t scope_of(const run *r, scope_kind kind, uint32_t job)
{
    const char *dir = kind == SCOPE_FOLDER ? r->model.jobs.items[job].dir : r->meta.cwd;
    if (kind == SCOPE_SOURCE) {
        dir = r->meta.source_dir ? r->meta.source_dir : r->model.source_dir;
    }
    if (!dir) {
        return 0;
    }

    buf text = {0};
    buf_printf(&text, "%d\n%s\n", (int)kind, dir);
    if (kind == SCOPE_COMMAND || kind == SCOPE_MARKS) {
        meta_add_command(&r->meta, &text);
    } else if (kind == SCOPE_MARKS_ANY_JOBS) {
        add_without_jobs(r->meta.argv, &text);
    }
    const uint64_t scope = slice_hash(buf_slice(&text));
    buf_free(&text);
    return scope;
}

static uint64_t key_of(const char *name)
{
    return slice_hash(slice_of(name));
}

/* Many jobs may share a table, so the last one of each kind is kept. */
static const history *shared_table(past_times *known, const run *r, scope_kind kind)
{
    loaded_history *last = kind == SCOPE_COMMAND ? &known->by_command : &known->by_source;
    const uint64_t scope = scope_of(r, kind, NO_INDEX);
    if (scope && scope != last->scope) {
        history_load(scope, &last->table);
        last->scope = scope;
    }
    return &last->table;
}

/* The folder's own log is a better guide than the history of another folder. */
static void look_up_graph(past_times *known, const run *r, uint32_t job)
{
    const edge_range range = known->graphs.items[job];
    const scope_kind widest = r->model.jobs.items[job].parent == NO_INDEX ? SCOPE_SOURCE : SCOPE_FOLDER;
    history own = {0};
    size_t missing = 1;
    history_load(scope_of(r, SCOPE_FOLDER, job), &own);

    for (scope_kind kind = SCOPE_FOLDER; kind <= widest && missing; kind++) {
        const history *table = kind == SCOPE_FOLDER ? &own : shared_table(known, r, kind);
        missing = 0;
        for (uint32_t i = range.first; i < range.end; i++) {
            const run_edge *edge = &r->model.edges.items[i];
            known_time *time = &known->edges.items[i];
            if (edge->phony || time->source != FROM_SIMILAR) {
                continue;
            }

            const history_entry *entry = history_find(table, key_of(edge->name));
            if (entry) {
                *time = (known_time){entry->ms, entry->other_ms, FROM_HISTORY};
            } else if (edge->logged_ms) {
                *time = (known_time){edge->logged_ms, edge->logged_ms, FROM_LOG};
            } else {
                missing++;
            }
        }
    }
    VEC_FREE(&own);
}

bool past_times_has_graph(const past_times *known, uint32_t job)
{
    return job < known->graphs.count && known->graphs.items[job].end > 0;
}

static bool is_in_graph(const past_times *known, const run_step *step)
{
    return step->edge < known->edges.count && past_times_has_graph(known, step->job);
}

void past_times_update(past_times *known, const run *r)
{
    const run_model *model = &r->model;
    while (known->graphs.count < model->jobs.count) {
        VEC_PUSH(&known->graphs, ((edge_range){0}));
    }

    /* A graph is recorded all at once. The edges of make come one by one, with their steps. */
    while (known->edges.count < model->edges.count) {
        const uint32_t first = (uint32_t)known->edges.count;
        const uint32_t job = model->edges.items[first].job;
        while (known->edges.count < model->edges.count && model->edges.items[known->edges.count].job == job) {
            VEC_PUSH(&known->edges, ((known_time){0, 0, FROM_SIMILAR}));
        }
        if (model_job_has_manifest(&model->jobs.items[job]) && !past_times_has_graph(known, job)) {
            known->graphs.items[job] = (edge_range){first, (uint32_t)known->edges.count, 0};
            look_up_graph(known, r, job);
        }
    }

    if (!known->has_marks) {
        known->has_marks = true;
        history_load(scope_of(r, SCOPE_MARKS, NO_INDEX), &known->marks);
        if (known->marks.count == 0) {
            history_load(scope_of(r, SCOPE_MARKS_ANY_JOBS, NO_INDEX), &known->marks);
        }
    }

    for (size_t i = 0; i < model->running.count && !known->has_no_graph_steps; i++) {
        if (!is_in_graph(known, &model->steps.items[model->running.items[i]])) {
            known->has_no_graph_steps = true;
            history_load(scope_of(r, SCOPE_NO_GRAPH, NO_INDEX), &known->no_graph_steps);
        }
    }
}

void past_times_free(past_times *known)
{
    VEC_FREE(&known->edges);
    VEC_FREE(&known->graphs);
    VEC_FREE(&known->no_graph_steps);
    VEC_FREE(&known->marks);
    VEC_FREE(&known->by_command.table);
    VEC_FREE(&known->by_source.table);
    VEC_FREE(&known->is_saved);
}

int64_t past_times_usual_ms(const past_times *known, const run_model *model, uint32_t step)
{
    const run_step *s = &model->steps.items[step];
    if (is_in_graph(known, s)) {
        const known_time time = known->edges.items[s->edge];
        return time.source <= FROM_LOG ? (int64_t)time.ms : UNKNOWN;
    }
    const history_entry *entry = history_find(&known->no_graph_steps, key_of(s->name));
    return entry ? (int64_t)entry->ms : UNKNOWN;
}

const history_entry *past_times_whole_run(const past_times *known)
{
    return history_find(&known->marks, MARK_WHOLE_RUN);
}

/* Jobs go by their order, since their folders may be temporary. */
static uint64_t key_after(const run_model *model, uint32_t job)
{
    uint64_t key = MARK_AFTER_JOB;
    for (uint32_t i = 0; i < job; i++) {
        key += model->jobs.items[i].parent == NO_INDEX && model->jobs.items[i].dir[0];
    }
    return key;
}

const history_entry *past_times_after_job(const past_times *known, const run_model *model, uint32_t job)
{
    return model->failed.count ? NULL : history_find(&known->marks, key_after(model, job));
}

const history_entry *past_times_milestone(const past_times *known, const run_step *step)
{
    return is_in_graph(known, step) ? NULL : history_find(&known->marks, key_of(step->name));
}

int64_t past_times_last_end_ms(const run_model *model, uint32_t job)
{
    int64_t last = UNKNOWN;
    for (size_t i = 0; i < model->steps.count; i++) {
        if (model->steps.items[i].job == job) {
            last = MAX_OF(last, model->steps.items[i].end_ms);
        }
    }
    return last;
}

static uint32_t storable(int64_t ms)
{
    return (uint32_t)MIN_OF(MAX_OF(ms, 0), INT32_MAX);
}

static void save_marks(const past_times *known, const run *r)
{
    const run_model *model = &r->model;
    const int64_t end = run_elapsed_ms(r);
    history marks = {0};
    for (size_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        if (!past_times_has_graph(known, step->job)) {
            const int64_t since = step->start_ms - model->steps.items[0].start_ms;
            VEC_PUSH(&marks, ((history_entry){key_of(step->name), storable(end - step->start_ms),
                                              storable(since), 0}));
        }
    }

    bool has_graph = false;
    for (uint32_t job = 0; job < model->jobs.count; job++) {
        has_graph |= past_times_has_graph(known, job);
        const bool is_outer = past_times_has_graph(known, job) && model->jobs.items[job].parent == NO_INDEX;
        const int64_t last_ms = is_outer ? past_times_last_end_ms(model, job) : UNKNOWN;
        if (last_ms > 0) {
            VEC_PUSH(&marks,
                     ((history_entry){key_after(model, job), storable(end - last_ms), HISTORY_PREVIOUS, 0}));
        }
    }
    /* Until its graph is known, there is no telling whether a build will redo all or nothing. */
    if (!has_graph) {
        VEC_PUSH(&marks, ((history_entry){MARK_WHOLE_RUN, storable(end), HISTORY_PREVIOUS, 0}));
    }

    history_save(scope_of(r, SCOPE_MARKS, NO_INDEX), &marks);
    history_save(scope_of(r, SCOPE_MARKS_ANY_JOBS, NO_INDEX), &marks);
    VEC_FREE(&marks);
}

void past_times_save(past_times *known, const run *r)
{
    const run_model *model = &r->model;
    const size_t no_graph = model->jobs.count;
    history *updates = mem_alloc(no_graph + 1, sizeof *updates);
    history shared = {0};
    while (known->is_saved.count < model->steps.count) {
        VEC_PUSH(&known->is_saved, false);
    }

    for (size_t i = 0; i < model->steps.count; i++) {
        const run_step *step = &model->steps.items[i];
        if (step->state == STEP_SUCCEEDED && !known->is_saved.items[i]) {
            const history_entry entry = {key_of(step->name), storable(step->end_ms - step->start_ms),
                                         HISTORY_PREVIOUS, 0};
            history *table = &updates[is_in_graph(known, step) ? step->job : no_graph];
            VEC_PUSH(table, entry);
            if (is_in_graph(known, step) && model->jobs.items[step->job].parent == NO_INDEX) {
                VEC_PUSH(&shared, entry);
            }
            known->is_saved.items[i] = true;
        }
    }

    for (uint32_t job = 0; job <= no_graph; job++) {
        history_save(scope_of(r, job < no_graph ? SCOPE_FOLDER : SCOPE_NO_GRAPH, job), &updates[job]);
        VEC_FREE(&updates[job]);
    }
    /* A table that jobs share is written once for all of them. */
    history_save(scope_of(r, SCOPE_COMMAND, NO_INDEX), &shared);
    history_save(scope_of(r, SCOPE_SOURCE, NO_INDEX), &shared);
    VEC_FREE(&shared);
    free(updates);

    if (r->state == RUN_SUCCEEDED && !r->cut_short) {
        save_marks(known, r);
    }
    history_prune();
}
