/* What one line of a compiler, a linker, a build tool or Python says, by its form alone. */
#ifndef CORE_PARSE_DIAGNOSTIC_H
#define CORE_PARSE_DIAGNOSTIC_H

#include "core/text/charset.h"

typedef enum { SEVERITY_NONE, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } severity;

typedef enum {
    FORM_TEXT,
    FORM_LOCATED,   /* "a.c:3:1: error: ", or anything with one of Microsoft's codes */
    FORM_TOOL,      /* "ld.lld: error: " */
    FORM_BARE,      /* "error: " */
    FORM_EXCEPTION, /* "KeyError: " */
    FORM_CMAKE,     /* the heading of a message, which follows on indented lines */
    FORM_MAKE,      /* "make[2]: *** " */
    FORM_FAILED,    /* ninja's */
    FORM_TRACEBACK,
    FORM_FRAME,   /* of a traceback */
    FORM_CHAIN,   /* "In file included from", "required from" */
    FORM_SOURCE,  /* quoted source code */
    FORM_STATUS,  /* ninja's "[3/20] " */
    FORM_PERCENT, /* make's "[ 42%] " */
    FORM_PROGRESS /* of a tool that does one thing at a time: "-- ", "checking " */
} line_form;

/* It borrows from the line. A number that is absent is -1. */
typedef struct {
    line_form form;
    severity severity;
    slice file;
    int64_t line;
    int64_t column;
    slice code;
    slice message;
    slice body;      /* the line without what MSBuild adds: the same wherever it is repeated */
    bool is_msbuild; /* it did add something */
    bool is_repeat;  /* in MSBuild's summary */
    int64_t finished;
    int64_t total;
} diagnostic;

/* Reads the lines of one log, in order. It starts zeroed, apart from the charset. */
typedef struct {
    charset *charset;
    bool is_in_summary;
    buf stripped;
    buf plain;
} line_parser;

/* Parses a line as the build wrote it. The result holds until the next call. */
diagnostic diagnostic_read(line_parser *parser, slice raw);
void line_parser_free(line_parser *parser);

/* A raw line without escape sequences, wrappers' prefixes and trailing blanks. It may lie in `room`. */
slice diagnostic_clean(slice raw, charset *set, buf *room);
/* The same line with "'" for each typographic quote, even one that a wrong code page has garbled, and with
 * plain spaces. */
slice diagnostic_plain_quotes(slice line, buf *room);
diagnostic diagnostic_parse(slice line);
/* Whether it is a warning, a note or news of progress. */
bool diagnostic_is_mild(const diagnostic *d);
/* NULL for none. */
const char *severity_name(severity level);

#endif
