#include "core/parse/readers.h"

/* "CMake Error at a.cmake:3 (list):", or "CMake Error: message". */
bool cmake_read_heading(diagnostic *d)
{
    slice line = d->body;
    if (!slice_take(&line, "CMake ")) {
        return false;
    }

    slice_take(&line, "Deprecation ");
    const bool is_error = slice_take(&line, "Error");
    if (!is_error && !slice_take(&line, "Warning")) {
        return false;
    }

    slice_take(&line, " (dev)");
    if (slice_take(&line, " at ") || slice_take(&line, " in ")) {
        line.size -= slice_ends(line, ":");
        const size_t open = slice_ends(line, ")") ? slice_find_last(line, '(') : line.size;
        d->file = slice_head(line, open);
        d->code = slice_from(slice_head(line, line.size - 1), open + 1);
        compiler_read_place(d, d->file);
    } else if (slice_take(&line, ":")) {
        d->message = slice_trim(line);
    }
    return read_as(d, FORM_CMAKE, is_error ? SEVERITY_ERROR : SEVERITY_WARNING);
}
