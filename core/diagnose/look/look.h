/* Looks at the machine, to settle what a log can only suggest. The inspector takes them when a build fails,
 * and stores what they saw with the run, so every later reader gives the same answer. They only read, stay
 * off the network, and do a second of work at most. */
#ifndef CORE_DIAGNOSE_LOOK_LOOK_H
#define CORE_DIAGNOSE_LOOK_LOOK_H

#include "core/diagnose/diagnose.h"
#include "core/platform/work_clock.h"
#include "core/text/shell.h"

/* The `place` of the cause of a command that could not be started. */
#define PLACE_OF_START "start"

/* Where in the advice a look's lines go. */
typedef enum { LOOK_FIRST, LOOK_LAST } look_position;

/* What the look at the changes tells the later ones. */
typedef struct {
    VEC(const char *)
    lost_folders;    /* a variable or a flag named them when the step passed, and no longer does */
    bool is_deleted; /* the project had the missing file then */
} look_clues;

/* What one look is given, and what it saw. */
typedef struct {
    const run *run;
    const cause *cause;
    const char *dir; /* in which the failed command ran */
    shell_kind shell;
    int64_t deadline_ms; /* by work_clock_ms */
    arena *memory;
    look_clues *clues;

    buf facts;          /* names, each with a space after it. A rule asks for one as "seen NAME". */
    buf advice;         /* whole lines. One that starts with two spaces is a command. */
    buf observed;       /* those of its sentences that only say what was seen, one a line */
    cJSON *last_pass;   /* when the step last passed, and what has changed since; or NULL */
    const char *reason; /* a certain one that says more than the tool's message, or NULL */
    bool settles;       /* guesses and general advice are no longer needed */
} look;

typedef struct {
    const char *missing_kinds; /* it is taken if one of these is missing; NULL for every failure */
    const char *facts;         /* all that it can see */
    look_position position;
    void (*take)(look *l);
} look_kind;

extern const look_kind machine_look;
extern const look_kind target_look;
extern const look_kind program_look;
extern const look_kind changes_look;
extern const look_kind header_look;
extern const look_kind library_look;
extern const look_kind symbol_look;

void look_add_fact(look *l, const char *name);
/* Appends to the advice a sentence that only says what was seen. A report has these, and no other advice. */
void look_state(look *l, const char *format, ...) PRINTF_LIKE(2, 3);
bool look_is_late(const look *l);
/* As words_include, but case counts: -g is not -G. */
bool words_include_exact(const char *words, slice word);

/* For the inspector. */
void looks_take(run *r, const cause *root);

/* These read what is stored. There is nothing for a saved log, or for a cause other than the root. */
bool looks_are_about(const run *r, const cause *c);
bool looks_have_fact(const run *r, const cause *c, slice name);
bool looks_have_settled(const run *r, const cause *c);
const char *looks_reason(const run *r, const cause *c);
void looks_add_advice(const run *r, const cause *c, look_position position, buf *out);
void looks_add_observed(const run *r, const cause *c, buf *out);
/* An object as docs/reference/run-format.md has it, or NULL. */
const cJSON *looks_last_pass(const run *r, const cause *c);
/* Whether any look has this among its facts. */
bool looks_can_see(slice fact);

#endif
