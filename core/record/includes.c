#include "core/record/includes.h"

typedef struct {
    uint64_t offset;
    size_t size;
} held_bytes;

struct include_filter {
    uint32_t step;
    char *prefix;
    enum { AT_LINE_START, IN_INCLUDE_LINE, IN_OTHER_LINE } place;
    size_t matched; /* bytes of the prefix, which are held */
    VEC(held_bytes) held;
};

static void record_held(event_writer *w, const include_filter *filter)
{
    for (size_t i = 0; i < filter->held.count; i++) {
        record_output(w, filter->step, STORE_SPOOL, filter->held.items[i].offset, filter->held.items[i].size);
    }
}

/* A line's start is held back until it is clear whether it is the prefix, since a read may end anywhere. */
static void take_line(event_writer *w, include_filter *filter, slice line, uint64_t offset)
{
    if (filter->place == AT_LINE_START) {
        const slice wanted = slice_from(slice_of(filter->prefix), filter->matched);
        if (slice_starts(line, wanted.data)) {
            filter->place = IN_INCLUDE_LINE;
        } else if (slice_equal(line, slice_head(wanted, line.size))) {
            VEC_PUSH(&filter->held, ((held_bytes){offset, line.size}));
            filter->matched += line.size;
            return;
        } else {
            filter->place = IN_OTHER_LINE;
            record_held(w, filter);
        }
        filter->held.count = filter->matched = 0;
    }

    if (filter->place == IN_OTHER_LINE) {
        record_output(w, filter->step, STORE_SPOOL, offset, line.size);
    }
    if (slice_ends(line, "\n")) {
        filter->place = AT_LINE_START;
    }
}

static include_filter *filter_of(include_filters *all, uint32_t step)
{
    for (size_t i = 0; i < all->filters.count; i++) {
        if (all->filters.items[i].step == step) {
            return &all->filters.items[i];
        }
    }

    const uint32_t job = all->jobs->writer->model->steps.items[step].job;
    const char *prefix = job_graph_include_prefix(&all->jobs->graphs.items[job], step);
    if (!prefix) {
        return NULL;
    }
    VEC_PUSH(&all->filters, ((include_filter){.step = step, .prefix = mem_strdup(prefix)}));
    return &all->filters.items[all->filters.count - 1];
}

void includes_record_output(include_filters *all, uint32_t step, slice bytes, uint64_t offset)
{
    include_filter *filter = filter_of(all, step);
    if (!filter) {
        record_output(all->jobs->writer, step, STORE_SPOOL, offset, bytes.size);
        return;
    }

    while (bytes.size) {
        slice line = bytes;
        slice_split(&bytes, '\n');
        line.size -= bytes.size;
        take_line(all->jobs->writer, filter, line, offset);
        offset += line.size;
    }
}

static void free_filter(include_filter *filter)
{
    free(filter->prefix);
    VEC_FREE(&filter->held);
}

void includes_flush_ended(include_filters *all)
{
    event_writer *w = all->jobs->writer;
    for (size_t i = all->filters.count; i > 0; i--) {
        include_filter *filter = &all->filters.items[i - 1];
        if (w->model->steps.items[filter->step].state != STEP_RUNNING) {
            record_held(w, filter);
            free_filter(filter);
            *filter = all->filters.items[--all->filters.count];
        }
    }
}

void includes_free(include_filters *all)
{
    for (size_t i = 0; i < all->filters.count; i++) {
        free_filter(&all->filters.items[i]);
    }
    VEC_FREE(&all->filters);
}
