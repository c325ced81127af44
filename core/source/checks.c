/* What a census has to warn of. */
#include "core/source/census.h"
#include "core/text/text.h"

enum { MOST_LINES = 20 };

/* Things of one kind, which make one finding. */
typedef struct {
    size_t count;
    buf first;
    buf lines;
} gathering;

static void gather(gathering *g, slice name, const char *detail)
{
    if (g->count == 0) {
        text_add_printable(&g->first, name, NULL);
    }
    if (g->count++ < MOST_LINES) {
        buf_puts(&g->lines, g->lines.size ? "\n" : "");
        text_add_printable(&g->lines, name, NULL);
        buf_puts(&g->lines, detail);
    }
}

/* The summary has a %s for the first thing. Frees the gathering. */
static void report(findings *found, gathering *g, finding about)
{
    buf summary = {0};
    buf_printf(&summary, about.summary, buf_text(&g->first));
    if (g->count > 1) {
        buf_printf(&summary, " (%zu more like it)", g->count - 1);
    }
    about.summary = buf_text(&summary);
    about.evidence = buf_text(&g->lines);
    if (g->count) {
        findings_add(found, about);
    }
    buf_free(&summary);
    buf_free(&g->first);
    buf_free(&g->lines);
}

static void check_pinned(const census *s, const checkout *clone, findings *found)
{
    buf path = {0};
    buf summary = {0};
    buf fix = {0};
    text_add_printable(&path, checkout_path(clone), NULL);
    buf_printf(&summary, s->is_configured ? "%s is at " : "configure will move %s off ", buf_text(&path));
    head_add_text(&clone->head, &summary);
    buf_printf(&summary, s->is_configured ? ", but %s names " : ", since %s names ", clone->pin_file);
    text_add_printable(
        &summary,
        slice_head(slice_of(clone->expected), slice_of(clone->expected).size == GIT_OID_HEXSZ ? 7 : 80),
        NULL);
    if (clone->head.commit) {
        buf_printf(&fix, "To keep your commit when CMake configures, put %s in %s.", clone->head.commit,
                   clone->pin_file);
    }
    findings_add(found, (finding){"pinned-clone", LEVEL_WARNING, buf_text(&summary), .fix = buf_text(&fix)});
    buf_free(&fix);
    buf_free(&summary);
    buf_free(&path);
}

static void gather_modules(const census *s, const checkout *c, gathering *absent, gathering *moved,
                           findings *found)
{
    for (size_t i = 0; i < c->inner.count; i++) {
        const checkout *inner = c->inner.items[i];
        const module_state state = checkout_state(inner);
        if (inner->pin_file && state == MODULE_MOVED) {
            check_pinned(s, inner, found);
        } else if (inner->kind == CHECKOUT_CLONE && !inner->pin_file) {
            continue;
        } else if (inner->kind == CHECKOUT_SUBMODULE && state == MODULE_ABSENT && !inner->is_optional) {
            gather(absent, checkout_path(inner), " is not checked out");
        } else if (state == MODULE_MOVED) {
            gather(moved, checkout_path(inner), " is not at the commit that its parent names");
        }
        gather_modules(s, inner, absent, moved, found);
    }
}

static void check_modules(const census *s, findings *found)
{
    gathering absent = {0};
    gathering moved = {0};
    buf fix = {0};
    buf_puts(&fix, "git -C ");
    shell_add_word(&fix, s->shell, slice_of(s->top->root));
    buf_puts(&fix, " submodule update --init --recursive");
    gather_modules(s, s->top, &absent, &moved, found);
    report(found, &absent,
           (finding){"submodule-missing", LEVEL_WARNING, "submodule %s is not checked out",
                     .fix = buf_text(&fix)});
    report(found, &moved,
           (finding){"submodule-moved", LEVEL_INFO, "submodule %s is not at the commit that its parent names",
                     .fix = buf_text(&fix)});
    buf_free(&fix);
}

static void check_events(const census *s, findings *found)
{
    static const char again[] = "Build again, so that every output comes from one state of the source.";
    gathering moves = {0};
    gathering inputs = {0};
    gathering others = {0};
    for (size_t i = 0; i < s->events.count; i++) {
        const census_event *seen = &s->events.items[i];
        if (seen->kind != SEEN_NOTE) {
            gather(!seen->is_serious ? &others : seen->path ? &inputs : &moves, slice_of(seen->text), "");
        }
    }
    if (s->unlisted_edits) {
        gather(&inputs, slice_of("other files changed"), "");
        inputs.count += s->unlisted_edits - 1;
    }
    report(found, &moves, (finding){"head-moved", LEVEL_WARNING, "%s", .fix = again});
    report(found, &inputs,
           (finding){"source-changed", LEVEL_WARNING, "%s, and may be an input", .fix = again});
    report(found, &others,
           (finding){"source-edited", LEVEL_INFO, "%s, but seems to be no input", .fix = NULL});
}

void census_check(const census *s, findings *found)
{
    if (!s->top) {
        return;
    }
    if (s->top->problem) {
        buf statement = {0};
        buf line = {0};
        census_add_statement(s, &statement);
        text_add_printable(&line, buf_slice(&statement), NULL);
        findings_add(found, (finding){"source-unreadable", LEVEL_INFO, buf_text(&line), .fix = NULL});
        buf_free(&line);
        buf_free(&statement);
    }
    check_modules(s, found);
    if (s->displaced) {
        findings_add(found, (finding){"pinned-clone", LEVEL_WARNING, s->displaced, .fix = s->way_back});
    }
    check_events(s, found);
}
