/* Compilers talk of tokens and keys too, so a vague name counts only with a value that looks random. */
#include "core/secrets/spans.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/platform/platform.h"
#include "core/secrets/redact.h"

#include <string.h>

enum { SHORTEST_RANDOM = 12, LONGEST_COUNT = 3, LONGEST_JUDGED = 128, LONGEST_WRAPPED = 200 };

/* A line that goes on in the next. */
#define WRAP "(?:[\\\\^`]\\r?\\n[ \\t]*+|\\r?\\n[ \\t]++)"

/* A name, then what joins it to a value. The groups are the name, a tight separator, and a gap. */
static const char names_expression[] =
    "\\G([\\w.-]++)(?:"
    /* NAME=x, CMake's NAME:STRING=x, and a query or JSON inside a URL */
    "(?::[A-Z]++)?(=(?![=>])|%3[Dd]|%22%3[Aa])"
    /* Source code and settings: "name": x, name[] = x, name: str = x, name => x, name{"x"} */
    "|(?:\\\\?[\"']|&quot;)?(?:\\[[0-9]*+)?\\]?(?:: [a-z]++(?= = ))? *+(?:[:?+]=|=>|=(?!=)|:(?!:)) *+" WRAP
    "?|\\{(?=\")"
    /* XML */
    "|>(?=[^<\\r\\n]{1,500}+</)|\" value="
    /* The words of a command: in a list of strings, in a CMake list, or plain */
    "|(\\\\?[\"'](?:, ?| |,?" WRAP ")(?=\\\\?[\"'])|;(?=\\w)| *+" WRAP "|\\}?[ \\t]++))";

static bool is_compiled;
static pattern *hints;
static pattern *names;

static void compile(void)
{
    hints = pattern_new_starting("(?i)" SECRET_NAME_HINT, SECRET_NAME_HINT);
    names = pattern_new_shared(names_expression);
}

static size_t count_in(slice text, char first, char last)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] >= first && text.data[i] <= last;
    }
    return count;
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

typedef enum { JOINED_TIGHTLY, JOINED_LOOSELY, JOINED_BY_GAP } separator;

/* A value, and the name that it follows. */
typedef struct {
    slice name;
    separator how;
    slice value;
    bool is_quoted;
    bool ends_line;
    bool is_defined; /* after a word such as #define */
} candidate;

static bool is_reference(slice value)
{
    const char second = (char)(value.size > 1 ? value.data[1] : '{');
    const bool is_name = !count_in(value, '0', '9') && (!count_in(value, 'a', 'z') || secret_is_name(value));
    return (slice_starts(value, "$") && (second == '{' || second == '(' || is_name)) ||
           (slice_starts(value, "%") && slice_ends(value, "%")) ||
           (slice_starts(value, "{") && slice_ends(value, "}") && is_name && secret_is_name(value) &&
            !slice_has(value, ":"));
}

/* As in "secret.c:12:" and "password.h: No such file". */
static bool is_file_name(slice name)
{
    const slice end = slice_from(name, name.size - MIN_OF(name.size, 4));
    return slice_has(end, ".") && !secret_is_name(end);
}

static bool is_clear_name(slice name)
{
    return has_any(name, "password passwd passphrase secret apikey api_key api-key access_key access-key "
                         "private_key _token -token authtoken credential") ||
           words_include("_auth --auth --pass -pass -passin -passout --pwd --pw", name) ||
           (slice_starts(name, "-") && (secret_is_joined_pass(name) || slice_ends(name, "-pass")) &&
            !has_any(name, "print debug -f"));
}

static bool is_secret_after_gap(const candidate *n)
{
    const bool is_variable = !count_in(n->name, 'a', 'z');
    if (slice_starts(n->name, "-")) {
        return !slice_starts(n->value, "-") && !has_any(n->name, "-stdin no- -with -enable -disable") &&
               (is_clear_name(n->name) || looks_random(n->value));
    }
    return (looks_random(n->value) && secret_is_jumble(n->value)) ||
           (is_clear_name(n->name) && (n->is_defined || n->is_quoted)) ||
           (is_variable && n->is_defined && n->is_quoted);
}

/* What a message says of a name, as in "'get_token': undeclared". */
static const char message_words[] =
    "undeclared undefined unbound unknown unset missing invalid incorrect wrong "
    "denied permission required expired failed error not no is must cannot "
    "could parameter identifier command option argument instead the a an";

