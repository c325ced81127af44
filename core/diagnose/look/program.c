/* Why a program did not start: it is in a folder that PATH lacks, has another name, or cannot be run. */
#include "core/base/path.h"
#include "core/diagnose/look/build_files.h"
#include "core/diagnose/look/program_search.h"
#include "core/diagnose/look/spelling.h"
#include "core/diagnose/rules.h"
#include "core/tools/command_line.h"

enum { FIRST_LINE_BYTES = 256, LONGEST_SEARCHED = 8192 };

/* NULL unless the file starts with "#!". */
static const char *read_first_line(const look *l, const char *path)
{
    buf head = {0};
    if (!os_is_remote(path)) {
        os_read_part(path, 0, FIRST_LINE_BYTES, &head);
    }
    slice rest = buf_slice(&head);
    const char *line = slice_take(&rest, "#!") ? arena_copy(l->memory, slice_split(&rest, '\n')) : NULL;
    buf_free(&head);
    return line;
}

/* env names only the interpreter, but the script is in a command, or in make's echo of one. */
static const char *find_script_with_crlf(const look *l)
{
    buf text = {0};
    buf_printf(&text, "%s\n%s\n", slice_of(l->cause->command).data, l->cause->context);
    meta_add_command(&l->run->meta, &text);
    const char *const *words = command_split(l->memory, slice_head(buf_slice(&text), LONGEST_SEARCHED));
    buf_free(&text);

    const char *dir = build_files_dir(l);
    for (; *words; words++) {
        if (strchr(*words, '/') &&
            slice_ends(slice_of(read_first_line(l, join_path(l->memory, dir, *words))), "\r")) {
            return *words;
        }
    }
    return NULL;
}

/* Beyond what the knowledge files call a missing program: one that may exist, or that the line does not name.
 */
static const char *program_of(const look *l)
{
    static lazy_pattern unrunnable = {.source =
                                          "(?:sh|: (?:line )?\\d+|make(?:\\[\\d+\\])?|execvp|env): "
                                          "'?(?<name>[^\\s:']+)'?: (?:Permission denied$|"
                                          "cannot execute: required file not found|[^:]+: bad interpreter)"};
    static lazy_pattern of_python = {.source = "\\[Errno (?:2|13)\\] [^:]+: b?'(?<name>[^']+)'"};
    static lazy_pattern of_env = {.source = "env: \\W*\\w+(?:\\\\r|\\r)|^: No such file|env: use -\\[v\\]S"};
    const cause *c = l->cause;
    if (l->run->keeper.start_error[0]) {
        return diagnose_missing_shell(slice_of(l->run->meta.argv[0])) ? NULL : l->run->meta.argv[0];
    }
    if (lazy_find(&of_env, slice_of(c->evidence), NULL)) {
        return find_script_with_crlf(l);
    }
    if (c->missing) {
        return slice_is(slice_of(c->missing_kind), "program") ? c->missing : NULL;
    }

    buf line = {0};
    rules_add_plain(&line, slice_of(c->evidence));
    slice name = lazy_group(&unrunnable, buf_slice(&line), "name");
    if (!name.size && slice_has(slice_of(c->chain), "_execute_child")) {
        name = lazy_group(&of_python, buf_slice(&line), "name");
    }
    if (!name.size && slice_has(buf_slice(&line), "CreateProcess")) {
        name = slice_of(command_split(l->memory, slice_of(c->command))[0]);
    }

    const char *program = name.size ? arena_copy(l->memory, name) : NULL;
    buf_free(&line);
    return program;
}

static const char *shown(const look *l, const char *text)
{
    return printable_name(l, slice_of(text));
}

static void add_command(look *l, const char *start, const char *path)
{
    buf_printf(&l->advice, "  %s", start);
    shell_add_word(&l->advice, l->shell, slice_of(shown(l, path)));
    buf_putc(&l->advice, '\n');
}

