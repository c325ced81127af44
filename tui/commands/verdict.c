/* The few lines that stay in the scrollback. */
#include "tui/commands/commands.h"

#include "core/diagnose/headline.h"
#include "core/diagnose/look/look.h"
#include "core/health/health.h"
#include "core/parse/severity.h"
#include "core/record/keeper.h"
#include "core/report/copy.h"
#include "core/run/handover.h"

#define PREFIX "buildsitter: "

enum { STEPS_NAMED = 5, STEPS_QUOTED = 2, LINES_QUOTED = 15, LINES_SEARCHED = 100 };

/* The lines are put together first and then redacted as they will show, since they end up in a CI job's log
 * and in what people paste. */
typedef struct {
    buf text;
    leak_search leaks;
} last_lines;

PRINTF_LIKE(2, 3) static void tell(last_lines *v, const char *format, ...)
{
    buf message = {0};
    BUF_PRINTF_REST(&message, format);
    add_line(&v->text, PREFIX "%s", temp_take(&message));
}

static slice redacted(const last_lines *v, slice text)
{
    const secret_context secrets = leaks_context(&v->leaks);
    buf safe = {0};
    redact_text(&secrets, &safe, text);
    return slice_of(temp_take(&safe));
}

/* Frees it. */
static void print_verdict(last_lines *v)
{
    os_print(OS_STDERR, redacted(v, slice_of(temp_take(&v->text))));
    leaks_free(&v->leaks);
}

/* It redacts before it cuts, because half of a secret would not be recognised. */
static const char *start_of(const last_lines *v, slice line, size_t longest)
{
    buf printable = {0};
    buf start = {0};
    text_add_printable(&printable, line, NULL);
    headline_add_cut(&start, redacted(v, slice_of(temp_take(&printable))), longest);
    return temp_take(&start);
}

const char *verdict_summary(const run *r)
{
    const run_progress progress = model_progress(&r->model, false);
    buf out = {0};
    buf_puts(&out, run_state_name(r->state));
    if (r->state == RUN_FAILED) {
        buf_printf(&out, " (%s)", format_exit(run_exit_code(r)).text);
    }
    buf_printf(&out, r->state == RUN_RUNNING ? " for %s" : " after %s",
               format_duration(run_elapsed_ms(r)).text);

    if (progress.total > 0) {
        buf_printf(&out, ", %" PRId64 "/%" PRId64 " steps", progress.finished, progress.total);
    } else if (progress.total == 0) {
        buf_puts(&out, ", no work to do");
    } else if (progress.finished) {
        buf_printf(&out, ", %" PRId64 " steps finished", progress.finished);
    }
    if (r->model.failed.count) {
        buf_printf(&out, ", %zu failed", r->model.failed.count);
    }
    if (r->model.warnings) {
        buf_printf(&out, ", %s", temp_count((uint64_t)r->model.warnings, "warning"));
    }
    return temp_take(&out);
}

/* In the whole log, an early error may be a probe's, so only its end is looked at. */
static void quote(last_lines *v, log_source source, bool is_whole_log)
{
    log_lines lines = {.source = source};
    uint64_t at =
        severity_excerpt_start(&lines, is_whole_log ? lines_tail(&lines, LINES_SEARCHED) : 0, LINES_QUOTED);

    buf_puts(&v->text, at ? "  ...\n" : "");
    for (int i = 0; i < LINES_QUOTED && at < source.size; i++) {
        const log_line line = lines_read(&lines, at);
        buf printable = {0};
        text_add_printable(&printable, line.text, source.charset);
        const char *text = temp_take(&printable);
        buf_printf(&v->text, "  %s\n",
                   line.folded_bytes ? start_of(v, slice_of(text), LINES_FOLD_BYTES / 5) : text);
        at = line.next;
    }
    buf_puts(&v->text, at < source.size ? "  ...\n" : "");
    lines_free(&lines);
}

static void tell_failures(last_lines *v, const run *r, bool with_output)
{
    const index_list *failed = &r->model.failed;
    bool quoted = false;
    for (size_t i = 0; i < MIN_OF(failed->count, STEPS_NAMED); i++) {
        const run_step *step = &r->model.steps.items[failed->items[i]];
        tell(v, step->exit_code == UNKNOWN ? "failed step: %s" : "failed step: %s (%s)", step->name,
             format_exit(step->exit_code).text);
        if (with_output && i < STEPS_QUOTED && step_output_size(step)) {
            quote(v, run_step_output(r, failed->items[i]), false);
            quoted = true;
        }
    }

    if (with_output && failed->count > STEPS_QUOTED) {
        tell(v, "`buildsitter log --step OUTPUT` prints any step's output");
    }
    if (with_output && !quoted && r->state == RUN_FAILED && r->output_size) {
        tell(v, "from the output:");
        quote(v, run_output(r), true);
    }
}

