/* Any text, as a log, a command, a secret, and a run's files about its secrets. */
#include "core/report/leaks.h"
#include "core/run/fingerprints.h"
#include "core/secrets/privacy.h"
#include "core/secrets/redact.h"
#include "tests/fuzz/stored_run.h"

#define PLANTED "Zq7fK2mWx9Lp4vRt"

/* Whatever surrounds a known value, it goes. */
static void hide_planted(const known_secrets *known, slice input)
{
    const privacy hidden = {.secrets.known = known};
    buf text = {0};
    buf safe = {0};
    buf_add(&text, slice_head(input, input.size / 2));
    buf_puts(&text, PLANTED);
    buf_add(&text, slice_from(input, input.size / 2));

    redact_text(&hidden.secrets, &safe, buf_slice(&text));
    if (slice_has(buf_slice(&safe), PLANTED)) {
        abort();
    }
    mask_text(&hidden, text.data, text.size, NULL);
    buf_free(&safe);
    buf_free(&text);
}

static void read_as_command(known_secrets *known, slice input)
{
    arena memory = {0};
    const char *const argv[] = {arena_copy(&memory, slice_split(&input, '\n')), arena_copy(&memory, input),
                                NULL};
    command_learn(known, argv);
    command_learn_notifier(known, input);
    command_redact(argv, &(secret_context){.known = known}, &memory);
    arena_free(&memory);
}

static void read_as_stored(const uint8_t *data, size_t size)
{
    leak_search search = {0};
    fuzz_file(RUN_FILE_FINGERPRINTS, data, size);
    run *r = fuzz_open_run("report.json", data, size);
    run_refresh(r);
    leaks_conclude(&search, r);
    leaks_free(&search);
    run_close(r);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice input = {(const char *)data, size};
    known_secrets known = {0};
    known_add_value(&known, slice_of(PLANTED));
    hide_planted(&known, input);

    redact_learn(&known, input);
    redact_learn_value(&known, input);
    read_as_command(&known, input);
    hide_planted(&known, input);
    known_free(&known);

    read_as_stored(data, size);
    return 0;
}
