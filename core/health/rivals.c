#include "core/health/rivals.h"

#include "core/run/catalog.h"

#include <string.h>

/* Listing the runs is spared a build that is over at once. */
enum { LOOK_AFTER_MS = 500 };

bool rivals_follow(rivals *watch, const run *r)
{
    if (watch->has_looked || !run_build_dir(r) || run_elapsed_ms(r) < LOOK_AFTER_MS) {
        return false;
    }
    watch->has_looked = true;
    os_name_list dirs = catalog_list_live();
    for (size_t i = 0; i < dirs.count && !watch->id.size; i++) {
        run *other = run_open(dirs.items[i], NULL);
        if (other && strcmp(other->meta.id, r->meta.id) != 0) {
            other->is_outline = true;
            run_refresh(other);
            if (other->state == RUN_RUNNING && slice_is(slice_of(run_build_dir(other)), run_build_dir(r))) {
                buf_puts(&watch->id, other->meta.id);
            }
        }
        run_close(other);
    }
    os_name_list_free(&dirs);
    return watch->id.size > 0;
}

/* It stays once the other has ended, since the damage may show only later. */
void rivals_describe(const rivals *watch, const run *r, findings *found)
{
    if (watch->id.size == 0) {
        return;
    }
    buf summary = {0};
    buf fix = {0};
    buf_printf(&summary, "run %s was building in the same folder", buf_text(&watch->id));
    buf_printf(&fix, "buildsitter stop %s", buf_text(&watch->id));
    findings_add(found, (finding){"same-folder", LEVEL_WARNING, buf_text(&summary), run_build_dir(r),
                                  r->state == RUN_RUNNING ? buf_text(&fix) : NULL, false});
    buf_free(&fix);
    buf_free(&summary);
}

void rivals_free(rivals *watch)
{
    buf_free(&watch->id);
}
