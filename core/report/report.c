#include "core/report/writer.h"

#include "core/checks/toolchain/toolchain.h"
#include "core/diagnose/headline.h"
#include "core/report/excerpt.h"
#include "core/run/environment.h"

#include <string.h>

enum { LOG_END_LINES = 50, OTHER_URL_PARTS = 400 };

static const struct {
    const char *name;
    const char *description; /* the headings of its issue form */
    const char *versions;
} templates[TEMPLATE_COUNT] = {
    [TEMPLATE_GENERIC] = {"generic", "What failed", "Versions"},
    [TEMPLATE_PYTORCH] = {"pytorch", REPORT_BUG_PICTURE "Describe the bug", "Versions"},
    [TEMPLATE_TORCH_XPU_OPS] = {"torch-xpu-ops", REPORT_BUG_PICTURE "Describe the bug", "Versions"},
    [TEMPLATE_TRITON] = {"triton", "Describe the bug", "Environment details"},
};

bool report_template_named(const char *name, report_template *form, buf *error)
{
    for (*form = TEMPLATE_GENERIC; *form < TEMPLATE_COUNT; ++*form) {
        if (strcmp(name, templates[*form].name) == 0) {
            return true;
        }
    }
    buf_printf(error, "there is no template '%s'; choose generic, pytorch, torch-xpu-ops or triton", name);
    return false;
}

bool text_matches(const char *text, const char *expression)
{
    pattern *p = pattern_new_search(slice_of(expression), NULL);
    const bool matches = pattern_find(p, slice_head(slice_of(text), REPORT_LIMIT), 0, NULL);
    pattern_free(p);
    return matches;
}

/* A form's heading is fixed. */
static const char *first_heading(const writer *w)
{
    const run *r = w->run;
    const bool has_failed = r->dir ? r->state == RUN_FAILED || (w->root && r->state != RUN_SUCCEEDED)
                                   : w->root && !w->diagnosis->shows_success;
    return w->form == TEMPLATE_GENERIC && !has_failed ? "What happened" : templates[w->form].description;
}

static void write_footer(writer *w)
{
    document_end_part(w->doc);
    document_paragraph(w->doc, NULL, "Written by buildsitter " BUILDSITTER_VERSION " from %s. ",
                       w->run->dir ? "its record of the run" : "a saved log");
    if (w->options.is_unredacted) {
        document_text(w->doc, "It is not redacted%s.",
                      w->run->dir ? ", except for secrets that were never stored" : "");
        return;
    }

    if (leaks_is_complete(w->options.search)) {
        document_text(w->doc, "Secrets are removed. ");
    } else {
        document_text(
            w->doc,
            "Text that looks like a secret is hidden, but the build's secret values are not all known. ");
    }
    document_text(w->doc, "The home folder, user and host are shown as %s, %s and %s.", as_code(w->doc, "~"),
                  as_code(w->doc, USER_MARK), as_code(w->doc, HOST_MARK));
}

/* The cause, with about `most` bytes of its line; with none, not even the cause. */
static void add_short_summary(const writer *w, size_t most, buf *out)
{
    enum { LONGEST_CAUSE = 200 };
    document brief;
    document_init(&brief, w->doc->privacy);
    document_heading(&brief, 3, first_heading(w));
    if (w->root && most) {
        const slice title = document_cleaned(&brief, slice_of(w->root->title));
        const slice evidence =
            document_cleaned(&brief, slice_head(slice_of(w->root->evidence), REPORT_LIMIT));
        write_headline(&brief, w->root, document_shortened(&brief, title, LONGEST_CAUSE, KEEP_START).data);
        if (title.size > LONGEST_CAUSE || !headline_has_evidence(w->root)) {
            document_redacted_block(&brief, "text",
                                    document_shortened(&brief, evidence, most, KEEP_BOTH_ENDS), KEEP_START);
        }
    }

    document_paragraph(&brief, NULL,
                       "The full report is too long for a link. Paste it in place of this text.");
    document_add_markdown(&brief, out);
    document_free(&brief);
}

int compare_names(const void *a, const void *b)
{
    return strcmp(((const named_value *)a)->name, ((const named_value *)b)->name);
}

