/* The files of a run's folder, and the keeper's state among them. The tap reads this too, so it
 * depends on nothing. docs/reference/run-format.md describes each file. */
#ifndef CORE_BASE_LAYOUT_H
#define CORE_BASE_LAYOUT_H

#include <stdint.h>

enum { RUN_FORMAT_VERSION = 1 };

#define RUN_FILE_META "run.json"
#define RUN_FILE_PROJECT "project.json"
#define RUN_FILE_KEEPER "keeper"
#define RUN_FILE_OUTPUT "output"
#define RUN_FILE_SPOOL "spool"
#define RUN_FILE_COMMANDS "commands"
#define RUN_FILE_JOURNAL "journal"
#define RUN_FILE_PROCESSES "processes"
#define RUN_FILE_CANCEL "cancel"
#define RUN_FILE_ANSWER "answer"
#define RUN_FILE_RESERVE "reserve"
#define RUN_FILE_INSPECTOR "inspector"
#define RUN_FILE_RECEIVED "received"
#define RUN_FILE_DISCARDED "discarded"
#define RUN_FILE_SILENCED "silenced-" /* and a pid */
#define RUN_FILE_FINGERPRINTS "fingerprints"
#define RUN_FILE_TAP_PRINTS ".fingerprints" /* after a hash */
#define RUN_FILE_REPORT "report.md"
#define RUN_FILE_UNPACKED "unpacked"
#define RUN_FILE_PATCH "source.patch"
#define RUN_FILE_UNPUSHED_PATCH "unpushed.patch"

/* What is not needed to explain a failure is not stored with less free space than this. */
enum { RUN_INDEX_FLOOR_BYTES = 16 * 1024 * 1024 };

typedef enum { KEEPER_STARTING, KEEPER_RUNNING, KEEPER_ENDED } keeper_stage;

/* Of the terminal that a build gets as its stdin, in place of the user's. */
typedef enum { INPUT_ABSENT, INPUT_IDLE, INPUT_AWAITED, INPUT_AWAITED_HIDDEN } keeper_input;

/* Rewritten in place, so that a full disk cannot lose the exit status. Little-endian. New fields go at
 * the end, and read as zero in older runs. */
typedef struct {
    int64_t stage;
    int64_t origin_ms; /* the steady clock at the run's start */
    int64_t keeper_pid;
    int64_t recorder_pid;
    int64_t build_pid;
    uint64_t build_birth;
    uint64_t floor_bytes;
    uint64_t stream_ids[2]; /* of the build's stdout and stderr */
    uint64_t sequence;      /* odd while bytes have left a pipe but are not yet counted below */
    uint64_t stored_bytes;
    uint64_t dropped_bytes;
    uint64_t last_gap_offset;
    int64_t exit_code;
    int64_t end_ms;
    int64_t cancelled;
    int64_t copy_failed; /* the file of --log could not be written */
    int64_t line_open;   /* what last went to stderr's destination did not end a line */
    char start_error[256];
    char tap_error[256];
    int64_t pass_failed;    /* in plain mode, our own stdout or stderr could not be written */
    int64_t end_signal;     /* that ended the command, or zero */
    int64_t interrupted;    /* the latest output came soon after a signal that asks the build to end */
    int64_t from_terminal;  /* bare, the build would have had a terminal as its stdout */
    int64_t has_exited;     /* the command, though its output may still be coming */
    int64_t was_taken_over; /* by the standby */
    uint64_t keeper_birth;
    uint64_t process_space;    /* in which the pids hold, from os_process_space */
    uint64_t budget_bytes;     /* see budget.h */
    uint64_t text_limit_bytes; /* the size up to which the output, and the spool, take any text just now */
    int64_t is_below_floor;    /* and then they take none at all */
    uint64_t held_bytes;       /* of the latest output, neither stored nor dropped yet */
    int64_t input;
    int64_t has_held_output; /* ever, so that lines may be stored long after they were printed */
    int64_t left_filter;     /* running at the end, with output that it may not have passed on */
} keeper_state;

#endif
