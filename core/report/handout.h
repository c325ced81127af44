/* Decides what an export holds, since it is made to be handed on. */
#ifndef CORE_REPORT_HANDOUT_H
#define CORE_REPORT_HANDOUT_H

#include "core/report/report.h"

/* Writes the zip. The template of `options` is not used. `is_searched` tells whether the run's secret
 * variables could be searched for. A failure leaves `path` as it was. */
bool handout_write(const run *r, report_options options, const char *path, bool *is_searched, buf *error);

#endif
