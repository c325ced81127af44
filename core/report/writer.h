/* What the writers of a report's sections share. */
#ifndef CORE_REPORT_WRITER_H
#define CORE_REPORT_WRITER_H

#include "core/report/report.h"
#include "core/report/steps/script.h"
#include "core/source/pin.h"

typedef struct {
    const run *run;
    const diagnosis *diagnosis;
    const cause *root; /* or NULL */
    report_options options;
    report_template form;
    document *doc;
    source_pin pin;
    buf patch; /* if it is to be shown; write_pin frees it */
    variables env;
    variables versions;
    bool is_windows;
    shell_kind shell;
    const char *log_end;   /* its last lines */
    uint32_t step;         /* that failed, or NO_INDEX */
    const char *step_name; /* or NULL */
    slice command;         /* that failed; not cleaned */
    buf *cautions;
} writer;

/* report.c */
/* The expression is one of our own, and is read as a user's search is. `text` may be NULL. */
bool text_matches(const char *text, const char *expression);
/* The error of the audit, or of --strict, in a build that did not itself fail; or NULL. */
const finding *report_check_error(const run *r);
/* Of two named_values, for variables_sort. */
int compare_names(const void *a, const void *b);

/* title.c */
/* Such as "Build fails". */
const char *outcome_of(const writer *w);
/* Adds the first heading, and appends its text to `title`. */
void write_title(const writer *w, buf *title);

/* sections.c */
void write_section_heading(writer *w, const char *text);
/* Foreign text, cleaned and then cut to about `most` bytes. */
const char *clipped(document *d, slice text, size_t most);
/* What was seen: sentences as paragraphs, and indented lines as code. Their size is bounded. */
void write_observed(document *d, const char *lines);
/* A list of foreign lines. It is folded if it is long, or unless it `may_be_open`. It frees the lines. */
void write_list(writer *w, const char *name, size_t count, buf *lines, part_priority priority,
                bool may_be_open);
/* Folded foreign lines, if there are any. It frees them. */
void write_folded(document *d, const char *name, part_priority priority, const char *language, buf *lines);
void write_pin(writer *w);
void write_findings(writer *w);

/* failure.c */
void find_failing_step(writer *w);
/* The whole build's, in about `most` bytes. */
const char *build_command_as_code(document *d, const run *r, size_t most);
const char *utc_time(document *d, int64_t wall_ms);
void write_failure(writer *w);
/* `title` is the root's, or its start. */
void write_headline(document *d, const cause *root, const char *title);

/* short.c */
void write_short_report(writer *w, const char *outcome);

/* reporter.c: words for the reporter, which are no part of the report. */
/* One sentence, to read before filing. Its secrets are removed here. */
void tell_reporter(writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
void write_for_reporter(writer *w, buf *advice);

/* steps/reproduction.c */
void write_reproduction(writer *w);

/* steps/checkout.c */
/* The commands that clone and patch the tree. They end in it. */
void add_checkout(script *s, const writer *w);
/* List items that say what those commands lack. */
void write_checkout_caveats(writer *w);

/* versions/versions.c */
void write_versions(writer *w);
/* Such as "libdrm 2.4.114", or NULL if the version is not known. */
const char *project_and_version(writer *w);
void add_versions_in_log(const run *r, buf *out);

/* versions/installed.c */
/* Whether the error or its command names a file of this installed package. */
bool is_in_failure(const writer *w, const char *package);
/* Says so if the torch or Triton that failed is an installed one. */
void write_installed_package(writer *w);

/* destination.c */
report_template detect_template(const writer *w);
void add_repository(const writer *w, buf *out);
/* Appends "host/owner/name" if the remote is on GitHub. */
bool add_github_repository(const char *remote, buf *out);
size_t url_encoded_size(slice text);

/* steps/configuration.c: how the run's build folder was configured, read from it now. */
#define REPORT_FOLDER_KEY "folder" /* its options, for comparing runs on this machine */
void configuration_to_json(const run *r, const secret_context *secrets, cJSON *document_json);

/* last_good.c */
/* What has changed since the failed step last passed and since the last good run, as this machine knows it
 * now. */
void last_good_to_json(const run *r, cJSON *document_json);

/* what_changed.c */
void write_changes(writer *w);
/* The same as one item of a list, with about `most` bytes of each text. Nothing if no pass is known. */
void write_short_changes(writer *w, size_t most);

#endif
