/* Measures a manifest's commands and paths, and the batch files that it runs, against Windows's limits. */
#ifndef CORE_CHECKS_FORECAST_SURVEY_H
#define CORE_CHECKS_FORECAST_SURVEY_H

#include "core/checks/forecast/origin.h"
#include "core/graph/graph.h"
#include "core/run/findings.h"
#include "core/text/shell.h"
#include "core/tools/invocation.h"

/* Both count the zero that ends the text. */
enum { PROCESS_COMMAND_LIMIT = 32767, PATH_LIMIT = 260 };

typedef enum { EXCESS_COMMAND, EXCESS_CMD, EXCESS_BATCH, EXCESS_PATH, EXCESS_KINDS } excess_kind;

/* Something of one step's that is too long. */
typedef struct {
    excess_kind kind;
    uint32_t edge;
    size_t length;
    const char *path; /* the overlong one, or the batch file as its command names it */
    int64_t line;     /* of that file */
} excess;

/* Empty when zeroed. */
typedef struct {
    bool is_windows;
    origin origin;
    manifest *manifest; /* NULL unless there are excesses */
    VEC(excess) excesses;
    size_t unread_scripts;
    arena memory;
} survey;

/* Replaces `s`. False if the manifest cannot be read. */
bool survey_folder(survey *s, const char *build_dir, const char *file, buf *error);
void survey_free(survey *s);

typedef struct {
    const invocation *call; /* of the ninja that builds there; NULL if none is known */
    bool provisional;       /* the manifest may still be regenerated */
    shell_kind shell;
} forecast_setting;

/* judge.c: adds one finding for each kind of excess, naming the worst step. It reads ninja's log, to leave
 * out the steps that have succeeded as they are. */
void forecast_judge(const survey *s, const forecast_setting *setting, findings *found);

#endif
