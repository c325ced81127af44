#include "core/checks/variables/uses.h"

#include "core/base/chars.h"
#include "core/checks/toolchain/compare.h"

/* A word is judged by this much of the text before it. */
enum { NEARBY = 200 };

typedef struct {
    variable_uses *uses;
    file_syntax syntax;
    const char *file;
    bool computes_names;          /* as getenv(name) does, so that any name in a list may be read */
    bool lists_all;               /* it goes through the whole environment */
    variables assigned;           /* what the file has set by itself, whatever the shell had */
    variables in_recipes;         /* make reads these last, so an assignment further down counts too */
    int32_t conditions;           /* how many of make's are open */
    slice command;                /* of CMake, whose arguments these are */
    uint64_t sizes_by_start[256]; /* of the names that are set, to pass over most words at once */
    buf key;

    /* The word that is being judged, and the one before it. */
    slice word;
    slice previous;
    slice line;   /* up to the word */
    slice before; /* up to NEARBY bytes */
    slice after;
} reader;

static bool ends_with_any(slice text, const char *endings)
{
    for (slice rest = slice_of(endings); rest.size;) {
        if (slice_ends_folded(text, slice_split(&rest, '|'))) {
            return true;
        }
    }
    return false;
}

static slice last_word(slice text)
{
    size_t start = text.size;
    while (start && ascii_is_word(text.data[start - 1])) {
        start--;
    }
    return slice_from(text, start);
}

static slice without_blanks(slice text)
{
    return text_without(" \t\r\n", text, " \t\r\n");
}

static slice without_quote(slice before)
{
    return text_without("", before, "\"'\\");
}

static slice after_quote(const reader *r)
{
    return text_without(" \t\"'\\", slice_head(r->after, NEARBY), "");
}

static bool is_quoted(const reader *r)
{
    return ends_with_any(r->before, "\"|'") && text_starts_with_any(r->after, "\"|'|\\\"");
}

/* ---- How each syntax reads a variable ---- */

/* getenv("X"), os.environ["X"], "X" in os.environ, env::var("X"), check_env_flag("X"), env.get("X") */
static bool is_read_by_call(const reader *r)
{
    if (!is_quoted(r)) {
        return false;
    }

    slice next = after_quote(r);
    slice_take(&next, "not ");
    if (slice_take(&next, "in ")) {
        slice_take(&next, "os.");
        return slice_find_folded(slice_word(&next), slice_of("env")) != SLICE_NOT_FOUND;
    }

    const slice call = without_blanks(without_quote(r->before));
    slice callee = slice_head(call, call.size - 1);
    if (!ends_with_any(call, "(|[") || (slice_starts(next, "] =") && !slice_starts(next, "] ==")) ||
        slice_starts(next, "]=")) {
        return false;
    }
    if (ends_with_any(callee, ".get|.pop|.setdefault|::var|::var_os")) {
        callee.size -= last_word(callee).size;
    }
    callee = last_word(text_without("", callee, ".:!"));
    return slice_find_folded(callee, slice_of("env")) != SLICE_NOT_FOUND &&
           !words_include("putenv unsetenv setenv env_remove", callee);
}

static bool is_read_by_cmake(const reader *r)
{
    if (slice_ends(r->before, "ENV{")) {
        const slice call = without_blanks(slice_head(r->before, r->before.size - strlen("ENV{")));
        return slice_starts(r->after, "}") && !ends_with_any(call, "set(|set (");
    }
    /* find_path(... HINTS ENV X) */
    return slice_is(r->previous, "ENV") && slice_ends(without_blanks(without_quote(r->before)), "ENV");
}

static bool is_read_by_recipe(const reader *r)
{
    return ends_with_any(r->before, "$$|$${") || (slice_ends(r->before, "%") && slice_starts(r->after, "%"));
}

static bool is_read_by_make(const reader *r)
{
    return ends_with_any(r->before, "$(|${|$(origin |$(value |!if defined(") || is_read_by_recipe(r) ||
           words_include("ifdef ifndef", r->previous) ||
           slice_starts(text_without(" \t", slice_head(r->after, NEARBY), ""), "?=");
}

