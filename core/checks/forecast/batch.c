#include "core/checks/forecast/batch.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/checks/toolchain/gather.h"
#include "core/tools/tool.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 32 };

/* Set on a new first line: after a `cd`, cmd.exe may work %~dp0 out from the wrong folder. */
#define FOLDER_VARIABLE "BUILDSITTER_RSP"

/* How a program splits a response file. */
typedef enum { READER_NONE, READER_UNKNOWN, READER_MICROSOFT, READER_GNU, READER_NVCC } response_reader;

typedef struct {
    const batch_request *request;
    const char *stem; /* of the batch file's name */
    arena memory;
    buf script;
    buf commands; /* that put the files in place */
    buf responses[MOST_RESPONSE_FILES];
    size_t response_count;
    slice unknown_program; /* one that is not known to read response files */
} remedy;

int64_t batch_line_length(const char *batch_path, int64_t line)
{
    buf content = {0};
    int64_t length = disk_add_text(batch_path, BATCH_FILE_LIMIT, &content) && line == 0 ? 0 : -1;
    slice rest = buf_slice(&content);
    for (int64_t number = 1; rest.size; number++) {
        const slice text = cmd_next_line(&rest);
        if (line == 0 || line == number) {
            length = MAX_OF(length, (int64_t)cmd_length(text));
        }
    }
    buf_free(&content);
    return length;
}

bool batch_take_cmake_env(slice program, slice *arguments)
{
    slice rest = *arguments;
    if (!tool_is(cmd_bare(program), TOOL_CMAKE) || !slice_is(cmd_next_token(&rest), "-E") ||
        !slice_is(cmd_next_token(&rest), "env")) {
        return false;
    }
    for (slice word = slice_of("--"); slice_has(word, "=") || slice_is(word, "--");
         word = cmd_next_token(&rest)) {
        *arguments = rest;
    }
    return true;
}

/* Takes the words that must stay on the line: launchers, the program, and an interpreter's script. */
static response_reader take_program(slice *command, slice *program)
{
    *program = cmd_next_token(command);
    while (batch_take_cmake_env(*program, command) || cmd_is_program(*program, "call") ||
           tool_has(cmd_bare(*program), TRAIT_LAUNCHER)) {
        *program = cmd_next_token(command);
    }

    const tool_info *tool = tool_find(cmd_bare(*program));
    if (tool->traits & TRAIT_INTERPRETER) {
        do {
            *program = cmd_next_token(command);
        } while (slice_starts(*program, "-"));
        return program->size ? READER_UNKNOWN : READER_NONE;
    }
    const bool reads_none = cmd_is_program(*program, "cmake cmd set echo cd pushd if for copy del move mkdir "
                                                     "md rmdir rd type rem goto start");
    if (reads_none || program->size == 0) {
        return READER_NONE;
    }
    if (tool->traits & (TRAIT_RSP_WINDOWS | TRAIT_RSP_GNU)) {
        return tool->traits & TRAIT_RSP_GNU ? READER_GNU : READER_MICROSOFT;
    }
    return tool->id == TOOL_NVCC ? READER_NVCC : READER_UNKNOWN;
}

/* Appends the word as cmd.exe passes it on. False if that depends on a variable, or is a response file. */
static bool add_passed(buf *out, slice word)
{
    bool quoted = false;
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '%' && !slice_starts(slice_from(word, ++i), "%")) {
            return false;
        }
        quoted ^= word.data[i] == '"';
        i += word.data[i] == '^' && !quoted && i + 1 < word.size;
        buf_putc(out, word.data[i]);
    }
    return !slice_starts(word, "@") && !slice_starts(word, "\"@");
}

/* To GNU's tools every backslash is an escape; to Windows, only those before a quote. */
static void add_for_gnu(buf *out, slice word)
{
    while (word.size) {
        const slice rest = text_without("\\", word, "");
        const slice backslashes = slice_head(word, word.size - rest.size);
        buf_add(out, backslashes);
        buf_add(out, slice_starts(rest, "\"") ? slice_of("") : backslashes);
        buf_puts(out, slice_starts(rest, "'") ? "\\" : "");
        buf_add(out, slice_head(rest, 1));
        word = slice_from(rest, 1);
    }
}

