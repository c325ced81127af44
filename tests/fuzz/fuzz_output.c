/* The steps that are guessed from the text of ninja, make and MSBuild. */
#include "core/record/recorder.h"
#include "tests/fuzz/stored_run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run *r = run_open_log(os_open(fuzz_file("build.log", data, size), OS_READ, NULL), "build.log");
    recorder *rec = recorder_new(r);
    while (recorder_poll(rec)) {
    }
    recorder_free(rec);
    for (size_t i = 0; i < r->model.steps.count; i++) {
        if (step_output_size(&r->model.steps.items[i]) > size) {
            abort();
        }
    }
    fuzz_view_run(r);
    return 0;
}
