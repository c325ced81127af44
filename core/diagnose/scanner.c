#include "core/diagnose/scanner.h"

#include "core/parse/meaning.h"
#include "core/text/text.h"

#include <string.h>

enum {
    ATTENTION = 300, /* lines */
    STEP_ATTENTION = 3000,
    WEARY_ATTENTION = 5,
    FAMILIAR = 20, /* repetitions */
    PLENTIFUL = 1000,
    END_BYTES = 16 * 1024,
    TUNE_AFTER = 1024 * 1024,
    TUNE_EVERY = 32 * 1024 * 1024,
    LONGEST_MESSAGE = 4000,
    MOST_FOLDS = 3,
    FLOOD = 2000, /* errors */
    BYTES_PER_ERROR = 256 * 1024,
};

typedef struct {
    slice text; /* with plain quotes */
    diagnostic d;
    uint64_t offset;
    int64_t indent;
} scanned_line;

static void gather_keywords(scanner *s, slice sample)
{
    static const char *const general[] = {
        "error:",    "error :",   "error\x1b",    "error[",      "error #",     ": error ",   "fatal error",
        "fatal:",    "fatal  ",   "FAILED:",      ": *** ",      "CMake Error", "CMake Warn", "/ld: ",
        "-ld: ",     "ld.exe: ",  "Traceback (m", "Exception: ", "Fehler",      "erreur",     "errore",
        "错误",      "エラー",    "ошибка",       "오류",        "error C1",    "error C2",   "error C3",
        "error LNK", "error MSB", "error D8",     "[ERROR] "};
    sieve_free(s->keywords);
    s->keywords = sieve_new();
    for (size_t i = 0; i < COUNT_OF(general); i++) {
        sieve_add(s->keywords, slice_of(general[i]), 0);
    }
    if (s->warnings) {
        sieve_add(s->keywords, slice_of("warning"), 0);
    }
    rules_add_keywords(s->rules, s->keywords);
    sieve_tune(s->keywords, sample);
}

void scanner_start(scanner *s)
{
    s->at = (scan_position){.line = 1, .step_offset = -1, .traceback_indent = -1, .message_indent = -1};
    s->tune_offset = TUNE_AFTER;
    gather_keywords(s, slice_of(NULL));
}

void scanner_free(scanner *s)
{
    marks_free(&s->marks);
    buf_free(&s->joined);
    VEC_FREE(&s->joined_lines);
    sieve_free(s->keywords);
    VEC_FREE(&s->hits);
    buf_free(&s->clean_room);
    buf_free(&s->quote_room);
}

static void attend(scanner *s, int32_t lines)
{
    s->at.attention = MAX_OF(s->at.attention, lines);
}

static int32_t weight_of_rule(const rule *r, line_form form)
{
    static const int32_t weights[RANK_COUNT] = {
        [RANK_DECISIVE] = WEIGHT_DECISIVE, [RANK_ERROR] = WEIGHT_ERROR,     [RANK_SUSPECT] = WEIGHT_SUSPECT,
        [RANK_HINT] = WEIGHT_HINT,         [RANK_SYMPTOM] = WEIGHT_SYMPTOM, [RANK_VERDICT] = WEIGHT_WRAPPER,
        [RANK_WRAPPER] = WEIGHT_WRAPPER,   [RANK_TRAILER] = WEIGHT_WRAPPER};
    const int32_t weight = weights[r->rank];
    return weight == WEIGHT_WRAPPER && r->plain.title         ? WEIGHT_TELLING_WRAPPER
           : weight == WEIGHT_SUSPECT && form == FORM_LOCATED ? WEIGHT_ERROR
                                                              : weight;
}

