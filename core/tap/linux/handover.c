#include "core/tap/linux/handover.h"

#include "core/tap/drivers.h"
#include "core/tap/linux/loadable.h"
#include "core/util/mem.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INTERPRETERS = 4, SHEBANG_SIZE = 256 };

typedef struct {
    char *data;
    size_t capacity;
    size_t size; /* the capacity once it has overflowed */
} fixed_text;

static bool add(fixed_text *text, slice more)
{
    if (more.size >= text->capacity - text->size) {
        text->size = text->capacity;
        return false;
    }
    memcpy(text->data + text->size, more.data, more.size);
    text->size += more.size;
    text->data[text->size] = '\0';
    return true;
}

static void add_field(fixed_text *text, int64_t number)
{
    char digits[24];
    size_t start = sizeof digits - 1;
    digits[start] = ':';
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    add(text, (slice){digits + start, sizeof digits - start});
}

char *handover_find(char *const *environment, const char *name)
{
    for (size_t i = 0; environment && environment[i]; i++) {
        if (strncmp(environment[i], name, strlen(name)) == 0) {
            return environment[i] + strlen(name);
        }
    }
    return NULL;
}

static bool locate(slice file, bool search, fixed_text *path)
{
    if (!search || slice_has(file, "/")) {
        return add(path, file);
    }
    const char *variable = handover_find(environ, "PATH=");
    for (slice dirs = slice_of(variable ? variable : "/bin:/usr/bin"); dirs.size;) {
        const slice dir = slice_split(&dirs, ':');
        path->size = 0;
        add(path, dir.size ? dir : slice_of("."));
        add(path, slice_of("/"));
        if (add(path, file) && access(path->data, X_OK) == 0) {
            return true;
        }
    }
    return false;
}

/* The program on a script's "#!" line, read into `line`; empty for any other file. */
static slice interpreter_of(const char *path, char line[SHEBANG_SIZE])
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return slice_of(NULL);
    }
    const ssize_t size = pread(file, line, SHEBANG_SIZE, 0);
    close(file);
    slice text = {line, size > 0 ? (size_t)size : 0};
    return slice_take(&text, "#!") ? slice_word(&text) : slice_of(NULL);
}

static bool is_script(slice program)
{
    char room[PATH_MAX];
    char line[SHEBANG_SIZE];
    fixed_text path = {room, sizeof room, 0};
    return locate(program, true, &path) && interpreter_of(room, line).size > 0;
}

/* A link may give a driver another name. */
static bool names_driver(const char *path)
{
    char target[SHEBANG_SIZE * 2];
    if (driver_is_known(slice_of(path))) {
        return true;
    }
    const ssize_t size = readlink(path, target, sizeof target);
    return size > 0 && driver_is_known((slice){target, (size_t)size});
}

bool handover_suits(const char *file, bool search, const char *const *argv)
{
    char room[PATH_MAX];
    char line[SHEBANG_SIZE];
    fixed_text path = {room, sizeof room, 0};
    if (!file || !argv || driver_configures(slice_of(file), argv) || !locate(slice_of(file), search, &path)) {
        return false;
    }
    for (int depth = 0; depth < MAX_INTERPRETERS; depth++) {
        const slice interpreter = interpreter_of(room, line);
        if (interpreter.size == 0) {
            return names_driver(room) && loadable_into(room);
        }
        path.size = 0;
        add(&path, interpreter);
    }
    return false;
}

bool handover_suits_command(const char *command)
{
    return command && driver_in_command(slice_of(command), is_script);
}

char *const *handover_environment(handover *room, const tap_context *context, char *const *environment)
{
    const char *theirs = handover_find(environment, TAP_PRELOAD);
    fixed_text preload = {room->preload, sizeof room->preload, 0};
    add(&preload, slice_of(TAP_PRELOAD));
    if (theirs) {
        add(&preload, slice_of(theirs));
        add(&preload, slice_of(":"));
    }
    fixed_text variable = {room->context, sizeof room->context, 0};
    add(&variable, slice_of(TAP_VARIABLE));
    add_field(&variable, context->ninja_pid);
    add_field(&variable, context->serial);
    if (!add(&preload, slice_of(context->library)) || !add(&variable, slice_of(context->run_dir)) ||
        handover_find(environment, TAP_VARIABLE) || access(context->library, R_OK) != 0) {
        return NULL;
    }
    size_t count = 0;
    for (; environment && environment[count]; count++) {
        if (count + 3 >= COUNT_OF(room->variables)) {
            return NULL;
        }
        const bool is_preload = slice_starts(slice_of(environment[count]), TAP_PRELOAD);
        room->variables[count] = is_preload ? room->preload : environment[count];
    }
    if (!theirs) {
        room->variables[count++] = room->preload;
    }
    room->variables[count++] = room->context;
    room->variables[count] = NULL;
    return room->variables;
}
