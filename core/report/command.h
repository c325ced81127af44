/* The command that failed: finding it, and making a long one readable. */
#ifndef CORE_REPORT_COMMAND_H
#define CORE_REPORT_COMMAND_H

#include "core/diagnose/diagnose.h"
#include "core/secrets/redact.h"

/* failed_command.c */
/* From the name of its compiler or linker, without the folder, to the end. Empty if it runs neither. */
slice command_from_compiler(slice command);
/* Whether a line of a log is the command of a compiler or a linker. */
bool command_is_echoed(slice line);
/* That of the root's step, else the one that the log shows before the error. `root` may be NULL. */
slice command_that_failed(arena *memory, const run *r, const cause *root, uint32_t step);

/* cmake_recipe.c: the command of the first step that failed in CMake's makefiles, from the build folder. */
slice cmake_recipe_find(arena *memory, const char *dir, slice text, slice *step);
void cmake_recipe_to_json(const run *r, const secret_context *secrets, cJSON *document_json);
/* Empty unless that was stored, and is of this step. `step_name` may be NULL. */
slice cmake_recipe_of(const run *r, const char *step_name);

/* short_command.c. Remove the secrets first. */
/* Counts take the place of include paths, defines, objects and libraries, except those that `error` names.
 * `missing_kind` is a cause's, or NULL. */
void command_add_shortened(buf *out, slice command, slice error, const char *missing_kind);
/* Only the program, the source and the output. */
void command_add_outline(buf *out, slice command);

#endif
