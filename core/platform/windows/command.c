/* Finds a command as cmd.exe would, and writes a command line that brings its arguments through. */
#include "core/platform/windows/win32.h"

#include "core/base/path.h"
#include "core/tap/windows/text.h"

#include <string.h>
#include <wchar.h>

enum { CMD_LONGEST_LINE = 8191 };

static bool is_file(const buf *path)
{
    wchar_t *wide = win32_path(buf_text(path));
    /* The Store's aliases, such as python.exe, have attributes but cannot be opened. */
    const DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static bool find_in(slice dir, const char *name, buf *path)
{
    buf_clear(path);
    for (size_t i = 0; i < dir.size; i++) {
        if (dir.data[i] != '"') {
            buf_putc(path, dir.data[i]);
        }
    }
    buf_printf(path, path->size ? "\\%s" : "%s", name);
    const size_t stem = path->size;
    if (slice_has(path_base(slice_of(name)), ".") && is_file(path)) {
        return true;
    }

    const char *extensions = os_env("PATHEXT");
    for (slice endings = slice_of(extensions ? extensions : ".COM;.EXE;.BAT;.CMD"); endings.size;) {
        buf_set_size(path, stem);
        buf_add(path, slice_trim(slice_split(&endings, ';')));
        if (path->size > stem && is_file(path)) {
            return true;
        }
    }
    return false;
}

static bool find_program(const char *name, buf *path)
{
    const bool has_folder = strpbrk(name, "\\/:") != NULL;
    if ((has_folder || !os_env("NoDefaultCurrentDirectoryInExePath")) &&
        find_in(slice_of(NULL), name, path)) {
        return true;
    }
    for (slice dirs = slice_of(os_env("PATH")); dirs.size && !has_folder;) {
        const slice dir = slice_split(&dirs, ';');
        if (dir.size && find_in(dir, name, path)) {
            return true;
        }
    }
    return false;
}

static void add_quoted(buf *line, const char *word, bool for_cmd)
{
    if (word[0] && !strpbrk(word, for_cmd ? " \t\"&|<>^()%!,;=" : " \t\"")) {
        buf_puts(line, word);
    } else {
        path_add_double_quoted(line, slice_of(word), for_cmd);
    }
}

static void add_words(buf *line, const char *const *words, bool for_cmd)
{
    for (; *words; words++) {
        buf_puts(line, line->size ? " " : "");
        add_quoted(line, *words, for_cmd);
    }
}

static int32_t wrap_in_cmd(win32_command *command, const char *script, const char *const *argv, buf *error)
{
    wchar_t system[MAX_PATH];
    buf shell = {0};
    buf line = {0};
    win32_add_utf8(&shell, system, GetSystemDirectoryW(system, MAX_PATH));
    buf_puts(&shell, "\\cmd.exe");

    buf_puts(&line, "cmd.exe /d /e:ON /v:OFF /s /c \"");
    add_quoted(&line, script, true);
    add_words(&line, argv + 1, true);
    buf_putc(&line, '"');
    *command = (win32_command){win32_widen(buf_text(&shell)), win32_widen(buf_text(&line))};

    if (strpbrk(buf_text(&line), "\r\n")) {
        buf_printf(error, "%s: cmd.exe cannot pass an argument that contains a line break", argv[0]);
    } else if (wcslen(command->line) > CMD_LONGEST_LINE) {
        buf_printf(error, "%s: the command is over cmd.exe's limit of %d characters", argv[0],
                   CMD_LONGEST_LINE);
    }
    buf_free(&line);
    buf_free(&shell);
    return error->size ? 126 : 0;
}

/* Links and substituted drives stay as they are: a script or a virtual environment goes by its own path. */
static char *absolute_path(const char *path)
{
    buf text = {0};
    wchar_t *wide = win32_widen(path);
    wchar_t *full = tap_full_path(wide);
    win32_add_utf8(&text, full, full ? wcslen(full) : 0);
    tap_free(full);
    free(wide);
    return buf_release(&text);
}

int32_t win32_command_find(win32_command *command, const char *const *argv, const char *line, buf *error)
{
    buf text = {0};
    *command = (win32_command){0};
    if (!find_program(argv[0], &text)) {
        buf_printf(error, "%s: command not found", argv[0]);
        buf_free(&text);
        return 127;
    }

    const slice found = buf_slice(&text);
    char *path = absolute_path(buf_text(&text));
    int32_t status = 0;
    if (slice_ends_folded(found, slice_of(".exe")) || slice_ends_folded(found, slice_of(".com"))) {
        /* A program splits its own command line, each in its own way, so that is passed as it was typed. */
        buf_clear(&text);
        add_words(&text, argv, false);
        *command = (win32_command){win32_path(path), win32_widen(line ? line : buf_text(&text))};
    } else if (slice_ends_folded(slice_of(path), slice_of(".ps1"))) {
        /* cmd.exe would open it in an editor. */
        buf_printf(error, "%s: a PowerShell script is not a program; put `powershell -File` before it",
                   argv[0]);
        status = 126;
    } else {
        status = wrap_in_cmd(command, path, argv, error);
    }
    free(path);
    buf_free(&text);
    return status;
}

win32_command win32_command_own(const char *name, const char *argument)
{
    buf text = {0};
    wchar_t *image = tap_image_path(GetCurrentProcess());
    win32_add_utf8(&text, image, image ? wcslen(image) : 0);
    tap_free(image);
    win32_command command = {win32_path(buf_text(&text)), NULL};
    buf_clear(&text);
    add_words(&text, (const char *const[]){"buildsitter", name, argument, NULL}, false);
    command.line = win32_widen(buf_text(&text));
    buf_free(&text);
    return command;
}

void win32_command_free(win32_command *command)
{
    free(command->program);
    free(command->line);
}
