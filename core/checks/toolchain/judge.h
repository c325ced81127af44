/* Turns a snapshot into findings. Nothing here touches the machine. docs/reference/checks.md lists the
 * checks. */
#ifndef CORE_CHECKS_TOOLCHAIN_JUDGE_H
#define CORE_CHECKS_TOOLCHAIN_JUDGE_H

#include "core/checks/toolchain/snapshot.h"
#include "core/checks/toolchain/toolchain.h"

typedef struct {
    const snapshot *s;
    toolchain_report *report;
    arena *memory;
    bool cache_is_final;    /* no configure will change it */
    const char *id;         /* of the check that is running */
    bool provisional;       /* whether the build may still fix what that check finds. Its row gives the
                               default */
    bool build_env_unknown; /* the build was configured in an environment that was not seen */
} judge;

void judge_all(const snapshot *s, toolchain_report *report);

/* Each is a row of the table in judge.c. `s` is `j->s`. */
typedef void toolchain_check(judge *j, const snapshot *s);
toolchain_check check_architecture;
toolchain_check check_c_compiler, check_cxx_compiler, check_any_compiler, check_cached_compilers;
toolchain_check check_cached_source, check_cached_generator, check_cached_options, check_build_folder;
toolchain_check check_msvc_environment, check_windows_sdk, check_link_order, check_mingw_order;
toolchain_check check_compiler_host, check_path_length;
toolchain_check check_triton_sycl, check_xpu_enabled, check_xpu_host_compiler, check_oneapi, check_sycl;
toolchain_check check_ocloc, check_oneapi_versions, check_level_zero, check_triton_compiler;
toolchain_check check_cmake, check_meson, check_ninja, check_python, check_disk, check_temp, check_memory,
    check_truncation;
toolchain_check check_lost_variables;
toolchain_check check_missing_programs, check_cargo, check_other_tools;

/* Fills in the report's versions. */
void judge_versions(judge *j);

/* `evidence` and `fix` may be NULL. Only a warning or an error is ever provisional. */
void judge_problem(judge *j, finding_level level, const char *summary, const char *evidence, const char *fix);
/* A finding that needs no fix. */
void judge_note(judge *j, finding_level level, const char *summary, const char *evidence);
/* Reports a probe that failed or timed out; false for any other. `what` names it, as in "gcc". */
bool judge_probe(judge *j, const probe_result *probe, const char *what, finding_level level,
                 const char *summary, const char *fix);

/* Text that lasts until all checks have run. */
const char *judge_text(const judge *j, const char *format, ...) PRINTF_LIKE(2, 3);
/* If either part is NULL, only the other. */
const char *judge_join(const judge *j, const char *first, const char *separator, const char *second);
/* "gcc 12.2.0" */
const char *judge_compiler_name(const judge *j, const compiler_facts *c);

/* "step a.o (after 12 of the 40 steps to run)" */
const char *judge_step_that_needs(const judge *j, const char *step, uint32_t steps_before);
/* Whether the compiler of snapshot_compiler has a part in this build, as far as is known. */
bool judge_compiles(const judge *j);

/* Whether the compiler depends on the variables of a Visual Studio shell. */
bool judge_uses_msvc_shell(const judge *j);
/* Whether PyTorch's setup.py will still set up MSVC by itself. scikit-build-core never does. */
bool judge_pytorch_finds_msvc(const judge *j);
/* Reports on dpclang and its SYCL. `level` is for one that is missing or does not run. */
void judge_dpclang(judge *j, finding_level level);
/* What declares a cross-build, or NULL. */
const char *judge_cross(const judge *j);

/* How a setting that was asked for compares with the build folder. */
typedef enum {
    ASKED_IS_MET,
    ASKED_IS_PENDING,   /* a configure that is still to come will take it */
    ASKED_IS_OVERRULED, /* the project, or an option that was given on purpose, has decided otherwise */
    ASKED_IS_IGNORED,
} asked_state;
asked_state judge_asked(const judge *j, const asked_setting *one);
/* Whether the shell asks for another compiler than the one that the folder keeps. */
bool judge_compiler_differs(const judge *j, language_id language);
/* Whether each that differs was chosen on purpose. */
bool judge_compilers_are_meant(const judge *j);
/* Reports that the folder does not do what was asked, with the fix. Each row has a name, what was asked for,
 * and what is configured. */
typedef const char *comparison_row[3];
void judge_difference(judge *j, finding_level level, const char *summary, comparison_row *rows, size_t count,
                      const char *reason);

/* Whether a setting must not be shown or stored. */
bool judge_is_secret(const char *name, const char *value);

/* fix_configure.c: the cheapest commands that make the build folder do all that was asked. */
const char *fix_configure(const judge *j);
/* Whether CMake finds this entry's program with the compiler, and then keeps it whatever -D says. */
bool judge_is_fixed_tool(const char *entry);

/* fix.c: lines to paste into the user's shell. */
const char *fix_word(const judge *j, const char *word);
/* The same for a path that one of the shell's own commands gets. */
const char *fix_path(const judge *j, const char *path);
/* `commands` run CMake in the build folder. Puts MSVC's environment first if they need it. */
const char *fix_with_msvc(const judge *j, const char *commands);
/* A NULL value unsets it. */
const char *fix_set(const judge *j, const char *name, const char *value);
const char *fix_prepend(const judge *j, const char *name, const char *dir);
const char *fix_compilers(const judge *j, const char *cc, const char *cxx);
const char *fix_msvc_shell(const judge *j, machine target);
const char *fix_oneapi(const judge *j);
/* `first`, which may be NULL, and then the removal of the cache, if there is one. */
const char *fix_discard_cache(const judge *j, const char *first);
/* A Python package that brings a tool. */
const char *fix_install(const judge *j, const char *package);
/* `evidence`, and in PowerShell a line on why running the batch file `script` does not help. */
const char *with_powershell_note(const judge *j, const char *evidence, const char *script);

#endif
