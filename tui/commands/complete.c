/* Answers the shells' completion scripts, so that they need to know no command or option. */
#include "tui/commands/commands.h"

#include "core/run/catalog.h"

static const char *const choices[OPTION_COUNT] = {
    [OPTION_PROFILE] = "native xpu triton",
    [OPTION_SHELL] = "bash cmd powershell",
    [OPTION_FORMAT] = "md html",
    [OPTION_TEMPLATE] = "generic pytorch torch-xpu-ops triton",
    [OPTION_THEME] = "dark light high-contrast monochrome",
};

static void offer(buf *out, slice partial, slice candidate)
{
    if (slice_equal(slice_head(candidate, partial.size), partial)) {
        add_line(out, "%.*s", (int)candidate.size, candidate.data);
    }
}

static void offer_each(buf *out, slice partial, const char *words)
{
    for (slice rest = slice_of(words); rest.size;) {
        offer(out, partial, slice_word(&rest));
    }
}

int32_t complete_main(slice partial, const char *const *earlier)
{
    const subcommand *named = earlier[0] ? find_command(earlier[0]) : NULL;
    const subcommand *chosen = named ? named : commands;
    buf out = {0};
    size_t count = 0;
    for (; earlier[count]; count++) {
        if (chosen == commands && strcmp(earlier[count], "--") == 0) {
            add_line(&out, "command %zu", count + 1);
            return print_text(&out);
        }
    }

    const size_t option = count ? option_find(slice_of(earlier[count - 1])) : OPTION_COUNT;
    if (option != OPTION_COUNT && option_table[option].value) {
        const slice kind = slice_of(option_table[option].value);
        const char *other = slice_is(kind, "DIR") ? "folders" : "none";
        add_line(&out, "%s", slice_is(kind, "FILE") ? "files" : other);
        offer_each(&out, partial, choices[option]);
    } else if (count == 0 && !slice_starts(partial, "-")) {
        add_line(&out, "none");
        for (size_t i = 0; commands[i].name; i++) {
            offer_each(&out, partial, commands[i].name);
        }
    } else if (slice_starts(partial, "-") || !strstr(chosen->operands, "RUN")) {
        add_line(&out, "none");
        for (size_t i = 0; i < OPTION_COUNT; i++) {
            if (option_is_for(chosen->name, i)) {
                offer_each(&out, partial, option_table[i].name);
            }
        }
        offer_each(&out, partial, chosen == commands ? "-- --help" : "--help");
        offer_each(&out, partial, count ? "" : "--version");
    } else {
        add_line(&out, "%s", strstr(chosen->operands, "FILE") ? "files" : "none");
        os_name_list runs = catalog_list();
        for (size_t i = 0; i < runs.count; i++) {
            offer(&out, partial, path_base(slice_of(runs.items[i])));
        }
        os_name_list_free(&runs);
    }
    return print_text(&out);
}
