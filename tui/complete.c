#include "tui/complete.h"

#include "core/base/path.h"
#include "core/run/catalog.h"
#include "tui/commands/commands.h"
#include "tui/commands/table.h"

#include <string.h>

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

/* The option that `word` names, if a value follows it; else OPTION_COUNT. */
static size_t awaited_value(const char *word)
{
    size_t i = 0;
    while (i < OPTION_COUNT && !(option_table[i].value && strcmp(option_table[i].name, word) == 0)) {
        i++;
    }
    return i;
}

static void offer_value(buf *out, slice partial, size_t option)
{
    const slice kind = slice_of(option_table[option].value);
    if (slice_is(kind, "FILE")) {
        add_line(out, "files");
    } else {
        add_line(out, "%s", slice_is(kind, "DIR") ? "folders" : "none");
    }
    offer_each(out, partial, choices[option]);
}

static void offer_options(buf *out, slice partial, const command *chosen)
{
    add_line(out, "none");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (option_is_for(chosen->name, i)) {
            offer_each(out, partial, option_table[i].name);
        }
    }
    offer_each(out, partial, chosen == commands ? "-- --help" : "--help");
}

static void offer_runs(buf *out, slice partial, const command *chosen)
{
    add_line(out, "%s", strstr(chosen->operands, "FILE") ? "files" : "none");
    os_name_list runs = catalog_list();
    for (size_t i = 0; i < runs.count; i++) {
        offer(out, partial, path_base(slice_of(runs.items[i])));
    }
    os_name_list_free(&runs);
}

int32_t complete_main(slice partial, const char *const *earlier)
{
    const command *named = earlier[0] ? find_command(earlier[0]) : NULL;
    const command *chosen = named ? named : commands;
    buf out = {0};
    size_t count = 0;
    for (; earlier[count]; count++) {
        if (chosen == commands && strcmp(earlier[count], "--") == 0) {
            add_line(&out, "command %zu", count + 1);
            return print_text(&out);
        }
    }

    if (count && awaited_value(earlier[count - 1]) != OPTION_COUNT) {
        offer_value(&out, partial, awaited_value(earlier[count - 1]));
    } else if (count == 0 && !slice_starts(partial, "-")) {
        add_line(&out, "none");
        for (size_t i = 0; commands[i].name; i++) {
            offer_each(&out, partial, commands[i].name);
        }
    } else if (slice_starts(partial, "-") || !strstr(chosen->operands, "RUN")) {
        offer_options(&out, partial, chosen);
        offer_each(&out, partial, count ? "" : "--version");
    } else {
        offer_runs(&out, partial, chosen);
    }
    return print_text(&out);
}
