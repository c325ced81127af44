/* The command line. Each option is declared once, with the commands that take it and its help. */
#ifndef TUI_ARGUMENTS_H
#define TUI_ARGUMENTS_H

#include "core/util/buf.h"

/* clang-format off */
#define OPTIONS(X) \
    X(PLAIN, "--plain", NULL, "run", "no dashboard: pass the output through unchanged") \
    X(DETACH, "--detach", NULL, "run", "print the run's id and return; the build goes on") \
    X(NO_TAP, "--no-tap", NULL, "run", "load nothing into ninja; steps are then approximate") \
    X(LOG, "--log", "FILE", "run", "also write the build's output to FILE") \
    X(SOURCE, "--source", "DIR", "run", "the source folder, if the one found is wrong") \
    X(BUILD_DIR, "--build-dir", "DIR", "run", "the build folder, if the one found is wrong") \
    X(CLOSE, "--close", NULL, "run open", "leave the dashboard when the build ends") \
    X(THEME, "--theme", "T", "run open", "dark, light, high-contrast, monochrome, or your own") \
    X(ASCII, "--ascii", NULL, "run open", "draw with ASCII only") \
    X(JSON, "--json", NULL, "run status steps runs stop wait", "print JSON (run: with --detach)") \
    X(STEP, "--step", "OUTPUT", "log", "only the step that makes OUTPUT") \
    X(FOLLOW, "--follow", NULL, "log", "go on printing until the build or step ends")

typedef enum {
#define X(id, name, value, commands, help) OPTION_##id,
    OPTIONS(X)
#undef X
    OPTION_COUNT,
} option_id;
/* clang-format on */

typedef struct {
    const char *options[OPTION_COUNT]; /* the value, or the name of a flag; NULL if not given */
    const char *const *operands;       /* ends in NULL */
    const char *run;                   /* the one operand of a command other than `run`, or NULL */
    bool wants_help;
} arguments;

/* `words` follow the command's name and end in NULL. For `run`, the first operand ends the options. */
bool arguments_parse(arguments *parsed, const char *command, const char *const *words, buf *error);
void arguments_add_help(const char *command, buf *out);

#endif
