/* Visual Studio, the Windows SDK, and the compilers and linkers along PATH. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

static bool ends_in(const char *folder, const char *components)
{
    slice after;
    return path_passes(slice_of(folder), components, &after) && after.size == 0;
}

/* If the disk cannot be seen, the folder's name decides. */
static bool holds(snapshot *s, const char *folder, const char *file, bool by_name)
{
    const fact found = disk_has(s, folder, file);
    return found == FACT_YES || (found == FACT_UNKNOWN && by_name);
}

static void add_tool(snapshot *s, path_tool tool, path_tool_kind kind, const char *folder, const char *file)
{
    tool.kind = kind;
    tool.path = join_path(&s->memory, folder, file);
    VEC_PUSH(&s->on_path, tool);
}

static void look_in(snapshot *s, const char *folder)
{
    path_tool tool = {0};
    const bool is_msvc = msvc_folder_machines(slice_of(folder), &tool.host, &tool.target);
    const bool is_unix = ends_in(folder, "usr/bin|cygwin/bin|cygwin64/bin");
    const bool is_condas = path_passes(slice_of(folder), "Library", NULL);
    /* Git for Windows and conda have folders of these names too, but no compiler in them. */
    const bool is_mingw = ends_in(folder, "mingw64/bin|mingw32/bin|ucrt64/bin|MinGW/bin|Strawberry/c/bin") &&
                          !text_mentions(folder, "Git") && !is_condas && folder[0] != '/';

    if (holds(s, folder, "cl.exe", is_msvc)) {
        add_tool(s, tool, ON_PATH_CL, folder, "cl.exe");
    }
    if (holds(s, folder, "link.exe", is_msvc || (is_unix && !is_condas))) {
        const bool is_gnu =
            !is_msvc && (is_unix || disk_has(s, folder, "msys-2.0.dll|cygwin1.dll") == FACT_YES);
        add_tool(s, tool, is_gnu ? ON_PATH_GNU_LINK : ON_PATH_LINK, folder, "link.exe");
    }
    if (holds(s, folder, "gcc.exe", is_mingw)) {
        add_tool(s, tool, ON_PATH_GCC, folder, "gcc.exe");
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
        for (const char *const *edition = disk_list(s, root, "Microsoft Visual Studio/*/*"); *edition;
             edition++) {
            if (disk_has(s, *edition, "VC/Auxiliary/Build/vcvarsall.bat") == FACT_YES) {
                found = *edition;
            }
        }
    }
    return found;
}

static void find_studio(snapshot *s, prober *p)
{
    const char *vswhere = join_path(&s->memory, snapshot_variable(s, "ProgramFiles(x86)"),
                                    "Microsoft Visual Studio/Installer/vswhere.exe");
    s->has_studio = s->is_saved ? FACT_UNKNOWN : FACT_NO;
    s->studio_dir = studio_in_environment(s);
    if (!s->studio_dir && disk_has(s, vswhere, "") == FACT_YES) {
        const char *component = s->machine == MACHINE_ARM64
                                    ? "Microsoft.VisualStudio.Component.VC.Tools.ARM64"
                                    : "Microsoft.VisualStudio.Component.VC.Tools.x86.x64";
        const char *const argv[] = {vswhere, "-latest",   "-prerelease", "-utf8",     "-products",
                                    "*",     "-requires", component,     "-property", "installationPath",
                                    NULL};
        const probe_result result = probe_run(p, s->env, (probe_request){.argv = argv});
        slice lines = probe_answer(result);
        s->studio_dir = lines.size ? arena_copy(&s->memory, slice_trim(slice_split(&lines, '\n'))) : NULL;
        s->has_studio = result.outcome == PROBE_PASSED ? FACT_NO : FACT_UNKNOWN;
    }
    if (!s->studio_dir) {
        s->studio_dir = studio_in_usual_places(s);
    }
    if (s->studio_dir) {
        s->has_studio = FACT_YES;
    }
}

static fact find_sdk_in(snapshot *s, const char *list)
{
    fact found = snapshot_is_cut(s, list) ? FACT_UNKNOWN : FACT_NO;
    for (const char *const *dir = snapshot_folders(s, list, &s->memory); *dir; dir++) {
        const bool by_name =
            (text_mentions(*dir, "Windows Kits") || path_passes(slice_of(*dir), "ucrt", NULL)) &&
            !path_passes(slice_of(*dir), "NETFXSDK", NULL);
        if (holds(s, *dir, by_name ? "" : "corecrt.h|windows.h", by_name)) {
            return FACT_YES;
        }
        /* A copy of the SDK may have any name. */
        if (disk_has(s, *dir, "") == FACT_UNKNOWN && text_mentions(*dir, "winsdk|windows|kits") &&
            !path_passes(slice_of(*dir), "NETFXSDK|oneAPI", NULL)) {
            found = FACT_UNKNOWN;
        }
    }
    return found;
}

static fact find_windows_sdk(snapshot *s)
{
    const fact found = fact_either(find_sdk_in(s, "INCLUDE"), find_sdk_in(s, "EXTERNAL_INCLUDE"));
    const char *const options = "/I|-I|external:I|winsysroot|winsdkdir";
    const bool may_name_it = text_mentions(snapshot_variable(s, "CL"), options) ||
                             text_mentions(snapshot_variable(s, "_CL_"), options) ||
                             text_mentions(snapshot_variable(s, "CFLAGS"), "winsysroot|winsdkdir|imsvc");
    return fact_either(found, may_name_it ? FACT_UNKNOWN : FACT_NO);
}

void gather_windows(snapshot *s, prober *p)
{
    enum { MOST_FOLDERS = 2000 };
    const char *const *folders = snapshot_folders(s, "PATH", &s->memory);
    s->path_folders = list_length(folders);
    for (size_t i = 0; i < MIN_OF(s->path_folders, MOST_FOLDERS); i++) {
        bool is_repeated = false;
        for (size_t earlier = 0; earlier < i && !is_repeated; earlier++) {
            is_repeated = paths_are_equal(slice_of(folders[earlier]), slice_of(folders[i]), true);
        }
        s->path_repeats += is_repeated;
        if (!is_repeated && path_is_absolute(slice_of(folders[i]))) {
            look_in(s, folders[i]);
        }
    }

    find_studio(s, p);
    s->has_windows_sdk = find_windows_sdk(s);
}
