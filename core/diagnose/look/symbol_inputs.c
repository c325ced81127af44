/* Why a link did not take a missing symbol from an input that has it, or has something like it. */
#include "core/base/path.h"
#include "core/diagnose/look/spelling.h"
#include "core/diagnose/look/symbol.h"

static const definition *find_on_command(const definition_search *s, symbol_relation relation,
                                         symbol_role role, bool can_link)
{
    for (size_t i = 0; i < s->found.count; i++) {
        const definition *d = &s->found.items[i];
        if (d->input != NO_INDEX && d->relation == relation && d->role == role &&
            step_can_link(&s->step, &d->info) == can_link) {
            return d;
        }
    }
    return NULL;
}

/* GNU ld takes from a library only what the inputs before it need. */
static const link_input *find_later_user(const definition_search *s, const definition *d)
{
    const slice evidence = slice_of(s->step.look->cause->evidence);
    if (d->info.kind == BINARY_OBJECT || s->step.is_msvc_style || slice_has(evidence, "undefined symbol")) {
        return NULL;
    }

    uint32_t user = NO_INDEX;
    for (size_t i = 0; i < s->found.count; i++) {
        const definition *other = &s->found.items[i];
        if (other->relation != RELATION_SAME || other->input == NO_INDEX || other->input <= d->input) {
            continue;
        }
        if (other->role == SYMBOL_OFFERED) {
            return find_later_user(s, other);
        }
        if (other->role == SYMBOL_NEEDED) {
            user = other->input;
        }
    }

    for (uint32_t i = d->input + 1; i < s->inputs.count; i++) {
        if (i == user || (user == NO_INDEX && s->inputs.items[i].is_source)) {
            return &s->inputs.items[i];
        }
    }
    return NULL;
}

static bool is_wanted_from_dll(const definition_search *s)
{
    const slice evidence = slice_of(s->step.look->cause->evidence);
    bool has_import = false;
    for (size_t i = 0; i < s->found.count; i++) {
        has_import |= s->found.items[i].is_import && s->found.items[i].role == SYMBOL_OFFERED;
    }
    return !has_import && (slice_has(evidence, "__imp_") || slice_has(evidence, "dllimport"));
}

static bool report_on_command(definition_search *s)
{
    failed_step *step = &s->step;
    const definition *d = find_on_command(s, RELATION_SAME, SYMBOL_OFFERED, true);
    if (!d) {
        return false;
    }

    const link_input *user = find_later_user(s, d);
    if (is_wanted_from_dll(s)) {
        step_saw(step, "%s defines %s for static linking, but the code was compiled to import it from a DLL.",
                 symbol_shown_file(s, d), symbol_shown(s));
        step_say(step, "Define the macro by which the library's header drops __declspec(dllimport), or link "
                       "the DLL's import library.");
        symbol_settle(s, "symbol-elsewhere");
    } else if (user) {
        const char *library = printable_name(step->look, slice_of(s->inputs.items[d->input].word));
        const char *needer = printable_name(step->look, slice_of(user->word));
        step_saw(step,
                 "%s defines %s, but it comes before %s in the link command, and the linker reads its inputs "
                 "in order.",
                 symbol_shown_file(s, d), symbol_shown(s), needer);
        if (step->driver == DRIVER_CMAKE) {
            step_say(step,
                     "Put %s after %s: name it in target_link_libraries of the target that uses it, not in "
                     "the link flags.",
                     library, needer);
        } else {
            step_say(step, "Move %s after %s%s.", library, needer,
                     step->driver == DRIVER_MAKE ? " (libraries belong in LDLIBS, not in LDFLAGS)" : "");
        }
        step->look->reason =
            arena_printf(step->memory, "Wrong link order: %s defines %s, but comes before %s", library,
                         symbol_shown(s), needer);
        symbol_settle(s, "link-order");
    } else {
        step_saw(step, "%s defines %s, and it is in the link command.", symbol_shown_file(s, d),
                 symbol_shown(s));
    }
    return true;
}

static bool report_other_machine(definition_search *s)
{
    failed_step *step = &s->step;
    const definition *d = NULL;
    for (symbol_relation relation = RELATION_SAME; !d && relation <= RELATION_OTHER_SIGNATURE; relation++) {
        d = find_on_command(s, relation, SYMBOL_OFFERED, false);
    }
    if (!d) {
        return false;
    }

    const char *theirs = shown_platform(step, &d->info);
    const char *ours =
        shown_platform(step, &(binary_info){.machine = step->machine, .is_coff = step->is_for_windows});
    step_saw(step, "%s defines %s, but for %s, and this link is for %s.", symbol_shown_file(s, d),
             symbol_shown(s), theirs, ours);
    step_say(step, "Link a build of that library for %s, or build for %s.", ours, theirs);
    step->look->reason = arena_printf(step->memory, "%s is for %s, but the link is for %s",
                                      path_base(slice_of(d->file.path)).data, theirs, ours);
    symbol_settle(s, "other-architecture");
    return true;
}

static void note_symbol(void *context, const binary_info *file, slice name, symbol_role role)
{
    (void)file, (void)name;
    *(bool *)context |= role != SYMBOL_MEMBER;
}

/* A missing tag alone may also mean that the function returns another type. */
static bool uses_old_strings(definition_search *s, const definition *d)
{
    bool is_seen = d->name.strings != STRINGS_UNSEEN;
    const char *path = search_file(&s->step.search, NULL, d->file.path);
    if (!is_seen && path) {
        binary_read(path, &(symbol_query){slice_of("_ZNSs"), true, s->step.search.deadline_ms, note_symbol,
                                          &is_seen});
    }
    return is_seen;
}

