#include "core/health/silence.h"

#include "core/base/map.h"
#include "core/formats/env_setting.h"
#include "core/health/health.h"
#include "core/timing/estimate.h"
#include "core/tools/tool.h"

#include <inttypes.h>

enum { FIRST_SAMPLE_MS = 2000, SHORTEST_WINDOW_MS = 1000, LONGEST_WINDOW_MS = 4000 };
enum { LEAST_MS_PER_PROCESS = 10, MOST_MS_PER_PROCESS = 100 };
enum { STALL_SECONDS = 60, WARNING_FACTOR = 3 };

/* One step's processes at one moment. The counts are sums since they started. */
typedef struct {
    activity seen;
    uint64_t identity;
    int64_t sampled_percent;
    size_t count;
} step_sample;

static void add_process(activity *seen, const char *name, const os_process *process)
{
    seen->cpu_ms += process->cpu_ms + process->children_cpu_ms;
    seen->page_faults += process->page_faults;
    seen->traffic_bytes += os_process_traffic(process->pid);
    if (process->state == OS_RUNNABLE) {
        seen->runnable = name;
    } else if (process->state == OS_ON_DISK) {
        seen->on_disk = name;
    } else if (process->state == OS_STOPPED) {
        seen->stopped = name;
        seen->stopped_pid = process->pid;
    }
    if (tool_has(slice_of(name), TRAIT_DELEGATES)) {
        seen->delegate = name;
    }
}

/* Ninja waits for a step's pipe to close, and a process that the step left behind can keep it open. Nothing
 * shows which step an orphan came from, so such a step gets all the orphans, and the result is true. */
static bool list_processes(const run *r, uint32_t step, index_list *list)
{
    size_t first = 0;
    for (const size_t end = health_find_processes(r, step, &first); first < end; first++) {
        VEC_PUSH(list, (uint32_t)first);
    }

    const os_pid pid = step == NO_INDEX ? 0 : r->model.steps.items[step].pid;
    os_process command;
    if (list->count || pid <= 0 || os_process_find(pid, &command)) {
        return false;
    }

    bool is_orphan = false;
    for (uint32_t i = 0; i < r->processes.count; i++) {
        const run_process *process = &r->processes.items[i];
        if (process->depth == 0) {
            is_orphan = process->pid != r->keeper.build_pid;
        }
        if (is_orphan && process->step == NO_INDEX) {
            VEC_PUSH(list, i);
        }
    }
    return true;
}

static step_sample take_sample(const run *r, uint32_t step)
{
    index_list list = {0};
    step_sample sample = {.seen.are_left_behind = list_processes(r, step, &list)};
    int64_t most_percent = 0;
    uint32_t most_depth = 0;
    for (size_t i = 0; i < list.count; i++) {
        const run_process *listed = &r->processes.items[list.items[i]];
        os_process process;
        if (os_process_find(listed->pid, &process) && process.birth == listed->birth) {
            add_process(&sample.seen, listed->name, &process);
            sample.count++;
        }
        sample.identity += (uint64_t)listed->pid * 31 + listed->birth;
        sample.sampled_percent += listed->cpu_percent;

        if (listed->cpu_percent > most_percent) {
            most_percent = listed->cpu_percent;
            sample.seen.busiest = listed->name;
        }
        if (listed->depth >= most_depth) {
            most_depth = listed->depth;
            sample.seen.innermost = listed->name;
        }
    }
    VEC_FREE(&list);
    return sample;
}

static bool judge(const silence *all, silent_step *s, const run *r, bool memory_is_short, int64_t now)
{
    const step_sample sample = take_sample(r, s->step);
    const bool can_judge = s->sampled_ms && sample.count;

    /* The sums lose a process that ends, and then the recorder's figure is the better one. */
    activity seen = sample.seen;
    seen.window_ms = now - s->sampled_ms;
    seen.processes_changed = sample.identity != s->identity || seen.cpu_ms < s->sums.cpu_ms;
    seen.cpu_ms = MAX_OF(seen.cpu_ms - s->sums.cpu_ms,
                         seen.processes_changed ? sample.sampled_percent * seen.window_ms / 100 : 0);
    seen.page_faults = MAX_OF(seen.page_faults - s->sums.page_faults, 0);
    seen.traffic_bytes = MAX_OF(seen.traffic_bytes - s->sums.traffic_bytes, 0);
    seen.idle_ms = s->sampled_ms - s->active_ms;
    seen.age_ms = s->step == NO_INDEX ? now : run_step_ms(r, s->step);
    seen.usual_ms = s->step == NO_INDEX ? UNKNOWN : estimate_usual_ms(r, s->step);
    seen.stall_ms = all->stall_ms;
    seen.memory_is_short = memory_is_short;

    buf reason = {0};
    const verdict found = can_judge ? activity_judge(&seen, &reason) : VERDICT_NONE;
    const bool changed = found != s->verdict || !slice_equal(buf_slice(&reason), buf_slice(&s->reason));
    buf_free(&s->reason);
    s->reason = reason;
    s->verdict = found;

    if (!can_judge || activity_shows_life(&seen)) {
        s->active_ms = now;
    }
    s->sampled_ms = now;
    s->sums = sample.seen;
    s->identity = sample.identity;

    /* Sample less often as the silence grows, and when there are many processes to read. */
    const int64_t count = (int64_t)r->processes.count;
    const int64_t shortest = MAX_OF(SHORTEST_WINDOW_MS, LEAST_MS_PER_PROCESS * count);
    const int64_t longest = MAX_OF(LONGEST_WINDOW_MS, MOST_MS_PER_PROCESS * count);
    s->due_ms = now + MIN_OF(MAX_OF((now - s->since_ms) / 2, shortest), longest);
    return changed;
}

