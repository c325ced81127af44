/* What was asked for, against what the build folder will really use. */
#include "core/checks/toolchain/judge.h"

#include "core/base/path.h"
#include "core/text/text.h"
#include "core/tools/command_line.h"

#include <string.h>

enum { TABLE_WIDTH = 64, LONGEST_IN_SUMMARY = 40 };

static const char *folder_name(const snapshot *s)
{
    return s->tree.build_dir ? s->tree.build_dir : s->cache.dir;
}

static const char *tool_name(const snapshot *s)
{
    return s->cache.is_meson ? "Meson" : "CMake";
}

static const char *or_none(const char *value)
{
    return value && value[0] ? value : "(none)";
}

/* ---- Comparing ---- */

/* A project may add flags of its own. */
static bool has_flags(const judge *j, const char *configured, const char *asked)
{
    const char *const *have = command_split(j->memory, slice_of(configured));
    for (const char *const *word = command_split(j->memory, slice_of(asked)); *word; word++) {
        size_t i = 0;
        while (have[i] && strcmp(have[i], *word) != 0) {
            i++;
        }
        if (!have[i]) {
            return false;
        }
    }
    return true;
}

/* Meson takes a list as a,b or as ['a', 'b']. */
static slice bare_list(const judge *j, const char *value)
{
    buf text = {0};
    for (const char *c = value; *c; c++) {
        buf_add(&text, (slice){c, !strchr("[]'\", ", *c)});
    }
    return slice_of(arena_take_buf(j->memory, &text));
}

static bool is_off(const char *value)
{
    return setting_is_off(value) || !value[0] || slice_ends(slice_of(value), "NOTFOUND");
}

static bool is_met(const judge *j, const asked_setting *one)
{
    const slice asked = slice_trim(slice_of(one->value));
    const slice configured = slice_trim(slice_of(one->configured));
    switch (one->kind) {
    case SETTING_BUILD_TYPE:
        return slice_equal_folded(asked, configured);
    case SETTING_FLAGS:
        return has_flags(j, one->configured, one->value);
    case SETTING_GENERATOR:
        /* "Visual Studio 17" needs no year, and Meson's "vs" stands for any. */
        return slice_equal_folded(asked, configured) ||
               (text_starts_with_any(asked, "Visual|vs") && slice_starts(configured, one->value));
    default:
        break;
    }

    if (slice_ends(slice_of(one->name), "_LAUNCHER")) {
        return slice_equal(path_program(asked), path_program(configured));
    }
    return paths_are_equal(asked, configured, j->s->windows) ||
           (setting_is_on(one->value) && setting_is_on(one->configured)) ||
           (is_off(one->value) && is_off(one->configured)) ||
           (j->s->cache.is_meson && slice_equal(bare_list(j, one->value), bare_list(j, one->configured)));
}

asked_state judge_asked(const judge *j, const asked_setting *one)
{
    const snapshot *s = j->s;
    const bool is_given = one->origin == FROM_COMMAND || one->origin == FROM_PRESET;
    if (is_met(j, one)) {
        return ASKED_IS_MET;
    }
    if (one->is_passed && !s->cache.was_configured && !s->is_building) {
        return ASKED_IS_PENDING;
    }
    if (is_given && s->cache_was_reset && !one->is_forced) {
        return ASKED_IS_IGNORED;
    }

    const bool was_taken =
        (one->is_passed && s->cache.was_configured) || (s->cache.is_new && one->origin != FROM_CONFIG);
    return was_taken || one->is_forced || one->is_meant ? ASKED_IS_OVERRULED : ASKED_IS_IGNORED;
}

/* ---- Wording ---- */

