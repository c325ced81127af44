/* The variables that a run was started with, as far as they are safe to store. */
#ifndef CORE_RUN_ENVIRONMENT_H
#define CORE_RUN_ENVIRONMENT_H

#include "core/run/run.h"
#include "core/secrets/redact.h"

/* For the inspector: stores this process's variables, without their secrets. */
void environment_publish(run *r);
/* False for a run that has none stored. */
bool environment_of_run(const run *r, variables *env);
/* Whether a variable can affect a native build, and so belongs in a report or a comparison. */
bool environment_matters(const char *name);

#endif
