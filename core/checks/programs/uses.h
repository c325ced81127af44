/* The programs that a step's command starts: by name, through another program, or by an option. */
#ifndef CORE_CHECKS_PROGRAMS_USES_H
#define CORE_CHECKS_PROGRAMS_USES_H

#include "core/tools/shell_line.h"

#include "core/base/arena.h"

/* Stands for a folder or a PATH that only the running shell knows. */
#define USE_UNKNOWN "$?"

typedef struct {
    const char *name;
    const char *dir;    /* where it starts: absolute, or from the step's own folder */
    const char *search; /* the PATH that the command gives it, in which "$PATH" may stand; else NULL */
    command_need need;
    const char *const *argv; /* NULL for a mere launcher, and for a program that an option asks for */
    const char *compiler;    /* that starts it because of `option`; else NULL */
    const char *option;
} program_use;

typedef struct {
    void (*take)(void *context, const program_use *use);
    /* Appends a file, named from the step's folder. May be NULL. */
    bool (*read)(void *context, const char *path, buf *text);
    void *context;
    bool windows;
    bool is_for_make; /* which on Windows gives every line to cmd.exe */
} use_sink;

/* `response` is the content of the step's response file, or empty. Of scripts, only CMake's are followed. */
void find_program_uses(slice command, slice response, const use_sink *sink);

/* Whether a shell would still expand something in it. */
bool use_is_unknown(const char *word);

typedef enum { SOURCE_NONE, SOURCE_C, SOURCE_CXX, SOURCE_FORTRAN, SOURCE_KINDS } source_kind;

bool use_is_compiler(const char *program);
/* The options that choose a compiler's target, or rustup's toolchain. NULL if there are none. */
const char *use_choosing_flags(arena *memory, const char *const *argv);
/* What a compiler with these arguments compiles. */
source_kind use_source_kind(const char *const *argv);

#endif