static int32_t weight_of_form(const diagnostic *d)
{
    static const int32_t weights[FORM_PROGRESS + 1] = {[FORM_LOCATED] = WEIGHT_ERROR,
                                                       [FORM_TOOL] = WEIGHT_TOOL,
                                                       [FORM_BARE] = WEIGHT_BARE,
                                                       [FORM_EXCEPTION] = WEIGHT_MESSAGE,
                                                       [FORM_MAKE] = WEIGHT_TOOL};
    if (d->form == FORM_MAKE && (slice_starts(d->message, "[") || slice_starts(d->message, "Waiting ") ||
                                 slice_starts(d->message, "Deleting "))) {
        return slice_starts(d->message, "[") ? WEIGHT_STEP : WEIGHT_WRAPPER;
    }
    return d->form == FORM_FAILED ? WEIGHT_STEP : d->severity == SEVERITY_ERROR ? weights[d->form] : 0;
}

static mark mark_at(const scanner *s, const scanned_line *line)
{
    return (mark){.hash = slice_hash(line->d.body),
                  .offset = line->offset,
                  .line = s->at.line,
                  .head_offset = -1,
                  .failure_offset = s->at.step_offset,
                  .count = !s->at.is_summary,
                  .form = line->d.form,
                  .standing = s->at.step_offset >= 0 ? STANDING_FATAL : STANDING_OPEN};
}

static void add_mark(scanner *s, mark fresh, slice text)
{
    const mark *added = marks_add(&s->marks, fresh, text);
    rule *r = added->match.rule;
    if (fresh.weight > WEIGHT_HINT) {
        attend(s, added->count > FAMILIAR ? WEARY_ATTENTION : ATTENTION);
    } else if (r && ++r->sightings == PLENTIFUL) {
        s->tune_offset = 0;
        r->is_plentiful = true;
    }
}

/* Marks the CMake error by the line at which its rule matched, else by its first. */
static void end_message(scanner *s)
{
    s->at.message_indent = -1;
    if (!s->joined_lines.count) {
        return;
    }
    const slice text = buf_slice(&s->joined);
    mark m = s->message;
    m.match = rules_match(s->rules, text, RULES_ALL);
    m.weight = m.match.rule ? weight_of_rule(m.match.rule, FORM_CMAKE) : WEIGHT_MESSAGE;
    m.hash = slice_hash(text);
    m.head_offset = (int64_t)m.offset;
    m.standing = STANDING_FATAL;
    for (size_t i = 1; i < s->joined_lines.count; i++) {
        const joined_line *line = &s->joined_lines.items[i];
        if ((i == 1 && slice_ends(slice_head(text, line->start), ": ") &&
             !slice_starts(text, "CMake Error: ")) ||
            line->start <= m.match.start) {
            m.offset = line->offset;
            m.line = line->line;
        }
    }
    s->joined_lines.count = 0;
    if (m.weight) {
        add_mark(s, m, text);
    }
}

static void join_line(scanner *s, const scanned_line *line)
{
    buf_puts(&s->joined, s->joined_lines.count ? " " : "");
    VEC_PUSH(&s->joined_lines, ((joined_line){s->joined.size, line->offset, s->at.line}));
    buf_add(&s->joined, slice_head(line->d.body, LONGEST_MESSAGE));
}

static void start_message(scanner *s, const scanned_line *line)
{
    end_message(s);
    s->at.message_indent = line->indent;
    s->at.is_error_message = line->d.severity == SEVERITY_ERROR;
    attend(s, s->at.is_error_message ? ATTENTION : WEARY_ATTENTION);
    if (s->at.is_error_message) {
        marks_fail(&s->marks, s->at.line, -1);
        /* CMake goes on after most errors. */
        s->marks.is_over = true;
        s->message = mark_at(s, line);
        buf_clear(&s->joined);
        join_line(s, line);
    }
}

