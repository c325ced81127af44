/* Decides what an export holds. It is made for other people, so it hides what a report hides. */
#ifndef CORE_REPORT_EXPORT_H
#define CORE_REPORT_EXPORT_H

#include "core/report/report.h"

/* Writes the zip. The template of `options` is not used. `is_searched` tells whether the run's secret
 * variables could be searched for. A failure leaves `path` as it was. */
bool report_export_run(const run *r, report_options options, const char *path, bool *is_searched, buf *error);

#endif
