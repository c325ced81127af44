/* After its header, the log is a run of records, each after a 32-bit size whose top bit is set for
 * a list. A path record is the path, NULs up to a multiple of four, and the complement of its
 * number. A list is the output's number, its 64-bit time, and the numbers of its inputs. */
#include "core/graph/deps_log.h"

#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/graph/window.h"

#include <assert.h>

enum { WORD = 4, LIST_HEAD = 3 * WORD, MAX_RECORD = 512 * 1024 };

typedef struct {
    deps_log *log;
    const manifest *m;
    uint64_t *listed_at; /* by edge, the offset of the last list that named it as a maker */
} deps_loader;

static bool add_path(const deps_loader *r, slice body)
{
    if (body.size <= WORD || ~little_endian_32(body.data + body.size - WORD) != r->log->paths.count) {
        return false;
    }

    char *name = slice_copy(slice_head(body, body.size - WORD));
    deps_path path = {.hash = hash_murmur(slice_of(name)), .node = graph_find(r->m, slice_of(name))};
    if (graph_maker(r->m, path.node) == NO_INDEX) {
        path.node = NO_INDEX;
        path.mtime = graph_mtime(r->m, name);
    }
    VEC_PUSH(&r->log->paths, path);
    free(name);
    return true;
}

static bool summarize(const deps_loader *r, slice body, deps_record *record)
{
    for (size_t at = LIST_HEAD; at < body.size; at += WORD) {
        const uint32_t number = little_endian_32(body.data + at);
        if (number >= r->log->paths.count) {
            return false;
        }
        const deps_path *path = &r->log->paths.items[number];
        if (path->node == NO_INDEX) {
            record->newest_source = MAX_OF(record->newest_source, path->mtime);
            record->lacks_source |= path->mtime == 0;
            continue;
        }

        const uint32_t maker = graph_maker(r->m, path->node);
        assert(maker != NO_INDEX);
        if (r->listed_at[maker] != record->offset) {
            r->listed_at[maker] = record->offset;
            VEC_PUSH(&record->makers, maker);
        }
    }
    return true;
}

static void store(deps_log *log, uint32_t edge, deps_record record)
{
    const uint32_t earlier = map_get(&log->record_of_edge, edge);
    if (earlier == NO_INDEX) {
        map_put(&log->record_of_edge, edge, (uint32_t)log->records.count);
        VEC_PUSH(&log->records, record);
    } else {
        VEC_FREE(&log->records.items[earlier].makers);
        log->records.items[earlier] = record;
    }
}

static bool add_list(const deps_loader *r, slice body, uint64_t offset)
{
    if (body.size < LIST_HEAD || little_endian_32(body.data) >= r->log->paths.count) {
        return false;
    }

    deps_record record = {
        .output = little_endian_32(body.data),
        .mtime = (int64_t)little_endian_64(body.data + WORD),
        .offset = offset,
        .size = (uint32_t)body.size,
    };

    const uint32_t node = r->log->paths.items[record.output].node;
    const uint32_t edge = graph_maker(r->m, node);
    /* Ninja writes the list for each output of an edge, and reads it for the first. */
    if (edge == NO_INDEX || graph_outputs(r->m, edge).items[0] != node) {
        return true;
    }

    if (!summarize(r, body, &record)) {
        VEC_FREE(&record.makers);
        return false;
    }
    store(r->log, edge, record);
    return true;
}

/* The window must be closed in any case. */
static bool open_log(file_window *window, const char *path)
{
    static const char version_4[] = "# ninjadeps\n\4\0\0\0";
    const slice header = {version_4, sizeof version_4 - 1};
    window_open(window, path, NULL);
    return slice_equal(window_bytes(window, header.size), header);
}

typedef struct {
    bool is_list;
    uint64_t offset;
    slice body;
} raw_record;

static bool next_record(file_window *window, raw_record *record)
{
    const slice head = window_bytes(window, WORD);
    if (head.size < WORD) {
        return false;
    }
    const uint32_t word = little_endian_32(head.data);
    const uint32_t size = word & INT32_MAX;
    if (size >= MAX_RECORD || size % WORD) {
        return false;
    }

    record->is_list = word != size;
    record->offset = window->offset;
    record->body = window_bytes(window, size);
    return record->body.size == size;
}

deps_log deps_log_load(const manifest *m)
{
    deps_log log = {.file = path_join(m->log_dir, ".ninja_deps")};
    const deps_loader loader = {&log, m, mem_alloc(m->edges.count, sizeof(uint64_t))};
    file_window window;
    raw_record found;
    for (bool more = open_log(&window, log.file); more && next_record(&window, &found);) {
        more = found.is_list ? add_list(&loader, found.body, found.offset) : add_path(&loader, found.body);
    }
    window_close(&window);
    free(loader.listed_at);
    return log;
}

void deps_log_free(deps_log *log)
{
    for (size_t i = 0; i < log->records.count; i++) {
        VEC_FREE(&log->records.items[i].makers);
    }
    VEC_FREE(&log->records);
    VEC_FREE(&log->paths);
    map_free(&log->record_of_edge);
    free(log->file);
}

const deps_record *deps_log_find(const deps_log *log, uint32_t edge)
{
    const uint32_t at = map_get(&log->record_of_edge, edge);
    return at == NO_INDEX ? NULL : &log->records.items[at];
}

/* The paths of a list, by number; none if `body` is not that list, since the log has been replaced. */
static index_list numbers_in(const deps_log *log, const deps_record *record, slice body)
{
    index_list numbers = {0};
    if (body.size == record->size && little_endian_32(body.data) == record->output &&
        (int64_t)little_endian_64(body.data + WORD) == record->mtime) {
        VEC_RESERVE(&numbers, record->size / WORD);
        for (size_t at = LIST_HEAD; at < record->size; at += WORD) {
            numbers.items[numbers.count] = little_endian_32(body.data + at);
            numbers.count += numbers.items[numbers.count] < log->paths.count;
        }
    }
    return numbers;
}

void deps_log_generated(const deps_log *log, const deps_record *record, index_list *nodes)
{
    if (record->makers.count == 0) {
        return;
    }

    buf body = {0};
    os_read_part(log->file, record->offset, record->size, &body);
    index_list numbers = numbers_in(log, record, buf_slice(&body));
    buf_free(&body);

    for (size_t i = 0; i < numbers.count; i++) {
        const uint32_t node = log->paths.items[numbers.items[i]].node;
        if (node != NO_INDEX) {
            VEC_PUSH(nodes, node);
        }
    }
    VEC_FREE(&numbers);
}

uint32_t deps_log_first_user(const deps_log *log, slice path)
{
    const uint64_t hash = hash_murmur(path);
    map record_at = {0};
    for (uint32_t i = 0; i < log->records.count; i++) {
        map_put(&record_at, log->records.items[i].offset, i);
    }

    uint32_t first = NO_INDEX;
    file_window window;
    raw_record found;
    for (bool more = open_log(&window, log->file); more && next_record(&window, &found);) {
        const uint32_t at = map_get(&record_at, found.offset);
        if (at == NO_INDEX || log->records.items[at].output >= first) {
            continue;
        }
        const deps_record *record = &log->records.items[at];
        index_list numbers = numbers_in(log, record, found.body);
        for (size_t i = 0; i < numbers.count; i++) {
            if (log->paths.items[numbers.items[i]].hash == hash) {
                first = record->output;
            }
        }
        VEC_FREE(&numbers);
    }

    window_close(&window);
    map_free(&record_at);
    return first == NO_INDEX ? NO_INDEX : log->paths.items[first].node;
}
