/* The commands by name, for dispatch, help and completion. */
#ifndef TUI_COMMANDS_TABLE_H
#define TUI_COMMANDS_TABLE_H

#include "tui/arguments.h"

typedef struct {
    const char *name;
    const char *operands;
    const char *help;
    int32_t (*main)(const arguments *given);
} command;

/* `run` is first, and a nameless one last. */
extern const command commands[];

const command *find_command(const char *name);
/* The command that the user probably meant by an unknown word, or NULL. */
const command *guess_command(const char *word);

#endif
