/* Waiting for another process without waking to look. */
#ifndef CORE_PLATFORM_CHANGES_H
#define CORE_PLATFORM_CHANGES_H

#include "core/platform/platform.h"

/* Zeroed, it costs nothing until it is first awaited. */
typedef struct {
    bool is_tried;
    os_file file;
} os_changes;

/* Returns once a file of the folder has been written since the last call, `input` can be read, a signal
 * comes, or the time is up; and sometimes sooner. False at once where the OS cannot tell. */
bool os_changes_await(os_changes *changes, const char *dir, os_file input, int32_t timeout_ms);
void os_changes_close(os_changes *changes);

/* Returns once nobody holds the file's exclusive lock. */
void os_await_unlocked(os_file file);

#endif
