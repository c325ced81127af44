/* How cmd.exe reads a command line and a batch file, as far as lengths and response files need. */
#ifndef CORE_CHECKS_FORECAST_CMD_H
#define CORE_CHECKS_FORECAST_CMD_H

#include "core/base/buf.h"

/* In UTF-16 units, as Windows counts. A byte that is not UTF-8 counts as one. */
size_t cmd_length(slice text);

/* Takes the next line, without its ending. */
slice cmd_next_line(slice *content);
bool cmd_is_comment(slice line);

/* Takes the next word as it is written, quotes and carets included, or the next operator. Empty at the end.
 */
slice cmd_next_token(slice *line);
/* One of & | < >, doubled or not, with the stream's number if it has one. */
bool cmd_is_operator(slice token);
/* `word` without the quotes or parentheses around it, or an "@" before it. */
slice cmd_bare(slice word);
/* Whether the word names one of the programs, which spaces separate. Folder, ".exe" and case do not count. */
bool cmd_is_program(slice word, const char *names);
bool cmd_is_script(slice path);

#endif
