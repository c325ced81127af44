/* Hides what a report hides, in place. A run's journal points into its other files, so no size may change. */
#ifndef CORE_SECRETS_MASK_H
#define CORE_SECRETS_MASK_H

#include "core/secrets/privacy.h"

/* Secrets become SECRET_MASK, and the letters of users and hosts "u" and "h". Colours, line ends and NULs
 * stay. `set` is that of lines that are not UTF-8. */
void mask_text(const privacy *hidden, char *bytes, size_t size, charset *set);
/* Does that to each text in a JSON value. */
void mask_json(const privacy *hidden, cJSON *json);

#endif