/* True if the line is part of a CMake message and no more. A compiler's lines in one count by themselves. */
static bool continue_message(scanner *s, const scanned_line *line)
{
    const line_form form = line->d.form;
    /* A paste may have lost its indentation. */
    const bool is_first =
        s->joined_lines.count == 1 && form == FORM_TEXT && slice_ends(buf_slice(&s->joined), ":");
    if ((line->indent <= s->at.message_indent && !is_first) || form == FORM_CMAKE) {
        end_message(s);
        return false;
    }
    attend(s, WEARY_ATTENTION);
    if (form >= FORM_FAILED || form == FORM_MAKE) {
        return true;
    }
    const rule *own = rules_match(s->rules, line->d.body, rules_for(&line->d)).rule;
    if (!s->at.is_error_message) {
        return !own || own->rank != RANK_HINT;
    }
    const bool is_quoted = s->joined_lines.count > 1 || form == FORM_LOCATED || form == FORM_TOOL;
    if (is_quoted && (line->d.severity || (own && line->indent > s->at.message_indent + 2))) {
        return false;
    }
    if (s->joined.size < LONGEST_MESSAGE &&
        !(own && own->rank >= RANK_VERDICT && s->joined_lines.count > 1)) {
        join_line(s, line);
    }
    return s->joined.size < LONGEST_MESSAGE;
}

/* Ninja prints a step's output after its FAILED line, unless the step had the console. */
static void start_failed_step(scanner *s, const scanned_line *line)
{
    if (s->at.follows_status && s->at.step_offset < 0) {
        marks_survive(&s->marks, false);
    }
    s->marks.step_failed_line = s->marks.has_failed ? s->marks.step_failed_line : s->at.line;
    marks_fail(&s->marks, s->at.line, (int64_t)line->offset);
    s->marks.is_draining = true;
    s->at.step_total = s->at.step_offset < 0 ? s->at.status_total : s->at.step_total;
    s->at.step_offset = (int64_t)line->offset;
    attend(s, STEP_ATTENTION);
}

static void take_progress(scanner *s, const scanned_line *line)
{
    const diagnostic *d = &line->d;
    if (d->form == FORM_STATUS) {
        /* A nested ninja has another total; this one's may shrink or grow a little. */
        const int64_t total = s->at.step_total;
        if (s->at.step_offset >= 0 && (!total || llabs(d->total - total) * 4 <= total)) {
            s->at.step_offset = -1;
            s->at.attention = MIN_OF(s->at.attention, ATTENTION);
        }
        s->at.status_total = d->total;
    }
    if (d->finished == d->total && (d->form == FORM_STATUS || slice_has(line->text, "] Built target "))) {
        s->marks.completed_line = s->at.line;
    }
    marks_progress(&s->marks, d->form);
}

/* A plain makefile shows its progress only by the commands that it runs. */
static void take_echo(scanner *s, const scanned_line *line)
{
    const bool matters =
        (s->marks.settled < s->marks.list.count || s->marks.has_failed) && s->at.step_offset < 0;
    const line_kind kind = matters ? meaning_of_line(line->d.body, NULL).kind : LINE_PLAIN;
    if (kind == LINE_COMPILE || kind == LINE_ANNOUNCE) {
        marks_progress(&s->marks, FORM_PERCENT);
    }
}

static void take_failure(scanner *s, const scanned_line *line, const rule *r)
{
    const diagnostic *d = &line->d;
    const bool is_make = d->form == FORM_MAKE;
    if (is_make && !s->marks.has_failed) {
        const mark_list *marks = &s->marks;
        s->marks.step_failed_line =
            marks->settled < marks->list.count ? marks->list.items[marks->settled].line : s->at.line;
    }
    marks_fail(&s->marks, s->at.line, is_make && slice_starts(d->message, "[") ? (int64_t)line->offset : -1);
    const bool is_inner_make = is_make && (slice_has(slice_head(d->body, 20), "]: ") || d->file.size);
    if ((r && r->rank == RANK_VERDICT) || (is_make && !is_inner_make && !slice_has(d->message, "Waiting"))) {
        s->marks.is_draining = false;
        s->marks.is_over = true;
        s->marks.is_lost = s->marks.is_lost || (r && r->plain.is_always);
        s->at.step_offset = is_make ? s->at.step_offset : -1;
        s->at.is_summary = slice_starts(d->body, "Build FAILED");
    } else if (is_make || d->is_msbuild) {
        s->marks.is_draining = !s->at.is_summary;
    }
}

