/* A plain build has no Toolchain panel, and its summary may be hours away. So a finding that makes those
 * hours useless is also printed as soon as it is certain. */
#include "tui/commands/commands.h"

#include "core/base/map.h"

/* A shorter build gets only its summary. */
enum { FIRST_LOOK_MS = 1000, LOOK_MS = 250 };

/* Events last as long as the process, which follows one build. */
static struct {
    const char *dir;
    map told; /* by id, and by summary */
    os_event *build_ended;
    os_event *thread_ended;
} early;

static void say_new(run *r)
{
    findings all = {0};
    findings urgent = {0};
    findings_add_json(&all, r->documents[DOCUMENT_TOOLCHAIN].json);
    for (size_t i = 0; i < all.list.count; i++) {
        const finding *one = &all.list.items[i];
        const finding_level least = finding_compares_folder(one) ? LEVEL_WARNING : LEVEL_ERROR;
        const uint64_t key = slice_hash(slice_of(one->id));
        if (one->level >= least && !one->provisional && map_get(&early.told, key) == NO_INDEX) {
            map_put(&early.told, key, 0);
            findings_add(&urgent, *one);
        }
    }

    if (urgent.list.count) {
        /* The journal names the build folder, whose secrets must not show. */
        run_refresh(r);
        verdict_say_findings(&urgent, r);
    }
    for (size_t i = 0; i < urgent.list.count; i++) {
        map_put(&early.told, slice_hash(slice_of(urgent.list.items[i].summary)), 0);
    }
    findings_free(&urgent);
    findings_free(&all);
}

static void follow(void *context)
{
    (void)context;
    run *r = NULL;
    uint64_t seen = 0;
    for (int32_t wait_ms = FIRST_LOOK_MS; !os_event_await(early.build_ended, wait_ms); wait_ms = LOOK_MS) {
        r = r ? r : run_open(early.dir, NULL);
        if (!r) {
            break;
        }
        run_refresh_documents(r);
        run_refresh_state(r);

        /* Never in the middle of one of the build's lines. */
        const uint64_t revision = r->documents[DOCUMENT_TOOLCHAIN].revision;
        if (revision != seen && r->state == RUN_RUNNING && !r->keeper.line_open &&
            r->keeper.sequence % 2 == 0) {
            seen = revision;
            say_new(r);
        }
    }
    run_close(r);
    os_event_set(early.thread_ended);
}

void early_findings_start(const char *dir)
{
    early.dir = dir;
    early.build_ended = os_event_new();
    early.thread_ended = os_event_new();
    if (!os_start_thread(follow, NULL)) {
        os_event_set(early.thread_ended);
    }
}

void early_findings_finish(void)
{
    os_event_set(early.build_ended);
    while (!os_event_await(early.thread_ended, LOOK_MS)) {
    }
}

bool early_findings_have_told(const finding *one)
{
    return map_get(&early.told, slice_hash(slice_of(one->summary))) != NO_INDEX;
}
