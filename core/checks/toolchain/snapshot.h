/* The facts that the checks judge. gather.h fills them in; judge.h reads them and nothing else. Text that is
 * not known is NULL. */
#ifndef CORE_CHECKS_TOOLCHAIN_SNAPSHOT_H
#define CORE_CHECKS_TOOLCHAIN_SNAPSHOT_H

#include "core/base/machine.h"
#include "core/base/variables.h"
#include "core/checks/asked/asked.h"
#include "core/checks/programs/needed.h"
#include "core/checks/programs/seen.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/meson_folder.h"
#include "core/text/shell.h"
#include "core/tools/cmake_defaults.h"

typedef enum { FACT_UNKNOWN, FACT_NO, FACT_YES } fact;
typedef enum { PROFILE_NATIVE, PROFILE_XPU, PROFILE_TRITON, PROFILE_COUNT } profile_id;
typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_COUNT } language_id;

enum { PROBE_LIMIT_SECONDS = 10 };

/* The result of running a tool. */
typedef struct {
    enum { PROBE_NOT_RUN, PROBE_PASSED, PROBE_FAILED, PROBE_TIMED_OUT } outcome;
    const char *command;
    const char *output;
    machine object; /* of the file that it compiled */
} probe_result;

typedef struct {
    fact found;
    const char *path;
    const char *version;
    probe_result asked; /* for that version */
} tool_facts;

typedef enum { FAMILY_OTHER, FAMILY_GCC, FAMILY_CLANG, FAMILY_MSVC, FAMILY_INTEL } compiler_family;

typedef struct {
    const char *program; /* as it was named, without a launcher; NULL if there is no such compiler */
    const char *origin;  /* the variable that names it; NULL for a default */
    const char *const *options;
    tool_facts tool;
    compiler_family family;
    machine target;
    machine host;            /* of cl.exe, from its folder */
    const char *flag;        /* such as -m32, if that sets the target */
    const char *flag_origin; /* the variable that holds it */
    bool is_for_other_os;
    probe_result probe;
} compiler_facts;

typedef enum { ON_PATH_CL, ON_PATH_LINK, ON_PATH_GNU_LINK, ON_PATH_GCC } path_tool_kind;

/* A compiler or linker on a Windows PATH. The snapshot has them in that order. */
typedef struct {
    path_tool_kind kind;
    const char *path;
    machine host;
    machine target;
} path_tool;

typedef enum {
    COMMAND_NONE,      /* `doctor` */
    COMMAND_INERT,     /* starts nothing that could build */
    COMMAND_CONFIGURE, /* cmake or meson */
    COMMAND_BUILD,     /* ninja, make, cmake --build, a compiler */
    COMMAND_PYTHON,
    COMMAND_SCRIPT, /* anything else */
} command_kind;

typedef struct {
    command_kind kind;
    const char *program;
    variables settings; /* its -DNAME=value, and make's NAME=value */
    const char *source_dir;
    const char *build_dir;
    const char *cross; /* the option that declares a cross-build */
    int64_t jobs;
    bool packages; /* setup.py, pip and the like */
    bool makes_wheel;
    bool isolates;     /* it fetches the project's build tools by itself */
    bool uses_presets; /* which may set anything */
    bool discards_cache;
    bool runs_inductor;
    bool names_xpu;
    bool sets_up_sdks; /* a Python script that mentions oneAPI or Level Zero */
} command_facts;

typedef struct {
    const char *dir;
    bool has_cmake;
    bool is_native; /* it has the files of a C or C++ build system */
    bool is_python;
    bool has_modules; /* that need Python's headers */
    bool is_pytorch;
    bool is_xpu_ops;
    bool is_triton;
    bool names_torch; /* it is PyTorch, or may build on it */
    bool uses_scikit_build;
    bool has_torch_setup; /* PyTorch's setup.py, which runs CMake only in a new build folder */
    bool wants_ninja;     /* from scikit-build-core, which would else take Visual Studio's generator */
    bool has_other_build; /* besides CMake */
    bool needs_cargo;     /* for setuptools-rust, which does not fetch it as maturin does */
    bool lacks_meson;     /* which is its only build system */
    bool has_own_python;  /* in a virtual environment, or through uv */
    fact knows_dpclang;   /* this and the next are read from PyTorch's and torch-xpu-ops' CMake files */
    fact needs_opencl;
    fact accepts_clang;
    const char *cmake_minimum;
    const char *cmake_policies; /* the newest version whose policies it takes */
} project_facts;

