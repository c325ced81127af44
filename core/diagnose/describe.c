#include "core/diagnose/describe.h"

#include "core/diagnose/python_command.h"
#include "core/parse/meaning.h"
#include "core/text/text.h"

#include <string.h>

enum {
    NEAR_BEFORE = 60,
    NEAR_AFTER = 80,
    SHOWN_BEFORE = 8,
    SHOWN_AFTER = 12,
    LONGEST_SHOWN = 1000,
    MOST_NOTES = 12
};

cause cause_unknown(void)
{
    return (cause){.id = "unknown",
                   .title = "",
                   .advice = "",
                   .evidence = "",
                   .context = "",
                   .line = UNKNOWN,
                   .offset = UNKNOWN,
                   .step = NO_INDEX,
                   .step_offset = UNKNOWN,
                   .count = 1,
                   .file_line = UNKNOWN,
                   .step_place = UNKNOWN,
                   .step_total = UNKNOWN,
                   .file_column = UNKNOWN};
}

const char *cause_text(arena *memory, slice text)
{
    buf valid = {0};
    text_add_utf8(&valid, text, NULL);
    const char *copy = valid.size ? arena_copy(memory, buf_slice(&valid)) : NULL;
    buf_free(&valid);
    return copy;
}

static const char *release_lines(arena *memory, buf *lines)
{
    const char *copy = cause_text(memory, slice_head(buf_slice(lines), lines->size - (lines->size > 0)));
    buf_free(lines);
    return copy;
}

static void add_shown(buf *out, slice line)
{
    size_t size = MIN_OF(line.size, LONGEST_SHOWN);
    /* A cut at a space leaves no half of a character, nor of a secret that would then escape redaction. */
    while (size < line.size && size > 0 && line.data[size] != ' ') {
        size--;
    }
    buf_add(out, slice_head(line, size));
    buf_puts(out, size < line.size ? " ...\n" : "\n");
}

static bool ends_step(const passage_line *line)
{
    return line->d.form == FORM_STATUS || line->d.form == FORM_PERCENT;
}

static const char *context_of(const passage *p, arena *memory)
{
    buf text = {0};
    const passage_line *lines = p->lines.items;
    size_t first = p->centre;
    while (first > 0 && p->centre - first < SHOWN_BEFORE && !ends_step(&lines[first]) &&
           lines[first].d.form != FORM_CMAKE && lines[first].d.form != FORM_TRACEBACK) {
        first--;
    }
    for (size_t i = first; i < p->lines.count && i <= p->centre + SHOWN_AFTER; i++) {
        if (i > p->centre && ends_step(&lines[i])) {
            break;
        }
        add_shown(&text, lines[i].text);
    }
    return release_lines(memory, &text);
}

/* gcc and Python print the way to an error before it, and clang and MSVC in notes after it. */
static void read_relatives(const passage *p, arena *memory, cause *c)
{
    buf chain = {0};
    buf notes = {0};
    const passage_line *lines = p->lines.items;
    const bool is_exception = lines[p->centre].d.form == FORM_EXCEPTION;
    size_t first = p->centre;
    while (first > 0 && (is_exception ? slice_starts(lines[first - 1].text, " ") &&
                                            lines[first - 1].d.form != FORM_TRACEBACK
                                      : lines[first - 1].d.form == FORM_CHAIN)) {
        first--;
    }
    for (size_t i = first; i < p->centre; i++) {
        if (lines[i].d.form == FORM_FRAME) {
            c->file = cause_text(memory, lines[i].d.file);
            c->file_line = lines[i].d.line;
        }
        if (lines[i].d.form == FORM_FRAME || lines[i].d.form == FORM_CHAIN) {
            add_shown(&chain, lines[i].d.body);
        }
    }
    bool in_stack = false;
    for (size_t i = p->centre + 1, count = 0; i < p->lines.count && count < MOST_NOTES && !is_exception;
         i++) {
        const diagnostic *d = &lines[i].d;
        const bool is_step = slice_has(d->body, "instantiation") || (in_stack && slice_ends(d->body, ")"));
        if (d->severity > SEVERITY_NOTE || d->form >= FORM_STATUS || d->form == FORM_TRACEBACK ||
            slice_starts(d->body, "ninja: ")) {
            break;
        }
        if (d->severity == SEVERITY_NOTE || is_step) {
            add_shown(is_step ? &chain : &notes, d->body);
            count++;
        }
        in_stack = in_stack || slice_starts(d->body, "Call Stack ");
    }
    c->chain = release_lines(memory, &chain);
    c->notes = release_lines(memory, &notes);
}

