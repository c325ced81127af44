#include "core/toolchain/toolchain.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher toolchain_watcher = {0};
bool toolchain_is_profile(const char *name, buf *error)
{
    return true;
}
void toolchain_check_launch(const run_meta *meta, findings *found)
{
}
void toolchain_versions(const run *r, variables *versions)
{
}