/* A console folds a line at its width, and some tools fold between words. */
static void expect_fold(scanner *s, const scanned_line *line, uint64_t hash)
{
    enum { NARROWEST = 79, WIDEST = 240, WORD = 20 };
    const size_t width = (size_t)text_width(slice_head(line->text, 4 * WIDEST));
    const bool is_possible = width <= WIDEST && !slice_ends(line->text, "]") && !slice_ends(line->text, ".");
    s->at.fold = is_possible && width >= NARROWEST && (width + 1) % 10 < 2                   ? FOLD_ANYWHERE
                 : is_possible && (width + WORD >= NARROWEST || slice_ends(line->text, ":")) ? FOLD_AT_SPACE
                                                                                             : FOLD_NONE;
    s->at.folded_hash = hash;
}

/* Adds the line to the error before it, if that may be so. True if the error then reads as a better known
 * one. */
static bool try_unfolding(scanner *s, const scanned_line *line, fold_kind fold)
{
    mark *m = marks_find(&s->marks, s->at.folded_hash);
    if (!m || m->line + m->folds + 1 != s->at.line || m->folds == MOST_FOLDS) {
        return false;
    }
    buf text = {0};
    buf_puts(&text, m->text);
    buf_puts(&text, fold == FOLD_AT_SPACE || slice_starts(line->text, " ") ? " " : "");
    buf_add(&text, slice_head(line->d.body, LONGEST_MESSAGE));
    const rule_match match = rules_match(s->rules, diagnostic_parse(buf_slice(&text)).body, RULES_ALL);
    const bool is_better =
        match.rule && (!m->match.rule || (m->match.rule->is_general && match.rule->rank < RANK_HINT) ||
                       match.rule == m->match.rule);
    const bool is_news = is_better && match.rule != m->match.rule;
    if (is_news) {
        m->weight = weight_of_rule(match.rule, m->form);
    }
    if (is_better || !m->match.rule) {
        m->match = match;
        m->folds++;
        free(m->text);
        m->text = buf_release(&text);
        expect_fold(s, line, m->hash);
    }
    buf_free(&text);
    return is_news;
}

/* A line that means something by itself is no part of the one before. */
static bool is_fragment(scanner *s, const scanned_line *line)
{
    const rule *own = rules_match(s->rules, line->d.body, RULES_ALL).rule;
    return !own || (own->is_general && own->rank == RANK_SUSPECT);
}

static void judge(scanner *s, const scanned_line *line)
{
    const diagnostic *d = &line->d;
    /* A compiler's error weighs the same under most rules, so in a flood its rule can be found later. */
    const bool is_compilers = d->form == FORM_LOCATED && d->severity == SEVERITY_ERROR;
    const bool is_hurried = is_compilers && s->errors_matched > FLOOD + line->offset / BYTES_PER_ERROR;
    s->errors_matched += is_compilers && !is_hurried;
    const rule_match match = rules_match(s->rules, d->body, is_hurried ? RULES_QUICK : rules_for(d));
    const rule *r = match.rule;
    if (r && r->rank >= RANK_STAGE && s->at.message_indent < 0) {
        marks_survive(&s->marks, r->rank == RANK_SUCCESS && s->at.step_offset < 0);
    }
    const int32_t weight = r ? weight_of_rule(r, d->form) : weight_of_form(d);
    if (!weight) {
        return;
    }
    const bool is_wrapper = weight >= WEIGHT_WRAPPER && weight < WEIGHT_SYMPTOM;
    const bool is_msbuilds = d->is_msbuild && d->severity == SEVERITY_ERROR && d->code.size;
    mark m = mark_at(s, line);
    m.match = match;
    m.is_hurried = is_hurried;
    m.weight = weight;
    m.standing = s->at.message_indent >= 0 ? STANDING_FATAL : m.standing;
    if ((is_wrapper && !(r && r->rank == RANK_TRAILER)) || d->form == FORM_MAKE || is_msbuilds) {
        m.standing = STANDING_FATAL;
        m.failure_offset =
            d->form == FORM_MAKE && m.failure_offset < 0 ? (int64_t)line->offset : m.failure_offset;
        take_failure(s, line, r);
    }
    add_mark(s, m, d->body);
    if (d->severity == SEVERITY_ERROR && !is_wrapper && !is_hurried && (!r || r->is_general)) {
        expect_fold(s, line, m.hash);
    }
}

