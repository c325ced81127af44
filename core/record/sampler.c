#include "core/record/sampler.h"

#include "core/run/journal.h"

enum { FASTEST_MS = 40, USUAL_MS = 250, SLOWEST_MS = 2000, COST_FACTOR = 100, COMMAND_SHOWN = 300 };
enum { TAPPED_MS = 500, QUIET_AFTER_MS = 2000, QUIET_COST_FACTOR = 1000 };

typedef struct {
    uint32_t parent; /* its index in the sample, or NO_INDEX */
    uint32_t depth;
    uint32_t step;               /* the innermost that it is part of */
    bool is_step;                /* it is that step's first process */
    bool is_tool;                /* a build tool whose children are steps */
    bool has_tools;              /* it is one, or one runs beneath it */
    bool is_opaque;              /* no steps are looked for beneath it */
    const active_reader *reader; /* of that tool, or NULL */
    uint64_t tree_rss;
    int64_t cpu_ms; /* since the last sample */
} process_node;

void sampler_free(sampler *s)
{
    os_close(s->file);
    map_free(&s->index_of_pid);
    VEC_FREE(&s->now);
    VEC_FREE(&s->before);
}

/* Sampling starts fast, for short builds, and keeps to about a hundredth of the time. It is slower for a
 * tapped build, where no step can start unseen, and more so while that is quiet. */
static int64_t wait_ms(const sampler *s, int64_t cost_ms, int64_t active_ms)
{
    const int64_t count = (int64_t)s->now.count;
    if (s->tapped->running && s->now_ms - active_ms >= QUIET_AFTER_MS) {
        return MAX_OF(TAPPED_MS, MIN_OF(cost_ms * QUIET_COST_FACTOR, 40 * count));
    }
    const int64_t usual = MIN_OF(FASTEST_MS + s->now_ms / 8, s->tapped->running ? TAPPED_MS : USUAL_MS);
    return MAX_OF(usual, MIN_OF(cost_ms * COST_FACTOR, 4 * count));
}

bool sampler_take(sampler *s, int64_t active_ms)
{
    const run *r = s->writer->run;
    const int64_t now = run_elapsed_ms(r);
    if (now < s->due_ms) {
        return false;
    }

    const os_process_list spare = s->before;
    s->before = s->now;
    s->before_ms = s->now_ms;
    s->now = spare;
    s->now_ms = now;
    os_process_tree(r->keeper.keeper_pid, &s->now);

    const int64_t wait = wait_ms(s, run_elapsed_ms(r) - now, active_ms);
    s->due_ms = now + MIN_OF(wait, SLOWEST_MS);
    return true;
}

/* A parent comes before its children in the sample. */
static void link_nodes(sampler *s, process_node *nodes)
{
    const os_process_list *list = &s->now;
    map_free(&s->index_of_pid);
    for (uint32_t i = 0; i < list->count; i++) {
        map_put(&s->index_of_pid, (uint64_t)list->items[i].pid, i);
        nodes[i].parent = map_get(&s->index_of_pid, (uint64_t)list->items[i].parent);
        nodes[i].depth = nodes[i].parent == NO_INDEX ? 0 : nodes[nodes[i].parent].depth + 1;
        nodes[i].step = NO_INDEX;
    }

    const run_model *model = s->writer->model;
    for (size_t i = 0; i < model->running.count; i++) {
        const uint32_t step = model->running.items[i];
        const uint32_t index = map_get(&s->index_of_pid, (uint64_t)model->steps.items[step].pid);
        if (index != NO_INDEX) {
            nodes[index].step = step;
            nodes[index].is_step = true;
        }
    }

    for (size_t i = list->count; i-- > 0;) {
        const slice name = slice_of(list->items[i].name);
        if (tool_has(name, TRAIT_RUNS_STEPS)) {
            nodes[i].is_tool = nodes[i].has_tools = true;
            nodes[i].reader = readers_find(s->readers, tool_find(name)->id);
        }
        nodes[i].tree_rss += list->items[i].rss_bytes;
        if (nodes[i].parent != NO_INDEX) {
            nodes[nodes[i].parent].has_tools |= nodes[i].has_tools;
            nodes[nodes[i].parent].tree_rss += nodes[i].tree_rss;
        }
    }
}

