/* A secret is known by its shape, by the name that it is given, or by being a secret variable's value.
 * Compilers talk of tokens and keys too, so a vague name counts only with a value that looks made up. */
#include "core/report/redact.h"

#include "core/platform/platform.h"
#include "core/report/shapes.h"
#include "core/util/path.h"
#include "core/util/secret.h"

#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { SHORTEST_RANDOM = 12, LONGEST_COUNT = 3, LONGEST_JUDGED = 128 };

/* A name, then what joins it to a value. The groups are the name, and what makes a joint tight or a gap. */
static const char names_expression[] =
    "(?<![\\w.-])([\\w.-]++)(?:"
    /* NAME=x and CMake's NAME:STRING=x */
    "(?::[A-Z]++)?(=)(?![=>])"
    /* Source code and settings: "name": x, name[] = x, name: str = x, name => x, name{"x"} */
    "|(?:\\\\?[\"'])?(?:\\[[0-9]*+)?\\]?(?:: [a-z]++(?= = ))? *+(?:[:?+]=|=>|=(?!=)|:(?!:)) *+|\\{(?=\")"
    /* XML */
    "|>(?=[^<\\r\\n]{1,500}+</)|\" value="
    "|(', '|\", ?\"|\\}?[ \\t]++))";

static struct {
    bool has_expressions;
    bool has_secrets;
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

static size_t count_in(slice text, char first, char last)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] >= first && text.data[i] <= last;
    }
    return count;
}

/* GOOGLE_APPLICATION_CREDENTIALS and the like say where a secret is, and their folders appear elsewhere too.
 * A key in base64 may start with a slash as well. */
static bool is_place(const char *value)
{
    os_file_info info;
    return path_is_absolute(slice_of(value)) && (os_is_remote(value) || os_stat(value, &info));
}

static void compile_expressions(void)
{
    buf shapes = {0};
    shapes_add_expression(&shapes);
    shared.shapes = compile(buf_text(&shapes));
    shared.names = compile(names_expression);
    buf_free(&shapes);
}

static void find_secrets(void)
{
    variables env = {0};
    os_environment(&env);
    for (size_t i = 0; i < env.list.count; i++) {
        const slice name = slice_of(env.list.items[i].name);
        const slice value = slice_trim(slice_of(env.list.items[i].value));
        if (secret_is_sought(name, value) && !is_place(env.list.items[i].value)) {
            variables_set(&shared.secrets, name, value);
        }
    }
    variables_free(&env);
}

const variables *redact_own_secrets(void)
{
    os_once(&shared.has_secrets, find_secrets);
    return &shared.secrets;
}

