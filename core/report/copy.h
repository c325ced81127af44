/* The files that a report is saved in, by `report -o`, the dashboard or `run --report`. */
#ifndef CORE_REPORT_COPY_H
#define CORE_REPORT_COPY_H

#include "core/report/report.h"

/* Whether a browser would read a file of this name as markup. */
bool report_is_page_name(const char *path);
/* Writes a file that the user named. `error` may be NULL. */
bool report_write_file(const char *path, slice content, buf *error);
/* Writes the report there: as a page if the name says so, else as Markdown. */
bool report_save(const bug_report *made, const char *path, buf *error);

/* If the file of `run --report` exists, puts `reason` in place of the older report that it holds, so that
 * nobody mistakes that for the new build's. `path` may be NULL. False if the older one is still there. */
bool report_invalidate_copy(const char *path, const char *reason);
/* The same at the start of a recorded run, saying that its report is still to come. */
void report_reserve_copy(const char *path, const char *run_id);
/* Whether the file still says so of this run. */
bool report_copy_is_reserved(const run *r);
/* Writes the file of `run --report`, and makes its folder. */
bool report_write_copy(const bug_report *made, const char *path, buf *error);
/* Why the inspector could not, or NULL. */
const char *report_copy_error(const run *r);

#endif
