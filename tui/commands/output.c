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

void add_prefixed_lines(buf *out, const char *prefix, const char *text)
{
    for (slice rest = slice_of(text); rest.size;) {
        const slice line = slice_split(&rest, '\n');
        add_line(out, "%s%.*s", prefix, (int)line.size, line.data);
    }
}

void add_json_lines(cJSON *object, const char *key, const char *text)
{
    cJSON *lines = cJSON_AddArrayToObject(object, key);
    for (slice rest = slice_of(text); rest.size;) {
        json_add_text(lines, NULL, temp_keep(slice_copy(slice_split(&rest, '\n'))));
    }
}

void add_fix_lines(buf *out, const char *prefix, const char *fix)
{
    slice rest = slice_of(fix);
    for (const char *label = "fix:"; rest.size; label = "") {
        const slice line = slice_split(&rest, '\n');
        add_line(out, "%s%-4s %.*s", prefix, label, (int)line.size, line.data);
    }
}

void add_advice(buf *out, const char *prefix, const char *advice, int32_t width)
{
    buf row = {0};
    for (slice rest = slice_of(advice); rest.size;) {
        slice line = slice_split(&rest, '\n');
        buf_add(&row, slice_starts(line, " ") ? line : slice_word(&line));
        for (slice word = slice_word(&line); word.size && row.data[0] != ' '; word = slice_word(&line)) {
            if (text_width(buf_slice(&row)) + text_width(word) + 3 > width) {
                add_line(out, "%s%s", prefix, temp_take(&row));
            }
            buf_puts(&row, row.size ? " " : "");
            buf_add(&row, word);
        }
        add_line(out, "%s%s", prefix, temp_take(&row));
    }
}

void say(const char *format, ...)
{
    buf message = {0};
    buf line = {0};
    BUF_PRINTF_REST(&message, format);
    add_line(&line, "buildsitter: %s", temp_take(&message));
    os_print(OS_STDERR, slice_of(temp_take(&line)));
}

void say_lines(const char *text)
{
    buf lines = {0};
    add_prefixed_lines(&lines, "buildsitter: ", text);
    os_print(OS_STDERR, slice_of(temp_take(&lines)));
}

int32_t fail_with(buf *error, int32_t status)
{
    say("%s", temp_take(error));
    return status;
}

int32_t fail(const char *format, ...)
{
    buf error = {0};
    BUF_PRINTF_REST(&error, format);
    return fail_with(&error, BAD_USAGE);
}

int32_t status_of_write(os_write_result result)
{
    if (result == OS_WRITE_FAILED) {
        say("cannot write to standard output");
    }
    return result == OS_WRITTEN ? 0 : BAD_USAGE;
}

int32_t print_text(buf *text)
{
    const int32_t status = status_of_write(os_print(OS_STDOUT, buf_slice(text)));
    buf_free(text);
    return status;
}

bool print_batch(buf *text)
{
    enum { BATCH_BYTES = 64 * 1024 };
    return text->size < BATCH_BYTES || print_text(text) == 0;
}

int32_t print_json_value(cJSON *value)
{
    buf text = {0};
    json_print(value, &text);
    buf_putc(&text, '\n');
    return print_text(&text);
}

void settle(run *r)
{
    run_settle(r);
    run_await_inspection(r);
}

run *open_named_run(const char *name)
{
    buf error = {0};
    run *r = catalog_open(name, RUN_TO_READ, &error);
    if (r) {
        settle(r);
    } else {
        fail_with(&error, BAD_USAGE);
    }
    return r;
}

void say_other_live_runs(const arguments *given, const run *r)
{
    os_name_list dirs = given->run ? (os_name_list){0} : catalog_list_live();
    for (size_t i = 0; i < dirs.count; i++) {
        run *other = run_open(dirs.items[i], NULL);
        if (other && other->state == RUN_RUNNING && slice_is(slice_of(other->meta.cwd), r->meta.cwd) &&
            !slice_is(slice_of(other->meta.id), r->meta.id)) {
            say("run %s, from the same folder, is still running", other->meta.id);
        }
        run_close(other);
    }
    os_name_list_free(&dirs);
}
