#include "core/secrets/collector.h"

#include "core/base/secret_names.h"
#include "core/formats/build_folder.h"
#include "core/platform/platform.h"
#include "core/tools/cmake_cache.h"

enum { MOST_VALUES = 50 * 1000, LONGEST_VALUE = 16 * 1024 };

void collector_find(const secret_collector *c, slice text, span_list *found)
{
    known_find(&c->given, text, buf_text(&c->public_names), found);
    redact_find_values(text, found);
}

bool collector_add_value(secret_collector *c, slice value)
{
    const size_t count = c->values.list.count;
    if (count >= MOST_VALUES) {
        c->has_overflowed = true;
        return false;
    }

    value = slice_head(value, LONGEST_VALUE);
    variables_set(&c->values, value, slice_of(""));
    if (c->values.list.count == count) {
        return false;
    }
    redact_learn_value(&c->all, value);
    return true;
}

void collector_add_text(secret_collector *c, slice text)
{
    span_list found = {0};
    collector_find(c, text, &found);
    for (size_t i = 0; i < found.count; i++) {
        collector_add_value(c, span_text(found.items[i], text));
    }
    VEC_FREE(&found);
}

void collector_add_json(secret_collector *c, const cJSON *json)
{
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        collector_add_text(c, slice_of(cJSON_GetStringValue(item)));
        collector_add_json(c, item);
    }
}

void collector_add_gap(secret_collector *c, slice text, size_t gap)
{
    gap = MIN_OF(gap, text.size);
    const span word = span_widen_to_word((span){gap, gap, false}, text);
    const slice halves[] = {{text.data + word.start, gap - word.start}, {text.data + gap, word.end - gap}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        if (secret_is_random(halves[i])) {
            collector_add_value(c, halves[i]);
        }
    }
}

/* CMake's own entries, and paths, have a secret's name only by chance. But a project may make a token
 * INTERNAL too, to keep it out of the GUI. */
static void read_cache(secret_collector *c, slice cache)
{
    arena memory = {0};
    for (cache_entry entry; cmake_cache_next(&cache, &entry);) {
        const bool is_random = secret_is_jumble(entry.value) && secret_is_random(entry.value);
        if ((is_random || !words_include("INTERNAL STATIC BOOL PATH FILEPATH", entry.type)) &&
            !slice_ends(entry.value, "-NOTFOUND")) {
            redact_learn_variable(&c->given, arena_copy(&memory, slice_trim(entry.name)),
                                  arena_copy(&memory, entry.value));
        }
    }
    arena_free(&memory);
}

void collector_read_build_dir(secret_collector *c, const char *dir)
{
    static const char *const caches[] = {CMAKE_CACHE_FILE, "meson-private/cmd_line.txt"};
    if (!dir || !*dir || os_is_remote(dir)) {
        return;
    }

    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        os_file_info info;
        if (!os_stat_in(dir, caches[i], &info) || info.is_stream) {
            continue;
        }
        const uint64_t stamp = slice_hash(slice_of(dir)) ^ (uint64_t)info.mtime_ns ^ info.size << 32;
        buf content = {0};
        if (map_get(&c->seen_files, stamp) == NO_INDEX && build_folder_read(dir, caches[i], &content)) {
            map_put(&c->seen_files, stamp, 0);
            read_cache(c, buf_slice(&content));
        }
        buf_free(&content);
    }
}

void collector_merge_given(secret_collector *c)
{
    while (c->merged < c->given.prints.count) {
        known_add_print(&c->all, c->given.prints.items[c->merged++]);
    }
}

void collector_free(secret_collector *c)
{
    known_free(&c->given);
    known_free(&c->all);
    variables_free(&c->values);
    buf_free(&c->public_names);
    map_free(&c->seen_files);
}
