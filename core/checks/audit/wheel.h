/* What a wheel claims to be for, and the native code that it holds. */
#ifndef CORE_CHECKS_AUDIT_WHEEL_H
#define CORE_CHECKS_AUDIT_WHEEL_H

#include "core/base/arena.h"
#include "core/base/buf.h"
#include "core/base/machine.h"
#include "core/base/mem.h"

typedef enum { BINARY_EXTENSION, BINARY_LIBRARY, BINARY_PROGRAM } binary_role;

typedef struct {
    const char *name;
    binary_role role;
    machine machine;
    bool is_elf; /* otherwise PE */
} wheel_binary;

/* Empty when zeroed. */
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
