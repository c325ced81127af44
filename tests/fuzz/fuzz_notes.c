#include "core/base/notes.h"
#include "core/run/tapped.h"
#include "tests/fuzz/stored_run.h"

static void read_notes(slice bytes)
{
    variables env = {0};
    discarded_failures failures = {0};
    fuzz_file(RUN_FILE_RECEIVED, (const uint8_t *)bytes.data, bytes.size);
    run *r = fuzz_open_run(RUN_FILE_DISCARDED, (const uint8_t *)bytes.data, bytes.size);
    tapped_environment(r, &env);
    tapped_discarded(r, &failures);
    tapped_discarded_free(&failures);
    variables_free(&env);
    run_close(r);
}

/* The input is read as it is, as a note's content, and as a variable. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice input = {(const char *)data, size};
    note_header *note = mem_alloc(1, NOTE_MAX_SIZE + size);
    read_notes(input);
    note->clock_us = 1;
    note_add_variable(note, input);
    note_fingerprint_variables(note);
    read_notes(note_seal_variables(note));
    *note = (note_header){.text_size = (uint32_t)(size / 2), .output_size = size - size / 2, .clock_us = 1};
    read_notes(note_seal(note));
    free(note);
    return 0;
}
