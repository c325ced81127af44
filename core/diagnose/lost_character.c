/* A path that is "missing" may be a real one that has lost a character, as happens in an overlong line of a
 * batch file. */
#include "core/diagnose/describe.h"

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
} loss;

/* NULL for a path that could reach the network. */
static char *local_path(const char *dir, slice name)
{
    buf text = {0};
    path_add_with_slashes(&text, name);
    char *path = dir ? path_join(dir, buf_text(&text)) : mem_strdup(buf_text(&text));
    buf_clear(&text);
    path_add_with_slashes(&text, slice_of(path));
    free(path);
    if (slice_starts(buf_slice(&text), "//") || slice_starts(buf_slice(&text), "/?") ||
        os_is_remote(buf_text(&text))) {
        buf_free(&text);
        return NULL;
    }
    return buf_release(&text);
}

static bool exists(const char *dir, slice name)
{
    os_file_info info;
    char *path = local_path(dir, name);
    const bool found = path && os_stat(path, &info);
    free(path);
    return found;
}

static bool exists_with(const char *dir, slice path, size_t at, char c)
{
    buf whole = {0};
    buf_add(&whole, slice_head(path, at));
    buf_putc(&whole, c);
    buf_add(&whole, slice_from(path, at));
    const bool found = exists(dir, buf_slice(&whole));
    buf_free(&whole);
    return found;
}

/* Looks among the neighbours of the first part of the path that does not exist. */
static loss find_on_disk(const char *dir, slice path)
{
    size_t start = 0;
    slice part = {0};
    for (slice rest = path; rest.size;) {
        start = path.size - rest.size;
        part = slice_split(&rest, '/');
        if (part.size && !exists(dir, slice_head(path, start + part.size + 1))) {
            break;
        }
    }
    char *parent = local_path(dir, start ? slice_head(path, start) : slice_of("."));
    os_name_list names = parent ? os_list_dir(parent) : (os_name_list){0};
    loss found = {.where = "on disk"};
    for (size_t i = 0; i < names.count && !found.lost; i++) {
        const slice name = slice_of(names.items[i]);
        size_t same = 0;
        while (same < MIN_OF(name.size, part.size) && name.data[same] == part.data[same]) {
            same++;
        }
        const char c = (char)(same < name.size ? name.data[same] : '/');
        const bool fits = c == '/' || slice_equal(slice_from(name, same + 1), slice_from(part, same));
        if (fits && same < part.size + (c != '/') && exists_with(dir, path, start + same, c)) {
            found = (loss){start + same, c, found.where};
        }
    }
    os_name_list_free(&names);
    free(parent);
    return found;
}

static size_t common_start(slice a, slice b)
{
    size_t same = 0;
    while (same < MIN_OF(a.size, b.size) && a.data[same] == b.data[same]) {
        same++;
    }
    return same;
}

/* Finds a word of the text that has one more character than the path, and else agrees with it: wholly, or
 * with `in_part` at least into the next folder. */
static loss find_in_text(slice text, slice path, bool in_part, const char *where)
{
    enum { ANCHOR = 3, AGREEMENT = 10 };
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
                agreed.size == after.size && after.size && (from == 0 || same + after.size >= AGREEMENT);
            const bool is_enough = in_part && agreed.size >= AGREEMENT && slice_has(agreed, "/");
            if (same < word.size && word.data[same] >= ' ' && word.data[same] < 0x7f &&
                (is_whole || is_enough)) {
                return (loss){from + same, word.data[same], where};
            }
        }
    }
    return (loss){0};
}

static void show_loss(slice path, loss found, buf *out)
{
    size_t from = found.at - MIN_OF(found.at, SHOWN_AROUND);
    while (from > 0 && ((uint8_t)path.data[from] & 0xc0) == 0x80) {
        from--;
    }
    const slice left = slice_from(slice_head(path, found.at), from);
    const slice right = slice_head(slice_from(path, found.at), SHOWN_AROUND);
    const char *lead = from ? "..." : "";
    const char *trail = found.at + right.size < path.size ? "..." : "";
    buf_printf(out, "The path is one character away from one %s: it lacks '%c'.\n", found.where, found.lost);
    buf_printf(out, "  missing: %s%.*s%.*s%s\n", lead, (int)left.size, left.data, (int)right.size, right.data,
               trail);
    buf_printf(out, "  real:    %s%.*s%c%.*s%s\n", lead, (int)left.size, left.data, found.lost,
               (int)right.size, right.data, trail);
    buf_printf(out, "           %*s^\n", (int)strlen(lead) + text_width(left), "");
}

typedef struct {
    bool has_failed;
    int64_t line;
    int64_t length; /* UNKNOWN if the file is not at hand */
    char *path;
} batch_failure;

