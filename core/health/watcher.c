/* The watcher that writes the health document. */
#include "core/health/health.h"

#include "core/health/caches.h"
#include "core/health/memory.h"
#include "core/health/silence.h"
#include "core/run/catalog.h"
#include "core/timing/estimate.h"

#include <string.h>

enum { DISK_BUILD, DISK_TEMPORARY, DISK_RUN, DISK_COUNT };
enum { QUICKEST_DISK_MS = 100, SLOWEST_DISK_MS = 2000 };
/* Every reader parses each new version, so figures alone are published ever more rarely. */
enum { CHANGE_MS = 500, QUICKEST_FIGURES_MS = 1000, SLOWEST_FIGURES_MS = 10 * 1000 };
/* A very short build should not pay for listing the runs. */
enum { SAME_FOLDER_AFTER_MS = 500 };

typedef struct {
    arena memory;
    disk_facts disks[DISK_COUNT];
    disk_facts worst; /* of the times that one was low */
    bool is_low;
    int64_t due_ms;
} disk_watch;

typedef struct {
    memory_watch memory;
    disk_watch disk;
    silence silence;
    caches_watch caches;
    char *same_folder_run; /* the id of another run in this build folder, or NULL */
    bool has_checked_folder;
    bool has_started;
    bool keeps_awake;
    bool has_changed;
    int64_t published_ms;
} health;

static const char *temporary_dir(void)
{
    if (os_is_windows()) {
        return os_env("TMP") ? os_env("TMP") : os_env("TEMP");
    }
    return os_env("TMPDIR") ? os_env("TMPDIR") : "/tmp";
}

static bool follow_disks(disk_watch *watch, const run *r)
{
    const int64_t now = run_elapsed_ms(r);
    if (r->state == RUN_RUNNING && now < watch->due_ms) {
        return false;
    }
    watch->due_ms = now + MIN_OF(MAX_OF(now / 8, QUICKEST_DISK_MS), SLOWEST_DISK_MS);

    const char *const paths[DISK_COUNT] = {run_build_dir(r) ? run_build_dir(r) : r->meta.cwd, temporary_dir(),
                                           r->dir};
    const bool was_low = watch->is_low;
    bool is_worse = false;
    watch->is_low = false;
    for (size_t i = 0; i < DISK_COUNT; i++) {
        disk_facts *disk = &watch->disks[i];
        const uint64_t space = paths[i] && !os_is_remote(paths[i]) ? os_free_space(paths[i]) : UINT64_MAX;
        if (space > INT64_MAX) {
            continue;
        }

        if (!disk->path || strcmp(disk->path, paths[i]) != 0) {
            *disk = (disk_facts){.path = arena_strdup(&watch->memory, paths[i])};
        }
        disk->free_bytes = (int64_t)space;
        disk->most_free_bytes = MAX_OF(disk->most_free_bytes, disk->free_bytes);
        disk->work_permille =
            r->state == RUN_RUNNING && i != DISK_TEMPORARY ? estimate_of(r).work_permille : UNKNOWN;
        disk->is_written = i == DISK_BUILD && r->model.steps.count;

        /* Folders on one disk differ by the little that was written between the measurements. */
        const int64_t clearly_less = watch->worst.free_bytes - watch->worst.free_bytes / 50;
        if (disk_is_low(disk) && (!watch->worst.path || disk->free_bytes < clearly_less)) {
            watch->worst = *disk;
            is_worse = true;
        }
        watch->is_low |= disk_is_low(disk);
    }
    return is_worse || was_low != watch->is_low;
}

static void describe_disks(const disk_watch *watch, const run *r, cJSON *document, findings *found)
{
    const disk_facts *build = &watch->disks[DISK_BUILD];
    const bool is_low = watch->is_low && r->state == RUN_RUNNING;
    cJSON *disk = cJSON_AddObjectToObject(document, "disk");
    json_add_count(disk, "free_bytes", build->path ? build->free_bytes : UNKNOWN);
    cJSON_AddBoolToObject(disk, "low", is_low);

    /* Once there is room again, it matters only if it may explain a failure. */
    if (watch->is_low || (watch->worst.path && (r->state == RUN_FAILED || r->model.failed.count))) {
        disk_warn(&watch->worst, !is_low, found);
    }
}

