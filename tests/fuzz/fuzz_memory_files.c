/* /proc/meminfo, /proc/vmstat and the cgroup files, in the input one after another with "~" between. */
#include "tests/fuzz/fuzz.h"

#ifdef __linux__
#include "core/base/path.h"
#include "core/platform/linux/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const dirs[] = {"proc/self", "sys/fs/cgroup"};
    static const char *const files[] = {"proc/meminfo",
                                        "proc/vmstat",
                                        "proc/self/cgroup",
                                        "sys/fs/cgroup/memory.max",
                                        "sys/fs/cgroup/memory.current",
                                        "sys/fs/cgroup/memory.stat"};
    slice rest = {(const char *)data, size};
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        char *dir = path_join(fuzz_dir(), dirs[i]);
        os_make_dirs(dir, NULL);
        free(dir);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const slice content = slice_split(&rest, '~');
        fuzz_file(files[i], (const uint8_t *)content.data, content.size);
    }
    const os_memory memory = load_read_memory(fuzz_dir(), 1);
    if (memory.available_bytes < 0 || memory.available_bytes > memory.total_bytes) {
        abort();
    }
    return 0;
}
#endif