static bool is_read_by_shell(const reader *r)
{
    return (ends_with_any(r->before, "$|${|${#|$((|printenv |[ -v ") && !slice_ends(r->before, "\\$"));
}

static bool is_read_by_batch(const reader *r)
{
    return (slice_ends(r->before, "%") && text_starts_with_any(r->after, "%|:")) ||
           (slice_ends(r->before, "!") && text_starts_with_any(r->after, "!|:")) ||
           ends_with_any(r->before, " defined ");
}

static bool is_read_by_powershell(const reader *r)
{
    return ends_with_any(r->before, "env:|env:\\") && !slice_starts(after_quote(r), "=");
}

/* {env = "X"}, and if.env.X = true */
static bool is_read_by_toml(const reader *r)
{
    const slice key = text_without("", r->before, " \t=\"'{");
    return ends_with_any(r->before, "if.env.|$ENV{|{env:") ||
           (slice_is(last_word(key), "env") && key.size < r->before.size);
}

static bool is_read(const reader *r)
{
    switch (r->syntax) {
    case SYNTAX_CMAKE:
        return is_read_by_cmake(r);
    case SYNTAX_PRESETS:
        return ends_with_any(r->before, "$env{|$penv{");
    case SYNTAX_MAKE:
        return is_read_by_make(r);
    case SYNTAX_NINJA:
        return is_read_by_recipe(r);
    case SYNTAX_MSBUILD:
        return slice_ends(r->before, "$(");
    case SYNTAX_RUST:
        return slice_ends(r->before, "rerun-if-env-changed=");
    case SYNTAX_TOML:
        return is_read_by_toml(r);
    case SYNTAX_SHELL:
        return is_read_by_shell(r);
    case SYNTAX_BATCH:
        return is_read_by_batch(r);
    case SYNTAX_POWERSHELL:
        return is_read_by_powershell(r);
    case SYNTAX_MESON:
    case SYNTAX_COMMAND:
        return is_read_by_shell(r) || is_read_by_batch(r) || is_read_by_powershell(r);
    default:
        return false;
    }
}

/* Whether the line gives it a value of its own. One that is indented is taken to be in a condition. */
static bool is_assigned(const reader *r)
{
    slice rest = slice_head(r->after, NEARBY);
    slice value = slice_split(&rest, '\n');
    const slice start = r->line;
    if (slice_find(value, r->word) != SLICE_NOT_FOUND) {
        return false;
    }

    if (r->syntax == SYNTAX_BATCH) {
        return slice_equal_folded(text_without("@", slice_head(start, NEARBY), "\""), slice_of("set ")) &&
               slice_starts(value, "=");
    }
    if (start.size && !slice_is(start, " ") && !slice_is(start, "export ")) {
        return false;
    }
    if (r->syntax == SYNTAX_MAKE) {
        return r->conditions <= 0 && slice_starts(text_without(" \t:", value, ""), "=");
    }
    return r->syntax == SYNTAX_SHELL && slice_starts(value, "=");
}

/* ---- Names that the file works out ---- */

static bool has_bare_argument(slice code, const char *call)
{
    while (code.size) {
        code = slice_from(code, slice_find(code, slice_of(call)));
        slice argument = text_without(" \t\r\n&", slice_from(code, strlen(call)), "");
        code = slice_from(code, 1);
        if (argument.size && ascii_is_word(argument.data[0])) {
            return true;
        }
    }
    return false;
}

static bool computes_names(file_syntax syntax, slice code)
{
    static const char *const calls[] = {"getenv(",  "environ.get(", "environ[",    "environ.pop(",
                                        "env.get(", "env::var(",    "env::var_os("};
    if (syntax == SYNTAX_CMAKE) {
        return text_has_any(code, "ENV{${|ENV ${");
    }

    bool computes = false;
    for (size_t i = 0; i < COUNT_OF(calls) && (syntax == SYNTAX_PYTHON || syntax == SYNTAX_RUST); i++) {
        computes |= has_bare_argument(code, calls[i]);
    }
    return computes;
}

