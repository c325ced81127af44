/* Fills a rule's words with what its patterns captured, and adds what the run knows. */
#include "core/diagnose/describe.h"

#include "core/base/format.h"
#include "core/diagnose/python_command.h"
#include "core/health/health.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_CAPTURE = 300 };

static slice capture_in(lazy_pattern *lazy, const buf *text, const char *name)
{
    return lazy && lazy_find(lazy, buf_slice(text), NULL)
               ? pattern_group(lazy->compiled, buf_slice(text), name)
               : slice_of(NULL);
}

slice scene_capture(const scene *s, const char *name)
{
    slice value = capture_in(s->match.pattern, &s->texts[SCOPE_LINE], name);
    for (size_t i = 0; s->reading && !value.size && i < SCOPE_COUNT; i++) {
        value = capture_in(&s->reading->conditions[i], &s->texts[i], name);
    }
    return value;
}

/* A key that ends in "*" stands for all that start so. */
static slice look_up(const text_list *table, slice name)
{
    for (size_t i = 0; i < table->count; i += 2) {
        slice key = slice_of(table->items[i]);
        const bool is_prefix = slice_ends(key, "*");
        key.size -= is_prefix;
        if (slice_equal_folded(key, is_prefix ? slice_head(name, key.size) : name)) {
            return slice_of(table->items[i + 1]);
        }
    }
    return slice_of(NULL);
}

static slice value_of(const scene *s, const cause *c, slice name)
{
    char *key = slice_copy(name);
    const slice captured = scene_capture(s, key);
    free(key);
    return captured.size              ? captured
           : slice_is(name, "lookup") ? look_up(&s->match.rule->lookup, scene_capture(s, "name"))
           : slice_is(name, "file")   ? slice_of(c->file)
           : slice_is(name, "code")   ? slice_of(c->code)
                                      : slice_of(NULL);
}

/* Of "{name}" at the start of the text; zero if that is none. */
static size_t placeholder_size(slice text)
{
    size_t size = 1;
    while (size < text.size &&
           ((text.data[size] >= 'a' && text.data[size] <= 'z') || text.data[size] == '_')) {
        size++;
    }
    return text.data[0] == '{' && size > 1 && size < text.size && text.data[size] == '}' ? size + 1 : 0;
}

/* False if a value is missing. In a command, each value is one quoted word. */
static bool expand_line(const scene *s, const cause *c, slice line, buf *out)
{
    const bool is_command = slice_starts(line, "  ");
    bool is_whole = true;
    while (line.size) {
        const size_t size = placeholder_size(line);
        const slice value = size ? value_of(s, c, (slice){line.data + 1, size - 2}) : slice_head(line, 1);
        const bool is_captured = size && !slice_starts(line, "{lookup}");
        is_whole = is_whole && value.size;
        if (is_captured && is_command) {
            shell_add_word(out, s->shell, value);
        } else {
            buf_add(out, is_captured ? slice_head(value, LONGEST_CAPTURE) : value);
            buf_puts(out, is_captured && value.size > LONGEST_CAPTURE ? "..." : "");
        }
        line = slice_from(line, MAX_OF(size, 1));
    }
    return is_whole;
}

/* With no ids, every error. */
static bool is_related(const finding *one, const text_list *ids)
{
    bool is_named = !ids && one->level == LEVEL_ERROR && !one->provisional;
    for (size_t id = 0; ids && id < ids->count; id++) {
        is_named = is_named || slice_starts(slice_of(one->id), ids->items[id]);
    }
    return is_named && one->level >= LEVEL_WARNING;
}

/* A check's fix for a variable that the rule sets too. It knows this machine, where the rule has examples. */
static const char *better_settings(const scene *s)
{
    const findings *all = &s->run->findings;
    for (slice rest = slice_of(s->reading->advice); rest.size;) {
        slice line = slice_split(&rest, '\n');
        const size_t at = slice_find(line, slice_of("  set "));
        line = at == SLICE_NOT_FOUND ? slice_of(NULL) : slice_from(line, at + strlen("  set "));
        const slice name = slice_split(&line, '=');
        for (size_t i = 0; name.size && i < all->list.count; i++) {
            const finding *one = &all->list.items[i];
            if (is_related(one, &s->match.rule->checks) &&
                slice_find(slice_of(one->fix), name) != SLICE_NOT_FOUND) {
                return one->fix;
            }
        }
    }
    return NULL;
}

