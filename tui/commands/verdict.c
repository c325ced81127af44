/* The few lines that stay in the scrollback. */
#include "tui/commands/commands.h"

#include "core/diagnose/diagnose.h"
#include "core/health/health.h"
#include "core/log/excerpt.h"
#include "core/record/keeper.h"
#include "core/report/report.h"
#include "core/util/format.h"
#include "core/util/path.h"

#include <inttypes.h>
#include <string.h>

enum { STEPS_NAMED = 5, STEPS_QUOTED = 2, LINES_QUOTED = 15, LINES_SEARCHED = 100 };

void verdict_add_summary(const run *r, buf *out)
{
    const run_progress progress = model_progress(&r->model, false);
    buf_puts(out, run_state_name(r->state));
    if (r->state == RUN_FAILED) {
        buf_printf(out, " (%s)", format_exit(run_exit_code(r)).text);
    }
    buf_printf(out, r->state == RUN_RUNNING ? " for %s" : " after %s",
               format_duration(run_elapsed_ms(r)).text);
    if (progress.total > 0) {
        buf_printf(out, ", %" PRId64 "/%" PRId64 " steps", progress.finished, progress.total);
    } else if (progress.total == 0) {
        buf_puts(out, ", no work to do");
    } else if (progress.finished) {
        buf_printf(out, ", %" PRId64 " steps finished", progress.finished);
    }
    if (r->model.failed.count) {
        buf_printf(out, ", %zu failed", r->model.failed.count);
    }
    if (r->model.warnings) {
        buf_printf(out, ", %" PRId64 " warning%s", r->model.warnings, r->model.warnings == 1 ? "" : "s");
    }
}

/* In the whole log, an early error may be a probe's, so only its end is looked at. */
static void quote(log_source source, bool is_whole_log)
{
    log_lines lines = {.source = source};
    pattern *errors = pattern_new_errors();
    buf text = {0};
    uint64_t at =
        excerpt_start(&lines, errors, is_whole_log ? lines_tail(&lines, LINES_SEARCHED) : 0, LINES_QUOTED);
    buf_puts(&text, at ? "  ...\n" : "");
    for (int i = 0; i < LINES_QUOTED && at < source.size; i++) {
        const log_line line = lines_read(&lines, at);
        buf_puts(&text, "  ");
        text_add_printable(&text,
                           slice_head(line.text, line.folded_bytes ? LINES_FOLD_BYTES / 5 : line.text.size),
                           source.charset);
        buf_puts(&text, line.folded_bytes ? " ...\n" : "\n");
        at = line.next;
    }
    buf_puts(&text, at < source.size ? "  ...\n" : "");
    os_print(OS_STDERR, buf_slice(&text));
    buf_free(&text);
    pattern_free(errors);
    lines_free(&lines);
}

static void say_failures(const run *r, bool with_output)
{
    const index_list *failed = &r->model.failed;
    bool quoted = false;
    for (size_t i = 0; i < MIN_OF(failed->count, STEPS_NAMED); i++) {
        const run_step *step = &r->model.steps.items[failed->items[i]];
        say(step->exit_code == UNKNOWN ? "failed step: %s" : "failed step: %s (%s)", step->name,
            format_exit(step->exit_code).text);
        if (with_output && i < STEPS_QUOTED && step_output_size(step)) {
            quote(run_step_output(r, failed->items[i]), false);
            quoted = true;
        }
    }
    if (with_output && failed->count > STEPS_QUOTED) {
        say("`buildsitter log --step OUTPUT` prints any step's output");
    }
    if (with_output && !quoted && r->state == RUN_FAILED && r->output_size) {
        say("from the output:");
        quote(run_output(r), true);
    }
}

static void say_lines(const char *first, const char *others, const char *text)
{
    for (slice rest = slice_of(text); rest.size; first = others) {
        const slice line = slice_split(&rest, '\n');
        say("%s%.*s", first, (int)line.size, line.data);
    }
}

