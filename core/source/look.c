/* Looks for what has changed since a census was taken. */
#include "core/base/arena.h"
#include "core/source/census.h"
#include "core/source/content.h"

static void note_displacement(census *s, const checkout *clone, const head *now)
{
    const slice path = checkout_path(clone);
    buf text = {0};
    buf_printf(&text, "the build moved %.*s from ", (int)path.size, path.data);
    head_add_text(&clone->head, &text);
    buf_printf(&text, " to %.7s, as %s asks", now->commit, clone->pin_file);
    s->displaced = arena_take_buf(&s->memory, &text);
    s->way_back = arena_printf(&s->memory, "To build your own commit, put %s in %s.", clone->head.commit,
                               clone->pin_file);
}

static bool look_at_head(census *s, checkout *c)
{
    arena scratch = {0};
    const head now = head_read(c->root, &scratch);
    const bool moved = now.is_known && c->latest.is_known && !head_is_at(&now, c->latest.commit);
    c->is_missed |= s->is_final && !now.is_known;
    /* Bringing it to the commit that its parent names is part of the build, the first time. */
    if (moved && c->expected && head_is_at(&now, c->expected) && head_is_at(&c->latest, c->head.commit) &&
        (c->pin_file || c->is_late)) {
        if (!c->is_late && c->head.commit) {
            note_displacement(s, c, &now);
        }
        census_adopt(s, c);
    } else if (moved) {
        buf text = {0};
        buf_puts(&text, "moved from ");
        head_add_text(&c->latest, &text);
        buf_puts(&text, " to ");
        head_add_text(&now, &text);
        census_record(s, SEEN_MOVE, c, NULL, now.written_ns, buf_text(&text));
        c->latest = head_copy(now, &c->memory);
        buf_free(&text);
    }
    arena_free(&scratch);
    return moved;
}

bool census_look_at_head(census *s)
{
    return s->top && look_at_head(s, s->top);
}

static bool looks_the_same(const os_entry *a, const os_entry *b)
{
    return a->kind == b->kind && (a->kind == OS_FOLDER || (a->size == b->size && a->mtime_ns == b->mtime_ns &&
                                                           a->ctime_ns == b->ctime_ns));
}

static content_verdict compare(const content_reader *reader, const char *path, const ledger_file *file,
                               const os_entry *now)
{
    if (now->kind == OS_UNREADABLE || file->seen.kind == OS_UNREADABLE) {
        return CONTENT_UNSURE;
    }
    if (now->kind != file->seen.kind) {
        return CONTENT_DIFFERENT;
    }
    if (!reader->repo || git_oid_is_zero(&file->content)) {
        return now->size == file->seen.size ? CONTENT_UNSURE : CONTENT_DIFFERENT;
    }
    git_oid id;
    const content_known known = {file->content, file->mode, (uint32_t)file->seen.size};
    return content_mode(reader, now, file->mode) != file->mode
               ? CONTENT_DIFFERENT
               : content_compare(reader, path, now, &known, &id);
}

static void judge(census *s, checkout *c, const content_reader *reader, const ledger_sighting *sighting,
                  size_t number)
{
    ledger_file *file = &c->ledger.files.items[number];
    const os_entry *now = &sighting->files.items[number];
    const char *path = ledger_path(&c->ledger, number);
    const int64_t when_ns = ledger_changed_ns(&c->ledger, sighting, number);
    const content_verdict verdict = compare(reader, path, file, now);
    const bool was_written = now->mtime_ns != file->seen.mtime_ns;
    if (verdict == CONTENT_DIFFERENT) {
        census_record(s, SEEN_EDIT, c, path, when_ns, now->kind == OS_ABSENT ? "was deleted" : "changed");
        file->is_watched = false;
    } else if (verdict == CONTENT_UNSURE) {
        census_record(s, SEEN_DOUBT, c, path, when_ns, "may have changed");
    } else if (was_written) {
        census_record(s, SEEN_NOTE, c, path, when_ns, "was touched, or changed and changed back");
    }
    file->seen = *now;
}

static void look_at_files(census *s, checkout *c, bool for_new_clones)
{
    if (!ledger_fetch(&c->ledger, &s->shelf)) {
        c->is_missed = true;
        return;
    }
    ledger_sighting sighting = {.is_urgent = s->is_final};
    ledger_look(&c->ledger, c->root, &sighting);
    os_lease *leases = NULL;
    content_reader reader = {0};
    bool has_changed = false;
    for (size_t i = 0; i < c->ledger.files.count; i++) {
        const ledger_file *file = &c->ledger.files.items[i];
        if (!file->is_watched || looks_the_same(&file->seen, &sighting.files.items[i])) {
            continue;
        }
        if (!has_changed) {
            buf error = {0};
            git_repository *repo = repository_open(c->root, &leases, &error);
            reader = repo ? content_reader_for(repo, c->root) : reader;
            buf_free(&error);
        }
        has_changed = true;
        judge(s, c, &reader, &sighting, i);
    }
    repository_close(reader.repo, &leases);
    if (for_new_clones) {
        checkout_find_clones(c, &sighting);
    }
    ledger_sighting_free(&sighting);
    census_shelve(s, c, has_changed);
}

static void welcome(census *s, checkout *c)
{
    if (head_is_root(c->root) && (s->is_final || (!s->is_configuring && census_is_settled(c)))) {
        census_adopt(s, c);
        if (c->kind == CHECKOUT_SUBMODULE || c->pin_file) {
            census_record(s, SEEN_NOTE, c, NULL, c->head.written_ns, "was first checked out");
        }
    }
}

static void look(census *s, checkout *c, bool for_new_clones)
{
    if (!c->is_present) {
        welcome(s, c);
        return;
    }
    look_at_head(s, c);
    /* Half way through a checkout that may be the build's own, its files say nothing yet. */
    const bool is_in_flux = c->expected && !s->is_final && !census_is_settled(c);
    if (c->is_open && !is_in_flux) {
        look_at_files(s, c, for_new_clones);
        census_read_pins(c);
    }
    for (size_t i = 0; i < c->inner.count; i++) {
        look(s, c->inner.items[i], for_new_clones);
    }
}

void census_look(census *s, bool for_new_clones)
{
    if (s->top && s->top->is_present) {
        look(s, s->top, for_new_clones);
    }
}
