#include "core/formats/settings.h"

#include "core/platform/platform.h"
#include "core/text/text.h"
#include "core/text/text_file.h"

#include <string.h>

/* libyaml's time grows with the square of the nesting, so the size is what keeps it quick. */
enum { SIZE_LIMIT = 64 * 1024, NESTING_LIMIT = 64 };

static size_t line_at(slice text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < MIN_OF(offset, text.size); i++) {
        line += text.data[i] == '\n';
    }
    return line;
}

static bool fail_at(const settings *file, size_t line, const char *reason)
{
    buf_printf(file->error, "%s:%zu: %s", file->name, line, reason);
    return false;
}

static bool parse_text(settings *file, slice text)
{
    int32_t depth = 0;
    for (size_t i = 0; i < text.size; i++) {
        depth += (text.data[i] == '[' || text.data[i] == '{') - (text.data[i] == ']' || text.data[i] == '}');
        if (depth > NESTING_LIMIT) {
            return fail_at(file, line_at(text, i), "nested more than 64 deep");
        }
    }

    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        abort();
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
    bool is_parsed = yaml_parser_load(&parser, &file->document);
    const yaml_node_t *root = is_parsed ? settings_root(file) : NULL;

    if (!is_parsed) {
        const bool in_bytes = parser.error == YAML_READER_ERROR;
        const size_t line = in_bytes ? line_at(text, parser.problem_offset) : parser.problem_mark.line + 1;
        fail_at(file, line, parser.problem ? parser.problem : "not YAML");
        buf_puts(file->error, !in_bytes && slice_has(text, "\n\t") ? " (indent with spaces, not tabs)" : "");
    } else if (!root || root->type != YAML_MAPPING_NODE) {
        is_parsed = fail_at(file, root ? root->start_mark.line + 1 : 1, "expected 'key: value' lines");
        settings_free(file);
    }
    yaml_parser_delete(&parser);
    return is_parsed;
}

bool settings_parse(settings *file, const char *name, slice content, buf *error)
{
    *file = (settings){.name = name, .error = error};
    buf bytes = {0};
    buf text = {0};
    text_file_add(&bytes, content);
    charset *set = charset_for_lines(buf_slice(&bytes), NULL);
    text_add_utf8(&text, buf_slice(&bytes), set);

    const bool has_nul = strlen(buf_text(&bytes)) < bytes.size;
    const bool is_parsed = has_nul ? fail_at(file, 1, "not a text file. " CHARSET_UTF16_HINT)
                                   : parse_text(file, buf_slice(&text));
    charset_free(set);
    buf_free(&text);
    buf_free(&bytes);
    return is_parsed;
}

bool settings_read(settings *file, const char *path, buf *error)
{
    buf content = {0};
    const bool parsed = os_read_any_file(path, SIZE_LIMIT, &content, error) &&
                        settings_parse(file, path, buf_slice(&content), error);
    buf_free(&content);
    return parsed;
}

void settings_free(settings *file)
{
    yaml_document_delete(&file->document);
}

const yaml_node_t *settings_root(settings *file)
{
    return yaml_document_get_root_node(&file->document);
}

bool settings_pair(settings *file, const yaml_node_t *mapping, size_t index, const yaml_node_t **key,
                   const yaml_node_t **value)
{
    const yaml_node_pair_t *pairs = mapping->data.mapping.pairs.start;
    if (index >= (size_t)(mapping->data.mapping.pairs.top - pairs)) {
        return false;
    }
    *key = yaml_document_get_node(&file->document, pairs[index].key);
    *value = yaml_document_get_node(&file->document, pairs[index].value);
    return true;
}

const yaml_node_t *settings_get(settings *file, const yaml_node_t *mapping, const char *key)
{
    const yaml_node_t *name = NULL;
    const yaml_node_t *value = NULL;
    for (size_t i = 0; settings_pair(file, mapping, i, &name, &value); i++) {
        if (slice_is(settings_text(name), key)) {
            return value;
        }
    }
    return NULL;
}

slice settings_text(const yaml_node_t *node)
{
    return slice_of(node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL);
}

bool settings_bool(const settings *file, const yaml_node_t *node, bool *value)
{
    static const char *const truths[] = {"true", "True", "TRUE", "yes", "on"};
    static const char *const falsehoods[] = {"false", "False", "FALSE", "no", "off"};
    *value = slice_is_any(settings_text(node), truths, COUNT_OF(truths));
    return *value || slice_is_any(settings_text(node), falsehoods, COUNT_OF(falsehoods)) ||
           settings_fail(file, node, "expected true or false");
}

bool settings_fail(const settings *file, const yaml_node_t *node, const char *format, ...)
{
    fail_at(file, node->start_mark.line + 1, "");
    BUF_PRINTF_REST(file->error, format);
    return false;
}
