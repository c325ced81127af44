#include "core/tools/shell_line.h"

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/tools/tool.h"

enum { DEEPEST_GROUP = 8 };

typedef enum {
    TOKEN_WORD,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_PIPE,
    TOKEN_END, /* of a list: ";", "&" or a new line */
    TOKEN_OPEN,
    TOKEN_OPEN_CONDITION, /* if, for, while */
    TOKEN_CLOSE,
    TOKEN_HIDDEN_ERRORS, /* a redirection of stderr */
} token_kind;

typedef struct {
    token_kind kind;
    const char *word;
    slice written;
} token;

typedef struct {
    line_syntax syntax;
    command_sink sink;
    char *room; /* for the next word */
    VEC(token) tokens;
    VEC(const char *) argv;
    VEC(slice) written;
    uint32_t open_groups;
    uint32_t groups;
    bool stops_at_errors; /* set -e */
    bool may_have_left;   /* by an exit or a goto */
    bool reads_status;    /* the text handles failures by itself */
} line_reader;

/* ---- Tokens ---- */

static bool ends_word(const line_reader *r, char c)
{
    if ((uint8_t)c <= ' ') {
        return true;
    }
    if (r->syntax == SYNTAX_NO_SHELL) {
        return false;
    }

    /* To cmd.exe, brackets inside a word are ordinary unless a group is open. */
    const bool is_sh = r->syntax == SYNTAX_SH;
    return c == '&' || c == '|' || c == '<' || c == '>' || (is_sh && (c == ';' || c == '(')) ||
           (c == ')' && (is_sh || r->open_groups));
}

/* The size of the "$(...)", "${...}" or "`...`" that starts the text; else zero. */
static size_t substitution_size(slice text)
{
    if (slice_starts(text, "`")) {
        const size_t end = slice_find(slice_from(text, 1), slice_of("`"));
        return end == SLICE_NOT_FOUND ? text.size : end + 2;
    }
    if (!slice_starts(text, "$(") && !slice_starts(text, "${")) {
        return 0;
    }

    size_t depth = 0;
    for (size_t i = 1; i < text.size; i++) {
        depth += text.data[i] == '(' || text.data[i] == '{';
        depth -= text.data[i] == ')' || text.data[i] == '}';
        if (depth == 0) {
            return i + 1;
        }
    }
    return text.size;
}

static bool is_escape(const line_reader *r, slice text, char quote)
{
    if (text.size < 2) {
        return false;
    }
    if (r->syntax == SYNTAX_SH) {
        return text.data[0] == '\\' && (!quote || (quote == '"' && strchr("$`\"\\\n", text.data[1])));
    }
    return r->syntax == SYNTAX_CMD ? text.data[0] == '^' && !quote : slice_starts(text, "\\\"");
}

/* Most of a manifest's bytes are these. */
static bool is_ordinary(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '+' && c <= ':') || (c >= 'A' && c <= 'Z') || c == '_';
}

static token take_word(line_reader *r, slice *text)
{
    const bool is_sh = r->syntax == SYNTAX_SH;
    char *out = r->room;
    size_t at = 0;
    for (char quote = '\0'; at < text->size;) {
        const char c = text->data[at];
        if (is_ordinary(c)) {
            *out++ = text->data[at++];
            continue;
        }
        if ((!quote && ends_word(r, c)) || (c == '\n' && !is_sh)) {
            break;
        }

        const slice rest = slice_from(*text, at);
        const size_t substituted = is_sh && quote != '\'' ? substitution_size(rest) : 0;
        if (substituted) {
            memcpy(out, rest.data, substituted);
            out += substituted;
            at += substituted;
        } else if (is_escape(r, rest, quote)) {
            *out = rest.data[1];
            out += rest.data[1] != '\n';
            at += 2;
        } else if (quote ? c == quote : c == '"' || (is_sh && c == '\'')) {
            quote = (char)(quote ? 0 : c);
            at++;
        } else {
            *out++ = text->data[at++];
        }
    }

    const token word = {TOKEN_WORD, r->room, slice_head(*text, at)};
    *out = '\0';
    r->room = out + 1;
    *text = slice_from(*text, at);
    return word;
}

static void add_token(line_reader *r, token_kind kind)
{
    VEC_PUSH(&r->tokens, ((token){.kind = kind, .word = ""}));
    r->open_groups += kind == TOKEN_OPEN || kind == TOKEN_OPEN_CONDITION;
    r->open_groups -= kind == TOKEN_CLOSE && r->open_groups;
}

