/* What failed, the error, and the failing step. */
#include "core/report/writer.h"

#include "core/base/chars.h"
#include "core/base/format.h"
#include "core/base/path.h"
#include "core/text/lines.h"
#include "core/text/text.h"

#include <inttypes.h>

/* The error is never cut to make room, so together these must leave some. */
enum { LONGEST_ERROR = 24000, LONGEST_CONTEXT_SIDE = 3000, LONGEST_CONTEXT_LINE = 600 };
enum {
    LONGEST_OPEN_COMMAND = 700,
    LONGEST_COMMAND = 4 * 1024 * 1024,
    STEP_OUTPUT_LINES = 200,
    MOST_LISTED = 10
};

static void add_log_lines(buf *out, log_lines *lines, uint64_t at, size_t count)
{
    /* A line is read well past what shows of it, so that a secret at the cut is still known for one. */
    enum { LONGEST_READ = 32 * 1024 };
    buf room = {0};
    for (size_t i = 0; i < count && at < lines->source.size; i++) {
        const log_line line = lines_read(lines, at);
        const uint64_t size = line.text.size + line.folded_bytes;
        slice text = source_read(&lines->source, line.text_offset, (size_t)MIN_OF(size, LONGEST_READ), &room);
        while (size > LONGEST_READ && text.size && text.data[text.size - 1] != ' ') {
            text.size--;
        }
        text_add_printable(out, text, lines->source.charset);
        if (size > LONGEST_READ) {
            buf_printf(out, "[... %" PRIu64 " bytes cut ...]", size - text.size);
        }
        buf_putc(out, '\n');
        at = line.next;
    }
    buf_free(&room);
}

void add_log_end(buf *out, log_source source, size_t count)
{
    log_lines lines = {.source = source};
    add_log_lines(out, &lines, lines_tail(&lines, count), count);
    lines_free(&lines);
}

static void add_short_lines(buf *out, slice lines)
{
    while (lines.size) {
        document_shorten(out, slice_split(&lines, '\n'), LONGEST_CONTEXT_LINE, KEEP_BOTH_ENDS);
        buf_putc(out, '\n');
    }
}

static void write_lines(document *d, slice lines, kept_side side)
{
    buf clean = {0};
    buf shown = {0};
    document_clean(d, &clean, lines);
    add_short_lines(&shown, buf_slice(&clean));
    document_redacted_block(d, "text", buf_slice(&shown), side);
    buf_free(&shown);
    buf_free(&clean);
}

static void write_start_time(document *d, int64_t wall_ms)
{
    char text[32];
    const time_t seconds = (time_t)(wall_ms / 1000);
    const struct tm *utc = gmtime(&seconds);
    if (utc && strftime(text, sizeof text, "%Y-%m-%d %H:%M", utc)) {
        document_text(d, " It started on %s UTC.", text);
    }
}

static void write_outcome(writer *w)
{
    static const char *const verbs[] = {[RUN_RUNNING] = "is still running",
                                        [RUN_SUCCEEDED] = "succeeded",
                                        [RUN_FAILED] = "failed",
                                        [RUN_CANCELLED] = "was cancelled",
                                        [RUN_LOST] = "was lost"};
    const run *r = w->run;
    document *d = w->doc;
    document_paragraph(d, NULL);
    if (!r->dir) {
        document_say(d,
                     "This describes the saved log %s and nothing else: the revision, the variables and the "
                     "machine are known only as far as it shows them.",
                     path_base(slice_of(r->meta.id)).data);
        return;
    }
    const run_progress progress = model_progress(&r->model, false);
    buf command = {0};
    meta_add_command(&r->meta, &command);
    document_say(d, "%s ", buf_text(&command));
    document_text(
        d, "%s", w->root && r->state == RUN_SUCCEEDED ? "ended with exit 0, but not well," : verbs[r->state]);
    if (r->state == RUN_FAILED) {
        document_text(d, " (%s)", format_exit(run_exit_code(r)).text);
    }
    document_text(d, " after %s", format_duration(run_elapsed_ms(r)).text);
    if (progress.total > 0 && !(w->root && w->root->step_place > 0)) {
        document_text(d, ", at %" PRId64 "/%" PRId64 " steps", progress.finished, progress.total);
    }
    if (w->pin.commit) {
        char *commit = slice_copy(slice_head(slice_of(w->pin.commit), 12));
        document_say(d, ", at commit %s", commit);
        document_text(d, "%s", w->pin.dirty == PIN_YES ? " with local changes" : "");
        free(commit);
    }
    document_text(d, ".");
    write_start_time(d, r->meta.started_wall_ms);
    buf_free(&command);
}

