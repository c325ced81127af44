/* Where a missing library is, or what there is in its place. */
#include "core/base/path.h"
#include "core/diagnose/look/fixes.h"
#include "core/diagnose/look/spelling.h"
#include "core/diagnose/owner.h"

enum { MOST_JUDGED = 200, SHORTEST_OWN_TYPO = 3, SHORTEST_SYSTEM_TYPO = 5 };

/* What a file is to the missing name, the most useful first. */
typedef enum {
    MATCH_USABLE,
    MATCH_DANGLING,
    MATCH_VERSIONED,
    MATCH_SHARED_ONLY,
    MATCH_DLL,
    MATCH_OTHER_MACHINE,
    MATCH_OTHER_SPELLING, /* of the same name: its case, its "lib" or its ending */
    MATCH_NEAR,
    MATCH_NONE,
} library_match;

typedef struct {
    failed_step step;
    slice name; /* as the linker printed it */
    slice stem;
    bool is_file; /* the name is a file's, and not what follows -l */
    bool is_static;
    bool is_known;        /* as a package's, so it is no typo */
    path_vector given;    /* by the command and the environment */
    path_vector searched; /* also the linker's own */
    found_files files;
} library_search;

static bool is_linkable_name(const library_search *s, slice name)
{
    if (s->step.is_msvc_style) {
        return has_extension(name, "lib");
    }
    return has_extension(name, s->step.is_for_windows ? "a lib" : "a so");
}

/* A name with a version, such as png16 for png or boost_python311 for boost_python. */
static bool has_suffix_only(slice stem, slice wanted)
{
    const slice suffix = slice_from(stem, wanted.size);
    return slice_equal_folded(slice_head(stem, wanted.size), wanted) && suffix.size &&
           (strspn(suffix.data, "0123456789.-_") >= suffix.size ||
            words_include("d _d _static -static static", suffix));
}

static library_match match_name(const library_search *s, slice name)
{
    const bool is_versioned = slice_has(name, ".so.");
    if (!is_versioned && !has_extension(name, "a so lib dll")) {
        return MATCH_NONE;
    }

    const slice stem = library_stem(name);
    const bool has_prefix = slice_starts(name, "lib") || has_extension(name, "lib dll");
    const bool is_same_stem = is_same_file_name(stem, s->stem) && has_prefix;
    if (s->is_file ? is_same_file_name(name, path_base(s->name))
                   : is_same_stem && is_linkable_name(s, name)) {
        return s->is_static && has_extension(name, "so") ? MATCH_SHARED_ONLY : MATCH_USABLE;
    }
    if (is_same_stem && is_versioned && !s->step.is_for_windows) {
        return MATCH_VERSIONED;
    }
    if (is_same_stem && has_extension(name, "dll") && s->step.is_for_windows) {
        return MATCH_DLL;
    }
    if (!is_linkable_name(s, name)) {
        return MATCH_NONE;
    }

    slice bare = stem;
    slice_take(&bare, "lib");
    slice wanted = library_stem(s->stem);
    slice_take(&wanted, "lib");
    if (slice_equal_folded(bare, wanted)) {
        return MATCH_OTHER_SPELLING;
    }
    const bool is_near = has_suffix_only(bare, wanted) || has_suffix_only(wanted, bare) ||
                         (!s->is_known && spelling_distance(bare, wanted) <= 1);
    return is_near && wanted.size >= SHORTEST_OWN_TYPO ? MATCH_NEAR : MATCH_NONE;
}

static bool wants(void *context, slice name)
{
    return match_name(context, name) != MATCH_NONE || slice_is(name, "build.make");
}

static bool is_searched(const library_search *s, const char *path)
{
    return paths_include(&s->searched, path_parent(s->step.memory, path));
}

static library_match judge(library_search *s, const found_file *file, binary_info *info)
{
    failed_step *step = &s->step;
    const library_match match = match_name(s, path_base(slice_of(file->path)));
    const char *real = match == MATCH_NONE ? NULL : search_resolve(&step->search, NULL, file->path);
    if (!real) {
        return MATCH_NONE;
    }
    if (os_look(real).kind != OS_PLAIN_FILE) {
        return match == MATCH_USABLE && os_look(real).kind == OS_ABSENT ? MATCH_DANGLING : MATCH_NONE;
    }

    *info = binary_read(real, NULL);
    if (!step_can_link(step, info)) {
        return match == MATCH_USABLE ? MATCH_OTHER_MACHINE : MATCH_NONE;
    }

    const bool is_own = file->place == PLACE_PROJECT;
    const bool is_at_hand = is_own || is_searched(s, file->path);
    const bool is_too_short = match == MATCH_NEAR && !is_own && s->stem.size < SHORTEST_SYSTEM_TYPO;
    /* A program's private copy of a shared library is no sign of its development files. */
    const bool is_private = match != MATCH_USABLE && !is_at_hand &&
                            (match >= MATCH_OTHER_SPELLING || file->place >= PLACE_SYSTEM);
    return is_too_short || is_private ? MATCH_NONE : match;
}

