/* What the recorder's parts share. Whatever must survive a restart is in the run's model; the rest
 * is rebuilt from it. */
#ifndef CORE_RECORD_INTERNAL_H
#define CORE_RECORD_INTERNAL_H

#include "core/base/map.h"
#include "core/graph/plan.h"
#include "core/parse/meaning.h"
#include "core/record/recorder.h"
#include "core/text/pattern.h"

/* A job's manifest and plan, held while it runs. */
typedef struct {
    manifest *manifest;
    bool tried;
    plan *plan;
    uint32_t *model_edges; /* by manifest edge */
} job_graph;

/* What is known of the steps that only text and processes show. */
typedef struct {
    uint32_t job;        /* NO_INDEX until there is a step */
    uint32_t ninja_job;  /* the same, for a ninja */
    uint32_t current;    /* the step that output is taken to come from */
    uint64_t loose_from; /* where the output since the last step's announcement starts */
    event output;        /* its latest lines, not yet recorded */
    bool command_follows;
    int64_t nested_finished;
    int64_t nested_total;
    int64_t failed_depth; /* of the last failed make; UNKNOWN if none */
    os_pid announcer;     /* CMake, printing a step's line before make runs its command; or zero */
    map groups;
    buf ninja_dir;
    buf ninja_arguments;
} guesses;

typedef struct {
    os_process_list now;
    os_process_list before;
    int64_t now_ms;
    int64_t before_ms;
    int64_t due_ms;
    os_file file;
} sampler;

typedef struct {
    int64_t offset;
    int64_t size;
} held_bytes;

/* Where the output of a step with `deps = msvc` has got to. */
typedef struct {
    uint32_t step;
    char *prefix;
    enum { AT_LINE_START, IN_INCLUDE_LINE, IN_OTHER_LINE } place;
    size_t matched; /* bytes of the prefix, which are held */
    VEC(held_bytes) held;
} include_filter;

struct recorder {
    run *run;
    run_model *model;
    os_file journal; /* OS_NO_FILE for a plain log */
    os_file commands;
    buf pending; /* events that are not yet in the journal */
    bool has_new_project;
    int64_t now_ms;
    int64_t active_ms; /* when there was last anything to read */
    uint64_t spool_offset;
    uint64_t output_offset;
    bool inside_line; /* the output was last read in the middle of a giant line */
    int64_t warnings;
    uint64_t announced_size; /* of the output, at the last checkpoint */
    uint64_t gap_bytes;
    pattern *warning_pattern;
    buf spool_bytes;
    buf output_bytes;
    buf stripped;
    edge_span edges; /* all that job_graph_find last matched */
    map job_of_pid;  /* of each tapped ninja */
    map running_steps;
    uint32_t tapped_job; /* the latest outermost one */
    size_t tapped_running;
    uint32_t relayed_edge; /* that job's console edge whose output is being read */
    os_pid idle_ninja;     /* a tapped one that only lists things, whose lines are no steps */
    VEC(job_graph) graphs;
    size_t inherited_jobs; /* how many of them an earlier recorder stored */
    VEC(include_filter) filters;
    const char *status_format;
    guesses guess;
    sampler sampler;
    int64_t tended_ms;
};

/* recorder.c */
void record(recorder *rec, event e);
void record_phase(recorder *rec, run_phase phase, int64_t time_ms);
uint32_t record_job(recorder *rec, event e);
/* Ends its steps that still run as `leftover`. */
void record_job_end(recorder *rec, uint32_t job, bool succeeded, step_state leftover);
/* `edge` is the manifest's, or NO_INDEX. `e` needs a name only in that case. */
uint32_t record_step(recorder *rec, uint32_t edge, event e);
void record_step_end(recorder *rec, event e);
void record_command(recorder *rec, uint32_t step, slice command);

/* spool_reader.c */
void spool_resume(recorder *rec);
bool spool_read(recorder *rec);
/* Gives a running console step the output up to `position`. */
void spool_follow_console(recorder *rec, uint64_t position);

/* includes.c: `bytes` are at `offset` in the spool. */
void includes_record_output(recorder *rec, uint32_t step, slice bytes, int64_t offset);
void includes_end_step(recorder *rec, uint32_t step);

/* output_reader.c: reads the whole lines before `limit`, or with `all` every byte. */
void output_read(recorder *rec, uint64_t limit, bool all);

/* job_graph.c */
/* Reads the manifest if need be. It stays NULL if it cannot be read. */
job_graph *job_graph_load(recorder *rec, uint32_t index);
typedef edge_span edge_finder(const manifest *m, slice key);
/* The job's manifest edge that has this command or description, or NO_INDEX. */
uint32_t job_graph_find(recorder *rec, uint32_t job, edge_finder *find, slice key);
/* Fills in a step's edge and names, planning the job at its first counted step. */
void job_graph_start_step(recorder *rec, uint32_t edge, event *step, buf *names);
void job_graph_end_step(recorder *rec, uint32_t index);

/* Whatever has not run in a job that succeeded was up to date after all. */
void job_graph_succeed(recorder *rec, uint32_t job);
/* Whether this is the status line of a step that the job counts. */
bool job_graph_owns_status(recorder *rec, uint32_t job, slice description);
/* What starts the lines that ninja takes out of the step's output; NULL if it takes none. */
const char *job_graph_include_prefix(recorder *rec, uint32_t index);
void job_graph_release(job_graph *graph);

/* guess_text.c */
void guess_from_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset, uint64_t size);
void guess_give_output(recorder *rec, uint32_t step, uint64_t offset, uint64_t size);
void guess_give_command(recorder *rec, uint32_t step, slice line, uint64_t offset);
void guess_flush_output(recorder *rec);
/* guess_ninja.c and guess_make.c: false if the line is not the tool's own. */
bool guess_take_ninja_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset);
bool guess_take_make_line(recorder *rec, const line_meaning *meaning, slice line, uint64_t offset);
bool guess_is_in_ninja_step(const recorder *rec);
/* guess_processes.c: `pid` is a child of a make or an untapped ninja. Returns its step, or NO_INDEX. */
uint32_t guess_from_process(recorder *rec, os_pid pid, bool under_ninja);
void guess_after_sample(recorder *rec);
/* guess_steps.c */
uint32_t guess_job(recorder *rec, bool ninja);
uint32_t guess_start(recorder *rec, slice name);
typedef bool step_test(const recorder *rec, const run_step *step);
/* The latest such step that makes `name`. `test` may be NULL. */
uint32_t guess_find(const recorder *rec, slice name, step_test *test);
void guess_end(recorder *rec, uint32_t step, step_state state, int64_t exit_code);
/* The state of a step that the text reports as failed, which a tool also says of one that was interrupted. */
step_state guess_failure(const recorder *rec);

/* tools.c: learns the phase and folders from a build tool's arguments, each ending in NUL. */
void tools_note(recorder *rec, slice arguments, const char *cwd);
void tools_note_process(recorder *rec, os_pid pid, slice arguments);
/* A ninja's first line may come before the sampler has seen where it runs. */
void tools_look_for_ninja(recorder *rec);
bool tools_configures(slice arguments);
void tools_note_build_dir(recorder *rec, const char *dir);
/* The same, for a folder that only the output names. */
void tools_note_named_dir(recorder *rec, const char *dir);

/* relayed.c: the console step that printed the line, or NO_INDEX. */
uint32_t relayed_step_of_line(recorder *rec, const line_meaning *meaning);

/* silenced.c */
void silenced_tend(const run *r);

/* sampler.c */
bool sampler_take(recorder *rec);
void sampler_record(recorder *rec);

#endif