/* Columns if they fit a narrow screen, else one value under the other. */
static const char *table_of(const judge *j, comparison_row *rows, size_t count)
{
    static comparison_row head = {"", "asked for", "configured"};
    int32_t widths[3] = {0};
    for (size_t i = 0; i <= count; i++) {
        for (size_t column = 0; column < COUNT_OF(widths); column++) {
            const char *cell = i < count ? rows[i][column] : head[column];
            widths[column] = MAX_OF(widths[column], text_width(slice_of(cell)));
        }
    }

    buf text = {0};
    const bool fits = widths[0] + widths[1] + widths[2] + 4 <= TABLE_WIDTH;
    for (size_t i = !fits; i <= count; i++) {
        const char *const *row = i ? rows[i - 1] : head;
        buf_puts(&text, text.size ? "\n" : "");
        if (fits) {
            buf_printf(&text, "%s%*s%s%*s%s", row[0], widths[0] + 2 - text_width(slice_of(row[0])), "",
                       row[1], widths[1] + 2 - text_width(slice_of(row[1])), "", row[2]);
        } else {
            buf_printf(&text, "%s\n  asked for:  %s\n  configured: %s", row[0], row[1], row[2]);
        }
    }
    return arena_take_buf(j->memory, &text);
}

static const char *evidence_of(const judge *j, comparison_row *rows, size_t count, const char *reason)
{
    const char *folder = judge_text(j, "The build folder is %s.", folder_name(j->s));
    return judge_join(j, judge_join(j, table_of(j, rows, count), "\n", reason), "\n", folder);
}

void judge_difference(judge *j, finding_level level, const char *summary, comparison_row *rows, size_t count,
                      const char *reason)
{
    judge_problem(j, j->s->cache.is_one_of_many ? LEVEL_INFO : level, summary,
                  evidence_of(j, rows, count, reason), fix_configure(j));
}

static void fill_row(const judge *j, const asked_setting *one, comparison_row row)
{
    const char *origin = one->variable && strcmp(one->variable, one->name) != 0 ? one->variable : NULL;
    if (one->origin == FROM_CONFIG || one->origin == FROM_PRESET) {
        origin = one->origin == FROM_CONFIG ? "--config" : "preset";
    } else if (origin && one->kind == SETTING_BUILD_TYPE) {
        origin = one->said;
    }

    const bool is_secret =
        judge_is_secret(one->name, one->value) || judge_is_secret(one->name, one->configured);
    row[0] = one->name;
    row[1] = origin ? judge_text(j, "%s (%s)", or_none(one->value), origin) : or_none(one->value);
    row[2] = or_none(one->configured);
    if (is_secret) {
        row[1] = "(a secret)";
        row[2] = "(not shown)";
    }
}

/* The settings in one state, of the generator or of all else. */
typedef struct {
    comparison_row *rows;
    size_t count;
    const asked_setting *first;
} selection;

static selection select_settings(const judge *j, asked_state state, bool of_generator)
{
    const asked_facts *asked = &j->s->asked;
    selection found = {arena_alloc(j->memory, asked->settings.count + 1, sizeof *found.rows), 0, NULL};
    for (size_t i = 0; i < asked->settings.count; i++) {
        const asked_setting *one = &asked->settings.items[i];
        if (judge_asked(j, one) == state && (one->kind == SETTING_GENERATOR) == of_generator &&
            strcmp(one->value, REQUEST_UNKNOWN) != 0) {
            fill_row(j, one, found.rows[found.count++]);
            found.first = found.first ? found.first : one;
        }
    }
    return found;
}

static const char *summary_of(const judge *j, const selection *found)
{
    const asked_setting *one = found->first;
    const bool is_shown = found->rows[0][2] == one->configured || !one->configured[0];
    const bool is_short =
        strlen(one->said) <= LONGEST_IN_SUMMARY && strlen(one->configured) <= LONGEST_IN_SUMMARY;
    const char *more = found->count > 1 ? judge_text(j, " (and %zu more)", found->count - 1) : "";
    if (!is_short || !is_shown || judge_is_secret(one->name, one->value)) {
        return judge_text(j, "%s has no effect: the build folder has another value%s",
                          one->variable ? one->variable : one->name, more);
    }
    return judge_text(j, "%s has no effect: the build folder has %s%s", one->said,
                      one->configured[0] ? one->configured : "none", more);
}

