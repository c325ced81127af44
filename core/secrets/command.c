/* The secrets of a command that is given as a list of arguments, or that sends a notification. */
#include "core/secrets/redact.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/secrets/spans.h"

/* The arguments with spaces between them, since a program's name may mark a later one as a secret. */
typedef struct {
    buf text;
    span_list arguments;
} command_line;

static command_line join(const char *const *argv)
{
    command_line line = {0};
    for (size_t i = 0; argv[i]; i++) {
        const size_t start = line.text.size;
        buf_printf(&line.text, "%s ", argv[i]);
        VEC_PUSH(&line.arguments, ((span){start, line.text.size - 1, false}));
    }
    return line;
}

static void free_line(command_line *line)
{
    buf_free(&line->text);
    VEC_FREE(&line->arguments);
}

/* In the line a value seems to end at its first space, but here it is known to end with its argument. */
static void find_whole_values(const command_line *line, span_list *found)
{
    const slice text = buf_slice(&line->text);
    span_list shapes = {0};
    shapes_find(text, &shapes);
    spans_merge(&shapes);

    slice previous = slice_of(NULL);
    for (size_t i = 0, next = 0; i < line->arguments.count; i++) {
        const span place = line->arguments.items[i];
        const slice argument = span_text(place, text);
        while (next < shapes.count && shapes.items[next].start < place.start) {
            next++;
        }

        const bool starts_secret = next < shapes.count && shapes.items[next].start == place.start;
        const bool is_value = starts_secret && words_include("-p /p -u -a -k -w -t", previous);
        spans_add(found, text, is_value ? argument : named_in_argument(previous, argument), false);
        previous = argument;
    }
    VEC_FREE(&shapes);
}

void command_learn(known_secrets *known, const char *const *argv)
{
    command_line line = join(argv);
    span_list found = {0};
    find_whole_values(&line, &found);
    for (size_t i = 0; i < found.count; i++) {
        const slice value = span_text(found.items[i], buf_slice(&line.text));
        if (!path_is_absolute(value) || secret_is_random(value)) {
            redact_learn_value(known, value);
        }
    }

    redact_learn(known, buf_slice(&line.text));
    VEC_FREE(&found);
    free_line(&line);
}

const char *const *command_redact(const char *const *argv, const secret_context *context, arena *memory)
{
    command_line line = join(argv);
    const char **safe = arena_alloc(memory, line.arguments.count + 1, sizeof *safe);
    span_list found = {0};
    buf argument = {0};

    redact_find(context, buf_slice(&line.text), &found);
    find_whole_values(&line, &found);
    spans_merge(&found);

    for (size_t i = 0, next = 0; i < line.arguments.count; i++) {
        const span place = line.arguments.items[i];
        size_t at = place.start;
        buf_clear(&argument);
        /* A secret may run on into the next argument. */
        for (size_t j = next; j < found.count && found.items[j].start < place.end; j++) {
            const size_t start = MAX_OF(found.items[j].start, place.start);
            if (start < MIN_OF(found.items[j].end, place.end)) {
                buf_printf(&argument, "%.*s" SECRET_MARK, (int)(start - at), line.text.data + at);
                at = MIN_OF(found.items[j].end, place.end);
            }
            next += found.items[j].end <= place.end;
        }
        buf_add(&argument, (slice){line.text.data + at, place.end - at});
        safe[i] = arena_copy(memory, buf_slice(&argument));
    }

    buf_free(&argument);
    VEC_FREE(&found);
    free_line(&line);
    return safe;
}

void command_learn_notifier(known_secrets *known, slice text)
{
    enum { SHORTEST_WORD = 10 };
    redact_learn(known, text);
    for (slice word = slice_word(&text); word.size; word = slice_word(&text)) {
        const size_t scheme = slice_find(word, slice_of("://"));
        const bool is_url = scheme != SLICE_NOT_FOUND;
        if (is_url) {
            word = slice_from(word, scheme + sizeof "://" - 1);
            slice_split(&word, '/');
        } else {
            word = slice_from(word, slice_find_last(word, '=') + 1);
        }

        const bool is_file = slice_has(word, "/") || slice_has(word, "\\");
        if (word.size >= SHORTEST_WORD && (is_url || (!is_file && secret_is_random(word)))) {
            redact_learn_value(known, word);
        }
    }
}
