/* Turns a marked line into a cause: its fields, its step, and advice. */
#ifndef CORE_DIAGNOSE_DESCRIBE_H
#define CORE_DIAGNOSE_DESCRIBE_H

#include "core/diagnose/diagnose.h"
#include "core/diagnose/marks.h"
#include "core/diagnose/passage.h"
#include "core/text/shell.h"

/* What is known of a line's surroundings. Its owner sets the first six, and calls scene_free. */
typedef struct {
    const run *run;
    rule_set *rules;
    const log_text *log;
    arena *memory;     /* for the cause's strings */
    bool is_secondary; /* less is read for a cause that is not the root */
    buf extra;         /* more for the conditions to see: the step's command */
    buf texts[SCOPE_COUNT];
    const mark *mark;
    rule_match match; /* the mark's, or one that replaces it */
    reading *reading; /* NULL without a rule */
    bool is_windows;
    shell_kind shell;
} scene;

/* All fields say "not known". */
cause cause_unknown(void);
/* A copy in valid UTF-8; NULL for an empty text. */
const char *cause_text(arena *memory, slice text);

/* Fills in all but the title and the advice, and the step where the log does not name it. */
cause describe(scene *s, const mark *m);
void scene_free(scene *s);

/* advice.c: gives the cause its id, title and advice. */
void advise(scene *s, cause *c);
/* What a pattern of the rule or of its case captured; empty if none did. */
slice scene_capture(const scene *s, const char *name);

/* lost_character.c: appends what is known of a path that is missing. True if a batch file's overlong line
 * explains it, and then `advice` is replaced. */
bool advise_on_path(scene *s, cause *c, buf *advice);
/* The first run of indented lines, without the indent. NULL if there is none. */
const char *advice_commands(arena *memory, slice advice);

#endif
