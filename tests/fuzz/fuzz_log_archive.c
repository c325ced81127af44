/* The input is a compressed log or an archive of logs. */
#include "core/diagnose/diagnose.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buf error = {0};
    run *r = log_archive_open(os_open(fuzz_file("logs", data, size), OS_READ, NULL), "logs", &error);
    if ((r == NULL) != (error.size > 0) || (r && r->archive.failed_count > r->archive.log_count)) {
        abort();
    }
    run_close(r);
    buf_free(&error);
    return 0;
}