/* As in "self.token = token", "login(password=args.password)", "token: str" and "secret = env[name]". */
static bool is_source_code(const candidate *n)
{
    if (n->is_quoted || slice_starts(n->name, "-") || !count_in(n->name, 'a', 'z')) {
        return false;
    }

    size_t size = 0;
    while (size < n->value.size && (ascii_is_letter(n->value.data[size]) || n->value.data[size] == '_' ||
                                    n->value.data[size] == '.')) {
        size++;
    }

    const slice word = slice_head(n->value, size);
    const slice after = slice_from(n->value, size);
    const slice own = slice_from(n->name, slice_find_last(n->name, '.') + 1);
    const bool is_call = slice_starts(after, "(") || slice_starts(after, "[") || slice_starts(after, "->");
    const bool ends = !after.size || strchr(",);", after.data[0]);
    const bool is_type = n->how == JOINED_LOOSELY && words_include("str string bytes", word);
    const bool is_variable = slice_ends_folded(word, own) || slice_starts(word, "self.");
    return size > 2 && !secret_is_random(n->value) && (is_call || (ends && (is_variable || is_type)));
}

slice named_without_closers(slice value)
{
    while (value.size > 1 && strchr(",;:.)]}", value.data[value.size - 1])) {
        value.size--;
    }
    return value;
}

static bool is_small_number(slice value)
{
    enum { MOST_HEX_DIGITS = 8 };
    slice_take(&value, "-");
    if (slice_take(&value, "0x")) {
        while (slice_ends_folded(value, slice_of("u")) || slice_ends_folded(value, slice_of("l"))) {
            value.size--;
        }
        const size_t letters = count_in(value, 'a', 'f') + count_in(value, 'A', 'F');
        return value.size <= MOST_HEX_DIGITS && count_in(value, '0', '9') + letters == value.size;
    }
    return value.size <= LONGEST_COUNT && count_in(value, '0', '9') == value.size;
}

/* As in "#define ERROR_NO_PASSWORD 26", "ID_KEY = TUNNEL_KEY," and "#define GET_TOKEN _IOW(1, 2)". */
static bool is_constant(const candidate *n)
{
    const slice bare = named_without_closers(n->value);
    const bool is_code = n->how != JOINED_TIGHTLY || bare.size < n->value.size;
    if (is_small_number(bare)) {
        return !is_clear_name(n->name) || (is_code && !count_in(n->name, 'a', 'z'));
    }
    if (n->is_quoted) {
        return false;
    }

    const bool is_other_name = secret_is_words(bare) && secret_is_name(bare) && slice_has(bare, "_");
    return secret_is_switch(bare) || (n->how == JOINED_LOOSELY && is_other_name) ||
           (n->is_defined && slice_has(n->value, "(") && !secret_is_random(n->value));
}

/* A format's place for a value, or the code after a quote that ended a text, as in "token=" + token. */
static bool is_placeholder(slice value)
{
    return words_include("%s { [ {0", named_without_closers(value)) || slice_starts(value, ", ") ||
           slice_starts(value, " + ");
}

static bool is_loose_secret(const candidate *n)
{
    const bool is_variable = !count_in(n->name, 'a', 'z') && !slice_is(n->name, "PASS");
    const bool is_passed_test = slice_is(n->name, "PASS") && slice_has(n->value, "test");
    if (is_file_name(n->name) || is_passed_test) {
        return false;
    }
    if (looks_random(n->value)) {
        return true;
    }
    if (!n->is_quoted &&
        (words_include(message_words, n->value) || slice_has(n->value, "(") || slice_ends(n->value, ";"))) {
        return false;
    }
    return ((is_clear_name(n->name) || is_variable) && (n->is_quoted || n->ends_line)) ||
           words_include("password passwd passphrase", n->name);
}

static bool is_secret(candidate n)
{
    /* "-DPASS" defines PASS. */
    slice_take(&n.name, "-D");
    if (!secret_is_name(n.name) || secret_is_lookalike(n.name, n.value) || secret_is_switch(n.value) ||
        is_reference(n.value) || slice_starts(n.value, SECRET_MARK) || slice_starts(n.value, "[...") ||
        is_source_code(&n) || is_constant(&n) || is_placeholder(n.value)) {
        return false;
    }

    if (n.how == JOINED_TIGHTLY) {
        return is_clear_name(n.name) || !count_in(n.name, 'a', 'z') ||
               words_include("token pass pw auth", n.name) || looks_random(n.value);
    }
    return n.how == JOINED_BY_GAP ? is_secret_after_gap(&n) : is_loose_secret(&n);
}

