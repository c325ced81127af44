#include "core/record/late_output.h"

typedef struct {
    int64_t patience_ms;
    int64_t quiet_ms;     /* for a filter that has read all and prints nothing */
    uint64_t flood_bytes; /* past this, the time that our own reader takes counts too */
} limits;

static const limits no_filter = {200, 200, 1 << 20};
/* A busy daemon holds its input, so what it prints may well be the daemon's. */
static const limits fed_filter = {5000, 500, 1 << 20};
/* All that it prints is the build's, unless it is a daemon that was started on a pipe. */
static const limits ending_filter = {60000, 3000, 1 << 28};

late_output late_output_start(void)
{
    return (late_output){.least_unread_bytes = UINT64_MAX};
}

void late_output_look(late_output *late, os_filters filters)
{
    const bool is_fed =
        late->is_fed || (late->filters.exist && filters.feeder_traffic > late->filters.feeder_traffic);
    if (filters.exist && filters.unread_bytes < late->least_unread_bytes) {
        *late = (late_output){.least_unread_bytes = filters.unread_bytes};
    }
    late->is_fed = is_fed && filters.feeder_traffic > 0;
    late->filters = filters;
    if (filters.unread_bytes || filters.are_working) {
        late->quiet_ms = 0;
    }
}

void late_output_count(late_output *late, int64_t elapsed_ms, int64_t waited_ms, size_t moved_bytes)
{
    late->elapsed_ms += elapsed_ms;
    late->waited_ms += waited_ms;
    late->quiet_ms = moved_bytes ? 0 : late->quiet_ms + waited_ms;
    late->moved_bytes += moved_bytes;
}

bool late_output_is_over(const late_output *late)
{
    const limits *limit = &no_filter;
    if (late->filters.exist) {
        limit = late->is_fed ? &fed_filter : &ending_filter;
    }
    const int64_t spent_ms = late->moved_bytes > limit->flood_bytes ? late->elapsed_ms : late->waited_ms;
    return spent_ms >= limit->patience_ms || late->quiet_ms >= limit->quiet_ms;
}
