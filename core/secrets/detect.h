/* Finds secrets whose values are not known beforehand. */
#ifndef CORE_SECRETS_DETECT_H
#define CORE_SECRETS_DETECT_H

#include "core/secrets/spans.h"

/* Those that need no name: their form, or the command around them, shows what they are. */
void shapes_find(slice text, span_list *found);
/* Those that a name shows, as in HF_TOKEN=x, --password x or "api_key": "x". */
void named_find(slice text, span_list *found);
/* The end of an argument that its own start, or the argument before, marks as a secret. It may be empty. */
slice named_in_argument(slice previous, slice argument);
/* Without the punctuation that ends an expression or a sentence. */
slice named_without_closers(slice value);

#endif
