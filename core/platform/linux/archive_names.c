#include "core/platform/archive_names.h"

#include "core/platform/platform.h"

#include <locale.h>

static locale_t utf8_locale;

static void load_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

int os_archive_next_header(struct archive *archive, struct archive_entry **entry, buf *name)
{
    static bool is_loaded;
    os_once(&is_loaded, load_locale);

    /* Without that locale, this leaves the thread's own in place. */
    locale_t before = uselocale(utf8_locale);
    const int result = archive_read_next_header(archive, entry);
    if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
        buf_add(name, slice_of(archive_entry_pathname(*entry)));
    }
    uselocale(before);
    return result;
}
