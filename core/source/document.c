/* A baseline as the run's source.json, which pin.c reads back. */
#include "core/source/baseline.h"

/* Over the checkouts that are part of the revision. */
typedef struct {
    size_t files;
    size_t modified; /* files, and checkouts that are moved */
    size_t not_compared;
    size_t just_changed;
    size_t unread;
    bool is_missed;
    bool has_more_patch;
} totals;

static totals count_all(const checkout *top)
{
    totals t = {0};
    for (const checkout *c = top; c; c = checkout_next_part(c)) {
        for (size_t i = 0; i < c->files.count; i++) {
            const file_state state = c->files.items[i].state;
            t.modified += state <= FILE_CONFLICTED;
            t.not_compared += state == FILE_UNREADABLE || state == FILE_NOT_COMPARABLE;
            t.just_changed += state >= FILE_JUST_WRITTEN && state <= FILE_JUST_DELETED;
        }
        t.files += c->files.count;
        t.modified += checkout_state(c) == MODULE_MOVED;
        t.unread += c->problem && c != top;
        t.is_missed |= c->is_missed;
        t.has_more_patch |= c->has_more_patch;
    }
    return t;
}

static void add_count(buf *out, size_t number, const char *noun, const char *rest)
{
    if (number) {
        buf_printf(out, " %zu %s%s %s.", number, noun, number == 1 ? "" : "s", rest);
    }
}

static void add_unknowns(const checkout *top, buf *out)
{
    const totals t = count_all(top);
    if (!top->head.commit) {
        buf_printf(out, " The branch %s has no commit yet.", top->head.branch);
    }
    if (top->problem) {
        buf_printf(out, " The repository was read only in part: %s.", top->problem);
    }
    add_count(out, t.unread, "submodule", "could not be read in full");
    add_count(out, t.not_compared, "file",
              "could not be compared without git's own filters and settings, or could not be read");
    add_count(out, t.just_changed, "file", "may have changed between the build's start and the scan");
    buf_puts(out, t.has_more_patch ? " Some changes are missing from the patch." : "");
}

const char *baseline_statement(const baseline *s, arena *memory)
{
    buf text = {0};
    if (!s->top) {
        buf_printf(&text, " %s is not in a git repository.", s->dir);
    } else if (s->top->is_open) {
        add_unknowns(s->top, &text);
    } else {
        buf_printf(&text, " The repository at %s cannot be read: %s.", s->top->root,
                   s->top->problem ? s->top->problem : "it no longer exists");
        if (s->top->head.commit) {
            buf_printf(&text, " Its HEAD names %s.", s->top->head.commit);
        }
    }

    if (s->untracked_dir) {
        buf_printf(&text, " The source is in %s, where the repository tracks nothing.", s->untracked_dir);
    }
    if (s->remark) {
        buf_printf(&text, " %s", s->remark);
    }
    const char *sentences = arena_take_buf(memory, &text);
    return sentences ? sentences + 1 : NULL;
}

pin_answer baseline_dirty(const baseline *s)
{
    const pin_answer dirty = s->top && s->top->is_open ? checkout_dirty(s->top) : PIN_UNKNOWN;
    /* With no commit, or none of the source in it, there is nothing to match. */
    return dirty == PIN_NO && (!s->top->head.commit || s->untracked_dir) ? PIN_UNKNOWN : dirty;
}

static pin_answer has_changed(const baseline *s)
{
    change_kind worst = s->unlisted_changes ? CHANGE_FILE : CHANGE_NONE;
    for (size_t i = 0; i < s->changes.count; i++) {
        worst = MIN_OF(worst, s->changes.items[i].kind);
    }
    if (worst <= CHANGE_FILE) {
        return PIN_YES;
    }
    const bool is_watched = s->top && s->top->is_open && !count_all(s->top).is_missed && !s->untracked_dir;
    return is_watched && worst == CHANGE_NONE ? PIN_NO : PIN_UNKNOWN;
}

static cJSON *add_entry(cJSON *array, const char *path)
{
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "path", path);
    cJSON_AddItemToArray(array, entry);
    return entry;
}

/* NULL unless the scan is sure of what the build started with. */
static const char *content_id(const checkout_file *file)
{
    const bool is_sure = file->state <= FILE_CONFLICTED || file->state == FILE_JUST_TOUCHED;
    const bool is_hashed = !file->content.mode || !git_oid_is_zero(&file->content.id);
    return is_sure && is_hashed ? git_oid_tostr_s(&file->content.id) : NULL;
}

