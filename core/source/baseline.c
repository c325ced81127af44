#include "core/source/baseline.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/text/text.h"

#include <string.h>

enum { DEEPEST_CHECKOUT = 16, SLOW_MS = 40 };

const char *printable_printf(arena *memory, const char *format, ...)
{
    buf raw = {0};
    buf text = {0};
    BUF_PRINTF_REST(&raw, format);
    text_add_printable(&text, buf_slice(&raw), NULL);
    buf_free(&raw);
    return arena_take_buf(memory, &text);
}

/* A file has one entry, for its most serious change. NULL if there is nothing to add, or no room. */
static source_change *entry_for(baseline *s, change_kind kind, const checkout *c, const char *path)
{
    static const size_t limits[] = {
        [CHANGE_HEAD] = 1000, [CHANGE_FILE] = 500, [CHANGE_POSSIBLE] = 500, [CHANGE_NONE] = 100};
    for (size_t i = 0; path && i < s->changes.count; i++) {
        source_change *earlier = &s->changes.items[i];
        if (earlier->owner == c && earlier->path && strcmp(earlier->path + strlen(c->prefix), path) == 0) {
            return kind < earlier->kind ? earlier : NULL;
        }
    }

    if (s->changes.count >= limits[kind]) {
        s->unlisted_changes += kind == CHANGE_FILE;
        return NULL;
    }
    VEC_PUSH(&s->changes, (source_change){0});
    return &s->changes.items[s->changes.count - 1];
}

/* `path` is from the checkout's top, or NULL for its HEAD. `when_ns` is a file's time. */
static void add_change(baseline *s, change_kind kind, const checkout *c, const char *path, int64_t when_ns,
                       const char *what)
{
    source_change *change = entry_for(s, kind, c, path);
    if (!change) {
        return;
    }

    const char *head_name = c->parent ? "HEAD of " : "HEAD";
    const char *name = path ? arena_printf(&s->memory, "%s%s", c->prefix, path)
                            : arena_printf(&s->memory, "%s%s", head_name, c->path);
    const int64_t at_ns = is_recent(when_ns, s->since_ns) ? when_ns : os_wall_ms() * 1000000;
    *change = (source_change){kind, c, path ? name : NULL,
                              .is_serious = !path && kind != CHANGE_NONE && checkout_is_part(c)};
    change->text = printable_printf(&s->memory, "%s %s, %s after the build started", name, what,
                                    format_duration(MAX_OF(at_ns - s->since_ns, 0) / 1000000).text);
}

/* Whether git is still making it. */
static bool is_busy(const checkout *c)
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
        const char *name = repository_git_path(&s->memory, slice_from(inner, path_is_slash(inner.data[0])));
        s->untracked_dir = tracks_folder(s->top, arena_printf(&s->memory, "%s/", name)) ? NULL : name;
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
            add_change(s, CHANGE_FILE, c, file->path, 0, "changed");
        } else if (file->state == FILE_JUST_TOUCHED || file->state == FILE_JUST_DELETED) {
            add_change(s, CHANGE_POSSIBLE, c, file->path, 0, "may have changed");
        }
    }

    checkout_read_pin_file(c);
    for (checkout *child = c->first_child; child; child = child->sibling) {
        visit(s, child, since_ns, depth + 1);
    }
}

static void visit(baseline *s, checkout *c, int64_t since_ns, int depth)
{
    if (!repository_is_root(c->root)) {
        os_name_list names = os_list_dir(c->root);
        c->problem = names.count ? "it holds files but no repository" : NULL;
        if (repository_stat(c->root, ".git").kind == OS_UNREADABLE) {
            c->problem = "its folder cannot be read";
            c->is_missed = true;
        }
        os_name_list_free(&names);
        return;
    }
    if (depth > DEEPEST_CHECKOUT) {
        c->problem = "it is nested too deeply";
        return;
    }

    /* If HEAD was set after the start, what it was before is lost. The tree is then taken as it is now. */
    c->head = head_read(c->memory, c->root);
    if (is_recent(c->head.written_ns, since_ns)) {
        c->is_late =
            c->kind == CHECKOUT_CLONE ||
            (c->kind == CHECKOUT_SUBMODULE && is_recent(repository_stat(c->root, ".git").ctime_ns, since_ns));
        if (c->is_late && is_busy(c)) {
            return;
        }
        if (!c->is_late) {
            add_change(s, CHANGE_POSSIBLE, c, NULL, c->head.written_ns,
                       "was set, and what it was before is not known");
        }
        if (c->kind == CHECKOUT_TOP) {
            s->remark = "HEAD was set after the build had started, so this is the tree as it was found then.";
        }
        since_ns = (os_wall_ms() + 1) * 1000000;
    }
    scan(s, c, since_ns, depth);
}

