#include "core/tap/windows/loadable.h"

#include "core/tap/windows/text.h"

static bool read_at(HANDLE file, DWORD offset, void *data, DWORD size)
{
    OVERLAPPED place = {.Offset = offset};
    DWORD count = 0;
    return ReadFile(file, data, size, &count, &place) && count == size;
}

bool loadable_read_headers(const wchar_t *program, IMAGE_NT_HEADERS64 *headers)
{
    HANDLE file = tap_open(program, NULL, GENERIC_READ, OPEN_EXISTING, 0);
    if (!file) {
        return false;
    }

    IMAGE_DOS_HEADER stub;
    const bool is_read =
        read_at(file, 0, &stub, sizeof stub) && read_at(file, (DWORD)stub.e_lfanew, headers, sizeof *headers);
    CloseHandle(file);
    return is_read && headers->Signature == IMAGE_NT_SIGNATURE;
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

/* It reads the file, since Server 2016 cannot tell the architecture of a process. */
bool loadable_into(const wchar_t *program)
{
    IMAGE_NT_HEADERS64 headers;
    return loadable_read_headers(program, &headers) &&
           headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64 && !emulates_fork(program);
}
