/* Which programs may lead to a ninja, and so are handed the tap. Nothing here allocates: it runs
 * between vfork and exec. */
#ifndef CORE_TOOLS_DRIVERS_H
#define CORE_TOOLS_DRIVERS_H

#include "core/base/slice.h"

/* It has TRAIT_DRIVER. */
bool driver_is_known(slice path);

/* Whether a CMake with these arguments configures a project. That one is never handed the tap, so
 * no probe of the compiler can see it. `argv` ends in NULL. */
bool driver_configures(slice path, const char *const *argv);

/* Whether it is a CMake or a ninja that configures or builds, and not one that is asked for something else.
 */
bool driver_builds(slice path, const char *const *argv);

/* Whether it is a compiler or a linker whose streams carry only messages: not one that preprocesses, or
 * that has "-o -". */
bool driver_compiles(slice path, const char *const *argv);

/* Whether a shell command names a driver, runs what may be a script, or names both a compiler and the null
 * device. `is_script` judges the programs that it runs. */
bool driver_in_command(slice command, bool (*is_script)(slice program));

#endif
