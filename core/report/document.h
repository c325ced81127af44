/* Builds a cmark tree. Text from a build, a path or a repository enters it only redacted, and only as code or
 * as plain words, so that it cannot format, link or ping. */
#ifndef CORE_REPORT_DOCUMENT_H
#define CORE_REPORT_DOCUMENT_H

#include "core/secrets/privacy.h"

#include <cmark.h>

/* What is cut first comes first. */
typedef enum {
    PRIORITY_LOG_END,
    PRIORITY_SEARCH_PATHS,
    PRIORITY_PASSED_CHECKS,
    PRIORITY_LISTS,
    PRIORITY_STEP_OUTPUT,
    PRIORITY_PATCH,
    PRIORITY_CHANGES,
    PRIORITY_OTHER_CAUSES,
    PRIORITY_COMMAND,
    PRIORITY_FINDINGS,
    PRIORITY_VERSIONS,
    PRIORITY_PIN,
    PRIORITY_STEP,
    PRIORITY_REPRODUCTION,
    PRIORITY_COUNT,
} part_priority;

typedef enum { KEEP_START, KEEP_END, KEEP_BOTH_ENDS } kept_side;

/* Some blocks that are cut together. Its code block, if it has one, is shortened first. */
typedef struct {
    const char *name;
    part_priority priority;
    cmark_node *node;
    cmark_node *block;
    slice text;
    size_t characters; /* of the text before any cut */
    kept_side side;
    bool is_shortened;
    bool is_removed;
} document_part;

typedef struct {
    const privacy *privacy;
    arena memory;
    cmark_node *root;
    cmark_node *container; /* takes blocks */
    cmark_node *line;      /* takes inline text */
    VEC(document_part) parts;
} document;

void document_init(document *d, const privacy *hidden);
void document_free(document *d);
/* Empties it. The texts that it gave still last. */
void document_clear(document *d);

/* Each of these ends the part before it. What is in no part is never cut, so its writer must bound it. */
void document_heading(document *d, int32_t level, const char *own_text);
void document_start_part(document *d, const char *name, part_priority priority);
/* A part that is folded behind its name. */
void document_start_fold(document *d, const char *name, part_priority priority);
void document_end_part(document *d);

/* These start a line, and the last adds to it. A label may be NULL. All that they take is our own text, or
 * comes from the two functions after them. */
void document_paragraph(document *d, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void document_item(document *d, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void document_text(document *d, const char *format, ...) PRINTF_LIKE(2, 3);
/* Foreign text as code, and foreign sentences, in which only harmless words stay plain. It may be NULL. */
const char *as_code(document *d, const char *text);
const char *as_prose(document *d, const char *text);

/* Foreign lines. */
void document_block(document *d, const char *language, slice text, kept_side side);
/* The same, for lines whose names privacy_apply has hidden already. */
void document_redacted_block(document *d, const char *language, slice text, kept_side side);

/* The texts that these give end in NUL, and last as long as the document. The first frees `text`. */
slice document_keep(document *d, buf *text);
slice document_printable(document *d, slice lines);
/* Foreign lines as they would be shown: printable and redacted. */
slice document_cleaned(document *d, slice lines);
/* About `most` bytes of `text`, with a mark that says how much is left out. */
slice document_shortened(document *d, slice text, size_t most, kept_side side);
/* Takes the secrets out of text that is in its final form. Cutting, joining or quoting clean text can bring
 * out one that did not show in it before, so this comes last for all that is shown. */
slice document_redacted(document *d, slice text);

/* Cuts parts until the Markdown has at most `limit` characters however they are counted, and says which. */
void document_fit(document *d, size_t limit);
void document_add_markdown(const document *d, buf *out);

#endif
