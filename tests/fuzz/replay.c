/* Stands in for libFuzzer's main: runs a fuzz target once on each file that is named. */
#include "tests/fuzz/fuzz.h"

#include "core/platform/platform.h"

#include <stdio.h>
#include <string.h>

enum { SEED_LIMIT = 16 * 1024 * 1024 };

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("This fuzz target has no seeds in tests/fuzz/seeds.\n", stderr);
        return 1;
    }

    for (int i = 1; i < argc; i++) {
        buf seed = {0};
        fprintf(stderr, "%s\n", argv[i]);
        if (!os_read_file(argv[i], SEED_LIMIT, &seed, NULL)) {
            fputs("It cannot be read.\n", stderr);
            return 1;
        }

        /* An exact copy, so that the sanitizer sees a read past its end. */
        uint8_t *data = mem_alloc(seed.size, 1);
        memcpy(data, buf_text(&seed), seed.size);
        LLVMFuzzerTestOneInput(data, seed.size);
        free(data);
        buf_free(&seed);
    }
    return 0;
}