/* What CMake or Meson has chosen in the build folder. */
typedef struct {
    const char *path; /* NULL if there is none, or it is about to be discarded */
    const char *dir;
    const char *source_dir;
    const char *made_in;    /* where the folder was when it was configured */
    int64_t chosen_wall_ms; /* when its compilers were chosen; zero if that is unknown */
    bool is_fresh;          /* written during this run */
    bool is_new;            /* and its compilers were chosen then too */
    bool was_configured;    /* during this run, even if that changed nothing */
    bool is_foreign;        /* from another OS */
    bool is_one_of_many;    /* `doctor` has picked it, and the user may mean another */
    bool is_meson;
    const char *cross;
    compiler_facts compilers[LANGUAGE_COUNT];

    /* Of CMake. */
    const char *version;
    cached_settings settings;         /* all its entries */
    variables entries;                /* the few that the checks ask for */
    const char *build_type;           /* that the generated files have; the project may overrule the entry */
    const char *toolchain_file;       /* that it has read; empty for none */
    const char *const *nested_caches; /* of the projects that it fetches; ends in NULL */
    machine host;
    fact has_make_program;

    /* Of Meson. */
    meson_folder meson;
    const char *machine_files; /* the text of its cross and native files */
} cache_facts;

typedef struct {
    tool_facts tool;
    machine arch;
    const char *platform;
    const char *include_dir;
    fact has_headers;
    bool is_skipped;   /* to save time */
    fact has_packages; /* whether `packages` could be listed */
    variables packages;
    variables details; /* "conda:NAME", and "torch:NAME" for how the installed torch was built */
} python_facts;

typedef enum {
    SDK_UNSET,
    SDK_UNSEEN, /* on another machine */
    SDK_GOOD,
    SDK_EMPTY,
    SDK_QUOTED,
    SDK_PADDED,
    SDK_LIST,
    SDK_NOWHERE,
    SDK_TOO_DEEP,
    SDK_SEEMS_TOO_DEEP,
    SDK_NO_HEADER,
    SDK_NO_LOADER,
} sdk_state;

typedef struct {
    const char *name;
    const char *value;
    sdk_state state;
    const char *corrected; /* the value without its fault */
} sdk_variable;

/* What the folders that a compiler searches tell of a file. A later one outranks an earlier. */
typedef enum {
    SEARCH_MISSING,
    SEARCH_UNSEEN, /* some folder cannot be seen, and may hold anything */
    SEARCH_NAMED,  /* such a folder is named as one that holds it */
    SEARCH_FOUND,
} search_state;

typedef struct {
    search_state state;
    const char *dir;
} search_result;

typedef struct {
    sdk_variable variables[2]; /* in the order that Triton reads them */
    search_result header;
    search_result loader;
    bool is_hidden;          /* the system has the SDK, but Triton's compiler does not look there */
    const char *loader_dir;  /* on Linux, the SDK's own, which Triton does not search */
    const char *better_root; /* than the one that Triton takes */
    const char *version;
    probe_result probe;
} level_zero_facts;

/* How Triton compiles its helpers at run time. */
typedef struct {
    compiler_facts compiler;
    bool has_sysroot;            /* as conda's compilers have */
    const char *system_compiler; /* one that has none */
    bool awaits_probe;           /* beside a build, until probes may start */
    probe_result control;        /* without any SDK, after a probe has failed */
    enum {
        SYCL_FROM_NOWHERE,
        SYCL_FROM_ICPX,
        SYCL_FROM_ONEAPI_ROOT,
        SYCL_FROM_WHEEL,
        SYCL_FROM_DPCLANG
    } sycl;
    const char *sycl_root;
    fact has_sycl_headers;
    probe_result sycl_probe;
} triton_facts;

/* The open-source SYCL compiler, which stands in for oneAPI. */
typedef struct {
    bool is_chosen;
    tool_facts tool;
    const char *package; /* its name for pkg-config */
    fact has_package;
    const char *package_dir; /* beside it, if pkg-config does not look there */
} dpclang_facts;

typedef struct {
    const char *root_origin; /* SYCL_ROOT or CMPLR_ROOT; NULL if the root is a default or icx's own */
    const char *root;
    fact root_exists;
    tool_facts icx;
    tool_facts on_path; /* icx, or for Triton icpx */
    fact has_headers;
    fact has_sycl_library;
    fact has_opencl_library;
    tool_facts ocloc;
    const char *ocloc_off_path; /* its folder */
    const char *setvars;
    probe_result probe;
} oneapi_facts;

typedef struct {
    const char *dir;
    fact exists;
    int64_t free_bytes; /* negative if unknown */
} folder_facts;

/* Where else the build may get a variable that its recent runs had. */
typedef struct {
    const char *command;    /* with the text of its scripts */
    const char *configured; /* the text in which the build folder keeps its settings */
    const char *oneapi_script;
    fact has_venv;
    bool venv_has_tools;
} lost_facts;

/* The programs that the build really runs, and those that it will miss. */
typedef struct {
    bool is_settled; /* the build tool has started on these steps, with the PATH that was judged */
    tool_facts tools[USED_KINDS]; /* but for USED_COMPILER */
    compiler_facts compilers[SOURCE_KINDS];
    VEC(compiler_facts) other_compilers;
    VEC(struct missing_program) missing;
    const needed_program *ocloc_use; /* NULL if no step needs it */
    bool lacks_cargo;                /* for a Python package, which has no manifest */
    const char *cargo_off_path;      /* its folder, or NULL */
} used_facts;

