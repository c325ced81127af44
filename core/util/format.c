#include "core/util/format.h"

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
