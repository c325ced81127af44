/* The name and version of the project that a run builds, as its tree and its build folder give them. */
#ifndef CORE_CHECKS_TOOLCHAIN_PROJECT_VERSION_H
#define CORE_CHECKS_TOOLCHAIN_PROJECT_VERSION_H

#include "core/run/run.h"

/* Adds "project": its "name", "version", "build_type" and the Python packages that it "requires".
 * `build_dir` may be NULL. */
void project_version_to_json(const run *r, const char *build_dir, cJSON *document);

#endif
