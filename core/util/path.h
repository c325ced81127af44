/* Paths as text. Both kinds of slash separate, since a run may come from another OS. */
#ifndef CORE_UTIL_PATH_H
#define CORE_UTIL_PATH_H

#include "core/util/buf.h"

bool path_is_absolute(slice path);
slice path_base(slice path);
/* The name that a program goes by: no folder, and no ".exe". */
slice path_program(slice path);
/* Whether `tail` is the whole path, or its last components. */
bool path_ends_with(slice path, slice tail);

/* `name` inside `dir`, or `name` alone if it is absolute. The caller frees it. */
char *path_join(const char *dir, const char *name);
/* Appends a path or another word, quoted if a POSIX shell would need that. */
void path_add_quoted(buf *out, slice word);

#endif
