#include "core/checks/toolchain/wording.h"

#include "core/base/path.h"

#include <ctype.h>

size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list && list[length]) {
        length++;
    }
    return length;
}

bool text_mentions(const char *text, const char *needle)
{
    return slice_find_folded(slice_of(text), slice_of(needle)) != SLICE_NOT_FOUND;
}

bool setting_is_on(const char *value)
{
    return words_include("1 on yes true y", slice_trim(slice_of(value)));
}

bool setting_is_off(const char *value)
{
    return words_include("0 off no false n", slice_trim(slice_of(value)));
}

slice without_last_slashes(slice path)
{
    while (path.size > 1 && path_is_slash(path.data[path.size - 1])) {
        path.size--;
    }
    return path;
}

slice folder_above(slice path)
{
    path = without_last_slashes(path);
    return without_last_slashes(path_folder(path));
}

static slice take_component(slice *path)
{
    size_t size = 0;
    while (size < path->size && !path_is_slash(path->data[size])) {
        size++;
    }
    const slice component = slice_head(*path, size);
    while (size < path->size && path_is_slash(path->data[size])) {
        size++;
    }
    *path = slice_from(*path, size);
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

bool folder_is_repeated(const char *const *folders, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (paths_are_equal(slice_of(folders[i]), slice_of(folders[index]), true)) {
            return true;
        }
    }
    return false;
}

bool path_passes(slice path, const char *components, slice *after)
{
    for (; path.size; take_component(&path)) {
        slice rest = path;
        bool equal = true;
        for (slice wanted = slice_of(components); equal && wanted.size;) {
            equal = slice_equal_folded(take_component(&rest), take_component(&wanted));
        }
        if (equal && after) {
            *after = take_component(&rest);
        }
        if (equal) {
            return true;
        }
    }
    return false;
}

slice version_in(slice banner)
{
    for (slice word = slice_word(&banner); word.size; word = slice_word(&banner)) {
        size_t size = 0;
        while (size < word.size && (isdigit((uint8_t)word.data[size]) || (size && word.data[size] == '.'))) {
            size++;
        }
        slice number = slice_head(word, size);
        if (slice_ends(number, ".")) {
            number.size--;
        }

        /* A packager's own number comes in brackets, before the real one. */
        if (slice_has(number, ".") && !slice_ends(word, ")")) {
            return number;
        }
    }
    return slice_of("");
}

int32_t versions_compare(slice a, slice b, int32_t parts)
{
    for (int32_t i = 0; i < parts; i++) {
        slice part_a = slice_split(&a, '.');
        slice part_b = slice_split(&b, '.');
        int64_t first = 0;
        int64_t second = 0;
        slice_take_number(&part_a, &first);
        slice_take_number(&part_b, &second);
        if (first != second) {
            return first < second ? -1 : 1;
        }
    }
    return 0;
}