void verdict_say_findings(const findings *found)
{
    for (finding_level level = LEVEL_WARNING; level <= LEVEL_ERROR; level++) {
        for (size_t i = 0; i < found->list.count; i++) {
            const finding *one = &found->list.items[i];
            if (one->level == level) {
                say("%s%s: %s", one->provisional ? "provisional " : "", finding_level_name(level),
                    one->summary);
                say_lines("  fix: ", "       ", one->fix);
            }
        }
    }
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

/* The findings have just been printed, each with its fix. */
static void add_unsaid(const findings *found, slice advice, buf *out)
{
    bool follows_fix = false;
    while (advice.size) {
        const slice line = slice_split(&advice, '\n');
        const bool is_fix = slice_starts(line, "  ") && is_in_a_fix(found, slice_from(line, 2));
        if (!is_fix || !follows_fix) {
            buf_add(out, is_fix ? slice_of("  (the fix is above)") : line);
            buf_puts(out, advice.size ? "\n" : "");
        }
        follows_fix = is_fix;
    }
}

static void say_root(const run *r, const cause *root)
{
    enum { LONGEST_EVIDENCE = 400, ADVICE_WIDTH = 80 - sizeof "buildsitter: " };
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *one = &r->findings.list.items[i];
        if (one->level >= LEVEL_WARNING && one->fix && strcmp(one->summary, root->title) == 0) {
            say("cause: %s; the fix is above", root->title);
            return;
        }
    }
    const slice evidence = slice_trim(slice_of(root->evidence));
    say("cause: %s%s", root->title, root->is_inferred ? " (inferred)" : "");
    say("  %.*s%s", (int)MIN_OF(evidence.size, LONGEST_EVIDENCE), evidence.data,
        evidence.size > LONGEST_EVIDENCE ? " ..." : "");
    buf advice = {0};
    buf unsaid = {0};
    add_unsaid(&r->findings, slice_of(root->advice), &unsaid);
    add_advice(&advice, buf_text(&unsaid), os_is_terminal(OS_STDERR) ? ADVICE_WIDTH : INT32_MAX);
    say_lines("", "", buf_text(&advice));
    buf_free(&advice);
    buf_free(&unsaid);
}

/* The inspector leaves a report for each run that has a cause, so the log of a clean one is not read again.
 * Returns whether there is a cause. */
static bool say_cause(const run *r)
{
    char *report = path_join(r->dir, RUN_FILE_REPORT);
    os_file_info info;
    const bool has_report = os_stat(report, &info);
    diagnosis found = {0};
    buf error = {0};
    if ((has_report || r->state == RUN_FAILED) && !r->keeper.start_error[0]) {
        diagnose_run(r, &found, &error);
    }
    say_lines("", "", buf_text(&error));
    say_lines("", "", r->keeper.start_error[0] ? diagnose_missing_shell(slice_of(r->meta.argv[0])) : NULL);
    const bool has_cause = found.causes.count > 0;
    if (has_cause) {
        say_root(r, &found.causes.items[0]);
    }
    if (report_copy_error(r)) {
        say("--report: %s", report_copy_error(r));
    }
    if (has_report) {
        const bool has_copy =
            r->meta.report_copy && !report_copy_error(r) && os_stat(r->meta.report_copy, &info);
        say("report: %s", has_copy ? r->meta.report_copy : report);
    }
    diagnosis_free(&found);
    buf_free(&error);
    free(report);
    return has_cause;
}

int32_t verdict_status(const run *r)
{
    return r->state == RUN_LOST || run_strict_error(r) ? OWN_FAILURE : os_exit_status(run_exit_code(r));
}

void verdict_say(const run *r, bool with_output)
{
    buf text = {0};
    say_failures(r, with_output);
    run_add_notices(r, &text);
    health_add_cache_summary(r, &text);
    say_lines("", "", buf_text(&text));
    verdict_say_findings(&r->findings);
    const bool has_cause = r->state != RUN_RUNNING && say_cause(r);
    if (run_strict_error(r)) {
        say("--strict %s the build: %s", r->state == RUN_CANCELLED ? "stopped" : "fails",
            run_strict_error(r)->summary);
    }
    buf_clear(&text);
    verdict_add_summary(r, &text);
    say("%s", buf_text(&text));
    if (r->state == RUN_RUNNING) {
        say("the build goes on; watch it with `buildsitter open %s`", r->meta.id);
    } else if (r->state == RUN_SUCCEEDED && has_cause) {
        say("but something went wrong: see the cause above, or `buildsitter open %s`", r->meta.id);
    } else if (r->state != RUN_SUCCEEDED && !r->keeper.start_error[0]) {
        say("look again with `buildsitter open %s`", r->meta.id);
    }
    buf_free(&text);
}