/* Only those that bear on what the report says. */
static void write_notices(writer *w)
{
    const run *r = w->run;
    document_start_part(w->doc, "Notes on the record", WORTH_STEP);
    if (r->keeper.start_error[0]) {
        document_paragraph(w->doc, "It could not start:");
        document_prose(w->doc, slice_of(r->keeper.start_error));
    }
    if (r->keeper.dropped_bytes) {
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "%s of the output was not stored, " RUN_GAP_REASON ".",
                      format_bytes((int64_t)r->keeper.dropped_bytes).text);
    }
    if (r->dir && r->state == RUN_LOST) {
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "How it ended is unknown: its watcher was killed, or the machine restarted.");
    }
}

static bool speaks_of_length(const char *id, const char *title)
{
    pattern *words = pattern_new_search(
        slice_of(
            "too.long|too.deep|\\b(?:long|deep).(?:path|command|line|batch)|length|max_path|8,?191|32,?767|"
            "\\b2[56]0\\b|batch.line"),
        NULL);
    const bool does =
        pattern_find(words, slice_of(id), 0, NULL) || pattern_find(words, slice_of(title), 0, NULL);
    pattern_free(words);
    return does;
}

static void say_length(document *d, const char *what, slice text, size_t *count)
{
    if (text.size) {
        document_text(d, "%s%s %zu", (*count)++ ? ", " : "", what, utf8_count(text));
    }
}

static slice longest_path(slice text)
{
    pattern *paths = pattern_new_search(slice_of("(?:[A-Za-z]:[/\\\\](?:[^:'\"/\\\\\\n]{1,80}+[/"
                                                 "\\\\]++)*+|[^\\s'\":;/\\\\]*+[/\\\\])[^\\s'\":;]*+"),
                                        NULL);
    slice longest = {0};
    text = slice_head(text, REPORT_LIMIT);
    for (pattern_match match = {0}; pattern_find(paths, text, match.end, &match);) {
        if (match.end - match.start > longest.size) {
            longest = (slice){text.data + match.start, match.end - match.start};
        }
    }
    pattern_free(paths);
    return longest;
}

/* Redaction and cuts change the lengths of what the report shows. */
static void write_lengths(writer *w, slice command)
{
    bool matters = w->root && (speaks_of_length(w->root->id, w->root->title) ||
                               speaks_of_length(NULL, w->root->evidence));
    for (size_t i = 0; i < w->run->findings.list.count; i++) {
        const finding *found = &w->run->findings.list.items[i];
        matters |= found->level >= LEVEL_WARNING && speaks_of_length(found->id, found->summary);
    }
    const slice named = longest_path(slice_of(w->root && matters ? w->root->evidence : NULL));
    const slice path =
        named.size ? named : longest_path(slice_of(w->root && matters ? w->root->context : NULL));
    if (!matters || !(w->run->dir || path.size || command.size)) {
        return;
    }
    size_t count = 0;
    document_paragraph(w->doc, "Real lengths, in characters:");
    say_length(w->doc, named.size ? "the longest path in the error" : "the longest path near the error", path,
               &count);
    say_length(w->doc, "the step's command", command, &count);
    if (w->run->dir) {
        say_length(w->doc, "the source folder", slice_of(run_source_dir(w->run)), &count);
        say_length(w->doc, "the build folder", slice_of(run_build_dir(w->run)), &count);
        say_length(w->doc, "the home folder",
                   slice_of(variables_get(&w->env, w->is_windows ? "USERPROFILE" : "HOME")), &count);
        say_length(w->doc, "PATH", slice_of(variables_get(&w->env, "PATH")), &count);
    }
    document_text(w->doc, ".");
}

static void add_context_side(buf *out, slice lines, kept_side side)
{
    buf shown = {0};
    add_short_lines(&shown, lines);
    document_shorten(out, buf_slice(&shown), LONGEST_CONTEXT_SIDE, side);
    buf_puts(out, out->size && !slice_ends(buf_slice(out), "\n") ? "\n" : "");
    buf_free(&shown);
}