/* The size of a quote that does not end a quoted value, with what escapes it; or zero. */
static size_t inner_quote_size(slice rest, char quote)
{
    static const char *const in_single[] = {"'\\''", "'\"'\"'", "\\'"};
    if (quote == '"') {
        return slice_starts(rest, "\\\"") ? 2 : 0;
    }
    for (size_t i = 0; quote == '\'' && i < COUNT_OF(in_single); i++) {
        if (slice_starts(rest, in_single[i])) {
            return strlen(in_single[i]);
        }
    }
    return 0;
}

/* CMake wraps a message at any space, and indents the next line. Returns what is left of a quoted value. */
static size_t wrapped_size(slice rest, char quote)
{
    slice next = slice_head(rest, LONGEST_WRAPPED);
    slice_take(&next, "\r");
    if (!slice_take(&next, "\n  ")) {
        return 0;
    }
    const slice line = slice_split(&next, '\n');
    const size_t end = slice_find(line, (slice){&quote, 1});
    const bool closes = end != SLICE_NOT_FOUND && end > 0 && line.data[end - 1] != ' ' &&
                        (end + 1 == line.size || !ascii_is_alphanumeric(line.data[end + 1]));
    return closes ? (size_t)(line.data - rest.data) + end : 0;
}

/* As in Python's b'x', C's L"x" and bash's $'x'. */
static size_t string_prefix_size(slice text, char outer)
{
    for (size_t size = 1; size <= 2 && size < text.size; size++) {
        if (text.data[size] == '"' || text.data[size] == '\'') {
            const bool opens = text.data[size] != outer;
            return opens && words_include("$ b br rb r f l u u8", slice_head(text, size)) ? size : 0;
        }
    }
    return 0;
}

/* Takes the value at the start of `rest`. `outer` is the quote that the name stands in, if any. */
static void take_value(candidate *n, slice rest, char outer)
{
    char quote = outer;
    rest = slice_from(rest, string_prefix_size(rest, outer));
    const size_t escaped = slice_starts(rest, "\\\"");
    if (rest.size > escaped && (rest.data[escaped] == '"' || rest.data[escaped] == '\'')) {
        quote = rest.data[escaped];
        rest = slice_from(rest, escaped + 1);
    }

    const char *ends = quote ? "\r\n" : " \t\r\n\"'";
    size_t size = 0;
    while (size < rest.size) {
        const size_t inner = escaped ? 0 : inner_quote_size(slice_from(rest, size), quote);
        if (!inner && (rest.data[size] == quote || strchr(ends, rest.data[size]))) {
            break;
        }
        size += MAX_OF(inner, 1);
    }
    if (quote) {
        size += wrapped_size(slice_from(rest, size), quote);
    }
    if (escaped && size && rest.data[size - 1] == '\\') {
        size--;
    }

    n->value = slice_head(rest, size);
    n->is_quoted = quote != '\0';
    n->ends_line = size == rest.size || rest.data[size] == '\n' || rest.data[size] == '\r';
}

static bool ends_with_define(slice text)
{
    static const char *const definers[] = {"#define ", "set(", "SET(",  "ENV{",
                                           "ENV ",     "ARG ", "setx ", "setenv "};
    for (size_t i = 0; i < COUNT_OF(definers); i++) {
        if (slice_ends(text, definers[i])) {
            return true;
        }
    }
    return false;
}

/* `n` has its name and separator, and the value starts at `at`. */
static void read_candidate(candidate *n, slice text, size_t at)
{
    const slice ahead = slice_head(text, (size_t)(n->name.data - text.data));
    const char before = (char)(ahead.size ? ahead.data[ahead.size - 1] : ' ');
    char outer = '\0';
    if (before == '<' && text.data[at - 1] == '>') {
        outer = '<';
    } else if ((before == '"' || before == '\'') && n->how == JOINED_TIGHTLY) {
        outer = before;
    }

    take_value(n, slice_from(text, at), outer);
    n->is_defined = ends_with_define(ahead);
    if (n->is_defined && !n->is_quoted && slice_ends(n->value, ")")) {
        n->value.size--;
    }

    slice rest = n->value;
    if (text.data[at - 1] == ';') {
        /* In a CMake list, only an option is followed by its value. */
        n->value = slice_starts(n->name, "-") ? slice_split(&rest, ';') : slice_head(rest, 0);
    } else if (before == '?' || before == '&') {
        n->value = slice_split(&rest, '&');
    }
}