static batch_failure read_batch_failure(const scene *s, const cause *c, const char *dir)
{
    batch_failure batch = {.length = UNKNOWN};
    pattern *failure = pattern_new(slice_of("Batch file failed at line (?<line>\\d+)"), NULL);
    pattern *script = pattern_new(slice_of("(?i)\"(?<path>[^\"]+\\.bat)\"|(?<path>[^ \"]+\\.bat)\\b"), NULL);
    const slice near = buf_slice(&s->texts[SCOPE_NEAR]);
    const slice command = slice_of(c->command);
    if (pattern_find(failure, near, 0, NULL)) {
        slice digits = pattern_group(failure, near, "line");
        batch.has_failed = slice_take_number(&digits, &batch.line);
    }
    if (pattern_find(script, command, 0, NULL)) {
        batch.has_failed = true;
        batch.path = local_path(dir, pattern_group(script, command, "path"));
    }
    os_file_info info;
    if (batch.path && os_stat(batch.path, &info) && !info.is_stream && !info.is_dir) {
        batch.length = batch_line_length(batch.path, batch.line);
    }
    pattern_free(failure);
    pattern_free(script);
    return batch;
}

/* Returns its commands, or NULL. */
static const char *add_remedy(const scene *s, const batch_failure *batch, buf *out)
{
    const size_t first = out->size;
    buf resume = {0};
    meta_add_command(&s->run->meta, &resume);
    const batch_request request = {batch->path, batch->line, s->run->dir, buf_text(&resume), s->shell};
    if (batch->length != UNKNOWN) {
        buf_printf(out,
                   "The line of %s has %" PRId64
                   " characters, and cmd.exe takes %d: past that it can drop one.\n",
                   batch->path, batch->length, BATCH_LINE_LIMIT);
    } else {
        buf_printf(
            out,
            "That happens when a batch file's line is longer than cmd.exe's limit of %d characters. This is "
            "an inference: the batch file is not at hand to measure.\n",
            BATCH_LINE_LIMIT);
    }
    if (batch->length == UNKNOWN || !s->run->dir || !batch_write_remedy(&request, out)) {
        buf_puts(out, "Move that line's objects into a response file (@objects.rsp), or run the line outside "
                      "cmd.exe, in "
                      "PowerShell, and then resume the build. Regenerating with CMake undoes an edit of the "
                      "batch file. A "
                      "shorter checkout path helps only if it brings the line under the limit.");
    }
    buf_puts(out, slice_ends(buf_slice(out), "\n") ? "" : "\n");
    buf_free(&resume);
    return advice_commands(s->memory, slice_from(buf_slice(out), first));
}

bool advise_on_path(scene *s, cause *c, buf *advice)
{
    buf path = {0};
    buf text = {0};
    path_add_with_slashes(&path, slice_head(scene_capture(s, "path"), LONGEST_PATH));
    const char *dir = c->command_dir ? c->command_dir : s->run->dir ? s->run->meta.cwd : NULL;
    const batch_failure batch = read_batch_failure(s, c, dir);
    const bool may_be_long = batch.has_failed && (batch.length == UNKNOWN || batch.length > BATCH_LINE_LIMIT);
    const bool is_missing = path.size && !exists(dir, buf_slice(&path));
    loss found = is_missing ? find_on_disk(dir, buf_slice(&path)) : (loss){0};
    if (is_missing && !found.lost && batch.length != UNKNOWN) {
        buf content = {0};
        os_read_file(batch.path, LONGEST_BATCH, &content, NULL);
        path_add_with_slashes(&text, buf_slice(&content));
        found = find_in_text(buf_slice(&text), buf_slice(&path), false, "in the batch file");
        buf_free(&content);
    }
    if (is_missing && !found.lost && (may_be_long || slice_has(buf_slice(&path), "/"))) {
        buf_clear(&text);
        path_add_with_slashes(&text, buf_slice(&s->texts[SCOPE_LOG]));
        found = find_in_text(buf_slice(&text), buf_slice(&path), may_be_long, "elsewhere in the log");
    }
    const bool is_batch_line = may_be_long && (found.lost || batch.length != UNKNOWN);
    buf_set_size(advice, is_batch_line ? 0 : advice->size);
    if (found.lost) {
        show_loss(buf_slice(&path), found, advice);
    }
    if (is_batch_line) {
        c->commands = add_remedy(s, &batch, advice);
    } else if (may_be_long) {
        buf_printf(
            advice,
            "The step ran from a batch file. If the path is misspelt by one character, its line is over "
            "cmd.exe's limit of %d characters: pass the arguments in a response file.\n",
            BATCH_LINE_LIMIT);
    }
    free(batch.path);
    buf_free(&path);
    buf_free(&text);
    return is_batch_line;
}
