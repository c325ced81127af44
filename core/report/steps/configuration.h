/* What a fresh clone needs so that its build folder gets the settings that the run's folder had. */
#ifndef CORE_REPORT_STEPS_CONFIGURATION_H
#define CORE_REPORT_STEPS_CONFIGURATION_H

#include "core/base/variables.h"
#include "core/run/run.h"

typedef VEC(const char *) word_list;

/* A setting of the folder that is not known to be a default. */
typedef struct {
    const char *name;
    const char *value;
    const char *type;     /* CMake's, where the value would be misread without it; else NULL */
    const char *variable; /* one that gives it too, as CFLAGS does; or NULL */
    const char *variable_value;
    bool is_in_shell; /* the run had that variable, with that value */
    bool is_certain;  /* somebody gave it: it is not only a value whose default is unknown */
} choice;

typedef struct {
    arena memory;
    const run *run;
    const char *dir;
    const char *source;
    variables shell;    /* the run's, and those that its command sets */
    variables assigned; /* only the latter */
    word_list typed;    /* the words of the command, also those inside a shell's text */
    bool builds_package;
    bool is_kept; /* the folder was configured before the run */
    VEC(choice) choices;
    variables options; /* all that the folder has, chosen or not, for a later run to compare with */
    word_list given;   /* the names of those that only exist because a command gave them */

    /* The result. An empty value in `changed` takes a variable out of the steps. */
    variables changed;
    word_list prepare;   /* a command that precedes the next one */
    word_list configure; /* one that precedes the run's own */
    bool runs_in_dir;    /* the latter starts in the build folder */
    word_list appended;  /* more arguments for the run's own */
    word_list ignored;   /* the options of the run's own that had no effect */
    word_list files;     /* that those commands read, and that a clone may lack */
} configuration;

/* configuration.c */
void configuration_free(configuration *c);
void configuration_add(configuration *c, word_list *words, const char *format, ...) PRINTF_LIKE(3, 4);
/* Of the source folder. Empty if there is no such file. */
slice configuration_read_source(configuration *c, const char *name);
/* Whether the build folder has had this file since before the run. */
bool configuration_has_older(const configuration *c, const char *name);
/* Whether one of the command's words is this. */
bool configuration_is_typed(const configuration *c, const char *word);
/* Whether the command or its shell gives the choice again. */
bool configuration_repeats(const configuration *c, const choice *one);
bool configuration_repeats_all(const configuration *c);
/* The name under which CMake gets a variable of the shell. */
const char *configuration_passed_name(configuration *c, const char *variable);
void configuration_set(configuration *c, const char *variable, const char *value);
/* For a variable of the shell that the folder did not take. `value` is the folder's own. */
void configuration_overrule(configuration *c, const char *variable, const char *value);
/* Whether a variable such as CC means the compiler at `path`, with these arguments. */
bool configuration_is_compiler(configuration *c, const char *variable, const char *path, slice arguments);
bool word_gives_choice(slice word, const choice *one);
/* "-DNAME=value" */
const char *choice_option(configuration *c, const choice *one);
/* Whether the command needs a folder that another command has configured. */
bool command_only_builds(const char *const *argv);

/* Each is false if the folder is not of its kind. */
bool configuration_of_cmake(configuration *c);
bool configuration_of_meson(configuration *c);
bool configuration_of_autoconf(configuration *c);

/* cmake_choices.c: adds the choices, and overrules the variables that the cache did not take. */
void cmake_choices_find(configuration *c, slice cache, const variables *of_preset);
void cmake_options_note(configuration *c, slice cache);

/* configuring_run.c */
void configuration_take_earlier_variables(configuration *c);

/* configuration_python.c: for a build that runs CMake or Meson itself, with settings of its own. Each gives
 * the choices in that build's way, and is false for any other build. */
bool configuration_of_pytorch(configuration *c, slice cache);
bool configuration_of_scikit_build(configuration *c, slice cache);
bool configuration_of_meson_python(configuration *c, const word_list *file_options);
bool configuration_is_pytorch(const configuration *c);
/* Whether a setup.py of another kind gives all the choices again by itself. */
bool configuration_is_all_from_setup(configuration *c);

#endif