/* For a process that is not known to be the first of a step. */
static void classify(sampler *s, process_node *nodes, size_t index, slice arguments)
{
    process_node *node = &nodes[index];
    const os_process *process = &s->now.items[index];
    const process_node *parent = node->parent == NO_INDEX ? NULL : &nodes[node->parent];
    const bool is_tapped = map_get(&s->tapped->job_of_pid, (uint64_t)process->parent) != NO_INDEX;
    if (parent && (parent->step != NO_INDEX || parent->is_opaque || is_tapped)) {
        node->step = parent->step;
        node->is_opaque = true;
        return;
    }

    VEC(const char *) argv = {0};
    for (slice rest = arguments; rest.size;) {
        VEC_PUSH(&argv, slice_split(&rest, '\0').data);
    }
    VEC_PUSH(&argv, NULL);
    const tool_command command = tool_command_of(argv.items);

    /* All that a configuring tool starts is a probe, whatever it looks like. */
    node->is_opaque = command.action == ACTION_CONFIGURE;
    const active_reader *tool = parent ? parent->reader : NULL;
    if (tool && (tool->reader->has_opaque_steps || (!node->is_opaque && !node->has_tools))) {
        node->step = readers_take_child(s->readers, tool, process->pid);
        node->is_step = node->step != NO_INDEX;
        node->is_opaque = tool->reader->has_opaque_steps;
    } else if (!s->tapped->running) {
        buf dir = {0};
        os_process_dir(process->pid, &dir);
        if (dir.size) {
            readers_note_call(s->readers, &(tool_call){command, arguments, .cwd = buf_text(&dir)});
        }
        buf_free(&dir);
    }
    VEC_FREE(&argv);
}

static int64_t cpu_with_children(const os_process *process)
{
    return process->cpu_ms + process->children_cpu_ms;
}

/* The time used since the last sample. Children that came and went in between count for their parent,
 * unless that is a build tool, whose children are steps of their own. */
static void measure_cpu(const sampler *s, process_node *nodes)
{
    map counted_in = {0}; /* by pid: the process itself, or its nearest living ancestor */
    for (uint32_t i = 0; i < s->now.count; i++) {
        map_put(&counted_in, (uint64_t)s->now.items[i].pid, i);
        nodes[i].cpu_ms = nodes[i].is_tool ? s->now.items[i].cpu_ms : cpu_with_children(&s->now.items[i]);
    }

    for (size_t i = 0; i < s->before.count; i++) {
        const os_process *old = &s->before.items[i];
        const uint32_t same = map_get(&counted_in, (uint64_t)old->pid);
        const uint32_t owner = same != NO_INDEX ? same : map_get(&counted_in, (uint64_t)old->parent);
        map_put(&counted_in, (uint64_t)old->pid, owner);
        if (owner != NO_INDEX && !nodes[owner].is_tool) {
            nodes[owner].cpu_ms -= cpu_with_children(old);
        } else if (same != NO_INDEX) {
            nodes[same].cpu_ms -= old->cpu_ms;
        }
    }
    map_free(&counted_in);
}

static void add_process(const sampler *s, size_t index, const process_node *node, buf *arguments, buf *table)
{
    buf_set_size(arguments, MIN_OF(arguments->size, COMMAND_SHOWN));
    for (size_t i = 0; i < arguments->size; i++) {
        if ((uint8_t)arguments->data[i] < ' ') {
            arguments->data[i] = ' ';
        }
    }

    const os_process *process = &s->now.items[index];
    const int64_t percent = MAX_OF(node->cpu_ms, 0) * 100 / MAX_OF(s->now_ms - s->before_ms, FASTEST_MS);
    event_encode(&(event){EVENT_PROCESS, .pid = process->pid, .birth = (int64_t)process->birth,
                          .depth = node->depth, .step = node->step, .rss_bytes = (int64_t)process->rss_bytes,
                          .cpu_percent = percent, .name = slice_of(process->name),
                          .command = buf_slice(arguments)},
                 table);
}

void sampler_record(sampler *s)
{
    process_node *nodes = mem_alloc(s->now.count, sizeof *nodes);
    link_nodes(s, nodes);
    measure_cpu(s, nodes);

    buf arguments = {0};
    buf table = {0};
    for (size_t i = 0; i < s->now.count; i++) {
        if (s->now.items[i].pid == os_own_pid()) {
            continue;
        }
        buf_clear(&arguments);
        os_process_arguments(s->now.items[i].pid, &arguments);
        if (!nodes[i].is_step) {
            classify(s, nodes, i, buf_slice(&arguments));
        }
        add_process(s, i, &nodes[i], &arguments, &table);

        const int64_t rss = (int64_t)nodes[i].tree_rss;
        if (nodes[i].is_step && rss > s->writer->model->steps.items[nodes[i].step].peak_rss_bytes) {
            record(s->writer, (event){EVENT_STEP_PEAK, .step = nodes[i].step, .rss_bytes = rss});
        }
    }

    /* A sample without the build in it was taken as the keeper went, and the last one is then worth more. */
    if (table.size) {
        uint64_t offset = 0;
        journal_write(s->file, &offset, buf_slice(&table));
    }
    buf_free(&table);
    buf_free(&arguments);
    free(nodes);
}
