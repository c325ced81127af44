#include "tests/fuzz/graph.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buf error = {0};
    fuzz_file("build.ninja", data, size);
    const manifest_dialect dialect = size % 2 ? MANIFEST_WINDOWS : MANIFEST_POSIX;
    manifest *m = manifest_load_observed(fuzz_dir(), "build.ninja", dialect, (command_observer){0}, &error);
    if (m) {
        fuzz_build(m);
        manifest_free(m);
    } else if (error.size == 0) {
        abort();
    }
    buf_free(&error);
    return 0;
}
