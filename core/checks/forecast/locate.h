/* Finds a file that a Windows build names, although its folder may have been copied to another machine. */
#ifndef CORE_CHECKS_FORECAST_LOCATE_H
#define CORE_CHECKS_FORECAST_LOCATE_H

#include "core/base/slice.h"

/* `dir` is the build folder here, and `home` is where it was made, or empty. `path` has forward slashes and
 * ends in NUL. The caller frees the result, which is NULL if there is no such file within reach. */
char *locate_file(const char *dir, slice home, slice path);

#endif
