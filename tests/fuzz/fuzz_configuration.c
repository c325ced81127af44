/* The same bytes as each file from which a report's configure command is worked out, and as the command. */
#include "core/checks/toolchain/compare.h"
#include "core/formats/cmake_presets.h"
#include "core/report/steps/assignments.h"
#include "core/report/steps/configuration.h"
#include "core/report/steps/private_values.h"
#include "tests/fuzz/fuzz.h"

static void describe(bool (*of_kind)(configuration *), const run *r, bool builds_package)
{
    configuration c = {
        .run = r, .dir = fuzz_dir(), .source = fuzz_dir(), .is_kept = true, .builds_package = builds_package};
    variables_set(&c.shell, slice_of("CC"), slice_of("ccache gcc"));
    variables_set(&c.shell, slice_of("CFLAGS"), slice_of("-O1"));
    VEC_PUSH(&c.typed, "--preset=dev");
    of_kind(&c);
    configuration_free(&c);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {
        "CMakeCache.txt",    "CMakeLists.txt", "CMakePresets.json",         "config.status",
        "meson_options.txt", "meson.build",    "meson-private/cmd_line.txt"};
    arena memory = {0};
    os_make_dirs(join_path(&memory, fuzz_dir(), "meson-private"), NULL);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
    }

    const slice text = {(const char *)data, size};
    const char *const argv[] = {"sh", "-c", arena_copy(&memory, text), NULL};
    const run r = {.meta = {.argv = argv, .cwd = fuzz_dir()}};
    describe(configuration_of_cmake, &r, size % 2);
    describe(configuration_of_meson, &r, size % 2);
    describe(configuration_of_autoconf, &r, false);

    variables used = {0};
    buf presets = {0};
    variables_set(&used, slice_of("dev"), slice_of(""));
    cmake_presets_add_used(text, &used, &presets);
    without_private_values(&memory, text);
    buf_free(&presets);
    variables_free(&used);

    /* With nothing to change, a command stays as it was. */
    if (strcmp(assignments_change(&memory, argv, NULL)[2], argv[2]) != 0) {
        abort();
    }
    arena_free(&memory);
    return 0;
}
