/* Decides whether a failed compiler whose output was discarded is a cause, or a probe that was meant to fail.
 */
#include "core/diagnose/discarded.h"
#include "core/base/path.h"
#include "core/diagnose/advice.h"
#include "core/diagnose/describe.h"
#include "core/diagnose/reports.h"
#include "core/diagnose/scanner.h"
#include "core/run/tapped.h"

#include <string.h>

enum { MOST_FAILURES = 256, MOST_SHOWN = 5, BLOCK = 1024 * 1024, LONGEST_LINE = 64 * 1024 };

typedef struct {
    const discarded_failure *failure;
    int64_t reported_at; /* the offset of a line that reports its failure, or UNKNOWN */
} silent_command;

/* Each tool quotes in its own way, but none changes a path's last part. */
static bool holds_command(slice line, const char *const *argv)
{
    for (size_t i = 1; argv[i]; i++) {
        if (!strpbrk(argv[i], "'\"") && slice_find(line, path_base(slice_of(argv[i]))) == SLICE_NOT_FOUND) {
            return false;
        }
    }
    return slice_find_folded(line, path_program(slice_of(argv[0]))) != SLICE_NOT_FOUND;
}

/* A script that only echoes its probes does not report a failed command. */
static void find_reports(const run *r, silent_command *commands, size_t count)
{
    static lazy_pattern report = {.source =
                                      "(?i)returned non-zero|died with|failed|exit (?:status|code)|error:"};
    const log_source output = run_output(r);
    buf room = {0};
    for (uint64_t offset = 0; count && offset < output.size; offset += BLOCK - LONGEST_LINE) {
        const slice text = source_read(&output, offset, BLOCK, &room);
        pattern_match match;
        for (slice rest = text; lazy_find(&report, rest, &match);) {
            rest = slice_from(rest, slice_find_last(slice_head(rest, match.start), '\n') + 1);
            const uint64_t start = offset + (text.size - rest.size);
            const slice line = slice_split(&rest, '\n');

            /* A command that was tried again with the same words is reported once, for its last try. */
            size_t after = count;
            while (after > 0 && !holds_command(line, commands[after - 1].failure->argv)) {
                after--;
            }
            if (after > 0 && commands[after - 1].reported_at == UNKNOWN) {
                commands[after - 1].reported_at = (int64_t)start;
            }
        }
    }
    buf_free(&room);
}

static cause describe_command(cause_context *context, const silent_command *one)
{
    const char *const *argv = one->failure->argv;
    buf text = {0};
    for (const char *const *word = argv; *word; word++) {
        buf_printf(&text, "%s%s", *word, word[1] ? " " : "");
    }
    context->command = arena_take_buf(&context->scratch, &text);
    context->is_line_guessed = one->reported_at == UNKNOWN;
    describe(context);

    cause *c = &context->cause;
    for (const char *const *word = argv; *word; word++) {
        command_add_word(&text, 0, context->shell, slice_of(*word));
    }
    c->command = take_valid_text(context->memory, &text);
    c->command_dir = valid_text(context->memory, slice_of(one->failure->dir));
    advise(context, hypothesis_choose(context, context->mark->match));

    const slice program = path_base(slice_of(argv[0]));
    buf_printf(&text, "The build discarded this output of %.*s, so it is not in the log.", (int)program.size,
               program.data);
    if (context->is_line_guessed) {
        buf_puts(&text,
                 " This cause is an inference: it is the last command that failed with hidden output.");
    }

    const char *note = take_valid_text(context->memory, &text);
    c->advice = arena_printf(context->memory, "%s%s%s", c->advice, c->advice[0] ? "\n" : "", note);
    c->observed = arena_printf(context->memory, "%s%s", slice_of(c->observed).data, note);
    return *c;
}

static void add_cause(diagnosis *found, cause c, bool is_root)
{
    for (size_t i = 0; i < found->causes.count; i++) {
        if (strcmp(found->causes.items[i].evidence, c.evidence) == 0) {
            found->causes.items[i].count += found->causes.items[i].line == UNKNOWN;
            return;
        }
    }

    VEC_PUSH(&found->causes, c);
    if (is_root) {
        memmove(found->causes.items + 1, found->causes.items, (found->causes.count - 1) * sizeof c);
        found->causes.items[0] = c;
    }
}

/* False if the command printed nothing. */
static bool add_command(rule_set *rules, const run *r, const silent_command *one, bool is_root,
                        diagnosis *found)
{
    const slice output = slice_of(one->failure->output);
    const log_text log = {.source.size = output.size, .memory = output, .step = NO_INDEX};
    scanner s;
    scanner_start(&s, rules, NULL);
    scanner_feed(&s, log.memory, true);
    marks_fail(&s.marks, s.at.line, UNKNOWN);

    candidates all = {.rules = rules};
    ranking_add_marks(&all, &s.marks, &log);
    reports_add_last_line(&all, &log, s.at.line, true);
    ranking_finish(&all);

    const bool has_cause = all.count > 0;
    if (has_cause) {
        wide_text wide = {0};
        cause_context context = {.run = r,
                                 .rules = rules,
                                 .log = &log,
                                 .wide = &wide,
                                 .mark = &all.items[0].mark,
                                 .memory = &found->memory};
        add_cause(found, describe_command(&context, one), is_root);
        context_free(&context);
        buf_free(&wide.text);
    }

    VEC_FREE(&all);
    scanner_free(&s);
    return has_cause;
}

void discarded_add_causes(rule_set *rules, const run *r, bool has_root, diagnosis *found)
{
    discarded_failures failures = {0};
    tapped_discarded(r, &failures);

    silent_command commands[MOST_FAILURES];
    size_t count = 0;
    const size_t first = failures.list.count - MIN_OF(failures.list.count, MOST_FAILURES);
    for (size_t i = first; i < failures.list.count; i++) {
        if (failures.list.items[i].argv[0]) {
            commands[count++] = (silent_command){&failures.list.items[i], UNKNOWN};
        }
    }
    find_reports(r, commands, count);

    const int64_t root_offset = found->causes.count ? found->causes.items[0].offset : UNKNOWN;
    size_t shown = 0;
    for (size_t i = count; i-- > 0 && shown < MOST_SHOWN;) {
        const bool is_root = has_root ? commands[i].reported_at == root_offset : !shown;
        shown += commands[i].reported_at != UNKNOWN && add_command(rules, r, &commands[i], is_root, found);
    }

    /* If the output has no error of its own, a failed build may have ended at its last silent failure. */
    if (count && !shown && !has_root && r->state == RUN_FAILED) {
        add_command(rules, r, &commands[count - 1], true, found);
    }
    tapped_discarded_free(&failures);
}
