/* The two uses of a baseline that no build runs beside: --pin and `doctor`. */
#include "core/source/baseline.h"
#include "core/text/text.h"

enum { MOST_NAMED = 5 };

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
    git_oid wanted;
    if (!repository_find_commit(repo.git, revision, &wanted)) {
        buf_printf(error, "that names no commit of %s", top->root);
    } else if (!head_is_at(&top->head, git_oid_tostr_s(&wanted))) {
        buf_puts(error, "HEAD is at ");
        head_add_text(&top->head, error);
        buf_printf(error, ", not at %.7s", git_oid_tostr_s(&wanted));
    } else if (dirty == PIN_UNKNOWN && top->problem) {
        buf_printf(error, "the tree cannot be shown to be clean: %s", top->problem);
    } else if (dirty != PIN_NO) {
        buf_puts(error,
                 dirty == PIN_YES ? "the tree is not clean: " : "the tree cannot be shown to be clean: ");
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
        baseline_add_statement(&s, &reason);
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

void pin_check_tree(const char *dir, findings *found)
{
    baseline s = {.since_ns = NOT_BUILDING, .shell = shell_current()};
    baseline_take(&s, dir, NULL);
    baseline_add_findings(&s, found);
    baseline_free(&s);
}
