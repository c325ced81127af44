/* What `doctor` was asked to check. */
#ifndef CORE_CHECKS_REQUEST_H
#define CORE_CHECKS_REQUEST_H

#include "core/base/variables.h"
#include "core/text/shell.h"

/* Each pointer but `env` may be NULL. */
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

#endif