/* True for a line of source code or a frame. */
static bool continue_traceback(scanner *s, scanned_line *line)
{
    attend(s, WEARY_ATTENTION);
    const line_form form = line->d.form;
    if (form == FORM_FRAME || (line->indent > s->at.traceback_indent && form != FORM_EXCEPTION) ||
        form == FORM_SOURCE) {
        return true;
    }
    s->at.traceback_indent = -1;
    slice rest = line->d.body;
    const slice name = slice_split(&rest, ':');
    if (form == FORM_TEXT && !slice_has(name, " ") && (rest.size || slice_has(name, "Interrupt"))) {
        line->d.form = FORM_EXCEPTION;
        line->d.severity = SEVERITY_ERROR;
    }
    return false;
}

/* An exception that led to another is often just how the first was noticed. */
static void take_chained_exception(scanner *s)
{
    mark *last = s->marks.list.count ? &s->marks.list.items[s->marks.list.count - 1] : NULL;
    if (last && last->form == FORM_EXCEPTION &&
        (last->weight == WEIGHT_MESSAGE || last->weight == WEIGHT_SUSPECT)) {
        last->weight = WEIGHT_MESSAGE - 1;
    }
}

static void take_line(scanner *s, slice raw, uint64_t offset)
{
    const slice clean = diagnostic_clean(raw, s->charset, &s->clean_room);
    if (!clean.size) {
        s->at.attention -= s->at.attention > 0 && s->at.message_indent < 0;
        return;
    }
    scanned_line line = {.text = diagnostic_plain_quotes(clean, &s->quote_room), .offset = offset};
    line.d = diagnostic_parse(line.text);
    line.indent = (int64_t)(line.text.size - slice_trim(line.text).size);
    const line_form form = line.d.form;
    s->at.attention -= s->at.attention > 0 && line.d.severity != SEVERITY_NOTE && form != FORM_SOURCE;
    if (s->warnings && line.d.severity == SEVERITY_WARNING && !s->at.is_summary) {
        warnings_count(s->warnings, &line.d, offset);
    }
    const fold_kind fold = s->at.fold;
    s->at.fold = FOLD_NONE;
    if (fold && form == FORM_TEXT && (fold == FOLD_ANYWHERE || is_fragment(s, &line)) &&
        try_unfolding(s, &line, fold)) {
        return;
    }
    if ((s->at.message_indent >= 0 && continue_message(s, &line)) ||
        (s->at.traceback_indent >= 0 && continue_traceback(s, &line))) {
        return;
    }
    s->marks.clock.lines += line.d.form == FORM_TEXT || form >= FORM_STATUS;
    if (form == FORM_CMAKE) {
        start_message(s, &line);
    } else if (form == FORM_TRACEBACK || form == FORM_FRAME) {
        s->at.traceback_indent = form == FORM_FRAME ? MAX_OF(line.indent - 2, 0) : line.indent;
        attend(s, WEARY_ATTENTION);
    } else if (slice_starts(line.d.body, "During handling of ") ||
               slice_starts(line.d.body, "The above exception ")) {
        take_chained_exception(s);
    } else if (form != FORM_SOURCE) {
        if (form == FORM_FAILED) {
            start_failed_step(s, &line);
        } else if (form >= FORM_STATUS) {
            take_progress(s, &line);
        } else if (form == FORM_TEXT) {
            take_echo(s, &line);
        }
        judge(s, &line);
    }
    s->at.follows_status = form == FORM_STATUS;
}

