#include "core/tools/command_line.h"

/* Anywhere else it is an apostrophe, as in C:\Users\O'Brien. */
static bool single_quote_opens(slice before)
{
    const bool is_short_option = before.size == 2 && before.data[0] == '-';
    return before.size == 0 || is_short_option || slice_ends(before, "=") || slice_ends(before, "\"") ||
           slice_ends(before, "'");
}

/* Also appends the word without its quotes to `bare`, unless that is NULL. */
static slice take_word(slice *command, buf *bare)
{
    while (command->size && (uint8_t)command->data[0] <= ' ') {
        *command = slice_from(*command, 1);
    }

    slice word = {command->data, 0};
    for (char quote = '\0'; word.size < command->size; word.size++) {
        const char c = command->data[word.size];
        if (quote && c == quote) {
            quote = '\0';
        } else if (!quote && (c == '"' || (c == '\'' && single_quote_opens(word)))) {
            quote = c;
        } else if (!quote && (uint8_t)c <= ' ') {
            break;
        } else if (bare) {
            buf_putc(bare, c);
        }
    }

    *command = slice_from(*command, word.size);
    return word;
}

slice command_next_word(slice *command)
{
    return take_word(command, NULL);
}

const char *const *command_split(arena *memory, slice command)
{
    const char **words = arena_alloc(memory, command.size / 2 + 2, sizeof *words);
    buf word = {0};
    for (size_t count = 0; take_word(&command, &word).size; count++) {
        words[count] = arena_copy(memory, buf_slice(&word));
        buf_clear(&word);
    }
    buf_free(&word);
    return words;
}

const char *const *command_of_arguments(arena *memory, slice arguments)
{
    size_t count = 0;
    for (slice rest = arguments; rest.size; slice_split(&rest, '\0')) {
        count++;
    }

    const char **words = arena_alloc(memory, count + 1, sizeof *words);
    for (size_t i = 0; i < count; i++) {
        words[i] = arena_copy(memory, slice_split(&arguments, '\0'));
    }
    return words;
}
