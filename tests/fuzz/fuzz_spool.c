#include "core/record/recorder.h"
#include "tests/fuzz/stored_run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run *r = fuzz_open_run(RUN_FILE_SPOOL, data, size);
    recorder *rec = recorder_new(r);
    while (recorder_poll(rec)) {
    }
    recorder_free(rec);
    fuzz_view_run(r);
    return 0;
}
