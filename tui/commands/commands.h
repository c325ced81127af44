/* The subcommands, and what they share. Each returns its exit status. */
#ifndef TUI_COMMANDS_COMMANDS_H
#define TUI_COMMANDS_COMMANDS_H

#include "core/formats/json.h"
#include "tui/arguments.h"
#include "tui/dashboard.h"
#include "tui/temp.h"

enum { BAD_USAGE = 2 };

/* It has one of the two functions. The second is given the run that the arguments name, read up to now. */
typedef struct {
    const char *name;
    const char *operands;
    const char *help;
    int32_t (*main)(const arguments *given);
    int32_t (*main_on_run)(const arguments *given, run *r);
} subcommand;

/* table.c: `run` is first, and a nameless one last. */
extern const subcommand commands[];
const subcommand *find_command(const char *name);
/* The name that the user probably meant by an unknown word, or NULL. */
const char *guess_command(const char *word);

int32_t command_run(const arguments *given);
int32_t command_open(const arguments *given);
int32_t command_status(const arguments *given, run *r);
int32_t command_steps(const arguments *given, run *r);
int32_t command_log(const arguments *given, run *r);
int32_t command_runs(const arguments *given);
int32_t command_stop(const arguments *given);
int32_t command_wait(const arguments *given);
int32_t command_doctor(const arguments *given);
int32_t command_explain(const arguments *given);
int32_t command_report(const arguments *given);
int32_t command_export(const arguments *given, run *r);
int32_t command_trace(const arguments *given, run *r);
int32_t command_diff(const arguments *given);

/* complete.c. Its first argument is a colon and the word so far, since PowerShell drops an empty one. */
#define COMPLETE_COMMAND "__complete"
/* Prints what else the shell should offer ("none", "files", "folders", or "command N" when the build's
 * command starts after N of the words), and then the candidates, a line each. */
int32_t complete_main(slice partial, const char *const *earlier);

/* output.c */
/* Prints one line of our own on stderr, with any control character in it made harmless. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
/* The same, and returns BAD_USAGE. */
int32_t fail(const char *format, ...) PRINTF_LIKE(1, 2);
/* Says the error, frees it, and returns `status`. */
int32_t fail_with(buf *error, int32_t status);
/* Appends a line that is safe to print. */
void add_line(buf *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends each line of `text` after a prefix. */
void add_prefixed_lines(buf *out, const char *prefix, const char *text);
/* The same, with "fix: " after the first line's prefix and the others aligned to it. */
void add_fix_lines(buf *out, const char *prefix, const char *fix);
/* Says each line of `text`. */
void say_lines(const char *text);
/* Adds an array of the lines of `text`. */
void add_json_lines(cJSON *object, const char *key, const char *text);
/* Appends it wrapped, each row after `prefix`. An indented line is a command or a picture, and stays whole.
 */
void add_advice(buf *out, const char *prefix, const char *advice, int32_t width);
/* The exit status after a write to stdout. It says so if that failed. */
int32_t status_of_write(os_write_result result);
/* Prints and frees our own text, and returns the exit status. */
int32_t print_text(buf *text);
/* Prints the text if much has gathered. False if that failed. */
bool print_batch(buf *text);
/* Prints and deletes the value, on one line. */
int32_t print_json_value(cJSON *value);

/* The run, read up to now. NULL after saying why not. */
run *open_named_run(const char *name);
/* Lets the recorder and the inspector of a build that has ended catch up. */
void settle(run *r);
/* If `r` was taken by default, names the others from its folder that are still running. */
void say_other_live_runs(const arguments *given, const run *r);

/* subject.c: the run, log file or with "-" stream that `name` gives. With `whole`, a stream is read to its
 * end, and a run that has ended is let settle. */
run *open_subject(const char *name, bool whole, buf *error);
/* The same, but the caller says which log of an archive it is. */
run *open_subject_quietly(const char *name, bool whole, buf *error);

/* open.c */
bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error);

/* status.c */
int32_t print_status_json(const run *r);
/* What is known without reading the journal. */
cJSON *status_outline(const run *r);

/* verdict.c */
/* "failed (exit 1) after 2m 03s, 120/183 steps" */
const char *verdict_summary(const run *r);
/* Says the state of the run. `with_output` adds the lines that tell why it failed. */
void verdict_say(const run *r, bool with_output);
/* Says each warning and error, with its fix. `r` may be NULL. */
void verdict_say_findings(const findings *found, const run *r);

/* early_findings.c: beside the one plain build of this process, says at once what the checks are sure of. */
void early_findings_start(const char *dir);
void early_findings_finish(void);
bool early_findings_have_told(const finding *one);
/* What `run` and `wait` exit with, once the build has ended. */
int32_t verdict_status(const run *r);

#endif
