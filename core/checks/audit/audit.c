#include "core/checks/audit/audit.h"

#include "core/base/path.h"
#include "core/checks/audit/wheel.h"

#include <string.h>

enum { MOST_LISTED = 10 };

typedef enum { SYSTEM_OTHER, SYSTEM_ANY, SYSTEM_WINDOWS, SYSTEM_LINUX } tag_system;

typedef struct {
    tag_system system;
    machine machine;
} platform_tag;

typedef struct {
    wheel wheel;
    const char *name;
    platform_tag tag; /* the first, if it has several */
    const variables *env;
    shell_kind shell;
    size_t fitting;
    VEC(const wheel_binary *) mismatches; /* the most important first */
    buf summary;
    buf evidence;
    buf fix;
} audit;

static tag_system system_of_tag(slice tag)
{
    if (slice_is(tag, "any")) {
        return SYSTEM_ANY;
    }
    if (slice_starts(tag, "win")) {
        return SYSTEM_WINDOWS;
    }
    return slice_has(tag, "linux") ? SYSTEM_LINUX : SYSTEM_OTHER;
}

static tag_system system_of_binary(const wheel_binary *binary)
{
    return binary->is_elf ? SYSTEM_LINUX : SYSTEM_WINDOWS;
}

/* "win32", "win_amd64", "linux_i686", "manylinux_2_28_x86_64". */
static platform_tag read_tag(slice tag)
{
    const tag_system system = system_of_tag(tag);
    while (tag.size && machine_named(tag) == MACHINE_UNKNOWN) {
        slice_split(&tag, '_');
    }
    return (platform_tag){system, tag.size ? machine_named(tag) : MACHINE_OTHER};
}

