/* What a line of ninja, make, CMake, MSBuild or pip says about a build's steps and phases. */
#ifndef CORE_PARSE_MEANING_H
#define CORE_PARSE_MEANING_H

#include "core/base/buf.h"
#include "core/base/mem.h"
#include "core/parse/phase.h"

/* The recorder relies on this order: ninja's lines, then the other build tools' own up to LINE_DIAGNOSTIC. */
typedef enum {
    LINE_PLAIN,
    LINE_NINJA_STATUS, /* finished, total, text (the description), name */
    LINE_NINJA_FAILED, /* name, exit_code */
    LINE_NINJA_DIR,    /* name */
    LINE_NINJA_IDLE,
    LINE_NINJA_STOPPED,
    LINE_MAKE_STATUS, /* percent, and a name if a step starts */
    LINE_MAKE_FAILED, /* name, exit_code, depth */
    LINE_MAKE_NOTE,
    LINE_COMPILE,       /* an echoed command that writes `name` */
    LINE_ANNOUNCE,      /* a quiet makefile names a step */
    LINE_MSBUILD_STEP,  /* name */
    LINE_DIAGNOSTIC,    /* about the source `name` */
    LINE_MSBUILD_ERROR, /* the same, in the project `text` */
    LINE_BUILD_DIR,     /* name */
} line_kind;

/* Whether the line shows that a step starts, but gives no count of steps. */
static inline bool line_is_echo(line_kind kind)
{
    return kind == LINE_COMPILE || kind == LINE_ANNOUNCE || kind == LINE_MSBUILD_STEP;
}

typedef struct {
    line_kind kind;
    run_phase phase; /* that the line shows to have begun */
    slice name;
    slice text;
    int64_t finished;
    int64_t total;
    int64_t percent;
    int64_t exit_code;
    int64_t depth;
} line_meaning;

/* `line` has no escape sequences. `status_format` is the user's NINJA_STATUS, or NULL. */
line_meaning meaning_of_line(slice line, const char *status_format);
run_phase meaning_phase_of_step(slice name);

/* The file that a compiler's or linker's command writes; empty if it names none. */
slice meaning_output_of(slice command);
/* Appends a name for a step: that file, else the start of the command. */
void meaning_name_command(slice command, buf *name);
bool meaning_runs_build_tool(slice command);

#endif
