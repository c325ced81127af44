/* A census as the run's source.json, which pin.c reads back. */
#include "core/source/census.h"

enum { MOST_FILES = 1000 };

/* A clone that nothing pins is listed, but it is no part of the project's revision. */
static bool is_part(const checkout *c)
{
    return c->kind != CHECKOUT_CLONE || c->pin_file;
}

typedef struct {
    size_t files[FILE_UNTRACKED + 1]; /* by standing */
    size_t moved;
    size_t unread;
    bool is_missed;
    bool has_more_patch;
    bool has_more_untracked;
} tally;

static void count(const checkout *c, tally *t)
{
    for (size_t i = 0; i < c->files.count; i++) {
        t->files[c->files.items[i].standing]++;
    }
    t->moved += checkout_state(c) == MODULE_MOVED;
    t->unread += c->problem && c->kind != CHECKOUT_TOP;
    t->is_missed |= c->is_missed;
    t->has_more_patch |= c->has_more_patch;
    t->has_more_untracked |= c->has_more_untracked;
    for (size_t i = 0; i < c->inner.count; i++) {
        if (is_part(c->inner.items[i])) {
            count(c->inner.items[i], t);
        }
    }
}

static void add_count(buf *out, size_t number, const char *noun, const char *rest)
{
    if (number) {
        buf_printf(out, " %zu %s%s %s.", number, noun, number == 1 ? "" : "s", rest);
    }
}

static void add_doubts(const checkout *top, buf *out)
{
    tally t = {0};
    count(top, &t);
    if (!top->head.commit) {
        buf_printf(out, " The branch %s has no commit yet.", top->head.branch);
    }
    if (top->problem) {
        buf_printf(out, " The repository was read only in part: %s.", top->problem);
    }
    add_count(out, t.unread, "submodule", "could not be read in full");
    add_count(out, t.files[FILE_UNSURE], "file",
              "could not be compared without git's own filters and settings, or could not be read");
    add_count(out, t.files[FILE_WRITTEN] + t.files[FILE_DISTURBED], "file",
              "may have changed between the build's start and the scan");
    buf_puts(out, t.has_more_patch ? " The patch lacks some of the changes." : "");
}

void census_add_statement(const census *s, buf *out)
{
    buf text = {0};
    if (!s->top) {
        buf_printf(&text, " %s is not in a git repository.", s->dir);
    } else if (!s->top->is_open) {
        buf_printf(&text, " The repository at %s cannot be read: %s.", s->top->root,
                   s->top->problem ? s->top->problem : "it has gone");
        if (s->top->head.commit) {
            buf_printf(&text, " Its HEAD names %s.", s->top->head.commit);
        }
    } else {
        add_doubts(s->top, &text);
    }
    if (s->stray_dir) {
        buf_printf(&text, " The source is in %s, where the repository tracks nothing.", s->stray_dir);
    }
    buf_add(&text, buf_slice(&s->remarks));
    buf_add(out, slice_from(buf_slice(&text), 1));
    buf_free(&text);
}

static void add_patches(const checkout *c, buf *out)
{
    buf_add(out, buf_slice(&c->patch));
    for (size_t i = 0; i < c->inner.count; i++) {
        if (is_part(c->inner.items[i])) {
            add_patches(c->inner.items[i], out);
        }
    }
}

void census_add_patch(const census *s, buf *out)
{
    if (s->top) {
        add_patches(s->top, out);
    }
}

pin_answer census_dirty(const census *s)
{
    const pin_answer dirty = s->top && s->top->is_open ? checkout_dirty(s->top) : PIN_UNKNOWN;
    /* With no commit, or none of the source in it, there is nothing to match. */
    return dirty == PIN_NO && (!s->top->head.commit || s->stray_dir) ? PIN_UNKNOWN : dirty;
}

static pin_answer has_changed(const census *s, const tally *t)
{
    bool is_sure = s->top && s->top->is_open && !t->is_missed && !s->stray_dir;
    for (size_t i = 0; i < s->events.count; i++) {
        if (s->events.items[i].kind <= SEEN_EDIT) {
            return PIN_YES;
        }
        is_sure &= s->events.items[i].kind != SEEN_DOUBT;
    }
    return s->unlisted_edits ? PIN_YES : is_sure ? PIN_NO : PIN_UNKNOWN;
}

