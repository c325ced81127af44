/* Looks at files for a snapshot. What is on a network, or on the machine of a saved environment, is unknown
 * and is never touched. A NULL folder holds nothing. */
#ifndef CORE_CHECKS_TOOLCHAIN_DISK_H
#define CORE_CHECKS_TOOLCHAIN_DISK_H

#include "core/checks/toolchain/snapshot.h"

/* With an empty `name`, whether the folder itself exists. */
fact disk_has(snapshot *s, const char *dir, const char *name);
/* The same for any of several names, separated by spaces. */
fact disk_has_any(snapshot *s, const char *dir, const char *names);
/* The same in any folder of a list such as PATH. */
fact disk_has_in_list(snapshot *s, const char *list, const char *name);
fact fact_either(fact a, fact b);
/* The full paths of what is in the folder, sorted. The result ends in NULL. */
const char *const *disk_list(snapshot *s, const char *dir);
/* Finds a program as the shell would. */
tool_facts disk_find_program(snapshot *s, const char *program);
/* The same, but for a shim of pyenv's it gives the program that the shim would start, if files tell. */
tool_facts disk_find_tool(snapshot *s, const char *program);

/* These are for the project and its build folder, which are here even if the environment is not. */
bool disk_is_here(const char *dir, const char *name);
/* Empty if it is no regular file or is over 16 MiB. */
slice disk_read(snapshot *s, const char *dir, const char *name);
machine disk_machine(const char *path);

#endif
