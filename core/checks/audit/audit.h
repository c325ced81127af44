/* Holds a wheel's tag against the machine type of the modules inside it. */
#ifndef CORE_CHECKS_AUDIT_AUDIT_H
#define CORE_CHECKS_AUDIT_AUDIT_H

#include "core/base/variables.h"
#include "core/run/findings.h"
#include "core/text/shell.h"

/* `given` is a wheel, or the .dist-info folder of an installed one. `env` is where it was built, or NULL.
 * False if the file is no readable wheel. */
bool audit_wheel(const char *given, const variables *env, shell_kind shell, findings *found, buf *error);

#endif
