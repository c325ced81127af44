/* The findings about a baseline, for a run and for `doctor`, and the check that --pin makes. */
#include "core/source/baseline.h"
#include "core/text/text.h"

#include <string.h>

enum { MOST_LINES = 20, MOST_NAMED = 5, LONGEST_REVISION = 80 };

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
    about.evidence = arena_take_buf(&found->memory, &g->lines);
    if (g->count) {
        const char *more =
            g->count > 1 ? arena_printf(&found->memory, " (%zu more like it)", g->count - 1) : "";
        const int first_size = (int)strcspn(about.evidence, "\n");
        about.summary =
            arena_printf(&found->memory, "%s%.*s%s%s", before, first_size, about.evidence, after, more);
        findings_add(found, about);
    }
}

static void check_pinned_clone(const baseline *s, const checkout *c, findings *found)
{
    finding about = {"pinned-clone", .level = LEVEL_WARNING};
    const int shown = strlen(c->expected) == GIT_OID_HEXSZ ? 7 : LONGEST_REVISION;
    about.summary =
        printable_printf(&found->memory,
                         s->is_configured ? "%s is at %s, but %s names %.*s"
                                          : "configure will move %s away from %s, because %s names %.*s",
                         c->path, c->head.text, c->pin_file, shown, c->expected);
    if (c->head.commit) {
        about.fix = arena_printf(&found->memory, "To keep your commit when CMake configures, put %s in %s.",
                                 c->head.commit, c->pin_file);
    }
    findings_add(found, about);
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
        const char *summary = printable_printf(&found->memory, "%s", baseline_statement(s, &found->memory));
        findings_add(found, (finding){"source-unreadable", LEVEL_INFO, .summary = summary});
    }
    check_modules(s, found);
    if (s->clone_moved.id) {
        findings_add(found, s->clone_moved);
    }
    check_changes(s, found);
}

void pin_check_tree(const char *dir, findings *found)
{
    baseline s = {.since_ns = NOT_BUILDING, .shell = shell_current()};
    baseline_take(&s, dir, NULL);
    baseline_add_findings(&s, found);
    baseline_free(&s);
}

static void name_one(buf *error, size_t *count, const char *prefix, const char *path, const char *what)
{
    if ((*count)++ < MOST_NAMED) {
        buf_printf(error, "%s%s%s (%s)", *count > 1 ? ", " : "", prefix, path, what);
    }
}

static void name_differences(const checkout *top, buf *error)
{
    size_t count = 0;
    for (const checkout *c = top; c; c = checkout_next_part(c)) {
        if (c != top && (c->problem || checkout_state(c) == MODULE_MOVED)) {
            name_one(error, &count, "", c->path, c->problem ? c->problem : "moved");
        }
        for (size_t i = 0; i < c->files.count && c->files.items[i].state != FILE_UNTRACKED; i++) {
            name_one(error, &count, c->prefix, c->files.items[i].path,
                     file_state_name(c->files.items[i].state));
        }
    }
    if (count > MOST_NAMED) {
        buf_printf(error, " and %zu more", count - MOST_NAMED);
    }
}

static void check_tree(const baseline *s, const char *revision, buf *error)
{
    const checkout *top = s->top;
    const pin_answer dirty = baseline_dirty(s);
    repository repo = repository_open(top->root, false);
    const char *wanted = repository_find_commit(&repo, revision);
    if (!wanted) {
        buf_printf(error, "that names no commit of %s", top->root);
    } else if (!head_is_at(&top->head, wanted)) {
        buf_printf(error, "HEAD is at %s, not at %.7s", top->head.text, wanted);
    } else if (dirty == PIN_UNKNOWN && top->problem) {
        buf_printf(error, "the tree cannot be shown to be clean: %s", top->problem);
    } else if (dirty != PIN_NO) {
        buf_printf(error, "the tree %s clean: ", dirty == PIN_YES ? "is not" : "cannot be shown to be");
        name_differences(top, error);
    }
    repository_close(&repo);
}

bool pin_require(const run_meta *meta, const char *revision, buf *error)
{
    baseline s = {.since_ns = NOT_BUILDING, .is_dir_named = meta->source_dir != NULL};
    buf reason = {0};
    baseline_take(&s, meta->source_dir ? meta->source_dir : meta->cwd, NULL);
    if (s.top && s.top->is_open && s.top->head.commit && !s.untracked_dir) {
        check_tree(&s, revision, &reason);
    } else {
        buf_puts(&reason, baseline_statement(&s, &s.memory));
        buf_puts(&reason, s.top || meta->source_dir ? "" : " If the source is elsewhere, give --source.");
    }

    const bool passes = reason.size == 0;
    if (!passes) {
        buf_printf(error, "--pin %s: the build was not started: ", revision);
        text_add_printable(error, buf_slice(&reason), NULL);
    }
    buf_free(&reason);
    baseline_free(&s);
    os_trim_memory();
    return passes;
}