static void add_to_path(look *l, const char *dir)
{
    const char *folder = shown(l, dir);
    if (l->shell == SHELL_POSIX) {
        buf_puts(&l->advice, "  export PATH=");
        shell_add_word(&l->advice, l->shell, slice_of(folder));
        buf_puts(&l->advice, ":\"$PATH\"\n");
    } else if (l->shell == SHELL_POWERSHELL) {
        buf_puts(&l->advice, "  ");
        shell_add_set(&l->advice, l->shell, "PATH",
                      arena_printf(l->memory, "%s%c", folder, os_is_windows() ? ';' : ':'));
        buf_puts(&l->advice, " + $env:PATH\n");
    } else if (!strpbrk(folder, "\"%")) {
        buf_printf(&l->advice, "  set \"PATH=%s;%%PATH%%\"\n", folder);
    }
}

static void advise_on_place(look *l, const char *name, program_place place)
{
    const char *dir = parent_path(l->memory, place.path);
    look_add_fact(l, "program-elsewhere");
    l->settles = true;
    look_state(l, "%s is in %s, which is not on PATH. ", shown(l, name), shown(l, dir));

    /* Only cmd.exe keeps what a batch file sets. */
    const bool is_batch = slice_ends(slice_of(place.setup), ".bat");
    if (place.setup && l->shell == (is_batch ? SHELL_CMD : SHELL_POSIX)) {
        buf_puts(&l->advice, "Set it up, and build again:\n");
        add_command(l, is_batch ? "call " : ". ", place.setup);
    } else if (place.setup) {
        buf_printf(&l->advice, "Build in a shell that has run %s.\n", shown(l, place.setup));
    } else {
        buf_puts(&l->advice, "Add it, and build again:\n");
        add_to_path(l, dir);
    }
}

static void advise_on_interpreter(program_search *s, const char *path, const char *first_line)
{
    look *l = s->look;
    const char *const *words = command_split(l->memory, slice_of(first_line));
    const bool uses_env = slice_is(path_base(slice_of(words[0])), "env") && words[1] && words[1][0] != '-';
    const char *interpreter = words[uses_env];
    if (!interpreter || program_find(s, interpreter)) {
        return;
    }

    l->reason = arena_printf(l->memory, "The interpreter of %s is missing: %s",
                             printable_name(l, path_base(slice_of(path))), shown(l, interpreter));
    l->settles = true;
    look_state(l, "%s exists, but its first line names %s, which does not. ", shown(l, path),
               shown(l, interpreter));

    const slice base = path_base(slice_of(interpreter));
    const char *other = program_find(s, base.data);
    if (!other) {
        other = program_find_near(s, NULL, base).name;
    }
    if (other) {
        buf_printf(&l->advice, "Name %s there, or install it.\n", shown(l, other));
    } else {
        buf_puts(&l->advice, "Install it, or correct that line.\n");
    }
}

static void advise_on_file(program_search *s, const char *found)
{
    look *l = s->look;
    char *full = os_full_path(found);
    const char *path = arena_strdup(l->memory, full);
    const char *name = printable_name(l, path_base(slice_of(found)));
    const char *first_line = read_first_line(l, path);
    free(full);

    /* A shell also says "Permission denied" of a file that it cannot write. */
    const bool is_program =
        first_line || disk_machine(path) != MACHINE_UNKNOWN || l->run->keeper.start_error[0];
    if (!program_is_runnable(path) && is_program) {
        l->reason = arena_printf(l->memory, "%s is not executable", name);
        l->settles = true;
        buf_printf(&l->advice, "%s exists, but is not marked as executable:\n", name);
        add_command(l, "chmod +x ", path);
    } else if (slice_ends(slice_of(first_line), "\r")) {
        l->reason = arena_printf(l->memory, "%s has Windows line ends (CRLF)", name);
        l->settles = true;
        buf_printf(&l->advice,
                   "The first line of %s ends in CRLF, so its interpreter is not found. Convert it:\n", name);
        add_command(l, "sed -i 's/\\r$//' ", path);
    } else if (first_line) {
        advise_on_interpreter(s, path, first_line);
    }
}