static void report_usable(library_search *s, const found_file *file)
{
    failed_step *step = &s->step;
    const char *dir = path_parent(step->memory, file->path);
    const char *name = path_base(slice_of(file->path)).data;
    const bool has_folder = path_folder(s->name).size > 0;
    const bool is_toolchain = owner_of(step->look->run, slice_of(file->path)) == OWNER_TOOLCHAIN;
    look_add_fact(step->look, "library-elsewhere");
    step->look->settles =
        file->place != PLACE_OTHER && !is_toolchain && !path_has_folder(slice_of(dir), "stubs");

    if (has_folder ||
        (s->is_file && !step->is_msvc_style && !slice_has(slice_of(step->look->cause->evidence), "-l:"))) {
        look_state(step->look, "%s is in %s. ", name, shown_path(step, dir));
        step_say(step, "If that is the one you mean, give the link that path instead.");
        return;
    }

    step_saw(step, "%s is in %s, which %s.", name, shown_path(step, dir),
             step->is_command_whole ? "is not among this link's library folders"
                                    : "the linker did not search");
    if (!is_toolchain || path_has_folder(slice_of(dir), "cuda targets")) {
        fix_library_folder(step, file->place == PLACE_OTHER ? "If that is the one you mean, add" : "Add",
                           dir);
    }
}

static void report_versioned(library_search *s, const found_file *file)
{
    failed_step *step = &s->step;
    const char *name = path_base(slice_of(file->path)).data;
    const char *link = arena_printf(step->memory, "lib%.*s.so", (int)s->stem.size, s->stem.data);
    if (s->is_static || has_extension(s->name, "a") || slice_has(s->name, ".so.")) {
        step_saw(step, "There is %s, but this link needs another file of that library.",
                 shown_path(step, file->path));
        return;
    }

    step_saw(step, "There is %s, but not the link %s, which the linker needs.", shown_path(step, file->path),
             link);
    if (owner_of(step->look->run, slice_of(file->path)) == OWNER_SYSTEM) {
        step_say(step, "That link comes with the library's development package.");
        return;
    }

    const char *dir = path_parent(step->memory, file->path);
    buf command = {0};
    shell_add_word(&command, step->look->shell, slice_of(name));
    buf_putc(&command, ' ');
    shell_add_word(&command, step->look->shell, slice_of(arena_printf(step->memory, "%s/%s", dir, link)));
    if (places_is_own(step, file->path)) {
        step_say(step, "Make the link:\n  ln -s %s", buf_text(&command));
    } else {
        step_say(step, "Link it by its whole name, as -l:%s.", name);
    }
    if (!is_searched(s, file->path) && !s->is_file) {
        fix_library_folder(step, "The linker does not search that folder either. Add", dir);
    }
    buf_free(&command);
    step->look->settles = file->place == PLACE_PROJECT;
}

static void report_other_name(library_search *s, const found_file *file, library_match match)
{
    failed_step *step = &s->step;
    const slice name = path_base(slice_of(file->path));
    const slice stem = library_stem(name);
    const char *word = name.data;
    const char *option = s->is_file || step->driver == DRIVER_CMAKE ? "" : "-l";
    if (!s->is_file) {
        word = slice_starts(name, "lib")
                   ? arena_printf(step->memory, "%s%.*s", option, (int)stem.size, stem.data)
                   : arena_printf(step->memory, "-l:%s", word);
    }

    step_saw(step, "A library with a similar name exists: %s.", shown_path(step, file->path));
    step_say(step, "If that is the one you mean, link %s instead of %s%s.", word, option, s->name.data);
    if (!is_searched(s, file->path) && step->driver != DRIVER_CMAKE && !path_folder(s->name).size) {
        step_say(step, "Its folder must then be among the link's library folders too.");
    }
    step->look->settles =
        match == MATCH_OTHER_SPELLING || (file->place == PLACE_PROJECT && !step->search.is_partial);
}