bool silence_is_running(const run *r, uint32_t step)
{
    return step == NO_INDEX ? r->model.running.count == 0 : r->model.steps.items[step].state == STEP_RUNNING;
}

uint64_t silence_output_size(const run *r, uint32_t step)
{
    return step == NO_INDEX ? r->output_size : step_output_size(&r->model.steps.items[step]);
}

/* Drops the steps that have ended or printed something, and adds those that run. */
static bool update_list(silence *all, const run *r, int64_t now)
{
    const index_list *running = &r->model.running;
    map listed = {0};
    size_t kept = 0;
    bool changed = false;
    for (size_t i = 0; i < all->steps.count; i++) {
        silent_step *s = &all->steps.items[i];
        if (silence_is_running(r, s->step) && silence_output_size(r, s->step) == s->output_bytes) {
            map_put(&listed, s->step, 0);
            all->steps.items[kept++] = *s;
        } else {
            changed |= s->verdict != VERDICT_NONE;
            buf_free(&s->reason);
        }
    }
    all->steps.count = kept;

    for (size_t i = 0; i < MAX_OF(running->count, 1); i++) {
        const uint32_t step = running->count ? running->items[i] : NO_INDEX;
        if (map_get(&listed, step) == NO_INDEX) {
            const uint64_t bytes = silence_output_size(r, step);
            const int64_t since = step != NO_INDEX && bytes == 0 ? r->model.steps.items[step].start_ms : now;
            VEC_PUSH(&all->steps, ((silent_step){step, bytes, since, .due_ms = since + FIRST_SAMPLE_MS}));
        }
    }
    map_free(&listed);
    return changed;
}

static bool deserves_warning(const silence *all, const silent_step *s)
{
    return s->verdict == VERDICT_STALLED && s->sampled_ms - s->active_ms >= WARNING_FACTOR * all->stall_ms;
}

bool silence_follow(silence *all, const run *r, bool memory_is_short)
{
    const int64_t now = run_elapsed_ms(r);
    const int64_t seconds = setting_number("BUILDSITTER_STALL_SECONDS", STALL_SECONDS);
    all->stall_ms = 1000 * MAX_OF(seconds, 1);

    bool changed = update_list(all, r, now);
    for (size_t i = 0; i < all->steps.count; i++) {
        silent_step *s = &all->steps.items[i];
        if (now >= s->due_ms) {
            const bool warned = deserves_warning(all, s);
            changed |= judge(all, s, r, memory_is_short, now);
            changed |= warned != deserves_warning(all, s);
        }
    }
    return changed;
}

static void warn(const silent_step *s, size_t others, const run *r, findings *found)
{
    buf summary = {0};
    buf_printf(&summary, "%s has stalled: %s",
               s->step == NO_INDEX ? "the build" : r->model.steps.items[s->step].name, buf_text(&s->reason));
    if (others) {
        buf_printf(&summary, "; %zu more %s stalled too", others, others == 1 ? "step has" : "steps have");
    }

    buf evidence = {0};
    index_list list = {0};
    list_processes(r, s->step, &list);
    for (size_t i = 0; i < list.count; i++) {
        const run_process *process = &r->processes.items[list.items[i]];
        buf_printf(&evidence, "%" PRId64 " %s\n", process->pid, process->name);
    }

    const char *answer = r->keeper.input == INPUT_ABSENT ? "" : "i in the dashboard answers a prompt, and ";
    const char *fix = s->sums.stopped_pid
                          ? arena_printf(&found->memory, "kill -CONT %" PRId64, s->sums.stopped_pid)
                          : arena_printf(&found->memory,
                                         "Look for a prompt, a dialog or a lock that it waits for; "
                                         "%s`buildsitter stop` cancels the build.",
                                         answer);
    findings_add(found,
                 (finding){"stalled", LEVEL_WARNING, buf_text(&summary), buf_text(&evidence), fix, false});
    VEC_FREE(&list);
    buf_free(&evidence);
    buf_free(&summary);
}

void silence_describe(const silence *all, const run *r, cJSON *document, findings *found)
{
    cJSON *list = cJSON_AddArrayToObject(document, "silent");
    const silent_step *stalled = NULL;
    size_t count = 0;
    for (size_t i = 0; i < all->steps.count; i++) {
        const silent_step *s = &all->steps.items[i];
        if (s->verdict != VERDICT_NONE) {
            cJSON *entry = cJSON_CreateObject();
            json_add_count(entry, "step", s->step == NO_INDEX ? UNKNOWN : (int64_t)s->step);
            json_add_count(entry, "output_bytes", (int64_t)s->output_bytes);
            json_add_count(entry, "since_ms", s->since_ms);
            json_add_text(entry, "verdict", verdict_name(s->verdict));
            json_add_text(entry, "reason", buf_text(&s->reason));
            cJSON_AddItemToArray(list, entry);
        }

        /* Of a nested build, the later step is the one that the others wait for. */
        if (deserves_warning(all, s)) {
            stalled = s;
            count += !model_runs_a_job(&r->model, s->step, INT64_MAX);
        }
    }

    if (stalled) {
        warn(stalled, count ? count - 1 : 0, r, found);
    }
}

void silence_free(silence *all)
{
    for (size_t i = 0; i < all->steps.count; i++) {
        buf_free(&all->steps.items[i].reason);
    }
    VEC_FREE(&all->steps);
}
