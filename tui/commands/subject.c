/* Opens what a command is about: a run, a log file, an archive of logs or a stream. */
#include "tui/commands/commands.h"

#include "core/diagnose/diagnose.h"
#include "core/formats/archive.h"
#include "core/run/catalog.h"
#include "core/run/export.h"
#include "core/run/log_file.h"

static run *open_log(os_file file, bool is_stream, const char *name, bool whole, buf *error)
{
    if (is_stream && whole) {
        file = log_file_store_stream(file, name, error);
        is_stream = false;
    }
    if (file == OS_NO_FILE) {
        return NULL;
    }

    if (!is_stream && packing_of_file(file) != PACKING_NONE) {
        return log_archive_open(file, name, error);
    }
    return whole ? log_file_open(file, name, error)
                 : log_file_follow(file, is_stream, name, log_archive_open, error);
}

static run *open_named(const char *name, bool whole, buf *error)
{
    if (slice_is(slice_of(name), "-")) {
        if (!os_is_terminal(OS_STDIN)) {
            return open_log(whole ? OS_STDIN : os_take_stdin(), true, "standard input", whole, error);
        }
        buf_printf(error, "\"-\" reads a log from a pipe, as in `ninja | buildsitter %s -`",
                   whole ? "explain" : "open");
        return NULL;
    }

    os_file_info info;
    const bool exists = name && os_stat(name, &info);
    if (exists && !info.is_dir && !export_holds_run(name)) {
        const os_file file = os_open(name, OS_READ_ANY, error);
        return file == OS_NO_FILE ? NULL : open_log(file, info.is_stream, name, whole, error);
    }
    /* No run's id has these characters. */
    if (name && !exists && strpbrk(name, "./\\")) {
        buf_printf(error, "%s: no such file, and no run has this name", name);
        return NULL;
    }

    run *r = catalog_open(name, RUN_TO_READ, error);
    if (r && whole) {
        settle(r);
    }
    return r;
}

run *open_subject_quietly(const char *name, bool whole, buf *error)
{
    run *r = charset_check_setting(error) ? open_named(name, whole, error) : NULL;
    if (r && r->encoding_notice.size) {
        say("%s: %s", r->meta.id, buf_text(&r->encoding_notice));
    }
    return r;
}

run *open_subject(const char *name, bool whole, buf *error)
{
    run *r = open_subject_quietly(name, whole, error);
    if (r && r->archive.summary) {
        say("%s", r->archive.summary);
    }
    return r;
}
