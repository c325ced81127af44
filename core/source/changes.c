/* Finds what has changed since a baseline was taken. */
#include "core/base/format.h"
#include "core/source/baseline.h"
#include "core/source/status.h"
#include "core/text/text.h"

/* A file has one entry, for its most serious change. NULL if there is nothing to add, or no room. */
static source_change *entry_for(baseline *s, change_kind kind, const char *path)
{
    static const size_t limits[] = {
        [CHANGE_HEAD] = 1000, [CHANGE_FILE] = 500, [CHANGE_POSSIBLE] = 500, [CHANGE_NONE] = 100};
    for (size_t i = 0; path && i < s->changes.count; i++) {
        source_change *earlier = &s->changes.items[i];
        if (slice_is(slice_of(earlier->path), path)) {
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

void baseline_add_change(baseline *s, change_kind kind, const checkout *c, const char *path, int64_t when_ns,
                         const char *what)
{
    buf line = {0};
    if (path) {
        buf_printf(&line, "%s%s", c->prefix, path);
    } else {
        buf_printf(&line, "%s%s", c->parent ? "HEAD of " : "HEAD", c->path);
    }

    const char *full_path = path ? buf_text(&line) : NULL;
    source_change *change = entry_for(s, kind, full_path);
    if (change) {
        *change =
            (source_change){kind, arena_strdup(&s->memory, c->prefix), arena_strdup(&s->memory, full_path),
                            .is_judged = !path || kind == CHANGE_NONE,
                            .is_serious = !path && kind != CHANGE_NONE && checkout_is_part(c)};
        const int64_t at_ns = is_recent(when_ns, s->since_ns) ? when_ns : os_wall_ms() * 1000000;
        buf text = {0};
        buf_printf(&line, " %s, %s after the build started", what,
                   format_duration(MAX_OF(at_ns - s->since_ns, 0) / 1000000).text);
        text_add_printable(&text, buf_slice(&line), NULL);
        change->text = arena_take_buf(&s->memory, &text);
    }
    buf_free(&line);
}

static void note_clone_moved(baseline *s, const checkout *clone)
{
    buf text = {0};
    buf_printf(&text, "the build moved %s from ", clone->path);
    head_add_text(&clone->head, &text);
    buf_printf(&text, " to %.7s, which %s names", clone->expected, clone->pin_file);
    s->clone_moved = (finding){"pinned-clone", LEVEL_WARNING, arena_take_buf(&s->memory, &text),
                               .fix = arena_printf(&s->memory, "To build your own commit, put %s in %s.",
                                                   clone->head.commit, clone->pin_file)};
}

bool baseline_check_head(baseline *s, checkout *c)
{
    arena scratch = {0};
    const head now = head_read(c->root, &scratch);
    const bool moved = now.is_known && c->latest.is_known && !head_is_at(&now, c->latest.commit);
    c->is_missed |= s->is_final && !now.is_known;

    /* Bringing it to the commit that its parent names is part of the build, the first time. */
    if (moved && c->expected && head_is_at(&now, c->expected) && head_is_at(&c->latest, c->head.commit) &&
        (c->pin_file || c->is_late)) {
        if (!c->is_late && c->head.commit) {
            note_clone_moved(s, c);
        }
        baseline_rescan(s, c);
    } else if (moved) {
        buf text = {0};
        buf_puts(&text, "moved from ");
        head_add_text(&c->latest, &text);
        buf_puts(&text, " to ");
        head_add_text(&now, &text);
        baseline_add_change(s, CHANGE_HEAD, c, NULL, now.written_ns, buf_text(&text));
        c->latest =
            (head){true, arena_strdup(&c->memory, now.commit), arena_strdup(&c->memory, now.branch), 0};
        buf_free(&text);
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
    if (!is_watched || status_is_submodule(file) || stamp == STAMP_REPORTED || stamp == status_stamp(file)) {
        return;
    }

    const content_verdict verdict = compare_with_start(st, file);
    const int64_t when_ns = status_changed_ns(st, file);
    map_put(&c->stamps, key, verdict == CONTENT_DIFFERENT ? STAMP_REPORTED : status_stamp(file));
    if (verdict == CONTENT_DIFFERENT) {
        baseline_add_change(s, CHANGE_FILE, c, file->path, when_ns,
                            file->found.kind == OS_ABSENT ? "was deleted" : "changed");
    } else if (verdict == CONTENT_UNSURE) {
        baseline_add_change(s, CHANGE_POSSIBLE, c, file->path, when_ns, "may have changed");
    } else if (file->found.mtime_ns >= c->watched_since_ns) {
        baseline_add_change(s, CHANGE_NONE, c, file->path, when_ns,
                            "was touched, or changed and changed back");
    }
}

static void check_files(baseline *s, checkout *c, bool finds_new_clones)
{
    status st = {.error = "it cannot be opened"};
    repository repo = repository_reopen(c->root);
    if (repo.git) {
        status_read(&st, c, repo.git, c->watched_since_ns);
    }
    for (size_t i = 0; i < st.files.count; i++) {
        check_file(s, c, &st, &st.files.items[i]);
    }
    if (finds_new_clones && !st.error) {
        checkout_find_clones(c, st.unstaged);
    }
    c->is_missed |= s->is_final && st.error;
    status_free(&st);
    repository_close(&repo);
}

static void check_for_first_checkout(baseline *s, checkout *c)
{
    if (repository_is_root(c->root) && (s->is_final || (!s->is_configuring && !baseline_is_busy(c)))) {
        baseline_rescan(s, c);
        if (checkout_is_part(c)) {
            baseline_add_change(s, CHANGE_NONE, c, NULL, c->head.written_ns, "was first checked out");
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
        if (c->watched_since_ns && (!c->expected || s->is_final || !baseline_is_busy(c))) {
            check_files(s, c, finds_new_clones);
            checkout_read_pin_files(c);
        }
    }
}
