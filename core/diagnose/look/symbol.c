/* Which object, library or source file defines a missing symbol, and why the link did not take it. */
#include "core/diagnose/look/symbol.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/diagnose/look/spelling.h"
#include "core/text/pattern.h"

/* What these offer is what people mean by the name. They are read first. */
static const char basic_libraries[] =
    "m pthread dl rt stdc++ z atomic gomp gfortran util crypt resolv ssl crypto "
    "ws2_32 advapi32 user32 gdi32 shell32 ole32 oleaut32 shlwapi winmm bcrypt "
    "crypt32 iphlpapi userenv dbghelp psapi version ntdll";

/* They replace functions of other libraries. */
static const char interposers[] =
    "asan tsan lsan ubsan hwasan msan memusage pcprofile mcheck c_malloc_debug SegFault";

const char *symbol_shown(const definition_search *s)
{
    const look *l = s->step.look;
    return printable_name(l, s->wanted.qualified.size ? s->wanted.qualified : slice_of(l->cause->missing));
}

const char *symbol_shown_file(const definition_search *s, const definition *d)
{
    return shown_path(&s->step, d->file.path);
}

void symbol_settle(definition_search *s, const char *fact)
{
    look_add_fact(s->step.look, fact);
    s->step.look->settles = true;
}

static bool is_basic(const char *path)
{
    return words_include(basic_libraries, library_stem(slice_of(path)));
}

/* As sqlite3_open is after libsqlite3, and png_read_info after libpng16. */
static bool is_named_after(const symbol_name *symbol, const char *path)
{
    slice stem = library_stem(slice_of(path));
    size_t letters = 0;
    while (letters < stem.size && ascii_is_letter(stem.data[letters])) {
        letters++;
    }
    stem = slice_head(stem, letters);
    return letters > 1 && slice_equal_folded(slice_head(symbol->qualified, letters), stem);
}

/* Whether the table of names expects the symbol from this library. */
static bool is_usual(const definition_search *s, const char *path)
{
    const slice stem = library_stem(slice_of(path));
    return slice_is(stem, "stdc++") || slice_equal_folded(stem, s->usual_library);
}

static bool is_likely(const definition_search *s, const definition *d)
{
    const bool is_project = d->file.place == PLACE_PROJECT;
    return is_project || is_basic(d->file.path) || is_usual(s, d->file.path) ||
           is_named_after(&s->wanted, d->file.path) || s->wanted.form != NAME_C ||
           (d->file.place == PLACE_COMMAND && !path_inside(d->file.path, "/usr"));
}

/* A shared library, or on Windows its import library. A static one also shows its private names. */
static bool is_interface(const definition *d)
{
    return d->info.kind == (d->info.is_coff ? BINARY_ARCHIVE : BINARY_SHARED);
}

/* A library that only bundles another is larger than that one. */
static bool is_better(const definition_search *s, const definition *a, const definition *b)
{
    const int64_t differences[] = {
        (int64_t)b->relation - a->relation,
        is_likely(s, a) - is_likely(s, b),
        places_may_be_stand_in(&s->step, b->file.path) - places_may_be_stand_in(&s->step, a->file.path),
        (int64_t)b->file.place - a->file.place,
        (b->info.kind == BINARY_OBJECT) - (a->info.kind == BINARY_OBJECT),
        is_usual(s, a->file.path) - is_usual(s, b->file.path),
        is_basic(a->file.path) - is_basic(b->file.path),
        is_interface(a) - is_interface(b),
        (int64_t)b->info.names_size - (int64_t)a->info.names_size,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i]) {
            return differences[i] > 0;
        }
    }
    return false;
}

/* The compiler adds some libraries by itself, and finds others in folders of its own. */
static bool is_linked_anyway(const failed_step *step, slice stem)
{
    const bool is_cxx = slice_has(path_base(slice_of(step->program)), "++");
    if (words_include(is_cxx ? "c gcc gcc_s gcc_eh m stdc++" : "c gcc gcc_s gcc_eh", stem)) {
        return !step_has_word(step, "-nostdlib -nodefaultlibs -stdlib=libc++");
    }
    return step_has_word(step, arena_printf(step->memory, "-l%.*s", (int)stem.size, stem.data));
}

static const definition *find_elsewhere(const definition_search *s, bool can_link)
{
    const definition *best = NULL;
    for (size_t i = 0; i < s->found.count; i++) {
        const definition *d = &s->found.items[i];
        if (d->input == NO_INDEX && d->relation <= RELATION_PERHAPS_SAME &&
            !is_linked_anyway(&s->step, library_stem(slice_of(d->file.path))) &&
            step_can_link(&s->step, &d->info) == can_link && (!best || is_better(s, d, best))) {
            best = d;
        }
    }
    return best;
}

