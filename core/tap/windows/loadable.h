/* Whether a program can take the tap without harm. */
#ifndef CORE_TAP_WINDOWS_LOADABLE_H
#define CORE_TAP_WINDOWS_LOADABLE_H

#include <stdbool.h>
#include <windows.h>

/* True for an x64 program that is not one of Cygwin's or MSYS2's. */
bool loadable_into(const wchar_t *program);
bool loadable_read_headers(const wchar_t *program, IMAGE_NT_HEADERS64 *headers);

#endif
