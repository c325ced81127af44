#include "core/checks/forecast/batch.h"

#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/platform/platform.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 32 };

/* Set on a new first line: after a `cd`, cmd.exe may work %~dp0 out from the wrong folder. */
#define FOLDER_VARIABLE "BUILDSITTER_RSP"

/* How a program splits a response file. */
typedef enum { READER_NONE, READER_UNKNOWN, READER_MICROSOFT, READER_GNU, READER_NVCC } response_reader;

typedef struct {
    slice stem; /* of the batch file's name */
    buf script;
    buf responses[MOST_RESPONSE_FILES];
    size_t response_count;
    slice doubted; /* a program that is not known to read response files */
} remedy;

int64_t batch_line_length(const char *batch_path, int64_t line)
{
    buf content = {0};
    int64_t length = -1;
    if (cmd_read_script(batch_path, &content)) {
        int64_t number = 1;
        length = line ? -1 : 0;
        for (slice rest = buf_slice(&content); rest.size; number++) {
            const slice text = cmd_next_line(&rest);
            const int64_t own = line == 0 || line == number ? (int64_t)cmd_length(text) : -1;
            length = MAX_OF(length, own);
        }
    }
    buf_free(&content);
    return length;
}

static response_reader known_reader(slice word)
{
    if (cmd_is_program(word,
                       "cl link lib icx icx-cl icl ifx ifort dpcpp-cl clang-cl lld-link llvm-lib llvm-ar")) {
        return READER_MICROSOFT;
    }
    if (cmd_is_program(word, "nvcc")) {
        return READER_NVCC;
    }
    /* As in x86_64-w64-mingw32-gcc, or clang-17. */
    for (slice parts = path_program(cmd_bare(word)); parts.size;) {
        if (cmd_is_program(slice_split(&parts, '-'),
                           "gcc g++ cc c++ gfortran ar ld clang clang++ icpx dpcpp")) {
            return READER_GNU;
        }
    }
    return READER_UNKNOWN;
}

/* Takes the words that must stay on the line: launchers, the program, and an interpreter's script. */
static response_reader take_program(slice *command, slice *program)
{
    *program = cmd_next_token(command);
    if (cmd_is_program(*program, "cmake") && slice_is(cmd_next_token(command), "-E") &&
        slice_is(cmd_next_token(command), "env")) {
        do {
            *program = cmd_next_token(command);
        } while (slice_has(*program, "=") || slice_is(*program, "--"));
    }
    while (cmd_is_program(*program, "call ccache sccache buildcache distcc")) {
        *program = cmd_next_token(command);
    }
    if (cmd_is_program(*program, "python python3 py perl node")) {
        do {
            *program = cmd_next_token(command);
        } while (slice_starts(*program, "-"));
        return program->size ? READER_UNKNOWN : READER_NONE;
    }
    const bool reads_none = cmd_is_program(*program, "cmake cmd set echo cd pushd if for copy del move mkdir "
                                                     "md rmdir rd type rem goto start");
    return reads_none || program->size == 0 ? READER_NONE : known_reader(*program);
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
    for (size_t i = 0; i < word.size; i++) {
        size_t run = 0;
        while (i + run < word.size && word.data[i + run] == '\\') {
            run++;
        }
        i += run;
        const bool is_escape = i < word.size && word.data[i] == '"';
        for (size_t count = is_escape ? run : 2 * run; count; count--) {
            buf_putc(out, '\\');
        }
        buf_puts(out, i < word.size && word.data[i] == '\'' ? "\\" : "");
        buf_add(out, slice_head(slice_from(word, i), 1));
    }
}

static void add_response_name(buf *out, const remedy *made, size_t index)
{
    buf_add(out, made->stem);
    buf_printf(out, index ? "-%zu.rsp" : ".rsp", index + 1);
}

static buf *start_response(remedy *made, response_reader reader)
{
    if (made->response_count == MOST_RESPONSE_FILES) {
        return NULL;
    }
    buf_puts(&made->script, reader == READER_NVCC ? " --options-file " : " @");
    buf_puts(&made->script, "\"%" FOLDER_VARIABLE "%");
    add_response_name(&made->script, made, made->response_count);
    buf_putc(&made->script, '"');
    return &made->responses[made->response_count++];
}

