/* The parts of the search. files.c keeps the list of files to read, and references.c adds what a text names.
 */
#ifndef CORE_CHECKS_VARIABLES_FILES_H
#define CORE_CHECKS_VARIABLES_FILES_H

#include "core/checks/variables/search.h"

enum { LONGEST_PATH = 260, DEEPEST_SCRIPT = 5 };

/* A set of build systems. */
enum {
    WITH_CMAKE = 1 << 0,
    WITH_PRESETS = 1 << 1,
    WITH_MESON = 1 << 2,
    WITH_MAKE = 1 << 3,
    WITH_PYTHON = 1 << 4,
    WITH_CARGO = 1 << 5,
    WITH_SCONS = 1 << 6,
    WITH_NINJA = 1 << 7,
    WITH_FOLDER = 1 << 8, /* whichever has configured it */
};

/* What a path is tried for. A set of build systems may be added to the last. */
enum { FOR_FILE, FOR_LISTING, FOR_MODULES, FOR_SYSTEMS };

file_syntax syntax_of_name(slice path);
/* True only the first time. */
bool files_is_new(variable_search *s, slice text, uint64_t purpose);
/* Without "." and "..", so that a file has one name however it was reached. */
const char *files_path(variable_search *s, const char *dir, slice name);
/* Whether the folder has the first part of `name`. One listing saves asking the disk about every word. */
bool files_may_have(variable_search *s, const char *dir, slice name);
bool files_is_here(const char *path, bool as_dir);

/* With no syntax, it is added only if it starts as a script does. */
void files_add(variable_search *s, build_file file);
/* Adds the files that these build systems read in a folder without being told. */
void files_add_usual(variable_search *s, const char *dir, uint32_t systems, const build_file *from);
/* The same for a folder that may be a build folder, and then leads to its sources. */
void files_add_folder(variable_search *s, const char *dir, uint32_t systems, const build_file *from);

void references_follow(variable_search *s, const build_file *file, slice code);
/* `line` is all of `argv` as one text. */
void references_follow_command(variable_search *s, const char *const *argv, slice line);

#endif
