/* Whether the error is about a product that another compiler or setup left in the build folder. */
#include "core/diagnose/look/changes.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/text/pattern.h"

enum { MOST_PRODUCTS = 16 };

/* Errors that two compilers, targets or sets of flags cause between them. */
static lazy_pattern mismatch = {
    .source =
        "incompatible|wrong format|format not recognized|recompile with -fPI|bytecode stream|LTO version|"
        "different version of|created (?:by|with) a (?:different|newer|older)|(?:PCH|precompiled header) "
        "file|"
        "\\b(?:LNK1112|LNK2038|LNK4272|C1853|C1047|C1900)\\b|machine type .* conflicts|"
        "undefined (?:reference to|symbol:) .?_*(?:[atm]san_|ubsan_|gcov_|llvm_gc)"};

/* In milliseconds; zero if there is no such file. */
static int64_t written_at(const char *path)
{
    os_file_info info;
    return path && os_stat(path, &info) && !info.is_dir ? info.mtime_ns / 1000000 : 0;
}

/* Of an object in the step's command that this run has made. */
static machine new_objects_machine(change_search *s)
{
    for (const char *const *word = s->argv; *word && !look_is_late(s->look); word++) {
        const char *path = is_object_file(slice_of(*word)) ? step_path(s, s->dir, slice_of(*word)) : NULL;
        if (written_at(path) >= s->look->run->meta.started_wall_ms) {
            return disk_machine(path);
        }
    }
    return MACHINE_UNKNOWN;
}

static bool explain_product(change_search *s, slice name)
{
    look *l = s->look;
    const char *path = step_path(s, s->dir, name);
    const int64_t written_ms = written_at(path);
    if (!written_ms || written_ms >= l->run->meta.started_wall_ms || path_is_absolute(name)) {
        return false;
    }

    run *maker = earlier_run_at(s, written_ms);
    const bool tracks_flags = s->manifest || slice_has(name, "CMakeFiles");
    const char *change = maker ? changed_compiler_setup(s, maker, tracks_flags) : NULL;
    const machine old = disk_machine(path);
    const machine wanted = new_objects_machine(s);
    const bool is_other_machine = old != MACHINE_UNKNOWN && wanted != MACHINE_UNKNOWN && old != wanted &&
                                  (maker || !path_folder(name).size);
    if (change) {
        look_state(l, "%s dates from run %s, and this build did not make it again. Since then, %s.\n",
                   short_text_of(s, name), maker->meta.id, change);
    } else if (is_other_machine) {
        look_state(l, "%s is an older object for %s, and this build makes objects for %s.\n",
                   short_text_of(s, name), machine_name(old), machine_name(wanted));
    }
    if (change || is_other_machine) {
        buf_puts(&l->advice, "Have it made again: delete the old objects, or build from clean.\n");
    }
    run_close(maker);
    return change || is_other_machine;
}

void stale_build_find(change_search *s)
{
    static lazy_pattern product = {.source = "(?:[A-Za-z]:)?[\\w.+/\\\\-]+\\.(?:o|obj|a|lib|gch|pch|mod)\\b"};
    const cause *c = s->look->cause;
    if (!lazy_find(&mismatch, slice_of(c->evidence), NULL)) {
        return;
    }

    /* ld names the object on the line before an undefined reference. */
    slice rest = slice_of(c->missing ? c->context : c->evidence);
    pattern_match match;
    for (size_t tried = 0; tried < MOST_PRODUCTS && lazy_find(&product, rest, &match); tried++) {
        const slice line_start = slice_from(rest, slice_find_last(slice_head(rest, match.start), '\n') + 1);
        const bool is_in_command = c->command && slice_starts(line_start, c->command);
        if (!is_in_command && explain_product(s, slice_from(slice_head(rest, match.end), match.start))) {
            look_add_fact(s->look, "stale-build");
            return;
        }
        rest = slice_from(rest, match.end);
    }
}
