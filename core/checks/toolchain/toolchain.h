/* Checks the compilers, SDKs and tools that a build is about to use. */
#ifndef CORE_CHECKS_TOOLCHAIN_TOOLCHAIN_H
#define CORE_CHECKS_TOOLCHAIN_TOOLCHAIN_H

#include "core/run/watcher.h"
#include "core/text/shell.h"

/* What `doctor` was asked to check. Each pointer but `env` may be NULL. */
typedef struct {
    const char *profile;
    const char *source_dir;
    const char *build_dir;
    const char *wheel;
    const variables *env;
    const variables *cut; /* only for a saved `env`: the names of the variables that were truncated */
    shell_kind shell;
    bool compiles_probes;
} check_request;

/* Empty when zeroed. */
typedef struct {
    findings found;
    cJSON *facts; /* the rest of toolchain.json: profile, basis, architectures and versions */
} toolchain_report;

extern const watcher toolchain_watcher;

/* Whether `name` is a profile. If not, the error lists them. */
bool toolchain_is_profile(const char *name, buf *error);
bool toolchain_examine(const check_request *request, toolchain_report *report, buf *error);
/* For --strict: the checks that need no probe, on the build that `meta` is about to start. `found` must be
 * empty. */
void toolchain_check_launch(const run_meta *meta, findings *found);

cJSON *toolchain_report_to_json(const toolchain_report *report);

void toolchain_report_free(toolchain_report *report);

/* Appends the name and the architecture of a row of "architectures", as two columns. */
void toolchain_add_party(buf *out, const cJSON *row);

/* What the run's checks saw, as labels and values: "OS", "GCC", "Clang", "CMake", "Ninja", "Libc", "Python",
 * "Python platform", "MSVC", "Shell architecture", "icx", "ocloc", "Level Zero", "CPU", "C compiler",
 * "C++ compiler", "Fortran compiler", "Rust compiler", "Meson", "Make", "rustc", "cargo", another compiler
 * by its name, and "pip:NAME" for each relevant package. What is unknown, or had no part in the build, is
 * left out. */
void toolchain_versions(const run *r, variables *versions);

#endif
