/* What Meson has chosen in a build folder. Text that the folder does not give is NULL. */
#ifndef CORE_FORMATS_MESON_FOLDER_H
#define CORE_FORMATS_MESON_FOLDER_H

#include "core/base/variables.h"

#define MESON_INFO_FILE "meson-info/meson-info.json"
#define MESON_OPTIONS_FILE "meson-info/intro-buildoptions.json"
#define MESON_COMMAND_FILE "meson-private/cmd_line.txt"

/* A compiler for the machine that will run the product. */
typedef struct {
    const char *language;       /* as Meson names it: "c", "cpp", "rust" */
    const char *const *command; /* with its launcher and options; has a word, and ends in NULL */
    const char *id;             /* "gcc", "clang", "msvc" */
    const char *version;
} meson_compiler;

typedef struct {
    arena memory;
    const char *version; /* of Meson */
    const char *source_dir;
    const char *build_dir; /* where the folder was when it was configured */
    const char *cpu_family;
    variables options; /* each one in force, as -D takes it: true, 3, a,b */
    variables given;   /* those that a command line set, as they were typed */
    VEC(const char *) cross_files;
    VEC(const char *) native_files;
    VEC(meson_compiler) compilers;
} meson_folder;

/* False if Meson has never finished configuring `dir`. `given` and the files may be known even then. Free
 * `folder` in both cases. */
bool meson_folder_read(const char *dir, meson_folder *folder);
/* NULL if the project does not use the language. */
const meson_compiler *meson_folder_compiler(const meson_folder *folder, const char *language);
void meson_folder_free(meson_folder *folder);

#endif
