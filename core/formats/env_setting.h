/* The numbers that a user may set in variables. */
#ifndef CORE_FORMATS_ENV_SETTING_H
#define CORE_FORMATS_ENV_SETTING_H

#include "core/base/buf.h"

/* A whole number up to a thousand million, and nothing else. */
bool setting_parse(const char *text, int64_t *number);
/* `usual` if the variable is not set, or is no such number. */
int64_t setting_number(const char *name, int64_t usual);
/* False if the variable is set to something else. */
bool setting_check(const char *name, buf *error);
/* Appends a line for each of our variables that fails that check, which says what happens as a result. */
void setting_add_faults(buf *lines);

#endif
