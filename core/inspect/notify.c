#include "core/inspect/notify.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/diagnose/diagnose.h"
#include "core/formats/env_setting.h"
#include "core/report/leaks.h"
#include "core/run/watcher.h"
#include "core/secrets/command.h"
#include "core/text/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LIMIT_SECONDS = 30, MOST_SECONDS = 3600, EXIT_PATIENCE_MS = 1000, LONGEST_VALUE = 1000 };
enum { AT_LOW_MEMORY, AT_LOW_DISK, AT_STALL, AT_CHECK, AT_FAILURE, AT_END, CALL_COUNT };

/* One run of the command, on a thread of its own. */
typedef struct {
    os_event *ended; /* NULL if it was not called for */
    os_event *after;
    char *line;
    char *dir;
    variables env;
    int64_t status;
    buf output;
} call;

/* They outlive the watcher, and an inspector has one run. */
static call calls[CALL_COUNT];
static os_event *latest_ended;
static bool fault_is_told;

void notify_add_value(buf *out, slice text, bool for_cmd)
{
    static const char special[] = "()\"&|<>^%!";
    static const char harmless[] = "[]'_______";
    const size_t start = out->size;
    text_add_printable(out, slice_head(text, LONGEST_VALUE), NULL);
    for (size_t i = start; for_cmd && i < out->size; i++) {
        const char *found = strchr(special, out->data[i]);
        if (found) {
            out->data[i] = harmless[found - special];
        }
    }
}

static void set_plain(variables *env, const char *name, const char *value)
{
    variables_set(env, slice_of(name), slice_of(value));
}

/* It may well be sent to a chat. It is redacted before it is cut, and again as it is sent. */
static void set_text(variables *env, const secret_context *secrets, const char *name, const char *text)
{
    buf room = {0};
    buf safe = {0};
    buf value = {0};
    redact_text(secrets, &safe, text_strip(slice_of(text), NULL, &room));
    notify_add_value(&value, buf_slice(&safe), os_is_windows());
    buf_clear(&safe);
    redact_text(secrets, &safe, buf_slice(&value));
    set_plain(env, name, buf_text(&safe));
    buf_free(&value);
    buf_free(&safe);
    buf_free(&room);
}

static void set_count(variables *env, const char *name, int64_t count)
{
    char text[32] = "";
    if (count != UNKNOWN) {
        snprintf(text, sizeof text, "%" PRId64, count);
    }
    variables_set(env, slice_of(name), slice_of(text));
}

static void set_story(variables *env, const run *r, bool is_end, const finding *warning)
{
    const char *step = r->model.failed.count ? r->model.steps.items[r->model.failed.items[0]].name : NULL;
    diagnosis found = {0};
    buf text = {0};
    leak_search search = {0};
    leaks_look_outside(&search, r);
    if (step || r->state == RUN_FAILED) {
        diagnose_run(r, &found, &text);
        leaks_conclude(&search, r);
    }
    const secret_context secrets = leaks_context(&search);
    set_text(env, &secrets, "BUILDSITTER_STEP", step);
    set_text(env, &secrets, "BUILDSITTER_CAUSE", found.causes.count ? found.causes.items[0].title : NULL);
    buf_clear(&text);
    buf_add(&text, path_base(slice_of(run_source_dir(r))));
    buf_printf(&text, ": %s %s after %s", is_end || warning ? "build" : step,
               warning  ? "in trouble"
               : is_end ? run_state_name(r->state)
                        : "failed",
               format_duration(run_elapsed_ms(r)).text);
    const finding *error = findings_certain_error(&r->findings);
    if (warning) {
        buf_printf(&text, ": %s", warning->summary);
    } else if (found.causes.count) {
        buf_printf(&text, ": %s", found.causes.items[0].title);
    } else if (error) {
        buf_printf(&text, "%s %s", r->state == RUN_SUCCEEDED ? ", but" : ":", error->summary);
    }
    set_text(env, &secrets, "BUILDSITTER_SUMMARY", buf_text(&text));
    buf_clear(&text);
    meta_add_command(&r->meta, &text);
    set_text(env, &secrets, "BUILDSITTER_COMMAND", buf_text(&text));
    buf_free(&text);
    leaks_free(&search);
    diagnosis_free(&found);
}

static void set_facts(variables *env, const run *r, bool is_end, const finding *warning)
{
    const run_progress progress = model_progress(&r->model, false);
    char *report = path_join(r->dir, RUN_FILE_REPORT);
    os_file_info info;
    os_environment(env);
    set_plain(env, "BUILDSITTER_EVENT", warning ? "warning" : is_end ? "end" : "failure");
    set_plain(env, "BUILDSITTER_CHECK", warning ? warning->id : NULL);
    set_plain(env, "BUILDSITTER_STATE", run_state_name(r->state));
    set_count(env, "BUILDSITTER_EXIT_CODE", run_exit_code(r));
    set_count(env, "BUILDSITTER_ELAPSED_SECONDS", run_elapsed_ms(r) / 1000);
    set_count(env, "BUILDSITTER_FINISHED", progress.finished);
    set_count(env, "BUILDSITTER_TOTAL", progress.total);
    set_count(env, "BUILDSITTER_FAILED", (int64_t)r->model.failed.count);
    set_plain(env, "BUILDSITTER_RUN", r->meta.id);
    set_plain(env, "BUILDSITTER_RUN_DIR", r->dir);
    set_plain(env, "BUILDSITTER_REPORT", os_stat(report, &info) ? report : NULL);
    set_story(env, r, is_end, warning);
    free(report);
}

