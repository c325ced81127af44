#include "core/source/checkout.h"

#include <string.h>

/* Where the child at this path is linked, or would be. */
static checkout **link_to(checkout *parent, const char *path)
{
    checkout **link = &parent->first_child;
    while (*link && strcmp((*link)->path + strlen(parent->prefix), path) != 0) {
        link = &(*link)->sibling;
    }
    return link;
}

bool checkout_has_child(checkout *parent, const char *path)
{
    return *link_to(parent, path) != NULL;
}

checkout *checkout_add_child(checkout_kind kind, checkout *parent, const char *path)
{
    checkout **link = link_to(parent, path);
    if (!*link) {
        checkout *c = *link = arena_alloc(parent->memory, 1, sizeof *c);
        *c = (checkout){parent->memory, parent, .kind = kind};
        c->root = arena_printf(c->memory, "%s/%s", parent->root, path);
        c->path = arena_printf(c->memory, "%s%s", parent->prefix, path);
        c->prefix = arena_printf(c->memory, "%s/", c->path);
    }
    return *link;
}

void checkout_clear(checkout *c)
{
    for (checkout *child = c->first_child; child; child = child->sibling) {
        checkout_clear(child);
    }
    VEC_FREE(&c->files);
    buf_free(&c->patch);
    VEC_FREE(&c->upstream.commits);
    VEC_FREE(&c->upstream.dropped);
    VEC_FREE(&c->upstream.left_out);
    buf_free(&c->upstream.patch);
    map_free(&c->stamps);
    *c = (checkout){c->memory, c->parent,         c->sibling,       c->root, c->path,
                    c->prefix, c->expected,       c->pin_file,      c->kind, c->is_optional,
                    c->is_new, c->replaces_files, .named = c->named};
}

bool checkout_is_part(const checkout *c)
{
    return c->kind != CHECKOUT_CLONE || c->pin_file;
}

static checkout *next_outside(const checkout *c)
{
    while (c && !c->sibling) {
        c = c->parent;
    }
    return c ? c->sibling : NULL;
}

checkout *checkout_next(const checkout *c)
{
    return c->first_child ? c->first_child : next_outside(c);
}

checkout *checkout_next_part(const checkout *c)
{
    checkout *next = checkout_next(c);
    while (next && !checkout_is_part(next)) {
        next = next_outside(next);
    }
    return next;
}

const char *file_state_name(file_state state)
{
    static const char *const names[FILE_UNCHANGED] = {
        [FILE_MODIFIED] = "modified",
        [FILE_HIDDEN] = "modified, hidden from git",
        [FILE_ADDED] = "added",
        [FILE_DELETED] = "deleted",
        [FILE_STAGED] = "staged",
        [FILE_CONFLICTED] = "conflicted",
        [FILE_UNREADABLE] = "unreadable",
        [FILE_NOT_COMPARABLE] = "cannot be compared",
        [FILE_JUST_WRITTEN] = "written as the build started",
        [FILE_JUST_TOUCHED] = "touched as the build started",
        [FILE_JUST_DELETED] = "deleted, perhaps as the build started",
        [FILE_UNTRACKED] = PIN_UNTRACKED,
    };
    return names[state];
}

bool is_recent(int64_t ns, int64_t since_ns)
{
    /* A time that is well ahead of our clock came from another one, and says nothing. */
    enum { SLACK_MS = 2000 };
    return ns >= since_ns && ns / 1000000 <= os_wall_ms() + SLACK_MS;
}

static bool has_moved(const checkout *c)
{
    return c->is_open && c->expected && !head_is_at(&c->head, c->expected);
}

pin_answer checkout_dirty(const checkout *c)
{
    bool is_sure = !c->problem;
    for (size_t i = 0; i < c->files.count; i++) {
        if (c->files.items[i].state <= FILE_CONFLICTED) {
            return PIN_YES;
        }
        is_sure &= c->files.items[i].state == FILE_UNTRACKED;
    }

    for (const checkout *child = c->first_child; child; child = child->sibling) {
        const module_state state = checkout_is_part(child) ? checkout_state(child) : MODULE_MATCHING;
        if (state == MODULE_MOVED || state == MODULE_DIRTY) {
            return PIN_YES;
        }
        is_sure &= state != MODULE_UNKNOWN;
    }
    return is_sure ? PIN_NO : PIN_UNKNOWN;
}

module_state checkout_state(const checkout *c)
{
    static const module_state states[] = {
        [PIN_UNKNOWN] = MODULE_UNKNOWN, [PIN_NO] = MODULE_MATCHING, [PIN_YES] = MODULE_DIRTY};
    if (!c->is_present && !c->problem) {
        return MODULE_ABSENT;
    }
    return has_moved(c) ? MODULE_MOVED : states[checkout_dirty(c)];
}
