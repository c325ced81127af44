#include "core/diagnose/look/program_search.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/diagnose/knowledge.h"
#include "core/diagnose/look/build_files.h"
#include "core/diagnose/look/spelling.h"
#include "core/run/environment.h"
#include "core/run/tapped.h"
#include "core/tools/tool.h"

void program_search_start(program_search *s, look *l, const run *r)
{
    *s = (program_search){.look = l};
    environment_of_run(r, &s->env);
    tapped_environment(r, &s->env);
    s->machine.env = &s->env;
    s->machine.cwd = build_files_dir(l);
    s->machine.windows = os_is_windows();
}

void program_search_free(program_search *s)
{
    arena_free(&s->machine.memory);
    variables_free(&s->env);
}

const char *program_find(program_search *s, const char *name)
{
    return disk_find_program(&s->machine, name).path;
}

static bool is_late(void *context)
{
    return look_is_late(context);
}

program_place program_find_elsewhere(program_search *s, const char *name)
{
    const look_clues *clues = s->look->clues;
    for (size_t i = 0; i < clues->lost_folders.count; i++) {
        const char *path = program_find(s, join_path(&s->machine.memory, clues->lost_folders.items[i], name));
        if (path && program_is_runnable(path)) {
            return (program_place){.path = path};
        }
    }
    return usual_places_find(&s->machine, &(place_request){name, s->look->run->meta.cwd, is_late, s->look});
}

/* ---- A program with a near name ---- */

/* Beyond the table of tools. Many are one letter from another, and none of them is a typo. */
static const char known_programs[] =
    "aclocal ant ar as autoconf autoheader automake autopoint autoreconf awk bash bc bison bmake byacc cabal "
    "ccmake cl clangd clang-format clang-tidy cpp csh curl cython dmake doxygen dtc emake emcc emcmake "
    "emmake "
    "fc flex g77 gawk gcj gcov gdb gdc gem gfind ghc git gn go gperf gsed gtar gyp icpx imake jar java javac "
    "kmake lcov ldc lex libtool libtoolize llc llvm-ar llvm-config lua luac m4 makeinfo mawk moc mpif90 mvn "
    "nasm nawk nm npx nvc nvc++ objcopy objdump omake patch patchelf php pipx pkg-config pkgconf pmake pnpm "
    "protoc pythran qmake ragel rake ranlib rcc rust rustc rustup sed smake strip swig tar tcc tcsh uic "
    "unzip "
    "wget wmake xmake yacc yarn yasm zig zip";

/* "gcc" for gcc-12, and "python" for python3.11. */
static slice without_version(slice name)
{
    size_t size = name.size;
    while (size && (ascii_is_digit(name.data[size - 1]) || name.data[size - 1] == '.')) {
        size--;
    }
    size -= size && size < name.size && name.data[size - 1] == '-';
    return slice_head(name, size);
}

static slice without_ending(slice name)
{
    const size_t dot = slice_find_last(name, '.');
    const bool has_ending = dot != SLICE_NOT_FOUND &&
                            words_include(".exe .EXE .bat .BAT .cmd .CMD .sh .py", slice_from(name, dot));
    return has_ending ? slice_head(name, dot) : name;
}

static bool is_known_program(slice name)
{
    return words_include(known_programs, name) || words_include(known_programs, without_version(name)) ||
           tool_has_exact(name, UINT32_MAX);
}

static bool has_letters_of(slice name, slice other)
{
    for (size_t i = 0; i < other.size; i++) {
        if (slice_find_folded(name, (slice){other.data + i, 1}) == SLICE_NOT_FOUND) {
            return false;
        }
    }
    return true;
}

/* Short names are near many others, so the less that is known of `real`, the more it takes. */
static bool is_typo_of(slice typed, slice real)
{
    enum { SHORTEST = 3, SHORT = 4, LONG = 8 };
    const size_t distance = spelling_distance(typed, real);
    if (distance != 1 || typed.size < SHORTEST) {
        return distance == 0;
    }

    const bool has_same_letters = has_letters_of(typed, real) && has_letters_of(real, typed);
    const bool starts_alike = typed.data[0] == real.data[0];
    if (is_known_program(real)) {
        return has_same_letters ||
               (starts_alike && MAX_OF(typed.size, real.size) > SHORTEST && real.size >= SHORT);
    }
    return has_same_letters ? typed.size > SHORT
                            : starts_alike && typed.size >= LONG &&
                                  !slice_equal(without_version(typed), without_version(real));
}

static program_relation relate(slice typed, bool may_be_typo, slice real)
{
    const slice typed_stem = without_ending(typed);
    const slice real_stem = without_ending(real);
    if (slice_equal(typed_stem, real_stem)) {
        return slice_equal(typed, real) ? PROGRAM_UNRELATED : PROGRAM_OTHER_ENDING;
    }
    if (slice_equal(without_version(typed_stem), without_version(real_stem)) &&
        is_known_program(without_version(typed_stem))) {
        return PROGRAM_OTHER_VERSION;
    }
    return may_be_typo && is_typo_of(typed_stem, real_stem) ? PROGRAM_TYPO : PROGRAM_UNRELATED;
}

/* A known program before another. Of versions, the plainest name, and then the newest. */
static bool is_better(near_program one, near_program other)
{
    if (one.relation != other.relation) {
        return one.relation < other.relation;
    }

    const slice name = without_ending(slice_of(one.name));
    const slice other_name = without_ending(slice_of(other.name));
    if (one.relation != PROGRAM_OTHER_VERSION) {
        return is_known_program(name) && !is_known_program(other_name);
    }
    return name.size == other_name.size ? strcmp(one.name, other.name) > 0 : name.size < other_name.size;
}

static bool is_in_a_package(slice name)
{
    knowledge known = {0};
    const bool is_listed =
        knowledge_about(knowledge_load(&known, NULL), "programs", name, slice_of("apt")).size > 0;
    knowledge_free(&known);
    return is_listed;
}

near_program program_find_near(program_search *s, const char *dir, slice name)
{
    arena *memory = &s->machine.memory;
    const char *const only[] = {dir, NULL};
    const char *const *dirs = dir ? only : snapshot_folders(&s->machine, "PATH", memory);
    const bool may_be_typo = !is_known_program(without_ending(name)) && !is_in_a_package(name);

    near_program best = {.relation = PROGRAM_UNRELATED};
    for (; *dirs && !look_is_late(s->look); dirs++) {
        const bool can_list = path_is_absolute(slice_of(*dirs)) && !os_is_remote(*dirs);
        os_name_list names = can_list ? os_list_dir(*dirs) : (os_name_list){0};
        for (size_t i = 0; i < names.count; i++) {
            const slice real = slice_of(names.items[i]);
            const near_program one = {real.data, relate(name, may_be_typo, real)};
            const bool has_right_ending = !os_is_windows() || without_ending(real).size < real.size;
            if (one.relation != PROGRAM_UNRELATED && has_right_ending && is_better(one, best) &&
                program_is_runnable(join_path(memory, *dirs, real.data))) {
                best = (near_program){arena_copy(memory, real), one.relation};
            }
        }
        os_name_list_free(&names);
    }

    /* Windows adds this ending by itself. */
    if (best.name && best.relation != PROGRAM_OTHER_ENDING && os_is_windows()) {
        best.name = arena_copy(memory, path_program(slice_of(best.name)));
    }
    return best;
}
