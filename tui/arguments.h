/* The command line. Each option is declared once, with the commands that take it and its help. */
#ifndef TUI_ARGUMENTS_H
#define TUI_ARGUMENTS_H

#include "core/base/buf.h"

/* clang-format off */
#define OPTIONS(X) \
    X(PLAIN, "--plain", NULL, "run", "no dashboard: pass the output through unchanged") \
    X(DETACH, "--detach", NULL, "run", "print the run's id (--json: its status) and return") \
    X(NO_TAP, "--no-tap", NULL, "run", "load nothing into ninja; steps are then approximate") \
    X(LOG, "--log", "FILE", "run", "also write the build's output to FILE") \
    X(SOURCE, "--source", "DIR", "run doctor", "the source folder, if the one found is wrong") \
    X(BUILD_DIR, "--build-dir", "DIR", "run doctor", "the build folder, if the one found is wrong") \
    X(PROFILE, "--profile", "P", "run doctor", "native, xpu or triton, if the one found is wrong") \
    X(STRICT, "--strict", NULL, "run", "stop the build as soon as a check finds an error") \
    X(PIN, "--pin", "REV", "run", "start only if the source tree is clean and at REV") \
    X(REPORT, "--report", "FILE", "run", "also write a failure's report to FILE") \
    X(NOTIFY, "--notify", "CMD", "run", "run CMD at the first failure and at the end") \
    X(NOTIFY_WARNINGS, "--notify-warnings", NULL, "run", "also on a stall, low memory or disk, or a check's error") \
    X(ENV, "--env", "FILE", "doctor", "check the saved output of `set` or `env`, not this shell") \
    X(WHEEL, "--wheel", "FILE", "doctor", "check that a wheel's tag matches its modules") \
    X(NO_PROBES, "--no-probes", NULL, "doctor", "compile nothing") \
    X(SHELL, "--shell", "S", "doctor", "write fixes for bash, cmd or powershell") \
    X(WARNINGS, "--warnings", NULL, "explain", "also list the warnings, by flag and file") \
    X(OUTPUT, "-o", "FILE", "report export trace", "write to FILE") \
    X(SHORT, "--short", NULL, "report", "only a few lines, for a chat or a comment") \
    X(FORMAT, "--format", "F", "report", "md or html") \
    X(TEMPLATE, "--template", "T", "report", "generic, pytorch, torch-xpu-ops or triton") \
    X(INCLUDE_PATCH, "--include-patch", NULL, "report export", "add local changes and unpushed commits") \
    X(NO_REDACT, "--no-redact", NULL, "report export", "do not remove secrets, user names and host names") \
    X(PRUNE, "--prune", NULL, "runs", "remove the runs that are past the retention limits") \
    X(KEEP, "--keep", "N", "runs", "with --prune: keep only the N that ended last") \
    X(PICK, "--pick", NULL, "open", "choose from a list of past runs") \
    X(CLOSE, "--close", NULL, "run open", "leave the dashboard when the build ends") \
    X(THEME, "--theme", "T", "run open", "dark, light, high-contrast, monochrome, or your own") \
    X(ASCII, "--ascii", NULL, "run open", "draw with ASCII only") \
    X(JSON, "--json", NULL, "run status steps runs stop wait doctor explain diff", "print JSON") \
    X(STEP, "--step", "OUTPUT", "log", "print only the step that makes OUTPUT") \
    X(FOLLOW, "--follow", NULL, "log", "keep printing until the build or step ends")

typedef enum {
#define X(id, name, value, commands, help) OPTION_##id,
    OPTIONS(X)
#undef X
    OPTION_COUNT,
} option_id;
/* clang-format on */

typedef struct {
    const char *name;
    const char *value; /* what it takes, or NULL */
    const char *commands;
    const char *help;
} option_info;

extern const option_info option_table[OPTION_COUNT];

/* OPTION_COUNT if there is none of this name. */
size_t option_find(slice name);
bool option_is_for(const char *command, size_t option);

typedef struct {
    const char *options[OPTION_COUNT]; /* the value, or the name of a flag; NULL if not given */
    const char *const *operands;       /* ends in NULL */
    const char *run;                   /* the one operand of a command other than `run`, or NULL */
    const char *other_run;             /* the second, for `diff` */
    bool wants_help;
} arguments;

/* `words` follow the command's name and end in NULL. For `run`, the first operand ends the options. */
bool arguments_parse(arguments *parsed, const char *command, const char *const *words, buf *error);
void arguments_add_help(const char *command, buf *out);

#endif
