/* How to reproduce: commands that lead from an empty folder to the same failure. */
#include "core/report/writer.h"

#include "core/base/path.h"
#include "core/checks/python/python.h"
#include "core/report/steps/assignments.h"
#include "core/report/steps/configuration.h"
#include "core/report/steps/needed_files.h"
#include "core/run/environment.h"
#include "core/tools/tool.h"

#include <string.h>

/* A setting goes in the commands. The paths of this machine's tools are only listed. */
static bool is_only_listed(const named_value *variable)
{
    enum { LONGEST_PATH_TO_SET = 200 };
    const slice name = slice_of(variable->name);

    const bool is_local = words_include("PATH Platform VIRTUAL_ENV CONDA_PREFIX VCToolsVersion "
                                        "WindowsSDKVersion MKLROOT ONEAPI_ROOT CMPLR_ROOT CCL_ROOT",
                                        name) ||
                          slice_starts(name, "VSCMD_") || slice_has(name, "CCACHE_") ||
                          slice_starts(name, "DISTCC_") || slice_is(slice_of(variable->value), SECRET_MARK);
    const bool is_search_path = slice_ends(name, "PATH") || words_include("LIB INCLUDE", name);
    return environment_matters(variable->name) &&
           (is_local || (is_search_path && strlen(variable->value) > LONGEST_PATH_TO_SET));
}

/* A word that is a whole path names a folder, unless it is the value of another option. */
static void add_stored_command(script *s, const cJSON *words)
{
    buf line = {0};
    const char *previous = "";
    for (const cJSON *item = json_first(words); item; item = item->next) {
        const char *word = cJSON_IsString(item) ? item->valuestring : "";
        const bool is_folder = line.size && path_is_absolute(slice_of(word)) &&
                               (previous[0] != '-' || words_include("-S -B -fi", slice_of(previous)));
        const char *quoted = is_folder ? script_folder(s, word) : script_word(s, word);
        buf_printf(&line, "%s%s", line.size ? " " : "", quoted);
        previous = word;
    }
    if (line.size) {
        script_line(s, "%s", document_keep(s->doc, &line).data);
    }
}

/* cmd.exe reads its line by rules of its own, which the list of arguments has lost. */
static slice line_for_cmd(const run_meta *meta)
{
    const slice typed = slice_of(meta->command_line);
    const size_t option = slice_find_folded(typed, slice_of(" /c "));
    if (!tool_is(slice_of(meta->argv[0]), TOOL_CMD) || option == SLICE_NOT_FOUND) {
        return slice_of(NULL);
    }

    const slice line = slice_trim(slice_from(typed, option + strlen(" /c ")));
    const slice inner = slice_from(slice_head(line, line.size - 1), 1);
    const bool is_one_path = !slice_has(inner, "\"") && !slice_has(inner, "&") &&
                             words_include(".bat .cmd .exe", slice_from(inner, inner.size - 4));
    return slice_starts(line, "\"") && slice_ends(line, "\"") && !is_one_path ? inner : line;
}

static void add_command(script *s, const run_meta *meta, const cJSON *stored)
{
    const slice typed = line_for_cmd(meta);
    if (typed.size) {
        script_cmd_line(s, assignments_change_for_cmd(&s->doc->memory, typed, stored));
        return;
    }

    /* PowerShell does not look in the current folder, where a batch file usually is. */
    const slice program = slice_of(meta->argv[0]);
    buf line = {0};
    if (s->shell == SHELL_POWERSHELL && path_base(program).size == program.size &&
        words_include(".bat .cmd", slice_from(program, program.size - 4))) {
        buf_puts(&line, "cmd /c");
    }
    for (const char *const *word = assignments_change(&s->doc->memory, meta->argv, stored); *word; word++) {
        buf_printf(&line, "%s%s", line.size ? " " : "", script_word(s, *word));
    }
    for (const cJSON *more = json_first(json_get(stored, "arguments")); more; more = more->next) {
        buf_printf(&line, " %s", script_word(s, slice_of(cJSON_GetStringValue(more)).data));
    }
    script_line(s, "%s", document_keep(s->doc, &line).data);
}

/* The run's own, but with the values that the build folder had taken. Appends those that are only listed to
 * `listed`. */
static void add_variables(script *s, const writer *w, const cJSON *changed, buf *listed)
{
    variables shown = {.ignores_case = w->env.ignores_case};
    for (size_t i = 0; i < w->env.list.count; i++) {
        const named_value *variable = &w->env.list.items[i];
        const cJSON *change = w->env.ignores_case ? cJSON_GetObjectItem(changed, variable->name)
                                                  : json_get(changed, variable->name);
        if (environment_concerns(w->run, variable->name) && !change) {
            variables_set(&shown, slice_of(variable->name), slice_of(variable->value));
        }
    }
    for (const cJSON *one = cJSON_IsObject(changed) ? changed->child : NULL; one; one = one->next) {
        if (cJSON_IsString(one)) {
            variables_set(&shown, slice_of(one->string), slice_of(one->valuestring));
        }
    }

    variables_sort(&shown, compare_names);
    for (size_t i = 0; i < shown.list.count; i++) {
        const named_value *variable = &shown.list.items[i];
        if (is_only_listed(variable)) {
            buf_printf(listed, "%s=%s\n", variable->name, variable->value);
        } else {
            script_set(s, variable->name, variable->value);
        }
    }
    variables_free(&shown);
}

