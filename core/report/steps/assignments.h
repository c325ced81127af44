/* The variables that a command sets for itself, as `env X=1 make` and `sh -c "export X=1; make"` do. */
#ifndef CORE_REPORT_STEPS_ASSIGNMENTS_H
#define CORE_REPORT_STEPS_ASSIGNMENTS_H

#include "core/base/variables.h"
#include "core/formats/json.h"

void assignments_read(const char *const *argv, variables *found);
/* These give the command with the values that the report's document has, and without the options that it
 * calls ignored. */
const char *const *assignments_change(arena *memory, const char *const *argv, const cJSON *stored);
const char *assignments_change_for_cmd(arena *memory, slice line, const cJSON *stored);

#endif
