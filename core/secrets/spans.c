#include "core/secrets/spans.h"

void spans_add(span_list *spans, slice text, slice part, bool is_doubtful)
{
    if (part.size) {
        const size_t start = (size_t)(part.data - text.data);
        VEC_PUSH(spans, ((span){start, start + part.size, is_doubtful}));
    }
}

static int by_start(const void *a, const void *b)
{
    const size_t first = ((const span *)a)->start;
    const size_t second = ((const span *)b)->start;
    return (first > second) - (first < second);
}

void spans_merge(span_list *spans)
{
    if (spans->count < 2) {
        return;
    }
    qsort(spans->items, spans->count, sizeof *spans->items, by_start);
    span *last = spans->items;
    for (size_t i = 1; i < spans->count; i++) {
        if (spans->items[i].start <= last->end) {
            last->end = MAX_OF(last->end, spans->items[i].end);
        } else {
            *++last = spans->items[i];
        }
    }
    spans->count = (size_t)(last - spans->items) + 1;
}

void spans_replace(buf *out, slice text, const span_list *spans, const char *mark)
{
    size_t at = 0;
    for (size_t i = 0; i < spans->count; i++) {
        buf_add(out, slice_from(slice_head(text, spans->items[i].start), at));
        buf_puts(out, mark);
        at = spans->items[i].end;
    }
    buf_add(out, slice_from(text, at));
}
