/* What cJSON leaves to its caller: valid text, unknown values, and whole files. */
#ifndef CORE_FORMATS_JSON_H
#define CORE_FORMATS_JSON_H

#include "core/base/buf.h"

#include <cJSON.h>

/* Appends and deletes the value. */
void json_print(cJSON *value, buf *out);
/* NULL, and a negative number, become null. The value goes in an array if `key` is NULL. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_count(cJSON *object, const char *key, int64_t count);

/* What is absent or of another type gives NULL, -1 or false. `object` may be NULL. */
const cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
int64_t json_count(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);
/* The first item of an array. */
const cJSON *json_first(const cJSON *array);

/* NULL if the file is missing, damaged or over 64 MiB. */
cJSON *json_load(const char *path);
/* Deletes the value. A reader sees the old file or the new one, never a part. */
bool json_save(const char *path, cJSON *value);

#endif
