#include "core/run/journal.h"
#include "tests/fuzz/stored_run.h"

/* The input is read as a journal, and then as the events of one more record, whose checksum is right. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run *r = fuzz_open_run(RUN_FILE_JOURNAL, data, size);
    run_refresh(r);
    fuzz_view_run(r);

    const char *path = fuzz_file(RUN_FILE_JOURNAL, data, 0);
    journal_create(path, NULL);
    const os_file journal = os_open(path, OS_UPDATE, NULL);
    uint64_t offset = journal_first_record(journal);
    journal_write(journal, &offset, (slice){(const char *)data, size});
    os_close(journal);
    r = run_open(fuzz_dir(), NULL);
    run_refresh(r);
    if (!run_is_over(r)) {
        abort();
    }
    fuzz_view_run(r);
    return 0;
}
