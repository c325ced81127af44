/* Takes out of text what must not be posted. */
#ifndef CORE_REPORT_REDACT_H
#define CORE_REPORT_REDACT_H

#include "core/util/buf.h"
#include "core/util/json.h"
#include "core/util/variables.h"

/* What stands in for a secret. */
#define SECRET_MARK "[redacted]"

/* Appends `text` without its tokens, passwords, keys and URL credentials, and without the values of this
 * process's secret variables. Threads may call it. */
void redact_secrets(buf *out, slice text);
/* The same for one argument of a command, which the one before it may mark as a secret. */
void redact_argument(buf *out, slice previous, slice argument);
/* The same for a variable's value. */
void redact_variable(buf *out, slice name, slice value);

/* This process's secret variables, if their values are distinct enough to look for in text. */
const variables *redact_own_secrets(void);
/* Counts one more value among them, if it is as distinct. No other thread may be redacting. */
void redact_add_own_secret(slice value);
/* Appends `text` with the mark in place of each of the values. */
void redact_values(buf *out, slice text, const variables *secrets);
/* Does that, with this process's secrets, to each text in an object. */
void redact_document(cJSON *json);

#endif
