/* The stored table of step times. */
#include "core/run/event.h"
#include "core/timing/history.h"
#include "tests/fuzz/fuzz.h"

static void try_file(slice bytes)
{
    history table = {0};
    history updates = {0};
    buf again = {0};
    history_decode(bytes, &table);
    const history_entry update = {bytes.size, 1, HISTORY_PREVIOUS, 0};
    VEC_PUSH(&updates, update);
    history_merge(&table, &updates);
    history_encode(&table, &again);
    history_decode(buf_slice(&again), &updates);
    if (updates.count != table.count || !history_find(&updates, update.key)) {
        abort();
    }
    buf_free(&again);
    VEC_FREE(&updates);
    VEC_FREE(&table);
}

/* The input is tried as a file, and as the entries of one whose checksum is right. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice input = {(const char *)data, size};
    buf file = {0};
    buf_puts(&file, "BSITTIM1");
    varint_add(&file, slice_hash(input));
    buf_add(&file, input);
    try_file(input);
    try_file(buf_slice(&file));
    buf_free(&file);
    return 0;
}
