/* A reader knows one build tool: its command line, its lines of output and its child processes. Each is a
 * file reader_TOOL.c, listed in readers.c. */
#ifndef CORE_RECORD_READERS_H
#define CORE_RECORD_READERS_H

#include "core/record/guess.h"
#include "core/tools/tool.h"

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

extern const tool_reader ninja_reader, make_reader, msbuild_reader, cmake_reader;

/* All the readers, with their states. */
typedef struct {
    guesser *guess;
    void **states; /* one for each reader */
} reader_set;

void readers_init(reader_set *set, guesser *guess);
void readers_free(reader_set *set);
/* NULL if the tool has none. */
const tool_reader *readers_find(tool_id tool);

/* Learns the phase and the folders from a command that is part of no step. */
void readers_note_call(reader_set *set, const tool_call *call);
/* True if a tool printed the line. Otherwise it is the output of the current step. */
bool readers_take_line(reader_set *set, const output_line *line, bool is_beside_tap);
/* Records a child of the reader's tool as the process of its step. Returns that, or NO_INDEX. */
uint32_t readers_take_child(reader_set *set, const tool_reader *reader, os_pid pid);

#endif
