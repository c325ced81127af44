/* The same bytes as each of CMake's files that the checks read, and as the build's command. */
#include "core/checks/toolchain/gather.h"
#include "core/tools/command_line.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"CMakeCache.txt",
                                        "CMakeLists.txt",
                                        "CMakePresets.json",
                                        "cmake_install.cmake",
                                        "CMakeFiles/3.25.1/CMakeSystem.cmake",
                                        "CMakeFiles/3.25.1/CMakeCCompiler.cmake"};
    const variables none = {.ignores_case = size % 2};
    toolchain_report report = {0};
    prober p = {0};
    /* As for a saved environment, no path in the input is looked at. */
    snapshot s = {.env = &none,
                  .launched = &none,
                  .cut = &none,
                  .cwd = fuzz_dir(),
                  .given_source_dir = fuzz_dir(),
                  .given_build_dir = fuzz_dir()};
    os_make_dirs(join_path(&s.memory, fuzz_dir(), "CMakeFiles/3.25.1"), NULL);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
    }
    slice text = {(const char *)data, size};
    s.argv = command_split(&s.memory, slice_split(&text, '\n'));
    examine_snapshot(&s, &p, &report);
    toolchain_report_free(&report);
    prober_free(&p);
    return 0;
}
