#include "core/timing/estimate.h"
#include "core/inspect/watcher.h"
#include "core/timing/changes.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher estimate_watcher = {0};
estimate estimate_of(const run *r)
{
    return (estimate){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NULL};
}
int64_t estimate_usual_ms(const run *r, uint32_t step)
{
    return UNKNOWN;
}
