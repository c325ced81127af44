#include "core/checks/audit/audit.h"

#include "core/base/path.h"
#include "core/checks/toolchain/judge.h"

#include <string.h>

enum { MOST_LISTED = 10 };

typedef struct {
    tag_system system;
    machine machine;
} platform_tag;

typedef struct {
    wheel wheel;
    const char *name;
    platform_tag tag; /* the first, if it has several */
    judge *j;
    const char *path;
    size_t fitting;
    VEC(const wheel_binary *) mismatches; /* the most important first */
} audit;

/* "win32", "win_amd64", "linux_i686", "manylinux_2_28_x86_64". */
static platform_tag read_tag(slice tag)
{
    tag_system system = slice_has(tag, "linux") ? SYSTEM_LINUX : SYSTEM_OTHER;
    if (slice_is(tag, "any")) {
        system = SYSTEM_ANY;
    } else if (slice_starts(tag, "win")) {
        system = SYSTEM_WINDOWS;
    }

    while (tag.size && machine_named(tag) == MACHINE_UNKNOWN) {
        slice_split(&tag, '_');
    }
    return (platform_tag){system, tag.size ? machine_named(tag) : MACHINE_OTHER};
}

static bool fits(slice platforms, const wheel_binary *binary)
{
    while (platforms.size) {
        const platform_tag tag = read_tag(slice_split(&platforms, '.'));
        if (tag.machine == binary->machine && tag.system == binary->system) {
            return true;
        }
    }
    return false;
}

/* A helper such as attach_x86.dll is there on purpose, for other processes. */
static bool names_its_machine(const wheel_binary *binary)
{
    for (const char *word = binary->name; *word; word += strspn(word, "/.-_")) {
        const size_t size = strcspn(word, "/.-_");
        const bool is_x64 = slice_starts(slice_of(word), "x86_64");
        const machine named = is_x64 ? MACHINE_X64 : machine_named((slice){word, size});
        if (named == binary->machine) {
            return true;
        }
        word += size;
    }
    return false;
}

/* Programs are often launchers for other machines, so they count only in a wheel that has nothing else. */
static void find_mismatches(audit *a)
{
    const slice platforms = buf_slice(&a->wheel.platforms);
    const wheel_binary *all = a->wheel.binaries.items;
    for (size_t i = 0; i < a->wheel.binaries.count; i++) {
        a->fitting += fits(platforms, &all[i]);
    }

    for (binary_role role = BINARY_EXTENSION; role <= BINARY_PROGRAM; role++) {
        const bool has_others = a->fitting || a->tag.system == SYSTEM_ANY;
        for (size_t i = 0; i < a->wheel.binaries.count; i++) {
            const bool is_excused = role != BINARY_EXTENSION && has_others &&
                                    (role == BINARY_PROGRAM || names_its_machine(&all[i]));
            if (all[i].role == role && !is_excused && !fits(platforms, &all[i])) {
                VEC_PUSH(&a->mismatches, &all[i]);
            }
        }
    }
}

static void report_wrong_shell(audit *a, const char *summary, const char *evidence)
{
    judge *j = a->j;
    const machine built = a->mismatches.items[0]->machine;
    /* Of the two, x86 is the one that a developer shell picks by default. */
    const machine wanted = built == MACHINE_X86 || built == MACHINE_OTHER ? a->tag.machine : built;
    const machine unwanted = wanted == built ? a->tag.machine : built;
    const bool is_this_shell =
        machine_named(slice_of(snapshot_variable(j->s, "VSCMD_ARG_TGT_ARCH"))) == unwanted;

    summary = judge_text(j,
                         is_this_shell ? "%s, likely because the shell targets %s (VSCMD_ARG_TGT_ARCH)"
                                       : "%s, likely because it was built in a shell that targets %s",
                         summary, machine_name(unwanted));
    const char *reason = unwanted == built
                             ? "With Ninja or setuptools, the compiler is the one that the shell has set up."
                             : "The tag comes from the shell's VSCMD_ARG_TGT_ARCH before Python's own "
                               "platform, while a Visual "
                               "Studio generator builds for the machine. The order of PATH does not matter.";
    evidence = judge_text(j, "%s\n%s\nBuild it again in a shell that targets %s.", evidence, reason,
                          machine_name(wanted));
    judge_problem(j, LEVEL_ERROR, summary, with_powershell_note(j, evidence, "vcvars64.bat"),
                  fix_msvc_shell(j, wanted));
}

