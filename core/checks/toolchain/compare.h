/* How the checks compare settings, paths and versions, and join paths. A NULL text is an empty one. */
#ifndef CORE_CHECKS_TOOLCHAIN_COMPARE_H
#define CORE_CHECKS_TOOLCHAIN_COMPARE_H

#include "core/base/arena.h"

/* Of a list that ends in NULL. */
size_t list_length(const char *const *list);

/* Without any of the characters of `front` at its start, nor any of `back` at its end. */
slice text_without(const char *front, slice text, const char *back);

/* Whether the text holds any of the needles, which "|" separates. Only the first minds case. */
bool text_has_any(slice text, const char *needles);
bool text_starts_with_any(slice text, const char *needles);
bool text_mentions(const char *text, const char *needles);
/* Whether a setting reads as on, or as off. One that is unset is neither. */
bool setting_is_on(const char *value);
bool setting_is_off(const char *value);

/* `name` has forward slashes, and gets those of `dir`. Both functions give NULL for NULL. */
const char *join_path(arena *memory, const char *dir, const char *name);
const char *parent_path(arena *memory, const char *path);
/* The folder that holds a path, without its last slash. */
slice folder_above(slice path);
/* The same, but empty at the top, so that a walk upwards ends. */
slice next_folder_up(slice path);
slice without_last_slashes(slice path);
/* Whatever their slashes, and on Windows their case. */
bool paths_are_equal(slice a, slice b, bool windows);
/* What follows `top` in `path`, as text; "." for `top` itself. NULL if it is not inside. */
const char *path_below(const char *top, const char *path, bool windows);
/* Whether the path is that folder or inside it. For the paths of a run, which may come from another OS. */
bool folder_holds(slice dir, slice path);
/* Whether it has these components in a row, as in "usr/bin", in any case. "|" separates alternatives.
 * `after` gets the next component, and may be NULL. */
bool path_passes(slice path, const char *components, slice *after);

/* Whether its name shows that it is part of Visual Studio, the Windows SDK or oneAPI. */
bool folder_is_vendors(const char *dir);

/* The first word such as "12.2.0" in a tool's banner; else empty. */
slice version_in(slice banner);
/* Compares the first `parts` numbers. */
int32_t versions_compare(const char *a, const char *b, int32_t parts);

#endif
