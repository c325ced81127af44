/* What the reporter should know and try. A maintainer has no use for it, so it is shown beside the report. */
#include "core/report/writer.h"

#include "core/diagnose/look/look.h"

enum { MOST_FINDINGS = 5, LONGEST_CAUTION = 400 };

void tell_reporter(writer *w, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    buf_printf(w->cautions, "%s\n", clipped(w->doc, buf_slice(&text), LONGEST_CAUTION));
    buf_free(&text);
}

static void tell_of_looks(writer *w)
{
    static const struct {
        const char *fact;
        const char *words;
    } signs[] = {
        {"empty-submodule", "a submodule is not checked out"},
        {"stale-build", "the build folder has old objects"},
        {"program-elsewhere", "the missing program is in another folder"},
        {"file-edited", "the error is in a file that has an uncommitted edit"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (looks_have_fact(w->run, w->root, slice_of(signs[i].fact))) {
            tell_reporter(w, "the fault may be on this machine: %s", signs[i].words);
        }
    }
}

static void tell_of_findings(writer *w, buf *advice)
{
    const findings *all = &w->run->findings;
    for (size_t i = 0, count = 0; i < all->list.count && count < MOST_FINDINGS; i++) {
        const finding *found = &all->list.items[i];
        if (found->level < LEVEL_WARNING || slice_is(slice_of(found->id), NOTIFY_CHECK_ID)) {
            continue;
        }

        count++;
        if (found->level == LEVEL_ERROR && !found->provisional) {
            tell_reporter(w, "the fault may be on this machine, where a check found an error: %s",
                          found->summary);
        }
        slice fix = slice_of(found->fix);
        slice ahead = fix;
        if (fix.size && slice_find(buf_slice(advice), slice_split(&ahead, '\n')) == SLICE_NOT_FOUND) {
            buf_printf(advice, "This run's checks found: %s\n", found->summary);
            while (fix.size) {
                const slice line = slice_split(&fix, '\n');
                buf_printf(advice, "  %.*s\n", (int)line.size, line.data);
            }
        }
    }
}

/* Whether this line of the advice is only a fact that the report has. */
static bool is_reported(const writer *w, slice line)
{
    const cause *root = w->root;
    const cJSON *changes = json_get(looks_last_pass(w->run, root), "changes");
    for (const cJSON *one = json_first(changes); one; one = one->next) {
        if (slice_has(line, slice_of(cJSON_GetStringValue(one)).data)) {
            return true;
        }
    }
    return slice_find(slice_of(root->observed), line) != SLICE_NOT_FOUND ||
           (root->reason && slice_starts(line, "A likely reason"));
}

static void add_advice_of_cause(const writer *w, buf *advice)
{
    const slice lines = slice_of(w->root->advice);
    for (slice rest = lines; rest.size;) {
        if (!is_reported(w, slice_split(&rest, '\n'))) {
            buf_printf(advice, "%.*s\n", (int)lines.size, lines.data);
            return;
        }
    }
}

void write_for_reporter(writer *w, buf *advice)
{
    const run *r = w->run;
    buf lines = {0};
    if (w->root) {
        add_advice_of_cause(w, &lines);
        tell_of_looks(w);
    }
    tell_of_findings(w, &lines);
    if (!w->options.is_short) {
        buf_add(advice, document_redacted(w->doc, document_cleaned(w->doc, buf_slice(&lines))));
    }
    buf_free(&lines);

    if (r->dir && !w->options.includes_patch && !w->options.is_short &&
        run_has_file(r->dir, pin_steps_patch_name(r))) {
        tell_reporter(w, "the steps lack your local changes; `buildsitter report --include-patch` adds them");
    }
    if (w->options.is_unredacted) {
        tell_reporter(w, "it is not redacted: read it for secrets before you post it");
    } else if (!leaks_is_complete(w->options.search)) {
        tell_reporter(w, "the build's secret values are not all known: look for them before you post it");
    }
}
