/* A reader knows one build tool: its command line, its lines of output and its child processes. Each is a
 * file reader_NAME.c, which defines NAME_reader. */
#ifndef CORE_RECORD_READERS_H
#define CORE_RECORD_READERS_H

#include "core/parse/severity.h"
#include "core/record/guess.h"
#include "core/tools/tool.h"

/* In the order in which they get a line. */
#define READER_LIST(X) X(tapped_ninja) X(ninja) X(make) X(msbuild) X(cmake)

typedef struct {
    tool_command command;
    slice arguments; /* the same, each ending in NUL */
    const char *cwd;
    bool is_as_typed; /* the run's own command; a running process has already changed its folder */
} tool_call;

typedef enum {
    LINE_IS_UNCLAIMED,
    LINE_IS_TOOLS, /* the tool printed it */
    LINE_IS_STEPS, /* it is the current step's output, whatever other readers would make of it */
} line_claim;
typedef line_claim line_taker(guesser *g, void *state, const output_line *line);

/* The state starts zeroed. Any function may be NULL. */
typedef struct {
    tool_id tool;
    size_t state_size;
    /* The model may already hold what an earlier recorder found. */
    void (*start)(guesser *g, void *state);
    void (*free)(void *state);

    /* The tool runs outside any step. It is called again for each sample of the processes. */
    void (*note_call)(guesser *g, void *state, const tool_call *call);
    /* It gets each line that no earlier reader has claimed. */
    line_taker *take_line;
    /* The same while a tapped job runs, when most lines are the output of that job's steps. */
    line_taker *take_line_beside_tap;
    /* The step of a child of the tool, or NO_INDEX. A new step can be called `name`. */
    uint32_t (*step_of_child)(guesser *g, void *state, os_pid pid, slice command, slice name);
    /* Whether a child that configures, or that runs a build tool, is one step like any other. */
    bool has_opaque_steps;
} tool_reader;

#define X(name) extern const tool_reader name##_reader;
READER_LIST(X)
#undef X

typedef struct {
    const tool_reader *reader;
    void *state;
} active_reader;

/* All the readers, and how far they have read the output. */
typedef struct {
    guesser guess;
    VEC(active_reader) all;
    uint64_t offset;
    bool is_inside_line; /* the last read ended in the middle of a giant line */
    int64_t warnings;
    line_parser parser;
    buf bytes;
    buf stripped;
} reader_set;

void readers_init(reader_set *set, job_list *jobs, const map *sampled_pids);
void readers_free(reader_set *set);
/* NULL if the tool has none. */
const active_reader *readers_find(const reader_set *set, tool_id tool);

/* Learns the phase and the folders from a command that is part of no step. */
void readers_note_call(reader_set *set, const tool_call *call);
/* Reads the whole lines before `limit`, or with `all` every byte, for their warnings, phases and steps. */
void readers_read_output(reader_set *set, uint64_t limit, bool all);
/* Records a child of the tool as the process of its step. Returns that, or NO_INDEX. */
uint32_t readers_take_child(reader_set *set, const active_reader *tool, os_pid pid);

#endif