void redact_add_own_secret(slice value)
{
    char *copy = slice_copy(value);
    redact_own_secrets();
    if (value.size >= SECRET_SHORTEST_SOUGHT && !is_place(copy)) {
        variables_set(&shared.secrets, value, value);
    }
    free(copy);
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

void redact_document(cJSON *json)
{
    buf safe = {0};
    for (cJSON *item = json->child; item; item = item->next) {
        const slice text = slice_of(cJSON_GetStringValue(item));
        /* A password may happen to be a folder's name, and the run still has to find that folder. */
        if (text.size && !path_is_absolute(text)) {
            buf_clear(&safe);
            redact_values(&safe, text, redact_own_secrets());
            cJSON_SetValuestring(item, buf_text(&safe));
        }
        redact_document(item);
    }
    buf_free(&safe);
}

/* Not an expression, such as torch.float32 or kFloat32x4; in a line of code. */
static bool looks_random(slice value)
{
    const bool is_code = slice_has(value, ".") || slice_ends(value, ";");
    return value.size >= SHORTEST_RANDOM && count_in(value, '0', '9') &&
           count_in(value, 'a', 'z') + count_in(value, 'A', 'Z') && !slice_has(value, "::") &&
           !slice_has(value, "(") && !slice_has(value, "\\") && !slice_has(value, " ") &&
           !slice_has(slice_head(value, value.size - 1), ",") && !path_is_absolute(value) &&
           (!is_code || secret_is_jumble(value));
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

/* A value, and the name that it follows. */
typedef struct {
    slice name;
    joint how;
    slice value;
    bool is_quoted;
    bool ends_line;
    bool is_defined; /* after a word such as #define */
} naming;

static bool is_reference(slice value)
{
    const char second = (char)(value.size > 1 ? value.data[1] : '{');
    const bool is_name = !count_in(value, '0', '9') && (!count_in(value, 'a', 'z') || secret_is_name(value));
    return (slice_starts(value, "$") && (second == '{' || second == '(' || is_name)) ||
           (slice_starts(value, "%") && slice_ends(value, "%"));
}

/* As in "secret.c:12:" and "password.h: No such file". */
static bool is_file_name(slice name)
{
    const slice end = slice_from(name, name.size - MIN_OF(name.size, 4));
    return slice_has(end, ".") && !secret_is_name(end);
}

static bool is_plain(slice name)
{
    return has_any(name, "password passwd passphrase secret apikey api_key api-key access_key access-key "
                         "private_key _token -token authtoken credential") ||
           words_include("_auth --pass -pass -passin -passout", name);
}

static bool is_secret_after_gap(const naming *n)
{
    const bool is_variable = !count_in(n->name, 'a', 'z');
    if (slice_starts(n->name, "-")) {
        return !slice_starts(n->value, "-") && !has_any(n->name, "-stdin no- -with -enable -disable") &&
               (is_plain(n->name) || looks_random(n->value));
    }
    return (looks_random(n->value) && secret_is_jumble(n->value)) ||
           (is_plain(n->name) && (n->is_defined || n->is_quoted)) ||
           (is_variable && n->is_defined && n->is_quoted);
}

static bool is_loose_secret(const naming *n)
{
    /* What a message says of a name, as in "'get_token': undeclared". */
    static const char verdicts[] =
        "undeclared undefined unbound unknown unset missing invalid incorrect wrong "
        "denied permission required expired failed error not no is must cannot "
        "could parameter identifier command the a an";
    const bool is_variable = !count_in(n->name, 'a', 'z') && !slice_is(n->name, "PASS");
    if (is_file_name(n->name)) {
        return false;
    }
    if (looks_random(n->value)) {
        return true;
    }
    if (!n->is_quoted &&
        (words_include(verdicts, n->value) || slice_has(n->value, "(") || slice_ends(n->value, ";"))) {
        return false;
    }
    return ((is_plain(n->name) || is_variable) && (n->is_quoted || n->ends_line)) ||
           words_include("password passwd passphrase", n->name);
}

static bool is_secret(naming n)
{
    /* "-DPASS" defines PASS. */
    slice_take(&n.name, "-D");
    const bool is_count = n.value.size <= LONGEST_COUNT && count_in(n.value, '0', '9') == n.value.size;
    if (!secret_is_name(n.name) || secret_is_lookalike(n.name, n.value) || secret_is_switch(n.value) ||
        is_reference(n.value) || slice_starts(n.value, SECRET_MARK) || (is_count && !is_plain(n.name))) {
        return false;
    }
    if (n.how == JOINED_TIGHTLY) {
        return is_plain(n.name) || !count_in(n.name, 'a', 'z') || words_include("token pass auth", n.name) ||
               looks_random(n.value);
    }
    return n.how == JOINED_BY_GAP ? is_secret_after_gap(&n) : is_loose_secret(&n);
}

/* Takes the value at the start of `rest`. `outer` is the quote that the name stands in, if any. */
static void take_value(naming *n, slice rest, char outer)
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
    n->value = slice_head(rest, size);
    n->is_quoted = quote != '\0';
    n->ends_line = size == rest.size || rest.data[size] == '\n' || rest.data[size] == '\r';
}

static bool ends_in_definer(slice text)
{
    static const char *const definers[] = {"#define ", "set(", "SET(",  "ENV{",
                                           "ENV ",     "ARG ", "setx ", "setenv "};
    bool does = false;
    for (size_t i = 0; i < COUNT_OF(definers); i++) {
        does |= slice_ends(text, definers[i]);
    }
    return does;
}

/* `n` has its name and joint, and the value starts at `at`. */
static void read_naming(naming *n, slice text, size_t at)
{
    const slice ahead = slice_head(text, (size_t)(n->name.data - text.data));
    const char before = (char)(ahead.size ? ahead.data[ahead.size - 1] : ' ');
    const bool is_in_quotes =
        (before == '"' || before == '\'') &&
        (n->how == JOINED_TIGHTLY || (n->how == JOINED_BY_GAP && text.data[at - 1] == before));
    const bool is_element = before == '<' && text.data[at - 1] == '>';
    take_value(n, slice_from(text, at), (char)(is_element ? '<' : is_in_quotes ? before : 0));
    n->is_defined = ends_in_definer(ahead);
    n->value.size -= n->is_defined && !n->is_quoted && slice_ends(n->value, ")");
    if (before == '?' || before == '&') {
        slice query = n->value;
        n->value = slice_split(&query, '&');
    }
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
        naming n = {.name = {text.data + bounds[2], bounds[3] - bounds[2]},
                    .how = result == 3   ? JOINED_TIGHTLY
                           : result == 4 ? JOINED_BY_GAP
                                         : JOINED_LOOSELY};
        /* As MSVC spells -D. */
        const bool follows_slash = bounds[2] && text.data[bounds[2] - 1] == '/';
        const size_t flag = slice_starts(n.name, "-D") ? 2 : follows_slash && slice_starts(n.name, "DPASS");
        at = bounds[1];
        if (!secret_is_name(slice_from(n.name, flag))) {
            continue;
        }
        /* Judged by its start, or a line of many names would be read to its end for each. */
        naming start = n;
        read_naming(&start, slice_head(text, at + LONGEST_JUDGED), at);
        start.name = slice_from(n.name, flag);
        if (is_secret(start)) {
            read_naming(&n, text, at);
            buf_add(out, (slice){text.data + copied, (size_t)(n.value.data - text.data) - copied});
            buf_puts(out, SECRET_MARK);
            at = copied = (size_t)(n.value.data - text.data) + n.value.size;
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
    os_once(&shared.has_expressions, compile_expressions);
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
    const bool is_login = words_include("-u --user --proxy-user", previous) && slice_has(argument, ":") &&
                          !slice_has(argument, "/") && !slice_has(argument, "\\") &&
                          count_in(argument, '0', '9') + 1 < argument.size;
    if (is_login || (!slice_has(previous, "=") && !slice_has(previous, " ") &&
                     is_secret((naming){.name = previous, .how = JOINED_BY_GAP, .value = argument}))) {
        buf_puts(out, SECRET_MARK);
    } else if (!slice_has(name, " ") && !slice_has(name, "/") &&
               is_secret((naming){.name = name, .how = JOINED_TIGHTLY, .value = value}) &&
               !words_include("-c -ec -lc /c", previous)) {
        buf_add(out, name);
        buf_puts(out, "=" SECRET_MARK);
    } else {
        redact_secrets(out, argument);
    }
}

void redact_variable(buf *out, slice name, slice value)
{
    if (secret_is_name(name) && !secret_is_switch(value)) {
        buf_puts(out, SECRET_MARK);
    } else {
        redact_secrets(out, value);
    }
}
