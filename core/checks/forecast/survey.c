#include "core/checks/forecast/forecast.h"

#include "core/base/path.h"
#include "core/checks/forecast/batch.h"
#include "core/checks/forecast/cmd.h"
#include "core/checks/toolchain/gather.h"
#include "core/text/pattern.h"

enum { DEEPEST_CALL = 8, MOST_SCRIPTS = 100 * 1000 };

typedef struct {
    uint32_t edge;
    const char *command;
} script_user;

typedef struct {
    survey *result;
    const char *dir;
    int64_t windows_votes; /* commands that only Windows could run, minus those that it could not */
    lazy_pattern drive;    /* in a command */
    lazy_pattern script;
    arena memory;
    VEC(script_user) users;
    /* The longest line of each batch file and of those that it calls, since many steps may share one. */
    map script_of_path;
    VEC(excess) scripts;
} survey_state;

static void see_command(void *context, uint32_t edge, slice command, slice response)
{
    (void)response;
    survey_state *s = context;
    slice rest = command;
    const slice program = cmd_bare(cmd_next_token(&rest));
    const size_t length = command.size > BATCH_LINE_LIMIT ? cmd_length(command) : 0;

    const origin_os os = origin_of_path(program);
    if (os == ORIGIN_POSIX || slice_starts(program, "./") || cmd_is_program(program, ": cd touch")) {
        s->windows_votes--;
    } else if (os == ORIGIN_WINDOWS || cmd_is_script(program) || cmd_is_program(program, "cmd cl link lib") ||
               path_program(program).size != path_base(program).size || lazy_find(&s->drive, rest, NULL)) {
        s->windows_votes++;
    }

    if (length >= PROCESS_COMMAND_LIMIT) {
        VEC_PUSH(&s->result->excesses, ((excess){EXCESS_COMMAND, edge, .length = length}));
    } else if (length > BATCH_LINE_LIMIT && (cmd_is_program(program, "cmd") || cmd_is_script(program))) {
        VEC_PUSH(&s->result->excesses, ((excess){EXCESS_CMD, edge, .length = length}));
    }
    if (lazy_find(&s->script, command, NULL)) {
        VEC_PUSH(&s->users, ((script_user){edge, arena_copy(&s->memory, command)}));
    }
}

/* Replaces `out` with `name` as seen from `dir`, in ninja's spelling. */
static void resolve(buf *out, slice dir, slice name)
{
    buf_clear(out);
    if (!path_is_absolute(name) && dir.size) {
        buf_add(out, dir);
        buf_putc(out, '/');
    }
    buf_add(out, name);
    dialect_canonicalize(MANIFEST_WINDOWS, out);
}

/* Where a line runs, relative to the build folder or absolute, and the longest line found so far. */
typedef struct {
    buf dir;
    slice script_dir; /* what %~dp0 stands for */
    excess longest;
    uint32_t depth;
} shell_state;

static void follow_line(survey_state *s, shell_state *state, slice line);

static void follow_script(survey_state *s, shell_state *state, slice path, slice content)
{
    excess joined = {EXCESS_BATCH, NO_INDEX, .path = arena_copy(&s->result->memory, path)};
    for (int64_t number = 1; content.size; number++) {
        const slice line = cmd_next_line(&content);
        if (joined.length == 0 && cmd_is_comment(line)) {
            continue;
        }
        if (joined.length == 0) {
            joined.line = number;
            follow_line(s, state, line);
        }

        const bool continues = slice_ends(line, "^") && !slice_ends(line, "^^");
        joined.length += cmd_length(line) - continues;
        if (joined.length > state->longest.length) {
            state->longest = joined;
        }
        if (!continues) {
            joined.length = 0;
        }
    }
}

static excess measure_script(survey_state *s, const shell_state *caller, slice path)
{
    const uint32_t known = map_get(&s->script_of_path, slice_hash(path));
    if (known != NO_INDEX) {
        return s->scripts.items[known];
    }
    if (s->scripts.count == MOST_SCRIPTS) {
        return (excess){0};
    }

    const size_t index = s->scripts.count;
    map_put(&s->script_of_path, slice_hash(path), (uint32_t)index);
    VEC_PUSH(&s->scripts, (excess){0});

    shell_state state = {.script_dir = path_folder(path), .depth = caller->depth + 1};
    buf content = {0};
    char *local = locate_file(s->dir, buf_slice(&s->result->origin.dir), path);
    buf_add(&state.dir, buf_slice(&caller->dir));
    if (local && disk_add_text(local, BATCH_FILE_LIMIT, &content)) {
        follow_script(s, &state, path, buf_slice(&content));
    } else {
        s->result->unread_scripts++;
    }
    free(local);
    buf_free(&content);
    buf_free(&state.dir);
    return s->scripts.items[index] = state.longest;
}