static bool lists_all(file_syntax syntax, slice code)
{
    if (syntax != SYNTAX_PYTHON && syntax != SYNTAX_RUST && syntax != SYNTAX_CMAKE) {
        return false;
    }

    for (slice rest = code; slice_has(rest, " in os.environ");) {
        const size_t at = slice_find(rest, slice_of(" in os.environ"));
        const slice name = last_word(slice_head(rest, at));
        rest = slice_from(rest, at + strlen(" in os.environ"));
        if (name.size && !slice_is(name, "not") && !text_starts_with_any(rest, ".get|[")) {
            return true;
        }
    }
    return text_has_any(code, "environ.items(|environ.keys(|env.items(|env::vars|-E environment");
}

/* "MYLIB_" in name.startswith("MYLIB_"), getenv("MYLIB_" + name) or $ENV{MYLIB_${name}} */
static bool is_prefix(const reader *r)
{
    if (r->word.size < strlen("AB_") || !slice_ends(r->word, "_")) {
        return false;
    }
    if (r->syntax == SYNTAX_CMAKE && slice_ends(r->before, "ENV{")) {
        return !ends_with_any(r->before, "set(ENV{");
    }

    const bool starts_pattern = ends_with_any(r->before, "^|^(") || slice_ends(r->before, "|");
    const bool starts_string = r->syntax != SYNTAX_CMAKE && ends_with_any(r->before, "\"|'");
    const bool is_joined = ends_with_any(without_quote(r->before), "getenv(|environ.get(|environ[");
    return is_joined || ((r->lists_all || r->computes_names) && (starts_pattern || starts_string));
}

/* ---- The words of a file ---- */

static const char *key_of(reader *r, slice first, const char *separator, slice second)
{
    buf_clear(&r->key);
    buf_add(&r->key, first);
    buf_puts(&r->key, separator);
    buf_add(&r->key, second);
    return buf_text(&r->key);
}

static void note(variables *found, const char *name, const char *file)
{
    if (!variables_get(found, name)) {
        variables_set(found, slice_of(name), slice_of(file));
    }
}

/* find_package(Foo) looks in Foo_ROOT, FOO_ROOT and Foo_DIR. */
static void note_package(reader *r)
{
    const char *names[] = {"_DIR", "_ROOT", "_ROOT"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = key_of(r, r->word, names[i], slice_of(""));
        for (size_t at = 0; i + 1 == COUNT_OF(names) && at < r->key.size; at++) {
            if (ascii_is_letter(name[at])) {
                r->key.data[at] &= ~0x20;
            }
        }
        if (variables_get(r->uses->set, name)) {
            note(&r->uses->read, name, r->file);
        }
    }
}

static void follow_structure(reader *r)
{
    if (r->syntax == SYNTAX_MAKE && !text_without(" !", slice_head(r->line, NEARBY), "").size) {
        r->conditions += words_include("if ifdef ifndef ifeq ifneq", r->word) - slice_is(r->word, "endif");
    }
    if (r->syntax == SYNTAX_CMAKE && r->previous.data == r->command.data &&
        words_include("find_package", r->command)) {
        note_package(r);
    }
    if (r->syntax == SYNTAX_CMAKE && (slice_starts(r->after, "(") || slice_starts(r->after, " ("))) {
        r->command = r->word;
    }
    if (r->computes_names && words_include("def fn function macro", r->previous)) {
        note(&r->uses->helpers, key_of(r, r->word, "", slice_of("")), "");
    }
    if (is_prefix(r)) {
        note(&r->uses->prefixes, key_of(r, r->word, "", slice_of("")), r->file);
    }
}

/* A name that stands alone may be given to a helper, or be in a list that the file goes through. */
static void judge_bare_name(reader *r, const char *name)
{
    const bool is_in_cmake = r->syntax == SYNTAX_CMAKE && !slice_ends(r->before, "{");
    const bool is_string = (r->syntax == SYNTAX_PYTHON || r->syntax == SYNTAX_RUST) && is_quoted(r);
    if ((!is_in_cmake && !is_string) || (name[0] >= 'a' && name[0] <= 'z')) {
        return;
    }
    /* These are keywords of many commands. */
    if (is_in_cmake &&
        words_include("TARGET VERSION PREFIX SUFFIX TYPE OUTPUT CONFIG FORCE STATIC SHARED", r->word)) {
        return;
    }

    const bool may_be_in_list = !is_in_cmake || words_include("set list foreach", r->command);
    if (may_be_in_list && (r->computes_names || r->lists_all)) {
        note(&r->uses->read, name, r->file);
        return;
    }
    const slice call = slice_head(r->before, slice_find_last(r->before, '('));
    const slice helper = is_in_cmake ? r->command : last_word(call);
    note(&r->uses->calls, key_of(r, helper, " ", r->word), r->file);
}