static const char *response_name(remedy *made, size_t index)
{
    return arena_printf(&made->memory, index ? "%s-%zu.rsp" : "%s.rsp", made->stem, index + 1);
}

static buf *start_response(remedy *made, response_reader reader)
{
    if (made->response_count == MOST_RESPONSE_FILES) {
        return NULL;
    }
    buf_printf(&made->script, " %s\"%%" FOLDER_VARIABLE "%%%s\"",
               reader == READER_NVCC ? "--options-file " : "@", response_name(made, made->response_count));
    return &made->responses[made->response_count++];
}

/* Each sequence of arguments that can move gets a file, so their order is kept. */
static void move_arguments(remedy *made, slice arguments, response_reader reader)
{
    void (*const add_argument)(buf *, slice) = reader == READER_GNU ? add_for_gnu : buf_add;
    buf passed = {0};
    buf *response = NULL;
    bool follows_option = false;
    bool follows_link = false;
    for (slice word = cmd_next_token(&arguments); word.size; word = cmd_next_token(&arguments)) {
        buf_clear(&passed);
        const bool can_move = add_passed(&passed, word);
        if (!can_move) {
            response = NULL;
        } else if (!response) {
            response = start_response(made, reader);
        }
        if (!response) {
            buf_putc(&made->script, ' ');
            buf_add(&made->script, word);
            continue;
        }
        /* cl.exe ends an option, and what /link passes on, with the line. */
        const bool stays = reader == READER_MICROSOFT && (follows_option || follows_link);
        if (response->size) {
            buf_puts(response, stays ? " " : "\r\n");
        }
        add_argument(response, buf_slice(&passed));
        follows_option = slice_starts(word, "-") || slice_starts(word, "/");
        follows_link |= follows_option && slice_equal_folded(slice_from(word, 1), slice_of("link"));
    }
    buf_free(&passed);
}

/* `command` holds no operator. */
static void shorten_command(remedy *made, slice command)
{
    enum { WORTH_MOVING = 256 };
    slice arguments = command;
    slice program;
    const response_reader reader = take_program(&arguments, &program);
    if (reader == READER_NONE || arguments.size < WORTH_MOVING) {
        buf_add(&made->script, command);
        return;
    }
    /* The parenthesis that closes a block is not an argument. */
    const bool closes = slice_ends(slice_trim(arguments), ")") && !slice_has(arguments, "(");
    buf_add(&made->script, slice_head(command, command.size - arguments.size));
    arguments = slice_trim(arguments);
    move_arguments(made, slice_head(arguments, arguments.size - closes), reader);
    buf_puts(&made->script, closes ? ") " : " ");
    if (reader == READER_UNKNOWN) {
        made->unknown_program = path_base(cmd_bare(program));
    }
}

/* False if the line is still too long. */
static bool shorten_line(remedy *made, slice line)
{
    const size_t start = made->script.size;
    size_t from = 0;
    bool is_redirected = false;
    for (slice rest = line;;) {
        const slice token = cmd_next_token(&rest);
        if (token.size && !cmd_is_operator(token)) {
            continue;
        }
        const size_t end = line.size - rest.size;
        const slice command = slice_from(slice_head(line, end - token.size), from);
        if (is_redirected) {
            buf_add(&made->script, command);
        } else {
            shorten_command(made, command);
        }
        if (token.size == 0) {
            break;
        }
        buf_add(&made->script, token);
        is_redirected = slice_has(token, ">") || slice_has(token, "<");
        from = end;
    }
    return cmd_length(slice_from(buf_slice(&made->script), start)) <= BATCH_LINE_LIMIT;
}

