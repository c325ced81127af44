/* Checks the compilers, SDKs and tools that a build is about to use. */
#ifndef CORE_CHECKS_TOOLCHAIN_TOOLCHAIN_H
#define CORE_CHECKS_TOOLCHAIN_TOOLCHAIN_H

#include "core/base/machine.h"
#include "core/checks/request.h"
#include "core/run/watcher.h"

/* Something that affects which architecture is built: the machine, the shell, a compiler, Python. */
typedef struct {
    const char *name;
    const char *detail;
    machine arch;
    bool counts; /* false for one that this build does not use */
    bool odd;
} toolchain_party;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    const char *profile;
    const char *basis; /* which environment was judged */
    findings found;
    VEC(toolchain_party) parties;
    variables versions;
} toolchain_report;

extern const watcher toolchain_watcher;

/* Whether `name` is a profile. If not, the error lists them. */
bool toolchain_is_profile(const char *name, buf *error);
void toolchain_examine(const check_request *request, toolchain_report *report);
/* For --strict: the checks that need no probe, on the build that `meta` is about to start. */
void toolchain_check_launch(const run_meta *meta, findings *found);

cJSON *toolchain_report_to_json(const toolchain_report *report);
/* Only the profile, the basis and the parties. Their text is the run's. */
void toolchain_report_of_run(const run *r, toolchain_report *report);
void toolchain_report_free(toolchain_report *report);

/* What the run's checks saw, as labels and values: "OS", "GCC", "Clang", "CMake", "Ninja", "Libc", "Python",
 * "Python platform", "MSVC", "Shell architecture", "icx", "ocloc", "Level Zero", "CPU", "C compiler",
 * "C++ compiler", and "pip:NAME" for each relevant package. What is unknown is left out. */
void toolchain_versions(const run *r, variables *versions);

#endif
