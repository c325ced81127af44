#include "core/checks/forecast/origin.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/platform/platform.h"
#include "core/tools/cmake_cache.h"

origin_os origin_of_path(slice path)
{
    if (!path_is_absolute(path)) {
        return ORIGIN_UNKNOWN;
    }
    return path.data[0] == '/' && !slice_starts(path, "//") ? ORIGIN_POSIX : ORIGIN_WINDOWS;
}

/* What follows `start` on the first line that begins with it. */
static slice find_value(const buf *content, const char *start)
{
    for (slice rest = buf_slice(content); rest.size;) {
        slice line = slice_trim(cmd_next_line(&rest));
        if (slice_take(&line, start)) {
            return line;
        }
    }
    return slice_of(NULL);
}

static bool read_in(const char *dir, const char *name, buf *content)
{
    char *path = path_join(dir, name);
    buf_clear(content);
    const bool is_read = cmd_read_script(path, content);
    free(path);
    return is_read;
}

/* CMakeFiles/VERSION/CMakeSystem.cmake has, for example, "Windows" and "10.0.14393". */
static void read_system(const char *build_dir, origin *found)
{
    char *parent = path_join(build_dir, "CMakeFiles");
    os_name_list names = os_list_dir(parent);
    buf content = {0};
    for (size_t i = 0; i < names.count; i++) {
        char *dir = path_join(parent, names.items[i]);
        if (names.items[i][0] >= '0' && names.items[i][0] <= '9' &&
            read_in(dir, "CMakeSystem.cmake", &content) &&
            slice_starts(find_value(&content, "set(CMAKE_HOST_SYSTEM_NAME \""), "Windows")) {
            slice version = find_value(&content, "set(CMAKE_HOST_SYSTEM_VERSION \"");
            int64_t build = 0;
            slice_split(&version, '.');
            slice_split(&version, '.');
            found->windows_build = slice_take_number(&version, &build) ? (uint32_t)build : 0;
            found->os = ORIGIN_WINDOWS;
        }
        free(dir);
    }
    buf_free(&content);
    os_name_list_free(&names);
    free(parent);
}

origin origin_read(const char *build_dir)
{
    origin found = {0};
    buf cache = {0};
    if (read_in(build_dir, "CMakeCache.txt", &cache)) {
        buf_add(&found.dir, cmake_cache_value(buf_slice(&cache), "CMAKE_CACHEFILE_DIR"));
        found.os =
            origin_of_path(found.dir.size ? buf_slice(&found.dir)
                                          : cmake_cache_value(buf_slice(&cache), "CMAKE_HOME_DIRECTORY"));
    }
    if (found.os != ORIGIN_POSIX) {
        read_system(build_dir, &found);
    }
    buf_free(&cache);
    return found;
}
