/* Splits a line of a build into its simple commands, and tells how much the line depends on each. */
#ifndef CORE_TOOLS_SHELL_LINE_H
#define CORE_TOOLS_SHELL_LINE_H

#include "core/base/arena.h"

/* On Windows ninja uses no shell, so a line there is one command until it starts cmd.exe. */
typedef enum { SYNTAX_SH, SYNTAX_CMD, SYNTAX_NO_SHELL } line_syntax;

typedef enum {
    NEED_MAYBE,    /* it runs on a condition, or the line is ready for its failure */
    NEED_RUNS,     /* it runs, but the line goes on if it fails */
    NEED_REQUIRED, /* the line fails with it */
} command_need;

typedef struct {
    const char *const *argv; /* without quotes and redirections; ends in NULL. Nothing is expanded. */
    const slice *written;    /* each word as the line has it */
    command_need need;
    uint32_t group; /* numbers the brackets around it; zero outside any */
} simple_command;

typedef struct {
    void (*take)(void *context, const simple_command *command);
    void *context;
} command_sink;

/* No command gets more than `need`. The text may have several lines. What follows a construct that is not
 * understood, such as `case`, is left out. */
void shell_line_walk(slice text, line_syntax syntax, command_need need, command_sink sink);

/* The text of `sh -c TEXT`, `bash -ec TEXT` and the like; else NULL. */
const char *shell_inline_text(const char *const *argv);
/* The simple commands of that text, or of `cmd /c WORDS`, in a list that ends in NULL. NULL for any other
 * command. */
const char *const *const *shell_inline_commands(arena *memory, const char *const *argv);

#endif
