#include "core/source/pin.h"
#include "core/inspect/watcher.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const watcher source_watcher = {0};
void pin_load(const run *r, source_pin *pin)
{
    *pin = (source_pin){0};
}
void pin_free(source_pin *pin)
{
}
void pin_add_patch(const run *r, buf *out)
{
}
void pin_add_label(const run *r, buf *out)
{
}
void pin_add_json(const run *r, cJSON *source)
{
    cJSON_AddNullToObject(source, "commit");
    cJSON_AddNullToObject(source, "dirty");
    cJSON_AddNullToObject(source, "changed_during_build");
}
int64_t pin_add_commits(const char *root, const char *from, const char *to, size_t most, buf *lines)
{
    return UNKNOWN;
}
bool pin_require(const run_meta *meta, const char *revision, buf *error)
{
    return true;
}
void pin_check_tree(const char *dir, findings *found)
{
}
