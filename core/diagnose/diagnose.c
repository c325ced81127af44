/* Gathers a run's causes: from its output, its failed steps' own, what was discarded, and its checks. */
#include "core/diagnose/diagnose.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/diagnose/describe.h"
#include "core/diagnose/discarded.h"
#include "core/diagnose/ranking.h"
#include "core/diagnose/scanner.h"

#include <string.h>

enum { BLOCK = 256 * 1024, TURN_MS = 4, MOST_STEPS = 8, LONGEST_COMMAND = 1024 * 1024, MOST_ALWAYS = 16 };

typedef struct {
    scanner scanner;
    uint32_t step;
    bool is_done;
    buf rest; /* a last line that has no end yet */
} log_reader;

struct diagnoser {
    rule_set rules;
    warning_tally warnings;
    log_reader output;
    log_reader steps[MOST_STEPS];
    size_t step_count;
    size_t failures_seen;
    buf room;
};

static void begin_reading(diagnoser *reader, bool with_warnings)
{
    reader->output.scanner =
        (scanner){.rules = &reader->rules, .warnings = with_warnings ? &reader->warnings : NULL};
    reader->output.step = NO_INDEX;
    scanner_start(&reader->output.scanner);
}

static void end_reading(diagnoser *reader)
{
    scanner_free(&reader->output.scanner);
    buf_free(&reader->output.rest);
    for (size_t i = 0; i < reader->step_count; i++) {
        scanner_free(&reader->steps[i].scanner);
        buf_free(&reader->steps[i].rest);
    }
    warnings_free(&reader->warnings);
}

diagnoser *diagnoser_new(bool with_warnings, buf *error)
{
    diagnoser *reader = mem_alloc(1, sizeof *reader);
    char *config = os_config_dir();
    char *user_dir = config ? path_join(config, "rules") : NULL;
    rules_load(&reader->rules, user_dir, error);
    begin_reading(reader, with_warnings);
    free(user_dir);
    free(config);
    return reader;
}

void diagnoser_restart(diagnoser *reader)
{
    const bool with_warnings = reader->output.scanner.warnings != NULL;
    end_reading(reader);
    *reader = (diagnoser){.rules = reader->rules, .room = reader->room};
    rules_forget_sightings(&reader->rules);
    begin_reading(reader, with_warnings);
}

void diagnoser_free(diagnoser *reader)
{
    if (!reader) {
        return;
    }
    end_reading(reader);
    rules_free(&reader->rules);
    buf_free(&reader->room);
    free(reader);
}

/* False if there was nothing to read. A line longer than a block is read in parts. */
static bool read_block(log_reader *log, const log_source *source, buf *room)
{
    scanner *s = &log->scanner;
    if (s->at.offset + log->rest.size >= source->size) {
        return false;
    }
    s->charset = source->charset;
    const slice bytes = source_read(source, s->at.offset, BLOCK, room);
    const bool is_end = s->at.offset + bytes.size >= source->size || bytes.size < BLOCK;
    slice lines = bytes;
    while (lines.size && lines.data[lines.size - 1] != '\n' && lines.data[lines.size - 1] != '\r') {
        lines.size--;
    }
    lines = lines.size || is_end ? lines : bytes;
    scanner_feed(s, lines, is_end);
    buf_clear(&log->rest);
    buf_add(&log->rest, slice_from(bytes, is_end ? lines.size : bytes.size));
    return !is_end;
}

/* A tapped step's output is there even if a wrapper such as pip holds the build's back. */
static bool read_steps(diagnoser *reader, const run *r)
{
    for (; reader->failures_seen < r->model.failed.count && reader->step_count < MOST_STEPS;
         reader->failures_seen++) {
        const uint32_t step = r->model.failed.items[reader->failures_seen];
        if (r->model.steps.items[step].output_store != STORE_OUTPUT) {
            log_reader *log = &reader->steps[reader->step_count++];
            *log = (log_reader){.scanner = {.rules = &reader->rules}, .step = step};
            scanner_start(&log->scanner);
        }
    }
    for (size_t i = 0; i < reader->step_count; i++) {
        log_reader *log = &reader->steps[i];
        if (!log->is_done) {
            const log_source source = run_step_output(r, log->step);
            log->is_done = !read_block(log, &source, &reader->room);
            return true;
        }
    }
    return false;
}

