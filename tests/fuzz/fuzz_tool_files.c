/* The same bytes as each of CMake's makefiles, and as each file in which rustup's toolchain is chosen. */
#include "core/checks/programs/build_programs.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {
        "CMakeFiles/Makefile2", "a.dir/build.make", "a.dir/link.txt", "rustup",
        "rustup.exe",           "settings.toml",    "rust-toolchain"};
    variables env = {0};
    snapshot s = {.env = &env, .cwd = fuzz_dir(), .windows = os_is_windows()};
    os_make_dirs(join_path(&s.memory, fuzz_dir(), "CMakeFiles"), NULL);
    os_make_dirs(join_path(&s.memory, fuzz_dir(), "a.dir"), NULL);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
    }

    const char *const argv[] = {"make", "a", "all", NULL};
    needed_programs needed = {0};
    needed_read_make(&needed, fuzz_dir(), argv);
    for (size_t i = 0; i < needed.order.count; i++) {
        if (needed_steps_before(&needed, &needed.list.items[needed.order.items[i]]) >= needed.steps_to_run) {
            abort();
        }
    }
    needed_free(&needed);

    variables_set(&env, slice_of("RUSTUP_HOME"), slice_of(fuzz_dir()));
    rustup_resolve(&s, (tool_facts){.path = fuzz_file("rustc", data, size)}, fuzz_dir(), slice_of(""));
    variables_free(&env);
    snapshot_free(&s);
    return 0;
}
