/* Stores what a report needs of this machine, and leaves the report of a build that went wrong. */
#include "core/base/path.h"
#include "core/checks/toolchain/project_version.h"
#include "core/diagnose/look/look.h"
#include "core/report/command.h"
#include "core/report/copy.h"
#include "core/report/steps/links.h"
#include "core/report/versions/isolation.h"
#include "core/report/writer.h"
#include "core/source/pin.h"

/* The other watchers of its thread must not wait for it. */
enum { POLL_SHARE_MS = 30 };
/* How much of the search for secrets a reader may have to do again. */
enum { UNPUBLISHED_BYTES = 32 * 1024 * 1024 };
/* A look that took this long, and ended only just before the run was seen to, is not taken again. */
enum { SLOW_LOOK_MS = 400, JUST_BEFORE_MS = 500 };

typedef struct {
    diagnoser *reader;
    leak_search leaks;
    isolated_packages isolated;
    size_t published_leaks;
    uint64_t published_bytes;
    bool published_failure;
    bool has_looked;
    int64_t look_lasts_until_ms;
    size_t failures_tried; /* how many steps had failed when a cause was last sought */
} report_state;

static void publish(report_state *s, run *r, bool with_context)
{
    cJSON *json = cJSON_CreateObject();
    leaks_to_json(&s->leaks, json);
    isolation_to_json(&s->isolated, json);
    if (with_context) {
        const secret_context secrets = leaks_context(&s->leaks);
        configuration_to_json(r, &secrets, json);
        cmake_recipe_to_json(r, &secrets, json);
        links_to_json(r, json);
        last_good_to_json(r, json);
        project_version_to_json(r, json_text(json, "build_dir"), json);
    }
    s->published_leaks = s->leaks.places.count;
    s->published_bytes = s->leaks.searched_bytes;
    run_publish(r, DOCUMENT_REPORT, json);
}

/* Looks at the machine for the root cause, and concludes again with what that shows. */
static void conclude_by_looking(report_state *s, run *r, diagnosis *found)
{
    diagnoser_conclude(s->reader, r, found);
    if (!found->causes.count ||
        (os_now_ms() < s->look_lasts_until_ms && looks_are_about(r, &found->causes.items[0]))) {
        return;
    }

    const int64_t start_ms = work_clock_ms();
    looks_take(r, &found->causes.items[0]);
    if (work_clock_ms() - start_ms >= SLOW_LOOK_MS && pin_is_scanned(r)) {
        s->look_lasts_until_ms = os_now_ms() + JUST_BEFORE_MS;
    }
    diagnoser_conclude(s->reader, r, found);
    s->has_looked = true;
}

/* The log is read as it grows, so that the build's end is not kept waiting for all of it. */
static void poll_report(void *state, run *r)
{
    report_state *s = state;
    if (!s->reader) {
        buf ignored = {0};
        s->reader = diagnoser_new(false, &ignored);
        buf_free(&ignored);
    }

    leaks_load_given(&s->leaks, r);
    leaks_store_prints(&s->leaks, r);
    const bool has_new_packages = isolation_watch(&s->isolated, r);
    const int64_t until = os_now_ms() + POLL_SHARE_MS;
    while ((diagnoser_read(s->reader, r) || leaks_search(&s->leaks, r)) && os_now_ms() < until) {
    }

    /* A report may be asked for long before the last steps end. */
    const bool has_failure = r->model.failed.count > 0;
    const bool has_changed = has_new_packages || s->leaks.places.count != s->published_leaks ||
                             has_failure != s->published_failure ||
                             s->leaks.searched_bytes > s->published_bytes + UNPUBLISHED_BYTES;
    if (r->state == RUN_RUNNING && has_changed) {
        s->published_failure = has_failure;
        publish(s, r, has_failure);
    }
    if (r->state == RUN_RUNNING && r->model.failed.count > s->failures_tried && !s->has_looked &&
        !diagnoser_read(s->reader, r)) {
        diagnosis found = {0};
        s->failures_tried = r->model.failed.count;
        conclude_by_looking(s, r, &found);
        if (s->has_looked) {
            publish(s, r, true);
        }
        diagnosis_free(&found);
    }
}

static void finish_report(void *state, run *r)
{
    report_state *s = state;
    diagnosis found = {0};
    os_file_info info;
    leaks_load_given(&s->leaks, r);
    leaks_store_prints(&s->leaks, r);
    while (diagnoser_read(s->reader, r)) {
    }
    conclude_by_looking(s, r, &found);

    const bool went_wrong = r->state == RUN_FAILED || found.causes.count || report_check_error(r);
    /* An earlier run's report must not be mistaken for this one's. */
    const bool needs_copy =
        r->meta.report_copy && (went_wrong || (os_stat(r->meta.report_copy, &info) && !info.is_stream));

    /* A good build does not wait for the search. A later reader can finish it. */
    while ((went_wrong || needs_copy) && leaks_search(&s->leaks, r)) {
    }
    publish(s, r, true);

    bug_report *made =
        went_wrong || needs_copy ? report_new(r, &found, (report_options){.search = &s->leaks}) : NULL;
    buf text = {0};
    if (went_wrong) {
        char *path = path_join(r->dir, RUN_FILE_REPORT);
        report_add_markdown(made, &text);
        os_replace_file(path, buf_slice(&text));
        free(path);
    }

    buf_clear(&text);
    if (needs_copy && !report_write_copy(made, r->meta.report_copy, &text)) {
        const cJSON *stored = r->documents[DOCUMENT_REPORT].json;
        cJSON *json = stored ? cJSON_Duplicate(stored, true) : cJSON_CreateObject();
        json_add_text(json, "copy_error", buf_text(&text));
        run_publish(r, DOCUMENT_REPORT, json);
    }

    buf_free(&text);
    report_free(made);
    diagnosis_free(&found);
    diagnoser_free(s->reader);
    leaks_free(&s->leaks);
    isolation_free(&s->isolated);
}

const watcher report_watcher = {sizeof(report_state), poll_report, finish_report};
