#include "tui/temp.h"

static VEC(char *) kept;

char *temp_keep(char *text)
{
    VEC_PUSH(&kept, text);
    return text;
}

const char *temp_take(buf *text)
{
    return temp_keep(buf_release(text));
}

const char *temp_printf(const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    return temp_take(&text);
}

const char *temp_count(uint64_t count, const char *noun)
{
    return temp_printf("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *temp_text_of(const run *r, void (*add)(const run *r, buf *out))
{
    buf text = {0};
    add(r, &text);
    return temp_take(&text);
}

const char *temp_command(const run *r)
{
    buf text = {0};
    meta_add_command(&r->meta, &text);
    return temp_take(&text);
}

void temp_clear(void)
{
    while (kept.count) {
        free(kept.items[--kept.count]);
    }
}

short_text format_local_time(int64_t wall_ms, const char *format)
{
    short_text text = {"-"};
    struct tm local;
    if (os_local_time(wall_ms, &local)) {
        strftime(text.text, sizeof text.text, format, &local);
    }
    return text;
}