static void skip_blanks(const line_reader *r, slice *text)
{
    while (text->size) {
        const bool continues = slice_starts(*text, r->syntax == SYNTAX_SH ? "\\\n" : "^\n");
        if (!continues && ((uint8_t)text->data[0] > ' ' || text->data[0] == '\n')) {
            return;
        }
        *text = slice_from(*text, continues ? 2 : 1);
    }
}

static bool take_redirection(line_reader *r, slice *text)
{
    const char stream = text->data[0];
    slice rest = slice_from(*text, ascii_is_digit(stream) || (stream == '&' && r->syntax == SYNTAX_SH));
    if (!slice_take(&rest, ">") && !slice_take(&rest, "<")) {
        return false;
    }

    while (slice_take(&rest, ">") || slice_take(&rest, "&") || slice_take(&rest, "|")) {
    }
    skip_blanks(r, &rest);
    take_word(r, &rest);
    if (stream == '2' || stream == '&') {
        add_token(r, TOKEN_HIDDEN_ERRORS);
    }
    *text = rest;
    return true;
}

static bool take_operator(line_reader *r, slice *text)
{
    static const struct {
        const char *text;
        token_kind kind;
    } operators[] = {{"&&", TOKEN_AND}, {"||", TOKEN_OR},  {"|", TOKEN_PIPE}, {"&", TOKEN_END},
                     {";", TOKEN_END},  {"\n", TOKEN_END}, {"(", TOKEN_OPEN}, {")", TOKEN_CLOSE}};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (slice_take(text, operators[i].text)) {
            add_token(r, operators[i].kind);
            return true;
        }
    }
    return false;
}

static token_kind last_kind(const line_reader *r)
{
    return r->tokens.count ? r->tokens.items[r->tokens.count - 1].kind : TOKEN_END;
}

/* Takes in the first word of a command of sh. False if the rest cannot be understood. */
static bool add_first_word(line_reader *r, token word, slice rest)
{
    if (words_include("case select function", word.written) || slice_starts(slice_trim(rest), "()")) {
        return false;
    }

    if (words_include("if while until for", word.written)) {
        add_token(r, TOKEN_OPEN_CONDITION);
    } else if (slice_is(word.written, "{")) {
        add_token(r, TOKEN_OPEN);
    } else if (words_include("fi done }", word.written)) {
        add_token(r, TOKEN_CLOSE);
    }
    if (!words_include("if while until { fi done } then else elif do", word.written)) {
        VEC_PUSH(&r->tokens, word);
    }
    return true;
}

static bool starts_comment(const line_reader *r, slice text, bool is_first)
{
    if (r->syntax == SYNTAX_SH) {
        return slice_starts(text, "#");
    }
    return r->syntax == SYNTAX_CMD && is_first &&
           (slice_starts(text, ":") || slice_equal_folded(slice_head(text, 4), slice_of("rem ")));
}