/* Two live runs in one build folder overwrite each other's files. True if it has just found another. */
static bool same_folder_follow(health *h, const run *r)
{
    if (h->has_checked_folder || !run_build_dir(r) || run_elapsed_ms(r) < SAME_FOLDER_AFTER_MS) {
        return false;
    }
    h->has_checked_folder = true;

    os_name_list dirs = catalog_list_live();
    for (size_t i = 0; i < dirs.count && !h->same_folder_run; i++) {
        run *other = run_open(dirs.items[i], NULL);
        if (other && strcmp(other->meta.id, r->meta.id) != 0) {
            other->is_outline = true;
            run_refresh(other);
            if (other->state == RUN_RUNNING && slice_is(slice_of(run_build_dir(other)), run_build_dir(r))) {
                h->same_folder_run = mem_strdup(other->meta.id);
            }
        }
        run_close(other);
    }
    os_name_list_free(&dirs);
    return h->same_folder_run != NULL;
}

static void publish(health *h, run *r)
{
    cJSON *document = cJSON_CreateObject();
    findings found = {0};
    memory_describe(&h->memory, r, document, &found);
    describe_disks(&h->disk, r, document, &found);
    silence_describe(&h->silence, r, document, &found);
    caches_describe(&h->caches, document);
    cJSON_AddBoolToObject(document, "keeps_awake", h->keeps_awake);

    /* The warning stays after the other run has ended, because the damage may show only later. */
    if (h->same_folder_run) {
        const char *summary =
            arena_printf(&found.memory, "run %s was building in the same folder", h->same_folder_run);
        const char *fix = arena_printf(&found.memory, "buildsitter stop %s", h->same_folder_run);
        findings_add(&found, (finding){"same-folder", LEVEL_WARNING, summary, run_build_dir(r),
                                       r->state == RUN_RUNNING ? fix : NULL, false});
    }

    findings_to_json(&found, document);
    findings_free(&found);
    run_publish(r, DOCUMENT_HEALTH, document);
    h->published_ms = run_elapsed_ms(r);
    h->has_changed = false;
}

static void poll(void *state, run *r)
{
    health *h = state;
    if (r->state != RUN_RUNNING) {
        return;
    }

    if (!h->has_started) {
        h->has_started = true;
        h->keeps_awake = !os_env("BUILDSITTER_ALLOW_SLEEP") && os_keep_awake(true);
    }

    h->has_changed |= memory_follow(&h->memory, r);
    h->has_changed |= follow_disks(&h->disk, r);
    h->has_changed |= caches_follow(&h->caches, r);
    h->has_changed |= same_folder_follow(h, r);
    h->has_changed |= silence_follow(&h->silence, r, memory_is_short(&h->memory.now));

    const int64_t now = run_elapsed_ms(r);
    const int64_t figures_ms = MIN_OF(MAX_OF(now / 4, QUICKEST_FIGURES_MS), SLOWEST_FIGURES_MS);
    if (now - h->published_ms >= (h->has_changed ? CHANGE_MS : figures_ms)) {
        publish(h, r);
    }
}

static void finish(void *state, run *r)
{
    health *h = state;
    if (h->keeps_awake) {
        h->keeps_awake = os_keep_awake(false);
    }
    silence_free(&h->silence);
    memory_follow(&h->memory, r);
    follow_disks(&h->disk, r);
    caches_follow(&h->caches, r);
    publish(h, r);

    free(h->same_folder_run);
    findings_free(&h->memory.oom_finding);
    arena_free(&h->disk.memory);
}

const watcher health_watcher = {sizeof(health), poll, finish};
