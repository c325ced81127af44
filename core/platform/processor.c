#include "core/platform/platform.h"

#include <uv.h>

void os_add_processor_model(buf *out)
{
    uv_cpu_info_t *processors = NULL;
    int count = 0;
    if (uv_cpu_info(&processors, &count) == 0) {
        buf_add(out, slice_trim(slice_of(count > 0 ? processors[0].model : NULL)));
        uv_free_cpu_info(processors, count);
    }
}
