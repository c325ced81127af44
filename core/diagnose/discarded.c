#include "core/diagnose/discarded.h"

#include "core/base/path.h"
#include "core/diagnose/describe.h"
#include "core/diagnose/python_command.h"
#include "core/diagnose/ranking.h"
#include "core/diagnose/scanner.h"
#include "core/run/tapped.h"

#include <string.h>

enum { MOST_FAILURES = 256, MOST_SHOWN = 5, BLOCK = 1024 * 1024, LONGEST_LINE = 64 * 1024 };

typedef struct {
    const discarded_failure *failure;
    int64_t named_at; /* the offset of a line that reports its failure, or UNKNOWN */
} suspect;

/* Each tool quotes in its own way, but none changes a path's last part. */
static bool holds_command(slice line, const char *const *argv)
{
    bool holds = slice_find_folded(line, path_program(slice_of(argv[0]))) != SLICE_NOT_FOUND;
    for (size_t i = 1; holds && argv[i]; i++) {
        const slice word = path_base(slice_of(argv[i]));
        holds = strpbrk(argv[i], "'\"") || slice_find(line, word) != SLICE_NOT_FOUND;
    }
    return holds;
}

static void search_block(slice text, uint64_t offset, const sieve_hits *hits, suspect *suspects, size_t count)
{
    for (size_t i = 0, done = 0; i < hits->count; i++) {
        size_t start = hits->items[i].offset;
        if (start < done) {
            continue;
        }
        while (start > done && text.data[start - 1] != '\n') {
            start--;
        }
        slice rest = slice_from(text, start);
        const slice line = slice_split(&rest, '\n');
        done = start + line.size;
        /* A command that was tried again with the same words is named once, for its last try. */
        for (size_t j = count; j-- > 0;) {
            if (holds_command(line, suspects[j].failure->argv)) {
                suspects[j].named_at =
                    suspects[j].named_at == UNKNOWN ? (int64_t)(offset + start) : suspects[j].named_at;
                break;
            }
        }
    }
}

/* A script that only echoes its probes does not name a failed command. */
static void find_names(const run *r, suspect *suspects, size_t count)
{
    static const char *const words[] = {"returned non-zero", "died with", "failed",
                                        "exit status",       "exit code", "Error:"};
    const log_source output = run_output(r);
    sieve *reports = sieve_new();
    sieve_hits hits = {0};
    buf room = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        sieve_add(reports, slice_of(words[i]), 0);
    }
    sieve_tune(reports, slice_of(NULL));
    for (uint64_t offset = 0; offset < output.size; offset += BLOCK - LONGEST_LINE) {
        const slice text = source_read(&output, offset, BLOCK, &room);
        sieve_find(reports, text, &hits);
        search_block(text, offset, &hits, suspects, count);
    }
    buf_free(&room);
    VEC_FREE(&hits);
    sieve_free(reports);
}

static void finish_cause(scene *s, const suspect *one, cause *c)
{
    buf text = {0};
    for (const char *const *word = one->failure->argv; *word; word++) {
        command_add_word(&text, 0, s->shell, slice_of(*word));
    }
    c->command = cause_text(s->memory, buf_slice(&text));
    c->command_dir = cause_text(s->memory, slice_of(one->failure->dir));
    c->is_inferred = one->named_at == UNKNOWN;
    advise(s, c);
    const slice program = path_base(slice_of(one->failure->argv[0]));
    buf_clear(&text);
    buf_printf(
        &text, "%s\nThe build discarded this output of %.*s, so it is not in the log.%s", c->advice,
        (int)program.size, program.data,
        c->is_inferred
            ? " That it is the cause is an inference: it is the last command to have failed in silence."
            : "");
    c->advice = cause_text(s->memory, buf_slice(&text));
    buf_free(&text);
}

/* False if the command said nothing. */
static bool read_cause(rule_set *rules, const run *r, const suspect *one, diagnosis *found, cause *c)
{
    const log_text log = {.memory = slice_of(one->failure->output)};
    scanner reader = {.rules = rules};
    candidates all = {0};
    scanner_start(&reader);
    scanner_feed(&reader, log.memory, true);
    marks_fail(&reader.marks, reader.at.line, UNKNOWN);
    ranking_add_failed(&all, &reader.marks, &log, NO_INDEX);
    ranking_add_last_words(&all, &log, reader.at.line, true);
    ranking_finish(&all, rules);
    const bool has_cause = all.count > 0;
    if (has_cause) {
        scene s = {.run = r, .rules = rules, .log = &log, .memory = &found->memory};
        for (const char *const *word = one->failure->argv; *word; word++) {
            buf_printf(&s.extra, "%s%c", *word, word[1] ? ' ' : '\n');
        }
        *c = describe(&s, &all.items[0].mark);
        finish_cause(&s, one, c);
        scene_free(&s);
    }
    VEC_FREE(&all);
    scanner_free(&reader);
    return has_cause;
}

static void insert_cause(diagnosis *found, size_t at, cause c)
{
    for (size_t i = 0; i < found->causes.count; i++) {
        if (strcmp(found->causes.items[i].evidence, c.evidence) == 0) {
            found->causes.items[i].count += found->causes.items[i].line == UNKNOWN;
            return;
        }
    }
    VEC_PUSH(&found->causes, c);
    memmove(found->causes.items + at + 1, found->causes.items + at,
            (found->causes.count - 1 - at) * sizeof c);
    found->causes.items[at] = c;
}

void discarded_add_causes(rule_set *rules, const run *r, bool has_root, diagnosis *found)
{
    discarded_failures failures = {0};
    suspect suspects[MOST_FAILURES];
    size_t count = 0;
    tapped_discarded(r, &failures);
    for (size_t i = failures.list.count - MIN_OF(failures.list.count, MOST_FAILURES); i < failures.list.count;
         i++) {
        if (failures.list.items[i].argv[0]) {
            suspects[count++] = (suspect){&failures.list.items[i], UNKNOWN};
        }
    }
    if (count) {
        find_names(r, suspects, count);
    }
    const int64_t root_offset = found->causes.count ? found->causes.items[0].offset : UNKNOWN;
    size_t shown = 0;
    cause c;
    for (size_t i = count; i-- > 0 && shown < MOST_SHOWN;) {
        if (suspects[i].named_at != UNKNOWN && read_cause(rules, r, &suspects[i], found, &c)) {
            const bool is_root = !has_root || suspects[i].named_at == root_offset;
            insert_cause(found, is_root && (!shown || has_root) ? 0 : found->causes.count, c);
            shown++;
        }
    }
    /* Unless the output speaks for itself, a failed build may have ended on its last silent failure. */
    if (count && !shown && !has_root && r->state == RUN_FAILED &&
        read_cause(rules, r, &suspects[count - 1], found, &c)) {
        insert_cause(found, 0, c);
    }
    tapped_discarded_free(&failures);
}