static bool is_name_byte(char c)
{
    return ascii_is_alphanumeric(c) || c == '_' || c == '.' || c == '-';
}

/* Source code gives such names to variables, constants and examples, which are words like any other. */
static bool is_doubtful(const candidate *n)
{
    if (secret_is_random(n->value)) {
        return slice_has(n->value, "(") && !n->is_quoted;
    }

    const bool is_setting = slice_starts(n->name, "-") || !count_in(n->name, 'a', 'z');
    if (!secret_is_sought(n->name, n->value) || !secret_is_plain_name(n->name)) {
        return true;
    }
    if (secret_is_words(n->value)) {
        const bool is_macro = !count_in(n->value, 'a', 'z');
        return !is_setting || n->how == JOINED_LOOSELY || is_macro || words_include(message_words, n->value);
    }
    return !is_setting && !n->is_quoted && !count_in(n->value, '0', '9');
}

/* The size of a -D at `start`, or of the D of MSVC's /D where it would hide the word PASS. */
static size_t define_flag_size(slice text, size_t start)
{
    const slice name = slice_from(text, start);
    if (slice_starts(name, "-D")) {
        return 2;
    }
    return start && text.data[start - 1] == '/' && slice_starts(name, "DPASS") ? 1 : 0;
}

/* Judges the name that starts at `start`, and returns where to go on. */
static size_t judge_name(slice text, size_t start, span_list *found)
{
    static const separator separators[] = {JOINED_LOOSELY, JOINED_LOOSELY, JOINED_TIGHTLY, JOINED_BY_GAP};
    pattern_details match;
    if (!pattern_search(names, text, start, &match)) {
        return start;
    }

    candidate n = {.name = {text.data + start, match.first_group_end - start},
                   .how = separators[match.last_group]};
    const size_t flag = define_flag_size(text, start);
    if (!secret_is_name(slice_from(n.name, flag))) {
        return match.end;
    }

    /* Judge only the value's start, or a line with many names would be read to its end for each. */
    candidate judged = n;
    read_candidate(&judged, slice_head(text, match.end + LONGEST_JUDGED), match.end);
    judged.name = slice_from(n.name, flag);
    /* The next line may as well be about something else. */
    const bool is_wrapped = slice_has((slice){text.data + start, match.end - start}, "\n");
    const bool may_be_value = secret_is_random(judged.value) ||
                              (slice_starts(n.name, "-") && !secret_is_ordinary_name(judged.value));
    if (!is_secret(judged) || (is_wrapped && !may_be_value)) {
        return match.end;
    }

    read_candidate(&n, text, match.end);
    spans_add(found, text, n.value, is_doubtful(&judged));
    return (size_t)(n.value.data - text.data) + n.value.size;
}

void named_find(slice text, span_list *found)
{
    os_once(&is_compiled, compile);
    pattern_match hint;
    for (size_t at = 0; pattern_find(hints, text, at, &hint);) {
        while (hint.start > at && is_name_byte(text.data[hint.start - 1])) {
            hint.start--;
        }
        while (hint.end < text.size && is_name_byte(text.data[hint.end])) {
            hint.end++;
        }
        at = judge_name(text, hint.start, found);
        at = MAX_OF(at, hint.end);
    }
}

slice named_in_argument(slice previous, slice argument)
{
    const bool is_login = words_include("-u --user --proxy-user", previous) && slice_has(argument, ":") &&
                          !slice_has(argument, "/") && !slice_has(argument, "\\") &&
                          count_in(argument, '0', '9') + 1 < argument.size;
    if (is_login || (!slice_has(previous, "=") && !slice_has(previous, " ") &&
                     is_secret((candidate){.name = previous, .how = JOINED_BY_GAP, .value = argument}))) {
        return argument;
    }

    slice value = argument;
    const slice name = slice_split(&value, '=');
    const bool is_assignment =
        !slice_has(name, " ") && !slice_has(name, "/") && !words_include("-c -ec -lc /c", previous);
    if (is_assignment && is_secret((candidate){.name = name, .how = JOINED_TIGHTLY, .value = value})) {
        return value;
    }
    return slice_head(argument, 0);
}
