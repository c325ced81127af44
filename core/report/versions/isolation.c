#include "core/report/versions/isolation.h"

#include "core/checks/python/python.h"
#include "core/checks/toolchain/gather.h"
#include "core/platform/process_details.h"
#include "core/text/pattern.h"

/* The backend runs in pyproject-hooks' script, or as the environment's own Python. Its PATH has the folder.
 */
static void find_folder(isolated_packages *found, const run *r)
{
    for (size_t i = 0; i < r->processes.count; i++) {
        if (!text_has_any(slice_of(r->processes.items[i].command), "_in_process.py|builds-v")) {
            continue;
        }

        buf entries = {0};
        lazy_pattern folder = {
            .source = "(?<![^\\0])(?i:PATH)=(?<dir>(?:[A-Za-z]:)?[^\\0:;]*?" ISOLATED_FOLDER ")"};
        os_process_environment(r->processes.items[i].pid, &entries);
        const slice dir = lazy_group(&folder, buf_slice(&entries), "dir");
        if (dir.size && !slice_is(dir, found->dir)) {
            found->dir = arena_copy(&found->packages.memory, dir);
        }
        pattern_free(folder.compiled);
        buf_free(&entries);
        return;
    }
}

static bool is_any(const void *context, const char *name)
{
    (void)context, (void)name;
    return true;
}

bool isolation_watch(isolated_packages *found, const run *r)
{
    /* pip has the declared requirements in "overlay", and those that the backend asks for in "normal". */
    static const char *const places[] = {"lib/*/site-packages", "Lib/site-packages", "*/lib/*/site-packages",
                                         "*/Lib/site-packages", "*/local/lib/*/dist-packages"};
    if (found->looked_at == r->processes_stamp) {
        return false;
    }
    found->looked_at = r->processes_stamp;
    find_folder(found, r);

    const size_t known = found->packages.list.count;
    variables now = {0};
    for (size_t i = 0; i < COUNT_OF(places) && found->dir; i++) {
        packages_installed(disk_glob(&now.memory, found->dir, places[i]), is_any, NULL, &now);
    }
    for (size_t i = 0; i < now.list.count; i++) {
        const named_value one = now.list.items[i];
        const char *before = variables_get(&found->packages, one.name);
        if (!before || (before[0] && strcmp(before, one.value) != 0)) {
            variables_set(&found->packages, slice_of(one.name), slice_of(before ? "" : one.value));
        }
    }
    variables_free(&now);
    return found->packages.list.count > known;
}

void isolation_to_json(const isolated_packages *found, cJSON *document)
{
    cJSON *packages = found->dir ? cJSON_AddObjectToObject(document, "isolated") : NULL;
    for (size_t i = 0; i < found->packages.list.count; i++) {
        const named_value one = found->packages.list.items[i];
        if (one.value[0]) {
            json_add_text(packages, one.name, one.value);
        }
    }
}

void isolation_free(isolated_packages *found)
{
    variables_free(&found->packages);
}
