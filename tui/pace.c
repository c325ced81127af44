#include "tui/pace.h"

enum { SHORTEST_FRAME_MS = 50, CLOCK_MS = 500, TARGETS_PER_MS = 200 };
enum { BUSY_FOR_MS = 400, BUSY_POLL_MS = 10, IDLE_POLL_MS = 40, FINISHED_POLL_MS = 500 };

/* While steps run, the build's own output is only its tool's count of them, which can wait. */
static uint64_t urgent_stamp(const run *r)
{
    const run_model *model = &r->model;
    if (!run_is_live(r)) {
        return ~r->revision;
    }
    return model->step_bytes + model->failed.count + (model->running.count ? 0 : r->output_size);
}

/* Steps that come and go are drawn often just after a key, and in the end only with the clock, as samples
 * and documents always are. */
bool pace_wants_frame(pace *p, bool working, bool was_typed)
{
    const int64_t now = os_now_ms();
    if (was_typed) {
        p->typed_ms = now;
    }

    const uint64_t progress = p->run->output_size + p->run->model.revision;
    const bool is_urgent = working || urgent_stamp(p->run) != p->urgent_stamp;
    if (is_urgent || progress != p->progress_stamp) {
        /* A frame's cost grows with the number of targets, so very many of them make frames rarer. */
        const int64_t frame_ms =
            MAX_OF(SHORTEST_FRAME_MS, (int64_t)p->run->model.groups.count / TARGETS_PER_MS);
        const int64_t pause_ms = frame_ms + (is_urgent ? 0 : (now - p->typed_ms) / 8);
        p->active_ms = now;
        p->due_ms = MIN_OF(p->due_ms, p->drawn_ms + pause_ms);
        p->urgent_stamp = urgent_stamp(p->run);
        p->progress_stamp = progress;
    }
    if (!was_typed && now < p->due_ms) {
        return false;
    }

    p->drawn_ms = now;
    if (working) {
        /* The last slice of work will change the screen too. */
        p->due_ms = now + SHORTEST_FRAME_MS;
    } else {
        p->due_ms = run_is_live(p->run) ? now + CLOCK_MS : INT64_MAX;
    }
    return true;
}

screen_input pace_await(pace *p)
{
    const int64_t now = os_now_ms();
    const int32_t until_frame_ms = (int32_t)MAX_OF(MIN_OF(p->due_ms - now, FINISHED_POLL_MS), 0);
    if (p->due_ms == p->drawn_ms + SHORTEST_FRAME_MS) {
        return screen_read(until_frame_ms);
    }

    /* Curses may hold keys that it has read already. */
    const screen_input typed = screen_read(0);
    if (typed.key != INPUT_NONE) {
        return typed;
    }

    if (run_is_live(p->run) && now - p->started_ms >= OS_WATCH_AFTER_MS &&
        os_changes_await(&p->changes, OS_STDIN, until_frame_ms, 0)) {
        return screen_read(0);
    }
    if (now - p->active_ms < BUSY_FOR_MS) {
        return screen_read(BUSY_POLL_MS);
    }
    return screen_read(run_is_over(p->run) ? FINISHED_POLL_MS : IDLE_POLL_MS);
}
