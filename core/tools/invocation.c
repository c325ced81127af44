#include "core/tools/invocation.h"

#include <string.h>

/* NULL at the end. A last argument that was cut short of its NUL is not a string, and is dropped. */
static const char *next_argument(slice *arguments)
{
    const size_t size = arguments->size;
    const slice argument = slice_split(arguments, '\0');
    return argument.size < size ? argument.data : NULL;
}

/* getopt accepts any prefix that fits one option alone. Whatever else is given, ninja builds nothing:
 * it prints its help or its version. */
static void read_long_option(invocation *call, const char *option, slice *arguments)
{
    slice value = slice_of(option);
    const slice name = slice_split(&value, '=');
    const bool has_value = option[name.size] == '=';
    if (name.size && slice_equal(name, slice_head(slice_of("status"), name.size))) {
        call->builds &= has_value || next_argument(arguments);
        return;
    }

    const bool is_quiet = slice_starts(slice_of("quiet"), option);
    const bool is_verbose = slice_starts(slice_of("verbose"), option) && name.size > strlen("ver");
    call->builds &= is_quiet || is_verbose;
}

/* Returns false at -t, since the rest of the line belongs to the tool. */
static bool read_short_options(invocation *call, const char *letters, slice *arguments)
{
    for (; *letters && !strchr("Cfdjklwt", *letters); letters++) {
        call->builds &= *letters == 'v';
    }
    const char letter = *letters;
    if (!letter) {
        return true;
    }

    const char *value = letters[1] ? letters + 1 : next_argument(arguments);
    if (!value || letter == 't' || ((letter == 'd' || letter == 'w') && strcmp(value, "list") == 0)) {
        call->builds = false;
    } else if (letter == 'C') {
        call->dir = value;
    } else if (letter == 'f') {
        call->file = value;
    } else if (letter == 'j') {
        call->jobs = value;
    } else if (letter == 'k') {
        call->failures = value;
    }
    return letter != 't';
}

invocation invocation_parse(slice arguments)
{
    invocation call = {.file = "build.ninja", .builds = true};
    bool takes_options = true;
    next_argument(&arguments);
    for (const char *word = next_argument(&arguments); word; word = next_argument(&arguments)) {
        if (!takes_options || word[0] != '-' || word[1] == '\0') {
            VEC_PUSH(&call.targets, word);
        } else if (strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (word[1] == '-') {
            read_long_option(&call, word + 2, &arguments);
        } else if (!read_short_options(&call, word + 1, &arguments)) {
            break;
        }
    }
    return call;
}

void invocation_free(invocation *call)
{
    VEC_FREE(&call->targets);
}
