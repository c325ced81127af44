/* A small YAML file that a user wrote, with errors that give file, line and reason. */
#ifndef CORE_FORMATS_SETTINGS_H
#define CORE_FORMATS_SETTINGS_H

#include "core/base/buf.h"

#include <yaml.h>

typedef struct {
    yaml_document_t document;
    const char *name; /* borrowed */
    buf *error;
} settings;

/* The file is UTF-8, UTF-16 or a legacy code page, of 64 KiB at most, and holds a mapping. On
 * success the caller calls settings_free. */
bool settings_read(settings *file, const char *path, buf *error);
bool settings_parse(settings *file, const char *name, slice content, buf *error);
void settings_free(settings *file);

const yaml_node_t *settings_root(settings *file);
bool settings_pair(settings *file, const yaml_node_t *mapping, size_t index, const yaml_node_t **key,
                   const yaml_node_t **value);
const yaml_node_t *settings_get(settings *file, const yaml_node_t *mapping, const char *key);
/* NUL-terminated; empty for a list or a mapping. */
slice settings_text(const yaml_node_t *node);
bool settings_bool(const settings *file, const yaml_node_t *node, bool *value);
/* Reports a fault at the node, and returns false. */
bool settings_fail(const settings *file, const yaml_node_t *node, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
