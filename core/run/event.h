/* What the recorder tells the run model. docs/reference/run-format.md lists the fields of each type. Types
 * and tags are stored in runs, so a number is never reused; readers skip those they do not know. */
#ifndef CORE_RUN_EVENT_H
#define CORE_RUN_EVENT_H

#include "core/base/buf.h"

typedef enum {
    EVENT_CHECKPOINT = 1,
    EVENT_JOB = 2,
    EVENT_JOB_TOTAL = 3,
    EVENT_JOB_END = 4,
    EVENT_GROUP = 5,
    EVENT_EDGE = 6,
    EVENT_EDGE_STATE = 7,
    EVENT_STEP = 8,
    EVENT_STEP_COMMAND = 9,
    EVENT_STEP_PROCESS = 10,
    EVENT_STEP_OUTPUT = 11,
    EVENT_STEP_PEAK = 12,
    EVENT_STEP_END = 13,
    EVENT_PHASE = 14,
    EVENT_PERCENT = 15,
    EVENT_FOLDERS = 16,
    EVENT_GAP = 17,
    EVENT_NOTICE = 18,
    EVENT_PROCESS = 19,
    EVENT_END = 20,
} event_type;

enum {
    EVENT_APPROXIMATE = 1, /* JOB: known from text and processes, not from the tap */
    EVENT_REPORTED = 2,    /* JOB_TOTAL: the tool's own count */
    EVENT_PHONY = 4,       /* EDGE */
    EVENT_UNCOUNTED = 8,   /* STEP: regenerates the manifest, which ninja counts apart */
    EVENT_CONSOLE = 16,    /* STEP: prints straight to the build's output, from `console_offset` */
    EVENT_RELAYED = 32,    /* JOB: its output reaches the build's through another program, if at all */
};

/* The stored fields and their tags. */
/* clang-format off */
#define EVENT_INDEXES(X) X(1, job) X(2, step) X(3, edge) X(4, group) X(5, parent) X(6, serial) \
                         X(7, state) X(8, store) X(9, flags)
#define EVENT_NUMBERS(X) X(10, time_ms) X(11, pid) X(12, offset) X(13, size) X(14, count) X(15, total) \
                         X(16, exit_code) X(17, cpu_ms) X(18, rss_bytes)
#define EVENT_TEXTS(X)   X(19, name) X(20, text) X(21, dir)
/* clang-format on */

/* The names in a union share the tag of the first. Each type of event uses one of them. */
typedef struct {
    uint32_t type;
    uint32_t job, step, edge, group, serial, store, flags;
    union {
        uint32_t parent;
        uint32_t depth; /* PROCESS */
    };
    union {
        uint32_t state;
        uint32_t phase; /* PHASE */
    };

    int64_t time_ms, pid, exit_code, cpu_ms, rss_bytes;
    union {
        int64_t offset;
        int64_t output_offset;  /* CHECKPOINT */
        int64_t console_offset; /* STEP */
        int64_t birth;          /* PROCESS: its start time */
    };
    union {
        int64_t size;
        int64_t spool_offset;  /* CHECKPOINT */
        int64_t logged_ms;     /* EDGE */
        int64_t dropped_bytes; /* STEP_END */
    };
    union {
        int64_t count;
        int64_t warnings;    /* CHECKPOINT */
        int64_t finished;    /* JOB_TOTAL */
        int64_t pool;        /* EDGE */
        int64_t percent;     /* PERCENT */
        int64_t cpu_percent; /* PROCESS */
    };
    union {
        int64_t total;
        int64_t pool_depth; /* EDGE */
    };

    slice name, dir;
    union {
        slice text;
        slice arguments;     /* JOB */
        slice dependencies;  /* EDGE: a varint for each, its distance back from this edge */
        slice other_outputs; /* STEP */
        slice source_dir;    /* FOLDERS */
        slice command;       /* PROCESS */
    };
} event;

void event_encode(const event *e, buf *out);
/* Takes one event from the front of `bytes`. Its texts point into them. */
bool event_decode(slice *bytes, event *e);

void varint_add(buf *out, uint64_t value);
bool varint_take(slice *bytes, uint64_t *value);

#endif
