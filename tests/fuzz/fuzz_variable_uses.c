#include "core/checks/variables/search.h"
#include "core/formats/configure_inputs.h"
#include "tests/fuzz/fuzz.h"

/* The text is read as each kind of build file, and as the command. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {
        "CMakeLists.txt", "CMakePresets.json", "meson.build", "Makefile", "build.ninja", "setup.py",
        "pyproject.toml", "build.rs",          "a.sh",        "a.bat",    "a.ps1",       "a.props"};
    const slice text = {(const char *)data, size};
    char *line = slice_copy(text);
    const char *argv[COUNT_OF(files) + 2] = {line};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
        argv[i + 1] = files[i];
    }

    variables set = {.ignores_case = size % 2};
    for (slice names = slice_of("X MY_X My_ROOT"); names.size;) {
        variables_set(&set, slice_word(&names), slice_of(""));
    }

    const run r = {.meta = {.argv = argv, .cwd = fuzz_dir()}};
    variable_search search = {0};
    buf names = {0};
    variable_search_update(&search, &r, &set);
    configure_inputs_parse(text, &names);

    buf_free(&names);
    variable_search_free(&search);
    variables_free(&set);
    free(line);
    return 0;
}
