#include "core/secrets/redact.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/platform/platform.h"
#include "core/secrets/spans.h"

static bool has_own_secrets;
static known_secrets own_secrets;

/* GOOGLE_APPLICATION_CREDENTIALS and the like say where a secret is, and their folders appear elsewhere too.
 * A key in base64 may start with a slash as well. */
static bool is_file_path(const char *value)
{
    os_file_info info;
    return path_is_absolute(slice_of(value)) && (os_is_remote(value) || os_stat(value, &info));
}

static bool is_worth_knowing(slice value)
{
    return value.size >= SECRET_SHORTEST_SOUGHT && !slice_has(value, SECRET_MARK) &&
           !slice_has(value, SECRET_MASK SECRET_MASK) && !words_include("password secret", value) &&
           !slice_starts(value, "${") && !slice_starts(value, "$(");
}

void redact_learn_value(known_secrets *known, slice value)
{
    /* Punctuation at the end may or may not be part of the value. But a plain word that ends a sentence is
     * too common to look for. */
    const slice bare = named_without_closers(value);
    const bool has_bare_form = bare.size < value.size && !secret_is_words(bare);
    const slice forms[] = {value, has_bare_form ? bare : slice_of(""), secret_password_of(value)};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (is_worth_knowing(forms[i])) {
            known_add_value(known, forms[i]);
        }
    }
}

void redact_find_values(slice text, span_list *found)
{
    span_list all = {0};
    shapes_find(text, &all);
    named_find(text, &all);

    for (size_t i = 0; i < all.count; i++) {
        const slice value = span_text(all.items[i], text);
        /* A path after such a name says where the secret is kept. */
        const bool is_path = path_is_absolute(value) && !secret_is_random(value);
        if (!all.items[i].is_doubtful && !is_path && is_worth_knowing(value)) {
            VEC_PUSH(found, all.items[i]);
        }
    }
    VEC_FREE(&all);
}

void redact_learn(known_secrets *known, slice text)
{
    span_list found = {0};
    redact_find_values(text, &found);
    for (size_t i = 0; i < found.count; i++) {
        redact_learn_value(known, span_text(found.items[i], text));
    }
    VEC_FREE(&found);
}

void redact_learn_variable(known_secrets *known, const char *name, const char *value)
{
    const slice trimmed = slice_trim(slice_of(value));
    if (secret_is_sought(slice_of(name), trimmed) && !is_file_path(value)) {
        redact_learn_value(known, trimmed);
    }
    redact_learn(known, trimmed);
}

static void find_own_secrets(void)
{
    variables env = {0};
    os_environment(&env);
    for (size_t i = 0; i < env.list.count; i++) {
        redact_learn_variable(&own_secrets, env.list.items[i].name, env.list.items[i].value);
    }
    variables_free(&env);
}

known_secrets *redact_own_secrets(void)
{
    os_once(&has_own_secrets, find_own_secrets);
    return &own_secrets;
}

/* A value that was wrapped is hidden line by line, so that the text keeps its lines. */
static void find_known(const known_secrets *known, slice text, const char *public_names, span_list *found)
{
    span_list places = {0};
    known_find(known, text, public_names, &places);
    for (size_t i = 0; i < places.count; i++) {
        for (slice lines = span_text(places.items[i], text); lines.size;) {
            spans_add(found, text, slice_trim(slice_split(&lines, '\n')), false);
        }
    }
    VEC_FREE(&places);
}

static bool is_inside_character(slice text, size_t at)
{
    return at > 0 && at < text.size && utf8_is_continuation(text.data[at]);
}

/* A part of a known value may end anywhere, and cmark drops the rest of a block at half a character. */
static void take_whole_characters(slice text, span_list *found)
{
    enum { MOST_LATER_BYTES = 3 };
    for (size_t i = 0; i < found->count; i++) {
        span *place = &found->items[i];
        for (int byte = 0; byte < MOST_LATER_BYTES; byte++) {
            place->start -= is_inside_character(text, place->start);
            place->end += is_inside_character(text, place->end);
        }
    }
}

void redact_find(const secret_context *context, slice text, span_list *found)
{
    found->count = 0;
    find_known(redact_own_secrets(), text, context->public_names, found);
    if (context->known) {
        find_known(context->known, text, context->public_names, found);
    }
    shapes_find(text, found);
    named_find(text, found);
    take_whole_characters(text, found);
    spans_merge(found);
}

void redact_text(const secret_context *context, buf *out, slice text)
{
    span_list found = {0};
    redact_find(context, text, &found);
    spans_replace(out, text, &found, SECRET_MARK);
    VEC_FREE(&found);
}

void redact_secrets(buf *out, slice text)
{
    redact_text(&(secret_context){0}, out, text);
}

void redact_document(cJSON *json, const char *public_names)
{
    span_list found = {0};
    for (cJSON *item = json->child; item; item = item->next) {
        const slice text = slice_of(cJSON_GetStringValue(item));
        found.count = 0;
        /* A password may happen to be a folder's name, and the run still has to find that folder. */
        if (text.size && !path_is_absolute(text)) {
            find_known(redact_own_secrets(), text, public_names, &found);
        }
        if (found.count) {
            buf safe = {0};
            spans_merge(&found);
            spans_replace(&safe, text, &found, SECRET_MARK);
            cJSON_SetValuestring(item, buf_text(&safe));
            buf_free(&safe);
        }
        redact_document(item, public_names);
    }
    VEC_FREE(&found);
}
