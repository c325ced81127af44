/* Which file each compiler was. That shows an upgrade even in a run that was too short to ask for versions.
 */
#ifndef CORE_CHECKS_TOOLCHAIN_COMPILER_FILES_H
#define CORE_CHECKS_TOOLCHAIN_COMPILER_FILES_H

#include "core/run/run.h"

/* Adds "compiler_files" to the facts of toolchain.json, for each "... compiler" of their "versions". */
void compiler_files_add(cJSON *facts);

/* If the row `label` of the versions does not show that the compiler has changed, but its file does: gives a
 * description of that file in each run. */
bool compiler_files_differ(const run *const runs[2], const char *label, const char *files[2]);

#endif
