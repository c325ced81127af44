/* Python's commands, projects and packages, as their words and files show them. Nothing here runs Python. */
#ifndef CORE_CHECKS_PYTHON_PYTHON_H
#define CORE_CHECKS_PYTHON_PYTHON_H

#include "core/base/variables.h"
#include "core/run/run.h"

/* ---- python_command.c ---- */

/* A start of Python, pip, uv or the like. Empty when zeroed. */
typedef struct python_command {
    const char *const *argv; /* from that program on; NULL if there is none */
    const char *dir;
    os_pid pid;    /* if it was seen running */
    variables env; /* what is set for it, of the variables that choose a Python and its packages */
} python_command;

/* Looks behind `env`, `sh -c`, `cd` and the like. The result lasts as long as `argv` and `command`. */
void python_command_read(python_command *command, const char *const *argv, const char *dir);
/* Replaces the command if the run's processes now show a better one. `is_script` is of the run's. */
void python_command_watch(python_command *command, const run *r, bool is_script);
bool python_command_packages(const python_command *command);
/* The value of "--name value" or "--name=value", for any of `names`; else NULL. */
const char *python_command_option(const python_command *command, const char *names);
/* The folder of the project that it works on. NULL if it installs only other projects. */
const char *python_command_project(const python_command *command, arena *memory);
void python_command_free(python_command *command);

/* ---- python_packages.c. A table of packages has their versions by their normal names. ---- */

/* Of the name that starts the text: in lower case, and with "-" for each run of "-", "_" and ".". */
const char *package_name(arena *memory, slice text);
/* Whether PyTorch's collect_env lists it. */
bool package_concerns_torch(const char *name, bool is_conda);
/* Of a METADATA or PKG-INFO file. */
slice package_field(slice metadata, const char *field);
/* Adds, without versions, what the project in `dir` needs to be built. `dir` may be NULL. */
void packages_required(const char *dir, variables *names);
/* Adds the packages that Python would import from these folders, and `wanted` accepts. The list ends in NULL.
 */
void packages_installed(const char *const *folders, bool (*wanted)(const void *context, const char *name),
                        const void *context, variables *packages);

#endif
