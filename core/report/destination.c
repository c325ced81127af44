/* Which project a report is for, and how to file it there. */
#include "core/report/writer.h"

#include "core/base/chars.h"

#include <string.h>

static const char *const trackers[TEMPLATE_COUNT] = {
    [TEMPLATE_PYTORCH] = "github.com/pytorch/pytorch",
    [TEMPLATE_TORCH_XPU_OPS] = "github.com/intel/torch-xpu-ops",
    [TEMPLATE_TRITON] = "github.com/intel/intel-xpu-backend-for-triton",
};

static bool matches(const char *expression, const char *text)
{
    pattern *p = pattern_new_search(slice_of(expression), NULL);
    const bool does = pattern_find(p, slice_head(slice_of(text), REPORT_LIMIT), 0, NULL);
    pattern_free(p);
    return does;
}

/* An installed torch's headers are in many projects' errors, and say nothing of whose fault those are. */
static report_template component_of(const char *text)
{
    if (matches("(?<![\\w-])torch-xpu-ops[\\\\/]|torch_xpu_ops|\\baten_xpu[\\\\/]", text)) {
        return TEMPLATE_TORCH_XPU_OPS;
    }
    if (matches("(?:packages|python)[\\\\/]++triton[\\\\/]|intel-xpu-backend-for-triton[\\\\/]", text)) {
        return TEMPLATE_TRITON;
    }
    return matches("(?<!include[\\\\/])\\b(?:caffe2[\\\\/]++cmakefiles|aten[\\\\/]++src|torch[\\\\/"
                   "]++csrc)[\\\\/]|"
                   "[\\\\/]torch[\\\\/]++_inductor[\\\\/]|\\btorch_(?:cpu|python|xpu|cuda)\\.dir|[\\\\/"
                   "]pytorch[\\\\/]++(?:c10|caffe2|cmake|third_party|build|tools|setup\\.py)\\b",
                   text)
               ? TEMPLATE_PYTORCH
               : TEMPLATE_GENERIC;
}

static report_template template_of_remote(const char *remote)
{
    return matches("[/:]torch-xpu-ops(?:\\.git)?/?$", remote)                       ? TEMPLATE_TORCH_XPU_OPS
           : matches("[/:](?:intel-xpu-backend-for-)?triton(?:\\.git)?/?$", remote) ? TEMPLATE_TRITON
           : matches("[/:]pytorch(?:\\.git)?/?$", remote)                           ? TEMPLATE_PYTORCH
                                                                                    : TEMPLATE_GENERIC;
}

report_template detect_template(const writer *w)
{
    if (w->root) {
        const bool has_step = w->root->step < w->run->model.steps.count;
        const char *step = has_step ? w->run->model.steps.items[w->root->step].name : w->root->step_name;
        /* The most exact first. A failure in no step has its traceback to go by. */
        const char *const clues[] = {w->root->file, step, w->root->evidence, step ? NULL : w->root->context,
                                     step ? NULL : buf_text(&w->log_end)};
        report_template found = TEMPLATE_GENERIC;
        for (size_t i = 0; i < COUNT_OF(clues); i++) {
            const report_template named = component_of(clues[i]);
            /* The other two build on PyTorch, so its files are in their failures too. */
            found = found == TEMPLATE_GENERIC || (found == TEMPLATE_PYTORCH && named != TEMPLATE_GENERIC)
                        ? named
                        : found;
        }
        if (found != TEMPLATE_GENERIC) {
            return found;
        }
    }
    return template_of_remote(w->pin.remote);
}

bool add_github_repository(const char *remote, buf *out)
{
    pattern *address = pattern_new_search(
        slice_of("\\A(?:\\w++://)?(?:[^@/"
                 "]++@)?(?:www\\.|ssh\\.)?\\Kgithub(?:\\.[a-z0-9-]++){1,5}(?::\\d++(?=/))?[:/]"
                 "[\\w.-]{1,100}+/[\\w.-]{1,100}?(?=(?:\\.git)?/?\\z)"),
        NULL);
    pattern_match match;
    const bool is_github = pattern_find(address, slice_of(remote), 0, &match);
    if (is_github) {
        slice path = {remote + match.start, match.end - match.start};
        const slice host = slice_head(path, strcspn(path.data, ":/"));
        slice name = slice_from(path, host.size + 1);
        slice rest = name;
        slice_split(&rest, '/');
        name = slice_has(rest, "/") ? rest : name;
        buf_printf(out, "%.*s/%.*s", (int)host.size, host.data, (int)name.size, name.data);
    }
    pattern_free(address);
    return is_github;
}

void add_repository(const writer *w, buf *out)
{
    /* Triton has two homes, and a checkout says which is meant. */
    const bool is_other_triton =
        w->form == TEMPLATE_TRITON && matches("[/:]triton(?:\\.git)?/?$", w->pin.remote);
    if (is_other_triton) {
        buf_puts(out, "github.com/triton-lang/triton");
    } else if (trackers[w->form]) {
        buf_puts(out, trackers[w->form]);
    } else {
        add_github_repository(w->pin.remote, out);
    }
}

void add_url_encoded(buf *out, slice text)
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
    buf title = {0};
    slice_take(&repository, "github.com/");
    buf_puts(out, repository.size ? "gh issue create --repo " : "gh issue create");
    buf_add(out, repository);
    /* Windows PowerShell splits an argument at its double quotes. */
    for (size_t i = 0; i < made->title.size; i++) {
        buf_putc(&title,
                 (char)(made->title.data[i] == '"' && shell != SHELL_POSIX ? '\'' : made->title.data[i]));
    }
    buf_puts(out, " --title ");
    shell_add_word(out, shell, buf_slice(&title));
    buf_puts(out, " --body-file ");
    shell_add_word(out, shell, slice_of(body_file));
    buf_free(&title);
}
