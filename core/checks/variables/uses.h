/* Which variables the text of a build file reads. Nothing is evaluated, so a branch that is not taken counts
 * too. */
#ifndef CORE_CHECKS_VARIABLES_USES_H
#define CORE_CHECKS_VARIABLES_USES_H

#include "core/base/variables.h"

typedef enum {
    SYNTAX_NONE,
    SYNTAX_CMAKE,
    SYNTAX_PRESETS,
    SYNTAX_MESON,
    SYNTAX_MAKE,
    SYNTAX_NINJA,
    SYNTAX_MSBUILD,
    SYNTAX_PYTHON,
    SYNTAX_RUST,
    SYNTAX_TOML,
    SYNTAX_SHELL,
    SYNTAX_BATCH,
    SYNTAX_POWERSHELL,
    SYNTAX_COMMAND, /* the user's own, which may hold a line for any shell */
    SYNTAX_COUNT,
} file_syntax;

/* Zeroed but for `set`. */
typedef struct {
    const variables *set; /* only these are looked for */
    variables read;       /* those found, each with the first file that reads it */
    /* A helper in one file may read the variable that a call in another names. */
    variables helpers;
    variables calls; /* "helper VARIABLE", with the file */
    variables prefixes;
} variable_uses;

/* Appends the text without its comments. */
void uses_add_code(buf *code, file_syntax syntax, slice text);
/* `file` is only a label. */
void uses_find(variable_uses *uses, file_syntax syntax, slice code, const char *file);
/* Adds to `read` what only several files together show. */
void uses_conclude(variable_uses *uses);
void uses_free(variable_uses *uses);

#endif
