/* The variables that a command sets for itself, as `env X=1 make` and `sh -c "export X=1; make"` do. */
#ifndef CORE_REPORT_ASSIGNMENTS_H
#define CORE_REPORT_ASSIGNMENTS_H

#include "core/base/variables.h"
#include "core/formats/json.h"

void assignments_read(const char *const *argv, variables *found);
/* These give the command with the values of `changed`, an object in which null is an empty value. */
const char *const *assignments_change(arena *memory, const char *const *argv, const cJSON *changed);
const char *assignments_change_for_cmd(arena *memory, slice line, const cJSON *changed);

#endif
