#include "core/text/text_file.h"

#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

text_file text_file_start(slice head)
{
    charset *wide = charset_for_wide_file(head);
    return (text_file){
        .wide = wide,
        .may_have_mark = wide || slice_starts(head, byte_order_mark),
        .has_bare_returns = slice_has(head, "\r") && !slice_has(head, "\n"),
    };
}

size_t text_file_next(text_file *file, slice bytes, buf *out)
{
    const size_t start = out->size;
    size_t used = bytes.size;
    if (file->wide) {
        used = charset_convert(file->wide, bytes, out);
    } else {
        buf_add(out, bytes);
    }

    slice added = slice_from(buf_slice(out), start);
    if (file->may_have_mark && slice_take(&added, byte_order_mark)) {
        memmove(out->data + start, added.data, added.size);
        buf_set_size(out, start + added.size);
    }
    file->may_have_mark = false;

    for (size_t i = start; file->has_bare_returns && i < out->size; i++) {
        if (out->data[i] == '\r') {
            out->data[i] = '\n';
        }
    }
    return used;
}

void text_file_add(buf *out, slice bytes)
{
    text_file file = text_file_start(bytes);
    text_file_next(&file, bytes, out);
    charset_free(file.wide);
}
