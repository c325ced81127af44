/* The shells that users paste commands into, and how each must have them written. */
#ifndef CORE_TEXT_SHELL_H
#define CORE_TEXT_SHELL_H

#include "core/base/buf.h"

typedef enum { SHELL_POSIX, SHELL_CMD, SHELL_POWERSHELL } shell_kind;

/* "bash", "cmd" or "powershell". */
const char *shell_name(shell_kind shell);
/* By that name or by a program's. False for NULL, and for what is no shell. */
bool shell_named(const char *name, shell_kind *shell);
/* The one that this process was started from. */
shell_kind shell_current(void);

/* Appends one argument, quoted if need be, so that it reaches the program as it is. */
void shell_add_word(buf *out, shell_kind shell, slice word);
/* Append a command, with no newline. A NULL value unsets the variable. */
void shell_add_set(buf *out, shell_kind shell, const char *name, const char *value);
void shell_add_cd(buf *out, shell_kind shell, const char *dir);

#endif
