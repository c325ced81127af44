/* The variables that a run was started with, as far as they are safe to store. */
#ifndef CORE_RUN_ENVIRONMENT_H
#define CORE_RUN_ENVIRONMENT_H

#include "core/run/run.h"
#include "core/secrets/redact.h"

/* For the inspector: stores this process's variables, without their secrets. */
void environment_publish(run *r);
/* False for a run that has none stored. */
bool environment_of_run(const run *r, variables *env);

/* In the toolchain's document: the run's variables that its build files read, each with such a file. */
#define ENVIRONMENT_READ_KEY "variables_read"

/* Whether a variable concerns this run's build, and so belongs in its report, its export or a comparison. */
bool environment_concerns(const run *r, const char *name);
/* Whether a value keeps its variable out of those, although a build file reads it. It may be NULL. */
bool environment_looks_secret(const char *value);
/* The build file that reads it, or NULL. */
const char *environment_reader(const run *r, const char *name);
/* Whether it is known to affect native builds, whatever the project. */
bool environment_matters(const char *name);
/* Windows ignores the case of a name, and Python there passes every name on in this form. */
const char *environment_in_capitals(arena *memory, const char *name);
/* Whether it only tells one terminal or login from another. */
bool environment_is_of_terminal(const char *name);
/* The same, or it describes the user, the machine or a CI service. No build file makes it a setting. */
bool environment_is_everyday(const char *name);
/* Whether it names a job or a cache, or changes only what is printed. What is built stays the same. */
bool environment_is_idle(const char *name);

#endif