/* The root line whole, among its neighbours. */
static void write_error(writer *w)
{
    const cause *root = w->root;
    buf context = {0};
    buf evidence = {0};
    buf shown = {0};
    document_clean(w->doc, &context, slice_of(root->context));
    document_clean(w->doc, &evidence, slice_trim(slice_of(root->evidence)));
    slice before = buf_slice(&context);
    slice line = buf_slice(&evidence);
    slice after = {0};
    for (slice rest = before; rest.size && evidence.size;) {
        const slice one = slice_split(&rest, '\n');
        /* The context has lost the prefixes of wrappers such as pip, and may have lost a long line's end. */
        const slice bare = slice_trim(one);
        const slice start = slice_head(bare, LONGEST_CONTEXT_LINE / 2);
        if (slice_find(one, line) != SLICE_NOT_FOUND ||
            (start.size * 2 > MIN_OF(line.size, LONGEST_CONTEXT_LINE / 2) &&
             slice_find(line, start) != SLICE_NOT_FOUND && slice_find(rest, line) == SLICE_NOT_FOUND)) {
            before.size = (size_t)(one.data - before.data);
            line = slice_find(one, line) != SLICE_NOT_FOUND && one.size <= LONGEST_ERROR ? one : line;
            after = rest;
            break;
        }
    }
    add_context_side(&shown, before, KEEP_END);
    document_shorten(&shown, line, LONGEST_ERROR, KEEP_BOTH_ENDS);
    buf_puts(&shown, line.size ? "\n" : "");
    add_context_side(&shown, after, KEEP_START);
    if (shown.size) {
        write_section_heading(w, "Error");
        document_redacted_block(w->doc, "text", buf_slice(&shown), KEEP_BOTH_ENDS);
    }
    if (root->line > 0 && !w->run->dir) {
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "The error is line %" PRId64 " of the log.", root->line);
    }
    buf_free(&shown);
    buf_free(&evidence);
    buf_free(&context);
}

static void write_other_causes(writer *w)
{
    const size_t count = w->diagnosis->causes.count;
    if (count < 2) {
        return;
    }
    buf name = {0};
    buf_printf(&name, "Other errors (%zu)", count - 1);
    document_start_fold(w->doc, buf_text(&name), WORTH_OTHER_CAUSES);
    for (size_t i = 1; i < MIN_OF(count, MOST_LISTED + 1); i++) {
        const cause *other = &w->diagnosis->causes.items[i];
        document_item(w->doc, NULL);
        document_prose(w->doc, slice_of(other->title));
        document_say(w->doc, ": %s", other->evidence);
    }
    if (count > MOST_LISTED + 1) {
        document_item(w->doc, NULL);
        document_text(w->doc, "and %zu more", count - MOST_LISTED - 1);
    }
    buf_free(&name);
}

static void write_step_facts(writer *w, uint32_t index, const char *name)
{
    const run_model *model = &w->run->model;
    const run_step *step = index == NO_INDEX ? NULL : &model->steps.items[index];
    document *d = w->doc;
    document_start_part(d, "The failing step", WORTH_STEP);
    if (name) {
        document_item(d, "Step:");
        document_say(d, "%s", name);
    }
    if (name && w->root && w->root->step_place > 0 && w->root->step_total > 0) {
        document_text(d, " (%" PRId64 "/%" PRId64 ")", w->root->step_place, w->root->step_total);
    }
    if (step && step->exit_code != UNKNOWN) {
        document_item(d, "Result:");
        document_text(d, "%s", format_exit(step->exit_code).text);
        if (w->run->dir) {
            document_text(d, " after %s", format_duration(run_step_ms(w->run, index)).text);
        }
        if (step->peak_rss_bytes > 0) {
            document_text(d, ", with a peak of %s of memory", format_bytes(step->peak_rss_bytes).text);
        }
    }
    const char *dir = w->root && w->root->command_dir ? w->root->command_dir
                      : step                          ? model->jobs.items[step->job].dir
                                                      : NULL;
    if (dir && *dir) {
        document_item(d, "Run in:");
        document_say(d, "%s", dir);
    }
    for (size_t i = 0, listed = 0; i < model->failed.count && listed < MOST_LISTED; i++) {
        const char *other = model->steps.items[model->failed.items[i]].name;
        if (model->failed.items[i] != index && !slice_is(slice_of(name), other)) {
            if (listed++ == 0) {
                document_item(d, "Also failed:");
            }
            document_say(d, listed > 1 ? ", %s" : "%s", other);
        }
    }
    if (model->failed.count > MOST_LISTED + 1) {
        document_text(d, " and more, %zu in all", model->failed.count);
    }
}

