#include "core/run/log_file.h"

#include "core/parse/wrapping.h"
#include "core/text/text_file.h"

#include <string.h>

enum { BLOCK = 1024 * 1024, POLL_MS = 100, JUDGED_BYTES = 4096 };

typedef struct {
    os_file from;
    os_file to;
    bool is_stream;
    bool follows;
    bool is_started;
    bool has_records;
    bool is_broken;
    const char *foreign; /* what a followed stream has turned out to be */
    size_t record_width;
    uint64_t taken;
    uint64_t written;
    text_file form;
    buf input;
    buf text;
} copy_job;

/* What a file that is no text is, and what to do about it. NULL for text. */
static const char *foreign_format(slice head)
{
    static const struct {
        size_t offset;
        const char *magic;
        const char *what;
    } formats[] = {
        {0, "\x1f\x8b",
         "compressed with gzip; unpack it first, as in `gzip -dc FILE | buildsitter explain -`"},
        {0, "\xfd\x37zXZ",
         "compressed with xz; unpack it first, as in `xz -dc FILE | buildsitter explain -`"},
        {4, "1AY&SY",
         "compressed with bzip2; unpack it first, as in `bzip2 -dc FILE | buildsitter explain -`"},
        {0, "\x28\xb5\x2f\xfd",
         "compressed with zstd; unpack it first, as in `zstd -dc FILE | buildsitter explain -`"},
        {0, "\x04\x22\x4d\x18",
         "compressed with lz4; unpack it first, as in `lz4 -dc FILE | buildsitter explain -`"},
        {0, "PK\x03\x04", "a zip archive; unpack it, and name the log inside"},
        {0, "PK\x05\x06", "an empty zip archive"},
        {0, "7z\xbc\xaf", "a 7-Zip archive; unpack it, and name the log inside"},
        {0, "Rar!\x1a", "a RAR archive; unpack it, and name the log inside"},
        {0, "\177ELF", "a binary file (an ELF program or object), not a log"},
        {0, "MZ\x90", "a binary file (a Windows program or library), not a log"},
        {0, "!<arch>\n", "a binary file (a static library), not a log"},
        {0, "\x89PNG", "a PNG image; save the log as text"},
        {0, "\xff\xd8\xff", "a JPEG image; save the log as text"},
        {0, "%PDF-", "a PDF document; save the log as text"},
    };
    enum { TAR_MAGIC_AT = 257 };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (slice_starts(slice_from(head, formats[i].offset), formats[i].magic)) {
            return formats[i].what;
        }
    }
    if (slice_starts(slice_from(head, TAR_MAGIC_AT), "ustar") && !head.data[TAR_MAGIC_AT - 1]) {
        return "a tar archive; unpack it, and name the log inside";
    }
    buf text = {0};
    text_file_add(&text, slice_head(head, JUDGED_BYTES));
    /* A log may hold a stretch of NULs, where it was truncated under its writer. */
    size_t controls = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t c = (uint8_t)text.data[i];
        controls += c ? c < ' ' && !strchr("\a\b\t\n\f\r\x1b", c) : i > 0 && text.data[i - 1];
    }
    const bool is_binary = controls > 2 && controls * 20 > text.size;
    const bool is_blank = text.size && !text.data[0] && !slice_has(head, "\n");
    buf_free(&text);
    return is_binary || is_blank ? "a binary file, not a log. " CHARSET_UTF16_HINT : NULL;
}

static bool is_text(slice head, const char *name, buf *error)
{
    const char *what = foreign_format(head);
    if (what) {
        buf_printf(error, "%s is %s", name, what);
    }
    return !what;
}

static void write_text(copy_job *job, bool is_last)
{
    buf plain = {0};
    slice text = buf_slice(&job->text);
    job->has_records = job->has_records || wrapping_has_records(text);
    while (job->has_records && !is_last && text.size && text.size < 2 * BLOCK && !slice_ends(text, "\n")) {
        text.size--;
    }
    if (job->has_records) {
        wrapping_undo_records(text, &job->record_width, &plain);
    }
    const slice output = job->has_records ? buf_slice(&plain) : text;
    job->is_broken = !os_write_at(job->to, job->written, output);
    job->written += output.size;
    buf_drop_front(&job->text, text.size);
    buf_free(&plain);
}

/* A pipe gives little at a time, and an encoding is judged better on much. Returns the bytes read. */
static size_t read_block(copy_job *job)
{
    size_t total = 0;
    size_t size = 0;
    do {
        char *room = buf_room(&job->input, BLOCK - total);
        size = job->is_stream ? os_read(job->from, room, BLOCK - total)
                              : os_read_at(job->from, job->taken, room, BLOCK - total);
        job->taken += size;
        buf_set_size(&job->input, job->input.size + size);
        total += size;
    } while (size && total < BLOCK && !job->follows);
    return total;
}

