/* What failed, the error, and the failing step. */
#include "core/report/writer.h"

#include "core/base/chars.h"
#include "core/base/format.h"
#include "core/base/path.h"
#include "core/diagnose/headline.h"
#include "core/report/command.h"
#include "core/report/excerpt.h"
#include "core/text/lines.h"

#include <inttypes.h>
#include <time.h>

enum { LONGEST_WHOLE_COMMAND = 1200, LONGEST_BUILD_COMMAND = 400, STEP_OUTPUT_LINES = 100, MOST_LISTED = 10 };
/* Less than this is no reason for a failure. */
enum { NOTABLE_MEMORY = 512 * 1024 * 1024 };

const char *build_command_as_code(document *d, const run *r, size_t most)
{
    buf text = {0};
    meta_add_command(&r->meta, &text);
    slice command = document_cleaned(d, document_keep(d, &text));
    if (command.size > most && command_is_echoed(command)) {
        command_add_outline(&text, command);
        command = document_keep(d, &text);
    }
    return as_code(d, document_shortened(d, command, most, KEEP_BOTH_ENDS).data);
}

const char *utc_time(document *d, int64_t wall_ms)
{
    char text[32];
    const struct tm *utc = gmtime(&(time_t){(time_t)(wall_ms / 1000)});
    const bool is_known = utc && strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", utc);
    return is_known ? arena_strdup(&d->memory, text) : "an unknown day";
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
    if (!r->dir) {
        document_paragraph(
            d, NULL,
            "This report uses only the saved log %s. The revision, the variables and the machine "
            "are known only where the log shows them.",
            as_code(d, path_base(slice_of(r->meta.id)).data));
        return;
    }

    const bool has_hidden_problem = w->root && r->state == RUN_SUCCEEDED;
    document_paragraph(d, NULL, "%s %s", build_command_as_code(d, r, LONGEST_BUILD_COMMAND),
                       has_hidden_problem ? "ended with exit 0, but with a problem," : verbs[r->state]);
    if (r->state == RUN_FAILED) {
        document_text(d, " (%s)", format_exit(run_exit_code(r)).text);
    }
    document_text(d, " after %s", format_duration(run_elapsed_ms(r)).text);

    const run_progress progress = model_progress(&r->model, false);
    if (progress.total > 0 && !(w->root && w->root->step_place > 0)) {
        document_text(d, ", at %" PRId64 "/%" PRId64 " steps", progress.finished, progress.total);
    }
    if (w->pin.commit) {
        document_text(d, ", at commit %s%s", as_code(d, arena_printf(&d->memory, "%.12s", w->pin.commit)),
                      w->pin.dirty == PIN_YES ? " with local changes" : "");
    }
    document_text(d, ".");

    document_text(d, " It started on %s.", utc_time(d, r->meta.started_wall_ms));
}

/* Only those that affect what the report says. */
static void write_notices(document *d, const run *r)
{
    document_start_part(d, "Notes on the record", PRIORITY_STEP);
    if (r->keeper.start_error[0]) {
        document_paragraph(d, "It could not start:", "%s", as_prose(d, r->keeper.start_error));
    }
    if (r->keeper.dropped_bytes) {
        document_paragraph(d, NULL, "%s of the output was not stored, " RUN_GAP_REASON ".",
                           format_bytes((int64_t)r->keeper.dropped_bytes).text);
    }
    if (r->dir && r->state == RUN_LOST) {
        document_paragraph(d, NULL,
                           "How it ended is unknown: buildsitter was killed, or the machine restarted.");
    }
}

static bool lengths_matter(const writer *w)
{
    static const char words[] =
        "too.long|too.deep|\\b(?:long|deep).(?:path|command|line|batch)|length|max_path|"
        "8,?191|32,?767|\\b2[56]0\\b|batch.line";
    for (size_t i = 0; i < w->run->findings.list.count; i++) {
        const finding *found = &w->run->findings.list.items[i];
        if (found->level >= LEVEL_WARNING &&
            (text_matches(found->id, words) || text_matches(found->summary, words))) {
            return true;
        }
    }
    return w->root && (text_matches(w->root->id, words) || text_matches(w->root->reason, words) ||
                       text_matches(w->root->evidence, words));
}

static void add_length(buf *out, const char *what, slice text)
{
    if (text.size) {
        buf_printf(out, "%s%s %zu", out->size ? ", " : "", what, utf8_count(text));
    }
}

