/* What the targets for a run's files share. */
#ifndef TESTS_FUZZ_STORED_RUN_H
#define TESTS_FUZZ_STORED_RUN_H

#include "core/run/relations.h"
#include "core/run/run.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static inline void fuzz_text_file(const char *name, const char *text)
{
    fuzz_file(name, (const uint8_t *)text, strlen(text));
}

/* Opens a run that has ended, in which the file of this name holds the input. NULL if that spoils it. */
static inline run *fuzz_open_run(const char *name, const uint8_t *data, size_t size)
{
    static bool is_made;
    if (!is_made) {
        const keeper_state ended = {.stage = KEEPER_ENDED, .exit_code = 1};
        fuzz_file(RUN_FILE_KEEPER, (const uint8_t *)&ended, sizeof ended);
        fuzz_text_file(
            RUN_FILE_META,
            "{\"format\": 1, \"id\": \"x\", \"command\": [\"ninja\"], \"cwd\": \"\", \"code_page\": 932}");
        fuzz_text_file(RUN_FILE_OUTPUT, "[1/2] make a.o\na.c:1:1: warning: odd\n[2/2] make app\n");
        fuzz_text_file(RUN_FILE_SPOOL, "cc -c a.c");
        fuzz_text_file(RUN_FILE_JOURNAL, "");
        is_made = true;
    }
    fuzz_file(name, data, size);
    return run_open(fuzz_dir(), NULL);
}

/* Asks what a viewer would, and closes the run. */
static inline void fuzz_view_run(run *r)
{
    enum { MOST_ASKED = 64, SHOWN = 4096 };
    buf room = {0};
    run_add_notices(r, &room);
    model_progress(&r->model, false);
    model_progress(&r->model, true);
    run_find_step(r, "out/a.o", &room);
    for (uint32_t i = 0; i < MIN_OF(r->model.steps.count, MOST_ASKED); i++) {
        const log_source output = run_step_output(r, i);
        source_read(&output, 0, SHOWN, &room);
        source_read(&output, output.size / 2, SHOWN, &room);
        run_step_command(r, i, SHOWN, &room);
        run_step_ms(r, i);
    }
    for (uint32_t i = 0; i < MIN_OF(r->model.edges.count, MOST_ASKED); i++) {
        relations found = relations_find(&r->model, i % 2 ? i : NO_INDEX, r->model.edges.items[i].group);
        relations_free(&found);
    }
    buf_free(&room);
    run_close(r);
}

#endif