static void copy_block(copy_job *job, bool is_last)
{
    if (!job->is_started && job->input.size) {
        job->foreign = job->follows ? foreign_format(buf_slice(&job->input)) : NULL;
        if (job->foreign) {
            buf_printf(&job->text, "buildsitter: the input is %s\n", job->foreign);
        }
        job->form = text_file_start(buf_slice(&job->input));
        /* A live stream's first bytes may be a progress bar. */
        job->form.has_bare_returns &= !(job->is_stream && job->follows);
        job->is_started = true;
    }
    if (job->foreign) {
        buf_clear(&job->input);
    }
    buf_drop_front(&job->input, text_file_next(&job->form, buf_slice(&job->input), &job->text));
    write_text(job, is_last);
}

/* The copy of a file that is written anew stays empty for a moment, so that its reader sees that too. */
static void rest(copy_job *job)
{
    if (os_file_size(job->from) < job->taken) {
        buf_free(&job->input);
        buf_free(&job->text);
        text_file_free(&job->form);
        *job = (copy_job){.from = job->from, .to = job->to, .follows = true};
        os_truncate(job->to, 0);
    }
    os_sleep_ms(POLL_MS);
}

static void copy_log(void *context)
{
    copy_job *job = context;
    for (size_t size = 1; !job->is_broken && (size || (job->follows && !job->is_stream));) {
        size = read_block(job);
        copy_block(job, size == 0);
        if (size == 0 && job->follows && !job->is_stream) {
            rest(job);
        }
    }
    buf_free(&job->input);
    buf_free(&job->text);
    text_file_free(&job->form);
}

static bool copy_whole(copy_job *job, const char *name, buf *error)
{
    read_block(job);
    if (!is_text(buf_slice(&job->input), name, error)) {
        buf_free(&job->input);
        return false;
    }
    copy_block(job, false);
    copy_log(job);
    if (job->is_broken) {
        buf_printf(error, "%s: there is no room for a temporary copy of it", name);
    }
    return !job->is_broken;
}

/* A quiet stream must not hold the dashboard up: what it brings later is refused in the log's place. */
static bool starts_as_text(const copy_job *job, const char *name, buf *error)
{
    enum { PATIENCE_MS = 500, STEP_MS = 10 };
    for (int32_t waited = 0; !os_file_size(job->to) && waited < PATIENCE_MS; waited += STEP_MS) {
        os_sleep_ms(STEP_MS);
    }
    /* The thread sets it before its first write. */
    const char *what = os_file_size(job->to) ? job->foreign : NULL;
    if (what) {
        buf_printf(error, "%s is %s", name, what);
    }
    return !what;
}

static run *open_log(copy_job *job, const char *name, buf *error)
{
    buf room = {0};
    const log_source source = {.file = job->from, .size = job->is_stream ? 0 : BLOCK};
    const slice head = source_read(&source, 0, BLOCK, &room);
    text_file form = text_file_start(head);
    const bool needs_copy = job->is_stream || text_file_needs_change(&form) || wrapping_has_records(head);
    text_file_free(&form);
    bool is_open = is_text(head, name, error);
    buf_free(&room);
    if (is_open && !needs_copy) {
        return run_open_log(job->from, name);
    }
    job->to = is_open ? os_open_scratch() : OS_NO_FILE;
    if (is_open && (job->to == OS_NO_FILE || (job->follows && !os_start_thread(copy_log, job)))) {
        buf_printf(error, "%s: cannot make a temporary copy of it", name);
        is_open = false;
    }
    if (is_open && job->follows && !starts_as_text(job, name, error)) {
        return NULL; /* the thread keeps the files */
    }
    is_open = is_open && (job->follows || copy_whole(job, name, error));
    if (!is_open || !job->follows) {
        os_close(job->from);
    }
    if (!is_open) {
        os_close(job->to);
    }
    return is_open ? run_open_log(job->to, name) : NULL;
}

run *log_file_open(os_file file, bool is_stream, const char *name, buf *error)
{
    static copy_job job;
    job = (copy_job){.from = file, .is_stream = is_stream, .follows = true};
    return open_log(&job, name, error);
}

run *log_file_read(os_file file, bool is_stream, const char *name, buf *error)
{
    copy_job job = {.from = file, .is_stream = is_stream};
    run *r = open_log(&job, name, error);
    if (r) {
        run_refresh_state(r);
    }
    return r;
}