static slice longest_path(slice text)
{
    pattern *paths = pattern_new_search(slice_of("(?:[A-Za-z]:[/\\\\](?:[^:'\"/\\\\\\n]{1,80}+[/\\\\]++)*+|"
                                                 "[^\\s'\":;/\\\\]*+[/\\\\])[^\\s'\":;]*+"),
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
    if (!lengths_matter(w)) {
        return;
    }
    const slice named = longest_path(slice_of(w->root ? w->root->evidence : NULL));
    const slice path = named.size || !w->root ? named : longest_path(slice_of(w->root->context));

    buf lengths = {0};
    add_length(&lengths, named.size ? "the longest path in the error" : "the longest path near the error",
               path);
    add_length(&lengths, "the step's command", command);
    if (w->run->dir) {
        add_length(&lengths, "the source folder", slice_of(run_source_dir(w->run)));
        add_length(&lengths, "the build folder", slice_of(run_build_dir(w->run)));
        add_length(&lengths, "the home folder",
                   slice_of(variables_get(&w->env, w->is_windows ? "USERPROFILE" : "HOME")));
        add_length(&lengths, "PATH", slice_of(variables_get(&w->env, "PATH")));
    }
    if (lengths.size) {
        document_paragraph(w->doc, "Real lengths, in characters:", "%s.",
                           document_keep(w->doc, &lengths).data);
    }
}

static void write_error(writer *w, slice excerpt)
{
    if (excerpt.size) {
        write_section_heading(w, "Error");
        document_redacted_block(w->doc, "text", excerpt, KEEP_BOTH_ENDS);
    }
    if (w->root->line > 0 && !w->run->dir) {
        document_paragraph(w->doc, NULL, "The error is line %" PRId64 " of the log.", w->root->line);
    }
}

static void write_other_causes(writer *w)
{
    const size_t count = w->diagnosis->causes.count;
    if (count < 2) {
        return;
    }

    document_start_fold(w->doc, arena_printf(&w->doc->memory, "Other errors (%zu)", count - 1),
                        PRIORITY_OTHER_CAUSES);
    for (size_t i = 1; i < MIN_OF(count, MOST_LISTED + 1); i++) {
        const cause *other = &w->diagnosis->causes.items[i];
        const char *words = as_code(w->doc, arena_copy(&w->doc->memory, headline_tool_words(other)));
        if (headline_is_message(other)) {
            document_item(w->doc, NULL, "%s", words);
        } else {
            document_item(w->doc, NULL, "%s%s: %s", as_prose(w->doc, other->title),
                          other->is_title_inferred ? " (inferred)" : "", words);
        }
    }
    if (count > MOST_LISTED + 1) {
        document_item(w->doc, NULL, "and %zu more", count - MOST_LISTED - 1);
    }
}

static void write_step_facts(writer *w)
{
    const uint32_t index = w->step;
    const char *name = w->step_name;
    const run_model *model = &w->run->model;
    const run_step *step = index == NO_INDEX ? NULL : &model->steps.items[index];
    document *d = w->doc;
    document_start_part(d, "The failing step", PRIORITY_STEP);
    if (name) {
        document_item(d, "Step:", "%s", as_code(d, name));
    }
    if (name && w->root && w->root->step_place > 0 && w->root->step_total > 0) {
        document_text(d, " (%" PRId64 "/%" PRId64 ")", w->root->step_place, w->root->step_total);
    }

    if (index != NO_INDEX && step->exit_code != UNKNOWN) {
        document_item(d, "Result:", "%s", format_exit(step->exit_code).text);
        if (w->run->dir) {
            document_text(d, " after %s", format_duration(run_step_ms(w->run, index)).text);
        }
        if (step->peak_rss_bytes >= NOTABLE_MEMORY) {
            document_text(d, ", with a peak of %s of memory", format_bytes(step->peak_rss_bytes).text);
        }
    }

    const char *dir = w->root ? w->root->command_dir : NULL;
    if (!dir && index != NO_INDEX) {
        dir = model->jobs.items[step->job].dir;
    }
    if (dir && *dir) {
        document_item(d, "Run in:", "%s", as_code(d, dir));
    }

    for (size_t i = 0, listed = 0; i < model->failed.count && listed < MOST_LISTED; i++) {
        const char *other = model->steps.items[model->failed.items[i]].name;
        if (model->failed.items[i] == index || slice_is(slice_of(name), other)) {
            continue;
        }
        if (listed++ == 0) {
            document_item(d, "Also failed:", "%s", as_code(d, other));
        } else {
            document_text(d, ", %s", as_code(d, other));
        }
    }
    if (model->failed.count > MOST_LISTED + 1) {
        document_text(d, " and more, %zu in all", model->failed.count);
    }
}

static void write_fold(excerpts *quoted, const char *name, part_priority priority, slice lines,
                       kept_side side)
{
    const slice excerpt = excerpt_of_lines(quoted, lines);
    if (excerpt.size) {
        document_start_fold(quoted->doc, name, priority);
        document_redacted_block(quoted->doc, "text", excerpt, side);
    }
}

static void write_command(writer *w, slice command, slice error)
{
    document *d = w->doc;
    buf shorter = {0};
    if (command.size > LONGEST_WHOLE_COMMAND) {
        command_add_shortened(&shorter, command, error, w->root ? w->root->missing_kind : NULL);
    }

    document_start_part(d, "The failing command", PRIORITY_COMMAND);
    if (shorter.size && shorter.size < command.size - command.size / 5) {
        document_paragraph(d, NULL, "Its command, shortened from %zu characters:", utf8_count(w->command));
        command = buf_slice(&shorter);
    } else if (w->step_name) {
        document_paragraph(d, NULL, "Its command:");
    }
    document_redacted_block(d, "text", command, KEEP_BOTH_ENDS);
    buf_free(&shorter);
}

static void write_step_output(writer *w, excerpts *quoted)
{
    log_lines lines = {.source = run_step_output(w->run, w->step)};
    const bool is_whole = lines_tail(&lines, STEP_OUTPUT_LINES) == 0;
    write_fold(quoted, is_whole ? "The rest of its output" : "The start of its output", PRIORITY_STEP_OUTPUT,
               read_log_lines(w->doc, lines.source, STEP_OUTPUT_LINES, KEEP_START), KEEP_START);
    lines_free(&lines);
}

void write_headline(document *d, const cause *root, const char *title)
{
    document_paragraph(d, root->is_title_inferred ? "Cause (inferred):" : "Cause:", "%s",
                       headline_is_message(root) ? as_code(d, title) : as_prose(d, title));
}

static void write_cause(writer *w)
{
    const cause *root = w->root;
    if (!root) {
        if (!w->run->keeper.start_error[0] && !(w->run->dir && w->run->state == RUN_SUCCEEDED)) {
            document_paragraph(w->doc, NULL, "No error was found in its output.");
        }
        return;
    }

    write_headline(w->doc, root, root->title);
    if (root->reason && root->reason != root->title) {
        document_paragraph(w->doc, "A likely reason (inferred):", "%s.", as_prose(w->doc, root->reason));
    }
}

void find_failing_step(writer *w)
{
    const run_model *model = &w->run->model;
    w->step = NO_INDEX;
    w->step_name = w->root ? w->root->step_name : NULL;
    if (w->root && w->root->step < model->steps.count) {
        w->step = w->root->step;
    } else if (model->failed.count && !w->step_name) {
        w->step = model->failed.items[0];
    }

    if (w->step != NO_INDEX) {
        w->step_name = model->steps.items[w->step].name;
    }
    w->command = command_that_failed(&w->doc->memory, w->run, w->root, w->step);

    /* A process that was seen may be only the CMake that starts the linker. */
    const slice recipe = cmake_recipe_of(w->run, w->step_name);
    if (recipe.size && !command_from_compiler(w->command).size) {
        w->command = recipe;
    }
}

void write_failure(writer *w)
{
    document *d = w->doc;
    write_outcome(w);
    write_cause(w);
    write_observed(d, w->root ? w->root->observed : NULL);
    write_changes(w);
    write_notices(d, w->run);
    write_installed_package(w);
    write_lengths(w, w->command.size > LONGEST_WHOLE_COMMAND ? w->command : slice_of(NULL));

    const slice command = document_cleaned(d, w->command);
    excerpts quoted = excerpts_start(d, command);
    const slice error = w->root ? excerpt_of_error(&quoted, w->root) : slice_of(NULL);
    if (w->root) {
        write_error(w, error);
        write_fold(&quoted, "What led to the error", PRIORITY_OTHER_CAUSES, slice_of(w->root->chain),
                   KEEP_BOTH_ENDS);
    }
    write_other_causes(w);

    if (w->step_name || command.size) {
        write_section_heading(w, w->step_name ? "Failing step" : "Failing command");
        write_step_facts(w);
    }
    if (command.size) {
        write_command(w, command, error);
    }
    if (w->step != NO_INDEX) {
        write_step_output(w, &quoted);
    }
    write_fold(&quoted, "The end of the log", PRIORITY_LOG_END, slice_of(w->log_end), KEEP_END);
    excerpts_free(&quoted);
}
