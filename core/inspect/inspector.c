#include "core/inspect/inspector.h"

#include "core/health/notify.h"
#include "core/health/retention.h"
#include "core/inspect/watcher.h"
#include "core/record/cancel.h"
#include "core/run/environment.h"
#include "core/run/handover.h"

enum { FASTEST_POLL_MS = 10, SLOWEST_POLL_MS = 500, END_POLL_MS = 50 };
enum { KEEPER_PATIENCE_MS = 60 * 1000, LANE_PATIENCE_MS = 20 * 1000, MOST_WATCHERS = 8 };

/* Watchers that take turns on one thread. */
typedef struct {
    const watcher *watchers[MOST_WATCHERS];
    void *states[MOST_WATCHERS];
    run *run;
    os_event *ended;
} lane;

static void stop_if_strict(void *state, run *r)
{
    (void)state;
    if (r->meta.strict && r->state == RUN_RUNNING && findings_certain_error(&r->findings)) {
        buf error = {0};
        cancel_run(r, &error);
        buf_free(&error);
    }
}

static const watcher strict_watcher = {.poll = stop_if_strict};

/* Polls come quickly at first, for short builds. */
static void rest(run *r)
{
    const int64_t until = os_now_ms() + MIN_OF(FASTEST_POLL_MS + run_elapsed_ms(r) / 8, SLOWEST_POLL_MS);
    for (int64_t left = until - os_now_ms(); left > 0 && r->state == RUN_RUNNING;
         left = until - os_now_ms()) {
        os_sleep_ms((int32_t)MIN_OF(left, END_POLL_MS));
        run_refresh_state(r);
    }
}

static void follow(lane *l)
{
    for (size_t i = 0; l->watchers[i]; i++) {
        l->states[i] = mem_alloc(1, l->watchers[i]->state_size);
    }
    do {
        run_refresh(l->run);
        for (size_t i = 0; l->watchers[i]; i++) {
            if (l->watchers[i]->poll) {
                l->watchers[i]->poll(l->states[i], l->run);
            }
        }
        rest(l->run);
    } while (l->run->state == RUN_RUNNING);
    run_settle(l->run);
}

/* Finishes the watchers that are left, up to `last` or with NULL all. */
static void finish(lane *l, const watcher *last)
{
    for (size_t i = 0; l->watchers[i] && (i == 0 || l->watchers[i - 1] != last); i++) {
        if (l->states[i] && l->watchers[i]->finish) {
            run_refresh_documents(l->run);
            l->watchers[i]->finish(l->states[i], l->run);
        }
        free(l->states[i]);
        l->states[i] = NULL;
    }
}

static void run_side_lane(void *context)
{
    lane *l = context;
    follow(l);
    finish(l, NULL);
    run_close(l->run);
    os_event_set(l->ended);
}

/* The inspector is started first, so that a short build cannot outrun it. */
static run *await_keeper(const char *dir)
{
    for (const int64_t deadline = os_now_ms() + KEEPER_PATIENCE_MS; os_now_ms() < deadline; os_sleep_ms(2)) {
        run *r = run_open(dir, NULL);
        if (!r || r->keeper.stage != KEEPER_STARTING || (r->keeper.keeper_pid && !r->kept)) {
            return r;
        }
        run_close(r);
    }
    return NULL;
}

static void inspect(run *r)
{
    /* A thread that outstays its time goes on using these until the process ends. */
    static lane sides[] = {{.watchers = {&toolchain_watcher}}, {.watchers = {&source_watcher}}};
    lane main_lane = {{&forecast_watcher, &strict_watcher, &audit_watcher, &estimate_watcher, &health_watcher,
                       &report_watcher, &notify_watcher},
                      .run = r};
    handover_take_notify(&r->meta, r->dir, &r->memory);
    environment_publish(r);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i].run = run_open(r->dir, NULL);
        sides[i].ended = os_event_new();
        if (sides[i].run) {
            sides[i].run->is_outline = true;
        }
        if (!sides[i].run || !os_start_thread(run_side_lane, &sides[i])) {
            os_event_set(sides[i].ended);
        }
    }
    follow(&main_lane);
    finish(&main_lane, &health_watcher);
    const int64_t deadline = os_now_ms() + LANE_PATIENCE_MS;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        os_event_await(sides[i].ended, (int32_t)MAX_OF(deadline - os_now_ms(), 0));
    }
    finish(&main_lane, NULL);
}

int32_t inspector_main(const char *dir)
{
    os_name_process("bs-inspector");
    os_close_inherited();
    os_survive_file_limits();
    const os_file state = run_open_file(dir, RUN_FILE_INSPECTOR, OS_UPDATE, NULL);
    os_lock(state);
    /* Growing a file needs no room on the disk, as writing to it would. */
    os_truncate(state, 1);
    run *r = await_keeper(dir);
    if (r) {
        inspect(r);
    }
    os_truncate(state, 2);
    /* Nobody waits for these. */
    if (r) {
        retention_apply();
        notify_linger(r);
    }
    os_close(state);
    run_close(r);
    return 0;
}
