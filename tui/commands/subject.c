/* Opens what a command is about: a run, a log file or a stream. */
#include "tui/commands/commands.h"

#include "core/formats/archive.h"
#include "core/run/catalog.h"
#include "core/run/log_file.h"

#include <string.h>

static run *open_stdin(bool whole, buf *error)
{
    if (os_is_terminal(OS_STDIN)) {
        buf_printf(error, "\"-\" reads a log from a pipe, as in `ninja | buildsitter %s -`",
                   whole ? "explain" : "open");
        return NULL;
    }
    return whole ? log_file_read(OS_STDIN, true, "standard input", error)
                 : log_file_open(os_take_stdin(), true, "standard input", error);
}

static run *open_named(const char *name, bool whole, buf *error)
{
    os_file_info info;
    if (slice_is(slice_of(name), "-")) {
        return open_stdin(whole, error);
    }
    const bool exists = name && os_stat(name, &info);
    if (exists && !info.is_dir && (info.is_stream || !archive_is_zip(name))) {
        const os_file file = os_open(name, OS_READ_ANY, error);
        return file == OS_NO_FILE
                   ? NULL
                   : (whole ? log_file_read : log_file_open)(file, info.is_stream, name, error);
    }
    /* No run's id has these characters. */
    if (name && !exists && strpbrk(name, "./\\")) {
        buf_printf(error, "%s: there is no such file, and no run is named so", name);
        return NULL;
    }
    run *r = catalog_open(name, RUN_TO_READ, error);
    if (r && whole) {
        run_settle(r);
        run_await_inspection(r);
    }
    return r;
}

run *open_subject(const char *name, bool whole, buf *error)
{
    run *r = charset_check_setting(error) ? open_named(name, whole, error) : NULL;
    if (r && r->encoding_notice.size) {
        say("%s: %s", r->meta.id, buf_text(&r->encoding_notice));
    }
    return r;
}
