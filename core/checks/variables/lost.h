/* The variables that a build's recent runs all had, and that the shell lacks now. */
#ifndef CORE_CHECKS_VARIABLES_LOST_H
#define CORE_CHECKS_VARIABLES_LOST_H

#include "core/base/variables.h"
#include "core/run/meta.h"

typedef struct {
    const char *name;
    const char *value;  /* the usual one; NULL for a secret */
    const char *reader; /* a build file, or NULL */
    size_t runs;        /* that had it */
} lost_variable;

/* Empty when zeroed. */
typedef struct lost_variables {
    arena memory;
    VEC(lost_variable) list;
    variables earlier; /* all those of the latest run that had one of them */
} lost_variables;

/* Compares with the earlier runs that did the same work. */
void lost_find_for_run(lost_variables *lost, const run_meta *meta, const variables *env);
/* Compares with the runs of the project in `dir`. `build_dir` narrows them, and may be NULL. */
void lost_find_for_project(lost_variables *lost, const char *dir, const char *build_dir,
                           const variables *env);
void lost_free(lost_variables *lost);

#endif
