#include "core/run/log_file.h"

#include "core/log/transcode.h"

enum { BLOCK = 64 * 1024, POLL_MS = 100 };

typedef struct {
    os_file from;
    os_file to;
    bool is_stream;
} copy_job;

static void copy_log(void *context)
{
    const copy_job *job = context;
    transcoder t = {0};
    buf input = {0};
    buf output = {0};
    uint64_t written = 0;
    for (bool is_first = true;;) {
        const size_t size = os_read(job->from, buf_room(&input, BLOCK), BLOCK);
        if (size == 0 && !job->is_stream) {
            os_sleep_ms(POLL_MS);
            continue;
        }
        buf_set_size(&input, input.size + size);
        if (is_first) {
            t = transcoder_for(buf_slice(&input));
            /* A stream's first bytes may be a progress bar. */
            t.bare_returns &= !job->is_stream;
            is_first = false;
        }
        buf_clear(&output);
        buf_drop_front(&input, transcode(&t, buf_slice(&input), &output));
        if (size == 0 || !os_write_at(job->to, written, buf_slice(&output))) {
            break;
        }
        written += output.size;
    }
    buf_free(&input);
    buf_free(&output);
}

run *log_file_open(os_file file, bool is_stream, const char *name, buf *error)
{
    static copy_job job;
    buf head = {0};
    const log_source source = {.file = file, .size = is_stream ? 0 : BLOCK};
    const transcoder t = transcoder_for(source_read(&source, 0, BLOCK, &head));
    buf_free(&head);
    if (!is_stream && !transcoder_changes(&t)) {
        return run_open_log(file, name);
    }
    job = (copy_job){file, os_open_scratch(), is_stream};
    if (job.to == OS_NO_FILE || !os_start_thread(copy_log, &job)) {
        buf_printf(error, "%s: cannot make a temporary copy of it", name);
        return NULL;
    }
    return run_open_log(job.to, name);
}
