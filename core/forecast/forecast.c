#include "core/forecast/forecast.h"
#include "core/forecast/batch.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher forecast_watcher = {0};
bool forecast_folder(const char *build_dir, shell_kind shell, findings *found, buf *error)
{
    return true;
}
int64_t batch_line_length(const char *batch_path, int64_t line)
{
    return -1;
}
bool batch_write_remedy(const batch_request *request, buf *advice)
{
    return false;
}
