#include "core/audit/audit.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher audit_watcher = {0};
bool audit_wheel(const char *path, const variables *env, shell_kind shell, findings *found, buf *error)
{
    return true;
}