const char *advice_commands(arena *memory, slice advice)
{
    buf commands = {0};
    while (advice.size) {
        slice line = slice_split(&advice, '\n');
        if (slice_take(&line, "  ")) {
            buf_printf(&commands, "%s%.*s", commands.size ? "\n" : "", (int)line.size, line.data);
        } else if (commands.size) {
            break;
        }
    }
    const char *kept = cause_text(memory, buf_slice(&commands));
    buf_free(&commands);
    return kept;
}

/* "  set NAME=value" is written for the user's shell. */
static bool add_setting(const scene *s, slice line, buf *out)
{
    if (!slice_take(&line, "  set ") || slice_has(line, "{") || !slice_has(line, "=")) {
        return false;
    }
    char *name = slice_copy(slice_split(&line, '='));
    char *value = slice_copy(line);
    buf_puts(out, "  ");
    shell_add_set(out, s->shell, name, *value ? value : NULL);
    free(name);
    free(value);
    return true;
}

/* "{jobs}" is our own number, so it may stand in a setting too. */
static void add_with_jobs(const run *r, slice advice, buf *out)
{
    const int64_t fitting = r->dir ? health_fitting_jobs(r) : UNKNOWN;
    const int64_t jobs = fitting > 0 ? fitting : findings_get(&r->findings, "out-of-memory") ? 1 : 2;
    for (size_t at = 0; (at = slice_find(advice, slice_of("{jobs}"))) != SLICE_NOT_FOUND;) {
        buf_printf(out, "%.*s%" PRId64, (int)at, advice.data, jobs);
        advice = slice_from(advice, at + strlen("{jobs}"));
    }
    buf_add(out, advice);
}

static void expand_advice(const scene *s, cause *c, buf *out)
{
    const char *better = better_settings(s);
    const size_t first = out->size;
    buf advice = {0};
    add_with_jobs(s->run, slice_of(s->reading->advice), &advice);
    for (slice rest = buf_slice(&advice); rest.size;) {
        slice line = slice_split(&rest, '\n');
        const size_t start = out->size;
        const bool applies =
            slice_take(&line, "windows:") ? s->is_windows : !slice_take(&line, "unix:") || !s->is_windows;
        if (!slice_starts(line, "  ")) {
            line = slice_trim(line);
        } else if (slice_starts(line, "   ")) {
            line = slice_from(line, 1);
        }
        const bool is_kept = applies && !(better && slice_starts(line, "  set ")) &&
                             (add_setting(s, line, out) || expand_line(s, c, line, out));
        buf_putc(out, '\n');
        buf_set_size(out, is_kept ? out->size : start);
    }
    c->commands = better ? cause_text(s->memory, slice_of(better))
                         : advice_commands(s->memory, slice_from(buf_slice(out), first));
    buf_free(&advice);
}

static void add_memory_facts(const run *r, const cause *c, buf *out)
{
    const int64_t peak = c->step == NO_INDEX ? UNKNOWN : r->model.steps.items[c->step].peak_rss_bytes;
    if (peak > 0) {
        buf_printf(out, "This step had reached %s of memory.\n", format_bytes(peak).text);
    }
}

static void add_findings(const run *r, const text_list *ids, buf *out)
{
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *one = &r->findings.list.items[i];
        if (is_related(one, ids)) {
            buf_printf(out, "This run's checks found: %s\n", one->summary);
            for (slice rest = slice_of(one->fix); rest.size;) {
                const slice line = slice_split(&rest, '\n');
                buf_printf(out, "  %.*s\n", (int)line.size, line.data);
            }
        }
    }
}

static void advise_without_rule(const scene *s, cause *c, buf *advice)
{
    const mark *m = s->mark;
    const bool only_passes_on = m->weight >= WEIGHT_WRAPPER && m->weight < WEIGHT_SYMPTOM;
    buf_puts(advice, "No rule knows this message, so the cause is unknown. ");
    if (m->form == FORM_LOCATED && c->file) {
        c->title = "Unknown cause: the first error in the source";
        buf_printf(advice,
                   "Correct the code in %s; the errors after it may only follow from it. If the code is not "
                   "yours, it does "
                   "not fit this compiler or a dependency's version: use the versions that the project "
                   "names, or update "
                   "it.\n",
                   c->file);
    } else if (m->form == FORM_CMAKE) {
        c->title = "Unknown cause: CMake stopped";
        buf_printf(advice, "Meet the requirement that CMake states, then configure again with --fresh: %s\n",
                   c->message ? c->message : c->evidence);
    } else if (only_passes_on && run_lacks_output(s->run)) {
        c->title = "Unknown cause: a command failed, and its reason is not in the recorded output";
        buf_puts(advice,
                 "This line only passes a failure on, and some output may be missing from the record; "
                 "`buildsitter status` says why. Run the failed command by hand.\n");
    } else if (only_passes_on) {
        c->title = "Unknown cause: a command failed, and its reason is not in the output";
        buf_puts(
            advice,
            "This line only passes a failure on. Run the failed command by hand, or build again verbosely "
            "(pip -v, ninja -v, make VERBOSE=1) and keep both stdout and stderr, from the start.\n");
    } else {
        c->title = m->form == FORM_EXCEPTION ? "Unknown cause: Python raised an exception" : "Unknown cause";
        buf_puts(advice,
                 "This line is the likeliest root: deal with what it says first, since later errors may only "
                 "follow from it.\n");
    }
}