typedef struct build_programs build_programs;

typedef struct {
    /* Given. */
    const variables *env;      /* ignores case on Windows */
    const variables *launched; /* the user's shell's, which `env` is too until the tap has seen another */
    const variables *cut;      /* for a saved `env`, the names that were truncated; else NULL */
    const char *const *argv;   /* NULL for `doctor` */
    const struct python_command *python_command; /* that the build ran; NULL if none is known */
    build_programs *programs; /* what earlier snapshots of the run have learnt; may be NULL */
    const char *cwd;
    const char *given_profile;
    const char *given_source_dir;
    const char *given_build_dir;
    const struct lost_variables *lost; /* may be NULL */
    int64_t started_wall_ms;
    const char *xpu_off; /* the line in which configure turned XPU off */
    shell_kind shell;
    bool is_source_named; /* the user gave `given_source_dir`, and not the build folder */
    bool cache_was_reset; /* CMake said that it deleted its cache */
    bool is_building;     /* a build tool has started */
    bool saw_triton;      /* compile something */

    /* Gathered. */
    bool windows;
    bool is_saved; /* `env` is from another machine */
    bool has_manifest;
    arena memory;
    profile_id profile;
    machine machine;
    const char *machine_detail;
    command_facts command;
    project_facts project;
    cache_facts cache;
    request_facts request;
    asked_facts asked;
    tree_facts tree;
    compiler_facts compilers[LANGUAGE_COUNT];             /* that a fresh configure would take */
    const compiler_facts *used_compilers[LANGUAGE_COUNT]; /* that the steps run; NULL where none is known */
    bool has_steps;                                       /* a manifest has told them all */
    used_facts used;
    VEC(path_tool) on_path;
    size_t path_folders;
    size_t path_repeats;
    const char *studio_dir;
    fact has_studio;
    fact has_windows_sdk;
    python_facts python;
    tool_facts cmake;
    tool_facts ninja;
    level_zero_facts level_zero;
    oneapi_facts oneapi;
    dpclang_facts dpclang;
    triton_facts triton;
    lost_facts instead;
    folder_facts build_folder;
    folder_facts temp_folder;
    const char *temp_error; /* why nothing can be made there */
    int64_t memory_bytes;
    int64_t processors;
    variables about; /* as os_describe has it, and "CPU" */
} snapshot;

void snapshot_free(snapshot *s);
extern const char *const profile_names[PROFILE_COUNT];

/* NULL if the variable is unset, empty or truncated. */
const char *snapshot_variable(const snapshot *s, const char *name);
/* The same, but the command's own setting of that name comes first. */
const char *snapshot_setting(const snapshot *s, const char *name);
/* The cache's entry, else that setting. */
const char *snapshot_cached_or_set(const snapshot *s, const char *name);
bool snapshot_is_cut(const snapshot *s, const char *name);
/* The folders of a list such as PATH, as far as they are whole. The result ends in NULL. */
const char *const *snapshot_folders(const snapshot *s, const char *name, arena *memory);

/* Its full path if that is known, else its name. */
const char *compiler_location(const compiler_facts *c);
/* Whether it is named by a full path that does not exist. */
bool compiler_is_gone(const compiler_facts *c);
bool compiler_is_bare_cl(const compiler_facts *c);
/* The one that Triton reads. */
const sdk_variable *level_zero_variable(const level_zero_facts *ze);

/* Whether the command is a script, which may set up anything before it builds. */
bool snapshot_is_wrapped(const snapshot *s);
/* Whether there is a cache, and it was made on this OS. */
bool snapshot_has_own_cache(const snapshot *s);
/* Of any entry of CMake's or option of Meson's. NULL if there is none; it may be empty. */
const char *snapshot_configured(const snapshot *s, const char *name, arena *memory);
/* Whether the folder's generator has several build types at once. */
bool snapshot_is_multi_config(const snapshot *s);
/* The one that the steps run, else the cache's, else the one that configure would take. */
const compiler_facts *snapshot_compiler(const snapshot *s, language_id language);
/* Of the C compiler if there is one, else of the C++ one. */
const compiler_facts *snapshot_main_compiler(const snapshot *s);
const path_tool *snapshot_first_on_path(const snapshot *s, path_tool_kind kind);
const char *snapshot_generator(const snapshot *s);
bool snapshot_has_msvc_shell(const snapshot *s);
/* MSBuild sets up MSVC by itself, whatever the shell, CC and CXX say. */
bool snapshot_uses_msbuild(const snapshot *s);
bool snapshot_needs_python(const snapshot *s);
/* Whether there is any sign that C or C++ will be compiled. */
bool snapshot_needs_compiler(const snapshot *s);

#endif
