#include "core/health/health.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher health_watcher = {0};
const watcher notify_watcher = {0};
void health_add_json(const run *r, cJSON *status)
{
}
void health_add_cache_summary(const run *r, buf *out)
{
}
int64_t health_fitting_jobs(const run *r)
{
    return UNKNOWN;
}
