/* Answers the shells' completion scripts, so that they need to know no command or option. */
#ifndef TUI_COMPLETE_H
#define TUI_COMPLETE_H

#include "core/base/slice.h"

/* Its first argument is a colon and the word so far, since PowerShell drops an empty one. */
#define COMPLETE_COMMAND "__complete"

/* Prints what else the shell should offer ("none", "files", "folders", or "command N" when the build's
 * command starts after N of the words), and then the candidates, a line each. */
int32_t complete_main(slice partial, const char *const *earlier);

#endif
