#include "core/formats/settings.h"

#include "core/platform/platform.h"
#include "core/text/text.h"
#include "core/text/text_file.h"

#include <string.h>

/* libyaml's time grows with the square of the nesting, so the size is what keeps it quick. */
enum { SIZE_LIMIT = 64 * 1024, NESTING_LIMIT = 64 };

/* False if there are NULs, which no YAML file has. */
static bool add_text(buf *text, slice content)
{
    buf bytes = {0};
    text_file_add(&bytes, content);
    const bool is_text = strlen(buf_text(&bytes)) == bytes.size;

    charset *set = charset_for_lines(buf_slice(&bytes), NULL);
    text_add_utf8(text, buf_slice(&bytes), set);
    charset_free(set);
    buf_free(&bytes);
    return is_text;
}

static size_t line_at(slice text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < MIN_OF(offset, text.size); i++) {
        line += text.data[i] == '\n';
    }
    return line;
}

/* The line at which brackets nest too deeply, or zero. */
static size_t overnested_line(slice text)
{
    int32_t depth = 0;
    for (size_t i = 0; i < text.size; i++) {
        depth += (text.data[i] == '[' || text.data[i] == '{') - (text.data[i] == ']' || text.data[i] == '}');
        if (depth > NESTING_LIMIT) {
            return line_at(text, i);
        }
    }
    return 0;
}

static bool parse_text(settings *file, slice text)
{
    yaml_parser_t parser;
    if (overnested_line(text)) {
        buf_printf(file->error, "%s:%zu: nested more than %d deep", file->name, overnested_line(text),
                   NESTING_LIMIT);
        return false;
    }

    if (!yaml_parser_initialize(&parser)) {
        abort();
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
    const bool parsed = yaml_parser_load(&parser, &file->document);

    if (!parsed) {
        const bool in_bytes = parser.error == YAML_READER_ERROR;
        const bool at_tab = !in_bytes && slice_has(text, "\n\t");
        const size_t line = in_bytes ? line_at(text, parser.problem_offset) : parser.problem_mark.line + 1;
        const char *problem = parser.problem ? parser.problem : "not YAML";
        buf_printf(file->error, "%s:%zu: %s%s", file->name, line, problem,
                   at_tab ? " (indent with spaces, not tabs)" : "");
    }
    yaml_parser_delete(&parser);
    return parsed;
}

bool settings_parse(settings *file, const char *name, slice content, buf *error)
{
    *file = (settings){.name = name, .error = error};
    buf text = {0};
    bool is_parsed = false;
    if (add_text(&text, content)) {
        is_parsed = parse_text(file, buf_slice(&text));
    } else {
        buf_printf(error, "%s:1: not a text file. " CHARSET_UTF16_HINT, name);
    }
    buf_free(&text);
    if (!is_parsed) {
        return false;
    }

    const yaml_node_t *root = settings_root(file);
    if (!root || root->type != YAML_MAPPING_NODE) {
        buf_printf(error, "%s:%zu: expected 'key: value' lines", name, root ? root->start_mark.line + 1 : 1);
        settings_free(file);
        return false;
    }
    return true;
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
    buf_printf(file->error, "%s:%zu: ", file->name, node->start_mark.line + 1);
    BUF_PRINTF_REST(file->error, format);
    return false;
}