/* `ids` may be NULL. */
static void add_files(cJSON *array, cJSON *ids, const checkout *top, bool untracked, size_t *room,
                      arena *scratch)
{
    for (const checkout *c = top; c; c = checkout_next_part(c)) {
        for (size_t i = 0; i < c->files.count && *room; i++) {
            const checkout_file *file = &c->files.items[i];
            if ((file->state == FILE_UNTRACKED) == untracked) {
                cJSON *entry = add_entry(array, arena_printf(scratch, "%s%s", c->prefix, file->path));
                json_add_text(entry, "change", file_state_name(file->state));
                if (ids) {
                    json_add_text(ids, NULL, content_id(file));
                }
                --*room;
            }
        }
    }
}

static void add_texts(cJSON *object, const char *key, const checkout_texts *texts)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < texts->count; i++) {
        json_add_text(array, NULL, texts->items[i]);
    }
}

static void add_upstream(cJSON *owner, const checkout *c)
{
    const checkout_upstream *found = &c->upstream;
    if (!found->is_sought) {
        return;
    }
    cJSON *object = cJSON_AddObjectToObject(owner, "upstream");
    pin_add_answer(object, "pushed", found->pushed);
    json_add_text(object, "base", found->base);
    json_add_text(object, "remote", found->remote);
    json_add_text(object, "trunk", found->trunk);
    if (found->unpushed) {
        json_add_count(object, "unpushed", (int64_t)found->unpushed);
        add_texts(object, "commits", &found->commits);
        json_add_count(object, "left_out", (int64_t)found->left_out_count);
        add_texts(object, "left_out_files", &found->left_out);
        add_texts(object, "dropped_submodules", &found->dropped);
    }
    if (c->named || c->is_new) {
        json_add_text(object, "named", c->named);
        cJSON_AddBoolToObject(object, "named_missing", found->is_named_missing);
        cJSON_AddBoolToObject(object, "replaces_files", c->replaces_files);
    }
}

static void add_modules(cJSON *array, const checkout *top)
{
    for (const checkout *c = top->first_child; c; c = checkout_next(c)) {
        if (c->is_present || checkout_is_part(c)) {
            cJSON *entry = add_entry(array, c->path);
            json_add_text(entry, "state", module_state_name(checkout_state(c)));
            json_add_text(entry, "commit", c->is_open ? c->head.commit : NULL);
            json_add_text(entry, "expected", c->expected);
            json_add_text(entry, "remote", c->remote);
            json_add_text(entry, "problem", c->problem);
            cJSON_AddBoolToObject(entry, "clone", c->kind == CHECKOUT_CLONE);
            add_upstream(entry, c);
        }
    }
}

static void add_top(cJSON *object, const baseline *s, arena *scratch)
{
    const checkout *top = s->top;
    const totals t = count_all(top);
    json_add_text(object, "commit", top->head.commit);
    json_add_text(object, "subject", top->subject);
    json_add_text(object, "branch", top->head.branch);
    json_add_text(object, "tag", s->tag);
    json_add_text(object, "remote", top->remote);
    cJSON_AddBoolToObject(object, "shallow", top->is_shallow);
    add_upstream(object, top);
    json_add_count(object, "modified", (int64_t)t.modified);

    size_t room = MOST_LISTED_FILES;
    cJSON *files = cJSON_AddArrayToObject(object, "files");
    add_files(files, cJSON_AddArrayToObject(object, "file_ids"), top, false, &room, scratch);
    add_files(files, NULL, top, true, &room, scratch);
    cJSON_AddBoolToObject(object, "more_files", t.files > MOST_LISTED_FILES);
    add_modules(cJSON_AddArrayToObject(object, "modules"), top);
}

cJSON *baseline_to_json(const baseline *s)
{
    cJSON *object = cJSON_CreateObject();
    findings found = {0};
    json_add_text(object, "stage", s->is_final ? PIN_STAGE_FINAL : PIN_STAGE_WATCHING);
    json_add_text(object, "statement", baseline_statement(s, &found.memory));
    json_add_text(object, "root", s->top ? s->top->root : NULL);
    if (s->top && s->top->is_open) {
        add_top(object, s, &found.memory);
    }
    pin_add_answer(object, "dirty", baseline_dirty(s));
    pin_add_answer(object, "changed_during_build", has_changed(s));

    cJSON *changes = cJSON_AddArrayToObject(object, "changes");
    for (size_t i = 0; i < s->changes.count; i++) {
        json_add_text(changes, NULL, s->changes.items[i].text);
    }
    if (s->unlisted_changes) {
        json_add_text(changes, NULL,
                      arena_printf(&found.memory, "%zu more file%s changed.", s->unlisted_changes,
                                   s->unlisted_changes == 1 ? "" : "s"));
    }

    baseline_add_findings(s, &found);
    findings_to_json(&found, object);
    findings_free(&found);
    return object;
}

void baseline_publish_head(run *r, const char *stage, const char *root, const head *h)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "stage", stage);
    json_add_text(object, "root", root);
    json_add_text(object, "commit", h->commit);
    json_add_text(object, "branch", h->branch);
    run_publish(r, DOCUMENT_SOURCE, object);
}
