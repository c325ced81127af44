#include "core/platform/changes.h"

/* Windows tells of a write to an open file only when its cache gets round to it. */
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
