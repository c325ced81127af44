/* The findings about a baseline. */
#include "core/source/baseline.h"
#include "core/text/text.h"

enum { MOST_LINES = 20, LONGEST_REVISION = 80 };

/* Things of one kind, which make one finding. */
typedef struct {
    size_t count;
    buf lines;
} group;

static void add_to_group(group *g, const char *name, const char *detail)
{
    if (g->count++ < MOST_LINES) {
        buf_puts(&g->lines, g->lines.size ? "\n" : "");
        text_add_printable(&g->lines, slice_of(name), NULL);
        buf_puts(&g->lines, detail);
    }
}

/* The summary is the group's first line, between `before` and `after`. Frees the group. */
static void report(findings *found, group *g, const char *before, const char *after, finding about)
{
    buf summary = {0};
    slice lines = buf_slice(&g->lines);
    buf_puts(&summary, before);
    buf_add(&summary, slice_split(&lines, '\n'));
    buf_puts(&summary, after);
    if (g->count > 1) {
        buf_printf(&summary, " (%zu more like it)", g->count - 1);
    }

    about.summary = buf_text(&summary);
    about.evidence = buf_text(&g->lines);
    if (g->count) {
        findings_add(found, about);
    }
    buf_free(&summary);
    buf_free(&g->lines);
}

/* Frees `text`, which may come from the repository. */
static void add_finding(findings *found, const char *id, finding_level level, buf *text, const char *fix)
{
    buf summary = {0};
    text_add_printable(&summary, buf_slice(text), NULL);
    findings_add(found, (finding){id, level, buf_text(&summary), .fix = fix});
    buf_free(&summary);
    buf_free(text);
}

static void check_pinned_clone(const baseline *s, const checkout *clone, findings *found)
{
    const slice expected = slice_of(clone->expected);
    buf summary = {0};
    buf_printf(&summary, s->is_configured ? "%s is at " : "configure will move %s away from ", clone->path);
    head_add_text(&clone->head, &summary);
    buf_printf(&summary, ", %s %s names ", s->is_configured ? "but" : "because", clone->pin_file);
    buf_add(&summary, slice_head(expected, expected.size == GIT_OID_HEXSZ ? 7 : LONGEST_REVISION));

    buf fix = {0};
    if (clone->head.commit) {
        buf_printf(&fix, "To keep your commit when CMake configures, put %s in %s.", clone->head.commit,
                   clone->pin_file);
    }
    add_finding(found, "pinned-clone", LEVEL_WARNING, &summary, buf_text(&fix));
    buf_free(&fix);
}

static void check_modules(const baseline *s, findings *found)
{
    group absent = {0};
    group moved = {0};
    for (const checkout *c = checkout_next_part(s->top); c; c = checkout_next_part(c)) {
        const module_state state = checkout_state(c);
        if (state == MODULE_MOVED && c->pin_file) {
            check_pinned_clone(s, c, found);
        } else if (state == MODULE_MOVED) {
            add_to_group(&moved, c->path, " is not at the commit that its parent names");
        } else if (state == MODULE_ABSENT && c->kind == CHECKOUT_SUBMODULE && !c->is_optional) {
            add_to_group(&absent, c->path, " is not checked out");
        }
    }

    buf fix = {0};
    buf_puts(&fix, "git -C ");
    shell_add_word(&fix, s->shell, slice_of(s->top->root));
    buf_puts(&fix, " submodule update --init --recursive");
    report(found, &absent, "submodule ", "",
           (finding){"submodule-missing", LEVEL_WARNING, .fix = buf_text(&fix)});
    report(found, &moved, "submodule ", "", (finding){"submodule-moved", LEVEL_INFO, .fix = buf_text(&fix)});
    buf_free(&fix);
}

static void check_changes(const baseline *s, findings *found)
{
    static const char again[] = "Build again, so that every output comes from one state of the source.";
    group moves = {0};
    group inputs = {0};
    group others = {0};
    for (size_t i = 0; i < s->changes.count; i++) {
        const source_change *change = &s->changes.items[i];
        if (change->is_serious) {
            add_to_group(change->path ? &inputs : &moves, change->text, "");
        } else if (change->kind != CHANGE_NONE) {
            add_to_group(&others, change->text, "");
        }
    }
    if (s->unlisted_changes) {
        add_to_group(&inputs, "other files changed", "");
        inputs.count += s->unlisted_changes - 1;
    }

    report(found, &moves, "", "", (finding){"head-moved", LEVEL_WARNING, .fix = again});
    report(found, &inputs, "", ", and may be an input",
           (finding){"source-changed", LEVEL_WARNING, .fix = again});
    report(found, &others, "", ", but is probably not an input",
           (finding){"source-edited", LEVEL_INFO, .fix = NULL});
}

void baseline_add_findings(const baseline *s, findings *found)
{
    if (!s->top) {
        return;
    }
    if (s->top->problem) {
        buf statement = {0};
        baseline_add_statement(s, &statement);
        add_finding(found, "source-unreadable", LEVEL_INFO, &statement, NULL);
    }
    check_modules(s, found);
    if (s->clone_moved.id) {
        findings_add(found, s->clone_moved);
    }
    check_changes(s, found);
}
