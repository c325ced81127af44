/* subject.c's part for `explain`. */
#ifndef TUI_COMMANDS_SUBJECT_H
#define TUI_COMMANDS_SUBJECT_H

#include "core/run/run.h"

/* Like open_subject, but the caller says which log of an archive it is. */
run *open_subject_quietly(const char *name, bool whole, buf *error);

#endif
