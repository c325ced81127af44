#include "core/inspect/inspector.h"

#include "core/checks/checks.h"
#include "core/health/health.h"
#include "core/platform/platform.h"
#include "core/record/cancel.h"
#include "core/report/report.h"
#include "core/run/environment.h"
#include "core/run/fingerprints.h"
#include "core/run/handover.h"
#include "core/run/retention.h"
#include "core/source/pin.h"
#include "core/timing/estimate.h"

#include <assert.h>

enum { FASTEST_POLL_MS = 10, SLOWEST_POLL_MS = 500, HEARTBEAT_MS = 250 };
enum { KEEPER_TIMEOUT_MS = 60 * 1000, THREAD_TIMEOUT_MS = 20 * 1000, MOST_WATCHERS = CHECK_KIND_COUNT + 5 };

/* The size of the inspector's file tells readers its state. */
enum { SIZE_RUNNING = 1, SIZE_DONE = 2 };

/* Watchers that take turns on one thread. */
typedef struct {
    const watcher *watchers[MOST_WATCHERS];
    void *states[MOST_WATCHERS];
    size_t count;
    void (*begin)(void *state, run *r); /* for the first watcher, before the build starts; may be NULL */
    os_event *ended;
} watcher_group;

/* A thread that does not finish in time goes on using this until the process ends. */
static struct {
    const char *dir;
    os_file state_file;
    os_file keeper_file;
    os_event *build_ended;
    watcher_group slow_groups[1 + CHECK_KIND_COUNT]; /* each has one watcher, and a thread of its own */
    size_t slow_count;
} inspector;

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

static void add_watcher(watcher_group *group, const watcher *added)
{
    assert(group->count < MOST_WATCHERS);
    group->watchers[group->count] = added;
    group->states[group->count++] = mem_alloc(1, added->state_size);
}

/* Wakes the watchers when the keeper ends. Then its heartbeat shows readers that we are not suspended. */
static void signal_build_end(void *context)
{
    (void)context;
    os_await_unlocked(inspector.keeper_file);
    os_event_set(inspector.build_ended);

    for (uint8_t beat = 1; os_file_size(inspector.state_file) == SIZE_RUNNING; beat++) {
        os_write_at(inspector.state_file, 0, (slice){(const char *)&beat, 1});
        os_sleep_ms(HEARTBEAT_MS);
    }
}

static void poll_until_build_ends(watcher_group *group, run *r)
{
    do {
        run_refresh(r);
        for (size_t i = 0; i < group->count; i++) {
            if (group->watchers[i]->poll) {
                group->watchers[i]->poll(group->states[i], r);
            }
        }
        if (r->state != RUN_RUNNING) {
            break;
        }

        /* Polls come quickly at first, for short builds. */
        const int64_t wait_ms = FASTEST_POLL_MS + MAX_OF(run_elapsed_ms(r), 0) / 8;
        const bool ended = os_event_await(inspector.build_ended, (int32_t)MIN_OF(wait_ms, SLOWEST_POLL_MS));
        run_refresh_state(r);
        /* Waiting for a lock can fail where asking about it works. */
        if (ended && r->state == RUN_RUNNING) {
            os_sleep_ms(SLOWEST_POLL_MS);
        }
    } while (r->state == RUN_RUNNING);
    run_settle(r);
}

static void finish_watchers(watcher_group *group, run *r, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (group->watchers[i]->finish) {
            run_refresh_documents(r);
            group->watchers[i]->finish(group->states[i], r);
        }
        free(group->states[i]);
    }
}

/* The inspector is started first, so that it cannot miss a short build. */
static run *await_keeper(void)
{
    for (const int64_t deadline = os_now_ms() + KEEPER_TIMEOUT_MS; os_now_ms() < deadline; os_sleep_ms(2)) {
        run *r = run_open(inspector.dir, NULL);
        if (!r || r->keeper.stage != KEEPER_STARTING || (r->keeper.keeper_pid && !r->kept)) {
            return r;
        }
        run_close(r);
    }
    return NULL;
}

static void run_slow_group(void *context)
{
    watcher_group *group = context;
    run *r = group->begin ? run_open(inspector.dir, NULL) : NULL;
    const bool can_start = r || !group->begin;
    if (r) {
        group->begin(group->states[0], r);
        run_close(r);
    }

    r = can_start ? await_keeper() : NULL;
    if (r) {
        r->is_outline = true;
        poll_until_build_ends(group, r);
        finish_watchers(group, r, 0, group->count);
        run_close(r);
    }
    os_event_set(group->ended);
}

/* It gets a thread and an outline of the run to itself, so it may take its time. */
static void start_slow_watcher(const watcher *slow, void (*begin)(void *state, run *r))
{
    watcher_group *group = &inspector.slow_groups[inspector.slow_count++];
    *group = (watcher_group){.begin = begin, .ended = os_event_new()};
    add_watcher(group, slow);
    if (!os_start_thread(run_slow_group, group)) {
        os_event_set(group->ended);
    }
}

static void inspect(run *r)
{
    inspector.keeper_file = run_open_file(inspector.dir, RUN_FILE_KEEPER, OS_READ, NULL);
    if (inspector.keeper_file != OS_NO_FILE) {
        os_start_thread(signal_build_end, NULL);
    }
    environment_publish(r);

    watcher_group group = {0};
    for (size_t i = 0; i < CHECK_KIND_COUNT; i++) {
        if (check_kinds[i].is_slow) {
            start_slow_watcher(check_kinds[i].watcher, NULL);
        } else {
            add_watcher(&group, check_kinds[i].watcher);
        }
    }
    add_watcher(&group, &strict_watcher);
    add_watcher(&group, &estimate_watcher);
    add_watcher(&group, &health_watcher);

    /* These use what the others find, so they finish last. */
    const size_t first_late = group.count;
    add_watcher(&group, &report_watcher);
    add_watcher(&group, &notify_watcher);

    poll_until_build_ends(&group, r);
    finish_watchers(&group, r, 0, first_late);
    const int64_t deadline = os_now_ms() + THREAD_TIMEOUT_MS;
    for (size_t i = 0; i < inspector.slow_count; i++) {
        os_event_await(inspector.slow_groups[i].ended, (int32_t)MAX_OF(deadline - os_now_ms(), 0));
    }
    finish_watchers(&group, r, first_late, group.count);
}

int32_t inspector_main(const char *dir)
{
    os_name_process("bs-inspector");
    os_close_inherited();
    os_survive_file_limits();

    inspector.dir = dir;
    inspector.build_ended = os_event_new();
    inspector.state_file = run_open_file(dir, RUN_FILE_INSPECTOR, OS_UPDATE, NULL);
    os_lock(inspector.state_file);
    /* Growing a file needs no room on the disk, as writing to it would. */
    os_truncate(inspector.state_file, SIZE_RUNNING);

    arena memory = {0};
    const char *notify = handover_take_notify(dir, &memory);
    /* The command's secrets become our own, before any thread starts. */
    fingerprints_load(dir, redact_own_secrets());
    start_slow_watcher(&source_watcher, source_watcher_begin);

    run *r = await_keeper();
    if (r) {
        if (r->meta.notify_is_redacted) {
            r->meta.notify = notify;
        }
        inspect(r);
    }
    os_truncate(inspector.state_file, SIZE_DONE);

    /* Nobody waits for these. */
    if (r) {
        retention_apply();
        notify_await_last_call(r);
    }
    run_close(r);
    arena_free(&memory);
    return 0;
}
