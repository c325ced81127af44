/* Finds the job that holds a build. It and the keeper's other objects are named after the keeper. */
#ifndef CORE_TAP_WINDOWS_BUILD_JOB_H
#define CORE_TAP_WINDOWS_BUILD_JOB_H

#include <stdint.h>
#include <windows.h>

/* The first scope is global, and also reaches a build from another logon, such as the next ssh session. */
enum { OBJECT_SCOPES = 2 };

typedef struct {
    char text[64];
} object_name;

/* `kind` is one short word. */
object_name object_name_of(size_t scope, const char *kind, int64_t keeper);
/* NULL if that keeper has none. The caller closes it. */
HANDLE build_job_open(int64_t keeper, DWORD access);

#endif
