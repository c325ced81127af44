/* Looks at the build's processes a few times a second: whose step each is in, and what it uses. */
#include "core/record/internal.h"

#include "core/base/path.h"
#include "core/run/journal.h"
#include "core/tools/drivers.h"

enum { FASTEST_MS = 40, USUAL_MS = 250, SLOWEST_MS = 2000, COST_FACTOR = 100, COMMAND_SHOWN = 300 };
enum { TAPPED_MS = 500, QUIET_AFTER_MS = 2000, QUIET_COST_FACTOR = 1000 };

typedef enum {
    ROLE_OTHER,
    ROLE_MAKE,
    ROLE_NINJA,  /* one without the tap */
    ROLE_OPAQUE, /* no steps are looked for beneath it */
} process_role;

typedef struct {
    uint32_t parent; /* its place in the sample, or NO_INDEX */
    uint32_t depth;
    uint32_t step;  /* the innermost that it is part of */
    bool is_step;   /* it is that step's first process */
    bool is_tool;   /* a make or a ninja */
    bool has_tools; /* it is one, or one runs beneath it */
    process_role role;
    uint64_t tree_rss;
} process_place;

/* Sampling starts fast, for short builds, and keeps to about a hundredth of the time. It is slower for a
 * tapped build, where no step can start unseen, and more so while that is quiet. */
bool sampler_take(recorder *rec)
{
    sampler *s = &rec->sampler;
    const int64_t now = run_elapsed_ms(rec->run);
    if (now < s->due_ms) {
        return false;
    }
    const os_process_list spare = s->before;
    s->before = s->now;
    s->before_ms = s->now_ms;
    s->now = spare;
    s->now_ms = now;
    os_process_tree(rec->run->keeper.keeper_pid, &s->now);
    const int64_t cost = run_elapsed_ms(rec->run) - now;
    const int64_t usual = MIN_OF(FASTEST_MS + now / 8, rec->tapped_running ? TAPPED_MS : USUAL_MS);
    const int64_t count = (int64_t)s->now.count;
    const bool is_quiet = rec->tapped_running && now - rec->active_ms >= QUIET_AFTER_MS;
    const int64_t wait = is_quiet ? MAX_OF(TAPPED_MS, MIN_OF(cost * QUIET_COST_FACTOR, 40 * count))
                                  : MAX_OF(usual, MIN_OF(cost * COST_FACTOR, 4 * count));
    s->due_ms = now + MIN_OF(wait, SLOWEST_MS);
    return true;
}

static bool runs_steps(const recorder *rec, const os_process *process, process_role *role)
{
    static const char *const msbuilds[] = {"MSBuild", "msbuild"};
    const slice name = slice_of(process->name);
    if (driver_is_ninja(name)) {
        *role = map_get(&rec->job_of_pid, (uint64_t)process->pid) == NO_INDEX ? ROLE_NINJA : ROLE_OTHER;
        return true;
    }
    *role = driver_is_make(name) || slice_is_any(path_program(name), msbuilds, COUNT_OF(msbuilds))
                ? ROLE_MAKE
                : ROLE_OTHER;
    return *role == ROLE_MAKE;
}

static void link_places(const recorder *rec, process_place *places)
{
    const os_process_list *list = &rec->sampler.now;
    map place_of_pid = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        map_put(&place_of_pid, (uint64_t)list->items[i].pid, i);
        places[i].parent = map_get(&place_of_pid, (uint64_t)list->items[i].parent);
        places[i].depth = places[i].parent == NO_INDEX ? 0 : places[places[i].parent].depth + 1;
        places[i].step = NO_INDEX;
    }
    for (size_t i = 0; i < rec->model->running.count; i++) {
        const uint32_t step = rec->model->running.items[i];
        const uint32_t place = map_get(&place_of_pid, (uint64_t)rec->model->steps.items[step].pid);
        if (place != NO_INDEX) {
            places[place].step = step;
            places[place].is_step = true;
        }
    }
    for (size_t i = list->count; i-- > 0;) {
        places[i].is_tool = runs_steps(rec, &list->items[i], &places[i].role);
        places[i].has_tools |= places[i].is_tool;
        places[i].tree_rss += list->items[i].rss_bytes;
        if (places[i].parent != NO_INDEX) {
            places[places[i].parent].has_tools |= places[i].has_tools;
            places[places[i].parent].tree_rss += places[i].tree_rss;
        }
    }
    map_free(&place_of_pid);
}

