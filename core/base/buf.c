#include "core/base/buf.h"

#include "core/base/mem.h"

#include <stdio.h>
#include <string.h>

char *buf_room(buf *b, size_t size)
{
    if (size >= SIZE_MAX - b->size) {
        abort();
    }
    b->data = mem_grow(b->data, &b->capacity, b->size + size + 1, 1);
    b->data[b->size] = '\0';
    return b->data + b->size;
}

void buf_set_size(buf *b, size_t size)
{
    if (b->data) {
        b->size = size;
        b->data[size] = '\0';
    }
}

void buf_add(buf *b, slice text)
{
    if (text.size) {
        memcpy(buf_room(b, text.size), text.data, text.size);
        buf_set_size(b, b->size + text.size);
    }
}

void buf_puts(buf *b, const char *text)
{
    buf_add(b, slice_of(text));
}

void buf_putc(buf *b, char c)
{
    buf_add(b, (slice){&c, 1});
}

void buf_vprintf(buf *b, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of va_copy */
    const int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    if (size > 0) {
        vsnprintf(buf_room(b, (size_t)size), (size_t)size + 1, format, arguments);
        buf_set_size(b, b->size + (size_t)size);
    }
}

void buf_printf(buf *b, const char *format, ...)
{
    BUF_PRINTF_REST(b, format);
}

void buf_clear(buf *b)
{
    buf_set_size(b, 0);
}

void buf_drop_front(buf *b, size_t size)
{
    const slice rest = slice_from(buf_slice(b), size);
    if (b->data) {
        memmove(b->data, rest.data, rest.size);
        buf_set_size(b, rest.size);
    }
}

const char *buf_text(const buf *b)
{
    return b->data ? b->data : "";
}

slice buf_slice(const buf *b)
{
    return (slice){buf_text(b), b->size};
}

char *buf_release(buf *b)
{
    char *text = b->data ? b->data : mem_strdup("");
    *b = (buf){0};
    return text;
}

void buf_free(buf *b)
{
    free(b->data);
    *b = (buf){0};
}
