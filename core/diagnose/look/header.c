/* Where a missing header is, and what to do about it. */
#include "core/diagnose/look/header.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/diagnose/look/fixes.h"
#include "core/diagnose/look/spelling.h"
#include "core/diagnose/owner.h"
#include "core/text/pattern.h"

enum { MOST_SHOWN = 3, MOST_JUDGED = 200 };

/* They come with a compiler or a system, so a copy elsewhere is some other platform's. The table of names has
 * more. */
static const char standard_headers[] =
    "setjmp.h complex.h stdatomic.h threads.h fcntl.h malloc.h alloca.h endian.h "
    "features.h io.h process.h intrin.h corecrt.h crtdbg.h vcruntime.h omp.h arm_neon.h";

/* Many packages have one of these. */
static const char common_names[] =
    "config version types common util utils defs debug error errors log logging platform compat export api "
    "global globals main options settings macros base core test parser hash list endian thread memory "
    "array vector matrix queue stack table buffer";

/* Below a prefix, these hold a kernel's, a compiler's or a package's private copies. */
static const char private_folders[] = "linux asm asm-generic sys bits c++ tr1 experimental wine node nodejs "
                                      "internal private detail compat bsd freebsd valgrind sanitizer uapi";

static bool is_template(const header_search *h, slice name)
{
    const slice stem = stem_of(h->base);
    if (has_extension(name, "in cmake cmakein meson template tmpl dist example sample default def")) {
        const slice rest = stem_of(name);
        return slice_equal(rest, h->base) ||
               (slice_ends(rest, ".cmake") && slice_equal(stem_of(rest), h->base));
    }
    return slice_equal(stem_of(name), stem) && has_extension(name, "hin");
}

static bool wants_in_project(void *context, slice name)
{
    const header_search *h = context;
    return is_same_file_name(name, h->base) || is_template(h, name) || slice_is(name, "build.make");
}

static bool wants_outside(void *context, slice name)
{
    return is_same_file_name(name, ((const header_search *)context)->base);
}

/* The folder that the include path would need for this file. NULL if its own folders are not the name's. */
static const char *root_of(const header_search *h, const char *path)
{
    const slice text = slice_of(path);
    const size_t size = strlen(h->name);
    if (text.size <= size + 1 || text.data[text.size - size - 1] != '/' ||
        !is_same_file_name(slice_from(text, text.size - size), slice_of(h->name))) {
        return NULL;
    }
    return arena_copy(h->step.memory, slice_head(text, text.size - size - 1));
}

static bool is_other_platform(const failed_step *step, slice folders)
{
    static const char *const processors[] = {[MACHINE_X86] = "x86 i386 i686 i386-linux-gnu",
                                             [MACHINE_X64] = "x86 x64 x86_64 amd64 x86_64-linux-gnu",
                                             [MACHINE_ARM] = "arm arm-linux-gnueabihf",
                                             [MACHINE_ARM64] = "arm arm64 aarch64 aarch64-linux-gnu",
                                             [MACHINE_OTHER] = "riscv64 mips powerpc ppc64 s390x"};
    static const char windows[] = "win win32 win64 windows msvc mingw mingw32 mingw64 mingw-w64";
    while (folders.size) {
        const slice name = slice_split(&folders, '/');
        bool is_processor = false;
        for (machine m = MACHINE_X86; m <= MACHINE_OTHER; m++) {
            is_processor |= words_include(processors[m], name);
        }

        const bool is_for_windows =
            words_include(windows, name) || slice_has(name, "-mingw") || slice_ends(name, "-windows");
        if ((is_processor && step->machine && !words_include(processors[step->machine], name)) ||
            (is_for_windows && !step->is_for_windows) ||
            words_include("darwin macos osx ios android", name) ||
            (step->is_msvc_style && slice_has(name, "mingw"))) {
            return true;
        }
    }
    return false;
}

