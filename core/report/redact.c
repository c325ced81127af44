/* A secret is known by its shape, by the name that it is given, or by being a secret variable's value.
 * Compilers talk of tokens and keys too, so a vague name counts only with a value that looks made up. */
#include "core/report/redact.h"

#include "core/platform/platform.h"
#include "core/util/path.h"
#include "core/util/secret.h"

#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { SHORTEST_VALUE = 6, SHORTEST_RANDOM = 12 };

/* Each alternative matches the secret alone. */
static const char shapes_expression[] =
    "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----\\K(?:(?:[^-]++|-(?!----[A-Z]))++(?=-----END )"
    "|(?:(?:\\s|\\\\n)[\\s+-]*+[A-Za-z0-9+/=]{16,}+)++)"
    /* A key's body, in an excerpt that lacks its first line. */
    "|^[ +-]{0,8}\\K(?=[^\\sa-z]{0,60}[a-z])(?=[^\\sA-Z]{0,60}[A-Z])(?=[^\\s0-9]{0,60}[0-9])"
    "[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?$"
    "|://\\K(?!git@)(?:[^\\s/\"<>]{1,2000}|[^\\s/:@\"<>]{1,200}:(?![0-9]+/|[/"
    "\\\\])[^\\s@\"<>]{1,200})(?=@[\\w\\[])"
    "|(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{16,}+|github_pat_\\w{16,}+|gl(?:pat|rt|dt|cbt)-[\\w-]{16,}+"
    "|hf_[A-Za-z0-9]{30,}+|xox[a-z]-[\\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\\b|AIza[\\w-]{30,}+|ya29\\.[\\w-]{20,}+"
    "|sk-(?=[\\w-]{0,60}[0-9])[\\w-]{20,}+|[sr]k_(?:live|test)_\\w{16,}+|pypi-Ag[\\w-]{16,}+|npm_[A-Za-z0-9]{"
    "30,}+"
    "|dckr_pat_[\\w-]{16,}+|AKCp[A-Za-z0-9]{30,}+|eyJ[\\w-]{8,2000}+\\.[\\w-]{8,}+(?:\\.[\\w-]++)?)"
    "|/t/\\K[a-z]{2}-[0-9a-f-]{30,}+"
    "|(?:hooks\\.slack\\.com/services|discord(?:app)?\\.com/api/webhooks|\\.office\\.com/webhookb2)/\\K[\\w/"
    "@-]++"
    "|\\b(?i:authorization)[\"']?: *+[\"']?(?:(?i:bearer|basic|token|digest|negotiate) ++)?+\\K[^\\s\"']++"
    "|\\b(?i:cookie): ++\\K[\\w.-]++=[^\\r\\n\"']++"
    "|\\b[Bb]earer ++\\K(?=[A-Za-z._~+/=-]{0,60}[0-9])[\\w.~+/=-]{8,}+"
    "|[?&](?:sig|key)=\\K[^\\s&\"']++"
    "|\\b(?:curl|wget)\\b[^\\r\\n]{0,400}? (?:-u|--user|--proxy-user)[ =]?[\"']?\\K[^\\s:\"']++:[^\\s\"']++"
    "|\\b(?:sshpass|(?:docker|podman) login|twine upload)\\b[^\\r\\n]{0,200}? -p ?\\K[^\\s]++"
    "|\\blogin ++\\S++\\s++password ++\\K\\S++";

/* A name, then what joins it to a value: "=", CMake's ":STRING=", a colon, or after an option a gap. */
static const char names_expression[] =
    "(?<![\\w.-])([\\w.-]++)(?:(?::[A-Z]++)?(=)(?!=)|(?:\\\\?[\"'])?\\]?(?: *+(?::=|=(?!=)|:(?!:)) *+)"
    "|(', '|\", ?\"| ++))";

static struct {
    bool ready;
    pcre2_code *shapes;
    pcre2_code *names;
    variables secrets;
} shared;

static pcre2_code *compile(const char *expression)
{
    int reason = 0;
    PCRE2_SIZE offset = 0;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &reason,
                                     &offset, context);
    pcre2_compile_context_free(context);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

static bool is_one_of(slice word, const char *words)
{
    for (slice rest = slice_of(words); rest.size;) {
        if (slice_equal_folded(word, slice_word(&rest))) {
            return true;
        }
    }
    return false;
}

static bool is_switch(slice value)
{
    return value.size == 0 || is_one_of(value, "0 1 on off true false yes no none null enabled disabled");
}

static size_t count_in(slice text, char first, char last)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] >= first && text.data[i] <= last;
    }
    return count;
}

