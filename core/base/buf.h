/* A growable byte string, empty when zeroed and always NUL-terminated. Functions that can fail
 * take one named `error`, and append the reason to it. */
#ifndef CORE_BASE_BUF_H
#define CORE_BASE_BUF_H

#include "core/base/slice.h"

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buf;

void buf_add(buf *b, slice text);
void buf_puts(buf *b, const char *text);
void buf_putc(buf *b, char c);
void buf_printf(buf *b, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(buf *b, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* In a function that takes `format, ...`: appends what they say. */
#define BUF_PRINTF_REST(b, format)                                                                           \
    do {                                                                                                     \
        va_list rest_;                                                                                       \
        va_start(rest_, format);                                                                             \
        buf_vprintf((b), (format), rest_);                                                                   \
        va_end(rest_);                                                                                       \
    } while (0)

/* Returns room for `size` more bytes after the end. buf_set_size takes in those that were filled. */
char *buf_room(buf *b, size_t size);
void buf_set_size(buf *b, size_t size);
void buf_clear(buf *b);
void buf_drop_front(buf *b, size_t size);

const char *buf_text(const buf *b);
slice buf_slice(const buf *b);
/* Hands the string over and leaves `b` empty. */
char *buf_release(buf *b);
void buf_free(buf *b);

#endif
