/* The frames that the tap appends to a run's spool. Several ninjas may write at once, so each frame
 * is one write: a header, a spool_detail unless it is output, its text, and a trailer. */
#ifndef CORE_BASE_SPOOL_H
#define CORE_BASE_SPOOL_H

#include <stdint.h>

#define SPOOL_MAGIC UINT32_C(0x9a7053b1)
enum { SPOOL_MAX_BODY = 8 * 1024 * 1024 };

typedef enum {
    SPOOL_NINJA = 1,   /* text: the folder that it starts in and its arguments, each ending in NUL */
    SPOOL_START = 2,   /* text: the step's command */
    SPOOL_SPAWNED = 3, /* the step has a process */
    SPOOL_OUTPUT = 4,  /* text: what ninja just read from the step */
    SPOOL_END = 5,
    SPOOL_EXIT = 6, /* of ninja */
} spool_kind;

typedef struct {
    uint32_t magic;
    uint32_t kind;
    uint32_t size;   /* between the header and the trailer */
    uint32_t serial; /* of the step within its ninja, from 1 */
    int64_t ninja_pid;
    int64_t clock_ms;
} spool_header;

typedef struct {
    int64_t pid;           /* NINJA: the ninja whose step started this one. SPAWNED: the step's */
    int64_t parent_serial; /* NINJA: that step. EXIT: how many steps were not written */
    int64_t position;      /* in the build's output, for NINJA, EXIT and console steps; else -1 */
    int64_t status;
    int64_t interrupted;
    int64_t cpu_ms;
    int64_t peak_rss_bytes; /* zero if unknown */
    int64_t dropped_bytes;
} spool_detail;

/* Shows that the frame was written whole. */
static inline uint32_t spool_trailer(const spool_header *header)
{
    return ~(header->magic ^ header->size);
}

#endif
