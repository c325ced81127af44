/* The compilers and build tools that a run has shown: in its command, its steps and its processes. */
#ifndef CORE_CHECKS_PROGRAMS_SEEN_H
#define CORE_CHECKS_PROGRAMS_SEEN_H

#include "core/checks/programs/uses.h"
#include "core/run/run.h"

/* The tools whose versions are recorded. */
typedef enum {
    USED_NOTHING,
    USED_COMPILER,
    USED_CMAKE,
    USED_MESON,
    USED_NINJA,
    USED_MAKE,
    USED_CARGO,
    USED_RUSTC,
    USED_KINDS,
} used_kind;

/* By its name. "ninja-all.sh" and the like are the user's scripts, and count as nothing. */
used_kind used_kind_of(const char *program);

typedef struct {
    program_use use; /* without its arguments; `dir` is absolute */
    used_kind kind;
    source_kind compiles;
    const char *flags; /* as use_choosing_flags gives them */
    const char *file;  /* that its process ran; NULL if none was seen, and for a script */
    uint32_t count;
    bool is_executed; /* false if only a line of output names it */
} seen_program;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    VEC(seen_program) list;
    uint32_t graph_jobs; /* one more than the latest job whose graph is recorded */
    uint64_t revision;   /* grows when anything but a count changes */

    map index_of_key;
    map known_processes;
    uint64_t journal_offset;
    size_t jobs_read;
} seen_programs;

/* Takes in what is new. The run may be an outline. */
void seen_update(seen_programs *seen, const run *r);
void seen_free(seen_programs *seen);

#endif
