/* Text that is put together, and then kept in an arena. */
#ifndef CORE_UTIL_KEPT_H
#define CORE_UTIL_KEPT_H

#include "core/util/arena.h"
#include "core/util/buf.h"

const char *kept_text(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
/* Frees `text`. NULL if it was empty. */
const char *kept_buf(arena *memory, buf *text);

#endif
