/* Text that no caller has to free. It lasts until the next frame is begun, or in a command that draws none,
 * until the end. Only the main thread may use it. */
#ifndef TUI_TEMP_H
#define TUI_TEMP_H

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/run/run.h"

#include <inttypes.h>
#include <string.h>

/* Takes over an allocated string, which may be NULL. */
char *temp_keep(char *text);
/* Takes over the text, and leaves `text` empty. */
const char *temp_take(buf *text);
const char *temp_printf(const char *format, ...) PRINTF_LIKE(1, 2);
/* "1 step" or "2 steps". */
const char *temp_count(uint64_t count, const char *noun);
/* What `add` appends for the run. */
const char *temp_text_of(const run *r, void (*add)(const run *r, buf *out));
/* The build's command. */
const char *temp_command(const run *r);
void temp_clear(void);

/* `format` is that of strftime. "-" if the time has no date. */
short_text format_local_time(int64_t wall_ms, const char *format);

#endif