static void advise_on_near_name(program_search *s, const char *program)
{
    static const char *const openings[] = {
        [PROGRAM_OTHER_ENDING] = "A program of that name has another ending here",
        [PROGRAM_OTHER_VERSION] = "Another version is installed",
        [PROGRAM_TYPO] = "The nearest real program is",
    };
    look *l = s->look;
    const slice folder = path_folder(slice_of(program));
    const char *dir =
        folder.size ? join_path(l->memory, s->machine.cwd, arena_copy(l->memory, folder)) : NULL;
    const near_program found = program_find_near(s, dir, path_base(slice_of(program)));
    if (!found.name) {
        return;
    }

    const char *right = arena_printf(l->memory, "%.*s%s", (int)folder.size, folder.data, found.name);
    look_add_fact(l, "near-program");
    look_state(l, "%s%s %s", openings[found.relation], found.relation == PROGRAM_TYPO ? "" : ", named",
               shown(l, right));
    spelling_end_with_command(l, slice_of(program), slice_of(right));

    /* The build may really need the version that it names. */
    l->settles = found.relation != PROGRAM_OTHER_VERSION;
}

/* False if no folder has a program of this very name. */
static bool advise_on_other_folder(program_search *s, const char *program)
{
    look *l = s->look;
    const char *name = path_base(slice_of(program)).data;
    if (name != program) {
        const char *path = path_is_absolute(slice_of(program)) ? program_find(s, name) : NULL;
        if (path) {
            look_add_fact(l, "program-elsewhere");
            look_state(l, "%s does not exist, but PATH has %s", shown(l, program), shown(l, path));
            spelling_end_with_command(l, slice_of(program), slice_of(path));
        }
        return path != NULL;
    }

    const char *here = arena_printf(l->memory, ".%c%s", os_is_windows() ? '\\' : '/', name);
    if (program_find(s, here) && program_is_runnable(program_find(s, here))) {
        look_add_fact(l, "program-elsewhere");
        l->settles = true;
        look_state(l, "%s is in the folder where the command ran, which is not on PATH. ", shown(l, name));
        buf_printf(&l->advice, "Write %s", shown(l, here));
        spelling_end_with_command(l, slice_of(name), slice_of(here));
        return true;
    }

    const program_place place = program_find_elsewhere(s, name);
    if (place.path) {
        advise_on_place(l, name, place);
    }
    return place.path != NULL;
}

static void take(look *l)
{
    const char *program = program_of(l);
    if (!program || !path_base(slice_of(program)).size) {
        return;
    }

    program_search s;
    program_search_start(&s, l, l->run);
    const tool_facts found = disk_find_program(&s.machine, program);
    if (found.path && !os_is_windows()) {
        advise_on_file(&s, found.path);
    } else if (found.path) {
        /* Only a shell looks for a batch file by its bare name. */
        if (!slice_ends_folded(slice_of(found.path), slice_of(".exe")) &&
            !slice_ends(slice_of(found.path), program)) {
            advise_on_near_name(&s, program);
        }
    } else if (found.found == FACT_NO && !advise_on_other_folder(&s, program)) {
        advise_on_near_name(&s, program);
    }

    const bool is_on_path =
        found.path && !path_folder(slice_of(program)).size && program_is_runnable(found.path);
    if (is_on_path && l->cause->missing && !l->advice.size) {
        look_state(l, "The PATH that the build started with has %s. ", shown(l, found.path));
        buf_puts(&l->advice,
                 "So check first whether the step has a PATH of its own, or runs in a container.\n");
    }
    program_search_free(&s);
}

const look_kind program_look = {NULL, "program-elsewhere near-program", LOOK_FIRST, take};
