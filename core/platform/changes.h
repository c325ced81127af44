/* Waiting for another process without polling. */
#ifndef CORE_PLATFORM_CHANGES_H
#define CORE_PLATFORM_CHANGES_H

#include "core/platform/platform.h"

/* Closing a watch takes the kernel a moment, so a build shorter than this gets none. */
enum { OS_WATCH_AFTER_MS = 500 };

/* It costs nothing until it is first awaited. */
typedef struct {
    const char *dir;
    const char *names[2]; /* of the files in it that are watched; the second may be NULL */
    bool is_tried;
    os_file file;
} os_changes;

/* Returns once one of the files has been written since the last call, `input` can be read, a signal comes,
 * or the time is up; and sometimes sooner. Writes come in bursts, so after the first it waits `gather_ms`
 * for the rest, or for input. False at once where the OS cannot tell. */
bool os_changes_await(os_changes *changes, os_file input, int32_t timeout_ms, int32_t gather_ms);
void os_changes_close(os_changes *changes);

/* Returns once nobody holds the file's exclusive lock. */
void os_await_unlocked(os_file file);

#endif
