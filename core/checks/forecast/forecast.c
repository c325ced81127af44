#include "core/checks/forecast/forecast.h"

#include "core/base/path.h"
#include "core/checks/forecast/survey.h"

#define USUAL_MANIFEST "build.ninja"

/* Ninja's log may be megabytes, and grows with every step. */
enum { LOG_REREAD_MS = 3000 };

bool forecast_folder(const char *build_dir, shell_kind shell, findings *found, buf *error)
{
    os_file_info info;
    survey s = {0};
    if (!os_stat_in(build_dir, USUAL_MANIFEST, &info)) {
        return true;
    }
    if (info.is_stream) {
        buf_printf(error, "%s: " USUAL_MANIFEST " is not a regular file", build_dir);
        return false;
    }

    const bool is_read = survey_folder(&s, build_dir, USUAL_MANIFEST, error);
    forecast_judge(&s, &(forecast_setting){.shell = shell}, found);
    survey_free(&s);
    return is_read;
}

typedef struct {
    survey survey;
    uint64_t manifest_stamp; /* these two stand for all that the survey, and the findings, were made from */
    uint64_t setting_stamp;
    uint64_t log_stamp;
    int64_t judged_ms;
    bool has_published;
} forecaster;

static uint64_t stamp_of(const char *dir, const char *name)
{
    os_file_info info;
    if (!os_stat_in(dir, name, &info) || info.is_stream) {
        return 0;
    }
    return (slice_hash(slice_of(dir)) ^ info.identity) + info.size * UINT64_C(1000003) +
           (uint64_t)info.mtime_ns;
}

/* A link or a `subst` drive gives a folder a second name. */
static bool is_same_folder(const char *a, const char *b)
{
    os_file_info first;
    os_file_info second;
    return slice_is(slice_of(a), b) || (os_identify(a, &first) && os_identify(b, &second) && first.identity &&
                                        first.identity == second.identity);
}

/* The latest of the outermost build tools, if it runs in this folder; else NO_INDEX. */
static uint32_t find_job(const run *r, const char *dir)
{
    for (size_t i = r->model.jobs.count; i > 0; i--) {
        const run_job *job = &r->model.jobs.items[i - 1];
        if (job->parent == NO_INDEX && job->dir[0]) {
            return is_same_folder(job->dir, dir) ? (uint32_t)(i - 1) : NO_INDEX;
        }
    }
    return NO_INDEX;
}

/* The recorder notes a job's graph once ninja has stopped regenerating it. */
static bool has_graph(const run *r, uint32_t job)
{
    for (size_t i = r->model.groups.count; i > 0; i--) {
        if (r->model.groups.items[i - 1].job == job) {
            return true;
        }
    }
    return false;
}

/* On other systems, a large manifest is read again only if there is a reason. */
static bool may_be_windows(const run *r, const char *dir)
{
    if (os_is_windows() || r->meta.build_dir) {
        return true;
    }
    origin from = origin_read(dir);
    buf_free(&from.dir);
    return from.os == ORIGIN_WINDOWS;
}

static void publish(forecaster *f, run *r, forecast_setting setting)
{
    findings found = {0};
    setting.shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX;
    shell_named(r->meta.shell, &setting.shell);
    forecast_judge(&f->survey, &setting, &found);
    f->has_published |= found.list.count > 0;
    if (f->has_published) {
        cJSON *document = cJSON_CreateObject();
        findings_to_json(&found, document);
        run_publish(r, DOCUMENT_FORECAST, document);
    }
    f->judged_ms = os_now_ms();
    findings_free(&found);
}

static void update(void *state, run *r)
{
    forecaster *f = state;
    const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    if (os_is_remote(dir) && !os_is_remote(r->meta.cwd) && !r->meta.build_dir) {
        return;
    }

    const uint32_t job = find_job(r, dir);
    const slice arguments = job != NO_INDEX ? r->model.jobs.items[job].arguments : slice_of(NULL);
    invocation call = invocation_parse(arguments);
    const uint64_t manifest_stamp = stamp_of(dir, call.file);
    if (manifest_stamp != f->manifest_stamp) {
        /* One that is half written, or that ninja will refuse too, gives no forecast. */
        buf error = {0};
        survey_free(&f->survey);
        if (manifest_stamp && may_be_windows(r, dir)) {
            survey_folder(&f->survey, dir, call.file, &error);
        }
        buf_free(&error);
        f->manifest_stamp = manifest_stamp;
    }

    const forecast_setting setting = {arguments.size ? &call : NULL,
                                      .provisional = !arguments.size || !has_graph(r, job)};
    const uint64_t setting_stamp = manifest_stamp + slice_hash(arguments) + setting.provisional;
    const uint64_t log_stamp = f->survey.manifest ? stamp_of(f->survey.manifest->log_dir, ".ninja_log") : 0;
    const bool is_due = r->state != RUN_RUNNING || os_now_ms() - f->judged_ms >= LOG_REREAD_MS;
    if (setting_stamp != f->setting_stamp || (log_stamp != f->log_stamp && is_due)) {
        f->setting_stamp = setting_stamp;
        f->log_stamp = log_stamp;
        publish(f, r, setting);
    }
    invocation_free(&call);
}

static void finish(void *state, run *r)
{
    update(state, r);
    survey_free(&((forecaster *)state)->survey);
}

const watcher forecast_watcher = {sizeof(forecaster), update, finish};
