/* What a ninja command line asks for. */
#ifndef CORE_TOOLS_INVOCATION_H
#define CORE_TOOLS_INVOCATION_H

#include "core/base/mem.h"
#include "core/base/slice.h"

typedef struct {
    const char *dir;      /* -C, or NULL */
    const char *file;     /* -f, or "build.ninja" */
    const char *jobs;     /* -j, or NULL */
    const char *failures; /* -k, or NULL */
    bool builds;          /* false for a tool, a dry run, --version and --help */
    VEC(const char *) targets;
} invocation;

/* `arguments` holds the program and its arguments, each ending in NUL. The result points into it. */
invocation invocation_parse(slice arguments);
void invocation_free(invocation *call);

#endif
