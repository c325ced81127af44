#include "tests/fuzz/fuzz.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

static char *scratch_dir;
static char *latest_path;

static void remove_scratch(void)
{
    os_remove_tree(scratch_dir);
}

const char *fuzz_dir(void)
{
    if (!scratch_dir) {
        scratch_dir = os_make_temp_dir(NULL);
        if (!scratch_dir || atexit(remove_scratch) != 0) {
            abort();
        }
    }
    return scratch_dir;
}

const char *fuzz_file(const char *name, const uint8_t *data, size_t size)
{
    free(latest_path);
    latest_path = path_join(fuzz_dir(), name);
    if (!os_write_file(latest_path, (slice){(const char *)data, size}, NULL)) {
        abort();
    }
    return latest_path;
}