static void fix_object(definition_search *s, const char *lead, const definition *d)
{
    static lazy_pattern cmake_object = {.source =
                                            "/CMakeFiles/(?<target>[^/]+)\\.dir/(?<source>.+)\\.o(?:bj)?$"};
    failed_step *step = &s->step;
    const slice target = lazy_group(&cmake_object, slice_of(d->file.path), "target");
    for (size_t i = 0; target.size && i < s->inputs.count; i++) {
        if (slice_equal(library_stem(slice_of(s->inputs.items[i].path)), target)) {
            look_state(step->look,
                       "That object was compiled for %s, which is linked but does not offer the symbol. ",
                       shown_path(step, s->inputs.items[i].path));
            step_say(step, "If it is a DLL or a shared library, export the symbol%s.",
                     step->is_for_windows ? " with __declspec(dllexport)" : "");
            return;
        }
    }

    if (target.size) {
        symbol_fix_source(
            s, lead, arena_copy(step->memory, lazy_group(&cmake_object, slice_of(d->file.path), "source")));
    } else if (step->driver == DRIVER_MESON || step->driver == DRIVER_CMAKE) {
        symbol_fix_source(s, lead, "its source file");
    } else {
        step_say(step, "%s %s to the link command%s.", lead, symbol_shown_file(s, d),
                 step->driver == DRIVER_MAKE ? ", and to its rule's prerequisites" : "");
    }
}

static bool report_elsewhere(definition_search *s, bool must_be_likely)
{
    failed_step *step = &s->step;
    const definition *d = find_elsewhere(s, true);
    if (!d || (!is_likely(s, d) && (must_be_likely || !is_interface(d)))) {
        return false;
    }

    const bool may_be_mock = places_may_be_stand_in(step, d->file.path);
    const bool is_sure =
        is_likely(s, d) && d->relation == RELATION_SAME && d->file.place != PLACE_OTHER && !may_be_mock;
    const slice option = step_knows(step, "link");
    const bool is_from_option = option.size && !slice_starts(option, "-l") && d->file.place == PLACE_SYSTEM;
    const char *what = d->relation == RELATION_SAME ? "" : "a function named ";
    step_saw(step, "%s defines %s%s%s.", symbol_shown_file(s, d), what, symbol_shown(s),
             step->is_command_whole ? ", and it is not in the link command" : "");
    if (d->info.kind == BINARY_OBJECT) {
        fix_object(s, may_be_mock ? "If that is the one you mean, add" : "Add", d);
    } else if (d->info.kind == BINARY_SHARED && step->is_msvc_style) {
        step_say(step, "Link that DLL's import library, a .lib file.");
    } else if (slice_is(library_stem(slice_of(d->file.path)), "stdc++") && step->driver != DRIVER_CMAKE) {
        step_say(step, "Link C++ code with the C++ compiler (g++ or clang++), or add -lstdc++ to the end of "
                       "the link command.");
    } else if (is_from_option) {
        step_say(step, "Compile and link with %.*s, which adds that library.", (int)option.size, option.data);
    } else {
        fix_link_library(step, is_sure ? "Add" : "If that is the one you mean, add", d->file.path);
    }

    if (is_sure && step->is_command_whole) {
        symbol_settle(s, "symbol-elsewhere");
    }
    if (step->is_command_whole && (is_usual(s, d->file.path) || is_from_option)) {
        symbol_settle(s, "usual-library");
    }
    return true;
}

static bool wants_library(void *context, slice name)
{
    const failed_step *step = context;
    if (!has_extension(name, step->is_for_windows ? "lib a dll" : "so a") ||
        words_include(interposers, library_stem(name))) {
        return false;
    }
    return !step->is_msvc_style || !has_extension(name, "a");
}

static bool wants_in_project(void *context, slice name)
{
    return has_extension(name, "o obj " SOURCE_EXTENSIONS) || wants_library(context, name);
}

static void read_files(definition_search *s, const found_files *files, int64_t percent_of_time,
                       bool (*is_due)(const definition_search *, const found_file *))
{
    file_search *search = &s->step.search;
    const int64_t deadline_ms = search_limit(search, percent_of_time);
    for (size_t i = 0; i < files->count && !search_is_late(search); i++) {
        if (is_due(s, &files->items[i])) {
            definitions_read_file(s, &files->items[i]);
        }
    }
    search_is_late(search);
    search->deadline_ms = deadline_ms;
}

static bool is_library(const definition_search *s, const found_file *file)
{
    /* A plugin or a module cannot be linked by name. */
    const slice name = path_base(slice_of(file->path));
    return has_extension(name, "lib a so dll") &&
           (s->step.is_for_windows || slice_starts(name, "lib") || has_extension(name, "a"));
}

