/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/base/slice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The process's own scratch folder. */
const char *fuzz_dir(void);
/* Writes a file of this name there. Its path holds until the next call. */
const char *fuzz_file(const char *name, const uint8_t *data, size_t size);

#endif
