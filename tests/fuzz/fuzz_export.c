/* The input is a zip, opened as an exported run. */
#include "core/run/export.h"
#include "tests/fuzz/fuzz.h"

#include <uv.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buf error = {0};
    uv_os_setenv("BUILDSITTER_HOME", fuzz_dir());
    char *dir = export_unpack(fuzz_file("run.zip", data, size), &error);
    if (dir ? !slice_starts(slice_of(dir), fuzz_dir()) || !export_is_unpacked(dir) : error.size == 0) {
        abort();
    }
    free(dir);
    buf_free(&error);
    return 0;
}
