/* The command that failed: finding it, and making a long one readable. */
#ifndef CORE_REPORT_COMMAND_H
#define CORE_REPORT_COMMAND_H

#include "core/diagnose/diagnose.h"

/* failed_command.c */
/* From the name of its compiler or linker, without the folder, to the end. Empty if it runs neither. */
slice command_from_compiler(slice command);
/* Whether a line of a log is the command of a compiler or a linker. */
bool command_is_echoed(slice line);
/* That of the root's step, else the one that the log shows before the error. `root` may be NULL. */
slice command_that_failed(arena *memory, const run *r, const cause *root, uint32_t step);

/* short_command.c. Remove the secrets first. */
/* Counts take the place of include paths, defines, objects and libraries, except those that `error` names.
 * `missing_kind` is a cause's, or NULL. */
void command_add_shortened(buf *out, slice command, slice error, const char *missing_kind);
/* Only the program, the source and the output. */
void command_add_outline(buf *out, slice command);

#endif