bool diagnoser_read(diagnoser *reader, const run *r)
{
    const log_source output = run_output(r);
    const int64_t deadline = os_now_ms() + TURN_MS;
    bool has_more = true;
    do {
        has_more = read_steps(reader, r) || read_block(&reader->output, &output, &reader->room);
    } while (has_more && os_now_ms() < deadline);
    return has_more;
}

static uint32_t step_holding(const run *r, uint64_t offset, int64_t *step_offset)
{
    for (size_t i = 0; i < r->model.failed.count; i++) {
        const run_step *step = &r->model.steps.items[r->model.failed.items[i]];
        for (size_t j = 0; step->output_store == STORE_OUTPUT && j < step->output.count; j++) {
            const log_piece *piece = &step->output.items[j];
            const uint64_t start = j ? piece[-1].end : 0;
            if (offset >= piece->offset && offset - piece->offset < piece->end - start) {
                *step_offset = (int64_t)(start + offset - piece->offset);
                return r->model.failed.items[i];
            }
        }
    }
    return NO_INDEX;
}

static uint32_t step_named(const run *r, const char *name)
{
    for (size_t i = 0; name && i < r->model.failed.count; i++) {
        if (strcmp(r->model.steps.items[r->model.failed.items[i]].name, name) == 0) {
            return r->model.failed.items[i];
        }
    }
    return NO_INDEX;
}

static void add_step_facts(const run *r, arena *memory, cause *c)
{
    buf room = {0};
    const run_step *step = &r->model.steps.items[c->step];
    const run_job *job = step->job < r->model.jobs.count ? &r->model.jobs.items[step->job] : NULL;
    const char *command = cause_text(memory, run_step_command(r, c->step, LONGEST_COMMAND, &room));
    const char *dir = job && r->dir ? cause_text(memory, slice_of(job->dir)) : NULL;
    c->step_name = cause_text(memory, slice_of(step->name));
    c->command = command ? command : c->command;
    c->command_dir = dir ? dir : c->command_dir;
    buf_free(&room);
}

/* With `only_always`, it is a cause only if its rule says that it is one in any build. */
static void add_cause(rule_set *rules, const run *r, const candidate *one, bool only_always, diagnosis *found)
{
    scene s = {.run = r,
               .rules = rules,
               .log = one->log,
               .memory = &found->memory,
               .is_secondary = found->causes.count > 0};
    int64_t step_offset = one->step_offset;
    const uint32_t step = one->step == NO_INDEX && one->is_in_output
                              ? step_holding(r, one->mark.offset, &step_offset)
                              : one->step;
    if (step != NO_INDEX) {
        buf room = {0};
        buf_add(&s.extra, run_step_command(r, step, LONGEST_COMMAND, &room));
        buf_putc(&s.extra, '\n');
        buf_free(&room);
    }
    cause c = describe(&s, &one->mark);
    c.line = one->is_in_output ? one->mark.line : UNKNOWN;
    c.offset = one->is_in_output ? (int64_t)one->mark.offset : UNKNOWN;
    c.step = step != NO_INDEX ? step : step_named(r, c.step_name);
    c.step_offset = step != NO_INDEX ? step_offset : UNKNOWN;
    if (c.step != NO_INDEX) {
        add_step_facts(r, &found->memory, &c);
    }
    bool is_wanted = !only_always || (s.reading && s.reading->is_always);
    for (size_t i = 0; only_always && is_wanted && i < found->causes.count; i++) {
        is_wanted = strcmp(found->causes.items[i].id, s.reading->id) != 0;
    }
    if (is_wanted) {
        advise(&s, &c);
        VEC_PUSH(&found->causes, c);
    }
    scene_free(&s);
}

