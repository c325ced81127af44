/* What gather_asked.c and gather_unseen.c share. */
#ifndef CORE_CHECKS_ASKED_ASKING_H
#define CORE_CHECKS_ASKED_ASKING_H

#include "core/checks/toolchain/gather.h"

typedef struct {
    snapshot *s;
    const variables *env;
    const char *source; /* the project's folder; may be NULL */
    slice project;      /* its main CMake files */
    buf unseen;         /* presets, scripts and the like, which may give -D options that outrank a variable */
    bool is_opaque;     /* something has probably given a build type and a generator */
    bool has_own_variables; /* a preset, or a program that could not be read, may have set anything */
    slice forwarder;        /* the code that passes variables on to CMake */
} asking;

const char *asking_configured(asking *a, const char *name);
/* NULL if it is unset, empty or a secret. */
const char *asking_variable(asking *a, const char *name);

/* As a whole word, or after -D. */
bool text_has_name(slice text, const char *name);
/* The text files in `dir` that match any of the patterns, one after another. */
slice read_matching_files(snapshot *s, const char *dir, const char *patterns);
void asking_read_unseen(asking *a);
/* Whether the project's files may give the entry its value, whatever was asked for. */
bool asking_is_forced(asking *a, const asked_setting *one);

#endif
