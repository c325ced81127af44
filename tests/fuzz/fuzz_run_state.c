/* A run's description, and its keeper's state. */
#include "tests/fuzz/stored_run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const bool is_description = size && data[0] == '{';
    fuzz_text_file(RUN_FILE_META, "{\"format\": 1, \"id\": \"x\", \"command\": [\"ninja\"], \"cwd\": \"\"}");
    run *r = fuzz_open_run(is_description ? RUN_FILE_META : RUN_FILE_KEEPER, data, size);
    if (r) {
        buf command = {0};
        run_refresh(r);
        meta_add_command(&r->meta, &command);
        buf_free(&command);
        fuzz_view_run(r);
    }
    return 0;
}
