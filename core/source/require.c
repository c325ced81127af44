/* The two uses of a census that no build runs beside: --pin and `doctor`. */
#include "core/source/census.h"
#include "core/text/text.h"

enum { MOST_NAMED = 5 };

static void name_one(buf *error, size_t *count, const char *prefix, slice path, const char *what)
{
    if ((*count)++ < MOST_NAMED) {
        buf_printf(error, "%s%s", *count > 1 ? ", " : "", prefix);
        buf_add(error, path);
        buf_printf(error, " (%s)", what);
    }
}

static void name_changes(const checkout *c, size_t *count, buf *error)
{
    for (size_t i = 0; i < c->files.count; i++) {
        name_one(error, count, c->prefix, slice_of(c->files.items[i].path), c->files.items[i].change);
    }
    for (size_t i = 0; i < c->inner.count; i++) {
        const checkout *inner = c->inner.items[i];
        if (inner->kind == CHECKOUT_CLONE && !inner->pin_file) {
            continue;
        }
        if (inner->problem || checkout_state(inner) == MODULE_MOVED) {
            name_one(error, count, "", checkout_path(inner), inner->problem ? inner->problem : "moved");
        }
        name_changes(inner, count, error);
    }
}

static void check_revision(const checkout *top, const char *revision, buf *error)
{
    os_lease *leases = NULL;
    git_repository *repo = repository_open(top->root, &leases, error);
    git_commit *wanted = repo ? repository_commit(repo, revision) : NULL;
    if (repo && !wanted) {
        buf_printf(error, "that names no commit of %s", top->root);
    } else if (wanted && !head_is_at(&top->head, repository_hash(git_commit_id(wanted)).text)) {
        buf_puts(error, "HEAD is at ");
        head_add_text(&top->head, error);
        buf_printf(error, ", not at %.7s", repository_hash(git_commit_id(wanted)).text);
    }
    git_commit_free(wanted);
    repository_close(repo, &leases);
}

static void check_clean(const census *s, buf *error)
{
    const pin_answer dirty = census_dirty(s);
    size_t count = 0;
    if (dirty == PIN_NO) {
        return;
    }
    buf_puts(error, dirty == PIN_YES ? "the tree is not clean: " : "the tree cannot be shown to be clean: ");
    if (s->top->problem && dirty == PIN_UNKNOWN) {
        buf_puts(error, s->top->problem);
        return;
    }
    name_changes(s->top, &count, error);
    if (count > MOST_NAMED) {
        buf_printf(error, " and %zu more", count - MOST_NAMED);
    }
}

bool pin_require(const run_meta *meta, const char *revision, buf *error)
{
    census s = {.since_ns = NOT_BUILDING, .is_dir_named = meta->source_dir != NULL};
    buf reason = {0};
    census_take(&s, meta->source_dir ? meta->source_dir : meta->cwd, NULL);
    if (!s.top || !s.top->is_open || !s.top->head.commit || s.stray_dir) {
        census_add_statement(&s, &reason);
        buf_puts(&reason, s.top || meta->source_dir ? "" : " If the source is elsewhere, give --source.");
    } else {
        check_revision(s.top, revision, &reason);
        if (reason.size == 0) {
            check_clean(&s, &reason);
        }
    }
    const bool passes = reason.size == 0;
    if (!passes) {
        buf_printf(error, "--pin %s: the build was not started: ", revision);
        text_add_printable(error, buf_slice(&reason), NULL);
    }
    buf_free(&reason);
    census_free(&s);
    os_trim_memory();
    return passes;
}

void pin_check_tree(const char *dir, findings *found)
{
    census s = {.since_ns = NOT_BUILDING, .shell = shell_current()};
    census_take(&s, dir, NULL);
    census_check(&s, found);
    census_free(&s);
}