static bool report_other_abi(definition_search *s)
{
    failed_step *step = &s->step;
    const definition *d = find_on_command(s, RELATION_OTHER_ABI, SYMBOL_OFFERED, true);
    if (!d || !uses_old_strings(s, d)) {
        return false;
    }

    if (d->name.strings == STRINGS_LIBCXX || s->wanted.strings == STRINGS_LIBCXX) {
        const char *theirs = d->name.strings == STRINGS_LIBCXX ? "libc++" : "libstdc++";
        step_saw(step, "%s defines %s for %s, and your code uses the other C++ library.",
                 symbol_shown_file(s, d), symbol_shown(s), theirs);
        step_say(step, "Compile and link with clang's -stdlib=%s, or use a build of that library for yours.",
                 theirs);
        step->look->settles = true;
    } else {
        const int value = d->name.strings == STRINGS_CXX11;
        step_saw(step,
                 "%s defines %s for libstdc++'s %s string ABI, and the code that calls it uses the other.",
                 symbol_shown_file(s, d), symbol_shown(s), value ? "C++11" : "old");
        step_say(step,
                 "Compile that code with -D_GLIBCXX_USE_CXX11_ABI=%d, or use a build of the library with "
                 "-D_GLIBCXX_USE_CXX11_ABI=%d.",
                 value, !value);
        symbol_settle(s, "other-abi");
    }
    return true;
}

static bool report_other_linkage(definition_search *s)
{
    failed_step *step = &s->step;
    const definition *d = find_on_command(s, RELATION_OTHER_LINKAGE, SYMBOL_OFFERED, true);
    /* The C library has many short names, such as log and read, that a C++ function may have too. */
    if (!d || (d->file.place == PLACE_SYSTEM && words_include("c m", library_stem(slice_of(d->file.path))))) {
        return false;
    }

    if (d->name.form == NAME_C) {
        step_saw(
            step,
            "%s defines %s with C linkage, but the C++ code that uses it declares it without extern \"C\".",
            symbol_shown_file(s, d), symbol_shown(s));
        step_say(step, "Put extern \"C\" { } around its declaration, or around the #include of its header.");
    } else {
        step_saw(step, "%s defines %s with C++ linkage, but it is used with C linkage.",
                 symbol_shown_file(s, d), symbol_shown(s));
        step_say(step,
                 "Declare it extern \"C\" where it is defined, or compile both files in the same language.");
    }
    step->look->settles = true;
    return true;
}

bool symbol_report_near_miss(definition_search *s)
{
    static const struct {
        symbol_relation relation;
        symbol_role role;
        const char *how;
        const char *fix;
    } misses[] = {
        {RELATION_SAME, SYMBOL_LOCAL, "but only for its own use", NULL},
        {RELATION_PERHAPS_SAME, SYMBOL_LOCAL, "but only for its own use", NULL},
        {RELATION_OTHER_MANGLING, SYMBOL_OFFERED, "but with another compiler's C++ names",
         "MSVC and gcc cannot share C++ libraries. Build both with one compiler."},
        {RELATION_OTHER_CONVENTION, SYMBOL_OFFERED, "but with another calling convention or other parameters",
         "Make the declaration and the definition agree, also in __stdcall or __cdecl."},
        {RELATION_OTHER_SIGNATURE, SYMBOL_OFFERED, "but with other parameters or qualifiers",
         "Make the declaration and the definition agree, or define this overload too. With another project's "
         "library, use the headers of the same version."},
        {RELATION_OTHER_SIGNATURE, SYMBOL_LOCAL, "but only for its own use", NULL},
    };
    failed_step *step = &s->step;
    for (size_t i = 0; i < COUNT_OF(misses); i++) {
        const definition *d = find_on_command(s, misses[i].relation, misses[i].role, true);
        if (!d) {
            continue;
        }

        step_saw(step, "%s defines %s, %s.", symbol_shown_file(s, d), symbol_shown(s), misses[i].how);
        if (misses[i].fix) {
            step_say(step, "%s", misses[i].fix);
        } else if (!places_is_own(&s->step, d->file.path)) {
            step_saw(step, "It is not part of that library's interface, at least in this version.");
        } else if (d->info.kind == BINARY_SHARED) {
            step_say(step, "Export it: it must not be static, and under -fvisibility=hidden it needs "
                           "__attribute__((visibility(\"default\"))). A version script must list it.");
        } else {
            step_say(step, "If that is the one you mean, remove `static` from its definition.");
        }
        step->look->settles = places_is_own(&s->step, d->file.path);
        return true;
    }
    return false;
}

void symbol_fix_scope(definition_search *s)
{
    step_say(&s->step, "If they are meant to be the same, give the definition the class or the namespace of "
                       "the declaration.");
}

bool symbol_report_other_scope(definition_search *s)
{
    const definition *d = find_on_command(s, RELATION_OTHER_SCOPE, SYMBOL_OFFERED, true);
    if (!d || !places_is_own(&s->step, d->file.path)) {
        return false;
    }

    step_saw(&s->step, "%s defines %s, but not %s.", symbol_shown_file(s, d),
             printable_name(s->step.look, d->name.qualified), symbol_shown(s));
    symbol_fix_scope(s);
    return true;
}

bool symbol_report_inputs(definition_search *s)
{
    if (report_on_command(s) || report_other_machine(s) || report_other_abi(s) || report_other_linkage(s)) {
        return true;
    }

    /* The object from which such a library was made has the symbol too, but is not what is missing. */
    const definition *hidden = find_on_command(s, RELATION_SAME, SYMBOL_LOCAL, true);
    return hidden && hidden->info.kind == BINARY_SHARED && places_is_own(&s->step, hidden->file.path) &&
           symbol_report_near_miss(s);
}
