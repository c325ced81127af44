/* The lines of Python whose meaning depends on the lines around them, and the commands that they quote. */
#ifndef CORE_PARSE_PYTHON_H
#define CORE_PARSE_PYTHON_H

#include "core/parse/diagnostic.h"
#include "core/text/shell.h"

/* The line after a traceback's frames is the exception, whatever its class is called. */
void python_read_after_frames(diagnostic *d);
/* Whether the line says that the exception before it led to another. */
bool python_is_exception_link(slice line);

/* Appends the command of a CalledProcessError, as that shell needs it. False, with nothing added, if the
 * line quotes none. */
bool python_add_command(slice line, shell_kind shell, buf *out);
/* Appends one word of a command that `out` holds from `start` on. */
void command_add_word(buf *out, size_t start, shell_kind shell, slice word);

#endif
