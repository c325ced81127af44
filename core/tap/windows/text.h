/* Memory, text, paths and files without a C runtime. What these return is freed with tap_free, and is NULL on
 * any failure, a NULL argument included. */
#ifndef CORE_TAP_WINDOWS_TEXT_H
#define CORE_TAP_WINDOWS_TEXT_H

#include "core/base/slice.h"

#include <windows.h>

/* Zeroed. */
void *tap_alloc(size_t size);
void tap_free(void *memory);

/* Stands for a function of any type, and is cast to its own before a call. */
typedef void (*any_function)(void);
/* An export of a module that is loaded already, or NULL. */
any_function tap_function(const wchar_t *module, const char *name);

char *tap_utf8(const wchar_t *text);
/* From the process's own code page. */
wchar_t *tap_widen(const char *text);
/* Changes the ASCII letters in place. */
char *tap_lower(char *text);

/* A command line split as the C runtime does it: `size` bytes of UTF-8, each argument ending in NUL. */
char *tap_arguments(const wchar_t *command, size_t *size);
/* The same as a list that ends in NULL, all in one block. */
const char **tap_argv(const wchar_t *command);
/* The same `size` bytes, with the full path of `dir` as one more argument in front. */
char *tap_dir_and_arguments(const wchar_t *dir, const wchar_t *command, size_t *size);

wchar_t *tap_image_path(HANDLE process);
/* That path in UTF-8 and lower case. */
char *tap_program(HANDLE process);
wchar_t *tap_full_path(const wchar_t *path);
/* `name` inside `path`, or `path` alone if `name` is NULL, in the form that may pass MAX_PATH. */
wchar_t *tap_long_path(const wchar_t *path, const wchar_t *name);
/* Opens that file, and shares it with everyone. The last three are as for CreateFile. The caller closes it.
 */
HANDLE tap_open(const wchar_t *path, const char *name, DWORD access, DWORD disposition, DWORD flags);
/* Calls `test` with a new process's program and arguments. False if they cannot be read. */
bool tap_judge(bool (*test)(slice program, const char *const *argv), HANDLE process, const wchar_t *command);

#endif