/* Headers of one Python do not fit another. */
static bool is_other_python(const header_search *h, const char *root)
{
    static lazy_pattern python = {.source = "(?i)[/\\\\]python(?<version>\\d\\.?\\d+)"};
    const slice version = lazy_group(&python, slice_of(root), "version");
    bool differs = false;
    for (size_t i = 0; version.size && i < h->step.words.count; i++) {
        const slice given = lazy_group(&python, slice_of(h->step.words.items[i]), "version");
        if (slice_equal(given, version)) {
            return false;
        }
        differs |= given.size > 0;
    }
    return differs;
}

bool header_is_common(const header_search *h)
{
    return !strchr(h->name, '/') && words_include(common_names, stem_of(h->base));
}

/* What follows the last folder named "include"; NULL if there is none. */
static const char *below_include(const char *root)
{
    const char *below = NULL;
    for (slice rest = slice_of(root); rest.size;) {
        below = words_include("include inc", slice_split(&rest, '/')) ? rest.data : below;
    }
    return below;
}

static bool is_misleading(const header_search *h, const found_file *file, const char *root)
{
    const char *inside = places_in_project(&h->step, root);
    if (inside) {
        return h->is_standard || is_other_platform(&h->step, slice_of(inside)) ||
               (header_is_common(h) && (file->place != PLACE_PROJECT ||
                                        owner_of(h->step.look->run, slice_of(file->path)) != OWNER_PROJECT));
    }

    const slice below = slice_of(below_include(root));
    const slice tail = below.size ? below : path_base(slice_of(path_parent(h->step.memory, root)));
    if (h->is_standard) {
        return !h->step.is_msvc_style || !path_has_folder(slice_of(root), "MSVC ucrt um shared");
    }
    /* pybind11/iostream.h is not what <iostream.h> means. */
    return header_is_common(h) || (below.size && header_near_standard(h)) ||
           path_has_folder(below, private_folders) || is_other_platform(&h->step, tail) ||
           is_other_python(h, root) || path_has_folder(slice_of(root), "gcc clang") ||
           (!strchr(h->name, '/') && (slice_has(below, "/") || slice_has(below, "boost")));
}

/* Whether packages mean this folder for the include path, as they do include/ and include/glib-2.0. */
static bool is_include_root(const header_search *h, const found_file *file, const char *root)
{
    const char *below = below_include(root);
    if (!below) {
        return file->place != PLACE_SYSTEM;
    }

    const slice folder = slice_of(below);
    const bool has_version =
        folder.size && ascii_is_digit(folder.data[folder.size - 1]) && !slice_has(folder, "/");
    return !folder.size || has_version || (strchr(h->name, '/') && !slice_has(folder, "/")) ||
           (h->is_known && !slice_has(folder, "/"));
}

static void say_where(header_search *h, const char *root)
{
    failed_step *step = &h->step;
    step_saw(step, "%s is in %s, which %s.", h->name, shown_path(step, root),
             step->is_command_whole ? "is not on this command's include path"
                                    : "the compiler did not search");
}

/* How an #include would reach the file with today's include path. NULL if none would. */
static const char *spelling_of(const header_search *h, const char *path)
{
    const char *shortest = NULL;
    for (size_t i = 0; i < h->searched.count; i++) {
        const char *inside = path_inside(path, h->searched.items[i]);
        if (inside && (!shortest || strlen(inside) < strlen(shortest))) {
            shortest = inside;
        }
    }
    return shortest;
}

static bool can_edit_includer(const header_search *h)
{
    return h->includer && places_in_project(&h->step, h->includer) &&
           owner_may_edit(owner_of(h->step.look->run, slice_of(h->includer)));
}

static void fix_spelling(header_search *h, const char *lead, const char *spelling)
{
    failed_step *step = &h->step;
    const int64_t line = step->look->cause->file_line;
    if (spelling && can_edit_includer(h)) {
        step_say(step, "%s %s in the #include at %s%s.", lead, spelling, shown_path(step, h->includer),
                 line > 0 ? arena_printf(step->memory, ":%d", (int)line) : "");
    }
}

