/* The rules that a makefile or a depfile spells out. Functions, patterns and conditions are not evaluated, so
 * a rule may be missing, and one from a branch that make skips may be there. */
#ifndef CORE_GRAPH_MAKEFILE_H
#define CORE_GRAPH_MAKEFILE_H

#include "core/base/variables.h"

typedef struct {
    const char *target;
    const char *prerequisites; /* one a line */
} makefile_rule;

/* Empty when zeroed. It takes in a few megabytes at most. */
typedef struct {
    arena memory;
    VEC(makefile_rule) rules;
    VEC(const char *) files;    /* that were read */
    VEC(const char *) includes; /* of each statement, a name a line */
    variables values;
    variables doubtful; /* the names that were set under a condition, or by "?=" */
    size_t open_conditions;
    size_t spent_bytes;
    size_t file_count;
} makefile;

/* These add to what was read before. */
void makefile_parse(makefile *m, slice text);
bool makefile_read(makefile *m, const char *dir, const char *name);
/* Reads what a make with these arguments would read in `dir`, included files too. */
void makefile_read_for_command(makefile *m, const char *dir, const char *const *argv);
/* NULL if it is not set, or if only make can tell. */
const char *makefile_value(makefile *m, const char *name);
void makefile_free(makefile *m);

/* Appends one file's name, and reads over the separator after it. Returns whether that ends the rule. */
bool makefile_take_word(slice *text, buf *path);

#endif
