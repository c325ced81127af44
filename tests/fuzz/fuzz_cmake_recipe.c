/* The same bytes as make's output, and as each file of the target that failed. */
#include "core/base/path.h"
#include "core/report/command.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"a.dir/build.make", "a.dir/flags.make", "a.dir/link.txt"};
    char *target = path_join(fuzz_dir(), "a.dir");
    os_make_dirs(target, NULL);
    free(target);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
    }

    arena memory = {0};
    slice step = {0};
    const slice command = cmake_recipe_find(&memory, fuzz_dir(), (slice){(const char *)data, size}, &step);
    if (command.size && (!step.size || slice_has(command, "\n"))) {
        abort();
    }
    arena_free(&memory);
    return 0;
}
