/* A path that is "missing" may be a real one that has lost a character, as happens in a too long line of a
 * batch file. */
#include "core/diagnose/advice.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/forecast/batch.h"
#include "core/text/text.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_PATH = 1000, SHOWN_AROUND = 28, LONGEST_BATCH = 4 * 1024 * 1024 };

typedef struct {
    size_t at; /* in the missing path, where the character belongs */
    char lost; /* NUL if none was found */
    const char *where;
} lost_character;

static slice with_slashes(arena *memory, slice text)
{
    buf slashed = {0};
    path_add_with_slashes(&slashed, text);
    const char *copy = arena_copy(memory, buf_slice(&slashed));
    buf_free(&slashed);
    return (slice){copy, text.size};
}

/* NULL for a path that could reach the network. */
static const char *local_path(arena *memory, const char *dir, slice name)
{
    char *joined = dir ? path_join(dir, with_slashes(memory, name).data) : NULL;
    const slice path = with_slashes(memory, joined ? slice_of(joined) : name);
    free(joined);
    return slice_starts(path, "//") || slice_starts(path, "/?") || os_is_remote(path.data) ? NULL : path.data;
}

static bool exists(arena *memory, const char *dir, slice name)
{
    os_file_info info;
    const char *path = local_path(memory, dir, name);
    return path && os_stat(path, &info);
}

static size_t common_start(slice a, slice b)
{
    size_t same = 0;
    while (same < MIN_OF(a.size, b.size) && a.data[same] == b.data[same]) {
        same++;
    }
    return same;
}

/* Looks in the folder of the first part of the path that does not exist. */
static lost_character find_on_disk(arena *memory, const char *dir, slice path)
{
    size_t start = 0;
    slice part = {0};
    for (slice rest = path; rest.size;) {
        start = path.size - rest.size;
        part = slice_split(&rest, '/');
        if (part.size && !exists(memory, dir, slice_head(path, start + part.size + 1))) {
            break;
        }
    }

    const char *parent = local_path(memory, dir, start ? slice_head(path, start) : slice_of("."));
    os_name_list names = parent ? os_list_dir(parent) : (os_name_list){0};
    lost_character found = {0};
    for (size_t i = 0; i < names.count && !found.lost; i++) {
        const slice name = slice_of(names.items[i]);
        const size_t same = common_start(name, part);
        const char c = (char)(same < name.size ? name.data[same] : '/');
        const bool fits =
            c == '/' ? same < part.size : slice_equal(slice_from(name, same + 1), slice_from(part, same));
        const int at = (int)(start + same);
        const char *whole = fits ? arena_printf(memory, "%.*s%c%s", at, path.data, c, path.data + at) : NULL;
        if (whole && exists(memory, dir, slice_of(whole))) {
            found = (lost_character){start + same, c, "on disk"};
        }
    }

    os_name_list_free(&names);
    return found;
}

/* Finds a word of the text that is the path with one more character. With `in_part`, it is enough that they
 * agree from some folder on, and into the next folder. */
static lost_character find_in_text(slice text, slice path, bool in_part, const char *where)
{
    enum { ANCHOR = 3, LEAST_AGREEMENT = 10 };
    for (size_t from = 0; from + ANCHOR < path.size; from++) {
        if (from && (!in_part || path.data[from - 1] != '/')) {
            continue;
        }

        const slice tail = slice_from(path, from);
        slice rest = text;
        for (size_t at = 0; (at = slice_find(rest, slice_head(tail, ANCHOR))) != SLICE_NOT_FOUND;
             rest = slice_from(rest, at + 1)) {
            const slice word = slice_from(rest, at);
            const size_t same = common_start(word, tail);
            const slice after = slice_from(tail, same);
            const slice agreed = slice_head(after, common_start(slice_from(word, same + 1), after));

            const bool is_whole =
                agreed.size == after.size && after.size && (from == 0 || tail.size >= LEAST_AGREEMENT);
            const bool is_enough = in_part && agreed.size >= LEAST_AGREEMENT && slice_has(agreed, "/");
            if ((is_whole || is_enough) && word.data[same] >= ' ' && word.data[same] < 0x7f) {
                return (lost_character){from + same, word.data[same], where};
            }
        }
    }
    return (lost_character){0};
}

static void show_lost_character(slice path, lost_character found, buf *out)
{
    const size_t from = utf8_head(path, found.at - MIN_OF(found.at, SHOWN_AROUND)).size;
    const slice left = slice_from(slice_head(path, found.at), from);
    const slice right = slice_head(slice_from(path, found.at), SHOWN_AROUND);
    const char *lead = from ? "..." : "";
    const char *trail = found.at + right.size < path.size ? "..." : "";

    buf_printf(out, "The path differs by one character from a path %s: '%c' is missing.\n", found.where,
               found.lost);
    buf_printf(out, "  missing: %s%.*s%.*s%s\n", lead, (int)left.size, left.data, (int)right.size, right.data,
               trail);
    buf_printf(out, "  real:    %s%.*s%c%.*s%s\n", lead, (int)left.size, left.data, found.lost,
               (int)right.size, right.data, trail);
    buf_printf(out, "           %*s^\n", (int)strlen(lead) + text_width(left), "");
}

