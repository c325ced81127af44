/* Opens what a command is about: a run, a log file or a stream. */
#include "tui/commands/commands.h"

#include "core/run/catalog.h"
#include "core/run/log_file.h"
#include "core/util/archive.h"

static run *open_stdin(buf *error)
{
    if (os_is_terminal(OS_STDIN)) {
        buf_puts(error, "`open -` reads a log from a pipe, as in `ninja | buildsitter open -`");
        return NULL;
    }
    return log_file_open(os_take_stdin(), true, "standard input", error);
}

run *open_subject(const char *name, bool whole, buf *error)
{
    (void)whole; /* PLACEHOLDER */
    os_file_info info;
    if (slice_is(slice_of(name), "-")) {
        return open_stdin(error);
    }
    if (name && os_stat(name, &info) && !info.is_dir && !archive_is_zip(name)) {
        const os_file file = os_open(name, OS_READ, error);
        return file == OS_NO_FILE ? NULL : log_file_open(file, info.is_stream, name, error);
    }
    return catalog_open(name, error);
}