static int32_t limit_seconds(void)
{
    const int64_t seconds = setting_number("BUILDSITTER_NOTIFY_SECONDS", LIMIT_SECONDS);
    return (int32_t)MIN_OF(MAX_OF(seconds, 1), MOST_SECONDS);
}

static void await(os_event *happened)
{
    while (happened && !os_event_await(happened, EXIT_PATIENCE_MS)) {
    }
}

static void make_call(void *context)
{
    call *c = context;
    const char *const posix[] = {"/bin/sh", "-c", c->line, NULL};
    const char *const windows[] = {
        os_env("ComSpec") ? os_env("ComSpec") : "cmd.exe", "/d", "/s", "/c", c->line, NULL};
    os_file_info info;
    await(c->after);
    const os_command command = {os_is_windows() ? windows : posix, os_stat(c->dir, &info) ? c->dir : NULL,
                                &c->env, limit_seconds() * 1000, .verbatim = true};
    c->status = os_run(&command, &c->output);
    os_event_set(c->ended);
}

/* The calls run one after another, so the end is always told last. */
static void start_call(size_t which, const run *r, const finding *warning)
{
    call *c = &calls[which];
    buf line = {0};
    buf_printf(&line, os_is_windows() ? "\"%s\"" : "%s", r->meta.notify);
    *c = (call){os_event_new(), latest_ended, buf_release(&line), mem_strdup(r->meta.cwd), .status = 0};
    latest_ended = c->ended;
    set_facts(&c->env, r, which == AT_END, warning);
    if (!os_start_thread(make_call, c)) {
        make_call(c);
    }
}

/* A notifier may print an address or a token that only it knows. */
static void add_output(buf *out, slice output)
{
    known_secrets own = {0};
    buf room = {0};
    buf safe = {0};
    const slice text = text_strip(slice_trim(output), NULL, &room);
    command_learn_notifier(&own, text);
    redact_text(&(secret_context){.known = &own}, &safe, text);
    buf_add(out, slice_head(buf_slice(&safe), LONGEST_VALUE));
    buf_free(&safe);
    buf_free(&room);
    known_free(&own);
}

static void tell_fault(const call *c, run *r)
{
    cJSON *document = cJSON_Duplicate(r->documents[DOCUMENT_HEALTH].json, true);
    findings found = {0};
    buf summary = {0};
    buf said = {0};
    add_output(&said, buf_slice(&c->output));
    if (c->status == OS_TIMED_OUT) {
        buf_printf(&summary, "the --notify command was ended after %d s", (int)limit_seconds());
    } else {
        slice lines = buf_slice(&said);
        buf_printf(&summary, "the --notify command failed (%s)%s",
                   c->status == OS_NOT_STARTED ? "not started" : format_exit(c->status).text,
                   lines.size ? ": " : "");
        buf_add(&summary, slice_trim(slice_split(&lines, '\n')));
    }
    findings_add_json(&found, document);
    findings_add(&found,
                 (finding){NOTIFY_CHECK_ID, LEVEL_WARNING, buf_text(&summary), buf_text(&said), NULL, false});
    document = document ? document : cJSON_CreateObject();
    cJSON_DeleteItemFromObject(document, "checks");
    findings_to_json(&found, document);
    run_publish(r, DOCUMENT_HEALTH, document);
    findings_free(&found);
    buf_free(&said);
    buf_free(&summary);
}

static void tell_first_fault(run *r)
{
    for (size_t i = 0; i < CALL_COUNT && !fault_is_told; i++) {
        if (calls[i].ended && os_event_await(calls[i].ended, 0) && calls[i].status != 0) {
            tell_fault(&calls[i], r);
            fault_is_told = true;
        }
    }
}

static void poll(void *state, run *r)
{
    (void)state;
    if (r->meta.notify && r->model.failed.count && !calls[AT_FAILURE].ended) {
        start_call(AT_FAILURE, r, NULL);
    }
    if (!r->meta.notify || !r->meta.notifies_warnings || r->state != RUN_RUNNING) {
        return;
    }
    const finding *const warnings[] = {[AT_LOW_MEMORY] = findings_get(&r->findings, "memory-low"),
                                       [AT_LOW_DISK] = findings_get(&r->findings, "disk-low"),
                                       [AT_STALL] = findings_get(&r->findings, "stalled"),
                                       [AT_CHECK] = findings_certain_error(&r->findings)};
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        if (warnings[i] && !calls[i].ended) {
            start_call(i, r, warnings[i]);
        }
    }
}

/* `run` waits for this, and CI may end all that is left once `run` has, so a quick command is waited for. */
static void finish(void *state, run *r)
{
    if (r->meta.notify) {
        poll(state, r);
        start_call(AT_END, r, NULL);
        os_event_await(calls[AT_END].ended, EXIT_PATIENCE_MS);
        tell_first_fault(r);
    }
}

void notify_linger(run *r)
{
    await(calls[AT_END].ended);
    tell_first_fault(r);
}

const watcher notify_watcher = {1, poll, finish};