static void read_fields(const diagnostic *d, arena *memory, cause *c)
{
    c->file = cause_text(memory, d->file);
    c->file_line = d->line;
    c->file_column = d->column;
    c->severity = severity_name(d->severity);
    c->code = cause_text(memory, d->code);
    c->message = cause_text(memory, d->message.size ? d->message : d->body);
}

static void read_heading(const scene *s, const mark *m, cause *c)
{
    passage p = passage_read(s->log, (uint64_t)m->head_offset, 0, 0);
    if (p.centre < p.lines.count) {
        const passage_line *heading = &p.lines.items[p.centre];
        slice message = slice_of(m->text);
        slice_take(&message, heading->d.message.size ? "CMake Error:" : heading->d.body.data);
        read_fields(&heading->d, s->memory, c);
        c->message = cause_text(s->memory, slice_trim(message));
    }
    passage_free(&p);
}

static void read_step(scene *s, const mark *m, cause *c)
{
    passage p = passage_read(s->log, (uint64_t)m->failure_offset, 1, 1);
    const passage_line *lines = p.lines.items;
    const line_meaning failure =
        meaning_of_line(p.centre < p.lines.count ? lines[p.centre].d.body : slice_of(NULL), NULL);
    c->step_name = cause_text(s->memory, failure.name);
    if (failure.kind == LINE_NINJA_FAILED && p.centre > 0 && lines[p.centre - 1].d.form == FORM_STATUS) {
        c->step_place = lines[p.centre - 1].d.finished;
        c->step_total = lines[p.centre - 1].d.total;
    }
    const passage_line *next = p.centre + 1 < p.lines.count ? &lines[p.centre + 1] : NULL;
    if (failure.kind == LINE_NINJA_FAILED && next && next->offset != m->offset && !next->d.severity &&
        !ends_step(next)) {
        c->command = cause_text(s->memory, next->d.body);
        buf_printf(&s->texts[SCOPE_NEAR], "%s\n", c->command ? c->command : "");
    }
    passage_free(&p);
}

/* The last folder that a build tool said it was in, before the line. */
static void read_folder(const scene *s, cause *c)
{
    pattern *folders =
        pattern_new(slice_of("(?:^ *ninja: Entering directory [`']|^ *-- Build files have been written to: )"
                             "(?<dir>[^'\\n]+)"),
                    NULL);
    const slice survey = buf_slice(&s->texts[SCOPE_LOG]);
    const slice before =
        slice_head(survey, slice_find(survey, slice_head(slice_of(c->command), LONGEST_SHOWN)));
    slice last = slice_of(NULL);
    for (pattern_match match = {0}; pattern_find(folders, before, match.end, &match);) {
        last = pattern_group(folders, before, "dir");
    }
    c->command_dir = cause_text(s->memory, last);
    pattern_free(folders);
}