static void add_causes_of_any_build(rule_set *rules, const run *r, const mark_list *marks,
                                    const log_text *log, diagnosis *found)
{
    for (size_t i = 0, tried = 0; i < marks->list.count && tried < MOST_ALWAYS; i++) {
        const mark *m = &marks->list.items[i];
        if (m->match.rule && m->match.rule->has_always && m->match.rule->rank != RANK_VERDICT &&
            m->standing != STANDING_MOVED) {
            add_cause(rules, r, &(candidate){.mark = *m, .log = log, .is_in_output = true, .step = NO_INDEX},
                      true, found);
            tried++;
        }
    }
}

/* The audit has opened the wheel, so it outranks what the log only suggests. */
static void add_audit(const run *r, diagnosis *found)
{
    findings audit = {0};
    findings_add_json(&audit, r->documents[DOCUMENT_AUDIT].json);
    const finding *fault = findings_certain_error(&audit);
    cause *known = NULL;
    for (size_t i = 0; i < found->causes.count; i++) {
        known = strcmp(found->causes.items[i].id, "win32-wheel") == 0 ? &found->causes.items[i] : known;
    }
    if (fault) {
        cause c = known ? *known : cause_unknown();
        slice evidence = slice_of(fault->evidence ? fault->evidence : fault->summary);
        c.title = arena_copy(&found->memory, slice_of(fault->summary));
        c.advice = fault->fix ? arena_copy(&found->memory, slice_of(fault->fix)) : c.advice;
        c.is_inferred = false;
        if (known) {
            *known = c;
        } else {
            c.id = arena_copy(&found->memory, slice_of(fault->id));
            c.context = arena_copy(&found->memory, evidence);
            c.evidence = arena_copy(&found->memory, slice_split(&evidence, '\n'));
            VEC_PUSH(&found->causes, c);
        }
    }
    findings_free(&audit);
}

const char *diagnose_missing_shell(slice program)
{
    const slice name = slice_head(program, MIN_OF(slice_find(program, slice_of("=")), program.size));
    const bool is_setting =
        name.size < program.size && !slice_has(name, "/") && !slice_has(name, "\\") && !slice_has(name, " ");
    return is_setting ? "No shell reads the command, so set the variable before `buildsitter`, or put `env` "
                        "before it."
           : slice_has(program, " -") || slice_has(program, " &&")
               ? "The whole command was given as one word. Leave out the quotes, or put `sh -c` or `cmd /c` "
                 "before it."
               : NULL;
}

static void add_silent_failure(const run *r, diagnosis *found)
{
    cause c = cause_unknown();
    buf text = {0};
    buf_printf(&text, "The build failed (%s) and printed nothing.", format_exit(run_exit_code(r)).text);
    c.title = "Unknown cause";
    c.evidence = cause_text(&found->memory,
                            r->keeper.start_error[0] ? slice_of(r->keeper.start_error) : buf_slice(&text));
    c.advice =
        "The cause is unknown, as there is no output. Run the command by hand, with its verbose option.";
    if (run_lacks_output(r)) {
        buf_clear(&text);
        buf_printf(&text, "The build failed (%s), and none of its output was recorded.",
                   format_exit(run_exit_code(r)).text);
        c.evidence = cause_text(&found->memory, buf_slice(&text));
        c.advice = "The cause is unknown. `buildsitter status` says why output may be missing.";
    } else if (r->keeper.end_signal) {
        buf_clear(&text);
        buf_printf(&text,
                   "The build's command was ended by signal %d. If nobody sent it, look for a crash, a time "
                   "limit or a lack of memory.",
                   (int)r->keeper.end_signal);
        c.advice = cause_text(&found->memory, buf_slice(&text));
    } else if (r->keeper.start_error[0]) {
        c.id = "not-started";
        c.title = "The build's command could not be started";
        c.advice = diagnose_missing_shell(slice_of(r->meta.argv[0]));
        c.advice =
            c.advice
                ? c.advice
                : "Check the command's spelling, that it is installed and on PATH, and that it may be run.";
    }
    VEC_PUSH(&found->causes, c);
    buf_free(&text);
}

