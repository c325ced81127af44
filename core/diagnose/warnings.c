#include "core/diagnose/warnings.h"

#include "core/text/text.h"

#include <string.h>

/* Past the first limit, further files of a flag share one group; past the second, further flags do. */
enum { MOST_FILES = 20 * 1000, MOST_GROUPS = 22 * 1000, LONGEST = 300 };

static const char *copy_text(arena *memory, slice text)
{
    buf valid = {0};
    text_add_utf8(&valid, slice_head(text, LONGEST), NULL);
    const char *copy = arena_copy(memory, buf_slice(&valid));
    buf_free(&valid);
    return copy;
}

void warnings_count(warning_tally *tally, const diagnostic *d, uint64_t offset)
{
    slice flag = d->form == FORM_CMAKE ? slice_of("CMake") : d->code.size ? d->code : slice_of("other");
    slice file = d->file;
    uint64_t key = slice_hash(flag) * 31 + slice_hash(file);
    if (map_get(&tally->by_place, key) == NO_INDEX && tally->groups.count >= MOST_FILES) {
        file = slice_of("other files");
        key = slice_hash(flag);
    }
    if (map_get(&tally->by_place, key) == NO_INDEX && tally->groups.count >= MOST_GROUPS) {
        flag = slice_of("other");
        key = slice_hash(flag);
    }
    if (map_get(&tally->by_place, key) == NO_INDEX) {
        const warning_group group = {.flag = copy_text(&tally->memory, flag),
                                     .file = copy_text(&tally->memory, file),
                                     .message =
                                         copy_text(&tally->memory, d->message.size ? d->message : d->body),
                                     .file_line = file.data == d->file.data ? d->line : UNKNOWN,
                                     .offset = (int64_t)offset};
        map_put(&tally->by_place, key, (uint32_t)tally->groups.count);
        VEC_PUSH(&tally->groups, group);
    }
    tally->groups.items[map_get(&tally->by_place, key)].count++;
}

typedef struct {
    warning_group group;
    int64_t flag_count;
} ranked_group;

static int by_frequency(const void *a, const void *b)
{
    const ranked_group *first = a;
    const ranked_group *second = b;
    if (first->flag_count != second->flag_count) {
        return first->flag_count > second->flag_count ? -1 : 1;
    }
    const int by_flag = strcmp(first->group.flag, second->group.flag);
    return by_flag                                     ? by_flag
           : first->group.count != second->group.count ? (first->group.count > second->group.count ? -1 : 1)
                                                       : strcmp(first->group.file, second->group.file);
}

static bool is_same_place(const warning_group *a, const warning_group *b)
{
    return strcmp(a->flag, b->flag) == 0 && strcmp(a->file, b->file) == 0;
}

void warnings_list(const warning_tally *tally, const warning_tally *more, diagnosis *found)
{
    size_t count = tally->groups.count;
    ranked_group *ranked = mem_alloc(count + more->groups.count + 1, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        ranked[i].group = tally->groups.items[i];
    }
    for (size_t i = 0; i < more->groups.count; i++) {
        size_t at = 0;
        while (at < count && !is_same_place(&ranked[at].group, &more->groups.items[i])) {
            at++;
        }
        if (at < count) {
            ranked[at].group.count += more->groups.items[i].count;
        } else {
            ranked[count++].group = more->groups.items[i];
        }
    }
    map firsts = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t flag = slice_hash(slice_of(ranked[i].group.flag));
        map_put(&firsts, flag, MIN_OF(map_get(&firsts, flag), i));
        ranked[map_get(&firsts, flag)].flag_count += ranked[i].group.count;
    }
    for (size_t i = 0; i < count; i++) {
        ranked[i].flag_count =
            ranked[map_get(&firsts, slice_hash(slice_of(ranked[i].group.flag)))].flag_count;
    }
    qsort(ranked, count, sizeof *ranked, by_frequency);
    for (size_t i = 0; i < count; i++) {
        warning_group group = ranked[i].group;
        group.flag = arena_copy(&found->memory, slice_of(group.flag));
        group.file = arena_copy(&found->memory, slice_of(group.file));
        group.message = arena_copy(&found->memory, slice_of(group.message));
        VEC_PUSH(&found->warnings, group);
    }
    map_free(&firsts);
    free(ranked);
}

void warnings_free(warning_tally *tally)
{
    arena_free(&tally->memory);
    VEC_FREE(&tally->groups);
    map_free(&tally->by_place);
}
