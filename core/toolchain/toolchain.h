/* Checks the compilers, SDKs and tools that a build is about to use. */
#ifndef CORE_TOOLCHAIN_TOOLCHAIN_H
#define CORE_TOOLCHAIN_TOOLCHAIN_H

#include "core/run/run.h"

/* Whether `name` is a profile. If not, the error lists them. */
bool toolchain_is_profile(const char *name, buf *error);
/* For --strict: the checks that need no probe, on the build that `meta` is about to start. */
void toolchain_check_launch(const run_meta *meta, findings *found);
/* What the run's checks saw, as labels and values: "OS", "GCC", "Clang", "CMake", "Ninja", "Libc", "Python",
 * "Python platform", "MSVC", "Shell architecture", "icx", "ocloc", "Level Zero", "CPU", "C compiler",
 * "C++ compiler", and "pip:NAME" for each relevant package. What is unknown is left out. */
void toolchain_versions(const run *r, variables *versions);

#endif
