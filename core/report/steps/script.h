/* Commands for someone else's machine. The reporter's tree, build folder and home become the reader's own,
 * and all is redacted before it is quoted, so that the quoting holds. */
#ifndef CORE_REPORT_STEPS_SCRIPT_H
#define CORE_REPORT_STEPS_SCRIPT_H

#include "core/report/document.h"
#include "core/text/shell.h"

/* The reader's empty folder stands for `top`, which holds the tree and every folder that the build used. */
typedef struct {
    document *doc; /* it owns the texts that are returned */
    shell_kind shell;
    bool is_windows;
    const char *tree;      /* NULL if nothing is cloned, and folders stay where they were */
    const char *build_dir; /* or NULL */
    const cJSON *links;    /* see links.h; or NULL */
    slice top;
    const char *here;          /* the reporter's folder that the commands have reached; NULL at the top */
    VEC(const char *) written; /* the reporter's files that the commands have made again */
    bool uses_top;
    buf text;
} script;

/* The one path that the steps use for a file or folder of the reporter's. */
const char *script_resolve(const script *s, const char *path);
/* Sets `top`, and resolves `tree` and `build_dir`. `cwd` is where the build was started. */
void script_place(script *s, const char *cwd);

/* These give one argument, quoted. The second takes one of the reporter's folders, relative to `here`. */
const char *script_word(script *s, const char *word);
const char *script_folder(script *s, const char *dir);

/* These add a command. The first takes our own words and those arguments. */
void script_line(script *s, const char *format, ...) PRINTF_LIKE(2, 3);
/* A line that cmd.exe was given to run. */
void script_cmd_line(script *s, const char *line);
void script_set(script *s, const char *name, const char *value);
void script_make_dir(script *s, const char *dir);
/* Later words that name the file lead to the copy. It needs a `tree`. */
void script_write_file(script *s, const char *path, slice text);
void script_cd(script *s, const char *dir);

/* All the commands. It frees what the script holds. */
slice script_finish(script *s);

#endif