static uint64_t size_bit(slice word)
{
    return UINT64_C(1) << (word.size % 64);
}

static void judge_word(reader *r)
{
    follow_structure(r);
    if (!(r->sizes_by_start[(uint8_t)r->word.data[0] | 0x20] & size_bit(r->word))) {
        return;
    }

    const char *name = key_of(r, r->word, "", slice_of(""));
    if (!variables_get(r->uses->set, name) || variables_get(&r->uses->read, name) ||
        variables_get(&r->assigned, name)) {
        return;
    }

    if (is_read(r) || is_read_by_call(r)) {
        const bool is_in_recipe = r->syntax == SYNTAX_MAKE && slice_starts(r->line, "\t");
        note(is_in_recipe ? &r->in_recipes : &r->uses->read, name, r->file);
    } else if (is_assigned(r)) {
        note(&r->assigned, name, "");
    } else {
        judge_bare_name(r, name);
    }
}

void uses_find(variable_uses *uses, file_syntax syntax, slice code, const char *file)
{
    reader r = {uses, syntax, file, computes_names(syntax, code), .lists_all = lists_all(syntax, code)};
    r.word = r.command = slice_of("");
    uses->read.ignores_case = r.assigned.ignores_case = uses->set->ignores_case;
    for (size_t i = 0; i < uses->set->list.count; i++) {
        const slice name = slice_of(uses->set->list.items[i].name);
        r.sizes_by_start[(uint8_t)name.data[0] | 0x20] |= size_bit(name);
    }

    for (size_t end = 0, start = 0, line = 0; end < code.size; start = ++end) {
        while (end < code.size && ascii_is_word(code.data[end])) {
            end++;
        }
        if (end > start) {
            r.previous = r.word;
            r.word = slice_from(slice_head(code, end), start);
            r.before = slice_from(slice_head(code, start), start - MIN_OF(start, NEARBY));
            r.line = slice_from(slice_head(code, start), line);
            r.after = slice_from(code, end);
            judge_word(&r);
        }
        if (end < code.size && code.data[end] == '\n') {
            line = end + 1;
        }
    }

    for (size_t i = 0; i < r.in_recipes.list.count; i++) {
        if (!variables_get(&r.assigned, r.in_recipes.list.items[i].name)) {
            note(&uses->read, r.in_recipes.list.items[i].name, file);
        }
    }
    variables_free(&r.in_recipes);
    variables_free(&r.assigned);
    buf_free(&r.key);
}

void uses_conclude(variable_uses *uses)
{
    for (size_t i = 0; i < uses->calls.list.count; i++) {
        slice name = slice_of(uses->calls.list.items[i].name);
        char *helper = slice_copy(slice_split(&name, ' '));
        if (variables_get(&uses->helpers, helper)) {
            note(&uses->read, name.data, uses->calls.list.items[i].value);
        }
        free(helper);
    }

    for (size_t i = 0; i < uses->set->list.count; i++) {
        const char *name = uses->set->list.items[i].name;
        for (const char *end = strchr(name, '_'); end; end = strchr(end + 1, '_')) {
            char *prefix = slice_copy((slice){name, (size_t)(end + 1 - name)});
            if (variables_get(&uses->prefixes, prefix)) {
                note(&uses->read, name, variables_get(&uses->prefixes, prefix));
            }
            free(prefix);
        }
    }
}

void uses_free(variable_uses *uses)
{
    variables_free(&uses->read);
    variables_free(&uses->helpers);
    variables_free(&uses->calls);
    variables_free(&uses->prefixes);
}
