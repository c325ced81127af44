#include "core/graph/makefile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    makefile m = {0};
    makefile_parse(&m, (slice){(const char *)data, size});
    makefile_value(&m, "CC");
    makefile_free(&m);
    return 0;
}
