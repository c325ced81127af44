#include "core/checks/forecast/origin.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/tools/cmake_cache.h"

origin_os origin_of_path(slice path)
{
    if (!path_is_absolute(path)) {
        return ORIGIN_UNKNOWN;
    }
    return path.data[0] == '/' && !slice_starts(path, "//") ? ORIGIN_POSIX : ORIGIN_WINDOWS;
}

/* CMakeFiles/VERSION/CMakeSystem.cmake has, for example, "Windows" and "10.0.14393". */
static void read_system(const char *build_dir, origin *found)
{
    arena memory = {0};
    buf content = {0};
    for (const char *const *dir = disk_glob(&memory, build_dir, "CMakeFiles/*"); *dir; dir++) {
        buf_clear(&content);
        if (version_in(path_base(slice_of(*dir))).size &&
            build_folder_read(*dir, "CMakeSystem.cmake", &content) &&
            slice_starts(cmake_script_value(buf_slice(&content), "CMAKE_HOST_SYSTEM_NAME"), "Windows")) {
            slice version = cmake_script_value(buf_slice(&content), "CMAKE_HOST_SYSTEM_VERSION");
            int64_t build = 0;
            slice_split(&version, '.');
            slice_split(&version, '.');
            found->windows_build = slice_take_number(&version, &build) ? (uint32_t)build : 0;
            found->os = ORIGIN_WINDOWS;
        }
    }
    buf_free(&content);
    arena_free(&memory);
}

origin origin_read(const char *build_dir)
{
    origin found = {0};
    buf source = {0};
    if (build_folder_cache_value(build_dir, "CMAKE_CACHEFILE_DIR", &found.dir) && found.dir.size == 0) {
        build_folder_source(build_dir, &source);
    }
    found.os = origin_of_path(buf_slice(found.dir.size ? &found.dir : &source));

    if (found.os != ORIGIN_POSIX) {
        read_system(build_dir, &found);
    }
    buf_free(&source);
    return found;
}

/* Windows ignores the case of a name. */
static char *find_folded(const char *dir, slice path)
{
    os_file_info info;
    char *found = path_join(dir, path.data);
    if (os_stat(found, &info)) {
        return found;
    }
    free(found);

    found = os_is_windows() ? NULL : mem_strdup(dir);
    while (found && path.size) {
        const slice part = slice_split(&path, '/');
        os_name_list names = os_list_dir(found);
        char *next = slice_is(part, "..") ? path_join(found, "..") : NULL;
        for (size_t i = 0; !next && i < names.count; i++) {
            if (slice_equal_folded(slice_of(names.items[i]), part)) {
                next = path_join(found, names.items[i]);
            }
        }
        os_name_list_free(&names);
        free(found);
        found = next;
    }
    return found;
}

char *locate_file(const char *dir, slice home, slice path)
{
    enum { LONGEST_PATH = 1024 };
    if (path.size > LONGEST_PATH) {
        return NULL;
    }
    if (home.size && slice_equal_folded(slice_head(path, home.size), home) &&
        slice_starts(slice_from(path, home.size), "/")) {
        return find_folded(dir, slice_from(path, home.size + 1));
    }
    if (!path_is_absolute(path) || (os_is_windows() && !os_is_remote(path.data))) {
        return find_folded(dir, path);
    }

    /* If the folder's original path is unknown, any start of the path may be it. */
    char *found = NULL;
    while (!found && home.size == 0 && slice_has(path, "/")) {
        slice_split(&path, '/');
        found = path.size && !path_is_absolute(path) ? find_folded(dir, path) : NULL;
    }
    return found;
}