static void tell_finding(last_lines *v, const finding *one, const char *earlier_fix)
{
    tell(v, "%s%s: %s", one->provisional ? "provisional " : "", finding_level_name(one->level), one->summary);
    if (finding_compares_folder(one) && !early_findings_have_told(one)) {
        add_prefixed_lines(&v->text, PREFIX "  ", one->evidence);
    }
    if (finding_compares_folder(one) && one->fix && slice_is(slice_of(earlier_fix), one->fix)) {
        tell(v, "  The fix above applies this too.");
    } else {
        add_fix_lines(&v->text, PREFIX "  ", one->fix);
    }
}

static void tell_findings(last_lines *v, const findings *found)
{
    const char *fix = NULL;
    for (finding_level level = LEVEL_WARNING; level <= LEVEL_ERROR; level++) {
        for (size_t i = 0; i < found->list.count; i++) {
            const finding *one = &found->list.items[i];
            if (one->level == level) {
                tell_finding(v, one, fix);
                fix = one->fix;
            }
        }
    }
}

void verdict_say_findings(const findings *found, const run *r)
{
    last_lines v = {0};
    if (r) {
        leaks_load_given(&v.leaks, r);
    }
    tell_findings(&v, found);
    print_verdict(&v);
}

static bool is_in_a_fix(const findings *found, slice line)
{
    for (size_t i = 0; i < found->list.count; i++) {
        const finding *one = &found->list.items[i];
        for (slice rest = slice_of(one->level >= LEVEL_WARNING ? one->fix : NULL); rest.size;) {
            if (slice_equal(slice_split(&rest, '\n'), line)) {
                return true;
            }
        }
    }
    return false;
}

/* Leaves out the fixes of the findings, which have just been printed. */
static slice without_fixes(const findings *found, slice advice)
{
    buf out = {0};
    bool follows_fix = false;
    while (advice.size) {
        const slice line = slice_split(&advice, '\n');
        const bool is_fix = slice_starts(line, "  ") && is_in_a_fix(found, slice_from(line, 2));
        if (!is_fix || !follows_fix) {
            buf_add(&out, is_fix ? slice_of("  (the fix is above)") : line);
            buf_puts(&out, advice.size ? "\n" : "");
        }
        follows_fix = is_fix;
    }
    return slice_of(temp_take(&out));
}

static void tell_headline(last_lines *v, const cause *root)
{
    enum { LONGEST_EVIDENCE = 400 };
    const char *label = root->is_title_inferred ? "cause (inferred):" : "cause:";
    const slice title = slice_of(root->title);
    const size_t start = headline_wrapped_start(root);
    if (start == SLICE_NOT_FOUND) {
        tell(v, "%s %s", label, start_of(v, title, LONGEST_HEADLINE));
    } else {
        /* A paragraph goes under its place, as CMake prints it. */
        tell(v, "%s%s%.*s", label, start ? " " : "", (int)slice_trim(slice_head(title, start)).size,
             title.data);
        tell(v, "  %s", start_of(v, slice_from(title, start), LONGEST_HEADLINE));
    }

    if (!headline_is_message(root) && !headline_has_evidence(root)) {
        tell(v, "  %s", start_of(v, headline_tool_words(root), LONGEST_EVIDENCE));
    } else if (headline_rest(root).size && !root->advice[0]) {
        tell(v, "  %s", start_of(v, headline_rest(root), LONGEST_EVIDENCE));
    }
}

static void tell_root(last_lines *v, const run *r, const cause *root)
{
    enum { ADVICE_WIDTH = 80 - sizeof PREFIX };
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *one = &r->findings.list.items[i];
        if (one->level >= LEVEL_WARNING && one->fix && strcmp(one->summary, root->title) == 0) {
            tell(v, "cause: %s; the fix is above", root->title);
            return;
        }
    }

    const slice advice = redacted(v, without_fixes(&r->findings, slice_of(root->advice)));
    tell_headline(v, root);
    add_advice(&v->text, PREFIX "  ", advice.data, os_is_terminal(OS_STDERR) ? ADVICE_WIDTH : INT32_MAX);
}

