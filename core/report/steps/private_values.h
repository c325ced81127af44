/* A cache or a toolchain file holds values that the reporter never typed for this run, and does not expect in
 * a report. So more counts as private there than in a log. */
#ifndef CORE_REPORT_STEPS_PRIVATE_VALUES_H
#define CORE_REPORT_STEPS_PRIVATE_VALUES_H

#include "core/run/findings.h"

/* The text with a mark in place of each e-mail address, and of each random word that is not in a path. */
const char *without_private_values(arena *memory, slice text);
/* The same for a text of a finding, if that may quote a build folder's settings. NULL stays NULL. */
const char *shared_text_of_finding(arena *memory, const char *id, const char *text);
/* Whether any word of it is a secret's name. */
bool has_secret_name(slice text);

#endif
