/* The command that a CalledProcessError quotes. */
#ifndef CORE_DIAGNOSE_PYTHON_COMMAND_H
#define CORE_DIAGNOSE_PYTHON_COMMAND_H

#include "core/text/shell.h"

/* Appends it as that shell needs it. False, with nothing added, if the line quotes none. */
bool python_add_command(slice line, shell_kind shell, buf *out);
/* Appends one word of a command that `out` holds from `start` on. */
void command_add_word(buf *out, size_t start, shell_kind shell, slice word);

#endif