static void report_one(header_search *h, const found_file *file)
{
    failed_step *step = &h->step;
    const char *root = root_of(h, file->path);
    const bool is_own = file->place == PLACE_PROJECT;
    const bool is_toolchain = owner_of(step->look->run, slice_of(file->path)) == OWNER_TOOLCHAIN;
    const bool is_outside_build = h->includer && !places_in_project(step, h->includer);
    const bool may_be_mock =
        places_may_be_stand_in(step, root) && !(h->includer && places_may_be_stand_in(step, h->includer));
    const bool is_sure =
        is_own ? (!is_outside_build || !header_is_common(h)) && !may_be_mock : is_include_root(h, file, root);
    say_where(h, root);

    /* One folder would not be enough for these. The rules know how to set them up. */
    if (is_toolchain && !path_has_folder(slice_of(root), "cuda targets")) {
        return;
    }

    if (h->includer && slice_is(slice_of(root), path_parent(step->memory, h->includer)) &&
        can_edit_includer(h)) {
        step_say(step, "It is beside the file that includes it, so write #include \"%s\", with quotes.",
                 h->name);
        fix_include_folder(step, "Or add", root);
    } else if (is_sure && file->place != PLACE_OTHER) {
        fix_include_folder(step, "Add", root);
    } else if (!is_sure && spelling_of(h, file->path) && can_edit_includer(h)) {
        fix_spelling(h, "If that is the header you mean, write", spelling_of(h, file->path));
    } else {
        fix_include_folder(step, "If that is the header you mean, add", root);
    }
    step->look->settles = is_sure && !is_toolchain && file->place != PLACE_OTHER;
}

static void report_several(header_search *h, const found_files *best)
{
    failed_step *step = &h->step;
    buf list = {0};
    for (size_t i = 0; i < MIN_OF(best->count, MOST_SHOWN); i++) {
        buf_printf(&list, "%s%s", i ? ", " : "", shown_path(step, root_of(h, best->items[i].path)));
    }

    step_saw(step, "Several folders that the compiler did not search have %s: %s%s.", h->name,
             buf_text(&list), best->count > MOST_SHOWN ? " and more" : "");
    if (owner_of(step->look->run, slice_of(best->items[0].path)) != OWNER_TOOLCHAIN) {
        fix_include_folder(step, "Choose the right one. For the first, add", root_of(h, best->items[0].path));
    }
    buf_free(&list);
}

/* Lower is better. */
static size_t rank_of(const header_search *h, const found_file *file, const char *root)
{
    if (file->place == PLACE_PROJECT) {
        return owner_of(h->step.look->run, slice_of(file->path)) == OWNER_PROJECT ? 0 : 1;
    }
    return 2 + (size_t)file->place + (is_include_root(h, file, root) ? 0 : PLACE_OTHER + 1);
}

static bool report_found(header_search *h)
{
    failed_step *step = &h->step;
    found_files best = {0};
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0, judged = 0; i < h->files.count && judged < MOST_JUDGED; i++) {
        const found_file *file = &h->files.items[i];
        const char *root = root_of(h, file->path);
        judged += root != NULL;
        if (!root || is_misleading(h, file, root) || !search_file(&step->search, NULL, file->path)) {
            continue;
        }

        const size_t rank = rank_of(h, file, root);
        if (rank < best_rank) {
            best_rank = rank;
            best.count = 0;
        }
        if (rank == best_rank) {
            VEC_PUSH(&best, *file);
        }
    }

    const bool is_found = best.count > 0;
    if (best.count == 1) {
        report_one(h, &best.items[0]);
    } else if (is_found) {
        report_several(h, &best);
    }
    if (is_found) {
        look_add_fact(step->look, "header-elsewhere");
    }
    VEC_FREE(&best);
    return is_found;
}

