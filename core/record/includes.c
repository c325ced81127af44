/* Keeps the lines of /showIncludes out of a step's log, as ninja keeps them out of the build's. They
 * stay in the spool: only the pieces that make up the log leave them out. */
#include "core/record/internal.h"

#include <string.h>

static void flush(recorder *rec, event *piece)
{
    if (piece->size) {
        record(rec, *piece);
    }
    piece->size = 0;
}

static void keep(recorder *rec, event *piece, int64_t offset, int64_t size)
{
    if (piece->offset + piece->size != offset) {
        flush(rec, piece);
        piece->offset = offset;
    }
    piece->size += size;
}

static void settle(recorder *rec, include_filter *filter, event *piece, bool is_include)
{
    for (size_t i = 0; !is_include && i < filter->held.count; i++) {
        keep(rec, piece, filter->held.items[i].offset, filter->held.items[i].size);
    }
    filter->held.count = 0;
    filter->matched = 0;
}

/* A line's start is held back until it is clear whether it is the prefix, since a read may end anywhere. */
static void take_line(recorder *rec, include_filter *filter, event *piece, slice line, int64_t offset)
{
    if (filter->place == AT_LINE_START) {
        const slice wanted = slice_from(slice_of(filter->prefix), filter->matched);
        const size_t compared = MIN_OF(wanted.size, line.size);
        const bool matches = memcmp(line.data, wanted.data, compared) == 0;
        if (matches && compared < wanted.size) {
            VEC_PUSH(&filter->held, ((held_bytes){offset, (int64_t)line.size}));
            filter->matched += line.size;
            return;
        }
        settle(rec, filter, piece, matches);
        filter->place = matches ? IN_INCLUDE_LINE : IN_OTHER_LINE;
    }
    if (filter->place == IN_OTHER_LINE) {
        keep(rec, piece, offset, (int64_t)line.size);
    }
    filter->place = slice_ends(line, "\n") ? AT_LINE_START : filter->place;
}

static include_filter *filter_of(recorder *rec, uint32_t step)
{
    for (size_t i = 0; i < rec->filters.count; i++) {
        if (rec->filters.items[i].step == step) {
            return &rec->filters.items[i];
        }
    }
    const char *prefix = job_graph_include_prefix(rec, step);
    if (!prefix) {
        return NULL;
    }
    VEC_PUSH(&rec->filters, ((include_filter){.step = step, .prefix = mem_strdup(prefix)}));
    return &rec->filters.items[rec->filters.count - 1];
}

void includes_record_output(recorder *rec, uint32_t step, slice bytes, int64_t offset)
{
    event piece = {.type = EVENT_STEP_OUTPUT, .step = step, .store = STORE_SPOOL, .offset = offset};
    include_filter *filter = filter_of(rec, step);
    piece.size = filter ? 0 : (int64_t)bytes.size;
    for (slice rest = bytes; filter && rest.size;) {
        const char *start = rest.data;
        slice_split(&rest, '\n');
        take_line(rec, filter, &piece, (slice){start, (size_t)(rest.data - start)},
                  offset + (start - bytes.data));
    }
    flush(rec, &piece);
}

void includes_end_step(recorder *rec, uint32_t step)
{
    for (size_t i = 0; i < rec->filters.count; i++) {
        include_filter *filter = &rec->filters.items[i];
        if (filter->step == step) {
            event piece = {.type = EVENT_STEP_OUTPUT, .step = step, .store = STORE_SPOOL};
            settle(rec, filter, &piece, false);
            flush(rec, &piece);
            free(filter->prefix);
            VEC_FREE(&filter->held);
            *filter = rec->filters.items[--rec->filters.count];
            return;
        }
    }
}
