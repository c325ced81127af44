#include "core/graph/makefile.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

enum { MOST_BYTES = 8 * 1024 * 1024, MOST_FILES = 64, DEEPEST_VARIABLE = 8 };

/* A backslash is part of a Windows path, unless it escapes a space, '#', ':' or the line's end. */
static void take_backslashes(slice *text, buf *path)
{
    size_t count = 0;
    while (count < text->size && text->data[count] == '\\') {
        count++;
    }

    const slice after = slice_from(*text, count);
    const bool is_space = slice_starts(after, " ") && count % 2 == 1;
    const bool is_colon = slice_starts(after, ":") && after.size > 1 && (uint8_t)after.data[1] > ' ';
    if (is_space || is_colon || slice_starts(after, "#")) {
        buf_add(path, slice_head(*text, is_space ? count / 2 : count - 1));
        buf_putc(path, after.data[0]);
        *text = slice_from(after, 1);
        return;
    }

    const bool is_last = slice_starts(after, "\n") || slice_starts(after, "\r\n");
    buf_add(path, slice_head(*text, count - is_last));
    *text = slice_from(*text, count - is_last);
}

bool makefile_take_word(slice *text, buf *path)
{
    while (text->size && !slice_take(text, "\\\n") && !slice_take(text, "\\\r\n")) {
        const char c = text->data[0];
        if (c == '\\') {
            take_backslashes(text, path);
            continue;
        }
        *text = slice_from(*text, slice_starts(*text, "$$") ? 2 : 1);
        if ((uint8_t)c <= ' ' || strchr("*;<>^`|", c)) {
            return c == '\n';
        }
        buf_putc(path, c);
    }
    return false;
}

static bool spend(makefile *m, size_t bytes)
{
    m->spent_bytes += bytes;
    return m->spent_bytes <= MOST_BYTES;
}

/* The size of the "$(...)" or "$X" that starts the text. */
static size_t reference_size(slice text)
{
    size_t depth = 0;
    for (size_t i = 1; i < text.size; i++) {
        depth += text.data[i] == '(' || text.data[i] == '{';
        depth -= depth && (text.data[i] == ')' || text.data[i] == '}');
        if (!depth) {
            return i + 1;
        }
    }
    return text.size;
}

/* What only make could work out becomes "%", which spoils its word as a pattern does. */
static void expand(makefile *m, slice text, size_t depth, buf *out)
{
    while (text.size && spend(m, 1)) {
        const slice plain = slice_head(text, slice_find(text, slice_of("$")));
        const slice reference =
            slice_head(slice_from(text, plain.size), reference_size(slice_from(text, plain.size)));
        text = slice_from(text, plain.size + reference.size);
        spend(m, depth ? plain.size + reference.size : 0);
        buf_add(out, plain);
        if (reference.size == 0 || slice_is(reference, "$$")) {
            buf_add(out, reference);
            continue;
        }

        char *name = slice_copy(slice_from(slice_head(reference, reference.size - 1), strlen("$(")));
        const char *value = depth < DEEPEST_VARIABLE ? variables_get(&m->values, name) : NULL;
        if (value) {
            expand(m, slice_of(value), depth + 1, out);
        } else {
            buf_putc(out, '%');
        }
        free(name);
    }
}

/* One a line. */
static const char *list_names(makefile *m, slice text)
{
    buf expanded = {0};
    buf word = {0};
    buf names = {0};
    expand(m, text, 0, &expanded);
    for (slice rest = buf_slice(&expanded); rest.size; buf_clear(&word)) {
        makefile_take_word(&rest, &word);
        if (word.size && !slice_has(buf_slice(&word), "%")) {
            buf_printf(&names, "%s\n", buf_text(&word));
        }
    }

    buf_free(&expanded);
    buf_free(&word);
    return slice_of(arena_take_buf(&m->memory, &names)).data;
}

/* The first "=" or ":" that is in no reference, and is not a drive's. */
static size_t find_separator(slice line)
{
    for (size_t i = 0; i < line.size; i++) {
        const slice rest = slice_from(line, i);
        const bool starts_word = i == 0 || line.data[i - 1] == ' ';
        if (rest.data[0] == '$') {
            i += reference_size(rest) - 1;
        } else if (rest.data[0] == '\\' || (starts_word && path_starts_with_drive(rest))) {
            i += slice_starts(rest, "\\:") || starts_word;
        } else if (rest.data[0] == ':' || rest.data[0] == '=') {
            return i;
        }
    }
    return SLICE_NOT_FOUND;
}

static void assign(makefile *m, slice name, slice value)
{
    const bool appends = slice_ends(name, "+");
    const bool is_command = slice_ends(name, "!");
    const bool is_default = slice_ends(name, "?");
    name = slice_trim(slice_head(name, name.size - (appends || is_command || is_default)));
    if (slice_take(&name, "export ") || slice_take(&name, "override ")) {
        name = slice_trim(name);
    }
    if (is_default || m->open_conditions) {
        variables_set(&m->doubtful, name, slice_of(""));
    }

    char *key = slice_copy(name);
    buf text = {0};
    if (appends && variables_get(&m->values, key)) {
        buf_printf(&text, "%s ", variables_get(&m->values, key));
    }
    buf_add(&text, is_command ? slice_of("%") : slice_trim(value));
    if (spend(m, text.size)) {
        variables_set(&m->values, name, buf_slice(&text));
    }
    buf_free(&text);
    free(key);
}

