#include "core/formats/env_setting.h"

#include "core/platform/platform.h"

bool setting_parse(const char *text, int64_t *number)
{
    slice rest = slice_trim(slice_of(text));
    return slice_take_number(&rest, number) && rest.size == 0 && *number <= 1000000000;
}

int64_t setting_number(const char *name, int64_t usual)
{
    int64_t number = 0;
    return setting_parse(os_env(name), &number) ? number : usual;
}

void setting_add_faults(buf *lines)
{
    static const char *const names[] = {"BUILDSITTER_KEEP_RUNS", "BUILDSITTER_KEEP_MB",
                                        "BUILDSITTER_MEMORY_MB", "BUILDSITTER_NOTIFY_SECONDS",
                                        "BUILDSITTER_STALL_SECONDS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (os_env(names[i]) && setting_number(names[i], -1) < 0) {
            buf_printf(lines, "%s is '%s', and not a whole number up to 1000000000\n", names[i],
                       os_env(names[i]));
        }
    }
}
