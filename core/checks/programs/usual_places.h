/* Looks for a program in the folders where programs usually are. */
#ifndef CORE_CHECKS_PROGRAMS_USUAL_PLACES_H
#define CORE_CHECKS_PROGRAMS_USUAL_PLACES_H

#include "core/checks/toolchain/snapshot.h"

bool program_is_runnable(const char *path);

typedef struct {
    const char *path;  /* NULL if none was found */
    const char *setup; /* a script that puts it on PATH with all that it needs, or NULL */
} program_place;

typedef struct {
    const char *name;
    const char *cwd;                /* where the user's command ran */
    bool (*is_late)(void *context); /* may be NULL */
    void *context;
} place_request;

program_place usual_places_find(snapshot *s, const place_request *request);

#endif
