#include "core/report/copy.h"

#include "core/base/path.h"
#include "core/report/writer.h"

#define NOTICE(reason) "# No report\n\n" reason "\n"
#define RESERVED "Run %s has not written its report yet. If it has ended, `buildsitter report %s` gives it."

bool report_is_page_name(const char *path)
{
    /* Windows drops dots and spaces from the end of a name. */
    static const char ending[] = "\\.(?:[sx]?html?|xht|hta|svg|xml)[. ]*\\z";
    char *target = os_full_path(path);
    const bool is_page = text_matches(path, ending) || text_matches(target, ending);
    free(target);
    return is_page;
}

bool report_write_file(const char *path, slice content, buf *error)
{
    const os_file file = os_open(path, OS_REPLACE, error);
    const bool is_written = file != OS_NO_FILE && os_write(file, content) == OS_WRITTEN;
    if (file != OS_NO_FILE && !is_written && error) {
        buf_printf(error, "%s: it could not be written in full", path);
    }
    os_close(file);
    return is_written;
}

bool report_save(const bug_report *made, const char *path, buf *error)
{
    buf content = {0};
    if (report_is_page_name(path)) {
        report_add_html(made, &content);
    } else {
        report_add_markdown(made, &content);
    }
    const bool is_saved = report_write_file(path, buf_slice(&content), error);
    buf_free(&content);
    return is_saved;
}

bool report_invalidate_copy(const char *path, const char *reason)
{
    if (!os_is_file(path) || os_is_stream(path, OS_STDOUT) || os_is_stream(path, OS_STDERR)) {
        return true;
    }

    buf notice = {0};
    buf_printf(&notice, NOTICE("%s"), reason);
    const bool is_replaced = report_write_file(path, buf_slice(&notice), NULL);
    buf_free(&notice);

    if (!is_replaced) {
        os_remove(path);
    }
    return is_replaced || !os_is_file(path);
}

void report_reserve_copy(const char *path, const char *run_id)
{
    arena memory = {0};
    report_invalidate_copy(path, arena_printf(&memory, RESERVED, run_id, run_id));
    arena_free(&memory);
}

bool report_copy_is_reserved(const run *r)
{
    buf notice = {0};
    buf content = {0};
    buf_printf(&notice, NOTICE(RESERVED), r->meta.id, r->meta.id);
    const bool is_reserved = os_is_file(r->meta.report_copy) &&
                             os_read_file(r->meta.report_copy, notice.size, &content, NULL) &&
                             slice_equal(buf_slice(&content), buf_slice(&notice));
    buf_free(&content);
    buf_free(&notice);
    return is_reserved;
}

bool report_write_copy(const bug_report *made, const char *path, buf *error)
{
    char *dir = slice_copy(path_folder(slice_of(path)));
    os_make_dirs(dir, NULL);
    free(dir);

    if (report_save(made, path, error)) {
        return true;
    }
    if (!report_invalidate_copy(path, "The report of the latest build could not be written here.")) {
        buf_puts(error, "; the file does not hold this build's report");
    }
    return false;
}

const char *report_copy_error(const run *r)
{
    return json_text(r->documents[DOCUMENT_REPORT].json, "copy_error");
}
