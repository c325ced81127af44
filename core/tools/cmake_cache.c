#include "core/tools/cmake_cache.h"

bool cmake_cache_next(slice *rest, cache_entry *entry)
{
    entry->help = slice_of(NULL);
    while (rest->size) {
        slice line = slice_trim(slice_split(rest, '\n'));
        if (slice_starts(line, "//")) {
            entry->help = line;
        } else if (!slice_starts(line, "#") && slice_has(line, "=")) {
            entry->type = slice_split(&line, '=');
            entry->name = slice_split(&entry->type, ':');
            /* CMake puts single quotes around a value that ends in a blank. */
            const bool is_quoted = line.size >= 2 && slice_starts(line, "'") && slice_ends(line, "'");
            entry->value = is_quoted ? slice_from(slice_head(line, line.size - 1), 1) : line;
            return true;
        }
    }
    return false;
}

slice cmake_cache_value(slice cache, const char *name)
{
    for (cache_entry entry; cmake_cache_next(&cache, &entry);) {
        if (slice_is(entry.name, name)) {
            return entry.value;
        }
    }
    return slice_of(NULL);
}

slice cmake_script_value(slice script, const char *name)
{
    while (script.size) {
        slice line = slice_trim(slice_split(&script, '\n'));
        if (slice_take(&line, "set(") && slice_take(&line, name) && slice_take(&line, " ")) {
            const char end = slice_take(&line, "\"") ? '"' : ')';
            return slice_trim(slice_split(&line, end));
        }
    }
    return slice_of(NULL);
}
