/* What CI systems, container builders, package managers and PowerShell put around a build's lines. */
#ifndef CORE_PARSE_WRAPPING_H
#define CORE_PARSE_WRAPPING_H

#include "core/base/buf.h"

/* The line without timestamps and wrappers' tags. It has no escape sequences. Its own indentation stays. */
slice wrapping_strip(slice line);
/* The same, and also without a label that says whose line it is: "[name] ", "name> ", "name  | ". That is a
 * guess, which may take the tag of a build's own progress line. Trailing blanks go too. */
slice wrapping_strip_labels(slice line);

/* Windows PowerShell turns a program's stderr into error records, and folds them at the console's width. */
bool wrapping_has_records(slice text);
/* Appends whole lines as the program wrote them. Each line that goes leaves an empty one, so that the others
 * keep their numbers. `width` starts as zero, and carries what was learned to the next call. */
void wrapping_undo_records(slice text, size_t *width, buf *out);

#endif
