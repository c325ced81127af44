/* Secrets that a name gives away, as in HF_TOKEN=x, --password x or "api_key": "x". */
#ifndef CORE_SECRETS_NAMED_H
#define CORE_SECRETS_NAMED_H

#include "core/secrets/spans.h"

void named_find(slice text, span_list *found);
/* The end of an argument that its own start, or the argument before, marks as a secret. It may be empty. */
slice named_in_argument(slice previous, slice argument);
/* Without the punctuation that ends an expression or a sentence. */
slice named_without_closers(slice value);

#endif
