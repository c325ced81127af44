#include "core/report/steps/assignments.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/text/pattern.h"
#include "core/text/shell.h"
#include "core/tools/command_line.h"
#include "core/tools/shell_line.h"
#include "core/tools/tool.h"

typedef enum { QUOTING_NONE, QUOTING_POSIX, QUOTING_CMD } quoting;

typedef struct {
    arena *memory;
    variables *found;     /* or NULL */
    const cJSON *changed; /* or NULL */
    const cJSON *ignored; /* or NULL */
} visit;

/* The NAME of NAME=value; else empty. */
static slice assigned_name(slice word)
{
    size_t size = 0;
    while (size < word.size && (ascii_is_alphanumeric(word.data[size]) || word.data[size] == '_')) {
        size++;
    }
    return slice_head(word, slice_starts(slice_from(word, size), "=") ? size : 0);
}

/* Appends one assignment, which `written` spells with its quotes. */
static void visit_assignment(const visit *v, slice written, quoting style, buf *out)
{
    const slice bare = style == QUOTING_NONE ? written : slice_of(command_split(v->memory, written)[0]);
    const char *name = arena_copy(v->memory, assigned_name(bare));
    if (v->found) {
        variables_set(v->found, slice_of(name), slice_from(bare, strlen(name) + 1));
    }

    const slice value = slice_of(json_text(v->changed, name));
    if (!json_get(v->changed, name)) {
        buf_add(out, written);
    } else if (style == QUOTING_POSIX) {
        buf_printf(out, "%s=", name);
        path_add_quoted(out, value);
    } else if (style == QUOTING_CMD) {
        buf set = {0};
        shell_add_set(&set, SHELL_CMD, name, value.data);
        buf_add(out, slice_from(buf_slice(&set), strlen("set ")));
        buf_free(&set);
    } else {
        buf_printf(out, "%s=%s", name, value.data);
    }
}

/* How many of these two words are an option that the folder ignored. The second may be its value. */
static size_t count_ignored(const visit *v, const char *word, const char *next)
{
    const char *joined =
        slice_is(slice_of(word), "-D") && next ? arena_printf(v->memory, "-D%s", next) : word;
    for (const cJSON *one = json_first(v->ignored); one && joined; one = one->next) {
        if (slice_is(slice_of(cJSON_GetStringValue(one)), joined)) {
            return joined == word ? 1 : 2;
        }
    }
    return 0;
}

/* What precedes the first ";", "&" or "|" that is outside quotes. */
static slice before_operator(slice word)
{
    size_t size = 0;
    for (char quote = '\0'; size < word.size && (quote || !strchr(";&|", word.data[size])); size++) {
        if (word.data[size] == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", word.data[size])) {
            quote = word.data[size];
        }
    }
    return slice_head(word, size);
}

/* The size of a here-document that starts in the first word, up to its end mark. Zero if none does. */
static size_t here_document_size(slice text)
{
    pattern *form = pattern_new(slice_of("\\A[^\\s'\"<]*+<<-?[ \\t]*+[\\\\'\"]?(?<mark>[^\\s'\";&|<>()]++)"
                                         "(?s:.*?)(?:\\n\\t*+\\k<mark>(?=\\n)|\\z)"),
                                NULL);
    pattern_match match = {0};
    const bool is_found = pattern_find(form, text, 0, &match);
    pattern_free(form);
    return is_found ? match.end : 0;
}

/* After a program's name, as in `make CC=clang`, it is an argument and no variable. */
static const char *visit_script(const visit *v, slice text, quoting style)
{
    buf out = {0};
    bool may_assign = true;
    while (text.size) {
        slice rest = text;
        const slice word = before_operator(command_next_word(&rest));
        const slice blanks = slice_head(text, (size_t)(word.data - text.data));
        const bool may_quote = style == QUOTING_POSIX && slice_has(word, "<<");
        const size_t quoted = may_quote ? here_document_size(slice_from(text, blanks.size)) : 0;
        const size_t size = MAX_OF(MAX_OF(word.size, quoted), 1);
        const slice next = before_operator(command_next_word(&rest));
        const size_t ignored =
            count_ignored(v, command_split(v->memory, word)[0], command_split(v->memory, next)[0]);
        if (ignored) {
            const slice last = ignored == 1 ? word : next;
            text = slice_from(text, (size_t)(last.data - text.data) + last.size);
            continue;
        }

        buf_add(&out, blanks);
        may_assign |= slice_has(blanks, "\n");

        if (may_assign && !quoted && assigned_name(text_without("\"", word, "")).size) {
            visit_assignment(v, word, style, &out);
        } else {
            buf_add(&out, slice_head(slice_from(text, blanks.size), size));
            may_assign = !word.size || (may_assign && words_include("export env set then do", word));
        }
        text = slice_from(text, blanks.size + size);
    }
    return out.size ? arena_take_buf(v->memory, &out) : "";
}

static const char *const *visit_command(const visit *v, const char *const *argv)
{
    const char **words = arena_alloc(v->memory, list_length(argv) + 1, sizeof *words);
    tool_id program = TOOL_UNKNOWN;
    const char *script = NULL;
    for (size_t i = 0, count = 0; argv[i]; i++) {
        const slice word = slice_of(argv[i]);
        const slice previous = slice_of(i ? argv[i - 1] : NULL);
        const size_t ignored = count_ignored(v, argv[i], argv[i + 1]);
        if (ignored) {
            i += ignored - 1;
            continue;
        }

        words[count] = argv[i];
        if (program == TOOL_ENV && assigned_name(word).size) {
            buf out = {0};
            visit_assignment(v, word, QUOTING_NONE, &out);
            words[count] = arena_take_buf(v->memory, &out);
        } else if (i == 0 || program == TOOL_ENV) {
            program = tool_find(word)->id;
            script = shell_inline_text(argv + i);
        } else if (argv[i] == script) {
            words[count] = visit_script(v, word, QUOTING_POSIX);
        } else if (program == TOOL_CMD && words_include("/c set", previous)) {
            words[count] = visit_script(v, word, QUOTING_CMD);
        }
        count++;
    }
    return words;
}

void assignments_read(const char *const *argv, variables *found)
{
    arena memory = {0};
    visit_command(&(visit){&memory, .found = found}, argv);
    arena_free(&memory);
}

static visit changes_in(arena *memory, const cJSON *stored)
{
    return (visit){memory, NULL, json_get(stored, "variables"), json_get(stored, "ignored_arguments")};
}

const char *const *assignments_change(arena *memory, const char *const *argv, const cJSON *stored)
{
    const visit v = changes_in(memory, stored);
    return visit_command(&v, argv);
}

const char *assignments_change_for_cmd(arena *memory, slice line, const cJSON *stored)
{
    const visit v = changes_in(memory, stored);
    return visit_script(&v, line, QUOTING_CMD);
}
