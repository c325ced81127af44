/* The input is an installed wheel's WHEEL file, its RECORD file and a module, with form feeds between. */
#include "core/base/path.h"
#include "core/checks/audit/audit.h"
#include "core/platform/platform.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"demo-1.dist-info/WHEEL", "demo-1.dist-info/RECORD", "module.so"};
    char *dist_info = path_join(fuzz_dir(), "demo-1.dist-info");
    os_make_dirs(dist_info, NULL);
    slice rest = {(const char *)data, size};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const slice part = slice_split(&rest, '\f');
        fuzz_file(names[i], (const uint8_t *)part.data, part.size);
    }
    buf error = {0};
    toolchain_report report = {0};
    const variables none = {0};
    const check_request request = {.wheel = dist_info, .env = &none, .shell = SHELL_POSIX};
    if (audit_wheel(&request, &report, &error) ? report.found.list.count != 1 : error.size == 0) {
        abort();
    }
    toolchain_report_free(&report);
    buf_free(&error);
    free(dist_info);
    return 0;
}
