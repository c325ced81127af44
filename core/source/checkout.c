#include "core/source/checkout.h"

#include "core/base/arena.h"

#include <string.h>

checkout *checkout_new(checkout_kind kind, const checkout *parent, const char *path)
{
    checkout *c = mem_alloc(1, sizeof *c);
    char *root = parent ? head_path(parent->root, path) : mem_strdup(path);
    c->kind = kind;
    c->root = arena_printf(&c->memory, "%s", root);
    c->prefix = parent ? arena_printf(&c->memory, "%s%s/", parent->prefix, path) : "";
    free(root);
    return c;
}

void checkout_clear(checkout *c)
{
    for (size_t i = 0; i < c->inner.count; i++) {
        checkout_free(c->inner.items[i]);
    }
    VEC_FREE(&c->inner);
    VEC_FREE(&c->files);
    buf_free(&c->patch);
    ledger_free(&c->ledger);
    *c = (checkout){
        c->memory, c->kind, c->root, c->prefix, c->expected, c->pin_file, .is_optional = c->is_optional};
}

void checkout_free(checkout *c)
{
    if (c) {
        checkout_clear(c);
        arena_free(&c->memory);
        free(c);
    }
}

slice checkout_path(const checkout *c)
{
    return slice_head(slice_of(c->prefix), strlen(c->prefix) - (c->prefix[0] != '\0'));
}

checkout *checkout_find(const checkout *c, const char *path)
{
    for (size_t i = 0; i < c->inner.count; i++) {
        if (slice_is(slice_from(checkout_path(c->inner.items[i]), strlen(c->prefix)), path)) {
            return c->inner.items[i];
        }
    }
    return NULL;
}

void checkout_add_file(checkout *c, const char *path, const char *change, file_standing standing)
{
    VEC_PUSH(&c->files, ((checkout_file){arena_copy(&c->memory, slice_of(path)), change, standing}));
}

bool checkout_is_recent(int64_t ns, int64_t since_ns)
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
        if (c->files.items[i].standing == FILE_CHANGED) {
            return PIN_YES;
        }
        is_sure &= c->files.items[i].standing == FILE_UNTRACKED;
    }
    for (size_t i = 0; i < c->inner.count; i++) {
        const checkout *inner = c->inner.items[i];
        if (inner->kind == CHECKOUT_SUBMODULE || inner->pin_file) {
            const pin_answer dirty = has_moved(inner) ? PIN_YES : checkout_dirty(inner);
            if (dirty == PIN_YES) {
                return PIN_YES;
            }
            is_sure &= dirty == PIN_NO;
        }
    }
    return is_sure ? PIN_NO : PIN_UNKNOWN;
}

module_state checkout_state(const checkout *c)
{
    static const module_state states[] = {
        [PIN_UNKNOWN] = MODULE_UNKNOWN, [PIN_NO] = MODULE_MATCHING, [PIN_YES] = MODULE_DIRTY};
    return !c->is_present && !c->problem ? MODULE_ABSENT
           : has_moved(c)                ? MODULE_MOVED
                                         : states[checkout_dirty(c)];
}
