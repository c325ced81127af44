/* Finds where C or C++ source defines a function or a variable. */
#include "core/base/chars.h"
#include "core/diagnose/look/definitions.h"

/* The size of the comment, literal or directive at the start; zero if there is none. */
static size_t ignored_size(slice text)
{
    if (slice_starts(text, "/*")) {
        return MIN_OF(slice_find(slice_from(text, 2), slice_of("*/")), text.size) + 4;
    }

    char end = text.data[0];
    if (slice_starts(text, "//") || end == '#') {
        end = '\n';
    } else if (end != '"' && end != '\'') {
        return 0;
    }

    size_t size = 1;
    while (size < text.size && text.data[size] != end && text.data[size] != '\n') {
        size += text.data[size] == '\\' ? 2 : 1;
    }
    return size + 1;
}

/* A word, or one other character. Empty at the end. */
static slice take_token(slice *text)
{
    while (text->size && ((uint8_t)text->data[0] <= ' ' || ignored_size(*text))) {
        *text = slice_from(*text, MAX_OF(ignored_size(*text), 1));
    }

    size_t size = 0;
    while (size < text->size && ascii_is_word(text->data[size])) {
        size++;
    }
    const slice token = slice_head(*text, MAX_OF(size, 1));
    *text = slice_from(*text, token.size);
    return token;
}

static void skip_group(slice *text, const char *open, const char *close)
{
    for (size_t depth = 1; depth && text->size;) {
        const slice token = take_token(text);
        depth += slice_is(token, open);
        depth -= slice_is(token, close);
    }
}

/* `text` follows the name. */
static bool is_definition(slice *text, bool is_extern)
{
    slice token = take_token(text);
    if (!slice_is(token, "(")) {
        return !is_extern && words_include_exact("= ; [", token);
    }

    skip_group(text, "(", ")");
    slice rest = *text;
    do {
        token = take_token(&rest);
    } while (words_include_exact("const noexcept", token));
    return slice_is(token, "{") || slice_is(token, ":");
}

/* What has been read of one declaration outside any function or class. */
typedef struct {
    bool is_static;
    bool is_extern;
    bool opens_scope; /* a namespace, or extern "C" */
    bool cannot_define;
    size_t tokens;
} declaration;

typedef struct {
    buf namespaces;    /* those that are open, as "a::b::" */
    VEC(size_t) outer; /* its size before each open brace */
    buf name;          /* that ends with the last token, as "A::~A" */
} source_scope;

static void add_to_name(source_scope *scope, slice before, slice token)
{
    if (!words_include_exact(": ~", before) && !slice_is(token, ":")) {
        buf_clear(&scope->name);
    }
    buf_add(&scope->name, token);
}

/* A name with a scope may rely on `using namespace`. */
static bool is_same_name(const source_scope *scope, slice qualified)
{
    buf whole = {0};
    buf_printf(&whole, "%s%s", buf_text(&scope->namespaces), buf_text(&scope->name));
    const size_t extra = qualified.size - MIN_OF(whole.size, qualified.size);
    const bool may_lack_start =
        slice_has(buf_slice(&scope->name), "::") && slice_ends(slice_head(qualified, extra), "::");
    const bool is_same =
        (!extra || may_lack_start) && slice_equal(slice_from(qualified, extra), buf_slice(&whole));
    buf_free(&whole);
    return is_same;
}

/* Comes before the token is added to the name. */
static void follow_braces(source_scope *scope, const declaration *d, slice token, slice *rest)
{
    if (slice_is(token, "(")) {
        skip_group(rest, "(", ")");
    } else if (slice_is(token, "{") && !d->opens_scope) {
        skip_group(rest, "{", "}");
    } else if (slice_is(token, "{")) {
        VEC_PUSH(&scope->outer, scope->namespaces.size);
        if (!d->is_extern) {
            buf_printf(&scope->namespaces, "%s::", buf_text(&scope->name));
        }
    } else if (slice_is(token, "}") && scope->outer.count) {
        buf_set_size(&scope->namespaces, scope->outer.items[--scope->outer.count]);
    }
}

static void see_token(declaration *d, slice before, slice token)
{
    d->opens_scope |= slice_is(token, "namespace") || (slice_is(token, "{") && slice_is(before, "extern"));
    d->is_static |= slice_is(token, "static");
    d->is_extern |= slice_is(token, "extern");
    d->cannot_define |= words_include_exact("= typedef using template inline", token);
    d->tokens++;
}

static int64_t line_of(slice text, slice token)
{
    int64_t line = 1;
    for (const char *c = text.data; c < token.data; c++) {
        line += *c == '\n';
    }
    return line;
}

source_definition source_find_definition(slice text, const symbol_name *wanted)
{
    if (!wanted->qualified.size || slice_has(wanted->qualified, " ") ||
        slice_find(text, wanted->base) == SLICE_NOT_FOUND) {
        return (source_definition){0};
    }

    source_definition found = {0};
    source_scope scope = {0};
    declaration d = {0};
    slice before = slice_of(NULL);
    for (slice rest = text, token = take_token(&rest); token.size;
         before = token, token = take_token(&rest)) {
        const bool may_define = slice_equal(token, wanted->base) && d.tokens && !d.cannot_define &&
                                !words_include_exact("struct class enum union", before);
        slice after = rest;
        see_token(&d, before, token);
        follow_braces(&scope, &d, token, &rest);
        add_to_name(&scope, before, token);
        if (words_include_exact("; { }", token)) {
            d = (declaration){0};
        }
        if (!may_define || !is_definition(&after, d.is_extern)) {
            continue;
        }

        /* extern "C" takes a name out of its namespace. */
        if (is_same_name(&scope, wanted->qualified) || (wanted->form == NAME_C && !slice_is(before, ":"))) {
            found = (source_definition){line_of(text, token), d.is_static, false};
            break;
        }
        if (!found.line && wanted->form != NAME_C && !slice_is(before, ":")) {
            found = (source_definition){line_of(text, token), d.is_static, true};
        }
    }

    buf_free(&scope.name);
    buf_free(&scope.namespaces);
    VEC_FREE(&scope.outer);
    return found;
}