static void prepare(void)
{
    shared.shapes = compile(shapes_expression);
    shared.names = compile(names_expression);
    variables env = {0};
    os_environment(&env);
    for (size_t i = 0; i < env.list.count; i++) {
        const slice name = slice_of(env.list.items[i].name);
        const slice value = slice_trim(slice_of(env.list.items[i].value));
        /* SSH_AUTH_SOCK and the like say where a secret is, and their folders appear elsewhere too. */
        const bool is_place =
            path_is_absolute(value) && !count_in(value, '+', '+') && !slice_ends(value, "=");
        if (secret_is_name(name.data, name.size) && value.size >= SHORTEST_VALUE && !is_switch(value) &&
            !is_place) {
            variables_set(&shared.secrets, name, value);
        }
    }
    variables_free(&env);
}

const variables *redact_own_secrets(void)
{
    os_once(&shared.ready, prepare);
    return &shared.secrets;
}

void redact_values(buf *out, slice text, const variables *secrets)
{
    /* All are found first, since one may hold or overlap another. */
    bool *hidden = NULL;
    for (size_t i = 0; i < secrets->list.count; i++) {
        const slice value = slice_of(secrets->list.items[i].value);
        for (size_t at = 0, found = 0;
             value.size && (found = slice_find(slice_from(text, at), value)) != SLICE_NOT_FOUND;
             at += found + value.size) {
            hidden = hidden ? hidden : mem_alloc(text.size, sizeof *hidden);
            memset(hidden + at + found, true, value.size);
        }
    }
    for (size_t i = 0; hidden && i < text.size; i++) {
        if (!hidden[i]) {
            buf_putc(out, text.data[i]);
        } else if (i == 0 || !hidden[i - 1]) {
            buf_puts(out, SECRET_MARK);
        }
    }
    buf_add(out, slice_head(text, hidden ? 0 : text.size));
    free(hidden);
}

static bool looks_random(slice value)
{
    return value.size >= SHORTEST_RANDOM && count_in(value, '0', '9') &&
           count_in(value, 'a', 'z') + count_in(value, 'A', 'Z') && !slice_has(value, "::") &&
           !slice_has(value, "(") && !slice_has(value, "\\") && !slice_has(value, " ") &&
           !path_is_absolute(value);
}

static bool has_any(slice name, const char *words)
{
    for (slice rest = slice_of(words); rest.size;) {
        if (slice_find_folded(name, slice_word(&rest)) != SLICE_NOT_FOUND) {
            return true;
        }
    }
    return false;
}

typedef enum { JOINED_TIGHTLY, JOINED_LOOSELY, JOINED_BY_GAP } joint;

static bool is_secret(slice name, joint how, slice value, bool stands_alone)
{
    /* "-DPASS" and "/DPASS" define PASS. */
    slice_take(&name, "-D");
    const bool is_reference = (slice_starts(value, "$") && !count_in(value, '0', '9')) ||
                              (slice_starts(value, "%") && slice_ends(value, "%"));
    if (!secret_is_name(name.data, name.size) || is_switch(value) || is_reference ||
        slice_starts(value, SECRET_MARK)) {
        return false;
    }
    /* As in "secret.c:12:" and "password.h: No such file". */
    if (how == JOINED_LOOSELY && slice_has(name, ".") &&
        !secret_is_name(name.data + name.size - MIN_OF(name.size, 4), MIN_OF(name.size, 4)) &&
        count_in(slice_from(name, name.size - MIN_OF(name.size, 4)), '.', '.')) {
        return false;
    }
    const bool is_plain = has_any(name, "password passwd passphrase secret apikey api_key api-key access_key "
                                        "access-key private_key _token -token authtoken credential");
    const bool is_variable = !count_in(name, 'a', 'z');
    if (how == JOINED_BY_GAP) {
        return slice_starts(name, "-") && !slice_starts(value, "-") && !has_any(name, "-file -stdin no-") &&
               (is_plain || looks_random(value));
    }
    if (how == JOINED_TIGHTLY) {
        return is_plain || is_variable || is_one_of(name, "token pwd pass auth") || looks_random(value);
    }
    return looks_random(value) || ((is_plain || is_variable) && stands_alone);
}