static void read_statement(makefile *m, slice line)
{
    if (slice_take(&line, "include ") || slice_take(&line, "-include ") || slice_take(&line, "sinclude ")) {
        VEC_PUSH(&m->includes, list_names(m, line));
        return;
    }

    const size_t at = find_separator(line);
    if (at == SLICE_NOT_FOUND) {
        return;
    }

    slice rest = slice_from(line, at);
    while (slice_take(&rest, ":")) {
    }
    if (slice_take(&rest, "=")) {
        assign(m, slice_head(line, at), rest);
        return;
    }

    /* What follows the colon may also be a variable for these targets, or a recipe. */
    rest = slice_split(&rest, ';');
    const char *prerequisites = slice_has(rest, "=") ? "" : list_names(m, rest);
    for (slice targets = slice_of(list_names(m, slice_head(line, at))); targets.size;) {
        VEC_PUSH(&m->rules,
                 ((makefile_rule){arena_copy(&m->memory, slice_split(&targets, '\n')), prerequisites}));
    }
}

/* Joins continued lines, and drops the comment. */
static void take_line(slice *text, buf *line)
{
    buf_clear(line);
    for (bool continues = true; continues && text->size;) {
        slice part = slice_split(text, '\n');
        part.size -= slice_ends(part, "\r");
        continues = slice_ends(part, "\\");
        buf_add(line, slice_head(part, part.size - continues));
        buf_putc(line, ' ');
    }

    for (size_t i = 0; i < line->size; i++) {
        if (line->data[i] == '#' && (i == 0 || line->data[i - 1] != '\\')) {
            buf_set_size(line, i);
        }
    }
}

void makefile_parse(makefile *m, slice text)
{
    buf line = {0};
    bool is_in_definition = false;
    while (text.size && spend(m, 1)) {
        take_line(&text, &line);
        slice rest = buf_slice(&line);
        const slice keyword = slice_word(&rest);
        m->open_conditions += words_include("ifeq ifneq ifdef ifndef", keyword);
        m->open_conditions -= m->open_conditions && slice_is(keyword, "endif");
        if (slice_is(keyword, "define") || slice_is(keyword, "endef")) {
            is_in_definition = slice_is(keyword, "define");
        } else if (!is_in_definition && !slice_starts(buf_slice(&line), "\t") &&
                   !words_include("ifeq ifneq else vpath", keyword)) {
            read_statement(m, slice_trim(buf_slice(&line)));
        }
    }
    buf_free(&line);
}

bool makefile_read(makefile *m, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    buf text = {0};
    const bool is_read = m->file_count++ < MOST_FILES && !os_is_remote(path) &&
                         os_read_file(path, MOST_BYTES, &text, NULL) && spend(m, text.size);
    if (is_read) {
        VEC_PUSH(&m->files, arena_strdup(&m->memory, path));
        makefile_parse(m, buf_slice(&text));
    }
    buf_free(&text);
    free(path);
    return is_read;
}

void makefile_read_for_command(makefile *m, const char *dir, const char *const *argv)
{
    for (size_t i = 0; argv[i]; i++) {
        slice word = slice_of(argv[i]);
        if (words_include("-f --file /f /F", word) && argv[i + 1]) {
            makefile_read(m, dir, argv[i + 1]);
        } else if (slice_take(&word, "--file=") || (slice_take(&word, "-f") && word.size)) {
            makefile_read(m, dir, word.data);
        }
    }

    static const char *const usual[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; i < COUNT_OF(usual) && !m->files.count; i++) {
        makefile_read(m, dir, usual[i]);
    }

    for (size_t i = 0; i < m->includes.count; i++) {
        for (slice names = slice_of(m->includes.items[i]); names.size;) {
            makefile_read(m, dir, arena_copy(&m->memory, slice_split(&names, '\n')));
        }
    }
}

const char *makefile_value(makefile *m, const char *name)
{
    const slice written = slice_of(variables_get(&m->values, name));
    bool is_sure = !variables_get(&m->doubtful, name);
    for (size_t i = 0; i < m->doubtful.list.count && slice_has(written, "$"); i++) {
        is_sure &= !slice_has(written, m->doubtful.list.items[i].name);
    }

    buf expanded = {0};
    expand(m, written, 0, &expanded);
    const char *value = arena_take_buf(&m->memory, &expanded);
    return is_sure && value && !strchr(value, '%') ? value : NULL;
}

void makefile_free(makefile *m)
{
    variables_free(&m->doubtful);
    VEC_FREE(&m->rules);
    VEC_FREE(&m->files);
    VEC_FREE(&m->includes);
    variables_free(&m->values);
    arena_free(&m->memory);
}