static bool is_object(const definition_search *s, const found_file *file)
{
    (void)s;
    return has_extension(slice_of(file->path), "o obj") && file->place == PLACE_PROJECT;
}

static bool is_likely_library(const definition_search *s, const found_file *file)
{
    return is_library(s, file) && (is_basic(file->path) || is_usual(s, file->path) ||
                                   is_named_after(&s->wanted, file->path) || file->place == PLACE_COMMAND);
}

static bool report_foreign(definition_search *s)
{
    const definition *d = find_elsewhere(s, false);
    if (!d || !is_likely(s, d)) {
        return false;
    }

    step_saw(&s->step, "%s defines %s, but for %s.", symbol_shown_file(s, d), symbol_shown(s),
             shown_platform(&s->step, &d->info));
    return true;
}

static void report_absence(definition_search *s)
{
    failed_step *step = &s->step;
    for (size_t i = 0; i < s->found.count; i++) {
        if (s->found.items[i].role == SYMBOL_OFFERED && s->found.items[i].relation <= RELATION_PERHAPS_SAME) {
            return;
        }
    }

    /* The rules know more of a missing vtable. */
    if (!step->search.is_partial && s->are_inputs_known && !slice_has(s->wanted.qualified, " ")) {
        look_add_fact(step->look, "symbol-nowhere");
        step_saw(step, "A search of the project and of the usual library folders found no definition of %s.",
                 symbol_shown(s));
        step_say(step, "Correct the name, define it, or install and link the library that has it.");
    }
}

static bool search_project(definition_search *s, found_files *files)
{
    places_search_project(&s->step, (name_filter){wants_in_project, &s->step}, files);
    read_files(s, files, 30, is_library);
    if (!find_elsewhere(s, true)) {
        read_files(s, files, 30, is_object);
    }

    const definition *d = find_elsewhere(s, true);
    return d && d->file.place == PLACE_PROJECT && !places_may_be_stand_in(&s->step, d->file.path) &&
           report_elsewhere(s, true);
}

static void report(definition_search *s)
{
    failed_step *step = &s->step;
    definitions_read_inputs(s);
    if (symbol_report_inputs(s)) {
        return;
    }

    found_files own = {0};
    found_files outside = {0};
    path_vector given = step_library_folders(step);
    bool is_reported = search_project(s, &own);
    if (!is_reported) {
        places_search_outside(step, WANT_LIBRARIES, &given, (name_filter){wants_library, step}, &outside);
        read_files(s, &outside, 50, is_likely_library);
        is_reported = report_elsewhere(s, true) || symbol_report_near_miss(s) ||
                      symbol_report_source(s, &own) || symbol_report_other_scope(s) || report_foreign(s);
    }
    if (!is_reported) {
        read_files(s, &outside, 95, is_library);
        is_reported = report_elsewhere(s, false);
    }
    if (!is_reported) {
        report_absence(s);
    }

    VEC_FREE(&given);
    VEC_FREE(&outside);
    VEC_FREE(&own);
}

static void take(look *l)
{
    static lazy_pattern by_loader = {.source = "ImportError|OSError|symbol lookup error|dlopen|\\.so[\\d.]*: "
                                               "undefined symbol|referenced from:|nvlink"};
    static lazy_pattern stdcall = {.source = "^[_@]\\w+@\\d+$"};
    static lazy_pattern version = {.source = "^\\w+@+[A-Za-z]|\\)@"};
    const slice missing = slice_of(l->cause->missing);
    /* Every program of a project has a main of its own, and a symbol's version is the rules' matter. */
    if (words_include_exact("main _main WinMain wWinMain wmain _WinMain@16 WinMain@16", missing) ||
        lazy_find(&version, missing, NULL) || lazy_find(&by_loader, slice_of(l->cause->evidence), NULL)) {
        return;
    }

    definition_search s = {0};
    failed_step *step = &s.step;
    step_read(step, l);
    if (step->is_msvc_style && lazy_find(&stdcall, missing, NULL)) {
        step->machine = MACHINE_X86;
    }

    s.usual_library = step_knows(step, "link");
    if (!slice_take(&s.usual_library, "-l")) {
        s.usual_library = step_knows(step, "import_library");
    }
    s.wanted = symbol_name_read(l->memory, missing, step->is_msvc_style && step->machine == MACHINE_X86);
    if (step->dir && (s.wanted.qualified.size || s.wanted.form != NAME_DEMANGLED)) {
        report(&s);
    }
    definitions_free(&s);
}

const look_kind symbol_look = {"symbol",
                               "usual-library symbol-elsewhere symbol-nowhere other-architecture other-abi "
                               "link-order source-not-linked",
                               LOOK_FIRST, take};
