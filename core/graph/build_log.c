#include "core/graph/build_log.h"

#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/graph/window.h"

enum { OLDEST_VERSION = 5 };

/* A row is: start, end, mtime, output, hash. Its newline is what stops the number parsers. */
static void add_row(build_log *log, slice line)
{
    slice start = slice_split(&line, '\t');
    slice end = slice_split(&line, '\t');
    const slice mtime = slice_split(&line, '\t');
    const slice path = slice_split(&line, '\t');
    if (slice_trim(mtime).size == 0 || slice_trim(line).size == 0) {
        return;
    }

    build_log_entry entry = {strtoll(mtime.data, NULL, 10), strtoull(line.data, NULL, 16), 0};
    int64_t from = 0;
    int64_t to = 0;
    if (slice_take_number(&start, &from) && slice_take_number(&end, &to) && from <= to && to <= INT32_MAX) {
        entry.took_ms = (uint32_t)MAX_OF(to - from, 1);
    }
    map_put(&log->entry_of_path, hash_murmur(path), (uint32_t)log->entries.count);
    VEC_PUSH(&log->entries, entry);
}

build_log build_log_load(const manifest *m)
{
    build_log log = {0};
    char *path = path_join(m->log_dir, ".ninja_log");
    file_window window;
    window_open(&window, path, NULL);

    slice line = window_line(&window);
    int64_t version = 0;
    if (slice_take(&line, "# ninja log v") && slice_take_number(&line, &version) &&
        version >= OLDEST_VERSION) {
        /* A last row with no newline is still being written. */
        while (slice_ends(line = window_line(&window), "\n")) {
            add_row(&log, line);
        }
    }

    window_close(&window);
    free(path);
    return log;
}

void build_log_free(build_log *log)
{
    map_free(&log->entry_of_path);
    VEC_FREE(&log->entries);
}

const build_log_entry *build_log_find(const build_log *log, const char *path)
{
    const uint32_t at = map_get(&log->entry_of_path, hash_murmur(slice_of(path)));
    return at == NO_INDEX ? NULL : &log->entries.items[at];
}
