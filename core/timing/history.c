#include "core/timing/history.h"

#include "core/base/path.h"
#include "core/run/catalog.h"
#include "core/text/pattern.h"
#include "core/timing/heap.h"

#include <inttypes.h>
#include <stdio.h>

#define MAGIC "BSITTIM1"
#define FOLDER "history"
#define LOCK "lock"

enum { FILE_LIMIT = 32 * HISTORY_MOST_ENTRIES, LOCK_TIMEOUT_MS = 2000, OLDEST_AGE = 1 << 20 };

/* After the magic come a checksum of the rest, and the entries in order of key. All are varints. */
void history_encode(const history *table, buf *out)
{
    buf body = {0};
    uint64_t key = 0;
    for (size_t i = 0; i < table->count; i++) {
        varint_add(&body, table->items[i].key - key);
        varint_add(&body, table->items[i].ms);
        varint_add(&body, table->items[i].other_ms);
        varint_add(&body, table->items[i].age);
        key = table->items[i].key;
    }

    buf_puts(out, MAGIC);
    varint_add(out, slice_hash(buf_slice(&body)));
    buf_add(out, buf_slice(&body));
    buf_free(&body);
}

void history_decode(slice bytes, history *table)
{
    uint64_t checksum = 0;
    table->count = 0;
    if (!slice_take(&bytes, MAGIC) || !varint_take(&bytes, &checksum) || checksum != slice_hash(bytes)) {
        return;
    }

    for (uint64_t key = 0, step, ms, other_ms, age; bytes.size; key += step) {
        const bool is_whole = varint_take(&bytes, &step) && varint_take(&bytes, &ms) &&
                              varint_take(&bytes, &other_ms) && varint_take(&bytes, &age);
        if (!is_whole || (ms | other_ms | age) > INT32_MAX || (table->count && key + step <= key) ||
            table->count == HISTORY_MOST_ENTRIES) {
            table->count = 0;
            return;
        }
        VEC_PUSH(table, ((history_entry){key + step, (uint32_t)ms, (uint32_t)other_ms, (uint32_t)age}));
    }
}

static int by_key(const void *a, const void *b)
{
    const history_entry *first = a;
    const history_entry *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

static int by_age(const void *a, const void *b)
{
    return index_compare(&((const history_entry *)a)->age, &((const history_entry *)b)->age);
}

static void sort(history *table, int (*order)(const void *, const void *))
{
    if (table->count) {
        qsort(table->items, table->count, sizeof *table->items, order);
    }
}

const history_entry *history_find(const history *table, uint64_t key)
{
    const history_entry wanted = {.key = key};
    return table->count ? bsearch(&wanted, table->items, table->count, sizeof wanted, by_key) : NULL;
}

void history_merge(history *table, history *updates)
{
    /* With room for all of them, what is added does not move what was stored. */
    VEC_RESERVE(table, table->count + updates->count);
    const history stored = *table;
    for (size_t i = 0; i < stored.count; i++) {
        stored.items[i].age = MIN_OF(stored.items[i].age + 1, OLDEST_AGE);
    }

    sort(updates, by_key);
    for (size_t i = 0; i < updates->count; i++) {
        history_entry entry = updates->items[i];
        if (i > 0 && entry.key == updates->items[i - 1].key) {
            continue;
        }
        const history_entry *old = history_find(&stored, entry.key);
        entry.age = 0;
        if (entry.other_ms == HISTORY_PREVIOUS) {
            entry.other_ms = old ? old->ms : entry.ms;
        }
        if (old) {
            stored.items[old - stored.items] = entry;
        } else {
            table->items[table->count++] = entry;
        }
    }

    const bool has_grown = table->count > stored.count;
    if (table->count > HISTORY_MOST_ENTRIES) {
        sort(table, by_age);
        table->count = HISTORY_MOST_ENTRIES;
    }
    if (has_grown) {
        sort(table, by_key);
    }
}

static char *table_path(uint64_t scope)
{
    char name[32];
    snprintf(name, sizeof name, FOLDER "/%016" PRIx64, scope);
    return catalog_home_path(name);
}

void history_load(uint64_t scope, history *table)
{
    char *path = scope ? table_path(scope) : NULL;
    buf bytes = {0};
    table->count = 0;
    if (path && os_read_file(path, FILE_LIMIT, &bytes, NULL)) {
        history_decode(buf_slice(&bytes), table);
    }
    buf_free(&bytes);
    free(path);
}

/* A suspended holder must not hold up this run's end. Without the lock, the worst is a lost update. */
static os_file take_lock(const char *folder)
{
    const os_file lock = run_open_file(folder, LOCK, OS_UPDATE, NULL);
    const int64_t deadline = os_now_ms() + LOCK_TIMEOUT_MS;
    while (lock != OS_NO_FILE && os_now_ms() < deadline) {
        if (!os_is_locked(lock)) {
            os_lock(lock);
            break;
        }
        os_sleep_ms(2);
    }
    return lock;
}

void history_save(uint64_t scope, history *updates)
{
    char *folder = scope && updates->count ? catalog_home_path(FOLDER) : NULL;
    if (folder && os_make_dirs(folder, NULL) && os_free_space(folder) > RUN_INDEX_FLOOR_BYTES) {
        const os_file lock = take_lock(folder);
        char *path = table_path(scope);
        history table = {0};
        buf bytes = {0};

        history_load(scope, &table);
        history_merge(&table, updates);
        history_encode(&table, &bytes);
        os_replace_file(path, buf_slice(&bytes));

        os_close(lock);
        buf_free(&bytes);
        VEC_FREE(&table);
        free(path);
    }
    free(folder);
}

/* A table's name, or that of a temporary file that a crash left. */
static bool is_ours(const char *path)
{
    static lazy_pattern name = {.source = "\\A[0-9a-f]{16}(?:(?:\\..*)?\\.new)?\\z"};
    return lazy_find(&name, path_base(slice_of(path)), NULL);
}

void history_prune(void)
{
    os_name_list paths = catalog_home_list(FOLDER);
    uint64_t *sizes = mem_alloc(paths.count, sizeof *sizes);
    uint64_t total = 0;
    heap oldest = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        os_file_info info;
        if (is_ours(paths.items[i]) && os_stat(paths.items[i], &info) && !info.is_dir) {
            heap_push(&oldest, info.mtime_ns, i);
            sizes[i] = info.size;
            total += info.size;
        }
    }

    while (oldest.count > HISTORY_MOST_TABLES || (oldest.count && total > HISTORY_MOST_BYTES)) {
        const uint32_t i = heap_pop(&oldest).index;
        os_remove(paths.items[i]);
        total -= sizes[i];
    }

    VEC_FREE(&oldest);
    free(sizes);
    os_name_list_free(&paths);
}
