#include "core/checks/toolchain/wording.h"

#include "core/base/mem.h"
#include "core/base/path.h"

#include <string.h>

const char *const *kept_words(arena *memory, slice text)
{
    const char **words = arena_alloc(memory, text.size / 2 + 2, sizeof *words);
    size_t count = 0;
    buf word = {0};
    char quote = 0;
    for (size_t i = 0; i <= text.size; i++) {
        const char c = (char)(i < text.size ? text.data[i] : ' ');
        if (quote ? c == quote : c == '"' || (c == '\'' && word.size == 0)) {
            quote = (char)(quote ? 0 : c);
        } else if ((uint8_t)c > ' ' || (quote && i < text.size)) {
            buf_putc(&word, c);
        } else if (word.size) {
            words[count++] = arena_take_buf(memory, &word);
        }
    }
    buf_free(&word);
    return words;
}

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
    bool equal = true;
    while (equal && (a.size || b.size)) {
        equal = (windows ? slice_equal_folded : slice_equal)(take_component(&a), take_component(&b));
    }
    return equal;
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
        while (size < word.size && word.data[size] &&
               strchr(size ? "0123456789." : "0123456789", word.data[size])) {
            size++;
        }
        const slice number = slice_head(word, size - (size && word.data[size - 1] == '.'));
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