static bool fits(slice platforms, const wheel_binary *binary)
{
    while (platforms.size) {
        const platform_tag tag = read_tag(slice_split(&platforms, '.'));
        if (tag.machine == binary->machine && tag.system == system_of_binary(binary)) {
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

static const char *setting(const audit *a, const char *name)
{
    const char *value = a->env ? variables_get(a->env, name) : NULL;
    return value && value[0] ? value : NULL;
}

static void add_shell_fix(audit *a, machine wanted)
{
    const char *studio = setting(a, "VSINSTALLDIR");
    const char *name = machine_name(wanted);
    const char *architecture = wanted == MACHINE_X64 ? "amd64" : name;

    if (a->shell == SHELL_POWERSHELL) {
        buf_puts(&a->fix, studio ? "" : "# In a Developer PowerShell:\n");
        buf_printf(&a->fix,
                   "& \"$env:VSINSTALLDIR\\Common7\\Tools\\Launch-VsDevShell.ps1\" -Arch %s -HostArch amd64 "
                   "-SkipAutomaticLocation\n"
                   "# Then build again. Running vcvars64.bat from PowerShell changes nothing.",
                   architecture);
    } else if (a->shell == SHELL_CMD && studio) {
        buf_printf(
            &a->fix,
            "call \"%%VSINSTALLDIR%%\\VC\\Auxiliary\\Build\\vcvarsall.bat\" %s%s\nrem Then build again.",
            wanted == MACHINE_X64 ? "" : "x64_", name);
    } else {
        buf_printf(&a->fix,
                   "Build again from the %s Native Tools Command Prompt, or in PowerShell after "
                   "Launch-VsDevShell.ps1 -Arch %s -HostArch amd64.",
                   name, architecture);
    }
}

static void explain_windows(audit *a, machine built)
{
    const machine target = machine_named(slice_of(setting(a, "VSCMD_ARG_TGT_ARCH")));
    /* Of the two, x86 is the one that a developer shell picks by default. */
    const machine wanted = built == MACHINE_X86 || built == MACHINE_OTHER ? a->tag.machine : built;
    const machine unwanted = wanted == built ? a->tag.machine : built;

    if (target == unwanted) {
        buf_printf(&a->summary, ", likely because the shell targets %s (VSCMD_ARG_TGT_ARCH)",
                   machine_name(unwanted));
    } else {
        buf_printf(&a->summary, ", likely because it was built in a shell that targets %s",
                   machine_name(unwanted));
    }

    buf_puts(
        &a->evidence,
        unwanted == built
            ? "\nWith Ninja or setuptools, the compiler is the one that the shell has set up."
            : "\nThe tag comes from the shell's VSCMD_ARG_TGT_ARCH before Python's own platform, "
              "while a Visual Studio generator builds for the machine. The order of PATH does not matter.");
    add_shell_fix(a, wanted);
}

static void explain_other(audit *a, const wheel_binary *mismatch)
{
    const char *forced = setting(a, "_PYTHON_HOST_PLATFORM");
    if (a->tag.system == SYSTEM_ANY) {
        buf_puts(&a->fix,
                 "Give the wheel a platform tag: declare the module as an extension, or with setuptools "
                 "have the distribution's has_ext_modules return True.");
    } else if (forced) {
        buf_printf(&a->summary, ", likely because the shell sets _PYTHON_HOST_PLATFORM to %s", forced);
        shell_add_set(&a->fix, a->shell, "_PYTHON_HOST_PLATFORM", NULL);
    } else {
        buf_printf(
            &a->fix,
            "Make the compiler's target (CC, -m32, a toolchain file) agree with the tag (the Python that "
            "builds, --plat-name), remove stale %s files from the build folder, and build again.",
            machine_name(mismatch->machine));
    }
}

static finding_level describe_mismatches(audit *a)
{
    const wheel_binary *first = a->mismatches.items[0];
    const bool is_foreign = a->tag.system != system_of_binary(first);
    const char *system = first->is_elf ? "Linux " : "Windows ";
    const char *processor =
        first->machine == MACHINE_OTHER ? "another processor's" : machine_name(first->machine);
    buf_printf(&a->summary, "Wheel tagged %s holds %s%s code: %s", buf_text(&a->wheel.platforms),
               is_foreign ? system : "", processor, a->name);

    for (size_t i = 0; i < MIN_OF(a->mismatches.count, MOST_LISTED); i++) {
        const wheel_binary *one = a->mismatches.items[i];
        buf_printf(&a->evidence, "\n%s: %s %s", one->name, machine_name(one->machine),
                   one->is_elf ? "ELF" : "PE");
    }
    if (a->mismatches.count > MOST_LISTED) {
        buf_printf(&a->evidence, "\nand %zu more", a->mismatches.count - MOST_LISTED);
    }

    if (a->tag.system == SYSTEM_WINDOWS && !is_foreign && a->tag.machine != MACHINE_OTHER) {
        explain_windows(a, first->machine);
    } else {
        explain_other(a, first);
    }
    /* A pure package may carry a library that it loads only where it can. */
    return a->tag.system == SYSTEM_ANY && first->role != BINARY_EXTENSION ? LEVEL_WARNING : LEVEL_ERROR;
}

static finding_level describe(audit *a)
{
    const char *platforms = buf_text(&a->wheel.platforms);
    slice declared = buf_slice(&a->wheel.declared);
    const platform_tag inner = declared.size ? read_tag(slice_split(&declared, '.')) : a->tag;
    if (a->tag.system == SYSTEM_OTHER) {
        buf_printf(&a->summary, "Wheel %s is not audited: only Windows and Linux tags are", a->name);
        return LEVEL_INFO;
    }

    find_mismatches(a);
    if (a->mismatches.count) {
        return describe_mismatches(a);
    }
    if (declared.size == 0 && (inner.system != a->tag.system || inner.machine != a->tag.machine)) {
        buf_printf(&a->summary, "Wheel %s is named for %s, but its WHEEL file says %s", a->name, platforms,
                   buf_text(&a->wheel.declared));
        buf_puts(&a->fix, "Build it again under the right tag, or change both with `python -m wheel tags "
                          "--platform-tag TAG FILE`.");
        return LEVEL_WARNING;
    }

    if (a->fitting) {
        buf_printf(&a->summary, "Wheel %s: the tag fits its %zu native file%s", a->name, a->fitting,
                   a->fitting == 1 ? "" : "s");
    } else {
        buf_printf(&a->summary, "Wheel %s holds no native module", a->name);
    }
    return LEVEL_OK;
}

bool audit_wheel(const char *given, const variables *env, shell_kind shell, findings *found, buf *error)
{
    /* A shell completes a folder's name with a slash. */
    const slice whole = slice_of(given);
    char *path = slice_copy(slice_head(whole, whole.size - (whole.size > 1 && path_base(whole).size == 0)));
    audit a = {.name = path_base(slice_of(path)).data, .env = env, .shell = shell};

    const bool is_read = wheel_read(&a.wheel, path, error);
    if (is_read) {
        slice platforms = buf_slice(&a.wheel.platforms);
        a.tag = read_tag(slice_split(&platforms, '.'));
        buf_puts(&a.evidence, path);
        const finding_level level = describe(&a);
        findings_add(found, (finding){AUDIT_CHECK_ID, level, buf_text(&a.summary), buf_text(&a.evidence),
                                      .fix = buf_text(&a.fix)});
    }

    wheel_free(&a.wheel);
    VEC_FREE(&a.mismatches);
    buf_free(&a.summary);
    buf_free(&a.evidence);
    buf_free(&a.fix);
    free(path);
    return is_read;
}
