/* Compares a wheel's tag with the machine type of the modules inside it. */
#ifndef CORE_CHECKS_AUDIT_AUDIT_H
#define CORE_CHECKS_AUDIT_AUDIT_H

#include "core/base/machine.h"
#include "core/checks/toolchain/toolchain.h"

/* Audits the request's wheel, if it names one. That may be the .dist-info folder of an installed one. False
 * if it cannot be read. */
bool audit_wheel(const check_request *request, toolchain_report *report, buf *error);

/* Audits the wheels that a run wrote. */
extern const watcher audit_watcher;

typedef enum { BINARY_EXTENSION, BINARY_LIBRARY, BINARY_PROGRAM, BINARY_NONE } binary_role;
typedef enum { SYSTEM_OTHER, SYSTEM_ANY, SYSTEM_WINDOWS, SYSTEM_LINUX } tag_system;

typedef struct {
    const char *name;
    binary_role role;
    machine machine;
    tag_system system;
} wheel_binary;

/* What a wheel claims to be for, and the native code that it holds. Empty when zeroed. */
typedef struct {
    buf platforms; /* such as "win32", or several with dots between: by the file's name, else as `declared` */
    buf declared;  /* by the WHEEL file, if there is one */
    VEC(wheel_binary) binaries; /* for processors: GPU code and .NET assemblies are left out */
    arena memory;
} wheel;

/* Reads only the start of each file. A wheel of over a million files is refused. `path` may also be the
 * .dist-info folder of an installed one. */
bool wheel_read(wheel *w, const char *path, buf *error);
void wheel_free(wheel *w);

#endif
