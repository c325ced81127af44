#include "tests/fuzz/fuzz.h"
#include "tui/theme.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    theme loaded;
    buf error = {0};
    if (!theme_load(&loaded, fuzz_file("theme.yaml", data, size), &error) && error.size == 0) {
        abort();
    }
    buf_free(&error);
    return 0;
}
