/* Reads an environment that someone saved: the output of cmd's `set`, of `env`, `export -p` or bash's `set`,
 * or of PowerShell's `Get-ChildItem env:` as a table or a list. */
#ifndef CORE_CHECKS_TOOLCHAIN_SAVED_H
#define CORE_CHECKS_TOOLCHAIN_SAVED_H

#include "core/base/variables.h"
#include "core/text/shell.h"

enum { SAVED_MOST_BYTES = 4 * 1024 * 1024, SAVED_MOST_VARIABLES = 5000 };

/* Empty when zeroed. */
typedef struct {
    variables env; /* ignores case if it is from Windows */
    variables cut; /* those whose values are not whole; `env` has them without PowerShell's ellipsis */
    shell_kind shell;
    buf notice; /* for the user, if the encoding had to be guessed or lines had to be joined */
} saved_environment;

bool saved_parse(slice bytes, saved_environment *saved, buf *error);
/* "-" is the standard input. */
bool saved_load(const char *path, saved_environment *saved, buf *error);
void saved_free(saved_environment *saved);

#endif