static bool has_failed(const mark_list *marks, const run *r)
{
    if (!r->dir) {
        return marks_show_failure(marks);
    }
    const bool is_stopping =
        marks->has_failed && (marks->is_draining || (marks->is_over && r->state != RUN_CANCELLED));
    return r->state == RUN_FAILED || (r->state != RUN_SUCCEEDED && (r->model.failed.count || is_stopping));
}

/* A log as far as it has been read. */
typedef struct {
    scanner scanner;
    log_text text;
    uint32_t step;
} ended_log;

static void end_log(const log_reader *log, log_source source, warning_tally *warnings, ended_log *ended)
{
    scanner_finish(&log->scanner, buf_slice(&log->rest), warnings, &ended->scanner);
    source.size = MIN_OF(source.size, ended->scanner.at.offset);
    ended->text = (log_text){.source = source};
    ended->step = log->step;
}

static void add_last_words(candidates *all, const ended_log *log, bool is_sure)
{
    const size_t count = all->count;
    ranking_add_last_words(all, &log->text, log->scanner.at.line, is_sure);
    if (all->count > count) {
        all->items[count].is_in_output = log->step == NO_INDEX;
        all->items[count].step = log->step;
    }
}

/* The first log is the build's output, and the others are failed steps'. */
static candidates rank_logs(rule_set *rules, const run *r, ended_log *logs, size_t count)
{
    candidates all = {0};
    const mark_list *marks = &logs[0].scanner.marks;
    const bool is_reported = marks->has_failed || marks->is_lost;
    if (has_failed(marks, r)) {
        ranking_add_output(&all, marks, &logs[0].text);
        for (ended_log *log = logs + 1; log < logs + count; log++) {
            marks_fail(&log->scanner.marks, log->scanner.at.line, UNKNOWN);
            ranking_add_failed(&all, &log->scanner.marks, &log->text, log->step);
            if (!is_reported) {
                add_last_words(&all, log, true);
            }
        }
    }
    if (!is_reported && (r->dir ? r->state == RUN_FAILED : !all.count)) {
        add_last_words(&all, &logs[0], r->dir != NULL);
    }
    ranking_finish(&all, rules);
    return all;
}

void diagnoser_conclude(diagnoser *reader, const run *r, diagnosis *found)
{
    warning_tally last_warning = {0};
    ended_log logs[1 + MOST_STEPS];
    size_t count = 1;
    diagnosis_free(found);
    end_log(&reader->output, run_output(r), &last_warning, &logs[0]);
    for (const log_reader *log = reader->steps; log < reader->steps + reader->step_count && log->is_done;
         log++) {
        end_log(log, run_step_output(r, log->step), NULL, &logs[count++]);
    }
    candidates all = rank_logs(&reader->rules, r, logs, count);
    for (size_t i = 0; i < all.count; i++) {
        mark *m = &all.items[i].mark;
        m->match = m->is_hurried ? rules_match(&reader->rules, slice_of(m->text), RULES_ALL) : m->match;
        add_cause(&reader->rules, r, &all.items[i], false, found);
    }
    add_causes_of_any_build(&reader->rules, r, &logs[0].scanner.marks, &logs[0].text, found);
    if (r->dir) {
        discarded_add_causes(&reader->rules, r, all.count && all.items[0].score > WEIGHT_MESSAGE + 1, found);
        add_audit(r, found);
    }
    if (r->state == RUN_FAILED && !found->causes.count) {
        add_silent_failure(r, found);
    }
    warnings_list(&reader->warnings, &last_warning, found);
    warnings_free(&last_warning);
    VEC_FREE(&all);
    for (size_t i = 0; i < count; i++) {
        scanner_free(&logs[i].scanner);
    }
}

void diagnose_all(const run *r, bool with_warnings, diagnosis *found, buf *error)
{
    diagnoser *reader = diagnoser_new(with_warnings, error);
    while (diagnoser_read(reader, r)) {
    }
    diagnoser_conclude(reader, r, found);
    diagnoser_free(reader);
}

void diagnose_run(const run *r, diagnosis *found, buf *error)
{
    diagnose_all(r, false, found, error);
}

void diagnosis_free(diagnosis *found)
{
    arena_free(&found->memory);
    VEC_FREE(&found->causes);
    VEC_FREE(&found->warnings);
}