static cJSON *add_entry(cJSON *array, const char *prefix, slice path)
{
    cJSON *entry = cJSON_CreateObject();
    buf whole = {0};
    buf_puts(&whole, prefix);
    buf_add(&whole, path);
    json_add_text(entry, "path", buf_text(&whole));
    cJSON_AddItemToArray(array, entry);
    buf_free(&whole);
    return entry;
}

static void add_files(cJSON *array, const checkout *c, bool untracked, size_t *room)
{
    for (size_t i = 0; i < c->files.count && *room; i++) {
        const checkout_file *file = &c->files.items[i];
        if ((file->standing == FILE_UNTRACKED) == untracked) {
            json_add_text(add_entry(array, c->prefix, slice_of(file->path)), "change", file->change);
            --*room;
        }
    }
    for (size_t i = 0; i < c->inner.count; i++) {
        if (is_part(c->inner.items[i])) {
            add_files(array, c->inner.items[i], untracked, room);
        }
    }
}

static void add_modules(cJSON *array, const checkout *c)
{
    for (size_t i = 0; i < c->inner.count; i++) {
        const checkout *inner = c->inner.items[i];
        if (!inner->is_present && !is_part(inner)) {
            continue;
        }
        cJSON *entry = add_entry(array, "", checkout_path(inner));
        json_add_text(entry, "state", module_state_name(checkout_state(inner)));
        json_add_text(entry, "commit", inner->is_open ? inner->head.commit : NULL);
        json_add_text(entry, "expected", inner->expected);
        json_add_text(entry, "remote", inner->remote);
        json_add_text(entry, "problem", inner->problem);
        cJSON_AddBoolToObject(entry, "clone", inner->kind == CHECKOUT_CLONE);
        add_modules(array, inner);
    }
}

static void add_top(cJSON *object, const census *s, const tally *t)
{
    const checkout *top = s->top;
    json_add_text(object, "commit", top->head.commit);
    json_add_text(object, "subject", top->subject);
    json_add_text(object, "branch", top->head.branch);
    json_add_text(object, "tag", s->tag);
    json_add_text(object, "remote", top->remote);
    cJSON_AddBoolToObject(object, "shallow", top->is_shallow);
    json_add_count(object, "modified", (int64_t)(t->files[FILE_CHANGED] + t->moved));
    size_t room = MOST_FILES;
    cJSON *files = cJSON_AddArrayToObject(object, "files");
    add_files(files, top, false, &room);
    add_files(files, top, true, &room);
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(t->files); i++) {
        total += t->files[i];
    }
    cJSON_AddBoolToObject(object, "more_files", total > MOST_FILES || t->has_more_untracked);
    add_modules(cJSON_AddArrayToObject(object, "modules"), top);
}

cJSON *census_to_json(const census *s)
{
    cJSON *object = cJSON_CreateObject();
    buf text = {0};
    tally t = {0};
    census_add_statement(s, &text);
    json_add_text(object, "stage", s->is_final ? PIN_STAGE_FINAL : PIN_STAGE_WATCHING);
    json_add_text(object, "statement", text.size ? buf_text(&text) : NULL);
    json_add_text(object, "root", s->top ? s->top->root : NULL);
    if (s->top && s->top->is_open) {
        count(s->top, &t);
        add_top(object, s, &t);
    }
    pin_add_answer(object, "dirty", census_dirty(s));
    pin_add_answer(object, "changed_during_build", has_changed(s, &t));
    cJSON *changes = cJSON_AddArrayToObject(object, "changes");
    for (size_t i = 0; i < s->events.count; i++) {
        json_add_text(changes, NULL, s->events.items[i].text);
    }
    if (s->unlisted_edits) {
        buf_clear(&text);
        add_count(&text, s->unlisted_edits, "more file", "changed");
        json_add_text(changes, NULL, buf_text(&text) + 1);
    }
    findings found = {0};
    census_check(s, &found);
    findings_to_json(&found, object);
    findings_free(&found);
    buf_free(&text);
    return object;
}
