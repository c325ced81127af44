/* The part of make's syntax in which compilers list the headers that they read. */
#ifndef CORE_GRAPH_DEPFILE_H
#define CORE_GRAPH_DEPFILE_H

#include "core/base/buf.h"

typedef struct {
    slice rest;
    bool is_past_colon; /* of the current rule */
} depfile_reader;

/* Replaces `path` with the next one that the file names. False at the end. */
bool depfile_next(depfile_reader *reader, buf *path, bool *is_input);

#endif
