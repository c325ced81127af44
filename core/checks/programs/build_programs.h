/* What the checks know of the programs that a build really runs, and of those that it will miss. */
#ifndef CORE_CHECKS_PROGRAMS_BUILD_PROGRAMS_H
#define CORE_CHECKS_PROGRAMS_BUILD_PROGRAMS_H

#include "core/checks/programs/usual_places.h"
#include "core/checks/toolchain/gather.h"

typedef enum { FAULT_ABSENT, FAULT_NOT_EXECUTABLE } program_fault;

typedef struct missing_program {
    const needed_program *needed;
    const char *name;   /* the program's own, or that of the interpreter in its first line */
    const char *script; /* that names this interpreter; else NULL */
    program_fault fault;
    bool is_guess;
    uint32_t steps_before;
    probe_result probe;
    program_place elsewhere;
    const char *setting; /* the entry of the CMake cache that names it, or NULL */
} missing_program;

/* It outlasts a snapshot, so that a manifest is not read again for each, and must not point into one. Empty
 * when zeroed. */
struct build_programs {
    /* Given, beside a build. */
    const run *run;
    bool may_read_large; /* manifests: that would hold up a build that has nothing to do */

    seen_programs seen;
    needed_programs needed;
    uint64_t stamp;     /* of all that `needed` was read from */
    variables versions; /* by path: pip deletes its tools as soon as the build has ended */
    bool had_steps;     /* pip deletes its build folder before it ends */
    bool had_missing;   /* in the latest snapshot */
};

void build_programs_free(build_programs *programs);

/* gather_needed.c: reads the build folder's steps, if they have changed. */
void gather_needed(snapshot *s);
/* Changes whenever that might give another result. */
uint64_t needed_stamp(const build_programs *programs, const char *dir);

/* gather_missing.c */
void gather_missing(snapshot *s, prober *p);
/* Finds a program as its step would. A relative folder starts at `base`. */
tool_facts find_used_program(snapshot *s, const program_use *use, const char *base);
/* Without "." and "x/..". */
const char *simplified_path(snapshot *s, const char *path);
/* Whether it is one of those that a Visual Studio shell puts on PATH. */
bool is_program_of_msvc(const snapshot *s, const char *path);
/* Whether the path is in the project's or the build's folder. */
bool is_in_project(const snapshot *s, const char *path);

/* gather_used.c */
void gather_used(snapshot *s, prober *p);
/* Whether the checks may run a well-known tool that was found at `path`, to ask it something. */
bool may_ask_program(snapshot *s, const char *path, bool is_executed);

/* rustup.c: for one of rustup's proxies it gives the program that the proxy would start in `dir`, as far as
 * files tell. Running the proxy could start a download. `toolchain` is that of "+NAME", or empty. */
tool_facts rustup_resolve(snapshot *s, tool_facts program, const char *dir, slice toolchain);
bool rustup_is_proxy(snapshot *s, const char *path);
/* Whether it is a program of a toolchain that the user has installed. */
bool rustup_has_installed(snapshot *s, const char *path);

#endif
