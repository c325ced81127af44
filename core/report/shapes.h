/* Secrets that need no name: their form, or the command around them, gives them away. */
#ifndef CORE_REPORT_SHAPES_H
#define CORE_REPORT_SHAPES_H

#include "core/util/buf.h"

/* Appends a multi-line PCRE2 expression, each of whose matches is a secret and nothing else. */
void shapes_add_expression(buf *out);

#endif
