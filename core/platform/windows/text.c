/* UTF-8 inside, UTF-16 at the edge. */
#include "core/tap/windows/text.h"
#include "core/platform/native.h"
#include "core/platform/windows/win32.h"

#include <string.h>
#include <wchar.h>

wchar_t *win32_widen(const char *text)
{
    const UINT page =
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) ? CP_UTF8 : CP_ACP;
    const int length = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
    wchar_t *wide = mem_alloc((size_t)length + 1, sizeof *wide);
    MultiByteToWideChar(page, 0, text, -1, wide, length);
    return wide;
}

void win32_add_utf8(buf *out, const wchar_t *text, size_t length)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, (int)length, buf_room(out, 3 * length),
                                         (int)(3 * length), NULL, NULL);
    buf_set_size(out, out->size + (size_t)size);
}

/* The long form turns off Windows's own tidying of names, so it is used only where it is needed. */
wchar_t *win32_path(const char *path)
{
    enum { LONGEST_DIR = MAX_PATH - 12 };
    wchar_t *wide = win32_widen(path);
    wchar_t *extended =
        GetFullPathNameW(wide, 0, NULL, NULL) >= LONGEST_DIR ? tap_long_path(wide, NULL) : NULL;
    if (extended) {
        const size_t size = (wcslen(extended) + 1) * sizeof *extended;
        free(wide);
        wide = memcpy(mem_alloc(size, 1), extended, size);
        tap_free(extended);
    }
    return wide;
}

const char *native_path(const char *path, buf *room)
{
    wchar_t *wide = win32_path(path);
    win32_add_utf8(room, wide, wcslen(wide));
    free(wide);
    return buf_text(room);
}

void win32_add_arguments(buf *out, const wchar_t *command)
{
    size_t size = 0;
    char *arguments = tap_arguments(command, &size);
    buf_add(out, (slice){arguments, arguments ? size : 0});
    tap_free(arguments);
}

static int32_t page_or_oem(UINT page)
{
    return (int32_t)(page ? page : GetOEMCP());
}

os_code_pages os_current_code_pages(void)
{
    return (os_code_pages){page_or_oem(GetConsoleOutputCP()), (int32_t)GetACP(), page_or_oem(GetConsoleCP())};
}