/* False if it had to stop early. */
static bool read_tokens(line_reader *r, slice text)
{
    for (skip_blanks(r, &text); text.size; skip_blanks(r, &text)) {
        const token_kind last = last_kind(r);
        const bool is_first = last != TOKEN_WORD && last != TOKEN_HIDDEN_ERRORS;
        const bool is_cmd_start = is_first && r->syntax == SYNTAX_CMD;
        if (slice_starts(text, "<<")) {
            return false;
        }

        const bool is_continued = slice_starts(text, "\n") && last >= TOKEN_AND && last <= TOKEN_PIPE;
        if (is_continued || (is_cmd_start && slice_starts(text, "@"))) {
            text = slice_from(text, 1);
        } else if (starts_comment(r, text, is_first)) {
            text = slice_from(text, slice_find(text, slice_of("\n")));
        } else if (r->syntax != SYNTAX_NO_SHELL && take_redirection(r, &text)) {
            continue;
        } else if (ends_word(r, text.data[0]) || (is_cmd_start && slice_starts(text, "("))) {
            take_operator(r, &text);
        } else {
            const token word = take_word(r, &text);
            if (!is_first || r->syntax != SYNTAX_SH) {
                VEC_PUSH(&r->tokens, word);
            } else if (!add_first_word(r, word, text)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Lists, chains and commands ---- */

typedef struct {
    const token *items;
    size_t count;
} token_span;

static bool opens(token_kind kind)
{
    return kind == TOKEN_OPEN || kind == TOKEN_OPEN_CONDITION;
}

/* As slice_split, for a token that is in no brackets. */
static token_span split_at(token_span *tokens, token_kind kind)
{
    size_t count = 0;
    for (size_t depth = 0; count < tokens->count && (depth || tokens->items[count].kind != kind); count++) {
        depth += opens(tokens->items[count].kind);
        depth -= depth && tokens->items[count].kind == TOKEN_CLOSE;
    }

    const token_span head = {tokens->items, count};
    const size_t taken = MIN_OF(count + 1, tokens->count);
    *tokens = (token_span){tokens->items + taken, tokens->count - taken};
    return head;
}

static bool is_word(token_span tokens, size_t index, const char *words)
{
    return index < tokens.count && words_include(words, slice_of(tokens.items[index].word));
}

/* Whether what follows "||" only passes the failure on. CMake's batch files go to :ABORT for that. */
static bool passes_failure_on(token_span tokens)
{
    bool fails = false;
    for (size_t i = 0; i < tokens.count; i++) {
        if (tokens.items[i].kind == TOKEN_OR) {
            return false;
        }
        const size_t status = is_word(tokens, i + 1, "/b") ? i + 2 : i + 1;
        fails |= is_word(tokens, i, ":ABORT") || (i == 0 && is_word(tokens, i, "false")) ||
                 (is_word(tokens, i, "exit") && !is_word(tokens, status, "0"));
    }
    return fails;
}

static void take_command(line_reader *r, token_span tokens, command_need need, uint32_t group)
{
    r->argv.count = r->written.count = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        if (tokens.items[i].kind == TOKEN_WORD) {
            VEC_PUSH(&r->argv, tokens.items[i].word);
            VEC_PUSH(&r->written, tokens.items[i].written);
        }
    }
    if (r->argv.count == 0) {
        return;
    }

    if (r->syntax == SYNTAX_SH && is_word(tokens, 0, "set") && r->argv.count > 1 &&
        strchr(r->argv.items[1], 'e')) {
        r->stops_at_errors = r->argv.items[1][0] == '-';
    }
    /* A condition of cmd.exe's covers the rest of its line. */
    r->may_have_left |= is_word(tokens, 0, r->syntax == SYNTAX_SH ? "exit return" : "exit goto if for");

    VEC_PUSH(&r->argv, NULL);
    const bool is_certain = !r->may_have_left && !is_word(tokens, 0, "!");
    r->sink.take(r->sink.context,
                 &(simple_command){r->argv.items, r->written.items, is_certain ? need : NEED_MAYBE, group});
}

static void walk_lists(line_reader *r, token_span tokens, command_need need, uint32_t group, uint32_t depth);

static void walk_stage(line_reader *r, token_span tokens, command_need need, uint32_t group, uint32_t depth)
{
    /* Who hides the errors of a command that may fail expects them. */
    for (size_t i = 0; i < tokens.count && need == NEED_RUNS; i++) {
        if (r->reads_status || tokens.items[i].kind == TOKEN_HIDDEN_ERRORS) {
            need = NEED_MAYBE;
        }
    }

    if (tokens.count == 0 || !opens(tokens.items[0].kind)) {
        take_command(r, tokens, need, group);
    } else if (depth < DEEPEST_GROUP) {
        token_span inside = {tokens.items + 1, tokens.count - 1};
        walk_lists(r, split_at(&inside, TOKEN_CLOSE), tokens.items[0].kind == TOKEN_OPEN ? need : NEED_MAYBE,
                   ++r->groups, depth + 1);
    }
}

/* Pipelines that "&&" joins. Only the last command of a pipeline gives it its status. */
static void walk_chain(line_reader *r, token_span tokens, command_need need, uint32_t group, uint32_t depth)
{
    while (tokens.count) {
        for (token_span pipeline = split_at(&tokens, TOKEN_AND); pipeline.count;) {
            const token_span stage = split_at(&pipeline, TOKEN_PIPE);
            walk_stage(r, stage, pipeline.count ? MIN_OF(need, NEED_RUNS) : need, group, depth);
        }
    }
}

/* For a chain that other lists follow. In "a && b; c", a is only a condition. */
static command_need need_of_early_chain(const line_reader *r, token_span chain, command_need need)
{
    split_at(&chain, TOKEN_AND);
    if (chain.count) {
        return NEED_MAYBE;
    }
    return r->stops_at_errors ? need : MIN_OF(need, NEED_RUNS);
}

static void walk_lists(line_reader *r, token_span tokens, command_need need, uint32_t group, uint32_t depth)
{
    while (tokens.count && tokens.items[tokens.count - 1].kind == TOKEN_END) {
        tokens.count--;
    }

    while (tokens.count) {
        token_span alternatives = split_at(&tokens, TOKEN_END);
        const token_span chain = split_at(&alternatives, TOKEN_OR);
        if (passes_failure_on(alternatives)) {
            walk_chain(r, chain, need, group, depth);
        } else if (alternatives.count) {
            walk_chain(r, chain, NEED_MAYBE, group, depth);
            while (alternatives.count) {
                walk_chain(r, split_at(&alternatives, TOKEN_OR), NEED_MAYBE, group, depth);
            }
        } else {
            walk_chain(r, chain, tokens.count ? need_of_early_chain(r, chain, need) : need, group, depth);
        }
    }
}

void shell_line_walk(slice text, line_syntax syntax, command_need need, command_sink sink)
{
    /* Each word takes at least one byte of the text, and adds one NUL. */
    char *room = mem_alloc(text.size + 1, 2);
    line_reader r = {syntax, sink, .room = room};
    const bool is_whole = read_tokens(&r, text);
    r.reads_status = slice_has(text, syntax == SYNTAX_SH ? "$?" : "errorlevel");
    if (r.tokens.count) {
        walk_lists(&r, (token_span){r.tokens.items, r.tokens.count}, is_whole ? need : NEED_MAYBE, 0, 0);
    }

    VEC_FREE(&r.tokens);
    VEC_FREE(&r.argv);
    VEC_FREE(&r.written);
    free(room);
}

/* ---- A line that is given to a shell as an argument ---- */

const char *shell_inline_text(const char *const *argv)
{
    if (!tool_is(slice_of(argv[0]), TOOL_SH)) {
        return NULL;
    }

    for (const char *const *word = argv + 1; *word && **word == '-'; word++) {
        const slice letters = slice_of((*word)[1] == '-' ? NULL : *word);
        if (slice_ends(letters, "c")) {
            return word[1];
        }
        /* As in -eo pipefail. */
        word += slice_ends(letters, "o") && word[1];
    }
    return NULL;
}

/* The words after the /c of cmd.exe; else NULL. */
static const char *const *inline_words(const char *const *argv)
{
    if (!tool_is(slice_of(argv[0]), TOOL_CMD)) {
        return NULL;
    }

    for (const char *const *word = argv + 1; *word && **word == '/'; word++) {
        if (words_include("/c", slice_of(*word))) {
            return word + 1;
        }
    }
    return NULL;
}

typedef struct {
    arena *memory;
    VEC(const char *const *) list;
} command_list;

static void keep_command(void *context, const simple_command *command)
{
    command_list *kept = context;
    size_t count = 0;
    while (command->argv[count]) {
        count++;
    }

    const char **argv = arena_alloc(kept->memory, count + 1, sizeof *argv);
    for (size_t i = 0; i < count; i++) {
        argv[i] = arena_strdup(kept->memory, command->argv[i]);
    }
    VEC_PUSH(&kept->list, argv);
}

const char *const *const *shell_inline_commands(arena *memory, const char *const *argv)
{
    const char *const *words = inline_words(argv);
    if (!words && !shell_inline_text(argv)) {
        return NULL;
    }

    buf text = {0};
    buf_puts(&text, shell_inline_text(argv));
    for (size_t i = 0; words && words[i]; i++) {
        buf_printf(&text, words[1] && strchr(words[i], ' ') ? "\"%s\" " : "%s ", words[i]);
    }
    command_list kept = {.memory = memory};
    shell_line_walk(buf_slice(&text), words ? SYNTAX_CMD : SYNTAX_SH, NEED_REQUIRED,
                    (command_sink){keep_command, &kept});

    const char *const **commands = arena_alloc(memory, kept.list.count + 1, sizeof *commands);
    for (size_t i = 0; i < kept.list.count; i++) {
        commands[i] = kept.list.items[i];
    }
    VEC_FREE(&kept.list);
    buf_free(&text);
    return commands;
}