/* The inspector should have written the file of --report, and has not ended well. */
static void finish_copy(last_lines *v, const run *r, const diagnosis *found)
{
    buf error = {0};
    const bool is_absent = os_look(r->meta.report_copy).kind == OS_ABSENT;
    if (is_absent && r->state != RUN_FAILED) {
        return;
    }
    if (!is_absent && !report_copy_is_reserved(r)) {
        tell(v, "--report: %s may not be this build's; `buildsitter report %s` prints this build's report",
             r->meta.report_copy, r->meta.id);
        return;
    }

    bug_report *made = report_new(r, found, (report_options){.search = &v->leaks});
    if (report_write_copy(made, r->meta.report_copy, &error)) {
        tell(v, "report: %s", r->meta.report_copy);
    } else {
        tell(v, "--report: %s", temp_take(&error));
    }
    report_free(made);
}

/* The error itself is among the run's notices. */
static void tell_start_advice(last_lines *v, const run *r)
{
    add_prefixed_lines(&v->text, PREFIX, diagnose_missing_shell(slice_of(r->meta.argv[0])));

    buf seen = {0};
    looks_add_advice(r, &(cause){.place = PLACE_OF_START}, LOOK_FIRST, &seen);
    add_prefixed_lines(&v->text, PREFIX, buf_text(&seen));
    buf_free(&seen);
}

/* The inspector leaves a report for each run that has a cause, so the log of a clean one is not read again.
 * Returns whether there is a cause. */
static bool tell_cause(last_lines *v, const run *r)
{
    const char *report = temp_keep(path_join(r->dir, RUN_FILE_REPORT));
    os_file_info info;
    const bool has_report = os_stat(report, &info);
    diagnosis found = {0};
    buf error = {0};
    if ((has_report || r->state == RUN_FAILED) && !r->keeper.start_error[0]) {
        diagnose_run(r, &found, &error);
    }
    add_prefixed_lines(&v->text, PREFIX, temp_take(&error));
    if (r->keeper.start_error[0]) {
        tell_start_advice(v, r);
    }

    const bool has_cause = found.causes.count > 0;
    if (has_cause) {
        tell_root(v, r, &found.causes.items[0]);
    }

    if (report_copy_error(r)) {
        tell(v, "--report: %s", report_copy_error(r));
    }
    if (r->meta.report_copy && r->inspection != INSPECTION_DONE) {
        finish_copy(v, r, &found);
    } else if (has_report) {
        const bool has_copy =
            r->meta.report_copy && !report_copy_error(r) && os_stat(r->meta.report_copy, &info);
        tell(v, "report: %s", has_copy ? r->meta.report_copy : report);
    }

    diagnosis_free(&found);
    return has_cause;
}

int32_t verdict_status(const run *r)
{
    return r->state == RUN_LOST || run_strict_error(r) ? OWN_FAILURE : os_exit_status(run_exit_code(r));
}

void verdict_say(const run *r, bool with_output)
{
    last_lines v = {0};
    if (r->inspection == INSPECTION_BROKEN) {
        handover_discard_notify(r->dir);
    }
    leaks_load_given(&v.leaks, r);
    /* The summary of a good build quotes nothing, and need not wait for a search. */
    if (r->state == RUN_FAILED || r->model.failed.count ||
        (r->dir && run_has_file(r->dir, RUN_FILE_REPORT))) {
        leaks_conclude(&v.leaks, r);
    }

    tell_failures(&v, r, with_output);
    add_prefixed_lines(&v.text, PREFIX, temp_text_of(r, run_add_notices));
    add_prefixed_lines(&v.text, PREFIX, temp_text_of(r, health_add_cache_summary));
    tell_findings(&v, &r->findings);
    const bool has_cause = r->state != RUN_RUNNING && tell_cause(&v, r);
    if (run_strict_error(r)) {
        tell(&v, "--strict %s the build: %s", r->state == RUN_CANCELLED ? "stopped" : "fails",
             run_strict_error(r)->summary);
    }

    tell(&v, "%s", verdict_summary(r));
    if (r->state == RUN_RUNNING) {
        tell(&v, "the build goes on; watch it with `buildsitter open %s`", r->meta.id);
    } else if (r->state == RUN_SUCCEEDED && has_cause) {
        tell(&v, "but something went wrong: see the cause above, or `buildsitter open %s`", r->meta.id);
    } else if (r->state != RUN_SUCCEEDED && !r->keeper.start_error[0]) {
        tell(&v, "look again with `buildsitter open %s`", r->meta.id);
    }
    print_verdict(&v);
}
