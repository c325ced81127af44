/* The input is a batch file, which a step runs. "~~" in it stands for enough arguments to pass the limit. */
#include "core/base/path.h"
#include "core/checks/forecast/batch.h"
#include "core/checks/forecast/forecast.h"
#include "tests/fuzz/fuzz.h"

static void stretch(buf *out, slice text)
{
    enum { MOST_STRETCHES = 4, WORDS = 700 };
    for (int stretches = 0; text.size;) {
        if (stretches < MOST_STRETCHES && slice_take(&text, "~~")) {
            for (int i = 0; i < WORDS; i++) {
                buf_printf(out, " dir\\%04d.obj", i);
            }
            stretches++;
        } else {
            buf_putc(out, text.data[0]);
            text = slice_from(text, 1);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char rules[] = "rule run\n  command = cmd.exe /C \"cd /D . && step.bat\"\nbuild out: run\n";
    buf script = {0};
    buf text = {0};
    toolchain_report report = {0};
    stretch(&script, (slice){(const char *)data, size});
    fuzz_file("build.ninja", (const uint8_t *)rules, sizeof rules - 1);
    char *out_dir = path_join(fuzz_dir(), "remedy");
    const batch_request request = {fuzz_file("step.bat", (const uint8_t *)buf_text(&script), script.size), 0,
                                   out_dir, "ninja", SHELL_CMD};
    if (!forecast_folder(&(check_request){.build_dir = fuzz_dir(), .shell = SHELL_CMD}, &report, &text) ||
        (batch_write_remedy(&request, &text) &&
         batch_line_length(request.batch_path, 0) <= BATCH_LINE_LIMIT)) {
        abort();
    }
    free(out_dir);
    toolchain_report_free(&report);
    buf_free(&text);
    buf_free(&script);
    return 0;
}
