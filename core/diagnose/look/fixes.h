/* Words the fix for a folder or a library that a step lacks, for the step's driver, compiler and shell. */
#ifndef CORE_DIAGNOSE_LOOK_FIXES_H
#define CORE_DIAGNOSE_LOOK_FIXES_H

#include "core/diagnose/look/places.h"

/* Appends a line of advice. */
void step_say(failed_step *step, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for a line that only says what was seen. */
void step_saw(failed_step *step, const char *format, ...) PRINTF_LIKE(2, 3);
/* For a sentence: from the folder in which the user started the build, if it is in there. */
const char *shown_path(const failed_step *step, const char *path);
/* Such as "x86" or "Windows on x64". */
const char *shown_platform(const failed_step *step, const binary_info *file);

/* `lead` starts the sentence, as "Add" does. */
void fix_include_folder(failed_step *step, const char *lead, const char *dir);
void fix_library_folder(failed_step *step, const char *lead, const char *dir);
void fix_link_library(failed_step *step, const char *lead, const char *path);

/* NULL unless a rule of the build makes a file whose path ends in one of the two names, and that file is not
 * there. Then it says how to have it made first, and returns its path. `makefiles` may have CMake's
 * build.make files among them. */
const char *fix_unmade_output(failed_step *step, slice name, slice other, const found_files *makefiles);
/* For a file that is where the step looked for it. False unless the build wrote it after the step began. */
bool fix_late_output(failed_step *step, const char *path);

/* "z" for libz.so, libz.a, libz.dll.a, z.lib and z.dll. */
slice library_stem(slice path);

#endif
