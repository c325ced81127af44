/* The bug report of a run or a saved log. It uses only what the run recorded, so it is the same on any
 * machine. */
#ifndef CORE_REPORT_REPORT_H
#define CORE_REPORT_REPORT_H

#include "core/diagnose/diagnose.h"
#include "core/report/document.h"
#include "core/report/leaks.h"
#include "core/run/watcher.h"
#include "core/text/shell.h"

#define REPORT_BUG_PICTURE "\xf0\x9f\x90\x9b "

/* GitHub's limit for an issue's body, and what its sign-in page is known to pass on. */
enum { REPORT_LIMIT = 65536, REPORT_URL_LIMIT = 6000 };
/* A message in Discord has 2,000 characters at most. */
enum { SHORT_REPORT_LIMIT = 1500 };

typedef enum {
    TEMPLATE_DETECTED,
    TEMPLATE_GENERIC,
    TEMPLATE_PYTORCH,
    TEMPLATE_TORCH_XPU_OPS,
    TEMPLATE_TRITON,
    TEMPLATE_COUNT
} report_template;

/* The defaults when zeroed. */
typedef struct {
    report_template form;
    bool includes_patch;
    bool is_unredacted;
    bool is_short;       /* a few lines, for a chat or a comment */
    leak_search *search; /* one that has been following the run, or NULL */
} report_options;

typedef struct {
    leak_search own_search;
    privacy hidden;
    document body;
    report_template form;
    buf title;      /* one line */
    buf repository; /* "host/owner/name" where it is to be filed; empty if none on GitHub is known */
    buf summary;    /* Markdown that fits in a URL */

    /* Redacted lines for the reporter alone. */
    buf cautions; /* what to know before filing it */
    buf advice;   /* what to try */
} bug_report;

/* Searches the run for secrets as it grows, and leaves the report of a build that went wrong. */
extern const watcher report_watcher;

/* If `name` is no template, the error lists them. */
bool report_template_named(const char *name, report_template *form, buf *error);

bug_report *report_new(const run *r, const diagnosis *found, report_options options);
void report_free(bug_report *made);

void report_add_markdown(const bug_report *made, buf *out);
/* A page that loads nothing. */
void report_add_html(const bug_report *made, buf *out);
/* The Markdown as the text of such a page. */
void report_add_escaped_markdown(const bug_report *made, buf *out);
/* Append how to file it. There is no URL without a repository. */
void report_add_gh_command(const bug_report *made, shell_kind shell, const char *body_file, buf *out);
void report_add_url(const bug_report *made, buf *out);

/* Writes a run as a zip. The template of `options` is not used. `is_searched` tells whether the run's secret
 * variables could be searched for. A failure leaves `path` as it was. */
bool report_export_run(const run *r, report_options options, const char *path, bool *is_searched, buf *error);

#endif
