#include "core/checks/toolchain/compare.h"

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/secrets/privacy.h"
#include "core/tools/cmake_language.h"

#include <string.h>

size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list && list[length]) {
        length++;
    }
    return length;
}

slice text_without(const char *front, slice text, const char *back)
{
    while (text.size && text.data[0] && strchr(front, text.data[0])) {
        text = slice_from(text, 1);
    }
    while (text.size && text.data[text.size - 1] && strchr(back, text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

static bool finds_any(slice text, const char *needles, size_t (*find)(slice text, slice needle))
{
    for (slice rest = slice_of(needles); rest.size;) {
        if (find(text, slice_split(&rest, '|')) != SLICE_NOT_FOUND) {
            return true;
        }
    }
    return false;
}

bool text_has_any(slice text, const char *needles)
{
    return finds_any(text, needles, slice_find);
}

static size_t find_at_start(slice text, slice needle)
{
    return slice_find_folded(slice_head(text, needle.size), needle);
}

bool text_starts_with_any(slice text, const char *needles)
{
    return finds_any(text, needles, find_at_start);
}

bool text_mentions(const char *text, const char *needles)
{
    return finds_any(slice_of(text), needles, slice_find_folded);
}

bool setting_is_on(const char *value)
{
    return cmake_is_on(slice_of(value));
}

bool setting_is_off(const char *value)
{
    return cmake_is_off(slice_of(value));
}

slice without_last_slashes(slice path)
{
    const size_t size = text_without("", path, "/\\").size;
    return slice_head(path, MAX_OF(size, 1));
}

slice folder_above(slice path)
{
    return without_last_slashes(path_folder(without_last_slashes(path)));
}

slice next_folder_up(slice path)
{
    const slice parent = folder_above(path);
    return parent.size < path.size ? parent : slice_of("");
}

const char *join_path(arena *memory, const char *dir, const char *name)
{
    if (!dir) {
        return NULL;
    }

    char *path = path_join(dir, name);
    if (dir[0] != '/' && strchr(dir, '\\')) {
        for (char *slash = strchr(path, '/'); slash; slash = strchr(slash, '/')) {
            *slash = '\\';
        }
    }
    const char *kept = arena_strdup(memory, path);
    free(path);
    return kept;
}

const char *parent_path(arena *memory, const char *path)
{
    return path ? arena_copy(memory, folder_above(slice_of(path))) : NULL;
}

static slice take_component(slice *path)
{
    size_t size = 0;
    while (size < path->size && !path_is_slash(path->data[size])) {
        size++;
    }
    const slice component = slice_head(*path, size);
    *path = text_without("/\\", slice_from(*path, size), "");
    return component;
}

bool paths_are_equal(slice a, slice b, bool windows)
{
    while (a.size || b.size) {
        const slice first = take_component(&a);
        const slice second = take_component(&b);
        if (windows ? !slice_equal_folded(first, second) : !slice_equal(first, second)) {
            return false;
        }
    }
    return true;
}

const char *path_below(const char *top, const char *path, bool windows)
{
    for (slice dir = slice_of(path); dir.size; dir = next_folder_up(dir)) {
        if (top && paths_are_equal(dir, slice_of(top), windows)) {
            const slice rest = text_without("/\\", slice_of(path + dir.size), "");
            return rest.size ? rest.data : ".";
        }
    }
    return NULL;
}

bool folder_holds(slice dir, slice path)
{
    const size_t size = privacy_match_folder(path, dir);
    return size && (size == path.size || path_is_slash(path.data[size]));
}

bool path_passes(slice path, const char *components, slice *after)
{
    for (; path.size; take_component(&path)) {
        for (slice choices = slice_of(components); choices.size;) {
            slice rest = path;
            bool equal = true;
            for (slice wanted = slice_split(&choices, '|'); equal && wanted.size;) {
                equal = slice_equal_folded(take_component(&rest), take_component(&wanted));
            }
            if (equal && after) {
                *after = take_component(&rest);
            }
            if (equal) {
                return true;
            }
        }
    }
    return false;
}

bool folder_is_vendors(const char *dir)
{
    return path_passes(slice_of(dir), "Microsoft Visual Studio|VC|Windows Kits|Microsoft SDKs|oneAPI", NULL);
}

slice version_in(slice banner)
{
    for (slice word = slice_word(&banner); word.size; word = slice_word(&banner)) {
        size_t size = 0;
        while (size < word.size && (ascii_is_digit(word.data[size]) || (size && word.data[size] == '.'))) {
            size++;
        }
        const slice number = text_without("", slice_head(word, size), ".");

        /* A packager's own number comes in brackets, before the real one. */
        if (slice_has(number, ".") && !slice_ends(word, ")")) {
            return number;
        }
    }
    return slice_of("");
}

int32_t versions_compare(const char *a, const char *b, int32_t parts)
{
    slice versions[] = {slice_of(a), slice_of(b)};
    for (int32_t i = 0; i < parts; i++) {
        int64_t numbers[] = {0, 0};
        for (size_t side = 0; side < 2; side++) {
            slice part = slice_split(&versions[side], '.');
            slice_take_number(&part, &numbers[side]);
        }
        if (numbers[0] != numbers[1]) {
            return numbers[0] < numbers[1] ? -1 : 1;
        }
    }
    return 0;
}
