/* Secrets that need no name: their form, or the command around them, gives them away. */
#ifndef CORE_SECRETS_SHAPES_H
#define CORE_SECRETS_SHAPES_H

#include "core/secrets/spans.h"

void shapes_find(slice text, span_list *found);

#endif