/* Scans a checkout that the build has made or moved, with all that is in it. */
static void rescan(baseline *s, checkout *c)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->changes.count; i++) {
        if (!slice_starts(slice_of(s->changes.items[i].owner->prefix), c->prefix)) {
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
    if (root) {
        s->top = arena_alloc(&s->memory, 1, sizeof *s->top);
        *s->top = (checkout){&s->memory, .root = arena_strdup(&s->memory, root), .path = "", .prefix = ""};
        if (start) {
            s->top->head = head_new(&s->memory, start->commit, start->branch);
            scan(s, s->top, s->since_ns, 0);
        } else {
            visit(s, s->top, s->since_ns, 0);
        }
        if (s->is_dir_named) {
            baseline_set_source_dir(s, s->dir);
        }
    }
    s->waiting_run = NULL;
    free(root);
    free(full);
}

void baseline_free(baseline *s)
{
    if (s->top) {
        checkout_clear(s->top);
    }
    VEC_FREE(&s->changes);
    arena_free(&s->memory);
}

bool baseline_check_head(baseline *s, checkout *c)
{
    arena scratch = {0};
    const head now = head_read(&scratch, c->root);
    const bool moved = now.is_known && c->latest.is_known && !head_is_at(&now, c->latest.commit);
    c->is_missed |= s->is_final && !now.is_known;

    /* Bringing it to the commit that its parent names is part of the build, the first time. */
    if (moved && c->expected && head_is_at(&now, c->expected) && head_is_at(&c->latest, c->head.commit) &&
        (c->pin_file || c->is_late)) {
        if (!c->is_late && c->head.commit) {
            s->clone_moved =
                (finding){"pinned-clone", LEVEL_WARNING,
                          printable_printf(&s->memory, "the build moved %s from %s to %.7s, which %s names",
                                           c->path, c->head.text, c->expected, c->pin_file),
                          .fix = arena_printf(&s->memory, "To build your own commit, put %s in %s.",
                                              c->head.commit, c->pin_file)};
        }
        rescan(s, c);
    } else if (moved) {
        add_change(s, CHANGE_HEAD, c, NULL, now.written_ns,
                   arena_printf(&scratch, "moved from %s to %s", c->latest.text, now.text));
        c->latest = head_new(&s->memory, now.commit, now.branch);
    } else if (s->is_final && c->expected && repository_stat(c->root, ".git").kind == OS_ABSENT) {
        add_change(s, CHANGE_HEAD, c, NULL, 0, "was deleted");
    }
    arena_free(&scratch);
    return moved;
}

static content_verdict compare_with_start(const status *st, const status_file *file)
{
    const checkout_file *start = file->at_start;
    if (start && start->state == FILE_UNREADABLE && file->found.kind != OS_ABSENT) {
        const bool is_resized = start->content.mode && start->content.size != (uint32_t)file->found.size;
        return is_resized ? CONTENT_DIFFERENT : CONTENT_UNSURE;
    }
    file_content now;
    return content_compare(st, file, start ? &start->content : &file->committed, &now);
}

static void check_file(baseline *s, checkout *c, const status *st, const status_file *file)
{
    const uint64_t key = slice_hash(slice_of(file->path));
    const uint32_t stamp = map_get(&c->stamps, key);
    const bool is_watched =
        file->at_start ? file->at_start->state != FILE_JUST_WRITTEN : file->committed.mode != 0;
    if (!is_watched || file->is_submodule || stamp == STAMP_REPORTED || stamp == status_stamp(file)) {
        return;
    }

    const content_verdict verdict = compare_with_start(st, file);
    const int64_t when_ns = status_changed_ns(file);
    map_put(&c->stamps, key, verdict == CONTENT_DIFFERENT ? STAMP_REPORTED : status_stamp(file));
    if (verdict == CONTENT_DIFFERENT) {
        add_change(s, CHANGE_FILE, c, file->path, when_ns,
                   file->found.kind == OS_ABSENT ? "was deleted" : "changed");
    } else if (verdict == CONTENT_UNSURE) {
        add_change(s, CHANGE_POSSIBLE, c, file->path, when_ns, "may have changed");
    } else if (file->found.mtime_ns >= c->watched_since_ns) {
        add_change(s, CHANGE_NONE, c, file->path, when_ns, "was touched, or changed and changed back");
    }
}

static void check_files(baseline *s, checkout *c, bool finds_new_clones)
{
    status st;
    repository repo = repository_reopen(c->root);
    status_read(&st, c, &repo, c->watched_since_ns);
    for (size_t i = 0; i < st.files.count; i++) {
        check_file(s, c, &st, &st.files.items[i]);
    }
    if (finds_new_clones && !st.error) {
        checkout_find_clones(c, &st);
    }
    c->is_missed |= s->is_final && st.error;
    status_free(&st);
    repository_close(&repo);
}

static void check_for_first_checkout(baseline *s, checkout *c)
{
    if (repository_is_root(c->root) && (s->is_final || (!s->is_configuring && !is_busy(c)))) {
        rescan(s, c);
        if (checkout_is_part(c)) {
            add_change(s, CHANGE_NONE, c, NULL, c->head.written_ns, "was first checked out");
        }
    }
}

void baseline_check_all(baseline *s, bool finds_new_clones)
{
    for (checkout *c = s->top; c && s->top->is_present; c = checkout_next(c)) {
        if (!c->is_present) {
            check_for_first_checkout(s, c);
            continue;
        }

        baseline_check_head(s, c);
        /* Half way through a checkout that may be the build's own, its files say nothing yet. */
        if (c->watched_since_ns && (!c->expected || s->is_final || !is_busy(c))) {
            check_files(s, c, finds_new_clones);
            checkout_read_pin_file(c);
        }
    }
}
