/* The commands of a CMakeLists.txt or a module, as they are written. The slices point into the text. */
#ifndef CORE_TOOLS_CMAKE_LANGUAGE_H
#define CORE_TOOLS_CMAKE_LANGUAGE_H

#include "core/base/slice.h"

/* Takes the next command off `rest`. `arguments` gets what is between its parentheses. False at the end. */
bool cmake_next_command(slice *rest, slice *name, slice *arguments);
/* Takes the next argument, without its quotes or brackets. Escapes and variables stay as they are. */
bool cmake_next_argument(slice *arguments, slice *argument);

#endif