typedef struct {
    bool may_be_too_long;
    int64_t line;
    int64_t length; /* UNKNOWN if the file cannot be read */
    const char *path;
} batch_failure;

static batch_failure read_batch_failure(cause_context *context, const cause *c, const char *dir)
{
    static lazy_pattern failure = {.source = "Batch file failed at line (?<line>\\d+)"};
    static lazy_pattern script = {.source = "(?i)\"(?<path>[^\"]+\\.bat)\"|(?<path>[^ \"]+\\.bat)\\b"};
    slice digits = lazy_group(&failure, context_text(context, SCOPE_NEAR), "line");
    const slice name = lazy_group(&script, slice_of(c->command), "path");

    batch_failure batch = {.length = UNKNOWN,
                           .path = name.size ? local_path(&context->scratch, dir, name) : NULL};
    const bool has_failed = slice_take_number(&digits, &batch.line) || name.size;
    os_file_info info;
    if (batch.path && os_stat(batch.path, &info) && !info.is_stream && !info.is_dir) {
        batch.length = batch_line_length(batch.path, batch.line);
    }

    batch.may_be_too_long = has_failed && (batch.length == UNKNOWN || batch.length > BATCH_LINE_LIMIT);
    return batch;
}

/* Returns the commands of the advice, or NULL. */
static const char *advise_on_batch_line(const cause_context *context, const batch_failure *batch, buf *out)
{
    const size_t first = out->size;
    if (batch->length == UNKNOWN) {
        buf_printf(out,
                   "That happens when a line of a batch file is longer than cmd.exe's limit of %d "
                   "characters. This is an inference, because the batch file is not here to measure.\n",
                   BATCH_LINE_LIMIT);
    }

    buf resume = {0};
    meta_add_command(&context->run->meta, &resume);
    const batch_request request = {batch->path, batch->line, context->run->dir, buf_text(&resume),
                                   context->shell};
    if (batch->length == UNKNOWN || !context->run->dir || !batch_write_remedy(&request, out)) {
        buf_puts(out, "Move the objects on that line into a response file (@objects.rsp), or run the line in "
                      "PowerShell. Then resume the build. CMake overwrites an edited batch file when it "
                      "regenerates. A shorter checkout path helps only if the line then fits the limit.");
    }
    buf_puts(out, slice_ends(buf_slice(out), "\n") ? "" : "\n");
    buf_free(&resume);
    return advice_commands(context->memory, slice_from(buf_slice(out), first));
}

bool advise_on_path(cause_context *context, slice missing, buf *advice)
{
    cause *c = &context->cause;
    const char *dir = c->command_dir;
    if (!dir && context->run->dir) {
        dir = context->run->meta.cwd;
    }

    arena *memory = &context->scratch;
    const slice path = with_slashes(memory, slice_head(missing, LONGEST_PATH));
    const batch_failure batch = read_batch_failure(context, c, dir);
    const bool is_missing = path.size && !exists(memory, dir, path);

    lost_character found = is_missing ? find_on_disk(memory, dir, path) : (lost_character){0};
    if (is_missing && !found.lost && batch.length != UNKNOWN) {
        buf content = {0};
        os_read_file(batch.path, LONGEST_BATCH, &content, NULL);
        found = find_in_text(with_slashes(memory, buf_slice(&content)), path, false, "in the batch file");
        buf_free(&content);
    }
    if (is_missing && !found.lost && (batch.may_be_too_long || slice_has(path, "/"))) {
        const slice log = with_slashes(memory, context_text(context, SCOPE_LOG));
        found = find_in_text(log, path, batch.may_be_too_long, "elsewhere in the log");
    }

    const bool is_batch_line = batch.may_be_too_long && (found.lost || batch.length != UNKNOWN);
    if (is_batch_line) {
        buf_clear(advice);
    }
    const size_t start = advice->size;
    if (found.lost) {
        show_lost_character(path, found, advice);
    }
    if (is_batch_line && batch.length != UNKNOWN) {
        buf_printf(advice,
                   "The line of %s has %" PRId64
                   " characters. The limit of cmd.exe is %d, and in a longer line it can lose one.\n",
                   batch.path, batch.length, BATCH_LINE_LIMIT);
    }
    c->observed = valid_text(context->memory, slice_from(buf_slice(advice), start));

    if (is_batch_line) {
        c->commands = advise_on_batch_line(context, &batch, advice);
    } else if (batch.may_be_too_long) {
        buf_printf(advice,
                   "The step ran from a batch file. If one character of the path is missing, its line is "
                   "over cmd.exe's limit of %d characters: pass the arguments in a response file.\n",
                   BATCH_LINE_LIMIT);
    }
    return is_batch_line;
}
