/* Writes the notes of notes.h, for the tap and for the keeper. */
#include "core/tap/windows/handover.h"

#include "core/tools/drivers.h"
#include "core/tools/tool.h"

#include <string.h>

int64_t note_clock_us(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * 1000000 +
           ticks.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

bool note_write(HANDLE file, slice bytes)
{
    DWORD written = 0;
    return WriteFile(file, bytes.data, (DWORD)bytes.size, &written, NULL) && written == bytes.size;
}

static void add_variable(note_header *note, const wchar_t *wide)
{
    char *entry = tap_utf8(wide);
    if (entry) {
        note_add_variable(note, slice_of(entry));
    }
    tap_free(entry);
}

static void add_wide_block(note_header *note, const wchar_t *block)
{
    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1) {
        add_variable(note, entry);
    }
}

static void add_block(note_header *note, const void *environment, DWORD flags)
{
    if (!environment) {
        wchar_t *own = GetEnvironmentStringsW();
        add_wide_block(note, own);
        FreeEnvironmentStringsW(own);
    } else if (flags & CREATE_UNICODE_ENVIRONMENT) {
        add_wide_block(note, environment);
    } else {
        for (const char *entry = environment; *entry; entry += strlen(entry) + 1) {
            wchar_t *wide = tap_widen(entry);
            add_variable(note, wide);
            tap_free(wide);
        }
    }
}

static bool is_make(slice path, const char *const *argv)
{
    (void)argv;
    return tool_is(path, TOOL_MAKE);
}

static void write_file(const wchar_t *run_dir, const char *name, DWORD disposition, slice bytes)
{
    HANDLE file = bytes.size ? tap_open(run_dir, name, GENERIC_WRITE, disposition, 0) : NULL;
    if (file) {
        note_write(file, bytes);
        CloseHandle(file);
    }
}

tap_context note_variables(const PROCESS_INFORMATION *child, const wchar_t *command, const void *environment,
                           DWORD flags, const tap_context *context)
{
    if (context->serial) {
        return *context;
    }
    /* The build may print the secrets that a make receives too. */
    const bool builds = tap_judge(driver_builds, child->hProcess, command);
    const bool may_get_secrets = builds || tap_judge(is_make, child->hProcess, command);

    note_header *note = may_get_secrets ? tap_alloc(NOTE_MAX_SIZE) : NULL;
    if (note) {
        char *line = tap_utf8(command);
        note_add_argument(note, slice_of(line));
        tap_free(line);
        add_block(note, environment, flags);
        const note_prints prints = note_fingerprint_variables(note);
        write_file(context->run_dir, prints.file_name, CREATE_NEW, prints.line);
    }
    if (note && builds) {
        note->clock_us = note_clock_us();
        write_file(context->run_dir, RUN_FILE_RECEIVED, OPEN_ALWAYS, note_seal_variables(note));
    }
    tap_free(note);

    return builds ? (tap_context){context->library, context->run_dir, 0, TAP_BENEATH_TOOL} : *context;
}
