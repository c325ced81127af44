/* What files.c needs from each OS's folder. */
#ifndef CORE_PLATFORM_NATIVE_H
#define CORE_PLATFORM_NATIVE_H

#include "core/platform/platform.h"

/* `path` in the form that the OS accepts at any length. It is put in `room` if it has to change. */
const char *native_path(const char *path, buf *room);
/* Makes a folder for the user alone. Returns zero or a libuv error. */
int native_make_dir(const char *path);

typedef enum { NATIVE_FOUND, NATIVE_ABSENT, NATIVE_ASK_LIBUV } native_answer;
/* For os_stat, where libuv would open the file. */
native_answer native_stat(const char *path, os_file_info *info);

#endif
