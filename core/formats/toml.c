#include "core/formats/toml.h"

#include "core/base/buf.h"

static bool starts_string(slice text)
{
    return slice_starts(text, "\"") || slice_starts(text, "'");
}

static slice take_string(slice *text)
{
    const bool has_escapes = text->data[0] == '"';
    const char *three = has_escapes ? "\"\"\"" : "'''";
    const char *quote = slice_starts(*text, three) ? three : three + 2;
    slice_take(text, quote);

    size_t size = 0;
    while (size < text->size && !slice_starts(slice_from(*text, size), quote)) {
        size += has_escapes && text->data[size] == '\\' ? 2 : 1;
    }
    const slice string = slice_head(*text, size);
    *text = slice_from(*text, size + strlen(quote));
    return string;
}

/* It ends with the line on which its brackets and strings are all closed. */
static slice take_value(slice *text)
{
    const slice start = *text;
    for (int64_t depth = 0; text->size && (depth > 0 || text->data[0] != '\n');) {
        const char c = text->data[0];
        if (starts_string(*text)) {
            take_string(text);
        } else if (c == '#') {
            *text = slice_from(*text, slice_find(*text, slice_of("\n")));
        } else {
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            *text = slice_from(*text, 1);
        }
    }
    return slice_trim(slice_head(start, start.size - text->size));
}

static void add_key(buf *out, slice key)
{
    for (size_t i = 0; i < key.size; i++) {
        if (!strchr(" \t\"'", key.data[i])) {
            buf_putc(out, key.data[i]);
        }
    }
}

slice toml_value(slice text, const char *key)
{
    buf name = {0};
    size_t table_size = 0;
    slice found = slice_of("");
    while (text.size && !found.size) {
        slice rest = text;
        slice line = slice_trim(slice_split(&rest, '\n'));
        if (slice_take(&line, "[")) {
            buf_clear(&name);
            add_key(&name, slice_split(&line, ']'));
            buf_putc(&name, '.');
            table_size = name.size;
        } else if (slice_has(line, "=") && !slice_starts(line, "#")) {
            buf_set_size(&name, table_size);
            add_key(&name, slice_split(&text, '='));
            const slice value = take_value(&text);
            found = slice_is(buf_slice(&name), key) ? value : found;
            rest = text;
        }
        text = rest;
    }
    buf_free(&name);
    return found;
}

bool toml_next_string(slice *value, slice *string)
{
    while (value->size && !starts_string(*value)) {
        *value = slice_from(*value, value->data[0] == '#' ? slice_find(*value, slice_of("\n")) : 1);
    }
    if (!value->size) {
        return false;
    }
    *string = take_string(value);
    return true;
}

slice toml_string(slice text, const char *key)
{
    slice value = toml_value(text, key);
    return starts_string(value) ? take_string(&value) : slice_of("");
}
