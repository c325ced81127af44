/* What files.c shares with each OS's folder. */
#ifndef CORE_PLATFORM_NATIVE_H
#define CORE_PLATFORM_NATIVE_H

#include "core/platform/platform.h"

/* `path` in the form that the OS accepts at any length. It is put in `room` if it has to change. */
const char *native_path(const char *path, buf *room);
/* Makes a folder for the user alone. Returns zero or a libuv error. */
int native_make_dir(const char *path);
/* On Windows, even asking about a pipe connects to it. */
bool is_windows_pipe(const char *path);

#endif
