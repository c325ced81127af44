/* Stores what a report needs of this machine, and leaves the report of a build that went wrong. */
#include "core/inspect/watcher.h"

#include "core/report/leaks.h"
#include "core/report/writer.h"
#include "core/util/path.h"

/* The other watchers of its thread must not wait for it. */
enum { POLL_SHARE_MS = 30 };

typedef struct {
    diagnoser *reader;
    leak_search leaks;
    size_t published_leaks;
    bool published_failure;
} report_state;

static void publish(report_state *s, run *r, bool with_surroundings)
{
    cJSON *json = cJSON_CreateObject();
    leaks_to_json(&s->leaks, json);
    if (with_surroundings) {
        configuration_to_json(r, json);
        history_to_json(r, json);
    }
    s->published_leaks = s->leaks.found.count;
    run_publish(r, DOCUMENT_REPORT, json);
}

static bool read_some(report_state *s, const run *r)
{
    const bool has_more = leaks_search(&s->leaks, r);
    return diagnoser_read(s->reader, r) || has_more;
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
    for (const int64_t until = os_now_ms() + POLL_SHARE_MS; read_some(s, r) && os_now_ms() < until;) {
    }
    /* A report may be asked for long before the last steps end. */
    const bool has_failure = r->model.failed.count > 0;
    if (r->state == RUN_RUNNING &&
        (s->leaks.found.count != s->published_leaks || has_failure != s->published_failure)) {
        s->published_failure = has_failure;
        publish(s, r, has_failure);
    }
}

static bool has_failed_audit(const run *r)
{
    findings audited = {0};
    findings_add_json(&audited, r->documents[DOCUMENT_AUDIT].json);
    const bool has_failed = findings_count(&audited, LEVEL_ERROR) > 0;
    findings_free(&audited);
    return has_failed;
}

static void write_copy(run *r, slice markdown)
{
    const slice path = slice_of(r->meta.report_copy);
    char *dir = slice_copy(path_folder(path));
    buf error = {0};
    os_make_dirs(dir, NULL);
    if (!report_save(r->meta.report_copy, markdown, &error)) {
        const cJSON *stored = r->documents[DOCUMENT_REPORT].json;
        cJSON *json = stored ? cJSON_Duplicate(stored, true) : cJSON_CreateObject();
        json_add_text(json, "copy_error", buf_text(&error));
        run_publish(r, DOCUMENT_REPORT, json);
    }
    buf_free(&error);
    free(dir);
}

const char *report_copy_error(const run *r)
{
    return json_text(r->documents[DOCUMENT_REPORT].json, "copy_error");
}

static void finish_report(void *state, run *r)
{
    report_state *s = state;
    diagnosis found = {0};
    os_file_info info;
    while (read_some(s, r)) {
    }
    leaks_search_patch(&s->leaks, r);
    diagnoser_conclude(s->reader, r, &found);
    const bool went_wrong =
        r->state == RUN_FAILED || found.causes.count || has_failed_audit(r) || run_strict_error(r);
    /* An earlier run's report must not pass for this one's. */
    const bool needs_copy =
        r->meta.report_copy && (went_wrong || (os_stat(r->meta.report_copy, &info) && !info.is_stream));
    publish(s, r, true);
    if (went_wrong || needs_copy) {
        bug_report *made = report_new(r, &found, (report_options){0});
        char *path = path_join(r->dir, RUN_FILE_REPORT);
        buf markdown = {0};
        report_add_markdown(made, &markdown);
        if (went_wrong) {
            os_replace_file(path, buf_slice(&markdown));
        }
        if (needs_copy) {
            write_copy(r, buf_slice(&markdown));
        }
        buf_free(&markdown);
        free(path);
        report_free(made);
    }
    diagnosis_free(&found);
    diagnoser_free(s->reader);
    leaks_free(&s->leaks);
}

const watcher report_watcher = {sizeof(report_state), poll_report, finish_report};