static void report_mismatches(audit *a)
{
    judge *j = a->j;
    const wheel_binary *first = a->mismatches.items[0];
    const bool is_foreign = a->tag.system != first->system;
    const char *system = first->system == SYSTEM_LINUX ? "Linux " : "Windows ";
    const char *processor =
        first->machine == MACHINE_OTHER ? "another processor's" : machine_name(first->machine);
    const char *summary = judge_text(j, "Wheel tagged %s holds %s%s code: %s", buf_text(&a->wheel.platforms),
                                     is_foreign ? system : "", processor, a->name);

    const char *evidence = a->path;
    for (size_t i = 0; i < MIN_OF(a->mismatches.count, MOST_LISTED); i++) {
        const wheel_binary *one = a->mismatches.items[i];
        evidence = judge_text(j, "%s\n%s: %s %s", evidence, one->name, machine_name(one->machine),
                              one->system == SYSTEM_LINUX ? "ELF" : "PE");
    }
    if (a->mismatches.count > MOST_LISTED) {
        evidence = judge_text(j, "%s\nand %zu more", evidence, a->mismatches.count - MOST_LISTED);
    }

    const char *forced = snapshot_variable(j->s, "_PYTHON_HOST_PLATFORM");
    if (a->tag.system == SYSTEM_WINDOWS && !is_foreign && a->tag.machine != MACHINE_OTHER) {
        report_wrong_shell(a, summary, evidence);
    } else if (a->tag.system == SYSTEM_ANY) {
        /* A pure package may carry a library that it loads only where it can. */
        judge_problem(j, first->role == BINARY_EXTENSION ? LEVEL_ERROR : LEVEL_WARNING, summary, evidence,
                      "Give the wheel a platform tag: declare the module as an extension, or with setuptools "
                      "have the distribution's has_ext_modules return True.");
    } else if (forced) {
        summary =
            judge_text(j, "%s, likely because the shell sets _PYTHON_HOST_PLATFORM to %s", summary, forced);
        judge_problem(j, LEVEL_ERROR, summary, evidence, fix_set(j, "_PYTHON_HOST_PLATFORM", NULL));
    } else {
        const char *fix = judge_text(
            j,
            "Make the compiler's target (CC, -m32, a toolchain file) agree with the tag (the Python that "
            "builds, --plat-name), remove stale %s files from the build folder, and build again.",
            machine_name(first->machine));
        judge_problem(j, LEVEL_ERROR, summary, evidence, fix);
    }
}

static void report_wheel(audit *a)
{
    judge *j = a->j;
    slice platforms = buf_slice(&a->wheel.platforms);
    slice declared = buf_slice(&a->wheel.declared);
    a->tag = read_tag(slice_split(&platforms, '.'));
    const platform_tag inner = declared.size ? read_tag(slice_split(&declared, '.')) : a->tag;
    find_mismatches(a);

    if (a->tag.system == SYSTEM_OTHER) {
        judge_note(j, LEVEL_INFO,
                   judge_text(j, "Wheel %s is not audited: only Windows and Linux tags are", a->name),
                   a->path);
    } else if (a->mismatches.count) {
        report_mismatches(a);
    } else if (declared.size == 0 && (inner.system != a->tag.system || inner.machine != a->tag.machine)) {
        const char *summary = judge_text(j, "Wheel %s is named for %s, but its WHEEL file says %s", a->name,
                                         buf_text(&a->wheel.platforms), buf_text(&a->wheel.declared));
        judge_problem(j, LEVEL_WARNING, summary, a->path,
                      "Build it again under the right tag, or change both with `python -m wheel tags "
                      "--platform-tag TAG FILE`.");
    } else if (a->fitting) {
        const char *summary = judge_text(j, "Wheel %s: the tag fits its %zu native file%s", a->name,
                                         a->fitting, a->fitting == 1 ? "" : "s");
        judge_note(j, LEVEL_OK, summary, a->path);
    } else {
        judge_note(j, LEVEL_OK, judge_text(j, "Wheel %s holds no native module", a->name), a->path);
    }
}

bool audit_wheel(const check_request *request, toolchain_report *report, buf *error)
{
    if (!request->wheel) {
        return true;
    }

    /* The only fix that depends on the OS is for a Windows wheel, wherever that is audited. */
    snapshot s = {.env = request->env, .shell = request->shell, .windows = true};
    s.studio_dir = snapshot_variable(&s, "VSINSTALLDIR");
    audit a = {.j = &(judge){&s, report, &s.memory, .id = AUDIT_CHECK_ID}};
    /* A shell completes a folder's name with a slash. */
    a.path = arena_copy(&s.memory, without_last_slashes(slice_of(request->wheel)));
    a.name = path_base(slice_of(a.path)).data;

    const bool is_read = wheel_read(&a.wheel, a.path, error);
    if (is_read) {
        report_wheel(&a);
    }

    wheel_free(&a.wheel);
    VEC_FREE(&a.mismatches);
    snapshot_free(&s);
    return is_read;
}
