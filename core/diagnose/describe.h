/* Turns a marked line into a cause: its fields, its step, and advice. */
#ifndef CORE_DIAGNOSE_DESCRIBE_H
#define CORE_DIAGNOSE_DESCRIBE_H

#include "core/diagnose/diagnose.h"
#include "core/diagnose/marks.h"

/* What is known about a marked line. Its owner sets the first seven fields, and frees `scratch`. */
typedef struct {
    const run *run;
    rule_set *rules;
    const log_text *log;
    const mark *mark;
    arena *memory;       /* for the cause's strings */
    bool is_secondary;   /* less is read for a cause that is not the root */
    const char *command; /* of the failed step, or NULL; for the rule's conditions */
    arena scratch;
    slice texts[SCOPE_COUNT];
    rule_match match;      /* the mark's, or one that replaces it */
    rule_variant *variant; /* NULL without a rule */
    bool is_windows;
    shell_kind shell;
} cause_context;

/* All fields say "not known". */
cause cause_unknown(void);
/* Fills in all but the title and the advice, and the step where the log does not name it. */
cause describe(cause_context *context);

/* advice.c: gives the cause its id, title and advice. */
void advise(cause_context *context, cause *c);
/* What a pattern of the rule or of its case captured; empty if none did. */
slice advice_capture(const cause_context *context, const char *name);
/* The first run of indented lines, without the indent. NULL if there is none. */
const char *advice_commands(arena *memory, slice advice);

/* lost_character.c: appends what is known about a path that is missing. True if a too long line of a batch
 * file explains it, and then `advice` is replaced. */
bool advise_on_path(cause_context *context, cause *c, buf *advice);

/* discarded.c: adds to the causes that the output gave. `has_root` says that the first is a real error. */
void discarded_add_causes(rule_set *rules, const run *r, bool has_root, diagnosis *found);

#endif