static void choose_shell(scene *s)
{
    pattern *signs =
        pattern_new(slice_of("\\b[A-Za-z]:(?:\\\\|/(?!/))|\\.(?:exe|obj|vcxproj|bat|lib|pyd|dll)\\b|"
                             "\\b(?:LNK|MSB|error C)\\d{4}\\b|WinError|Visual (?:Studio|C\\+\\+)|"
                             "is not recognized as|\\bMSVC\\b(?!:)"),
                    NULL);
    const run *r = s->run;
    const slice near = buf_slice(&s->texts[SCOPE_NEAR]);
    s->is_windows = r->dir ? r->meta.code_pages.ansi != 0 : pattern_find(signs, near, 0, NULL);
    pattern_free(signs);
    if (!shell_named(r->meta.shell, &s->shell)) {
        const bool is_powershell = slice_has(buf_slice(&s->texts[SCOPE_LOG]), "PS C:\\") ||
                                   slice_has(buf_slice(&s->texts[SCOPE_LOG]), "Developer PowerShell");
        s->shell = !s->is_windows ? SHELL_POSIX : is_powershell ? SHELL_POWERSHELL : SHELL_CMD;
    }
}

static void read_python_command(const scene *s, const passage *p, cause *c)
{
    buf command = {0};
    for (size_t i = p->centre; i < p->lines.count && !command.size && !ends_step(&p->lines.items[i]); i++) {
        python_add_command(p->lines.items[i].text, s->shell, &command);
    }
    c->command = cause_text(s->memory, buf_slice(&command));
    buf_free(&command);
}

static bool needs_survey(const rule *r)
{
    bool needs = false;
    for (size_t i = 0; r && i < r->case_count; i++) {
        needs = needs || r->cases[i].conditions[SCOPE_LOG].source;
    }
    return needs;
}

cause describe(scene *s, const mark *m)
{
    cause c = cause_unknown();
    buf room = {0};
    passage p = passage_read(s->log, m->offset, NEAR_BEFORE, NEAR_AFTER);
    const bool is_there = p.centre < p.lines.count;
    const slice line = is_there ? slice_trim(p.lines.items[p.centre].text) : slice_of(m->text);
    const diagnostic d = diagnostic_parse(m->folds && m->match.rule ? slice_of(m->text) : line);
    s->mark = m;
    c.evidence = arena_copy(s->memory, line);
    c.context = is_there ? context_of(&p, s->memory) : c.evidence;
    c.count = m->count;
    read_fields(&d, s->memory, &c);
    if (m->head_offset >= 0) {
        read_heading(s, m, &c);
    }
    if (is_there) {
        read_relatives(&p, s->memory, &c);
    }
    buf_add(&s->texts[SCOPE_LINE],
            m->head_offset >= 0 ? slice_of(m->text) : diagnostic_plain_quotes(d.body, &room));
    passage_add_text(&p, &s->texts[SCOPE_NEAR]);
    buf_add(&s->texts[SCOPE_NEAR], buf_slice(&s->extra));
    if (!s->is_secondary || needs_survey(m->match.rule)) {
        passage_add_survey(s->log, m->offset, &s->texts[SCOPE_LOG]);
    } else {
        passage_add_text(&p, &s->texts[SCOPE_LOG]);
    }
    if (m->failure_offset >= 0) {
        read_step(s, m, &c);
    }
    if (c.command) {
        read_folder(s, &c);
    }
    buf_printf(&s->texts[SCOPE_LOG], "%s%s\n", buf_text(&s->extra), c.command ? c.command : "");
    choose_shell(s);
    if (!c.command) {
        read_python_command(s, &p, &c);
    }
    const slice texts[SCOPE_COUNT] = {buf_slice(&s->texts[SCOPE_LINE]), buf_slice(&s->texts[SCOPE_NEAR]),
                                      buf_slice(&s->texts[SCOPE_LOG])};
    const bool is_wrapper = !m->match.rule && m->weight >= WEIGHT_WRAPPER && m->weight < WEIGHT_SYMPTOM;
    s->match = m->match;
    s->reading = is_wrapper ? NULL : rules_interpret(s->rules, &s->match, texts);
    passage_free(&p);
    buf_free(&room);
    return c;
}

void scene_free(scene *s)
{
    buf_free(&s->extra);
    for (size_t i = 0; i < SCOPE_COUNT; i++) {
        buf_free(&s->texts[i]);
    }
}
