#include "core/formats/json.h"

#include "core/platform/platform.h"
#include "core/text/text.h"

enum { FILE_LIMIT = 64 * 1024 * 1024 };

void json_print(cJSON *value, buf *out)
{
    char *text = cJSON_PrintUnformatted(value);
    buf_puts(out, text);
    cJSON_free(text);
    cJSON_Delete(value);
}

static void add(cJSON *object, const char *key, cJSON *item)
{
    if (key) {
        cJSON_AddItemToObject(object, key, item);
    } else {
        cJSON_AddItemToArray(object, item);
    }
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    buf valid = {0};
    text_add_utf8(&valid, slice_of(text), NULL);
    add(object, key, text ? cJSON_CreateString(buf_text(&valid)) : cJSON_CreateNull());
    buf_free(&valid);
}

void json_add_count(cJSON *object, const char *key, int64_t count)
{
    add(object, key, count < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)count));
}

const cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

int64_t json_count(const cJSON *object, const char *key)
{
    const double value = cJSON_GetNumberValue(json_get(object, key));
    return value >= 0 && value < 1e15 ? (int64_t)value : -1;
}

bool json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

const cJSON *json_first(const cJSON *array)
{
    return cJSON_IsArray(array) ? array->child : NULL;
}

cJSON *json_load(const char *path)
{
    buf text = {0};
    cJSON *value = os_read_file(path, FILE_LIMIT, &text, NULL)
                       ? cJSON_ParseWithLength(buf_text(&text), text.size)
                       : NULL;
    buf_free(&text);
    return value;
}

bool json_save(const char *path, cJSON *value)
{
    buf text = {0};
    json_print(value, &text);
    const bool saved = os_replace_file(path, buf_slice(&text));
    buf_free(&text);
    return saved;
}
