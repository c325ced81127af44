#include "core/base/format.h"

#include "core/base/mem.h"

#include <inttypes.h>
#include <stdio.h>

short_text format_bytes(int64_t bytes)
{
    short_text out = {"-"};
    double value = (double)bytes;
    const char *unit = "BKMGTPE";
    for (; value >= 999.5; unit++) {
        value /= 1024;
    }

    if (bytes >= 0) {
        snprintf(out.text, sizeof out.text, "%.*f%c", value < 9.95 && *unit != 'B', value, *unit);
    }
    return out;
}

short_text format_duration(int64_t ms)
{
    short_text out = {"-"};
    const int64_t seconds = ms / 1000;
    if (seconds >= 3600) {
        snprintf(out.text, sizeof out.text, "%" PRId64 "h %02dm", seconds / 3600, (int)(seconds / 60 % 60));
    } else if (seconds >= 60) {
        snprintf(out.text, sizeof out.text, "%dm %02ds", (int)(seconds / 60), (int)(seconds % 60));
    } else if (seconds >= 10) {
        snprintf(out.text, sizeof out.text, "%ds", (int)seconds);
    } else if (ms >= 0) {
        snprintf(out.text, sizeof out.text, "%d.%ds", (int)seconds, (int)(ms / 100 % 10));
    }
    return out;
}

short_text format_exit(int64_t exit_code)
{
    static const struct {
        uint32_t status;
        const char *name;
    } crashes[] = {
        {0x80000003, "breakpoint"},
        {0xC0000005, "access violation"},
        {0xC0000006, "page could not be read"},
        {0xC0000017, "out of memory"},
        {0xC000001D, "illegal instruction"},
        {0xC0000022, "access denied"},
        {0xC000007B, "wrong kind of DLL or program"},
        {0xC0000094, "division by zero"},
        {0xC0000096, "privileged instruction"},
        {0xC00000FD, "stack overflow"},
        {0xC000012D, "paging file too small"},
        {0xC0000135, "DLL not found"},
        {0xC0000139, "function not found in a DLL"},
        {0xC000013A, "interrupted"},
        {0xC0000142, "DLL failed to start"},
        {0xC0000374, "heap corruption"},
        {0xC0000409, "abort or buffer overrun"},
        {0xC0000417, "invalid C runtime parameter"},
        {0xC0000420, "assertion failure"},
        {0xE0434352, "unhandled .NET exception"},
        {0xE06D7363, "unhandled C++ exception"},
    };

    short_text out = {"-"};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        if (crashes[i].status == exit_code) {
            snprintf(out.text, sizeof out.text, "%s, 0x%" PRIX32, crashes[i].name, crashes[i].status);
            return out;
        }
    }

    if (exit_code >= 0x80000000) {
        snprintf(out.text, sizeof out.text, "exit 0x%" PRIX64, (uint64_t)exit_code);
    } else if (exit_code >= 0) {
        snprintf(out.text, sizeof out.text, "exit %" PRId64, exit_code);
    }
    return out;
}
