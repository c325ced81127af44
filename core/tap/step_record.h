/* What the tap writes to the spool about one step of ninja. Once the spool has used its share of the disk,
 * a step's output, and later the step itself, is held in memory and written only if the step fails. */
#ifndef CORE_TAP_STEP_RECORD_H
#define CORE_TAP_STEP_RECORD_H

#include "core/base/spool.h"
#include "core/base/tail.h"
#include TAP_HEADER

typedef struct {
    uint32_t serial;
    bool is_console;
    bool is_written;
    int64_t start_ms;
    int64_t position;
    char *command;      /* held until `is_written` */
    char *held;         /* room for the two parts below */
    size_t first_bytes; /* of the output that was not written */
    tail last;
    int64_t dropped_bytes;
} step_record;

step_record step_record_start(bool is_console, const char *command);
void step_record_spawned(const step_record *step, int64_t pid);
void step_record_output(step_record *step, slice bytes);
void step_record_end(step_record *step, spool_detail *detail);

/* The frames of ninja itself. The first is false if it was not stored. */
bool step_record_ninja_start(int64_t pid, const tap_context *context, slice text);
void step_record_ninja_exit(int64_t status);

/* Each OS has these, in its spool_writer.c. */
bool spool_open(void);
/* How many bytes the build has printed so far; -1 if this process does not print there. */
int64_t spool_output_position(void);
/* What `ulimit -f` leaves for the spool; else UINT64_MAX. */
uint64_t spool_size_limit(void);
enum { SPOOL_FRAME_PARTS = 4 };
/* Appends the parts in one write, unless the spool would then be larger than `limit`. */
bool spool_append(const slice parts[SPOOL_FRAME_PARTS], size_t size, uint64_t limit);

#endif
