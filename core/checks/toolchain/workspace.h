/* Where probes run, so that they never affect a build: a folder, an environment and a group of
 * processes of their own. */
#ifndef CORE_CHECKS_TOOLCHAIN_WORKSPACE_H
#define CORE_CHECKS_TOOLCHAIN_WORKSPACE_H

#include "core/platform/platform.h"

typedef struct {
    char *dir; /* NULL if no temporary folder could be made */
    char *mark;
    os_group *processes;
    int32_t sccache_port;
} workspace;

/* `error` says why it has no folder. */
workspace *workspace_new(buf *error);
/* Ends what the probes left running, and removes what they wrote. */
void workspace_free(workspace *w);
bool workspace_has_processes(const workspace *w);

/* Fills `copy` with the environment in which a probe stands in for a command that has `env`. */
void workspace_environment(const workspace *w, const variables *env, variables *copy);
/* False for a script that would reach the user's own sccache whatever its environment. */
bool workspace_can_hold(const char *program);

#endif
