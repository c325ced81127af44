/* The input is a wheel's platform tag, its WHEEL file and a module, with form feeds between. A zip is
 * made of them, since a changed byte in a real one would only fail its checksum. */
#include "core/base/path.h"
#include "core/checks/audit/audit.h"
#include "tests/fuzz/fuzz.h"

#include <archive.h>
#include <archive_entry.h>

static void add(struct archive *archive, const char *name, slice content)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)content.size);
    if (archive_write_header(archive, entry) != ARCHIVE_OK ||
        archive_write_data(archive, content.data, content.size) < 0) {
        abort();
    }
    archive_entry_free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice rest = {(const char *)data, size};
    buf text = {0};
    toolchain_report report = {0};
    buf_puts(&text, "Tag: cp311-cp311-");
    buf_add(&text, slice_split(&rest, '\f'));
    buf_putc(&text, '\n');
    buf_add(&text, slice_split(&rest, '\f'));
    char *path = path_join(fuzz_dir(), "renamed.whl");
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_open_filename(archive, path);
    add(archive, "demo-1.dist-info/WHEEL", buf_slice(&text));
    add(archive, "demo/x86/helper.dll", rest);
    add(archive, "demo/module.so", rest);
    if (archive_write_free(archive) != ARCHIVE_OK) {
        abort();
    }
    buf_clear(&text);
    const variables none = {0};
    const check_request request = {.wheel = path, .env = &none, .shell = SHELL_POWERSHELL};
    if (audit_wheel(&request, &report, &text) ? report.found.list.count != 1 : text.size == 0) {
        abort();
    }
    free(path);
    toolchain_report_free(&report);
    buf_free(&text);
    return 0;
}
