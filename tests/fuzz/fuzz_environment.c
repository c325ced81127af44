/* A saved environment, read and then judged under each profile. */
#include "core/checks/toolchain/saved.h"
#include "core/checks/toolchain/toolchain.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const profiles[] = {NULL, "xpu", "triton"};
    saved_environment saved = {0};
    buf error = {0};
    const bool parsed = saved_parse((slice){(const char *)data, size}, &saved, &error);
    for (size_t i = 0; parsed && i < COUNT_OF(profiles); i++) {
        const check_request request = {
            .profile = profiles[i], .env = &saved.env, .cut = &saved.cut, .shell = saved.shell};
        toolchain_report report = {0};
        toolchain_examine(&request, &report, &error);
        toolchain_report_free(&report);
    }
    saved_free(&saved);
    buf_free(&error);
    return 0;
}