/* The fixed inner loop is one that compilers turn into vector instructions. */
static int64_t count_newlines(slice text)
{
    enum { STRIDE = 128 };
    int64_t count = 0;
    size_t at = 0;
    for (; at + STRIDE <= text.size; at += STRIDE) {
        uint8_t part = 0;
        for (size_t i = 0; i < STRIDE; i++) {
            part = (uint8_t)(part + (text.data[at + i] == '\n'));
        }
        count += part;
    }
    for (; at < text.size; at++) {
        count += text.data[at] == '\n';
    }
    return count;
}

static size_t line_start(slice text, size_t floor, size_t at)
{
    while (at > floor && text.data[at - 1] != '\n' && text.data[at - 1] != '\r') {
        at--;
    }
    return at;
}

/* Where to read next. Before a FAILED line, that is the line that tells whose output came last. */
static size_t skip_to(scanner *s, slice text, size_t from, size_t wanted)
{
    size_t start = line_start(text, from, wanted);
    if (slice_starts(slice_from(text, wanted), "FAILED:")) {
        for (; start > from && (text.data[start - 1] == '\n' || text.data[start - 1] == '\r');) {
            start--;
        }
        start = line_start(text, from, start);
    }
    const int64_t skipped = count_newlines(slice_from(slice_head(text, start), from));
    s->at.line += skipped;
    s->marks.clock.lines += skipped;
    /* The line before may lie in the block before. */
    s->at.follows_status = s->at.follows_status || start > from;
    return start;
}

/* A terminal shows only what follows a "\r", but a log keeps all, so each part counts as a line. */
static size_t take_next_line(scanner *s, slice text, size_t at, size_t *newline)
{
    if (*newline <= at) {
        const char *found = memchr(text.data + at, '\n', text.size - at);
        *newline = found ? (size_t)(found - text.data) : text.size;
    }
    slice rest = {text.data + at, *newline - at};
    const slice line = slice_split(&rest, '\r');
    take_line(s, line, s->at.offset + at);
    s->at.line += !rest.size && *newline < text.size;
    return rest.size ? at + line.size + 1 : *newline + 1;
}

void scanner_feed(scanner *s, slice text, bool is_end)
{
    if (s->at.offset >= s->tune_offset) {
        gather_keywords(s, text);
        s->tune_offset = s->at.offset + MIN_OF(s->at.offset + TUNE_AFTER, TUNE_EVERY);
    }
    sieve_find(s->keywords, text, &s->hits);
    const size_t end_part = is_end ? text.size - MIN_OF(text.size, END_BYTES) : text.size;
    size_t hit = 0;
    size_t newline = 0;
    for (size_t at = 0; at < text.size;) {
        while (hit < s->hits.count && s->hits.items[hit].offset < at) {
            hit++;
        }
        if (!s->at.attention && at < end_part) {
            at = skip_to(s, text, at,
                         MIN_OF(hit < s->hits.count ? s->hits.items[hit].offset : text.size, end_part));
        }
        at = at < text.size ? take_next_line(s, text, at, &newline) : at;
    }
    s->at.offset += text.size;
}

void scanner_finish(const scanner *s, slice rest, warning_tally *warnings, scanner *ended)
{
    *ended = (scanner){.rules = s->rules,
                       .charset = s->charset,
                       .warnings = s->warnings ? warnings : NULL,
                       .marks = marks_copy(&s->marks),
                       .at = s->at,
                       .message = s->message};
    buf_add(&ended->joined, buf_slice(&s->joined));
    for (size_t i = 0; i < s->joined_lines.count; i++) {
        VEC_PUSH(&ended->joined_lines, s->joined_lines.items[i]);
    }
    take_line(ended, rest, s->at.offset);
    end_message(ended);
    ended->at.offset += rest.size;
}