static void resolve_word(buf *out, const shell_state *state, slice word)
{
    word = cmd_bare(word);
    if (slice_take(&word, "%~dp0")) {
        slice_take(&word, "\\");
        resolve(out, state->script_dir, word);
    } else {
        resolve(out, buf_slice(&state->dir), word);
    }
}

/* As cmd.exe does, this asks the disk whether words in quotes are one name. */
static bool names_script(const survey_state *s, const shell_state *state, slice word)
{
    buf path = {0};
    resolve_word(&path, state, word);
    char *local = cmd_is_script(cmd_bare(word))
                      ? locate_file(s->dir, buf_slice(&s->result->origin.dir), buf_slice(&path))
                      : NULL;
    const bool is_name = local != NULL;
    free(local);
    buf_free(&path);
    return is_name;
}

/* `line` follows cmd.exe's name. What comes after /C loses its outer quotes, unless they hold only a name. */
static void follow_cmd(survey_state *s, shell_state *state, slice line)
{
    for (slice option = cmd_next_token(&line); slice_starts(option, "/"); option = cmd_next_token(&line)) {
        if (text_starts_with_any(option, "/c|/k")) {
            line = slice_trim((slice){option.data + 2, option.size - 2 + line.size});
            slice rest = line;
            if (!names_script(s, state, cmd_next_token(&rest)) && slice_take(&line, "\"")) {
                line.size -= slice_ends(line, "\"");
            }
            state->depth++;
            follow_line(s, state, line);
            state->depth--;
            return;
        }
    }
}

/* Whether a command follows the word. If so, what stands between them is taken from `line`. */
static bool take_prefix(slice word, slice *line)
{
    if (cmd_is_program(word, "if")) {
        do {
            word = cmd_next_token(line);
        } while (slice_starts(word, "/") || cmd_is_program(word, "not"));

        /* "a==b" is one word, "exist a" two, and "a equ b" three. */
        if (!slice_has(word, "==")) {
            cmd_next_token(line);
            if (!cmd_is_program(word, "exist defined errorlevel")) {
                cmd_next_token(line);
            }
        }
        return true;
    }
    if (cmd_is_program(word, "for")) {
        while (word.size && !words_include("do", word)) {
            word = cmd_next_token(line);
        }
        return true;
    }
    if (cmd_is_program(word, "start")) {
        /* Its options, and the window's title. */
        slice rest = *line;
        do {
            *line = rest;
            word = cmd_next_token(&rest);
        } while (slice_starts(word, "/") || (slice_starts(word, "\"") && !cmd_is_script(cmd_bare(word))));
        return true;
    }
    return batch_take_cmake_env(word, line) || cmd_bare(word).size == 0 || cmd_is_program(word, "call else");
}

/* Measures the batch files that a line runs. One that is only an argument, say of a copy, does not count. */
static void follow_line(survey_state *s, shell_state *state, slice line)
{
    buf path = {0};
    bool starts_command = true;
    for (slice word = cmd_next_token(&line); word.size && state->depth < DEEPEST_CALL;
         word = cmd_next_token(&line)) {
        if (cmd_is_operator(word)) {
            starts_command = !slice_has(word, ">") && !slice_has(word, "<");
        } else if (!starts_command) {
            starts_command = words_include("else", word);
        } else if (cmd_is_program(word, "cmd %ComSpec%")) {
            follow_cmd(s, state, line);
            break;
        } else if (cmd_is_program(word, "cd chdir pushd")) {
            word = cmd_next_token(&line);
            resolve_word(&path, state, words_include("/d", word) ? cmd_next_token(&line) : word);
            buf_clear(&state->dir);
            buf_add(&state->dir, buf_slice(&path));
            starts_command = false;
        } else if (cmd_is_script(cmd_bare(word))) {
            resolve_word(&path, state, word);
            const excess found = measure_script(s, state, buf_slice(&path));
            if (found.length > state->longest.length) {
                state->longest = found;
            }
            starts_command = false;
        } else {
            starts_command = take_prefix(word, &line);
        }
    }
    buf_free(&path);
}

static void measure_scripts(survey_state *s)
{
    for (size_t i = 0; i < s->users.count; i++) {
        shell_state state = {0};
        follow_line(s, &state, slice_of(s->users.items[i].command));
        state.longest.edge = s->users.items[i].edge;
        if (state.longest.length > BATCH_LINE_LIMIT) {
            VEC_PUSH(&s->result->excesses, state.longest);
        }
        buf_free(&state.dir);
    }
}

