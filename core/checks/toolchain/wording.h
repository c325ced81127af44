/* How the checks compare settings, paths and versions. A NULL text is an empty one. */
#ifndef CORE_CHECKS_TOOLCHAIN_WORDING_H
#define CORE_CHECKS_TOOLCHAIN_WORDING_H

#include "core/base/slice.h"

/* Of a list that ends in NULL. */
size_t list_length(const char *const *list);

/* Ignores case. */
bool text_mentions(const char *text, const char *needle);
/* Whether a setting reads as on, or as off. One that is unset is neither. */
bool setting_is_on(const char *value);
bool setting_is_off(const char *value);

/* The folder that holds a path, without its last slash. */
slice folder_above(slice path);
slice without_last_slashes(slice path);
/* Whatever their slashes, and on Windows their case. */
bool paths_are_equal(slice a, slice b, bool windows);
/* Whether the list has the same Windows folder before `index`. */
bool folder_is_repeated(const char *const *folders, size_t index);
/* Whether it has these components in a row, as in "usr/bin", in any case. `after` may be NULL. */
bool path_passes(slice path, const char *components, slice *after);

/* The first word such as "12.2.0" in a tool's banner; else empty. */
slice version_in(slice banner);
/* Compares the first `parts` numbers. */
int32_t versions_compare(slice a, slice b, int32_t parts);

#endif
