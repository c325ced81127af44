/* What viewers ask of a run's keeper. Requests are files, so they reach it from any container or host that
 * shares the folder. */
#ifndef CORE_RUN_REQUESTS_H
#define CORE_RUN_REQUESTS_H

#include "core/base/buf.h"

/* Marks the run as cancelled. With `by_keeper`, the keeper is to end the processes. */
void request_cancel(const char *dir, bool by_keeper);
bool request_asks_keeper_to_cancel(const char *dir);

/* What to type at the build's terminal: a line with its line break, or nothing for the end of input. */
bool request_answer(const char *dir, slice text);
bool request_take_answer(const char *dir, buf *text);

#endif