static const char *reason_for(const judge *j, const asked_setting *one)
{
    const snapshot *s = j->s;
    if (one->origin == FROM_CONFIG) {
        return "This generator has one build type, and ignores --config.";
    }
    if (one->origin == FROM_FORWARDED) {
        return s->project.has_torch_setup ? "setup.py passes variables to CMake only in a new build folder."
                                          : "This build does not pass the variable to CMake again.";
    }
    if (one->origin == FROM_VARIABLE) {
        return judge_text(j, "%s reads %s only when it first configures a folder.", tool_name(s),
                          one->variable);
    }

    if (s->cache_was_reset) {
        return "CMake deleted its cache for the new compiler, and the options too.";
    }
    if (one->kind == SETTING_GENERATOR || one->kind == SETTING_FIRST_ONLY) {
        return judge_text(j, "%s cannot change this in a configured folder.", tool_name(s));
    }
    if (s->request.sets_up && !one->is_passed) {
        return judge_text(j, "In Meson %s, `meson setup` leaves a configured folder as it is.",
                          or_none(s->cache.meson.version));
    }
    return "The command builds the folder without configuring it again.";
}

/* ---- The checks ---- */

/* With several build types in one folder, CMAKE_BUILD_TYPE means nothing. */
static void check_default_config(judge *j, const snapshot *s)
{
    const char *asked = variables_get(&s->request.options, "CMAKE_BUILD_TYPE");
    asked = asked ? asked : snapshot_configured(s, "CMAKE_BUILD_TYPE", j->memory);
    const char *chosen = snapshot_configured(s, "CMAKE_DEFAULT_BUILD_TYPE", j->memory);
    slice types = slice_of(snapshot_configured(s, "CMAKE_CONFIGURATION_TYPES", j->memory));
    const cached_setting *entry = cached_settings_find(&s->cache.settings, slice_of("CMAKE_BUILD_TYPE"));
    /* Many projects put a default there themselves. */
    if (!entry || !slice_is(entry->entry.type, "UNINITIALIZED")) {
        asked = snapshot_variable(s, "CMAKE_BUILD_TYPE");
    }
    if (!asked || !asked[0] || slice_find_folded(types, slice_of(asked)) == SLICE_NOT_FOUND ||
        s->request.runner != TOOL_CMAKE || s->request.config || snapshot_variable(s, "CMAKE_CONFIG_TYPE")) {
        return;
    }

    if (!chosen || !chosen[0]) {
        chosen = text_mentions(snapshot_generator(s), "Ninja")
                     ? arena_copy(j->memory, slice_split(&types, ';'))
                     : "Debug";
    }
    comparison_row row = {"build type", judge_text(j, "%s (CMAKE_BUILD_TYPE)", asked), chosen};
    if (!words_include(asked, slice_of(chosen))) {
        judge_problem(
            j, LEVEL_WARNING,
            judge_text(j, "CMAKE_BUILD_TYPE=%s has no effect: this command builds %s", asked, chosen),
            evidence_of(j, &row, 1, "This generator takes the build type from --config."),
            judge_text(j, "cmake --build %s --config %s", fix_word(j, folder_name(s)), fix_word(j, asked)));
    }
}

void check_cached_options(judge *j, const snapshot *s)
{
    const selection ignored = select_settings(j, ASKED_IS_IGNORED, false);
    if (ignored.count) {
        judge_difference(j, LEVEL_WARNING, summary_of(j, &ignored), ignored.rows, ignored.count,
                         reason_for(j, ignored.first));
    } else if (snapshot_is_multi_config(s)) {
        check_default_config(j, s);
    }

    const selection overruled = select_settings(j, ASKED_IS_OVERRULED, false);
    if (overruled.count) {
        const char *reason = overruled.first->is_meant
                                 ? "The folder seems to have been configured so on purpose."
                                 : "The project's files, or another option, seem to have decided that.";
        j->id = "cache-overruled";
        judge_note(j, LEVEL_INFO,
                   judge_text(j, "%s is configured otherwise than it was asked for", overruled.first->name),
                   evidence_of(j, overruled.rows, overruled.count, reason));
    }
}

