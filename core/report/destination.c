/* Which project a report is for, and how to file it there. */
#include "core/report/writer.h"

#include "core/base/chars.h"

#include <string.h>

static const char *const trackers[TEMPLATE_COUNT] = {
    [TEMPLATE_PYTORCH] = "github.com/pytorch/pytorch",
    [TEMPLATE_TORCH_XPU_OPS] = "github.com/intel/torch-xpu-ops",
    [TEMPLATE_TRITON] = "github.com/intel/intel-xpu-backend-for-triton",
};

/* The first row that matches counts. */
static const struct {
    report_template form;
    const char *paths; /* of its files, in a failure */
    const char *remote;
} projects[] = {
    {TEMPLATE_TORCH_XPU_OPS, "(?<![\\w-])torch-xpu-ops[\\\\/]|torch_xpu_ops|\\baten_xpu[\\\\/]",
     "[/:]torch-xpu-ops(?:\\.git)?/?$"},
    {TEMPLATE_TRITON, "(?:packages|python)[\\\\/]++triton[\\\\/]|intel-xpu-backend-for-triton[\\\\/]",
     "[/:](?:intel-xpu-backend-for-)?triton(?:\\.git)?/?$"},
    /* An installed torch's headers are in many projects' errors, so they do not count. */
    {TEMPLATE_PYTORCH,
     "(?<!include[\\\\/])\\b(?:caffe2[\\\\/]++cmakefiles|aten[\\\\/]++src|torch[\\\\/]++csrc)[\\\\/]|"
     "[\\\\/]torch[\\\\/]++_inductor[\\\\/]|\\btorch_(?:cpu|python|xpu|cuda)\\.dir|"
     "[\\\\/]pytorch[\\\\/]++(?:c10|caffe2|cmake|third_party|build|tools|setup\\.py)\\b",
     "[/:]pytorch(?:\\.git)?/?$"},
};

static report_template template_of_failure(const writer *w)
{
    const cause *root = w->root;
    const bool has_step = root->step < w->run->model.steps.count;
    const char *step = has_step ? w->run->model.steps.items[root->step].name : root->step_name;
    /* The most exact first. The last two count only for a failure outside any step, such as a traceback. */
    const char *const texts[] = {root->file, step, root->evidence, root->context, w->log_end};

    report_template found = TEMPLATE_GENERIC;
    for (size_t i = 0; i < COUNT_OF(texts) - (step ? 2 : 0); i++) {
        for (size_t row = 0; row < COUNT_OF(projects); row++) {
            /* The other two build on PyTorch, so its files are in their failures too. */
            const bool is_open = found == TEMPLATE_GENERIC || found == TEMPLATE_PYTORCH;
            if (is_open && text_matches(texts[i], projects[row].paths)) {
                found = projects[row].form;
            }
        }
    }
    return found;
}

report_template detect_template(const writer *w)
{
    report_template found = w->root ? template_of_failure(w) : TEMPLATE_GENERIC;
    for (size_t i = 0; i < COUNT_OF(projects) && found == TEMPLATE_GENERIC; i++) {
        if (text_matches(w->pin.remote, projects[i].remote)) {
            found = projects[i].form;
        }
    }
    return found;
}

bool add_github_repository(const char *remote, buf *out)
{
    static lazy_pattern address = {
        .source = "(?i)\\A(?:\\w++://)?(?:[^@/]++@)?(?:www\\.|ssh\\.)?(?<host>github(?:\\.[a-z0-9-]++){1,5})"
                  "(?::\\d++(?=/))?[:/](?<name>[\\w.-]{1,100}+/[\\w.-]{1,100}?)(?:\\.git)?/?\\z"};
    const slice host = lazy_group(&address, slice_of(remote), "host");
    const slice name = lazy_group(&address, slice_of(remote), "name");
    if (host.size) {
        buf_printf(out, "%.*s/%.*s", (int)host.size, host.data, (int)name.size, name.data);
    }
    return host.size > 0;
}

void add_repository(const writer *w, buf *out)
{
    /* Triton has two repositories, and the remote says which is meant. */
    if (w->form == TEMPLATE_TRITON && text_matches(w->pin.remote, "[/:]triton(?:\\.git)?/?$")) {
        buf_puts(out, "github.com/triton-lang/triton");
    } else if (trackers[w->form]) {
        buf_puts(out, trackers[w->form]);
    } else {
        add_github_repository(w->pin.remote, out);
    }
}

static void add_url_encoded(buf *out, slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (ascii_is_alphanumeric(c) || c == '-' || c == '_' || c == '.') {
            buf_putc(out, c);
        } else {
            buf_printf(out, "%%%02X", (unsigned)(uint8_t)c);
        }
    }
}

size_t url_encoded_size(slice text)
{
    buf encoded = {0};
    add_url_encoded(&encoded, text);
    const size_t size = encoded.size;
    buf_free(&encoded);
    return size;
}

void report_add_url(const bug_report *made, buf *out)
{
    if (made->repository.size) {
        buf_printf(out, "https://%s/issues/new?title=", made->repository.data);
        add_url_encoded(out, buf_slice(&made->title));
        buf_puts(out, "&body=");
        add_url_encoded(out, buf_slice(&made->summary));
    }
}

void report_add_gh_command(const bug_report *made, shell_kind shell, const char *body_file, buf *out)
{
    slice repository = buf_slice(&made->repository);
    slice_take(&repository, "github.com/");
    buf_puts(out, repository.size ? "gh issue create --repo " : "gh issue create");
    buf_add(out, repository);

    /* Windows PowerShell splits an argument at its double quotes. */
    char *title = mem_strdup(buf_text(&made->title));
    for (char *at = title; shell != SHELL_POSIX && (at = strchr(at, '"'));) {
        *at = '\'';
    }

    buf_puts(out, " --title ");
    shell_add_word(out, shell, slice_of(title));
    buf_puts(out, " --body-file ");
    shell_add_word(out, shell, slice_of(body_file));
    free(title);
}