/* It is where the command says to look. Unless it came late, nothing here explains the message. */
static bool report_present(header_search *h)
{
    failed_step *step = &h->step;
    for (size_t i = 0; i < h->include_path.count; i++) {
        const char *path = search_file(&step->search, h->include_path.items[i], h->name);
        if (path) {
            step->look->settles = fix_late_output(step, path);
            return true;
        }
    }

    const char *beside =
        h->includer ? search_file(&step->search, path_parent(step->memory, h->includer), h->name) : NULL;
    buf text = {0};
    const bool is_quoted = beside && search_read(&step->search, NULL, h->includer, 1024 * 1024, &text) &&
                           !slice_has(buf_slice(&text), arena_printf(step->memory, "<%s>", h->name));
    buf_free(&text);
    step->look->settles = is_quoted && fix_late_output(step, beside);
    return is_quoted;
}

static bool report_unmade(header_search *h)
{
    failed_step *step = &h->step;
    const slice name = slice_of(h->name);
    const char *path = h->is_standard ? NULL : fix_unmade_output(step, name, name, &h->files);
    if (!path) {
        return false;
    }

    const char *dir = root_of(h, path);
    path_vector named = {0};
    for (size_t i = 0; i < step->words.count; i++) {
        paths_add(&named,
                  search_resolve(&step->search, step->dir, step_option(step, &i, "-I /I -isystem -iquote")));
    }
    if (dir && step->is_command_whole && !paths_include(&named, dir) && !paths_include(&h->searched, dir)) {
        fix_include_folder(step, "Its folder is not on the include path either. Add", dir);
    }
    VEC_FREE(&named);

    step->look->settles = true;
    return true;
}

static bool report_template(header_search *h)
{
    failed_step *step = &h->step;
    const found_file *template = NULL;
    for (size_t i = 0; i < h->files.count; i++) {
        const found_file *file = &h->files.items[i];
        const bool is_own =
            file->place == PLACE_PROJECT &&
            (!header_is_common(h) || owner_of(step->look->run, slice_of(file->path)) == OWNER_PROJECT);
        if (is_own && is_template(h, path_base(slice_of(file->path))) &&
            (!template || strlen(file->path) < strlen(template->path))) {
            template = file;
        }
    }
    if (!template || h->is_standard) {
        return false;
    }

    const char *shown = shown_path(step, template->path);
    step_saw(step, "%s has not been made from its template, %s.", h->name, shown);
    if (has_extension(slice_of(shown), "dist example sample default")) {
        step_say(step, "Copy the template to %s, and fill it in.", h->base.data);
    } else if (step->driver == DRIVER_CMAKE || step->driver == DRIVER_MESON) {
        step_say(step, "Make it with configure_file() in %s, and put its folder on the include path.",
                 step->driver == DRIVER_CMAKE ? "CMakeLists.txt" : "meson.build");
    } else if (search_file(&step->search, step->source_dir, "configure")) {
        step_say(step, "Run the project's configure script first.");
    } else {
        step_say(
            step,
            "Run the project's step that generates it, such as its configure or CMake, before this build.");
    }

    step->look->settles = true;
    return true;
}

static bool report_near(header_search *h, near_header nearest)
{
    failed_step *step = &h->step;
    const char *standard = header_near_standard(h);
    if (nearest.distance == 0) {
        step_saw(step, "There is %s, whose name differs only in case. Case counts on this file system.",
                 shown_path(step, nearest.path));
        fix_spelling(h, "Write", nearest.spelling);
        step->look->settles = can_edit_includer(h);
    } else if ((nearest.path || standard) && can_edit_includer(h)) {
        const bool is_own = nearest.path && places_in_project(step, nearest.path);
        step_saw(step, "A header with a similar name exists: %s.",
                 standard && !is_own ? standard : shown_path(step, nearest.path));
        fix_spelling(h, "If that is the one you mean, write",
                     standard && !is_own ? standard : nearest.spelling);
        step->look->settles = (is_own || standard) && !step->search.is_partial;
    } else {
        return false;
    }

    return true;
}

