#include "core/inspect/inspector.h"

#include "core/health/health.h"
#include "core/inspect/notify.h"
#include "core/platform/changes.h"
#include "core/record/cancel.h"
#include "core/report/report.h"
#include "core/run/environment.h"
#include "core/run/fingerprints.h"
#include "core/run/handover.h"
#include "core/run/retention.h"
#include "core/run/watcher.h"
#include "core/timing/estimate.h"

enum { FASTEST_POLL_MS = 10, SLOWEST_POLL_MS = 500, HEARTBEAT_MS = 250 };
enum { KEEPER_PATIENCE_MS = 60 * 1000, LANE_PATIENCE_MS = 20 * 1000, MOST_WATCHERS = 8 };

/* Watchers that take turns on one thread. */
typedef struct {
    const watcher *watchers[MOST_WATCHERS];
    void *states[MOST_WATCHERS];
    void (*begin)(void *state, run *r); /* for the first watcher; may be NULL */
    const char *dir;
    run *run;
    os_event *build_ended;
    os_event *ended;
} lane;

typedef struct {
    os_file keeper;
    os_file state;
    os_event *build_ended;
} lookout;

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
static void rest(const lane *l)
{
    if (l->run->state == RUN_RUNNING) {
        const int64_t wait_ms = FASTEST_POLL_MS + MAX_OF(run_elapsed_ms(l->run), 0) / 8;
        const bool ended = os_event_await(l->build_ended, (int32_t)MIN_OF(wait_ms, SLOWEST_POLL_MS));
        run_refresh_state(l->run);
        /* Waiting for a lock can fail where asking about it works. */
        if (ended && l->run->state == RUN_RUNNING) {
            os_sleep_ms(SLOWEST_POLL_MS);
        }
    }
}

/* Wakes the lanes when the keeper goes, and from then on shows those who wait that we are not suspended. */
static void look_out(void *context)
{
    const lookout *self = context;
    os_await_unlocked(self->keeper);
    os_event_set(self->build_ended);
    for (uint8_t beat = 1; os_file_size(self->state) == 1; beat++) {
        os_write_at(self->state, 0, (slice){(const char *)&beat, 1});
        os_sleep_ms(HEARTBEAT_MS);
    }
}

static void follow(lane *l)
{
    for (size_t i = 0; l->watchers[i]; i++) {
        l->states[i] = l->states[i] ? l->states[i] : mem_alloc(1, l->watchers[i]->state_size);
    }
    do {
        run_refresh(l->run);
        for (size_t i = 0; l->watchers[i]; i++) {
            if (l->watchers[i]->poll) {
                l->watchers[i]->poll(l->states[i], l->run);
            }
        }
        rest(l);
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

static void run_side_lane(void *context)
{
    lane *l = context;
    run *early = l->begin ? run_open(l->dir, NULL) : NULL;
    if (early) {
        l->states[0] = mem_alloc(1, l->watchers[0]->state_size);
        l->begin(l->states[0], early);
        run_close(early);
    }
    l->run = early || !l->begin ? await_keeper(l->dir) : NULL;
    if (l->run) {
        l->run->is_outline = true;
        follow(l);
        finish(l, NULL);
        run_close(l->run);
    }
    os_event_set(l->ended);
}

/* A thread that outstays its time goes on using these until the process ends. */
static lane sides[] = {{.watchers = {&source_watcher}, .begin = source_watcher_begin},
                       {.watchers = {&toolchain_watcher}}};

static lookout end;

static void start_side(lane *l, const char *dir)
{
    l->build_ended = end.build_ended;
    l->dir = dir;
    l->ended = os_event_new();
    if (!os_start_thread(run_side_lane, l)) {
        os_event_set(l->ended);
    }
}

static void inspect(run *r, const char *dir)
{
    lane main_lane = {{&forecast_watcher, &strict_watcher, &audit_watcher, &estimate_watcher, &health_watcher,
                       &report_watcher, &notify_watcher},
                      .run = r,
                      .build_ended = end.build_ended};
    end.keeper = run_open_file(dir, RUN_FILE_KEEPER, OS_READ, NULL);
    if (end.keeper != OS_NO_FILE) {
        os_start_thread(look_out, &end);
    }
    environment_publish(r);
    start_side(&sides[1], dir);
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
    end = (lookout){OS_NO_FILE, state, os_event_new()};
    arena memory = {0};
    const char *notify = handover_take_notify(dir, &memory);
    /* The command's secrets become our own, before any thread starts. */
    fingerprints_load(dir, redact_own_secrets());
    start_side(&sides[0], dir);
    run *r = await_keeper(dir);
    if (r) {
        r->meta.notify = r->meta.notify_is_redacted ? notify : r->meta.notify;
        inspect(r, dir);
    }
    os_truncate(state, 2);
    /* Nobody waits for these. */
    if (r) {
        retention_apply();
        notify_await_last_call(r);
    }
    run_close(r);
    arena_free(&memory);
    return 0;
}
