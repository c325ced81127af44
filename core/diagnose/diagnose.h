/* Names the cause of a failure, from a run or a saved log. */
#ifndef CORE_DIAGNOSE_DIAGNOSE_H
#define CORE_DIAGNOSE_DIAGNOSE_H

#include "core/run/run.h"

typedef struct {
    const char *id;       /* the rule's; "unknown" if none matched */
    const char *title;    /* the headline: a certain reason, or else the tool's own message */
    const char *reason;   /* of the best hypothesis, certain or not; NULL if the message says it all */
    const char *advice;   /* lines; empty if there is none worth giving */
    const char *commands; /* of the advice, ready to paste; or NULL */
    const char *evidence; /* the root line's text */
    const char *context;  /* the lines around it, without colours or wrappers' prefixes */
    int64_t line;         /* in the log, from 1; UNKNOWN if the evidence is not there */
    int64_t offset;       /* of that line in the build's output; UNKNOWN if it is not there */
    uint32_t step;        /* or NO_INDEX */
    int64_t step_offset;  /* of the line in that step's output, or UNKNOWN */
    int64_t count;        /* of times that it was reported */
    bool is_inferred;     /* the reason is a guess, or the choice of this line is */
    bool is_title_inferred;
    const char *place; /* where the line is in the record, as a key; NULL for a cause that has no line */
    /* NULL, or UNKNOWN, where the log does not say. */
    const char *file;
    int64_t file_line;
    const char *command;
    const char *command_dir;
    const char *step_name;
    int64_t step_place; /* 7431, in 7431/7561 */
    int64_t step_total;
    int64_t file_column;
    const char *severity; /* "error", "warning" or "note" */
    const char *code;     /* "C1083", "-Wshadow", "KeyError" */
    const char *message;  /* the evidence without its place, severity and code */
    const char *notes;    /* lines */
    const char *chain;    /* lines: the includes, instantiations or calls that led there */
    const char *own_file; /* the project's own place that led to the error; often `file` itself */
    int64_t own_line;
    const char *missing_kind; /* of what the message says is missing: "header", "symbol" */
    const char *missing;      /* its name */
    const char *observed;     /* the lines of the advice that only say what was seen; or NULL */
} cause;

/* The warnings of one flag or code in one file. */
typedef struct {
    const char *flag;
    const char *file;
    const char *message; /* of the first, as are the rest */
    int64_t file_line;
    int64_t offset; /* in the build's output */
    int64_t count;
    int64_t flag_count; /* in all files */
} warning_group;

/* Empty when zeroed. */
typedef struct {
    arena memory;
    VEC(cause) causes;           /* the root first; none for a clean build */
    VEC(warning_group) warnings; /* by flag, the most frequent first */
    int64_t last_error_line;     /* in the output, even if it is no cause; or zero */
    bool shows_success;          /* the output ends with a tool's word that it succeeded */
} diagnosis;

/* Reads a run's output a part at a time, so that it can follow a live one. */
typedef struct diagnoser diagnoser;

/* Never NULL. A fault in one of the user's rule files is appended to `error`, and that file is left out. */
diagnoser *diagnoser_new(bool with_warnings, buf *error);
void diagnoser_free(diagnoser *reader);
/* Prepares it for another run, without loading the rules again. */
void diagnoser_restart(diagnoser *reader);
/* Reads for a few milliseconds at most. True while there is more. */
bool diagnoser_read(diagnoser *reader, const run *r);
/* Replaces `found` with what the run says so far. */
void diagnoser_conclude(diagnoser *reader, const run *r, diagnosis *found);

/* All of that at once; the second without the warnings. */
void diagnose_all(const run *r, bool with_warnings, diagnosis *found, buf *error);
void diagnose_run(const run *r, diagnosis *found, buf *error);
void diagnosis_free(diagnosis *found);

/* What to do about a program that did not start, if its name is written for a shell to read; else NULL. */
const char *diagnose_missing_shell(slice program);

/* Opens the log of an archive that failed; the run's `archive` says which. Takes over the regular `file`. */
run *log_archive_open(os_file file, const char *name, buf *error);

#endif
