/* The words of a command, as a log, a variable or a setting gives it. Quotes group words. A backslash is an
 * ordinary character, as Windows paths need. */
#ifndef CORE_TOOLS_COMMAND_LINE_H
#define CORE_TOOLS_COMMAND_LINE_H

#include "core/base/arena.h"

/* Takes the next word, with its quotes, off `command`. Empty at the end. */
slice command_next_word(slice *command);
/* All the words, without their quotes. The list ends in NULL. */
const char *const *command_split(arena *memory, slice command);
/* The same from the arguments of a process, which each end in NUL. */
const char *const *command_of_arguments(arena *memory, slice arguments);

#endif