void check_cached_generator(judge *j, const snapshot *s)
{
    const selection ignored = select_settings(j, ASKED_IS_IGNORED, true);
    const char *generator = variables_get(&s->cache.entries, "CMAKE_GENERATOR");
    if (ignored.count) {
        const char *summary = judge_text(j, "%s was asked for, but the build folder is for %s",
                                         or_none(ignored.first->value), or_none(ignored.first->configured));
        judge_difference(j, LEVEL_WARNING, summary, ignored.rows, ignored.count,
                         reason_for(j, ignored.first));
    } else if (s->request.runner == TOOL_NINJA && !s->request.configures && !s->has_manifest && generator &&
               !text_mentions(generator, "Ninja")) {
        comparison_row row = {"generator", "Ninja (the command)", generator};
        judge_problem(j, LEVEL_WARNING,
                      judge_text(j, "The command runs ninja, but the build folder is for %s", generator),
                      evidence_of(j, &row, 1, NULL),
                      judge_text(j, "cmake --build %s", fix_word(j, folder_name(s))));
    }
}

void check_cached_source(judge *j, const snapshot *s)
{
    const tree_facts *tree = &s->tree;
    const bool is_gone = tree->build_dir && !tree->has_source;
    /* A wrapper may build in a container, where the folders have other names. A Python build looks for
     * itself. */
    if ((!tree->other_source && !tree->is_moved && !is_gone) || (s->cache.is_new && s->argv) ||
        (is_gone && snapshot_is_wrapped(s) && s->env == s->launched && !s->request.cwd &&
         !s->asked.runs_torch_setup) ||
        (s->cache.is_meson && s->request.sets_up && s->request.configures && !s->is_building)) {
        return;
    }

    comparison_row rows[] = {{"source tree", tree->other_source, s->cache.source_dir},
                             {"build folder", tree->build_dir, s->cache.made_in}};
    const char *summary = "The build folder was copied or moved after it was configured";
    const char *reason = "Its files still name the old place, and may write there.";
    if (is_gone) {
        summary = "The build folder is for a source tree that no longer exists";
        reason = NULL;
        rows[0][1] = tree->other_source ? tree->other_source : "(not known)";
    } else if (tree->other_source) {
        summary = judge_text(j, "The build folder is for another source tree: %s", s->cache.source_dir);
        reason = s->cache.is_meson && tree->is_moved ? "Meson reads the other tree's meson.build and scripts."
                                                     : "Changes in this tree are not built.";
    }
    const bool has_first = rows[0][1] != NULL;
    const size_t count = (size_t)has_first + tree->is_moved;
    if (tree->is_renewed) {
        judge_note(j, LEVEL_INFO, summary,
                   evidence_of(j, rows + !has_first, count, "The next Python build configures it again."));
    } else {
        judge_difference(j, LEVEL_WARNING, summary, rows + !has_first, count, reason);
    }
}

void check_build_folder(judge *j, const snapshot *s)
{
    const findings *found = &j->report->found;
    for (size_t i = 0; i < found->list.count; i++) {
        if (found->list.items[i].level >= LEVEL_WARNING && finding_compares_folder(&found->list.items[i])) {
            return;
        }
    }

    const char *type =
        s->cache.is_meson ? snapshot_configured(s, "buildtype", j->memory) : s->cache.build_type;
    if (snapshot_is_multi_config(s)) {
        type = s->request.config ? s->request.config : "several build types";
    }
    const char *summary = judge_text(j, "%s: %s", path_base(slice_of(folder_name(s))).data,
                                     type && type[0] ? type : "no build type");

    const selection met = select_settings(j, ASKED_IS_MET, false);
    const char *generator =
        snapshot_configured(s, s->cache.is_meson ? "backend" : "CMAKE_GENERATOR", j->memory);
    const char *evidence = judge_text(j, "%s made %s for %s, from %s", tool_name(s), folder_name(s),
                                      or_none(generator), s->cache.source_dir);
    judge_note(j, LEVEL_OK, summary,
               judge_join(j, evidence, "\n", met.count ? table_of(j, met.rows, met.count) : NULL));
}