static bool rewrite(remedy *made, slice content, int64_t wanted)
{
    buf_puts(&made->script, "@set \"" FOLDER_VARIABLE "=%~dp0\"\r\n");
    for (int64_t number = 1; content.size; number++) {
        const slice line = cmd_next_line(&content);
        /* The next overlong line would fail too, so all are shortened. */
        const bool is_long = cmd_length(line) > BATCH_LINE_LIMIT && !cmd_is_comment(line);
        const size_t start = made->script.size;
        const size_t responses = made->response_count;
        if (number == wanted && !is_long) {
            return false;
        }
        if (!is_long || !shorten_line(made, line)) {
            if (is_long && (wanted == 0 || number == wanted)) {
                return false;
            }
            while (made->response_count > responses) {
                buf_clear(&made->responses[--made->response_count]);
            }
            buf_set_size(&made->script, start);
            buf_add(&made->script, line);
        }
        buf_puts(&made->script, "\r\n");
    }
    return made->response_count > 0;
}

/* cmd.exe's `copy` takes a forward slash for an option. */
static void add_path(remedy *made, const char *before, const char *dir, const char *name)
{
    const shell_kind shell = made->request->shell;
    char *path = path_join(dir, name);
    for (char *c = path; shell != SHELL_POSIX && (c = strchr(c, '/')) != NULL;) {
        *c = '\\';
    }
    buf_puts(&made->commands, before);
    shell_add_word(&made->commands, shell, slice_of(path));
    free(path);
}

static bool write_file(remedy *made, const char *name, slice content)
{
    static const char *const copies[][2] = {
        [SHELL_POSIX] = {"  cp ", " "},
        [SHELL_CMD] = {"  copy /y ", " "},
        [SHELL_POWERSHELL] = {"  Copy-Item -LiteralPath ", " -Destination "},
    };
    const batch_request *request = made->request;
    const char *dir = arena_copy(&made->memory, path_folder(slice_of(request->batch_path)));
    add_path(made, copies[request->shell][0], request->out_dir, name);
    add_path(made, copies[request->shell][1], dir, name);
    buf_putc(&made->commands, '\n');

    const char *path = join_path(&made->memory, request->out_dir, name);
    return strcmp(path, join_path(&made->memory, dir, name)) != 0 && os_replace_file(path, content);
}

static bool write_files(remedy *made, const char *name)
{
    bool written = made->request->out_dir && os_make_dirs(made->request->out_dir, NULL);
    for (size_t i = 0; written && i < made->response_count; i++) {
        buf_puts(&made->responses[i], "\r\n");
        written = write_file(made, response_name(made, i), buf_slice(&made->responses[i]));
    }
    return written && write_file(made, name, buf_slice(&made->script));
}

bool batch_write_remedy(const batch_request *request, buf *advice)
{
    const slice name = path_base(slice_of(request->batch_path));
    remedy made = {.request = request};
    made.stem = arena_copy(&made.memory, slice_head(name, slice_find_last(name, '.')));
    buf content = {0};
    const bool is_made = cmd_is_script(name) && !slice_has(name, "%") &&
                         disk_add_text(request->batch_path, BATCH_FILE_LIMIT, &content) &&
                         rewrite(&made, buf_slice(&content), request->line) && write_files(&made, name.data);
    if (is_made) {
        buf_printf(
            advice,
            "A batch file that passes the arguments in a response file is ready. Put both in place%s:\n%s",
            request->resume ? " and resume" : ", then build again", buf_text(&made.commands));
        if (request->resume) {
            buf_printf(advice, "  %s\n", request->resume);
        }
        if (made.unknown_program.size) {
            buf_printf(advice, "This works only if %.*s reads arguments from @FILE.\n",
                       (int)made.unknown_program.size, made.unknown_program.data);
        }
        buf_puts(advice, "Regenerating the build files (running CMake again) undoes it.\n");
    }
    for (size_t i = 0; i < MOST_RESPONSE_FILES; i++) {
        buf_free(&made.responses[i]);
    }
    buf_free(&made.script);
    buf_free(&made.commands);
    arena_free(&made.memory);
    buf_free(&content);
    return is_made;
}