/* Each stretch of arguments that can move gets a file, so their order is kept. */
static void move_arguments(remedy *made, slice arguments, response_reader reader)
{
    buf passed = {0};
    buf *response = NULL;
    bool follows_option = false;
    bool follows_link = false;
    for (slice word = cmd_next_token(&arguments); word.size; word = cmd_next_token(&arguments)) {
        buf_clear(&passed);
        const bool can_move = add_passed(&passed, word);
        response = !can_move ? NULL : response ? response : start_response(made, reader);
        if (!response) {
            buf_putc(&made->script, ' ');
            buf_add(&made->script, word);
            continue;
        }
        /* cl.exe ends an option, and what /link passes on, with the line. */
        const bool stays = reader == READER_MICROSOFT && (follows_option || follows_link);
        buf_puts(response, response->size == 0 ? "" : stays ? " " : "\r\n");
        (reader == READER_GNU ? add_for_gnu : buf_add)(response, buf_slice(&passed));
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
    made->doubted = reader == READER_UNKNOWN ? path_base(cmd_bare(program)) : made->doubted;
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
        /* The next overlong line would only fail in its turn, so each is taken. */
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
static void add_path(buf *out, shell_kind shell, char *path)
{
    for (char *c = path; shell != SHELL_POSIX && (c = strchr(c, '/')) != NULL;) {
        *c = '\\';
    }
    shell_add_word(out, shell, slice_of(path));
}

static bool deliver(const batch_request *request, const char *name, slice content, buf *commands)
{
    static const char *const copies[][2] = {
        [SHELL_POSIX] = {"  cp ", " "},
        [SHELL_CMD] = {"  copy /y ", " "},
        [SHELL_POWERSHELL] = {"  Copy-Item -LiteralPath ", " -Destination "},
    };
    const slice batch = slice_of(request->batch_path);
    char *dir = slice_copy(path_folder(batch));
    char *from = path_join(request->out_dir, name);
    char *to = path_join(dir, name);
    const bool written = strcmp(from, to) != 0 && os_replace_file(from, content);
    buf_puts(commands, copies[request->shell][0]);
    add_path(commands, request->shell, from);
    buf_puts(commands, copies[request->shell][1]);
    add_path(commands, request->shell, to);
    buf_putc(commands, '\n');
    free(to);
    free(from);
    free(dir);
    return written;
}

static bool deliver_all(const batch_request *request, remedy *made, buf *commands)
{
    buf name = {0};
    bool written = request->out_dir && os_make_dirs(request->out_dir, NULL);
    for (size_t i = 0; written && i < made->response_count; i++) {
        buf_clear(&name);
        add_response_name(&name, made, i);
        buf_puts(&made->responses[i], "\r\n");
        written = deliver(request, buf_text(&name), buf_slice(&made->responses[i]), commands);
    }
    buf_free(&name);
    return written && deliver(request, path_base(slice_of(request->batch_path)).data,
                              buf_slice(&made->script), commands);
}

bool batch_write_remedy(const batch_request *request, buf *advice)
{
    const slice name = path_base(slice_of(request->batch_path));
    remedy made = {.stem = slice_head(name, name.size - (cmd_is_script(name) ? 4 : 0))};
    buf content = {0};
    buf commands = {0};
    const bool is_made =
        cmd_is_script(name) && !slice_has(name, "%") && cmd_read_script(request->batch_path, &content) &&
        rewrite(&made, buf_slice(&content), request->line) && deliver_all(request, &made, &commands);
    if (is_made) {
        buf_printf(
            advice,
            "A batch file that passes the arguments in a response file is ready. Put both in place%s:\n%s",
            request->resume ? " and resume" : ", then build again", buf_text(&commands));
        if (request->resume) {
            buf_printf(advice, "  %s\n", request->resume);
        }
        if (made.doubted.size) {
            buf_printf(advice, "This works only if %.*s reads arguments from @FILE.\n",
                       (int)made.doubted.size, made.doubted.data);
        }
        buf_puts(advice, "Regenerating the build files (running CMake again) undoes it.\n");
    }
    for (size_t i = 0; i < MOST_RESPONSE_FILES; i++) {
        buf_free(&made.responses[i]);
    }
    buf_free(&made.script);
    buf_free(&commands);
    buf_free(&content);
    return is_made;
}