/* All that a configuring CMake starts is a probe, whatever it looks like. */
static void place_process(recorder *rec, process_place *places, size_t index, slice arguments)
{
    process_place *place = &places[index];
    const os_process *process = &rec->sampler.now.items[index];
    const process_place *parent = place->parent == NO_INDEX ? NULL : &places[place->parent];
    if (place->is_step) {
        return;
    }
    if (parent && (parent->step != NO_INDEX || parent->role == ROLE_OPAQUE)) {
        place->step = parent->step;
        place->role = parent->role == ROLE_OPAQUE ? ROLE_OPAQUE : ROLE_OTHER;
        return;
    }
    const bool under_ninja = parent && parent->role == ROLE_NINJA;
    const bool is_child_of_tapped =
        parent && map_get(&rec->job_of_pid, (uint64_t)process->parent) != NO_INDEX;
    if (is_child_of_tapped || (!under_ninja && tools_configures(arguments))) {
        place->role = ROLE_OPAQUE;
    } else if (under_ninja || (parent && parent->role == ROLE_MAKE && !place->has_tools)) {
        place->step = guess_from_process(rec, process->pid, under_ninja);
        place->is_step = place->step != NO_INDEX;
        place->role = under_ninja && !place->is_step ? ROLE_OPAQUE : place->role;
        return;
    }
    if (!rec->tapped_running && !is_child_of_tapped) {
        tools_note_process(rec, process->pid, arguments);
    }
}

static int64_t cpu_with_children(const os_process *process)
{
    return process->cpu_ms + process->children_cpu_ms;
}

/* The time used since the last sample. Children that came and went in between count for their parent,
 * unless that is a build tool, whose children are steps of their own. */
static void measure_cpu(const sampler *s, const process_place *places, int64_t *cpu_ms)
{
    map heirs = {0};
    for (uint32_t i = 0; i < s->now.count; i++) {
        map_put(&heirs, (uint64_t)s->now.items[i].pid, i);
        cpu_ms[i] = places[i].is_tool ? s->now.items[i].cpu_ms : cpu_with_children(&s->now.items[i]);
    }
    for (size_t i = 0; i < s->before.count; i++) {
        const os_process *old = &s->before.items[i];
        const uint32_t same = map_get(&heirs, (uint64_t)old->pid);
        const uint32_t heir = same != NO_INDEX ? same : map_get(&heirs, (uint64_t)old->parent);
        map_put(&heirs, (uint64_t)old->pid, heir);
        if (heir != NO_INDEX) {
            cpu_ms[heir] -= !places[heir].is_tool ? cpu_with_children(old) : heir == same ? old->cpu_ms : 0;
        }
    }
    map_free(&heirs);
}

static void add_process(const recorder *rec, size_t index, const process_place *place, int64_t cpu_ms,
                        buf *arguments, buf *table)
{
    const sampler *s = &rec->sampler;
    const os_process *process = &s->now.items[index];
    buf_set_size(arguments, MIN_OF(arguments->size, COMMAND_SHOWN));
    for (size_t i = 0; i < arguments->size; i++) {
        arguments->data[i] = (char)((uint8_t)arguments->data[i] < ' ' ? ' ' : arguments->data[i]);
    }
    const event e = {
        .type = EVENT_PROCESS,
        .pid = process->pid,
        .offset = (int64_t)process->birth,
        .parent = place->depth,
        .step = place->step,
        .rss_bytes = (int64_t)process->rss_bytes,
        .count = MAX_OF(cpu_ms, 0) * 100 / MAX_OF(s->now_ms - s->before_ms, FASTEST_MS),
        .name = slice_of(process->name),
        .text = buf_slice(arguments),
    };
    event_encode(&e, table);
}

void sampler_record(recorder *rec)
{
    const sampler *s = &rec->sampler;
    process_place *places = mem_alloc(s->now.count, sizeof *places);
    int64_t *cpu_ms = mem_alloc(s->now.count, sizeof *cpu_ms);
    buf arguments = {0};
    buf table = {0};
    link_places(rec, places);
    measure_cpu(s, places, cpu_ms);
    for (size_t i = 0; i < s->now.count; i++) {
        if (s->now.items[i].pid == os_own_pid()) {
            continue;
        }
        buf_clear(&arguments);
        os_process_arguments(s->now.items[i].pid, &arguments);
        place_process(rec, places, i, buf_slice(&arguments));
        add_process(rec, i, &places[i], cpu_ms[i], &arguments, &table);
        const int64_t rss = (int64_t)places[i].tree_rss;
        if (places[i].is_step && rss > rec->model->steps.items[places[i].step].peak_rss_bytes) {
            record(rec, (event){.type = EVENT_STEP_PEAK, .step = places[i].step, .rss_bytes = rss});
        }
    }
    guess_after_sample(rec);
    uint64_t offset = 0;
    /* A sample without the build in it was taken as the keeper went, and the last one is then worth more. */
    if (table.size) {
        journal_write(s->file, &offset, buf_slice(&table));
    }
    buf_free(&table);
    buf_free(&arguments);
    free(cpu_ms);
    free(places);
}
