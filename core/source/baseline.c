#include "core/source/baseline.h"

#include "core/base/path.h"

enum { DEEPEST_CHECKOUT = 16, SLOW_MS = 40 };

bool baseline_is_busy(const checkout *c)
{
    return repository_stat_git_file(c->root, "index").kind == OS_ABSENT ||
           repository_stat_git_file(c->root, "index.lock").kind != OS_ABSENT;
}

/* `folder` ends in a slash. */
static bool tracks_folder(const checkout *c, const char *folder)
{
    repository repo = repository_reopen(c->root);
    git_tree *tree = NULL;
    git_tree_entry *entry = NULL;
    bool found = repo.git && git_tree_lookup(&tree, repo.git, &c->tree) == 0 &&
                 git_tree_entry_bypath(&entry, tree, folder) == 0;
    git_tree_entry_free(entry);
    git_tree_free(tree);
    repository_close(&repo);

    for (size_t i = 0; i < c->files.count; i++) {
        found |= c->files.items[i].state != FILE_UNTRACKED &&
                 slice_starts(slice_of(c->files.items[i].path), folder);
    }
    return found;
}

void baseline_set_source_dir(baseline *s, const char *dir)
{
    char *full = os_full_path(dir);
    slice inner = slice_of(full);
    if (s->top->watched_since_ns && slice_take(&inner, s->top->root) && inner.size) {
        buf folder = {0};
        repository_add_git_path(&folder, slice_from(inner, path_is_slash(inner.data[0])));
        const char *name = arena_copy(&s->memory, buf_slice(&folder));
        buf_putc(&folder, '/');
        s->untracked_dir = tracks_folder(s->top, buf_text(&folder)) ? NULL : name;
        buf_free(&folder);
    }
    free(full);
}

/* A build waits only for a quick scan. */
static void release_build_if_slow(baseline *s, const checkout *next)
{
    if (s->waiting_run && (os_now_ms() > s->slow_at_ms ||
                           repository_stat_git_file(next->root, "index").size > PIN_SMALL_INDEX_BYTES)) {
        baseline_publish_head(s->waiting_run, PIN_STAGE_SCANNING, s->top->root, &s->top->head);
        s->waiting_run = NULL;
    }
}

static void visit(baseline *s, checkout *c, int64_t since_ns, int depth);

static void scan(baseline *s, checkout *c, int64_t since_ns, int depth)
{
    release_build_if_slow(s, c);
    checkout_scan(c, since_ns, s->since_ns != NOT_BUILDING && checkout_is_part(c));
    s->has_new_patch |= c->patch.size > 0;
    for (size_t i = 0; i < c->files.count; i++) {
        const checkout_file *file = &c->files.items[i];
        if (file->state == FILE_JUST_WRITTEN) {
            baseline_add_change(s, CHANGE_FILE, c, file->path, 0, "changed");
        } else if (file->state == FILE_JUST_TOUCHED || file->state == FILE_JUST_DELETED) {
            baseline_add_change(s, CHANGE_POSSIBLE, c, file->path, 0, "may have changed");
        }
    }

    checkout_read_pin_files(c);
    for (checkout *child = c->first_child; child; child = child->sibling) {
        visit(s, child, since_ns, depth + 1);
    }
}

static void visit(baseline *s, checkout *c, int64_t since_ns, int depth)
{
    if (!repository_is_root(c->root)) {
        os_name_list names = os_list_dir(c->root);
        c->problem = names.count ? "it holds files but no repository" : NULL;
        os_name_list_free(&names);
        return;
    }
    if (depth > DEEPEST_CHECKOUT) {
        c->problem = "it is nested too deeply";
        return;
    }

    /* If HEAD was set after the start, what it was before is lost. The tree is then taken as it is now. */
    c->head = head_read(c->root, &c->memory);
    if (is_recent(c->head.written_ns, since_ns)) {
        c->is_late =
            c->kind == CHECKOUT_CLONE ||
            (c->kind == CHECKOUT_SUBMODULE && is_recent(repository_stat(c->root, ".git").ctime_ns, since_ns));
        if (c->is_late && baseline_is_busy(c)) {
            return;
        }
        if (!c->is_late) {
            baseline_add_change(s, CHANGE_POSSIBLE, c, NULL, c->head.written_ns,
                                "was set, and what it was before is not known");
        }
        if (c->kind == CHECKOUT_TOP) {
            buf_puts(&s->remarks,
                     " HEAD was set after the build had started, so this is the tree as it was found then.");
        }
        since_ns = (os_wall_ms() + 1) * 1000000;
    }
    scan(s, c, since_ns, depth);
}

void baseline_rescan(baseline *s, checkout *c)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->changes.count; i++) {
        if (!slice_starts(slice_of(s->changes.items[i].owner), c->prefix)) {
            s->changes.items[kept++] = s->changes.items[i];
        }
    }
    s->changes.count = kept;
    s->has_new_patch = true;

    checkout_clear(c);
    visit(s, c, NOT_BUILDING, 1);
    c->is_late = true;
}

void baseline_take(baseline *s, const char *dir, const head *start)
{
    char *full = os_full_path(dir);
    char *root = repository_find_root(full);
    s->dir = arena_strdup(&s->memory, full);
    s->slow_at_ms = os_now_ms() + SLOW_MS;
    s->top = root ? checkout_new(CHECKOUT_TOP, NULL, root) : NULL;
    free(root);
    free(full);

    if (s->top && start) {
        s->top->head =
            (head){true, arena_strdup(&s->memory, start->commit), arena_strdup(&s->memory, start->branch), 0};
        scan(s, s->top, s->since_ns, 0);
    } else if (s->top) {
        visit(s, s->top, s->since_ns, 0);
    }
    if (s->top && s->is_dir_named) {
        baseline_set_source_dir(s, s->dir);
    }
    s->waiting_run = NULL;
}

void baseline_free(baseline *s)
{
    checkout_free(s->top);
    VEC_FREE(&s->changes);
    buf_free(&s->remarks);
    arena_free(&s->memory);
}