/* What the tool itself proposes, in its message or its notes. A header is surer than a spelling, which
 * misleads when the fault is the toolchain's. */
static void add_suggestion(const cause *c, const rule *r, buf *advice)
{
    pattern *header = pattern_new(
        slice_of("(?:did you forget to|probably fixable by adding) '#include (?<name>[<\"][^ ']+[>\"])|"
                 "note: include (?:the header |')(?<name><[^ ']+>)"),
        NULL);
    pattern *spelling = pattern_new(slice_of("(?:[Dd]id you mean|suggested alternative|maybe you meant)"
                                             "(?: to use)?:? (?<name>'[^'\\n]{1,100}')"),
                                    NULL);
    buf said = {0};
    buf room = {0};
    buf_printf(&said, "%s\n%s", c->message ? c->message : "", c->notes ? c->notes : "");
    const slice text = diagnostic_plain_quotes(buf_slice(&said), &room);
    const bool is_header = pattern_find(header, text, 0, NULL);
    if (is_header || (!(r && r->checks.count) && pattern_find(spelling, text, 0, NULL))) {
        const slice name =
            slice_head(pattern_group(is_header ? header : spelling, text, "name"), LONGEST_CAPTURE);
        buf_printf(advice, "The message suggests a fix: %s%.*s%s", is_header ? "add #include " : "write ",
                   (int)name.size, name.data, is_header ? "" : " instead");
        if (c->file) {
            buf_printf(advice, ", in %s", c->file);
        }
        buf_puts(advice, ".\n");
    }
    buf_free(&said);
    buf_free(&room);
    pattern_free(header);
    pattern_free(spelling);
}

void advise(scene *s, cause *c)
{
    buf advice = {0};
    buf text = {0};
    const rule *r = s->match.rule;
    const rule *finder = s->mark->match.rule;
    const bool is_vague = finder ? finder->rank >= RANK_VERDICT : s->mark->weight <= WEIGHT_BARE;
    const bool is_starved = is_vague && findings_get(&s->run->findings, "out-of-memory");
    add_suggestion(c, r, &advice);
    if (is_starved) {
        c->id = "out-of-memory";
        c->title = "The machine ran out of memory";
        c->is_inferred = true;
        buf_puts(
            &advice,
            "The output gives no reason, so this is an inference from the run's memory. Use fewer jobs.\n");
    } else if (r && s->reading->title && s->reading->advice) {
        c->id = arena_copy(s->memory, slice_of(s->reading->id));
        c->is_inferred = c->is_inferred || s->reading->is_inferred;
        expand_line(s, c, slice_of(s->reading->title), &text);
        c->title = text.size ? cause_text(s->memory, buf_slice(&text)) : c->id;
        expand_advice(s, c, &advice);
    } else {
        advise_without_rule(s, c, &advice);
    }
    if (r && (r->facts & FACT_PATH) && advise_on_path(s, c, &advice)) {
        c->id = "batch-line";
        c->title = "cmd.exe lost a character of a batch file's overlong line";
        c->is_inferred = true;
    }
    if (is_starved || (r && (r->facts & FACT_MEMORY))) {
        const char *memory_check = "out-of-memory";
        add_memory_facts(s->run, c, &advice);
        add_findings(s->run, &(text_list){&memory_check, 1}, &advice);
    }
    if (!is_starved) {
        add_findings(s->run, is_vague || !r ? NULL : &r->checks, &advice);
    }
    buf_clear(&text);
    if (python_add_command(slice_of(c->evidence), s->shell, &text)) {
        buf_printf(&advice, "The command, to run by hand and see its output:\n  %s\n", buf_text(&text));
    }
    c->advice = advice.size ? cause_text(s->memory, slice_head(buf_slice(&advice), advice.size - 1)) : NULL;
    c->advice = c->advice ? c->advice : "";
    buf_free(&advice);
    buf_free(&text);
}
