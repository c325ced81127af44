/* What the keys do with one problem. Each says in the bottom line if it cannot. */
#ifndef TUI_PROBLEM_ACTIONS_H
#define TUI_PROBLEM_ACTIONS_H

#include "tui/view.h"

void problem_open_log(dashboard *d, const cause *c);
void problem_edit(dashboard *d, const cause *c);
/* With a change of folder in front, written for the shell that the build was started from. */
void problem_copy_command(dashboard *d, const cause *c);
void problem_copy_advice(dashboard *d, const cause *c);

#endif
