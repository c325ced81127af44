#include "core/tap/linux/handover.h"

#include "core/base/mem.h"
#include "core/tools/drivers.h"

#include <string.h>
#include <sys/resource.h>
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
    char digits[DECIMAL_ROOM];
    write_decimal(digits, (uint64_t)number);
    add(text, slice_of(digits));
    add(text, slice_of(":"));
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
    const int file = loadable_open(path);
    if (file < 0) {
        return slice_of(NULL);
    }

    const ssize_t size = pread(file, line, SHEBANG_SIZE, 0);
    close(file);
    slice text = {line, size > 0 ? (size_t)size : 0};
    return slice_take(&text, "#!") ? slice_word(&text) : slice_of(NULL);
}

/* Ninja asks this for every step, and most run the same few programs. */
static bool is_script(slice program)
{
    static const char *const builtins[] = {":", "cd", "exit", "export", "set"};
    static _Atomic uint64_t binaries[64];
    const uint64_t hash = slice_hash(program);
    if (binaries[hash % COUNT_OF(binaries)] == hash || slice_is_any(program, builtins, COUNT_OF(builtins))) {
        return false;
    }

    char room[PATH_MAX];
    char line[SHEBANG_SIZE];
    fixed_text path = {room, sizeof room, 0};
    if (!locate(program, true, &path) || access(room, X_OK) != 0) {
        return false;
    }
    if (interpreter_of(room, line).size) {
        return true;
    }
    binaries[hash % COUNT_OF(binaries)] = hash;
    return false;
}

bool handover_can_run(const char *file, bool search)
{
    char room[PATH_MAX];
    fixed_text path = {room, sizeof room, 0};
    return locate(slice_of(file), search, &path) && access(room, X_OK) == 0;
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

typedef struct {
    size_t count;
    size_t preload;
    size_t context;
    size_t total; /* zero if that would be too much, or if there is no library */
} sizes;

static sizes measure(const tap_context *context, char *const *environment)
{
    enum { LARGEST = 16 * 1024, NUMBERS = 48 };
    if (!context->library) {
        return (sizes){0};
    }

    sizes size = {
        .preload = sizeof TAP_PRELOAD + slice_of(handover_find(environment, TAP_PRELOAD)).size + 1 +
                   strlen(context->library),
        .context = sizeof TAP_VARIABLE + NUMBERS + strlen(context->run_dir),
    };
    while (environment && environment[size.count]) {
        size.count++;
    }

    const size_t total = (size.count + 3) * sizeof(char *) + size.preload + size.context;
    size.total = total <= LARGEST ? total : 0;
    return size;
}

size_t handover_size(const tap_context *context, char *const *environment)
{
    return measure(context, environment).total + 1;
}

/* With these the loader prints, or tells a library, all that it loads. With two LD_PRELOADs, it and getenv
 * choose different ones. */
static bool loader_would_show_tap(char *const *environment)
{
    static const char reporting[] =
        "LD_TRACE_LOADED_OBJECTS LD_TRACE_PRELINKING LD_DEBUG LD_AUDIT LD_PROFILE "
        "LD_SHOW_AUXV LD_DYNAMIC_WEAK";
    size_t preloads = 0;
    for (size_t i = 0; environment && environment[i]; i++) {
        if (strncmp(environment[i], "LD_", strlen("LD_")) != 0) {
            continue;
        }
        slice entry = slice_of(environment[i]);
        preloads += slice_starts(entry, TAP_PRELOAD);
        if (preloads > 1 || words_include(reporting, slice_split(&entry, '='))) {
            return true;
        }
    }
    return false;
}

static bool allows(int resource, rlim_t size)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur >= size;
}

/* The loader ignores a preload after a change of user, and complains of one that it may not run. Under
 * tighter limits, the little that the tap takes might be what the program lacks. */
static bool can_load(const char *library)
{
    enum { MEMORY = 256 * 1024 * 1024, STACK = 256 * 1024 };
    return allows(RLIMIT_AS, MEMORY) && allows(RLIMIT_DATA, MEMORY) && allows(RLIMIT_STACK, STACK) &&
           getuid() == geteuid() && getgid() == getegid() && access(library, R_OK | X_OK) == 0;
}

handover handover_environment(void *room, const tap_context *context, char *const *environment)
{
    const sizes size = measure(context, environment);
    if (size.total == 0 || handover_find(environment, TAP_VARIABLE) || loader_would_show_tap(environment) ||
        !can_load(context->library)) {
        return (handover){0};
    }

    char **variables = room;
    const char *theirs = handover_find(environment, TAP_PRELOAD);
    fixed_text preload = {(char *)(variables + size.count + 3), size.preload, 0};
    add(&preload, slice_of(TAP_PRELOAD));
    if (theirs) {
        add(&preload, slice_of(theirs));
        add(&preload, slice_of(":"));
    }
    add(&preload, slice_of(context->library));

    fixed_text variable = {preload.data + size.preload, size.context, 0};
    add(&variable, slice_of(TAP_VARIABLE));
    add_field(&variable, context->ninja_pid);
    add_field(&variable, context->serial);
    add(&variable, slice_of(context->run_dir));

    size_t count = 0;
    for (; count < size.count; count++) {
        variables[count] =
            slice_starts(slice_of(environment[count]), TAP_PRELOAD) ? preload.data : environment[count];
    }
    if (!theirs) {
        variables[count++] = preload.data;
    }
    variables[count++] = variable.data;
    variables[count] = NULL;
    return (handover){variables, preload.data, variable.data};
}
