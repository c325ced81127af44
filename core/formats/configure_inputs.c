#include "core/formats/configure_inputs.h"

#include "core/base/path.h"
#include "core/platform/platform.h"

/* A manifest may be huge, and has the list near its end. */
enum { LAST_BYTES = 4 * 1024 * 1024 };

static slice after(slice text, const char *start)
{
    text = slice_from(text, slice_find(text, slice_of(start)));
    return slice_from(text, strlen(start));
}

static void add_ninja_names(slice rest, buf *names)
{
    slice line = slice_trim(slice_split(&rest, '\n'));
    slice_take(&line, "| ");
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] == ' ') {
            buf_putc(names, '\n');
        } else {
            i += line.data[i] == '$' && i + 1 < line.size;
            buf_putc(names, line.data[i]);
        }
    }
    buf_puts(names, line.size ? "\n" : "");
}

static void add_quoted_names(slice rest, buf *names)
{
    slice_split(&rest, '\n');
    for (slice line = slice_trim(slice_split(&rest, '\n')); slice_take(&line, "\"");
         line = slice_trim(slice_split(&rest, '\n'))) {
        buf_add(names, slice_split(&line, '"'));
        buf_putc(names, '\n');
    }
}

void configure_inputs_parse(slice text, buf *names)
{
    add_ninja_names(after(text, ": RERUN_CMAKE "), names);
    add_ninja_names(after(text, ": REGENERATE_BUILD "), names);
    add_quoted_names(after(text, "set(CMAKE_MAKEFILE_DEPENDS"), names);
}

static void read_end(const char *dir, const char *name, buf *text)
{
    char *path = path_join(dir, name);
    os_file_info info;
    buf_clear(text);
    if (!os_is_remote(path) && os_stat(path, &info)) {
        os_read_part(path, info.size - MIN_OF(info.size, LAST_BYTES), MIN_OF(info.size, LAST_BYTES), text);
    }
    free(path);
}

void configure_inputs_read(const char *dir, buf *names)
{
    static const char *const lists[] = {"build.ninja", "CMakeFiles/common.ninja",
                                        "CMakeFiles/Makefile.cmake"};
    buf text = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        read_end(dir, lists[i], &text);
        configure_inputs_parse(buf_slice(&text), names);
    }

    /* Visual Studio's is a plain list, with only the files of the top folder. */
    read_end(dir, "CMakeFiles/generate.stamp.depend", &text);
    for (slice rest = buf_slice(&text); rest.size;) {
        const slice line = slice_trim(slice_split(&rest, '\n'));
        if (line.size && !slice_starts(line, "#")) {
            buf_add(names, line);
            buf_putc(names, '\n');
        }
    }
    buf_free(&text);
}
