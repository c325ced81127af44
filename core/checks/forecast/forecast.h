/* Finds in a build folder what Windows will refuse: overlong commands, batch lines and paths. */
#ifndef CORE_CHECKS_FORECAST_FORECAST_H
#define CORE_CHECKS_FORECAST_FORECAST_H

#include "core/checks/forecast/origin.h"
#include "core/checks/toolchain/toolchain.h"
#include "core/graph/graph.h"

extern const watcher forecast_watcher;

/* For `doctor --build-dir`. Gives nothing without a ninja manifest, and false if that cannot be read. */
bool forecast_folder(const check_request *request, toolchain_report *report, buf *error);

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
    bool is_needed;   /* by the targets */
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

/* Measures a manifest's commands and paths, and the batch files that it runs. `s` must be empty. False if the
 * manifest cannot be read. */
bool survey_folder(survey *s, const char *build_dir, const char *file, buf *error);
void survey_free(survey *s);

#endif