static void report_match(library_search *s, const found_file *file, library_match match,
                         const binary_info *info)
{
    failed_step *step = &s->step;
    const char *shown = shown_path(step, file->path);
    switch (match) {
    case MATCH_USABLE:
        report_usable(s, file);
        break;
    case MATCH_DANGLING:
        look_state(step->look, "%s is a link to a file that does not exist. ", shown);
        step_say(step, "Restore that file, or correct the link.");
        step->look->settles = file->place == PLACE_PROJECT;
        break;
    case MATCH_VERSIONED:
        report_versioned(s, file);
        break;
    case MATCH_SHARED_ONLY:
        step_saw(step, "There is %s, but this link is static and needs lib%s.a.", shown, s->name.data);
        step_say(step, "Build or install the static library, or link this one without -static or -Bstatic.");
        step->look->settles = true;
        break;
    case MATCH_DLL:
        step_saw(step, "There is %s, but its import library was not found.", shown);
        step_say(step, "%s",
                 file->place == PLACE_PROJECT
                     ? "A DLL that exports nothing gets none. If you build this one, mark its functions "
                       "__declspec(dllexport), or set CMake's WINDOWS_EXPORT_ALL_SYMBOLS."
                     : "That comes with the library's development files.");
        step->look->settles = file->place == PLACE_PROJECT;
        break;
    case MATCH_OTHER_MACHINE:
        step_saw(step, "%s is for %s, so this link cannot use it.", shown, shown_platform(step, info));
        look_add_fact(step->look, "other-architecture");
        break;
    default:
        report_other_name(s, file, match);
    }
}

/* Returns whether the best file is at least as good as `worst`. */
static bool report_best(library_search *s, library_match worst)
{
    const found_file *best = NULL;
    library_match best_match = worst + 1;
    binary_info best_info = {0};
    for (size_t i = 0, judged = 0; i < s->files.count && judged < MOST_JUDGED && best_match != MATCH_USABLE;
         i++) {
        const found_file *file = &s->files.items[i];
        binary_info info = {0};
        const library_match match = judge(s, file, &info);
        judged += match != MATCH_NONE;

        /* The linker has looked there, so it has some reason that is not known here. */
        if (match == MATCH_USABLE && !path_folder(s->name).size && is_searched(s, file->path)) {
            s->step.look->settles = fix_late_output(&s->step, file->path);
            return true;
        }
        if (match < best_match) {
            best = file;
            best_match = match;
            best_info = info;
        }
    }

    if (best) {
        report_match(s, best, best_match, &best_info);
    }
    return best != NULL;
}

static bool report_unmade(library_search *s)
{
    failed_step *step = &s->step;
    slice name = path_base(s->name);
    slice other = name;
    if (!s->is_file) {
        name = slice_of(arena_printf(step->memory, "lib%s.a", s->name.data));
        other = slice_of(arena_printf(step->memory, "lib%s.so", s->name.data));
    }
    if (!fix_unmade_output(step, name, other, &s->files)) {
        return false;
    }

    step->look->settles = true;
    return true;
}

static void report(library_search *s)
{
    failed_step *step = &s->step;
    const char *as_given = s->is_file ? search_file(&step->search, step->dir, s->name.data) : NULL;
    if (as_given) {
        step->look->settles =
            !slice_has(slice_of(step->look->cause->evidence), "LNK1104") && fix_late_output(step, as_given);
        return;
    }

    const name_filter filter = {wants, s};
    places_search_project(step, filter, &s->files);
    if (report_best(s, MATCH_USABLE) || report_unmade(s)) {
        return;
    }

    places_search_outside(step, WANT_LIBRARIES, &s->given, filter, &s->files);
    if (!report_best(s, MATCH_NEAR) && !step->search.is_partial) {
        step_saw(step, "A search of the project and of the usual library folders found no usable %s%s.",
                 s->is_file ? "" : "library for -l", s->name.data);
    }
}

/* As -static does, or -Bstatic before the library. */
static bool is_linked_statically(const library_search *s)
{
    bool is_static = false;
    for (size_t i = 0; i < s->step.words.count; i++) {
        slice word = slice_of(s->step.words.items[i]);
        if (words_include("-Bstatic -Bdynamic", word)) {
            is_static = slice_is(word, "-Bstatic");
        } else if (slice_take(&word, "-l") && slice_equal(word, s->name)) {
            break;
        }
    }
    return is_static || step_has_word(&s->step, "-static -static-pie");
}

static void take(look *l)
{
    library_search s = {.name = slice_of(printable_name(l, slice_of(l->cause->missing)))};
    failed_step *step = &s.step;
    step_read(step, l);

    const bool is_option =
        slice_has(slice_of(l->cause->evidence), arena_printf(l->memory, "-l%s", s.name.data));
    s.is_file = !is_option && (has_extension(s.name, "a so lib dylib") || slice_has(s.name, ".so."));
    s.is_known = step_knows(step, "apt").size > 0;
    s.stem = s.is_file ? library_stem(s.name) : s.name;
    s.is_static = !s.is_file && is_linked_statically(&s);
    s.given = step_library_folders(step);
    for (size_t i = 0; i < s.given.count; i++) {
        paths_add(&s.searched, s.given.items[i]);
    }
    places_add_default(step, WANT_LIBRARIES, &s.searched);
    if (s.stem.size && step->dir) {
        report(&s);
    }

    VEC_FREE(&s.files);
    VEC_FREE(&s.searched);
    VEC_FREE(&s.given);
    step_free(step);
}

const look_kind library_look = {"library", "cross-build library-elsewhere other-architecture", LOOK_FIRST,
                                take};
