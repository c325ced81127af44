/* The same bytes as each of Meson's files, beside a valid list of options or as that list. */
#include "core/formats/meson_folder.h"
#include "core/platform/platform.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char options[] = "[{\"name\": \"debug\", \"value\": true}]";
    static const char *const files[] = {MESON_INFO_FILE,
                                        MESON_OPTIONS_FILE,
                                        MESON_COMMAND_FILE,
                                        "meson-info/intro-compilers.json",
                                        "meson-info/intro-machines.json",
                                        "meson-info/intro-targets.json",
                                        "meson-logs/meson-log.txt"};
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        os_make_dirs(arena_printf(&memory, "%s/%.*s", fuzz_dir(), (int)strcspn(files[i], "/"), files[i]),
                     NULL);
        fuzz_file(files[i], data, size);
    }
    arena_free(&memory);

    meson_folder folder;
    if (!meson_folder_read(fuzz_dir(), &folder)) {
        meson_folder_free(&folder);
        fuzz_file(MESON_OPTIONS_FILE, (const uint8_t *)options, sizeof options - 1);
        meson_folder_read(fuzz_dir(), &folder);
    }
    for (size_t i = 0; i < folder.compilers.count; i++) {
        if (!folder.compilers.items[i].language || !folder.compilers.items[i].command[0]) {
            abort();
        }
    }
    meson_folder_free(&folder);
    return 0;
}
