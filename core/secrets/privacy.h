/* Hides the user, home folder and host of the machine that ran a build, never those of the one that reads its
 * run. */
#ifndef CORE_SECRETS_PRIVACY_H
#define CORE_SECRETS_PRIVACY_H

#include "core/secrets/redact.h"
#include "core/text/source.h"

#define USER_MARK "[user]"
#define HOST_MARK "[host]"

/* Zeroed, it hides nothing. */
typedef struct {
    bool is_on;
    secret_context secrets; /* set by its owner */
    variables homes;        /* these three are sets, with empty values */
    variables users;
    variables hosts;
    pattern *home_owners;
    pattern *user_names;
    pattern *host_names;
} privacy;

/* Call one of these two. The first takes a run's variables, its stored os_identity and its starting folder.
 */
void privacy_learn_machine(privacy *p, const variables *env, const cJSON *identity, const char *cwd);
/* For a saved log. `quoted` is text of that log that is certain to be shown. */
void privacy_learn_log(privacy *p, log_source log, slice quoted);
void privacy_apply(const privacy *p, buf *out, slice text);
void privacy_free(privacy *p);
/* Whether the names are learnt from this variable. */
bool privacy_reads_variable(const char *name);

typedef enum {
    PRIVACY_USER,
    PRIVACY_HOST,
    PRIVACY_HOME_OWNER,
    PRIVACY_HOME,
    PRIVACY_KIND_COUNT
} privacy_kind;

/* Replaces `found` with the places of one kind of name, except common words, which identify nobody. */
void privacy_find(const privacy *p, privacy_kind kind, slice text, span_list *found);

/* How many bytes at the start of `text` spell the folder `dir`, with any slashes; zero if they do not. */
size_t privacy_match_folder(slice text, slice dir);
/* Whether a path can start at this offset: it is not inside another, though it may follow a flag. */
bool privacy_starts_path(slice text, size_t offset);

/* Masks in place. Secrets become SECRET_MASK, and the letters of users and hosts "u" and "h". Colours, line
 * ends and NULs stay. `set` is that of lines that are not UTF-8. */
void mask_text(const privacy *hidden, char *bytes, size_t size, charset *set);
/* Does that to each text in a JSON value. */
void mask_json(const privacy *hidden, cJSON *json);

#endif
