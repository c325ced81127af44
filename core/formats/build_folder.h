/* What CMake or Meson has stored in a build folder. Each function appends, and is false if the folder has no
 * such file. */
#ifndef CORE_FORMATS_BUILD_FOLDER_H
#define CORE_FORMATS_BUILD_FOLDER_H

#include "core/base/buf.h"

#define CMAKE_CACHE_FILE "CMakeCache.txt"
/* Each configure writes this one, and the cache only if that has changed. */
#define CMAKE_CHECK_FILE "CMakeFiles/cmake.check_cache"

/* One file of the folder, up to the size limit that all of them share. */
bool build_folder_read(const char *dir, const char *name, buf *text);
/* One value of its CMakeCache.txt. */
bool build_folder_cache_value(const char *dir, const char *name, buf *value);
/* The source folder that CMake or Meson configured it for. */
bool build_folder_source(const char *dir, buf *source);

#endif
