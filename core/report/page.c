/* The report as one HTML page, which loads nothing. */
#include "core/report/report.h"

static void add_rendered_html(cmark_node *node, buf *out)
{
    char *html = cmark_render_html(node, CMARK_OPT_DEFAULT);
    buf_puts(out, html);
    cmark_get_default_mem_allocator()->free(html);
}

static void add_page(const bug_report *made, cmark_node *body, buf *out)
{
    cmark_node *title = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(title, buf_text(&made->title));
    buf_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                  "'unsafe-inline'\">\n"
                  "<title>");
    add_rendered_html(title, out);
    buf_puts(out, "</title>\n<style>\n"
                  ":root { color-scheme: light dark; }\n"
                  "body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; "
                  "padding: 0 1rem; }\n"
                  "h1 { font-size: 1.5rem; }\n"
                  "code { font: 0.875em ui-monospace, Consolas, monospace; overflow-wrap: anywhere; }\n"
                  "pre, :not(pre) > code { background: #8882; border-radius: 4px; padding: 0.1em 0.3em; }\n"
                  "pre { padding: 0.75rem; white-space: pre-wrap; }\n"
                  "summary { cursor: pointer; margin: 0.5rem 0; }\n"
                  "</style>\n</head>\n<body>\n");
    add_rendered_html(body, out);
    buf_puts(out, "</body>\n</html>\n");
    cmark_node_free(title);
}

void report_add_html(const bug_report *made, buf *out)
{
    add_page(made, made->body.root, out);
}

void report_add_escaped_markdown(const bug_report *made, buf *out)
{
    buf markdown = {0};
    cmark_node *block = cmark_node_new(CMARK_NODE_CODE_BLOCK);
    report_add_markdown(made, &markdown);
    cmark_node_set_literal(block, buf_text(&markdown));
    add_page(made, block, out);
    cmark_node_free(block);
    buf_free(&markdown);
}
