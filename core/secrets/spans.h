/* Parts of a text that are to be hidden. */
#ifndef CORE_SECRETS_SPANS_H
#define CORE_SECRETS_SPANS_H

#include "core/base/mem.h"
#include "core/text/pattern.h"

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

/* With the letters and digits on both sides of it, up to a limit. */
span span_widen_to_word(span piece, slice text);

/* `part` lies inside `text`. Nothing is added for an empty one. */
void spans_add(span_list *spans, slice text, slice part, bool is_doubtful);
/* Adds each match of a pattern that never matches the empty text. */
void spans_add_matches(span_list *spans, pattern *finder, slice text);
/* Puts them in order, and joins those that touch. */
void spans_merge(span_list *spans);
/* Appends `text` with `mark` in place of each of the merged spans. */
void spans_replace(buf *out, slice text, const span_list *spans, const char *mark);

/* Finds secrets whose form, or the command around them, shows what they are. */
void shapes_find(slice text, span_list *found);
/* Finds secrets that a name shows, as in HF_TOKEN=x, --password x or "api_key": "x". */
void named_find(slice text, span_list *found);
/* The end of an argument that its own start, or the argument before, marks as a secret. It may be empty. */
slice named_in_argument(slice previous, slice argument);
/* Without the punctuation that ends an expression or a sentence. */
slice named_without_closers(slice value);

#endif