static bool is_shown_already(const writer *w, slice lines)
{
    const slice context = slice_of(w->root ? w->root->context : NULL);
    while (lines.size) {
        if (slice_find(context, slice_trim(slice_split(&lines, '\n'))) == SLICE_NOT_FOUND) {
            return false;
        }
    }
    return true;
}

static void write_step(writer *w, uint32_t index, slice command)
{
    const char *name = index != NO_INDEX ? w->run->model.steps.items[index].name
                       : w->root         ? w->root->step_name
                                         : NULL;
    if (!name && !command.size) {
        return;
    }
    buf text = {0};
    write_section_heading(w, name ? "Failing step" : "Failing command");
    write_step_facts(w, index, name);
    if (command.size) {
        buf_printf(&text, "Its command (%zu characters)", utf8_count(command));
        (command.size > LONGEST_OPEN_COMMAND ? document_start_fold
                                             : document_start_part)(w->doc, buf_text(&text), WORTH_COMMAND);
        if (name && command.size <= LONGEST_OPEN_COMMAND) {
            document_paragraph(w->doc, NULL);
            document_text(w->doc, "Its command:");
        }
        document_block(w->doc, "text", command, KEEP_BOTH_ENDS);
    }
    if (index != NO_INDEX) {
        log_lines lines = {.source = run_step_output(w->run, index)};
        const bool is_whole = lines_tail(&lines, STEP_OUTPUT_LINES) == 0;
        buf_clear(&text);
        add_log_lines(&text, &lines, 0, STEP_OUTPUT_LINES);
        if (!is_shown_already(w, buf_slice(&text))) {
            document_start_fold(w->doc, is_whole ? "Its whole output" : "The start of its output",
                                WORTH_STEP_OUTPUT);
            write_lines(w->doc, buf_slice(&text), KEEP_START);
        }
        lines_free(&lines);
    }
    buf_free(&text);
}

static uint32_t failing_step(const writer *w)
{
    const run_model *model = &w->run->model;
    if (w->root && (w->root->step < model->steps.count || w->root->step_name)) {
        return w->root->step < model->steps.count ? w->root->step : NO_INDEX;
    }
    return model->failed.count ? model->failed.items[0] : NO_INDEX;
}

void write_failure(writer *w)
{
    const uint32_t step = failing_step(w);
    buf room = {0};
    slice command = slice_of(w->root ? w->root->command : NULL);
    if (!command.size && step != NO_INDEX) {
        command = run_step_command(w->run, step, LONGEST_COMMAND, &room);
    }
    write_outcome(w);
    if (w->root && w->root->file && w->root->message && slice_is(slice_of(w->root->id), "unknown")) {
        /* General advice would tell a maintainer nothing. */
        document_paragraph(w->doc, "Likely cause:");
        document_say(w->doc, "the first error, in %s: %s. It is of no kind that buildsitter knows.",
                     w->root->file, w->root->message);
    } else if (w->root) {
        document_paragraph(w->doc, w->root->is_inferred ? "Likely cause (inferred):" : "Likely cause:");
        document_prose(w->doc, slice_of(w->root->title));
        write_advice(w->doc, "What to try:", w->root->advice);
    } else if (!w->run->keeper.start_error[0]) {
        document_paragraph(w->doc, NULL);
        document_text(w->doc, "No error was found in its output.");
    }
    write_notices(w);
    write_installed_package(w);
    write_lengths(w, command.size > LONGEST_OPEN_COMMAND ? command : slice_of(NULL));
    if (w->root) {
        write_error(w);
    }
    if (w->root && !is_shown_already(w, slice_of(w->root->chain))) {
        document_start_fold(w->doc, "What led there", WORTH_OTHER_CAUSES);
        write_lines(w->doc, slice_of(w->root->chain), KEEP_BOTH_ENDS);
    }
    write_other_causes(w);
    write_step(w, step, command);
    if (!is_shown_already(w, buf_slice(&w->log_end))) {
        document_start_fold(w->doc, "The end of the log", WORTH_LOG_END);
        write_lines(w->doc, buf_slice(&w->log_end), KEEP_END);
    }
    buf_free(&room);
}
