#include "core/checks/programs/usual_places.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"

bool program_is_runnable(const char *path)
{
    char *full = os_full_path(path);
    const os_entry found = os_look(full);
    free(full);
    return found.kind == OS_PLAIN_FILE && (found.is_executable || os_is_windows());
}

/* A root is a variable's name or a path, and "." is where the user's command ran. It may have stars after
 * its first slash. The likeliest come first. */
static const struct {
    const char *root;
    const char *folder;
    const char *setup;
} usual_places[] = {
    {"./.venv", "bin", "bin/activate"},
    {"./venv", "bin", "bin/activate"},
    {"./.venv", "Scripts", "Scripts/activate.bat"},
    {"./venv", "Scripts", "Scripts/activate.bat"},
    {".", "node_modules/.bin", NULL},
    {"VIRTUAL_ENV", "bin", NULL},
    {"VIRTUAL_ENV", "Scripts", NULL},
    {"CONDA_PREFIX", "bin", NULL},
    {"CONDA_PREFIX", "Library/bin", NULL},
    {"HOME", ".local/bin", NULL},
    {"HOME", "bin", NULL},
    {"CARGO_HOME", "bin", NULL},
    {"HOME", ".cargo/bin", NULL},
    {"HOME", "go/bin", NULL},
    {"USERPROFILE", ".cargo/bin", NULL},
    {"USERPROFILE", ".local/bin", NULL},
    {"APPDATA", "Python/Python*/Scripts", NULL},
    {"LOCALAPPDATA", "Programs/Python/Python*", NULL},
    {"LOCALAPPDATA", "Programs/Python/Python*/Scripts", NULL},

    {"ONEAPI_ROOT", "*/latest/bin", "setvars"},
    {"HOME/intel/oneapi", "*/latest/bin", "setvars"},
    {"/opt/intel/oneapi", "*/latest/bin", "setvars"},
    {"ProgramFiles(x86)/Intel/oneAPI", "*/latest/bin", "setvars"},
    {"CUDA_HOME", "bin", NULL},
    {"CUDA_PATH", "bin", NULL},
    {"/usr/local", "cuda/bin", NULL},
    {"/usr/local", "cuda-*/bin", NULL},
    {"ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*/bin", NULL},
    {"/opt", "rocm/bin", NULL},

    {"ProgramFiles/Microsoft Visual Studio/*/*", "VC/Tools/MSVC/*/bin/Hostx64/x64",
     "VC/Auxiliary/Build/vcvars64.bat"},
    {"ProgramFiles(x86)/Microsoft Visual Studio/*/*", "VC/Tools/MSVC/*/bin/Hostx64/x64",
     "VC/Auxiliary/Build/vcvars64.bat"},
    {"ProgramFiles", "Microsoft Visual Studio/*/*/MSBuild/Current/Bin", NULL},
    {"ProgramFiles(x86)", "Microsoft Visual Studio/*/*/MSBuild/Current/Bin", NULL},
    {"ProgramFiles", "Microsoft Visual Studio/*/*/Common7/IDE/CommonExtensions/Microsoft/CMake/*", NULL},
    {"ProgramFiles(x86)", "Windows Kits/10/bin/10.*/x64", NULL},
    {"ProgramFiles", "CMake/bin", NULL},
    {"ProgramFiles", "LLVM/bin", NULL},
    {"ProgramFiles", "Git/cmd", NULL},

    {"/usr", "local/bin", NULL},
    {"/usr", "bin", NULL},
    {"/usr", "sbin", NULL},
    {"/usr", "local/go/bin", NULL},
    {"/usr", "lib/llvm-*/bin", NULL},
    {"/usr", "lib64/openmpi/bin", NULL},
    {"/snap", "bin", NULL},
};

static const char *const *list_roots(snapshot *s, const place_request *request, const char *root)
{
    slice rest = slice_of(root);
    const char *start = arena_copy(&s->memory, slice_split(&rest, '/'));
    const char *dir = variables_get(s->env, start);
    if (!start[0]) {
        dir = os_is_windows() ? NULL : "/";
    } else if (start[0] == '.') {
        dir = request->cwd;
    }
    return disk_list(s, path_is_absolute(slice_of(dir)) ? dir : NULL, rest.data);
}

/* Of several versions, the one that sorts last. */
static const char *find_in_root(snapshot *s, const char *root, const char *folder, const char *name)
{
    const char *found = NULL;
    for (const char *const *dir = disk_list(s, root, folder); *dir; dir++) {
        const char *path = disk_find_program(s, join_path(&s->memory, *dir, name)).path;
        if (path && program_is_runnable(path)) {
            found = path;
        }
    }
    return found;
}

static const char *find_setup(snapshot *s, const char *root, const char *setup)
{
    if (slice_is(slice_of(setup), "setvars")) {
        setup = os_is_windows() ? "setvars.bat" : "setvars.sh";
    }
    return setup && disk_is_here(root, setup) ? join_path(&s->memory, root, setup) : NULL;
}

program_place usual_places_find(snapshot *s, const place_request *request)
{
    program_place place = {0};
    for (size_t i = 0; i < COUNT_OF(usual_places) && !place.path; i++) {
        if (request->is_late && request->is_late(request->context)) {
            break;
        }
        for (const char *const *root = list_roots(s, request, usual_places[i].root); *root; root++) {
            const char *path = find_in_root(s, *root, usual_places[i].folder, request->name);
            if (path) {
                place = (program_place){path, find_setup(s, *root, usual_places[i].setup)};
            }
        }
    }
    return place;
}
