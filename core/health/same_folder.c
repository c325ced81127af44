#include "core/health/same_folder.h"

#include "core/run/catalog.h"

#include <string.h>

/* A very short build should not pay for listing the runs. */
enum { CHECK_AFTER_MS = 500 };

bool same_folder_follow(same_folder_watch *watch, const run *r)
{
    if (watch->is_checked || !run_build_dir(r) || run_elapsed_ms(r) < CHECK_AFTER_MS) {
        return false;
    }
    watch->is_checked = true;

    os_name_list dirs = catalog_list_live();
    for (size_t i = 0; i < dirs.count && !watch->other_id; i++) {
        run *other = run_open(dirs.items[i], NULL);
        if (other && strcmp(other->meta.id, r->meta.id) != 0) {
            other->is_outline = true;
            run_refresh(other);
            if (other->state == RUN_RUNNING && slice_is(slice_of(run_build_dir(other)), run_build_dir(r))) {
                watch->other_id = mem_strdup(other->meta.id);
            }
        }
        run_close(other);
    }
    os_name_list_free(&dirs);
    return watch->other_id != NULL;
}

/* The warning stays after the other run has ended, because the damage may show only later. */
void same_folder_describe(const same_folder_watch *watch, const run *r, findings *found)
{
    if (watch->other_id) {
        const char *summary =
            arena_printf(&found->memory, "run %s was building in the same folder", watch->other_id);
        const char *fix = arena_printf(&found->memory, "buildsitter stop %s", watch->other_id);
        findings_add(found, (finding){"same-folder", LEVEL_WARNING, summary, run_build_dir(r),
                                      r->state == RUN_RUNNING ? fix : NULL, false});
    }
}
