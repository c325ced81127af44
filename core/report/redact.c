#include "core/report/redact.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher report_watcher = {0};
void redact_secrets(buf *out, slice text)
{
    buf_add(out, text);
}
