/* What a run was started with: its run.json, written once. */
#ifndef CORE_RUN_META_H
#define CORE_RUN_META_H

#include "core/base/arena.h"
#include "core/platform/platform.h"

typedef struct {
    const char *id;
    const char *const *argv;  /* ends in NULL */
    const char *command_line; /* on Windows, the same as it was typed */
    os_code_pages code_pages;
    const char *cwd;
    int64_t started_wall_ms;
    int64_t sorts_as_ms; /* zero, or later than that if the clock has been set back since an earlier run */
    bool attached;       /* plain mode */
    bool from_terminal;  /* our stdout was one */
    uint32_t blocked_signals; /* by whoever started us, from os_blocked_signals */
    bool gives_terminal;      /* our stdin was one, and the build gets another in its place */
    bool tap;
    bool strict;
    bool notifies_warnings;
    bool command_is_redacted; /* see handover.h */
    bool notify_is_redacted;
    const char *shell; /* that the user typed the command in, as shell_name has it; or NULL */
    /* NULL unless the user gave them. */
    const char *source_dir;
    const char *build_dir;
    const char *log_copy;
    const char *report_copy;
    const char *profile;
    const char *notify;
    const char *logout_risk;
} run_meta;

bool meta_save(const run_meta *meta, const char *dir, buf *error);
/* The strings go in `memory`. A format newer than this program's is refused. */
bool meta_load(run_meta *meta, const char *dir, arena *memory, buf *error);
/* Its start in wall-clock time, moved forward if the clock has been set back since an earlier run. */
int64_t meta_rank(const run_meta *meta);
/* Whether `a` was started before `b`, whatever the clock did in between. */
bool meta_precedes(const run_meta *a, const run_meta *b);
/* Makes a new run follow an earlier one. */
void meta_follow(run_meta *meta, const run_meta *earlier);
/* Appends the command, as it was typed or else quoted for a POSIX shell. */
void meta_add_command(const run_meta *meta, buf *out);

#endif
