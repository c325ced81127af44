#include "core/platform/changes.h"

/* Windows reports a write to an open file only when it flushes its cache. */
bool os_changes_await(os_changes *changes, os_file input, int32_t timeout_ms, int32_t gather_ms)
{
    (void)changes, (void)input, (void)timeout_ms, (void)gather_ms;
    return false;
}

void os_changes_close(os_changes *changes)
{
    (void)changes;
}

void os_await_unlocked(os_file file)
{
    while (os_is_locked(file)) {
        os_sleep_ms(100);
    }
}
