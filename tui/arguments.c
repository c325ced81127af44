#include "tui/arguments.h"

#include <string.h>

const option_info option_table[OPTION_COUNT] = {
#define X(id, name, value, commands, help) {name, value, commands, help},
    OPTIONS(X)
#undef X
};

bool option_is_for(const char *command, size_t option)
{
    return words_include(option_table[option].commands, slice_of(command));
}

size_t option_find(slice name)
{
    size_t i = 0;
    while (i < OPTION_COUNT && !slice_is(name, option_table[i].name)) {
        i++;
    }
    return i;
}

/* Returns how many words it used, or zero. */
static size_t take_option(arguments *parsed, const char *command, const char *const *words, buf *error)
{
    slice rest = slice_of(words[0]);
    const slice name = slice_split(&rest, '=');
    const size_t id = option_find(name);
    if (id == OPTION_COUNT || !option_is_for(command, id)) {
        buf_printf(error, "%s has no option '%s'; see `buildsitter %s --help`", command, words[0], command);
        return 0;
    }

    const option_info *option = &option_table[id];
    const bool has_equals = words[0][name.size] == '=';
    if (!option->value && !has_equals) {
        parsed->options[id] = option->name;
        return 1;
    }

    const char *value = has_equals ? words[0] + name.size + 1 : words[1];
    if (!option->value || !value || !value[0] || strcmp(value, "--") == 0) {
        buf_printf(error, "%s takes %s", option->name, option->value ? option->value : "no value");
        return 0;
    }
    parsed->options[id] = value;
    return has_equals ? 1 : 2;
}

bool arguments_parse(arguments *parsed, const char *command, const char *const *words, buf *error)
{
    bool in_options = true;
    *parsed = (arguments){0};

    for (size_t used = 1; *words; words += used) {
        const slice word = slice_of(*words);
        used = 1;
        if (in_options && slice_is(word, "--")) {
            in_options = false;
        } else if (in_options && (slice_is(word, "--help") || slice_is(word, "-h"))) {
            parsed->wants_help = true;
        } else if (in_options && word.size > 1 && word.data[0] == '-') {
            used = take_option(parsed, command, words, error);
        } else if (strcmp(command, "run") == 0) {
            break;
        } else if (parsed->run && !parsed->other_run && strcmp(command, "diff") == 0) {
            parsed->other_run = *words;
        } else if (parsed->run || strcmp(command, "runs") == 0 || strcmp(command, "doctor") == 0) {
            buf_printf(error, "%s was not expecting '%s'; see `buildsitter %s --help`", command, *words,
                       command);
            return false;
        } else {
            parsed->run = *words;
        }
        if (used == 0) {
            return false;
        }
    }
    parsed->operands = words;
    return true;
}

void arguments_add_help(const char *command, buf *out)
{
    enum { NAME_WIDTH = 17 };
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (option_is_for(command, i)) {
            buf_printf(out, "  %s %-*s%s\n", option_table[i].name,
                       NAME_WIDTH - (int)strlen(option_table[i].name),
                       option_table[i].value ? option_table[i].value : "", option_table[i].help);
        }
    }
}
