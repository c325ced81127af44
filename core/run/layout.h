/* The files of a run's folder, and the keeper's state among them. The tap reads this too, so it
 * depends on nothing. docs/run-format.md describes each file. */
#ifndef CORE_RUN_LAYOUT_H
#define CORE_RUN_LAYOUT_H

#include <stdint.h>

enum { RUN_FORMAT_VERSION = 1 };

#define RUN_FILE_META "run.json"
#define RUN_FILE_KEEPER "keeper"
#define RUN_FILE_OUTPUT "output"
#define RUN_FILE_SPOOL "spool"
#define RUN_FILE_COMMANDS "commands"
#define RUN_FILE_JOURNAL "journal"
#define RUN_FILE_PROCESSES "processes"
#define RUN_FILE_CANCEL "cancel"
#define RUN_FILE_INSPECTOR "inspector"
#define RUN_FILE_RECEIVED "received"
#define RUN_FILE_DISCARDED "discarded"
#define RUN_FILE_SILENCED "silenced-" /* and a pid */
#define RUN_FILE_REPORT "report.md"
#define RUN_FILE_UNPACKED "unpacked"
#define RUN_FILE_PATCH "source.patch"

/* Log text stops at the run's floor of free space. The much smaller indexes go on down to this. */
enum { RUN_INDEX_FLOOR_BYTES = 16 * 1024 * 1024 };

typedef enum { KEEPER_STARTING, KEEPER_RUNNING, KEEPER_ENDED } keeper_stage;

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
    int64_t pass_failed;   /* in plain mode, our own stdout or stderr could not be written */
    int64_t end_signal;    /* that ended the command, or zero */
    int64_t interrupted;   /* the latest output came soon after a signal that asks the build to end */
    int64_t from_terminal; /* bare, the build would have had a terminal as its stdout */
} keeper_state;

#endif
