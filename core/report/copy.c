#include "core/report/copy.h"

#include "core/base/path.h"

#define RESERVED "Run %s has not written its report yet. If it has ended, `buildsitter report %s` gives it."

static bool has_page_ending(slice name)
{
    /* Windows drops these from the end of a name. */
    while (slice_ends(name, ".") || slice_ends(name, " ")) {
        name.size--;
    }
    const size_t dot = slice_find_last(name, '.');
    return dot != SLICE_NOT_FOUND &&
           words_include(".html .htm .shtml .shtm .xhtml .xht .xhtm .hta .svg .xml", slice_from(name, dot));
}

bool report_is_page_name(const char *path)
{
    char *target = os_full_path(path);
    const bool is_page = has_page_ending(slice_of(path)) || has_page_ending(slice_of(target));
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

static bool is_file(const char *path)
{
    os_file_info info;
    return path && os_stat(path, &info) && !info.is_dir && !info.is_stream;
}

static void add_notice(buf *out, const char *reason)
{
    buf_printf(out, "# No report\n\n%s\n", reason);
}

bool report_retire_copy(const char *path, const char *reason)
{
    if (!is_file(path) || os_is_stream(path, OS_STDOUT) || os_is_stream(path, OS_STDERR)) {
        return true;
    }
    buf notice = {0};
    add_notice(&notice, reason);
    const bool is_replaced = report_write_file(path, buf_slice(&notice), NULL);
    buf_free(&notice);
    if (!is_replaced) {
        os_remove(path);
    }
    return is_replaced || !is_file(path);
}

void report_reserve_copy(const char *path, const char *run_id)
{
    buf reason = {0};
    buf_printf(&reason, RESERVED, run_id, run_id);
    report_retire_copy(path, buf_text(&reason));
    buf_free(&reason);
}

bool report_copy_is_reserved(const run *r)
{
    buf reason = {0};
    buf notice = {0};
    buf content = {0};
    buf_printf(&reason, RESERVED, r->meta.id, r->meta.id);
    add_notice(&notice, buf_text(&reason));
    const bool is_reserved = is_file(r->meta.report_copy) &&
                             os_read_file(r->meta.report_copy, notice.size, &content, NULL) &&
                             slice_equal(buf_slice(&content), buf_slice(&notice));
    buf_free(&content);
    buf_free(&notice);
    buf_free(&reason);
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
    if (!report_retire_copy(path, "The report of the latest build could not be written here.")) {
        buf_puts(error, "; what it holds is not this build's report");
    }
    return false;
}

const char *report_copy_error(const run *r)
{
    return json_text(r->documents[DOCUMENT_REPORT].json, "copy_error");
}
