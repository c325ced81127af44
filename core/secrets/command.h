/* The secrets of a command that is given as a list of arguments, or that sends a notification. */
#ifndef CORE_SECRETS_COMMAND_H
#define CORE_SECRETS_COMMAND_H

#include "core/base/arena.h"
#include "core/secrets/redact.h"

/* The lists of arguments end in NULL. */
void command_learn(known_secrets *known, const char *const *argv);
const char *const *command_redact(const char *const *argv, const secret_context *context, arena *memory);
/* For a notifier's command or output. Whoever has its address can post there, so the path of each URL is a
 * secret too, and so is any random word. */
void command_learn_notifier(known_secrets *known, slice text);

#endif
