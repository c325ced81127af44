#include "core/util/kept.h"

const char *kept_text(arena *memory, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    const char *kept = arena_copy(memory, buf_slice(&text));
    buf_free(&text);
    return kept;
}

const char *kept_buf(arena *memory, buf *text)
{
    const char *kept = text->size ? arena_copy(memory, buf_slice(text)) : NULL;
    buf_free(text);
    return kept;
}
