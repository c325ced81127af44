/* Where a build folder was made, as far as CMake noted it. The folder may have been copied since. */
#ifndef CORE_CHECKS_FORECAST_ORIGIN_H
#define CORE_CHECKS_FORECAST_ORIGIN_H

#include "core/base/buf.h"

typedef enum { ORIGIN_UNKNOWN, ORIGIN_WINDOWS, ORIGIN_POSIX } origin_os;

typedef struct {
    origin_os os;
    buf dir;                /* the folder's own path there, or empty */
    uint32_t windows_build; /* or zero */
} origin;

origin origin_read(const char *build_dir);
/* What an absolute path says of its OS. */
origin_os origin_of_path(slice path);

/* Finds a file that a Windows build names. `dir` is the build folder here, and `home` is where it was made,
 * or empty. `path` has forward slashes and ends in NUL. The caller frees the result, which is NULL if there
 * is no such file within reach. */
char *locate_file(const char *dir, slice home, slice path);

#endif
