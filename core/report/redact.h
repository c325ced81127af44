/* Takes out of text what must not be posted. */
#ifndef CORE_REPORT_REDACT_H
#define CORE_REPORT_REDACT_H

#include "core/util/buf.h"

/* Appends `text` without its tokens, passwords, keys and URL credentials. Threads may call it. */
void redact_secrets(buf *out, slice text);

#endif
