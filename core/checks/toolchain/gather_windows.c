/* Visual Studio, the Windows SDK, and the compilers and linkers along PATH. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

static bool ends_in(const char *folder, const char *components)
{
    slice after;
    return path_passes(slice_of(folder), components, &after) && after.size == 0;
}

/* Where the disk cannot be seen, a folder's name is all that there is to go by. */
static bool holds(snapshot *s, const char *folder, const char *file, bool by_name)
{
    const fact found = disk_has(s, folder, file);
    return found == FACT_YES || (found == FACT_UNKNOWN && by_name);
}

static void look_in(snapshot *s, const char *folder, size_t position)
{
    path_tool tool = {.position = position};
    const bool is_msvc = msvc_folder_machines(slice_of(folder), &tool.host, &tool.target);
    const bool is_unix =
        ends_in(folder, "usr/bin") || ends_in(folder, "cygwin/bin") || ends_in(folder, "cygwin64/bin");
    /* Git for Windows and conda have folders of these names too, but no compiler in them. */
    const bool is_mingw =
        (ends_in(folder, "mingw64/bin") || ends_in(folder, "mingw32/bin") || ends_in(folder, "ucrt64/bin") ||
         ends_in(folder, "MinGW/bin") || ends_in(folder, "Strawberry/c/bin")) &&
        !text_mentions(folder, "Git") && !path_passes(slice_of(folder), "Library", NULL) && folder[0] != '/';
    if (holds(s, folder, "cl.exe", is_msvc)) {
        tool.kind = ON_PATH_CL;
        tool.path = snapshot_join(&s->memory, folder, "cl.exe");
        VEC_PUSH(&s->on_path, tool);
    }
    if (holds(s, folder, "link.exe",
              is_msvc || (is_unix && !path_passes(slice_of(folder), "Library", NULL)))) {
        const bool is_gnu =
            !is_msvc && (is_unix || disk_has_any(s, folder, "msys-2.0.dll cygwin1.dll") == FACT_YES);
        tool.kind = is_gnu ? ON_PATH_GNU_LINK : ON_PATH_LINK;
        tool.path = snapshot_join(&s->memory, folder, "link.exe");
        VEC_PUSH(&s->on_path, tool);
    }
    if (holds(s, folder, "gcc.exe", is_mingw)) {
        tool.kind = ON_PATH_GCC;
        tool.path = snapshot_join(&s->memory, folder, "gcc.exe");
        VEC_PUSH(&s->on_path, tool);
    }
}

static const char *studio_in_environment(snapshot *s)
{
    const path_tool *cl = snapshot_first_on_path(s, ON_PATH_CL);
    const char *const inside[] = {snapshot_variable(s, "VCINSTALLDIR"), cl ? cl->path : NULL};
    if (snapshot_variable(s, "VSINSTALLDIR")) {
        return arena_copy(&s->memory, without_last_slashes(slice_of(snapshot_variable(s, "VSINSTALLDIR"))));
    }
    for (size_t i = 0; i < COUNT_OF(inside); i++) {
        for (slice dir = without_last_slashes(slice_of(inside[i])); path_starts_with_drive(dir);
             dir = folder_above(dir)) {
            if (words_include("VC", path_base(dir))) {
                return arena_copy(&s->memory, folder_above(dir));
            }
        }
    }
    return NULL;
}

static const char *studio_in_usual_places(snapshot *s)
{
    static const char *const roots[] = {"ProgramFiles(x86)", "ProgramFiles"};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *root = snapshot_variable(s, roots[i]);
        const char *const *years =
            disk_list(s, root ? snapshot_join(&s->memory, root, "Microsoft Visual Studio") : NULL);
        for (; *years; years++) {
            for (const char *const *edition = disk_list(s, *years); *edition; edition++) {
                found =
                    disk_has(s, *edition, "VC/Auxiliary/Build/vcvarsall.bat") == FACT_YES ? *edition : found;
            }
        }
    }
    return found;
}

static void find_studio(snapshot *s, prober *p)
{
    const char *programs = snapshot_variable(s, "ProgramFiles(x86)");
    const char *const finder = "Microsoft Visual Studio/Installer/vswhere.exe";
    s->studio_dir = studio_in_environment(s);
    s->has_studio = s->cut ? FACT_UNKNOWN : FACT_NO;
    if (!s->studio_dir && disk_has(s, programs, finder) == FACT_YES) {
        const char *const argv[] = {snapshot_join(&s->memory, programs, finder),
                                    "-latest",
                                    "-prerelease",
                                    "-utf8",
                                    "-products",
                                    "*",
                                    "-requires",
                                    s->machine == MACHINE_ARM64
                                        ? "Microsoft.VisualStudio.Component.VC.Tools.ARM64"
                                        : "Microsoft.VisualStudio.Component.VC.Tools.x86.x64",
                                    "-property",
                                    "installationPath",
                                    NULL};
        const probe_result answer = probe_run(p, s->env, (probe_request){.argv = argv});
        slice lines = slice_of(answer.outcome == PROBE_PASSED ? answer.output : NULL);
        s->studio_dir = lines.size ? arena_copy(&s->memory, slice_trim(slice_split(&lines, '\n'))) : NULL;
        s->has_studio = answer.outcome == PROBE_PASSED ? FACT_NO : FACT_UNKNOWN;
    }
    s->studio_dir = s->studio_dir ? s->studio_dir : studio_in_usual_places(s);
    s->has_studio = s->studio_dir ? FACT_YES : s->has_studio;
}

static fact find_windows_sdk(snapshot *s)
{
    fact found = snapshot_is_cut(s, "INCLUDE") ? FACT_UNKNOWN : FACT_NO;
    for (const char *const *dir = snapshot_folders(s, "INCLUDE", &s->memory); *dir && found != FACT_YES;
         dir++) {
        const bool by_name = text_mentions(*dir, "Windows Kits") || path_passes(slice_of(*dir), "ucrt", NULL);
        const bool is_for_net = path_passes(slice_of(*dir), "NETFXSDK", NULL);
        if (by_name && !is_for_net ? disk_has(s, *dir, "") != FACT_NO
                                   : disk_has(s, *dir, "corecrt.h") == FACT_YES) {
            found = FACT_YES;
        }
    }
    return found;
}

void gather_windows(snapshot *s, prober *p)
{
    enum { MOST_FOLDERS = 1000 };
    const char *const *folders = snapshot_folders(s, "PATH", &s->memory);
    for (size_t i = 0; folders[i] && i < MOST_FOLDERS; i++) {
        bool is_repeated = false;
        for (size_t earlier = 0; earlier < i && !is_repeated; earlier++) {
            is_repeated = paths_are_equal(slice_of(folders[earlier]), slice_of(folders[i]), true);
        }
        if (!is_repeated && path_is_absolute(slice_of(folders[i]))) {
            look_in(s, folders[i], i);
        }
    }
    find_studio(s, p);
    s->has_windows_sdk = find_windows_sdk(s);
}
