/* Looks for a program on a run's PATH, and in the folders where programs usually are. */
#ifndef CORE_DIAGNOSE_LOOK_PROGRAM_SEARCH_H
#define CORE_DIAGNOSE_LOOK_PROGRAM_SEARCH_H

#include "core/checks/programs/usual_places.h"
#include "core/checks/toolchain/gather.h"
#include "core/diagnose/look/look.h"

typedef struct {
    look *look;
    variables env;
    snapshot machine; /* only for finding files. Its memory holds the results. */
} program_search;

/* With the variables that the run's build tool got. */
void program_search_start(program_search *s, look *l, const run *r);
void program_search_free(program_search *s);

/* As the shell would find it, though it may not be executable. NULL if it is not there. */
const char *program_find(program_search *s, const char *name);

/* In a usual folder that is not on PATH. */
program_place program_find_elsewhere(program_search *s, const char *name);

/* The nearest first. */
typedef enum {
    PROGRAM_OTHER_ENDING,
    PROGRAM_OTHER_VERSION,
    PROGRAM_TYPO,
    PROGRAM_UNRELATED
} program_relation;

typedef struct {
    const char *name;
    program_relation relation;
} near_program;

/* In `dir`, or with NULL on PATH. */
near_program program_find_near(program_search *s, const char *dir, slice name);

#endif
