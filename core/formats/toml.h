/* Looks up single values in a TOML file, such as pyproject.toml. The slices point into the given text. */
#ifndef CORE_FORMATS_TOML_H
#define CORE_FORMATS_TOML_H

#include "core/base/slice.h"

/* The value as it is written, or empty. `key` has its table, as in "project.version". */
slice toml_value(slice text, const char *key);
/* Takes the next string off such a value, without its quotes. Escapes stay. False if there is none. */
bool toml_next_string(slice *value, slice *string);
/* Empty unless the value is a string. */
slice toml_string(slice text, const char *key);

#endif
