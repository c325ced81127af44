/* Paths as text. Both kinds of slash separate, since a run may come from another OS. */
#ifndef CORE_BASE_PATH_H
#define CORE_BASE_PATH_H

#include "core/base/buf.h"

static inline bool path_is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* As "C:/" does. */
bool path_starts_with_drive(slice path);
bool path_is_absolute(slice path);
slice path_base(slice path);
/* All that precedes the base, with its last slash. Empty for a bare name. */
slice path_folder(slice path);
/* The name that a program goes by: no folder, and no ".exe". */
slice path_program(slice path);
/* Whether `tail` is the whole path, or its last components. */
bool path_ends_with(slice path, slice tail);

/* `name` inside `dir`, or `name` alone if it is absolute. The caller frees it. */
char *path_join(const char *dir, const char *name);
/* Appends it with a slash for each backslash. */
void path_add_with_slashes(buf *out, slice path);
/* Appends a path or another word, quoted if a POSIX shell would need that. */
void path_add_quoted(buf *out, slice word);
/* The same, always quoted. */
void path_add_single_quoted(buf *out, slice word);
/* Appends it in quotes for a Windows program's C runtime. `for_cmd` if cmd.exe reads the line first. */
void path_add_double_quoted(buf *out, slice word, bool for_cmd);

#endif
