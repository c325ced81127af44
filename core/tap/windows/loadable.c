#include "core/tap/windows/loadable.h"

#include "core/tap/windows/text.h"

static bool read_at(HANDLE file, DWORD offset, void *data, DWORD size)
{
    OVERLAPPED place = {.Offset = offset};
    DWORD count = 0;
    return ReadFile(file, data, size, &count, &place) && count == size;
}

/* The file is asked, since Server 2016 cannot name the architecture of a process. */
static bool is_x64(const wchar_t *program)
{
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS64 headers;
    HANDLE file = tap_open(program, NULL, GENERIC_READ);
    if (!file) {
        return false;
    }
    const bool result = read_at(file, 0, &stub, sizeof stub) &&
                        read_at(file, (DWORD)stub.e_lfanew, &headers, sizeof headers) &&
                        headers.Signature == IMAGE_NT_SIGNATURE &&
                        headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64;
    CloseHandle(file);
    return result;
}

static bool has_neighbour(const wchar_t *program, const wchar_t *relative)
{
    wchar_t *path = tap_long_path(program, relative);
    const bool result = path && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
    tap_free(path);
    return result;
}

/* Their fork needs parent and child to have the same addresses free, which a foreign DLL can spoil. */
static bool emulates_fork(const wchar_t *program)
{
    return has_neighbour(program, L"..\\cygwin1.dll") || has_neighbour(program, L"..\\msys-2.0.dll");
}

bool loadable_into(const wchar_t *program)
{
    return is_x64(program) && !emulates_fork(program);
}
