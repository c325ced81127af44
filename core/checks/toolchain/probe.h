/* Runs tools for the checks, and remembers their answers. */
#ifndef CORE_CHECKS_TOOLCHAIN_PROBE_H
#define CORE_CHECKS_TOOLCHAIN_PROBE_H

#include "core/base/map.h"
#include "core/checks/toolchain/snapshot.h"
#include "core/checks/toolchain/workspace.h"

enum { PROBE_LIMIT_SECONDS = 10 };

/* Starts zeroed, and then runs nothing. */
typedef struct {
    bool may_ask;
    bool may_compile;
    bool (*gives_up)(void *context); /* may be NULL */
    void *context;
    bool left_undone;          /* set whenever something was not run, or was given up */
    const char *scratch_error; /* why no temporary folder could be made */
    const char *processor;     /* its model, which is slow to learn */
    workspace *workspace;      /* NULL until something is run */
    uint32_t started;
    arena memory;
    map known;
    VEC(probe_result) results;
} prober;

typedef struct {
    const char *const *argv; /* starts with a full path */
    const char *source;      /* to be written as `file` first; NULL for a mere question */
    const char *file;
    const char *dir; /* NULL for a temporary folder, which all that compiles must have */
} probe_request;

/* The result lasts as long as the prober. */
probe_result probe_run(prober *p, const variables *env, probe_request request);
/* Removes the probes' folder, unless they left a server running: the build may have begun to use that. */
void prober_tidy(prober *p);
/* Also ends such a server, so it is called only when the build is over. */
void prober_free(prober *p);

#endif
