/* Puts a cause's advice together: what was seen, what the tool suggests, the best hypothesis's remedy, and
 * what the run's checks found. */
#include "core/diagnose/advice.h"

#include "core/base/format.h"
#include "core/diagnose/look/look.h"

enum { LONGEST_SUGGESTION = 300 };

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
static const char *fix_from_checks(const run *r, const hypothesis *h, slice advice)
{
    static lazy_pattern setting = {.source = "^  (?:set \"?|export |\\$env:)(?<name>\\w+) ?="};
    const findings *all = &r->findings;
    while (advice.size) {
        const slice name = lazy_group(&setting, slice_split(&advice, '\n'), "name");
        for (size_t i = 0; name.size && i < all->list.count; i++) {
            const finding *one = &all->list.items[i];
            if (is_related(one, &h->match.rule->checks) &&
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

static void add_findings(const run *r, const cause *c, const text_list *ids, buf *out)
{
    buf seen = {0};
    looks_add_advice(r, c, LOOK_FIRST, &seen);
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *one = &r->findings.list.items[i];
        const bool is_advised = slice_of(one->fix).size && slice_has(buf_slice(&seen), one->fix);
        if (!is_related(one, ids) || is_advised) {
            continue;
        }

        buf_printf(out, "This run's checks found: %s\n", one->summary);
        for (slice rest = slice_of(one->fix); rest.size;) {
            const slice line = slice_split(&rest, '\n');
            buf_printf(out, "  %.*s\n", (int)line.size, line.data);
        }
    }
    buf_free(&seen);
}

static void add_for_bare_report(const run *r, buf *advice)
{
    if (run_lacks_output(r)) {
        buf_puts(advice, "This line only reports a failure. Some output may be missing from the record; "
                         "`buildsitter status` says why. Run the failed command by hand.\n");
    } else {
        buf_puts(advice, "This line only reports a failure. To see the reason, run the failed command by "
                         "hand, or build again with verbose output and save both stdout and stderr.\n");
    }
}

/* What the tool itself suggests, in its message or its notes. A spelling is left out if there is a reason,
 * because it misleads when the name is right and the fault lies elsewhere. */
static void add_suggestion(const run *r, const cause *c, buf *advice)
{
    static lazy_pattern header_hint = {
        .source = "(?:did you forget to|probably fixable by adding) '#include (?<name>[<\"][^ ']+[>\"])|"
                  "note: include (?:the header |')(?<name><[^ ']+>)"};
    static lazy_pattern spelling_hint = {.source = "(?:[Dd]id you mean|suggested alternative|maybe you meant)"
                                                   "(?: to use)?:? (?<name>'[^'\\n]{1,100}')"};
    if (c->file && !slice_is(slice_of(c->own_file), c->file)) {
        return;
    }

    buf text = {0};
    rules_add_plain(&text, slice_of(c->message));
    buf_putc(&text, '\n');
    rules_add_plain(&text, slice_of(c->notes));

    const slice header = slice_head(lazy_group(&header_hint, buf_slice(&text), "name"), LONGEST_SUGGESTION);
    const slice name = header.size ? header : lazy_group(&spelling_hint, buf_slice(&text), "name");
    if (header.size || (name.size && !c->reason && !looks_have_settled(r, c))) {
        buf_printf(advice,
                   header.size ? "The message suggests a fix: add #include %.*s"
                               : "The message suggests a fix: write %.*s instead",
                   (int)name.size, name.data);
        buf_printf(advice, "%s%s.\n", c->file ? ", in " : "", slice_of(c->file).data);
    }
    buf_free(&text);
}

static void set_reason(cause *c, const char *id, const char *reason, bool is_certain)
{
    c->id = id;
    c->reason = reason;
    c->is_inferred = !is_certain;
    if (reason && is_certain) {
        c->title = reason;
    }
}

static void take_hypothesis(cause_context *context, const hypothesis *h)
{
    cause *c = &context->cause;
    const rule_variant *variant = h->variant;
    if (!rule_gives_reason(h->match.rule) && !variant->title && !variant->advice) {
        return;
    }

    buf title = {0};
    const bool is_users = h->match.rule->is_from_user;
    const bool has_title = variant->title && (template_add_title(context, h, &title) || is_users);
    const char *reason = has_title ? valid_text(context->memory, buf_slice(&title)) : NULL;
    set_reason(c, arena_strdup(context->memory, variant->id), reason, h->is_certain);
    buf_free(&title);

    /* Users choose their own headlines. */
    if (is_users && reason) {
        c->title = reason;
        c->is_title_inferred = c->is_inferred;
    }
}

static void add_remedy(cause_context *context, const hypothesis *h, buf *advice)
{
    const size_t start = advice->size;
    template_add_advice(context, h, slice_of(h->variant->advice), false, advice);
    const char *fix = fix_from_checks(context->run, h, slice_from(buf_slice(advice), start));
    if (fix) {
        buf_set_size(advice, start);
        template_add_advice(context, h, slice_of(h->variant->advice), true, advice);
    }
    context->cause.commands = valid_text(context->memory, slice_of(fix));
}

static void add_memory_use(const run *r, const cause *c, buf *advice)
{
    const int64_t peak = c->step == NO_INDEX ? UNKNOWN : r->model.steps.items[c->step].peak_rss_bytes;
    if (peak > 0) {
        buf_printf(advice, "This step had reached %s of memory.\n", format_bytes(peak).text);
    }

    /* Its fix is left out, since the advice has one that fits the driver. */
    const finding *lack = findings_get(&r->findings, "out-of-memory");
    if (lack) {
        buf_printf(advice, "This run's checks found: %s\n", lack->summary);
    }
}

/* Sets the id and the reason, and appends the remedy. */
static void explain(cause_context *context, const hypothesis *best, buf *advice)
{
    cause *c = &context->cause;
    const rule *r = best->match.rule;
    const mark *m = context->mark;
    const bool gives_no_reason = r ? !rule_gives_reason(r) : m->weight <= WEIGHT_BARE;
    if (gives_no_reason && findings_get(&context->run->findings, "out-of-memory")) {
        set_reason(c, "out-of-memory", "The machine ran out of memory", false);
        buf_puts(advice, "The output gives no reason, so this is an inference from the run's memory use.\n");
        template_add_advice(context, best, slice_of("@fewer-jobs\n@more-memory"), false, advice);
        add_memory_use(context->run, c, advice);
        return;
    }

    if (r) {
        take_hypothesis(context, best);
    }
    /* General advice adds nothing to what a look has settled. */
    const bool is_settled = looks_have_settled(context->run, c);
    if (r && (c->reason || !is_settled)) {
        add_remedy(context, best, advice);
    }
    if (weight_is_wrapper(m->weight) && !is_settled && !(r && best->variant->advice)) {
        add_for_bare_report(context->run, advice);
    }

    if (r && (r->facts & FACT_PATH) &&
        advise_on_path(context, hypothesis_capture(context, best, "path"), advice)) {
        set_reason(c, "batch-line", "cmd.exe lost a character in a long line of a batch file", false);
    }
    if (r && (r->facts & FACT_MEMORY)) {
        add_memory_use(context->run, c, advice);
    }
    add_findings(context->run, c, gives_no_reason || !r ? NULL : &r->checks, advice);
}

void advise(cause_context *context, hypothesis best)
{
    cause *c = &context->cause;
    const char *message = c->title;
    buf remedy = {0};
    context_set_subject(context, hypothesis_capture(context, &best, "name"));
    explain(context, &best, &remedy);
    if (c->is_inferred && !c->is_title_inferred) {
        c->title = message;
    }

    buf advice = {0};
    add_suggestion(context->run, c, &advice);
    looks_add_advice(context->run, c, LOOK_FIRST, &advice);
    if (c->reason && c->reason != c->title) {
        buf_printf(&advice, "A likely reason (inferred): %s.\n", c->reason);
    }
    buf_add(&advice, buf_slice(&remedy));
    if (!c->commands) {
        c->commands = advice_commands(context->memory, buf_slice(&advice));
    }
    looks_add_advice(context->run, c, LOOK_LAST, &advice);

    const char *seen_reason = looks_reason(context->run, c);
    if (seen_reason && !c->reason) {
        set_reason(c, c->id, valid_text(context->memory, slice_of(seen_reason)), true);
    }
    c->is_inferred |= context->is_line_guessed;
    c->is_title_inferred |= context->is_line_guessed;

    buf observed = {0};
    looks_add_observed(context->run, c, &observed);
    buf_add(&observed, slice_of(c->observed));
    c->observed = take_valid_text(context->memory, &observed);

    buf command = {0};
    if (python_add_command(slice_of(c->evidence), context->shell, &command)) {
        buf_printf(&advice, "Run the command by hand to see its output:\n  %s\n", buf_text(&command));
    }

    c->advice =
        advice.size > 1 ? valid_text(context->memory, slice_head(buf_slice(&advice), advice.size - 1)) : "";
    buf_free(&command);
    buf_free(&remedy);
    buf_free(&advice);
}
