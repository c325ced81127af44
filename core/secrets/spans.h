/* Stretches of a text that are to be hidden. */
#ifndef CORE_SECRETS_SPANS_H
#define CORE_SECRETS_SPANS_H

#include "core/base/buf.h"
#include "core/base/mem.h"

typedef struct {
    size_t start;
    size_t end;
    bool is_doubtful; /* it may be ordinary text, so it is hidden here but not looked for elsewhere */
} span;

typedef VEC(span) span_list;

static inline slice span_text(span s, slice text)
{
    return (slice){text.data + s.start, s.end - s.start};
}

/* `part` lies inside `text`. Nothing is added for an empty one. */
void spans_add(span_list *spans, slice text, slice part, bool is_doubtful);
/* Puts them in order, and joins those that touch. */
void spans_merge(span_list *spans);
/* Appends `text` with `mark` in place of each of the merged spans. */
void spans_replace(buf *out, slice text, const span_list *spans, const char *mark);

#endif
