/* What is known about build tools, compilers and launchers. Nothing here allocates or asserts: the tap calls
 * it between vfork and exec. */
#ifndef CORE_TOOLS_TOOL_H
#define CORE_TOOLS_TOOL_H

#include "core/base/slice.h"

/* Programs that no code has to tell apart are TOOL_OTHER, and differ only in their traits. */
typedef enum {
    TOOL_UNKNOWN,
    TOOL_OTHER,
    TOOL_NINJA,
    TOOL_MAKE,
    TOOL_MSBUILD,
    TOOL_CMAKE,
    TOOL_MESON,
    TOOL_PYTHON,
    TOOL_PIP,
    TOOL_UV,
    TOOL_SH, /* any Unix shell */
    TOOL_CMD,
    TOOL_ENV,
    TOOL_CL,
    TOOL_NVCC,
} tool_id;

typedef enum {
    TRAIT_DRIVER = 1 << 0,          /* it may lead to a ninja, and so gets the tap */
    TRAIT_RUNS_STEPS = 1 << 1,      /* its child processes are the steps of a build */
    TRAIT_NEEDS_CONFIGURE = 1 << 2, /* it works in a folder that another command has configured */
    TRAIT_KEEPS_CHILDREN = 1 << 3,  /* it never asks for a child to leave its Windows job */
    TRAIT_INTERPRETER = 1 << 4,     /* its first operand is a script */
    TRAIT_RUNS_PYTHON = 1 << 5,
    TRAIT_BUILDS_PACKAGES = 1 << 6, /* of Python */
    TRAIT_COMPILER = 1 << 7,
    TRAIT_LINKER = 1 << 8,
    TRAIT_LAUNCHER = 1 << 9,     /* it runs the compiler that follows it */
    TRAIT_DELEGATES = 1 << 10,   /* a server or another machine does its work */
    TRAIT_PREFIXED = 1 << 11,    /* a target may come before its name, as in x86_64-linux-gnu-gcc */
    TRAIT_RSP_GNU = 1 << 12,     /* it reads @FILE, with GNU quoting */
    TRAIT_RSP_WINDOWS = 1 << 13, /* it reads @FILE, with Microsoft's quoting */
} tool_trait;

/* What a command asks its tool to do. */
typedef enum {
    ACTION_OTHER,
    ACTION_CONFIGURE,
    ACTION_WORKFLOW, /* configure, then build */
    ACTION_BUILD,
    ACTION_TEST,
    ACTION_INSTALL,
    ACTION_PACKAGE,
} tool_action;

/* An option, which may stand anywhere, or a subcommand, which stands first. */
typedef struct {
    const char *words;
    tool_action action;
} tool_mode;

typedef struct {
    const char *names; /* separated by spaces; a final * matches any ending */
    tool_id id;
    uint32_t traits;
    tool_action action;       /* when no mode is given */
    const tool_mode *modes;   /* NULL, or a list that ends in NULL words */
    const char *jobs_options; /* those that set the number of jobs, or NULL */
} tool_info;

/* These ignore the folder, ".exe", a version at the end of the name, and case. tool_find never gives NULL. */
const tool_info *tool_find(slice path);
bool tool_is(slice path, tool_id id);
/* Whether it has any of `traits`. */
bool tool_has(slice path, uint32_t traits);
/* The same, but case counts. */
bool tool_has_exact(slice path, uint32_t traits);
/* NULL after the last row of the table. */
const tool_info *tool_at(size_t index);

/* Whether it sets the number of jobs for any tool. It has no value attached. */
bool tool_is_jobs_option(slice word);

/* `argv` starts with the program, and ends in NULL. */
tool_action tool_action_of(const tool_info *tool, const char *const *argv);

typedef struct {
    const tool_info *tool;
    tool_action action;
    const char *const *argv; /* from the tool's own name on */
} tool_command;

/* `argv` ends in NULL, and may be empty. Meson is also found behind the Python that runs it. */
tool_command tool_command_of(const char *const *argv);

#endif
