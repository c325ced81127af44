/* A saved log, from its encoding to its causes. */
#include "core/diagnose/diagnose.h"
#include "core/run/log_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Loading the rules takes far longer than reading an input. */
    static diagnoser *reader;
    buf error = {0};
    reader = reader ? reader : diagnoser_new(true, &error);
    run *r = log_file_open(os_open(fuzz_file("log", data, size), OS_READ, NULL), "log", &error);
    diagnosis found = {0};
    if (r) {
        while (diagnoser_read(reader, r)) {
        }
        diagnoser_conclude(reader, r, &found);
        diagnoser_restart(reader);
    }
    for (size_t i = 0; i < found.causes.count; i++) {
        const cause *c = &found.causes.items[i];
        if (!c->id || !c->title || !c->advice || !c->evidence || !c->context || c->line < 1) {
            abort();
        }
    }
    diagnosis_free(&found);
    run_close(r);
    buf_free(&error);
    return 0;
}