/* The step that writes or first reads a file. NO_INDEX for a name that is only an alias. */
static uint32_t step_of(const manifest *m, const graph_node *node)
{
    if (node->maker == NO_INDEX) {
        return node->first_user;
    }
    if (!m->edges.items[node->maker].is_phony) {
        return node->maker;
    }
    const bool is_alias = graph_inputs(m, node->maker).count || !path_is_absolute(slice_of(node->path));
    return is_alias ? NO_INDEX : node->first_user;
}

static void measure_paths(survey *result)
{
    const manifest *m = result->manifest;
    /* If the folder's path is unknown, assume the shortest possible one. */
    const slice home = result->origin.dir.size ? buf_slice(&result->origin.dir) : slice_of("C:");
    map excess_of_edge = {0};
    buf full = {0};
    for (size_t i = 0; i < m->nodes.count; i++) {
        const slice path = slice_of(m->nodes.items[i].path);
        const uint32_t edge =
            home.size + 1 + path.size < PATH_LIMIT ? NO_INDEX : step_of(m, &m->nodes.items[i]);
        if (edge == NO_INDEX || slice_starts(path, "//?/")) {
            continue;
        }

        resolve(&full, home, path);
        const size_t length = cmd_length(buf_slice(&full));
        uint32_t index = map_get(&excess_of_edge, edge);
        if (length >= PATH_LIMIT && index == NO_INDEX) {
            index = (uint32_t)result->excesses.count;
            map_put(&excess_of_edge, edge, index);
            VEC_PUSH(&result->excesses, ((excess){EXCESS_PATH, .edge = edge}));
        }
        if (index != NO_INDEX && length > result->excesses.items[index].length) {
            result->excesses.items[index].length = length;
            result->excesses.items[index].path = arena_copy(&result->memory, buf_slice(&full));
        }
    }
    buf_free(&full);
    map_free(&excess_of_edge);
}

/* The OS comes from CMake's files, else from the commands, else it is this machine's. */
static void find_origin(const survey_state *s)
{
    origin *from = &s->result->origin;
    if (from->dir.size == 0) {
        buf_puts(&from->dir, s->result->manifest->cmake_dir);
    }
    const origin_os os = from->os != ORIGIN_UNKNOWN ? from->os : origin_of_path(buf_slice(&from->dir));
    if (os != ORIGIN_UNKNOWN) {
        s->result->is_windows = os == ORIGIN_WINDOWS;
    } else {
        s->result->is_windows = s->windows_votes ? s->windows_votes > 0 : os_is_windows();
    }

    if (from->dir.size == 0 && os_is_windows()) {
        char *here = os_current_dir();
        resolve(&from->dir, slice_of(here), slice_of(s->dir));
        free(here);
    }
    dialect_canonicalize(MANIFEST_WINDOWS, &from->dir);
    from->windows_build = from->windows_build ? from->windows_build : os_windows_build();
}

bool survey_folder(survey *s, const char *build_dir, const char *file, buf *error)
{
    s->origin = origin_read(build_dir);
    if (s->origin.os == ORIGIN_POSIX) {
        return true;
    }

    survey_state state = {.result = s, .dir = build_dir};
    state.drive.source = "[ \"][A-Za-z]:[\\\\/]";
    state.script.source = "(?i)\\.(bat|cmd)([ \\t\"&|)<>]|\\z)";
    s->manifest = manifest_load_observed(build_dir, file, MANIFEST_WINDOWS,
                                         (command_observer){see_command, &state}, error);
    const bool is_read = s->manifest != NULL;
    if (is_read) {
        find_origin(&state);
    }
    if (is_read && s->is_windows) {
        measure_scripts(&state);
        measure_paths(s);
    } else {
        s->excesses.count = 0;
    }
    if (s->excesses.count == 0) {
        manifest_free(s->manifest);
        s->manifest = NULL;
    }

    pattern_free(state.drive.compiled);
    pattern_free(state.script.compiled);
    arena_free(&state.memory);
    VEC_FREE(&state.users);
    VEC_FREE(&state.scripts);
    map_free(&state.script_of_path);
    return is_read;
}

void survey_free(survey *s)
{
    buf_free(&s->origin.dir);
    manifest_free(s->manifest);
    VEC_FREE(&s->excesses);
    arena_free(&s->memory);
    *s = (survey){0};
}