/* The project has a file of that name, but not in the folder that the #include names. */
static bool report_other_folder(header_search *h)
{
    failed_step *step = &h->step;
    const char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < h->files.count; i++) {
        const found_file *file = &h->files.items[i];
        if (file->place == PLACE_PROJECT && is_same_file_name(path_base(slice_of(file->path)), h->base) &&
            !root_of(h, file->path) && !slice_is(slice_of(file->path), h->includer)) {
            found = file->path;
            count++;
        }
    }
    if (count != 1 || h->is_known || h->is_standard ||
        (strchr(h->name, '/') && words_include(common_names, stem_of(h->base))) || !can_edit_includer(h)) {
        return false;
    }

    step_saw(step, "The project has a file of that name in another folder: %s.", shown_path(step, found));
    if (spelling_of(h, found)) {
        fix_spelling(h, "If that is the one you mean, write", spelling_of(h, found));
    } else {
        fix_spelling(h, "If that is the one you mean, write", path_base(slice_of(found)).data);
        step_say(step, "Its folder must then be on the include path too.");
    }
    return true;
}

static void report_nowhere(header_search *h)
{
    failed_step *step = &h->step;
    for (size_t i = 0; i < h->files.count; i++) {
        if (root_of(h, h->files.items[i].path)) {
            return;
        }
    }

    if (!step->search.is_partial && !h->is_standard && !step->look->clues->is_deleted) {
        step_saw(step, "A search of the project and of the usual include folders did not find %s.", h->name);
    }
}

static void report(header_search *h)
{
    if (report_present(h)) {
        return;
    }

    const near_header nearest = header_find_near(h);
    if (nearest.distance == 0 && report_near(h, nearest)) {
        return;
    }

    /* What the project makes comes before any other package's file of that name. */
    places_search_project(&h->step, (name_filter){wants_in_project, h}, &h->files);
    if (report_unmade(h) || report_found(h) || report_template(h)) {
        return;
    }

    places_search_outside(&h->step, WANT_HEADERS, &h->include_path, (name_filter){wants_outside, h},
                          &h->files);
    if (!report_found(h) && !report_near(h, nearest) && !report_other_folder(h)) {
        report_nowhere(h);
    }
}

static void take(look *l)
{
    header_search h = {0};
    failed_step *step = &h.step;
    step_read(step, l);

    buf name = {0};
    path_add_with_slashes(&name, slice_of(printable_name(l, slice_of(l->cause->missing))));
    h.name = arena_take_buf(l->memory, &name);
    h.base = path_base(slice_of(h.name));
    h.is_standard = step_knows(step, "header_of").size || step_knows(step, "first_gcc").size ||
                    words_include(standard_headers, slice_of(h.name)) ||
                    slice_starts(slice_of(h.name), "sys/");
    h.is_known = step_knows(step, "apt").size > 0;
    h.includer = search_file(&step->search, step->dir, l->cause->file);
    h.include_path =
        step_folders(step, "-I /I -isystem -iquote -idirafter -imsvc /imsvc /external:I -external:I",
                     step->is_msvc_style ? "INCLUDE" : "CPATH");

    paths_add(&h.searched, h.includer ? path_parent(l->memory, h.includer) : NULL);
    for (size_t i = 0; i < h.include_path.count; i++) {
        paths_add(&h.searched, h.include_path.items[i]);
    }
    places_add_default(step, WANT_HEADERS, &h.searched);
    if (h.base.size && step->dir) {
        report(&h);
    }

    VEC_FREE(&h.files);
    VEC_FREE(&h.searched);
    VEC_FREE(&h.include_path);
    step_free(step);
}

const look_kind header_look = {"header", "cross-build header-elsewhere", LOOK_FIRST, take};
