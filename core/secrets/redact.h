/* Takes secrets out of text. One is told by its shape, by the name that it is given, or by being known. */
#ifndef CORE_SECRETS_REDACT_H
#define CORE_SECRETS_REDACT_H

#include "core/base/arena.h"
#include "core/formats/json.h"
#include "core/secrets/known.h"

/* What stands in for a secret. */
#define SECRET_MARK "[redacted]"
/* Where the size must not change, these two letters stand in for its bytes by turns. */
#define SECRET_MASK "xX"

/* What is known beyond this process's own secrets, which always count. Either may be NULL. */
typedef struct {
    const known_secrets *known;
    const char *public_names; /* as known_find takes them */
} secret_context;

/* Replaces `found` with the merged places of the secrets in `text`, which has no colours. Threads may call
 * all of these. */
void redact_find(const secret_context *context, slice text, span_list *found);
/* Appends `text` with the mark in those places. */
void redact_text(const secret_context *context, buf *out, slice text);
/* The same, with only this process's secrets known. */
void redact_secrets(buf *out, slice text);
/* Takes the values of this process's secrets out of each text in an object. */
void redact_document(cJSON *json, const char *public_names);

/* Adds the places of what names and shapes show to be secrets worth looking for elsewhere. */
void redact_find_values(slice text, span_list *found);
/* Adds those values to what is known. */
void redact_learn(known_secrets *known, slice text);
/* The same for a variable, or an entry of a cache. */
void redact_learn_variable(known_secrets *known, const char *name, const char *value);
/* Adds one value, and its password if it is a login. */
void redact_learn_value(known_secrets *known, slice value);

/* Those of this process's variables. More may be added while no other thread is redacting. */
known_secrets *redact_own_secrets(void);

/* The lists of arguments end in NULL. */
void command_learn(known_secrets *known, const char *const *argv);
const char *const *command_redact(const char *const *argv, const secret_context *context, arena *memory);
/* For a notifier's command or output. Whoever has its address can post there, so the path of each URL is a
 * secret too, and so is any random word. */
void command_learn_notifier(known_secrets *known, slice text);

#endif
