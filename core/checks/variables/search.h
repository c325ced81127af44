/* Finds a run's build files, and which of its variables they read. It starts from the command and the folders
 * that the run has shown, and follows what each file names. It never walks the whole tree. */
#ifndef CORE_CHECKS_VARIABLES_SEARCH_H
#define CORE_CHECKS_VARIABLES_SEARCH_H

#include "core/checks/variables/uses.h"
#include "core/run/run.h"

typedef struct {
    const char *path;
    const char *top; /* the folder of the file that the search entered this build system by */
    file_syntax syntax;
    uint32_t depth; /* how many scripts lead here */
} build_file;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    variables set; /* the run's, without the session's own */
    variable_uses uses;
    VEC(build_file) files;
    size_t files_read;
    size_t bytes_read;
    map tried;                     /* paths and lists, by their hashes */
    map entries;                   /* of the folders that were listed, likewise */
    VEC(const char *) module_dirs; /* CMAKE_MODULE_PATH */
    const char *cwd;
} variable_search;

/* Reads the files that are new since the last call. Returns whether they read any more variables. */
bool variable_search_update(variable_search *s, const run *r, const variables *launched);
/* Adds the answer to the toolchain's document, where environment_concerns finds it. */
void variable_search_to_json(const variable_search *s, cJSON *document);
void variable_search_free(variable_search *s);

#endif
