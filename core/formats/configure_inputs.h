/* The files that CMake or Meson read when it configured a build folder, as it lists them to know when it must
 * run again. A configure that fails writes no list. */
#ifndef CORE_FORMATS_CONFIGURE_INPUTS_H
#define CORE_FORMATS_CONFIGURE_INPUTS_H

#include "core/base/buf.h"

/* Appends a name a line, absolute or relative to `dir`. CMake's own modules are among them. */
void configure_inputs_read(const char *dir, buf *names);
/* The same from the text of build.ninja or Makefile.cmake. */
void configure_inputs_parse(slice text, buf *names);

#endif
