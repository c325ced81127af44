/* Decides how long a run goes on for the processes that hold its output after the command has ended. A filter
 * such as `tee` will end by itself, and is waited for. A daemon will not. */
#ifndef CORE_RECORD_LATE_OUTPUT_H
#define CORE_RECORD_LATE_OUTPUT_H

#include "core/platform/platform.h"

/* All counts start again whenever the filters have less to read than ever before. */
typedef struct {
    os_filters filters;
    bool is_fed;
    uint64_t least_unread_bytes;
    int64_t elapsed_ms;
    int64_t waited_ms; /* for the build, and not for our own reader */
    int64_t quiet_ms;
    uint64_t moved_bytes;
} late_output;

late_output late_output_start(void);
void late_output_look(late_output *late, os_filters filters);
void late_output_count(late_output *late, int64_t elapsed_ms, int64_t waited_ms, size_t moved_bytes);
bool late_output_is_over(const late_output *late);

#endif
