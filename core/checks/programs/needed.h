/* The programs that a build folder's steps will start, from ninja's manifest or CMake's makefiles. */
#ifndef CORE_CHECKS_PROGRAMS_NEEDED_H
#define CORE_CHECKS_PROGRAMS_NEEDED_H

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/checks/programs/uses.h"
#include "core/tools/invocation.h"

/* What commands may do besides making their declared outputs. */
typedef enum {
    EFFECT_WRITES = 1 << 0,   /* any file of the project: it is a script or an unknown program */
    EFFECT_INSTALLS = 1 << 1, /* or downloads, into any folder */
    EFFECT_PACKAGES = 1 << 2, /* a package manager does so, into a folder of PATH */
} step_effect;

typedef struct {
    program_use use; /* without its arguments */
    source_kind compiles;
    const char *flags;   /* of its first command, as use_choosing_flags gives them */
    uint32_t step_count; /* of the steps that the targets need, up to date or not */
    /* The rest is of the first step that will surely run it. */
    const char *step; /* NULL if there is none */
    uint32_t step_number;
    uint32_t effects_before;
} needed_program;

/* Empty when zeroed. */
typedef struct {
    const char *dir; /* NULL if nothing was read */
    arena memory;
    VEC(needed_program) list;
    index_list order; /* of those that have a step, the earliest first */
    map made_names;   /* of the files that steps write */
    uint32_t steps_to_run;
    bool is_regenerated; /* the build tool first checks whether to write the manifest again */
    bool is_out_of_date; /* and it will */
    bool has_sycl;

    /* By step, for needed_steps_before. */
    index_list first_dependency;
    index_list dependencies;
    VEC(bool) will_run;
} needed_programs;

/* `n` must be empty. They leave it so if the folder has no such files, or they cannot be read. */
void needed_read_ninja(needed_programs *n, const char *dir, const invocation *call);
/* `argv` is make's command, or empty. */
void needed_read_make(needed_programs *n, const char *dir, const char *const *argv);
void needed_free(needed_programs *n);

/* Whether a step writes a file of that name, in any folder. */
bool needed_is_made(const needed_programs *n, const char *program);
/* How many steps must end before the program's first one can start. */
uint32_t needed_steps_before(const needed_programs *n, const needed_program *program);

#endif
