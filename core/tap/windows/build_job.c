#include "core/tap/windows/build_job.h"

#include "core/base/mem.h"
#include "core/base/slice.h"

#include <string.h>

object_name object_name_of(size_t scope, const char *kind, int64_t keeper)
{
    static const char *const scopes[OBJECT_SCOPES] = {"Global", "Local"};
    const char *const parts[] = {scopes[scope], "\\buildsitter-", kind, "-"};
    object_name name = {""};
    char *end = name.text;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const size_t size = strlen(parts[i]);
        memcpy(end, parts[i], size + 1);
        end += size;
    }
    write_decimal(end, (uint64_t)keeper);
    return name;
}

HANDLE build_job_open(int64_t keeper, DWORD access)
{
    HANDLE job = NULL;
    for (size_t scope = 0; !job && scope < OBJECT_SCOPES; scope++) {
        job = OpenJobObjectA(access, FALSE, object_name_of(scope, "job", keeper).text);
    }
    return job;
}
