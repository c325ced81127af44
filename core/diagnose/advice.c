/* Fills a rule's words with what its patterns captured, and adds what the run knows. */
#include "core/diagnose/describe.h"

#include "core/base/format.h"
#include "core/health/health.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_CAPTURE = 300 };

slice advice_capture(const cause_context *context, const char *name)
{
    slice value = lazy_group(context->match.pattern, context->texts[SCOPE_LINE], name);
    for (size_t i = 0; !value.size && i < SCOPE_COUNT; i++) {
        value = lazy_group(&context->variant->conditions[i], context->texts[i], name);
    }
    return value;
}

static slice value_of(const cause_context *context, const cause *c, slice name)
{
    const slice captured = advice_capture(context, arena_copy(context->memory, name));
    if (captured.size) {
        return captured;
    }
    if (slice_is(name, "file")) {
        return slice_of(c->file);
    }

    /* A key that ends in "*" stands for all that start so. */
    const text_list *table = &context->match.rule->lookup;
    const slice wanted = advice_capture(context, "name");
    for (size_t i = 0; slice_is(name, "lookup") && i < table->count; i += 2) {
        slice key = slice_of(table->items[i]);
        const bool is_prefix = slice_ends(key, "*");
        key.size -= is_prefix;
        if (slice_equal_folded(key, is_prefix ? slice_head(wanted, key.size) : wanted)) {
            return slice_of(table->items[i + 1]);
        }
    }
    return slice_of(slice_is(name, "code") ? c->code : NULL);
}

/* Replaces each "{name}". False if a value is missing. In a command, each value is one quoted word. */
static bool expand_line(const cause_context *context, const cause *c, slice line, buf *out)
{
    static lazy_pattern placeholder = {.source = "\\{[a-z_]+\\}"};
    const bool is_command = slice_starts(line, "  ");
    bool is_complete = true;
    for (pattern_match match; lazy_find(&placeholder, line, &match); line = slice_from(line, match.end)) {
        const slice name = slice_from(slice_head(line, match.end - 1), match.start + 1);
        const slice value = value_of(context, c, name);
        is_complete &= value.size > 0;

        buf_add(out, slice_head(line, match.start));
        if (slice_is(name, "lookup")) {
            buf_add(out, value);
        } else if (is_command) {
            shell_add_word(out, context->shell, value);
        } else {
            buf_add(out, slice_head(value, LONGEST_CAPTURE));
            buf_puts(out, value.size > LONGEST_CAPTURE ? "..." : "");
        }
    }

    buf_add(out, line);
    return is_complete;
}

/* With no ids, every certain error is related. */
static bool is_related(const finding *one, const text_list *ids)
{
    if (!ids) {
        return one->level == LEVEL_ERROR && !one->provisional;
    }

    for (size_t i = 0; i < ids->count; i++) {
        if (slice_starts(slice_of(one->id), ids->items[i])) {
            return one->level >= LEVEL_WARNING;
        }
    }
    return false;
}

