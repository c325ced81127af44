/* The input is a wheel's platform tag, its WHEEL file and a module, with form feeds between. A zip is
 * made of them, since a changed byte in a real one would only fail its checksum. */
#include "core/base/path.h"
#include "core/checks/audit/audit.h"
#include "core/formats/archive.h"
#include "tests/fuzz/fuzz.h"

static void add(zip_t *archive, const char *name, slice content)
{
    if (zip_file_add(archive, name, zip_source_buffer(archive, content.data, content.size, 0), 0) < 0) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice rest = {(const char *)data, size};
    buf text = {0};
    findings found = {0};
    buf_puts(&text, "Tag: cp311-cp311-");
    buf_add(&text, slice_split(&rest, '\f'));
    buf_putc(&text, '\n');
    buf_add(&text, slice_split(&rest, '\f'));
    char *path = path_join(fuzz_dir(), "renamed.whl");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add(archive, "demo-1.dist-info/WHEEL", buf_slice(&text));
    add(archive, "demo/x86/helper.dll", rest);
    add(archive, "demo/module.so", rest);
    if (zip_close(archive) != 0) {
        abort();
    }
    buf_clear(&text);
    if (audit_wheel(path, NULL, SHELL_POWERSHELL, &found, &text) ? found.list.count != 1 : text.size == 0) {
        abort();
    }
    free(path);
    findings_free(&found);
    buf_free(&text);
    return 0;
}
