#include "core/health/activity.h"

#include "core/base/mem.h"

enum {
    WORKING_PERCENT = 3,
    STARTING_PERCENT = 15,
    THRASHING_PERCENT = 50,
    THRASHING_FAULTS_PER_SECOND = 20,
    WORKING_BYTES_PER_MS = 16,
    STARTING_BYTES_PER_MS = 2048,
    DELEGATE_STALL_FACTOR = 30,
};

bool activity_shows_life(const activity *seen)
{
    return seen->cpu_ms > 0 || seen->page_faults > 0 || seen->traffic_bytes > 0 || seen->processes_changed ||
           seen->runnable;
}

static verdict with_reason(verdict v, buf *reason, const char *name, const char *action)
{
    buf_printf(reason, "%s %s", name ? name : "it", action);
    return v;
}

/* A step has not stalled until it is well past its usual time. */
static bool is_stalled(const activity *seen)
{
    const int64_t idle_limit_ms =
        seen->stall_ms * (seen->delegate && !seen->are_left_behind ? DELEGATE_STALL_FACTOR : 1);
    return !activity_shows_life(seen) && seen->idle_ms + seen->window_ms >= idle_limit_ms &&
           seen->age_ms > seen->usual_ms + seen->usual_ms / 4;
}

verdict activity_judge(const activity *seen, buf *reason)
{
    const int64_t window_ms = MAX_OF(seen->window_ms, 1);
    const int64_t percent = seen->cpu_ms * 100 / window_ms;
    const char *name = seen->busiest ? seen->busiest : seen->innermost;
    if (seen->memory_is_short && percent < THRASHING_PERCENT &&
        seen->page_faults * 1000 / window_ms >= THRASHING_FAULTS_PER_SECOND) {
        return with_reason(VERDICT_SWAPPING, reason, name, "waits for memory that was swapped to disk");
    }

    /* A script that only polls still uses CPU and reads data, because it starts programs. */
    if (percent >= (seen->processes_changed ? STARTING_PERCENT : WORKING_PERCENT)) {
        return with_reason(VERDICT_WORKING, reason, name, "uses the CPU");
    }
    if (seen->traffic_bytes / window_ms >=
        (seen->processes_changed ? STARTING_BYTES_PER_MS : WORKING_BYTES_PER_MS)) {
        return with_reason(VERDICT_WORKING, reason, name, "reads or writes");
    }
    if (seen->runnable && !seen->processes_changed) {
        return with_reason(VERDICT_WORKING, reason, seen->runnable,
                           "is ready to run, but gets little CPU time");
    }

    if (seen->stopped && !activity_shows_life(seen)) {
        return with_reason(VERDICT_STALLED, reason, seen->stopped, "was stopped by a signal");
    }
    if (seen->are_left_behind) {
        buf_printf(reason,
                   "its command has ended, but a process that it left, perhaps %s, holds its output open",
                   seen->innermost);
        return is_stalled(seen) ? VERDICT_STALLED : VERDICT_WAITING;
    }
    if (is_stalled(seen) && seen->on_disk) {
        return with_reason(VERDICT_STALLED, reason, seen->on_disk, "gets no answer from a disk");
    }
    if (is_stalled(seen)) {
        return with_reason(VERDICT_STALLED, reason, seen->innermost, "uses no CPU and moves no data");
    }

    if (seen->on_disk) {
        return with_reason(VERDICT_WAITING, reason, seen->on_disk, "waits for the disk");
    }
    if (seen->delegate) {
        return with_reason(VERDICT_WAITING, reason, seen->delegate, "waits for its server");
    }
    return with_reason(VERDICT_WAITING, reason, seen->innermost, "is idle");
}

const char *verdict_name(verdict v)
{
    static const char *const names[VERDICT_COUNT] = {NULL, "working", "swapping", "waiting", "stalled"};
    return names[v];
}
