/* The subcommands, and what they share. Each returns its exit status. */
#ifndef TUI_COMMANDS_COMMANDS_H
#define TUI_COMMANDS_COMMANDS_H

#include "core/formats/json.h"
#include "core/run/run.h"
#include "tui/arguments.h"
#include "tui/dashboard.h"

enum { BAD_USAGE = 2 };

int32_t command_run(const arguments *given);
int32_t command_open(const arguments *given);
int32_t command_status(const arguments *given);
int32_t command_steps(const arguments *given);
int32_t command_log(const arguments *given);
int32_t command_runs(const arguments *given);
int32_t command_stop(const arguments *given);
int32_t command_wait(const arguments *given);
int32_t command_doctor(const arguments *given);
int32_t command_explain(const arguments *given);
int32_t command_report(const arguments *given);
int32_t command_export(const arguments *given);
int32_t command_trace(const arguments *given);
int32_t command_diff(const arguments *given);

/* output.c */
/* Prints one line of our own on stderr, with any control character in it made harmless. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
/* Says the error, frees it, and returns `status`. */
int32_t fail_with(buf *error, int32_t status);
/* Appends a line that is safe to print. */
void add_line(buf *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends each line of `text` after a prefix. */
void add_prefixed_lines(buf *out, const char *prefix, const char *text);
/* Says each line of `text`. */
void say_lines(const char *text);
/* Adds an array of the lines of `text`. */
void add_json_lines(cJSON *object, const char *key, const char *text);
/* Appends it indented and wrapped. A line that is indented already is a command or a picture, and stays
 * whole. */
void add_advice(buf *out, const char *advice, int32_t width);
/* These print and free our own text, or a build's bytes. They return the exit status. */
int32_t print_text(buf *text);
int32_t print_bytes(buf *bytes);
/* Prints and deletes the value, on one line. */
int32_t print_json_value(cJSON *value);

/* The run that the arguments name, read up to now. NULL after saying why not. */
run *open_named_run(const arguments *given);
/* If `r` was taken by default, names the others from its folder that are still running. */
void say_other_live_runs(const arguments *given, const run *r);

/* subject.c: the run, log file or with "-" stream that `name` gives. With `whole`, a stream is read to its
 * end, and a run that has ended is let settle. */
run *open_subject(const char *name, bool whole, buf *error);

/* open.c */
bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error);

/* status.c */
int32_t print_status_json(const run *r);
/* What is known without reading the journal. */
cJSON *status_outline(const run *r);

/* verdict.c */
/* "failed (exit 1) after 2m 03s, 120/183 steps" */
void verdict_add_summary(const run *r, buf *out);
/* Says the state of the run. `with_output` adds the lines that tell why it failed. */
void verdict_say(const run *r, bool with_output);
/* Says each warning and error, with its fix. */
void verdict_say_findings(const findings *found);
/* What `run` and `wait` exit with, once the build has ended. */
int32_t verdict_status(const run *r);

#endif
