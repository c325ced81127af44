/* What CMake stores in a build folder. The slices point into the text that was given. */
#ifndef CORE_TOOLS_CMAKE_CACHE_H
#define CORE_TOOLS_CMAKE_CACHE_H

#include "core/base/slice.h"

typedef struct {
    slice name;
    slice type;
    slice value;
    slice help; /* its last line */
} cache_entry;

/* Takes the next entry off `rest`. False if there is none. */
bool cmake_cache_next(slice *rest, cache_entry *entry);
/* Empty if the cache has no such entry. */
slice cmake_cache_value(slice cache, const char *name);
/* The value of the first `set(NAME value)` in a file such as CMakeSystem.cmake. Empty if there is none. */
slice cmake_script_value(slice script, const char *name);

#endif
