/* Finds the functions that the hooks stand in front of. dlsym will not do: before glibc 2.34 it needs libdl,
 * and the libdl that a program finds need not fit its libc. */
#ifndef CORE_TAP_LINUX_SYMBOLS_H
#define CORE_TAP_LINUX_SYMBOLS_H

#include <stdint.h>

/* The address of the function that the loader would have chosen without the tap, or zero. `version` is NULL
 * for the default one. */
uintptr_t symbols_find_next(const char *name, const char *version);

#endif
