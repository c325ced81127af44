/* Undoes what a console or a mail program did to the lines of a saved environment. */
#ifndef CORE_CHECKS_TOOLCHAIN_SAVED_WRAPPING_H
#define CORE_CHECKS_TOOLCHAIN_SAVED_WRAPPING_H

#include "core/base/arena.h"
#include "core/base/mem.h"

typedef VEC(slice) saved_lines;

slice saved_without_padding(slice line);

/* Takes off the indent of a pasted block, and the spaces that a console puts after most lines. Those
 * after a single value are a fault, and stay. */
void saved_remove_padding(saved_lines *lines);

/* Whether a line reads as one that the shell printed, rather than as the rest of the line before.
 * `follows_full` says that the line before reached the margin. */
typedef bool saved_line_test(slice line, bool follows_full, size_t column);

/* Joins the lines that were broken at one width, and returns it; zero if none was. `column` is for the test.
 */
size_t saved_unwrap(saved_lines *lines, saved_line_test *is_start, size_t column, arena *memory);

/* Whether a line may be the rest of another: it is not blank, a prompt, or a fence of Markdown. */
bool saved_may_continue(slice line);

#endif
