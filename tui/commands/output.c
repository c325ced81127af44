#include "tui/commands/commands.h"

#include "core/run/catalog.h"

void add_line(buf *out, const char *format, ...)
{
    buf line = {0};
    BUF_PRINTF_REST(&line, format);
    text_add_printable(out, buf_slice(&line), NULL);
    buf_putc(out, '\n');
    buf_free(&line);
}

void say(const char *format, ...)
{
    buf message = {0};
    buf line = {0};
    BUF_PRINTF_REST(&message, format);
    add_line(&line, "buildsitter: %s", buf_text(&message));
    os_print(OS_STDERR, buf_slice(&line));
    buf_free(&line);
    buf_free(&message);
}

int32_t fail_with(buf *error, int32_t status)
{
    say("%s", buf_text(error));
    buf_free(error);
    return status;
}

static int32_t status_of(os_write_result result, buf *printed)
{
    buf_free(printed);
    if (result == OS_WRITE_FAILED) {
        say("cannot write to standard output");
    }
    return result == OS_WRITTEN ? 0 : BAD_USAGE;
}

int32_t print_text(buf *text)
{
    return status_of(os_print(OS_STDOUT, buf_slice(text)), text);
}

int32_t print_bytes(buf *bytes)
{
    return status_of(os_write(OS_STDOUT, buf_slice(bytes)), bytes);
}

run *open_named_run(const arguments *given)
{
    buf error = {0};
    run *r = catalog_open(given->run, &error);
    if (r) {
        run_settle(r);
        run_await_inspection(r);
    } else {
        fail_with(&error, BAD_USAGE);
    }
    return r;
}
