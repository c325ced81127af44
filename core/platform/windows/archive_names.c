#include "core/platform/archive_names.h"

#include "core/platform/windows/win32.h"

#include <wchar.h>

int os_archive_next_header(struct archive *archive, struct archive_entry **entry, buf *name)
{
    const int result = archive_read_next_header(archive, entry);
    const wchar_t *wide =
        result == ARCHIVE_OK || result == ARCHIVE_WARN ? archive_entry_pathname_w(*entry) : NULL;
    if (wide) {
        win32_add_utf8(name, wide, wcslen(wide));
    }
    return result;
}
