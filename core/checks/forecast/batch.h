/* Gets a batch file's overlong line past cmd.exe, through a response file. */
#ifndef CORE_CHECKS_FORECAST_BATCH_H
#define CORE_CHECKS_FORECAST_BATCH_H

#include "core/text/shell.h"

enum { BATCH_LINE_LIMIT = 8191, BATCH_FILE_LIMIT = 64 * 1024 * 1024 };

/* The characters in a line of a batch file, counted from 1; with zero, in its longest. -1 if it cannot be
 * read. */
int64_t batch_line_length(const char *batch_path, int64_t line);

/* If `program` and `arguments` are `cmake -E env`, takes all that precedes the command which it runs. */
bool batch_take_cmake_env(slice program, slice *arguments);

typedef struct {
    const char *batch_path;
    int64_t line;        /* zero for every overlong line */
    const char *out_dir; /* where the response file and the new batch file are written */
    const char *resume;  /* the command that goes on with the build */
    shell_kind shell;
} batch_request;

/* Writes both files, and appends the commands that put them in place and resume, with the warning that
 * regenerating undoes it. It changes nothing in the build folder. */
bool batch_write_remedy(const batch_request *request, buf *advice);

#endif
