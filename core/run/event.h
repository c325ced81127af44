/* What the recorder tells the run model. docs/run-format.md lists the fields of each type. Types
 * and tags are stored in runs, so a number is never reused; readers pass over those they lack. */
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
    EVENT_CONSOLE = 16,    /* STEP: prints straight to the build's output, from `offset` */
    EVENT_RELAYED = 32,    /* JOB: its output reaches the build's through another program, if at all */
};

/* clang-format off */
#define EVENT_INDEXES(X) X(1, job) X(2, step) X(3, edge) X(4, group) X(5, parent) X(6, serial) \
                         X(7, state) X(8, store) X(9, flags)
#define EVENT_NUMBERS(X) X(10, time_ms) X(11, pid) X(12, offset) X(13, size) X(14, count) X(15, total) \
                         X(16, exit_code) X(17, cpu_ms) X(18, rss_bytes)
#define EVENT_TEXTS(X)   X(19, name) X(20, text) X(21, dir)

typedef struct {
    uint32_t type;
#define X(tag, field) uint32_t field;
    EVENT_INDEXES(X)
#undef X
#define X(tag, field) int64_t field;
    EVENT_NUMBERS(X)
#undef X
#define X(tag, field) slice field;
    EVENT_TEXTS(X)
#undef X
} event;
/* clang-format on */

void event_encode(const event *e, buf *out);
/* Takes one event from the front of `bytes`. Its texts point into them. */
bool event_decode(slice *bytes, event *e);

void varint_add(buf *out, uint64_t value);
bool varint_take(slice *bytes, uint64_t *value);

#endif
