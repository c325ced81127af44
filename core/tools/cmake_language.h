/* The commands of a CMakeLists.txt or a module, as they are written. The slices point into the text. */
#ifndef CORE_TOOLS_CMAKE_LANGUAGE_H
#define CORE_TOOLS_CMAKE_LANGUAGE_H

#include "core/base/slice.h"

/* Takes the next command off `rest`. `arguments` gets what is between its parentheses. False at the end. */
bool cmake_next_command(slice *rest, slice *name, slice *arguments);
/* Takes the next argument, without its quotes or brackets. Escapes and variables stay as they are. */
bool cmake_next_argument(slice *arguments, slice *argument);
/* Those of the first command of that name. Empty if there is none. */
slice cmake_arguments_of(slice script, const char *command);
/* The argument that follows a keyword such as VERSION. Empty if there is none. */
slice cmake_argument_after(slice arguments, const char *keyword);

/* Whether it is a word for on, or for off. An empty one is neither. */
bool cmake_is_on(slice value);
bool cmake_is_off(slice value);
/* Whether both are on, or both are off. */
bool cmake_switches_agree(slice a, slice b);

#endif