const finding *report_check_error(const run *r)
{
    findings audited = {0};
    findings_add_json(&audited, r->documents[DOCUMENT_AUDIT].json);
    const finding *failed = findings_certain_error(&audited);
    const finding *error = failed ? findings_get(&r->findings, failed->id) : run_strict_error(r);
    findings_free(&audited);
    return error;
}

static void gather(writer *w, bug_report *made)
{
    const run *r = w->run;
    if (r->dir) {
        pin_load(r, &w->pin);
        environment_of_run(r, &w->env);
        toolchain_versions(r, &w->versions);
        w->is_windows = r->meta.command_line || w->env.ignores_case;
    }
    if (r->dir && w->options.includes_patch) {
        pin_add_steps_patch(r, &w->patch);
    }
    if (!shell_named(r->meta.shell, &w->shell)) {
        w->shell = w->is_windows ? SHELL_CMD : SHELL_POSIX;
    }
    w->log_end = read_log_lines(w->doc, run_output(r), LOG_END_LINES, KEEP_END).data;
    find_failing_step(w);

    if (!w->options.is_unredacted) {
        const char *quoted =
            arena_printf(&w->doc->memory, "%s\n%.*s\n", slice_of(w->root ? w->root->context : NULL).data,
                         (int)w->command.size, w->command.data);
        leaks_conclude(w->options.search, r);
        collector_add_text(&w->options.search->secrets, slice_of(quoted));
        leaks_make_privacy(w->options.search, r, slice_of(quoted), &made->hidden);
    }
    w->form = w->options.form == TEMPLATE_DETECTED ? detect_template(w) : w->options.form;
}

static void write_whole_report(writer *w, bug_report *made)
{
    const int32_t level = w->form == TEMPLATE_GENERIC ? 2 : 3;
    write_title(w, &made->title);
    document_heading(w->doc, level, first_heading(w));
    write_failure(w);
    if (w->run->dir) {
        write_reproduction(w);
        write_pin(w);
        write_findings(w);
    }
    document_heading(w->doc, level, templates[w->form].versions);
    write_versions(w);
    write_footer(w);

    document_fit(w->doc, REPORT_LIMIT);
    add_repository(w, &made->repository);

    /* The whole report if a URL has room for it, else its cause. */
    const size_t room = REPORT_URL_LIMIT - OTHER_URL_PARTS - url_encoded_size(buf_slice(&made->title));
    report_add_markdown(made, &made->summary);
    for (size_t most = room; url_encoded_size(buf_slice(&made->summary)) > room; most /= 2) {
        buf_clear(&made->summary);
        add_short_summary(w, most, &made->summary);
    }
}

bug_report *report_new(const run *r, const diagnosis *found, report_options options)
{
    bug_report *made = mem_alloc(1, sizeof *made);
    if (!options.search) {
        options.search = &made->own_search;
    }
    writer w = {.run = r,
                .diagnosis = found,
                .root = found->causes.count ? &found->causes.items[0] : NULL,
                .options = options,
                .doc = &made->body,
                .cautions = &made->cautions};
    const finding *error = w.root ? NULL : report_check_error(r);
    cause checked;
    if (error) {
        checked = (cause){.id = error->id,
                          .title = error->summary,
                          .reason = error->summary,
                          .advice = error->fix,
                          .context = error->evidence,
                          .step = NO_INDEX};
        w.root = &checked;
    }

    document_init(w.doc, &made->hidden);
    gather(&w, made);
    made->form = w.form;

    if (options.is_short) {
        buf_puts(&made->title, outcome_of(&w));
        write_short_report(&w, outcome_of(&w));
    } else {
        write_whole_report(&w, made);
    }
    write_for_reporter(&w, &made->advice);

    buf_free(&w.patch);
    pin_free(&w.pin);
    variables_free(&w.env);
    variables_free(&w.versions);
    return made;
}

void report_free(bug_report *made)
{
    if (made) {
        document_free(&made->body);
        privacy_free(&made->hidden);
        leaks_free(&made->own_search);
        buf_free(&made->title);
        buf_free(&made->repository);
        buf_free(&made->summary);
        buf_free(&made->cautions);
        buf_free(&made->advice);
        free(made);
    }
}

void report_add_markdown(const bug_report *made, buf *out)
{
    document_add_markdown(&made->body, out);
}
