#include "core/formats/build_folder.h"

#include "core/formats/json.h"
#include "core/platform/platform.h"
#include "core/tools/cmake_cache.h"

enum { FILE_LIMIT = 16 * 1024 * 1024 };

bool build_folder_read(const char *dir, const char *name, buf *text)
{
    return os_read_file_in(dir, name, FILE_LIMIT, text);
}

bool build_folder_cache_value(const char *dir, const char *name, buf *value)
{
    buf cache = {0};
    const bool has_cache = build_folder_read(dir, CMAKE_CACHE_FILE, &cache);
    buf_add(value, cmake_cache_value(buf_slice(&cache), name));
    buf_free(&cache);
    return has_cache;
}

bool build_folder_source(const char *dir, buf *source)
{
    if (build_folder_cache_value(dir, "CMAKE_HOME_DIRECTORY", source)) {
        return true;
    }

    buf text = {0};
    const bool has_info = build_folder_read(dir, "meson-info/meson-info.json", &text);
    cJSON *info = cJSON_ParseWithLength(buf_text(&text), text.size);
    buf_puts(source, json_text(json_get(info, "directories"), "source"));
    cJSON_Delete(info);
    buf_free(&text);
    return has_info;
}
