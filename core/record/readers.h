/* Hands each command, line and process to the readers of the build tools. */
#ifndef CORE_RECORD_READERS_H
#define CORE_RECORD_READERS_H

#include "core/record/reader.h"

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
