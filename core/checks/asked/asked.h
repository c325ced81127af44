/* The part of a snapshot that says what the shell and the command ask of the build folder. */
#ifndef CORE_CHECKS_ASKED_ASKED_H
#define CORE_CHECKS_ASKED_ASKED_H

#include "core/formats/cmake_presets.h"
#include "core/tools/tool.h"

/* Stands for a value that only the shell can work out. */
#define REQUEST_UNKNOWN "$"

/* In a build folder that meson-python has made. */
#define MESON_PYTHON_FILE "meson-python-native-file.ini"

/* What the command tells CMake, Meson or the build tool about one build folder. */
typedef struct {
    variables options;  /* by -D, -G, --buildtype and the like, under the names that the folder has */
    variables assigned; /* for the configure alone, as in `CFLAGS=-g cmake ...` */
    cmake_preset preset;
    variables preset_options;
    const char *config; /* of `cmake --build` */
    const char *cwd;    /* of that part of the command; NULL if there is none */
    tool_id runner;     /* what builds, if the command names it */
    bool configures;    /* also a folder that is configured already */
    bool sets_up;       /* `meson setup` */
    bool has_initial_cache;
    bool builds_nothing; /* as `ninja clean` */
} request_facts;

typedef enum {
    SETTING_OPTION,
    SETTING_BUILD_TYPE,
    SETTING_FLAGS,
    SETTING_FIRST_ONLY, /* a toolchain file or a compiler, which only a fresh configure can change */
    SETTING_GENERATOR,
} setting_kind;

typedef enum {
    FROM_COMMAND,
    FROM_CONFIG, /* --config */
    FROM_PRESET,
    FROM_VARIABLE,  /* that CMake, Meson or the project's own files read */
    FROM_FORWARDED, /* a variable that a Python build passes on */
} setting_origin;

typedef struct {
    setting_kind kind;
    setting_origin origin;
    const char *name; /* as the folder has it */
    const char *value;
    const char *said;       /* as the user wrote it: "DEBUG=1", "--config Release" */
    const char *variable;   /* NULL if it is none */
    const char *configured; /* empty if the folder has none */
    bool is_passed;         /* to each configure that this command runs */
    bool is_forced;         /* the project's own files, or a Meson option, may have set what is configured */
    bool is_meant;          /* the user has chosen the configured value in spite of the variable */
} asked_setting;

typedef struct {
    VEC(asked_setting) settings;   /* each name once, from the origin that outranks the others */
    VEC(named_value) dormant;      /* options that the folder does not have, until another is turned on */
    bool compiler_is_outranked[2]; /* by language: CC or CXX would not count in a fresh configure either */
    bool compiler_is_meant[2];     /* the user has chosen the folder's in spite of CC or CXX */
    bool runs_torch_setup;         /* and it will not configure */
    bool is_for_python;            /* a Python build configures the folder again once its cache is gone */
} asked_facts;

typedef struct {
    const char *build_dir;    /* as commands should name it */
    bool is_moved;            /* or copied, since it was configured */
    bool has_source;          /* the configured one exists */
    const char *other_source; /* the one that the user means, if that is not the configured one */
    const char *own_folder;   /* for that, if the build folder is another checkout's and must stay so */
    bool own_folder_exists;
    bool is_renewed; /* the Python build that made the folder sees the move, and configures it again */
} tree_facts;

#endif
