/* CMake's makefiles do not echo their commands, and a step that fails at once may end before its process is
 * seen. But make names the line of the recipe that failed. */
#include "core/report/command.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/parse/readers.h"
#include "core/text/text.h"

#define STORED_KEY "recipe"

static slice read_beside(arena *memory, const char *dir, slice target_dir, const char *name)
{
    buf text = {0};
    build_folder_read(dir, arena_printf(memory, "%.*s%s", (int)target_dir.size, target_dir.data, name),
                      &text);
    return slice_of(arena_take_buf(memory, &text));
}

/* False if flags.make lacks one of the variables. */
static bool add_expanded(arena *memory, slice recipe, slice flags, buf *out)
{
    while (slice_has(recipe, "$(")) {
        buf_add(out, text_before(recipe, "$("));
        recipe = text_after(recipe, "$(");
        const char *start = arena_printf(memory, "\n%s =", arena_copy(memory, slice_split(&recipe, ')')));
        if (!slice_has(flags, start)) {
            return false;
        }
        buf_add(out, slice_trim(text_before(text_after(flags, start), "\n")));
    }
    buf_add(out, recipe);
    return true;
}

/* Empty unless that line of the target's build.make compiles or links, with one command. */
static slice read_recipe(arena *memory, const char *dir, slice target_dir, int64_t number)
{
    slice rest = read_beside(memory, dir, target_dir, "build.make");
    for (int64_t i = 1; i < number && rest.size; i++) {
        slice_split(&rest, '\n');
    }
    const slice line = slice_trim(slice_split(&rest, '\n'));

    buf out = {0};
    if (slice_has(line, " -E cmake_link_script ") && slice_has(line, "link.txt")) {
        buf_add(&out, text_before(line, "$(CMAKE_COMMAND)"));
        buf_add(&out, slice_trim(read_beside(memory, dir, target_dir, "link.txt")));
    } else if (!add_expanded(memory, line, read_beside(memory, dir, target_dir, "flags.make"), &out)) {
        buf_clear(&out);
    }

    const slice command = slice_of(arena_take_buf(memory, &out));
    return command_from_compiler(command).size && !slice_has(command, "\n") ? command : slice_of(NULL);
}

slice cmake_recipe_find(arena *memory, const char *dir, slice text, slice *step)
{
    lazy_pattern failure = {.source = "\\*\\*\\* \\[(?<dir>(?:\\w[\\w.+ -]*+/)*+(?<=\\.dir/))build\\.make:"
                                      "(?<line>\\d{1,7}): (?<step>[^\\]\\n]++)\\]"};
    slice digits = lazy_group(&failure, text, "line");
    int64_t number = 0;
    const slice command = slice_take_number(&digits, &number)
                              ? read_recipe(memory, dir, lazy_group(&failure, text, "dir"), number)
                              : slice_of(NULL);
    *step = lazy_group(&failure, text, "step");
    pattern_free(failure.compiled);
    return command;
}

void cmake_recipe_to_json(const run *r, const secret_context *secrets, cJSON *document_json)
{
    enum { SEARCHED_BYTES = 256 * 1024 };
    const char *dir = json_text(document_json, "build_dir");
    if (!dir || !r->model.failed.count) {
        return;
    }

    const log_source log = run_output(r);
    arena memory = {0};
    buf room = {0};
    buf plain = {0};
    const uint64_t start = log.size - MIN_OF(log.size, SEARCHED_BYTES);
    const slice text = text_strip(source_read(&log, start, SEARCHED_BYTES, &room), log.charset, &plain);
    slice step = {0};
    const slice command = cmake_recipe_find(&memory, dir, text, &step);
    if (command.size) {
        buf safe = {0};
        redact_text(secrets, &safe, command);
        cJSON *stored = cJSON_AddObjectToObject(document_json, STORED_KEY);
        json_add_text(stored, "step", arena_copy(&memory, step));
        json_add_text(stored, "command", arena_take_buf(&memory, &safe));
    }

    buf_free(&plain);
    buf_free(&room);
    arena_free(&memory);
}

slice cmake_recipe_of(const run *r, const char *step_name)
{
    const cJSON *stored = json_get(r->documents[DOCUMENT_REPORT].json, STORED_KEY);
    const bool is_its = step_name && slice_is(slice_of(json_text(stored, "step")), step_name);
    return slice_of(is_its ? json_text(stored, "command") : NULL);
}
