/* What a log says of the project that it builds, as opposed to its dependencies. */
#ifndef CORE_REPORT_VERSIONS_LOG_VERSIONS_H
#define CORE_REPORT_VERSIONS_LOG_VERSIONS_H

#include "core/base/variables.h"

/* Empty when zeroed. */
typedef struct {
    const char *name; /* both are NULL if the log does not tell */
    const char *version;
    bool is_isolated;   /* its build requirements were installed in an environment of their own */
    variables packages; /* that built it */
    variables facts;    /* "Meson", and from PyTorch's summary "Build type", "CUDA", "cuDNN" and "ROCM" */
} log_versions;

/* `text` is plain. `own_name` is the project's, or NULL if only the log can tell which that is. */
void log_versions_read(log_versions *found, slice text, const char *own_name);
void log_versions_free(log_versions *found);

#endif
