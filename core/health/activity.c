#include "core/health/activity.h"

#include "core/base/mem.h"
#include "core/base/path.h"

enum {
    WORKING_PERCENT = 3,
    STARTING_PERCENT = 15,
    THRASHING_PERCENT = 50,
    THRASHING_FAULTS_PER_SECOND = 20,
    WORKING_BYTES_PER_MS = 16,
    STARTING_BYTES_PER_MS = 2048,
    DELEGATE_PATIENCE = 30,
};

bool activity_shows_life(const activity *seen)
{
    return seen->cpu_ms > 0 || seen->page_faults > 0 || seen->traffic_bytes > 0 || seen->processes_changed ||
           seen->runnable;
}

bool activity_is_delegate(slice program)
{
    static const char *const clients[] = {"sccache", "distcc", "icecc", "rewrapper", "gomacc", "recc",
                                          "docker",  "podman", "ssh",   "srun",      "wsl",    "bazel"};
    return slice_is_any(path_program(program), clients, COUNT_OF(clients));
}

static verdict say(verdict v, buf *reason, const char *name, const char *deed)
{
    buf_printf(reason, "%s %s", name ? name : "it", deed);
    return v;
}

/* A step that usually takes this long is given its time. */
static bool is_stalled(const activity *seen)
{
    const int64_t patience =
        seen->stall_ms * (seen->delegate && !seen->are_left_behind ? DELEGATE_PATIENCE : 1);
    return !activity_shows_life(seen) && seen->idle_ms + seen->window_ms >= patience &&
           seen->age_ms > seen->usual_ms + seen->usual_ms / 4;
}

verdict activity_judge(const activity *seen, buf *reason)
{
    const int64_t window_ms = MAX_OF(seen->window_ms, 1);
    const int64_t percent = seen->cpu_ms * 100 / window_ms;
    const char *actor = seen->busiest ? seen->busiest : seen->innermost;
    if (seen->memory_is_short && percent < THRASHING_PERCENT &&
        seen->page_faults * 1000 / window_ms >= THRASHING_FAULTS_PER_SECOND) {
        return say(VERDICT_SWAPPING, reason, actor, "waits for its memory to come back from the disk");
    }
    /* A script that polls computes and reads a good deal by starting programs alone. */
    if (percent >= (seen->processes_changed ? STARTING_PERCENT : WORKING_PERCENT)) {
        return say(VERDICT_WORKING, reason, actor, "computes");
    }
    if (seen->traffic_bytes / window_ms >=
        (seen->processes_changed ? STARTING_BYTES_PER_MS : WORKING_BYTES_PER_MS)) {
        return say(VERDICT_WORKING, reason, actor, "reads or writes");
    }
    if (seen->runnable && !seen->processes_changed) {
        return say(VERDICT_WORKING, reason, seen->runnable, "computes, but gets little of a core");
    }
    if (seen->stopped && !activity_shows_life(seen)) {
        return say(VERDICT_STALLED, reason, seen->stopped, "was stopped by a signal");
    }
    if (seen->are_left_behind) {
        buf_printf(reason,
                   "its command has ended, but a process that it left, perhaps %s, holds its output open",
                   seen->innermost);
        return is_stalled(seen) ? VERDICT_STALLED : VERDICT_WAITING;
    }
    if (is_stalled(seen)) {
        return seen->on_disk ? say(VERDICT_STALLED, reason, seen->on_disk, "gets no answer from a disk")
                             : say(VERDICT_STALLED, reason, seen->innermost, "uses no CPU and moves no data");
    }
    if (seen->on_disk) {
        return say(VERDICT_WAITING, reason, seen->on_disk, "waits for the disk");
    }
    return seen->delegate ? say(VERDICT_WAITING, reason, seen->delegate, "waits for its server")
                          : say(VERDICT_WAITING, reason, seen->innermost, "is idle");
}

const char *verdict_name(verdict v)
{
    static const char *const names[VERDICT_COUNT] = {NULL, "working", "swapping", "waiting", "stalled"};
    return names[v];
}
