#include "core/secrets/spans.h"

#include "core/base/chars.h"

span span_widen_to_word(span piece, slice text)
{
    enum { MOST_ADDED = 200 };
    span word = piece;
    while (word.start > 0 && piece.start - word.start < MOST_ADDED &&
           ascii_is_alphanumeric(text.data[word.start - 1])) {
        word.start--;
    }
    while (word.end < text.size && word.end - piece.end < MOST_ADDED &&
           ascii_is_alphanumeric(text.data[word.end])) {
        word.end++;
    }
    return word;
}

void spans_add(span_list *spans, slice text, slice part, bool is_doubtful)
{
    if (part.size) {
        const size_t start = (size_t)(part.data - text.data);
        VEC_PUSH(spans, ((span){start, start + part.size, is_doubtful}));
    }
}

void spans_add_matches(span_list *spans, pattern *finder, slice text)
{
    for (pattern_match match = {0}; pattern_find(finder, text, match.end, &match);) {
        VEC_PUSH(spans, ((span){match.start, match.end, false}));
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
