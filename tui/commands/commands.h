/* The subcommands, and what they share. Each returns its exit status. */
#ifndef TUI_COMMANDS_COMMANDS_H
#define TUI_COMMANDS_COMMANDS_H

#include "core/run/run.h"
#include "tui/arguments.h"
#include "tui/dashboard.h"

#include <cJSON.h>

enum { BAD_USAGE = 2 };

int32_t command_run(const arguments *given);
int32_t command_open(const arguments *given);
int32_t command_status(const arguments *given);
int32_t command_steps(const arguments *given);
int32_t command_log(const arguments *given);
int32_t command_runs(const arguments *given);
int32_t command_stop(const arguments *given);
int32_t command_wait(const arguments *given);

/* output.c */
/* Prints one line of our own on stderr, with any control character in it made harmless. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
/* Says the error, frees it, and returns `status`. */
int32_t fail_with(buf *error, int32_t status);
/* Appends a line that is safe to print. */
void add_line(buf *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* These print and free our own text, or a build's bytes. They return the exit status. */
int32_t print_text(buf *text);
int32_t print_bytes(buf *bytes);
/* Appends and deletes the value. */
void json_print(cJSON *value, buf *out);
/* NULL, and a negative number, become null. Text goes in an array if `key` is NULL. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_count(cJSON *object, const char *key, int64_t count);

/* The run that the arguments name, read up to now. NULL after saying why not. */
run *open_named_run(const arguments *given);

/* open.c */
bool load_dashboard_options(const arguments *given, dashboard_options *options, buf *error);

/* status.c */
int32_t print_status_json(const run *r);

/* verdict.c */
/* "failed (exit 1) after 2m 03s, 120/183 steps" */
void verdict_add_summary(const run *r, buf *out);
/* Says how the run stands. `with_output` adds the lines that tell why it failed. */
void verdict_say(const run *r, bool with_output);

#endif