/* The value at the start of `rest`. `outer` is the quote that the name stands in, if any. */
static slice value_at(slice rest, char outer, bool *stands_alone)
{
    char quote = outer;
    const size_t escaped = slice_starts(rest, "\\\"");
    if (rest.size > escaped && (rest.data[escaped] == '"' || rest.data[escaped] == '\'')) {
        quote = rest.data[escaped];
        rest = slice_from(rest, escaped + 1);
    }
    const char *ends = quote ? "\r\n" : " \t\r\n\"'";
    size_t size = 0;
    while (size < rest.size && rest.data[size] != quote && !strchr(ends, rest.data[size])) {
        size += !escaped && quote == '"' && slice_starts(slice_from(rest, size), "\\\"") ? 2 : 1;
    }
    size -= escaped && size && rest.data[size - 1] == '\\';
    const slice value = slice_head(rest, size);
    const bool ends_line = size == rest.size || rest.data[size] == '\n' || rest.data[size] == '\r';
    *stands_alone = quote || (ends_line && !slice_has(value, "(") && !slice_ends(value, ";"));
    return value;
}

/* What cannot be searched is not let through. */
static void add_rest(buf *out, slice rest, int result)
{
    buf_add(out, result == PCRE2_ERROR_NOMATCH ? rest : slice_of(SECRET_MARK));
}

static void redact_named(buf *out, slice text, pcre2_match_data *data)
{
    size_t copied = 0;
    int result = 0;
    for (size_t at = 0;
         (result = pcre2_match(shared.names, (PCRE2_SPTR)text.data, text.size, at, 0, data, NULL)) > 0;) {
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
        const slice name = {text.data + bounds[2], bounds[3] - bounds[2]};
        const joint how = result == 3 ? JOINED_TIGHTLY : result == 4 ? JOINED_BY_GAP : JOINED_LOOSELY;
        const slice bare = slice_from(name, slice_starts(name, "-D") ? 2 : 0);
        at = bounds[1];
        if (!secret_is_name(bare.data, bare.size)) {
            continue;
        }
        const char before = (char)(bounds[2] ? text.data[bounds[2] - 1] : ' ');
        const bool is_quoted =
            (before == '"' || before == '\'') &&
            (how == JOINED_TIGHTLY || (how == JOINED_BY_GAP && text.data[at - 1] == before));
        bool stands_alone = false;
        slice value = value_at(slice_from(text, at), (char)(is_quoted ? before : 0), &stands_alone);
        if (before == '?' || before == '&') {
            slice query = value;
            value = slice_split(&query, '&');
        }
        if (is_secret(name, how, value, stands_alone)) {
            buf_add(out, (slice){text.data + copied, (size_t)(value.data - text.data) - copied});
            buf_puts(out, SECRET_MARK);
            at = copied = (size_t)(value.data - text.data) + value.size;
        }
    }
    add_rest(out, slice_from(text, copied), result);
}

static void redact_shapes(buf *out, slice text, pcre2_match_data *data)
{
    size_t at = 0;
    int result = 0;
    while ((result = pcre2_match(shared.shapes, (PCRE2_SPTR)text.data, text.size, at, 0, data, NULL)) > 0) {
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
        buf_add(out, (slice){text.data + at, bounds[0] - at});
        buf_puts(out, SECRET_MARK);
        at = bounds[1];
    }
    add_rest(out, slice_from(text, at), result);
}

void redact_secrets(buf *out, slice text)
{
    buf first = {0};
    buf second = {0};
    pcre2_match_data *data = pcre2_match_data_create(4, NULL);
    redact_values(&first, text, redact_own_secrets());
    redact_shapes(&second, (slice){buf_text(&first), first.size}, data);
    redact_named(out, (slice){buf_text(&second), second.size}, data);
    pcre2_match_data_free(data);
    buf_free(&first);
    buf_free(&second);
}

void redact_argument(buf *out, slice previous, slice argument)
{
    slice value = argument;
    const slice name = slice_split(&value, '=');
    const bool is_login = is_one_of(previous, "-u --user --proxy-user") && slice_has(argument, ":") &&
                          !slice_has(argument, "/") && !slice_has(argument, "\\") &&
                          count_in(argument, '0', '9') + 1 < argument.size;
    if (is_login || (!slice_has(previous, "=") && !slice_has(previous, " ") &&
                     is_secret(previous, JOINED_BY_GAP, argument, true))) {
        buf_puts(out, SECRET_MARK);
    } else if (!slice_has(name, " ") && !slice_has(name, "/") &&
               is_secret(name, JOINED_TIGHTLY, value, true) && !is_one_of(previous, "-c -ec -lc /c")) {
        buf_add(out, name);
        buf_puts(out, "=" SECRET_MARK);
    } else {
        redact_secrets(out, argument);
    }
}

void redact_variable(buf *out, slice name, slice value)
{
    /* A switch such as USE_SECRET_STORE=1 is no secret, and may be what a build turns on. */
    if (secret_is_name(name.data, name.size) && !is_switch(value)) {
        buf_puts(out, SECRET_MARK);
    } else {
        redact_secrets(out, value);
    }
}
