/* A compiler that is given its own stdout or stderr as a file, as with `-o /dev/stderr`, must keep the null
 * device there: if it found an ordinary file behind that name, it might delete the name. Safe between vfork
 * and exec. */
#ifndef CORE_TAP_LINUX_STREAM_NAMES_H
#define CORE_TAP_LINUX_STREAM_NAMES_H

#include <stdbool.h>

/* Whether an argument may name one of the two, or a file of more arguments. The command starts in the open
 * folder `dir`, which may be AT_FDCWD. */
bool stream_may_be_named(int dir, char *const argv[]);

#endif
