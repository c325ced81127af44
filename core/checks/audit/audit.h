/* Compares a wheel's tag with the machine type of the modules inside it. */
#ifndef CORE_CHECKS_AUDIT_AUDIT_H
#define CORE_CHECKS_AUDIT_AUDIT_H

#include "core/base/variables.h"
#include "core/run/watcher.h"
#include "core/text/shell.h"

/* `given` is a wheel, or the .dist-info folder of an installed one. `env` is where it was built, or NULL.
 * False if the file is no readable wheel. */
bool audit_wheel(const char *given, const variables *env, shell_kind shell, findings *found, buf *error);

/* Audits the wheels that a run wrote. */
extern const watcher audit_watcher;

#endif