/* A check's fix for a variable that the rule sets too. It knows this machine, where the rule has examples. */
static const char *fix_from_checks(const cause_context *context)
{
    static lazy_pattern setting = {.source = "  set (?<name>[^=]+)"};
    const findings *all = &context->run->findings;
    for (slice rest = slice_of(context->variant->advice); rest.size;) {
        const slice name = lazy_group(&setting, slice_split(&rest, '\n'), "name");
        for (size_t i = 0; name.size && i < all->list.count; i++) {
            const finding *one = &all->list.items[i];
            if (is_related(one, &context->match.rule->checks) &&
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
    return take_valid_text(memory, &commands);
}

/* "{jobs}" is our own number, so it may stand in a setting too. */
static void add_with_jobs(const run *r, slice advice, buf *out)
{
    int64_t jobs = r->dir ? health_fitting_jobs(r) : UNKNOWN;
    if (jobs <= 0) {
        jobs = findings_get(&r->findings, "out-of-memory") ? 1 : 2;
    }

    for (size_t at = 0; (at = slice_find(advice, slice_of("{jobs}"))) != SLICE_NOT_FOUND;) {
        buf_printf(out, "%.*s%" PRId64, (int)at, advice.data, jobs);
        advice = slice_from(advice, at + strlen("{jobs}"));
    }
    buf_add(out, advice);
}

/* Takes "windows:" or "unix:" off the line. False if it is for the other system. */
static bool take_system(slice *line, bool is_windows)
{
    if (slice_take(line, is_windows ? "unix:" : "windows:")) {
        return false;
    }

    slice_take(line, is_windows ? "windows:" : "unix:");
    if (!slice_starts(*line, "  ")) {
        *line = slice_trim(*line);
    } else if (slice_starts(*line, "   ")) {
        *line = slice_from(*line, 1);
    }
    return true;
}

static void expand_advice(const cause_context *context, cause *c, buf *out)
{
    const char *fix = fix_from_checks(context);
    const size_t first = out->size;
    buf advice = {0};
    add_with_jobs(context->run, slice_of(context->variant->advice), &advice);

    for (slice rest = buf_slice(&advice); rest.size;) {
        slice line = slice_split(&rest, '\n');
        if (!take_system(&line, context->is_windows) || (fix && slice_starts(line, "  set "))) {
            continue;
        }

        const size_t start = out->size;
        if (slice_has(line, "=") && !slice_has(line, "{") && slice_take(&line, "  set ")) {
            /* "  set NAME=value" is written for the user's shell. */
            const char *name = arena_copy(context->memory, slice_split(&line, '='));
            buf_puts(out, "  ");
            shell_add_set(out, context->shell, name, line.size ? arena_copy(context->memory, line) : NULL);
            buf_putc(out, '\n');
        } else if (expand_line(context, c, line, out)) {
            buf_putc(out, '\n');
        } else {
            buf_set_size(out, start);
        }
    }

    c->commands = fix ? valid_text(context->memory, slice_of(fix))
                      : advice_commands(context->memory, slice_from(buf_slice(out), first));
    buf_free(&advice);
}

static void add_findings(const run *r, const text_list *ids, buf *out)
{
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *one = &r->findings.list.items[i];
        if (!is_related(one, ids)) {
            continue;
        }

        buf_printf(out, "This run's checks found: %s\n", one->summary);
        for (slice rest = slice_of(one->fix); rest.size;) {
            const slice line = slice_split(&rest, '\n');
            buf_printf(out, "  %.*s\n", (int)line.size, line.data);
        }
    }
}

static void advise_without_rule(const cause_context *context, cause *c, buf *advice)
{
    const mark *m = context->mark;
    buf_puts(advice, "No rule matches this message, so the cause is unknown. ");
    if (m->form == FORM_LOCATED && c->file) {
        c->title = "Unknown cause: the first error in the source";
        buf_printf(advice,
                   "Fix the code in %s first, because it may cause the later errors. If the code is not "
                   "yours, it does not fit this compiler or the version of a dependency. Then use the "
                   "versions that the project names, or update the project.\n",
                   c->file);
    } else if (m->form == FORM_CMAKE) {
        c->title = "Unknown cause: CMake stopped";
        buf_printf(advice, "Fix what CMake reports, then configure again with --fresh: %s\n",
                   c->message ? c->message : c->evidence);
    } else if (weight_is_wrapper(m->weight) && run_lacks_output(context->run)) {
        c->title = "Unknown cause: a command failed, and its reason is not in the recorded output";
        buf_puts(advice, "This line only reports a failure. Some output may be missing from the record; "
                         "`buildsitter status` says why. Run the failed command by hand.\n");
    } else if (weight_is_wrapper(m->weight)) {
        c->title = "Unknown cause: a command failed, and its reason is not in the output";
        buf_puts(advice, "This line only reports a failure. Run the failed command by hand. Or build again "
                         "with verbose output (pip -v, ninja -v, make VERBOSE=1), and save all of stdout "
                         "and stderr.\n");
    } else {
        c->title = m->form == FORM_EXCEPTION ? "Unknown cause: Python raised an exception" : "Unknown cause";
        buf_puts(advice, "The failure most likely starts at this line. Fix it first, because it may cause "
                         "the later errors.\n");
    }
}

/* What the tool itself suggests, in its message or its notes. A spelling is left out if the rule has checks,
 * because it misleads when the fault is in the toolchain. */
static void add_suggestion(const cause *c, const rule *r, buf *advice)
{
    static lazy_pattern header_hint = {
        .source = "(?:did you forget to|probably fixable by adding) '#include (?<name>[<\"][^ ']+[>\"])|"
                  "note: include (?:the header |')(?<name><[^ ']+>)"};
    static lazy_pattern spelling_hint = {.source = "(?:[Dd]id you mean|suggested alternative|maybe you meant)"
                                                   "(?: to use)?:? (?<name>'[^'\\n]{1,100}')"};
    buf text = {0};
    rules_add_plain(&text, slice_of(c->message));
    buf_putc(&text, '\n');
    rules_add_plain(&text, slice_of(c->notes));

    const slice header = slice_head(lazy_group(&header_hint, buf_slice(&text), "name"), LONGEST_CAPTURE);
    const slice name = header.size ? header : lazy_group(&spelling_hint, buf_slice(&text), "name");
    if (header.size || (name.size && !(r && r->checks.count))) {
        buf_printf(advice,
                   header.size ? "The message suggests a fix: add #include %.*s"
                               : "The message suggests a fix: write %.*s instead",
                   (int)name.size, name.data);
        buf_printf(advice, "%s%s.\n", c->file ? ", in " : "", slice_of(c->file).data);
    }
    buf_free(&text);
}

void advise(cause_context *context, cause *c)
{
    const rule *r = context->match.rule;
    const mark *m = context->mark;
    const bool gives_no_reason =
        m->match.rule ? m->match.rule->rank >= RANK_VERDICT : m->weight <= WEIGHT_BARE;
    const bool is_out_of_memory = gives_no_reason && findings_get(&context->run->findings, "out-of-memory");

    buf advice = {0};
    add_suggestion(c, r, &advice);
    if (is_out_of_memory) {
        c->id = "out-of-memory";
        c->title = "The machine ran out of memory";
        c->is_inferred = true;
        buf_puts(&advice, "The output gives no reason, so this is an inference from the run's memory use. "
                          "Use fewer jobs.\n");
    } else if (r && context->variant->title && context->variant->advice) {
        buf title = {0};
        expand_line(context, c, slice_of(context->variant->title), &title);
        c->id = arena_strdup(context->memory, context->variant->id);
        c->title = title.size ? valid_text(context->memory, buf_slice(&title)) : c->id;
        c->is_inferred |= context->variant->is_inferred;
        expand_advice(context, c, &advice);
        buf_free(&title);
    } else {
        advise_without_rule(context, c, &advice);
    }

    if (r && (r->facts & FACT_PATH) && advise_on_path(context, c, &advice)) {
        c->id = "batch-line";
        c->title = "cmd.exe lost a character in a long line of a batch file";
        c->is_inferred = true;
    }
    if (is_out_of_memory || (r && (r->facts & FACT_MEMORY))) {
        const int64_t peak =
            c->step == NO_INDEX ? UNKNOWN : context->run->model.steps.items[c->step].peak_rss_bytes;
        if (peak > 0) {
            buf_printf(&advice, "This step had reached %s of memory.\n", format_bytes(peak).text);
        }
        const char *id = "out-of-memory";
        add_findings(context->run, &(text_list){&id, 1}, &advice);
    }
    if (!is_out_of_memory) {
        add_findings(context->run, gives_no_reason || !r ? NULL : &r->checks, &advice);
    }

    buf command = {0};
    if (python_add_command(slice_of(c->evidence), context->shell, &command)) {
        buf_printf(&advice, "Run the command by hand to see its output:\n  %s\n", buf_text(&command));
    }

    c->advice =
        advice.size > 1 ? valid_text(context->memory, slice_head(buf_slice(&advice), advice.size - 1)) : "";
    buf_free(&command);
    buf_free(&advice);
}