/* A clone has no build folder, and the pin does not say which other folders it has. */
static void enter(script *s, const char *dir, bool exists)
{
    const bool is_above_tree = privacy_match_folder(slice_of(s->tree), slice_of(dir)) > 0;
    if (s->tree && !is_above_tree && !exists) {
        script_make_dir(s, dir);
    }
    script_cd(s, dir);
}

static void add_build(script *s, const run *r, const cJSON *stored, const cJSON *configure)
{
    const char *cwd = script_resolve(s, r->meta.cwd);
    add_stored_command(s, json_get(stored, "prepare"));
    if (configure && s->build_dir && json_flag(stored, "configures_in_build_dir")) {
        enter(s, s->build_dir, false);
    }
    add_stored_command(s, configure);

    enter(s, cwd, configure && privacy_match_folder(slice_of(cwd), slice_of(s->build_dir)) == strlen(cwd));
    add_command(s, &r->meta, stored);
}

static void write_setting(writer *w)
{
    static const char *const shells[] = {"a POSIX shell", "cmd.exe", "PowerShell"};
    static const char *const set_ups[][2] = {{"VSCMD_ARG_TGT_ARCH", "Visual Studio's tools targeting"},
                                             {"ONEAPI_ROOT", "oneAPI from"},
                                             {"CONDA_PREFIX", "the conda environment"},
                                             {"VIRTUAL_ENV", "the virtual environment"}};
    size_t count = 0;
    document_paragraph(w->doc, NULL, "In %s", shells[w->shell]);
    for (size_t i = 0; i < COUNT_OF(set_ups); i++) {
        const char *value = variables_get(&w->env, set_ups[i][0]);
        if (value && *value) {
            document_text(w->doc, "%s %s %s", count++ ? " and" : " set up with", set_ups[i][1],
                          as_code(w->doc, value));
        }
    }
    document_text(w->doc, "%s",
                  w->pin.commit && w->pin.root ? ", starting in an empty folder:"
                                               : " (no commit is known, so there is no checkout):");
}

/* Names the variables of the reporter's shell that the steps leave out or change. */
static void write_overruled(writer *w, const cJSON *changed)
{
    enum { MOST_NAMED = 8 };
    size_t count = 0;
    for (const cJSON *one = cJSON_IsObject(changed) ? changed->child : NULL; one; one = one->next) {
        const char *value = variables_get(&w->env, one->string);
        if (value && !slice_is(slice_of(cJSON_GetStringValue(one)), value) && count < MOST_NAMED) {
            document_text(w->doc, "%s %s", count++ ? "," : " They differ from the shell's",
                          as_code(w->doc, one->string));
        }
    }
    document_text(w->doc, "%s", count ? "." : "");
}

static void write_caveats(writer *w, const cJSON *stored, bool has_configure, slice steps)
{
    document *d = w->doc;
    write_checkout_caveats(w);
    if (has_configure || json_get(stored, "variables") || json_get(stored, "arguments") ||
        json_get(stored, "ignored_arguments")) {
        document_item(d, NULL,
                      "The build folder was configured before this run. These commands give the settings "
                      "that are stored there.");
        write_overruled(w, json_get(stored, "variables"));
        if (json_get(stored, "ignored_arguments")) {
            document_text(d, " They lack the options of the command that the folder did not take.");
        }
    }
    needed_files_write_caveats(d, stored);
    if (slice_has(steps, SECRET_MARK) || slice_has(steps, USER_MARK) || slice_has(steps, HOST_MARK)) {
        document_item(d, NULL, "Words in square brackets replace private values: fill in your own.");
    }
}

/* Whether the run's own command can have made its build folder. */
static bool may_configure(const run *r)
{
    python_command python = {0};
    python_command_read(&python, r->meta.argv, r->meta.cwd);
    /* CMake's makefiles start with a check of the folder, which looks like a configure. */
    const bool shows_configure =
        (r->model.phase == PHASE_CONFIGURE || r->model.phase_ms[PHASE_CONFIGURE] != UNKNOWN) &&
        !tool_is(slice_of(r->meta.argv[0]), TOOL_MAKE);
    const bool may = shows_configure || python_command_packages(&python);
    python_command_free(&python);
    return may && !command_only_builds(r->meta.argv);
}

void write_reproduction(writer *w)
{
    static const char *const languages[] = {"sh", "bat", "powershell"};
    const run *r = w->run;
    const cJSON *stored = r->documents[DOCUMENT_REPORT].json;
    const bool was_configured = json_flag(stored, "was_configured") || !may_configure(r);
    const cJSON *configure = was_configured ? json_get(stored, "configure") : NULL;
    const char *build_dir = configure ? json_text(stored, "build_dir") : run_build_dir(r);
    script s = {w->doc,
                w->shell,
                w->is_windows,
                .tree = w->pin.commit ? w->pin.root : NULL,
                .build_dir = build_dir,
                .links = json_get(stored, "links")};
    buf listed = {0};

    if (s.tree) {
        script_place(&s, r->meta.cwd);
        add_checkout(&s, w);
    }
    needed_files_add(&s, stored);
    add_variables(&s, w, json_get(stored, "variables"), &listed);
    add_build(&s, r, stored, configure);
    const slice steps = script_finish(&s);

    write_section_heading(w, "How to reproduce");
    document_start_part(w->doc, "How to reproduce", PRIORITY_REPRODUCTION);
    write_setting(w);
    document_redacted_block(w->doc, languages[w->shell], steps, KEEP_BOTH_ENDS);
    write_caveats(w, stored, configure != NULL, steps);
    write_folded(w->doc, "Search paths and other variables of this machine", PRIORITY_SEARCH_PATHS, "text",
                 &listed);
}
