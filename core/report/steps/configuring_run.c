/* What a CMakeLists.txt reads with $ENV{} is in no cache, and counts only while CMake configures. If an
 * earlier run did that, its variables are the ones that the folder was made with. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/formats/configure_inputs.h"
#include "core/report/steps/assignments.h"
#include "core/run/catalog.h"
#include "core/run/environment.h"

/* A script that a step runs reads the variables of the build, and is not among the inputs. */
static bool is_read_by_configure(configuration *c, const run *r, const char *name, slice inputs)
{
    const char *reader = environment_reader(r, name);
    if (!reader || !environment_concerns(r, name) || strcmp(name, "PATH") == 0) {
        return false;
    }
    const slice base = path_base(slice_of(reader));
    return slice_has(inputs, arena_printf(&c->memory, "%s\n", base.data));
}

static void take_variables(configuration *c, const run *earlier, slice inputs)
{
    variables then = {0};
    if (!environment_of_run(earlier, &then)) {
        return;
    }
    assignments_read(earlier->meta.argv, &then);

    for (size_t i = 0; i < then.list.count; i++) {
        const named_value *one = &then.list.items[i];
        const char *now = variables_get(&c->shell, one->name);
        if ((!now || strcmp(now, one->value) != 0) && is_read_by_configure(c, earlier, one->name, inputs)) {
            configuration_set(c, one->name, one->value);
            /* The cache may be older still, and overrule this in its turn. */
            variables_set(&c->shell, slice_of(one->name), slice_of(one->value));
        }
    }
    for (size_t i = 0; i < c->shell.list.count; i++) {
        const char *name = c->shell.list.items[i].name;
        if (!variables_get(&then, name) && is_read_by_configure(c, c->run, name, inputs)) {
            configuration_overrule(c, name, NULL);
        }
    }
    variables_free(&then);
}

void configuration_take_earlier_variables(configuration *c)
{
    os_file_info info;
    const bool is_earlier =
        configuration_has_older(c, CMAKE_CHECK_FILE) && os_stat_in(c->dir, CMAKE_CHECK_FILE, &info);
    run *earlier = is_earlier ? catalog_open_at(c->dir, info.mtime_ns / 1000000) : NULL;
    if (earlier) {
        buf inputs = {0};
        configure_inputs_read(c->dir, &inputs);
        take_variables(c, earlier, buf_slice(&inputs));
        buf_free(&inputs);
        run_close(earlier);
    }
}
